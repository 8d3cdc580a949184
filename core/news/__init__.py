"""Reading cricket's news sites, and working out which of their headlines tell the same story."""
