"""The end of a chase, and super overs, worked out ball by ball."""
