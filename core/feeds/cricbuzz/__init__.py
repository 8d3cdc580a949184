"""Cricbuzz's keyed API: the requests, the quota that they draw on, and the decoding of their replies."""

from core.feeds.cricbuzz.allowance import Allowance, Paced
from core.feeds.cricbuzz.client import CricbuzzFeed

__all__ = ["Allowance", "CricbuzzFeed", "Paced"]
