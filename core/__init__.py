"""Cricket: the match model, the rules that raise events, and the feeds."""

__version__ = "0.2.0"
