"""Cricsheet's match files: finding them, reading them, and playing them as a feed would."""
