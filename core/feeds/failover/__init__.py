"""Two feeds as one. Whichever is read, a match and its players keep their ids, and no ball comes twice."""

from core.feeds.failover.feed import FailoverFeed
from core.feeds.failover.link import Provider
from core.feeds.failover.links import Links, is_provisional

__all__ = ["FailoverFeed", "Links", "Provider", "is_provisional"]
