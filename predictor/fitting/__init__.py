"""The numerical methods that the match and news models share."""
