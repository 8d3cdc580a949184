"""Every word that a fan reads about a match, written once for all platforms."""
