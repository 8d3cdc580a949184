"""Cricbuzz's keyed API: the requests, the quota that they draw on, and the decoding of their replies."""

from core.feeds.cricbuzz.client import CricbuzzFeed
from core.feeds.cricbuzz.quota import Paced, Quota

__all__ = ["CricbuzzFeed", "Paced", "Quota"]
