"""Made-up matches, for the demo and for tests."""
