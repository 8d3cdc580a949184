"""How stories spread: their patterns, the sources that have them early, and how far they will go."""
