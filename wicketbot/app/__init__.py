"""The settings, and the wiring of the parts into one bot."""
