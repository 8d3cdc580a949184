"""The tracker: it polls the feed for the followed matches, steps the engine and commits what changed."""

from core.tracker.tracker import Tracker

__all__ = ["Tracker"]
