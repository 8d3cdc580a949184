"""ESPNcricinfo's unofficial feed: the requests, and the decoding of their replies."""

from core.feeds.espn.client import EspnFeed

__all__ = ["EspnFeed"]
