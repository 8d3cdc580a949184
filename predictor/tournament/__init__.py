"""Chances of qualifying and of the title, from playing out the rest of a season many times."""
