"""Keeping the history up to date: Cricsheet's releases, and ESPN for the days since."""

from wicketbot.history_sync.background import schedule

__all__ = ["schedule"]
