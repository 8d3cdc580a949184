"""The default forecast: regressions on the score and on the ratings of whoever is left to bat and bowl."""
