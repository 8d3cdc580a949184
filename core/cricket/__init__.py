"""The model of a match, in terms that belong to no provider."""
