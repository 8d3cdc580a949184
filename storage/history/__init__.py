"""The record of past matches: an append-only log, views computed from it, and live balls merged in."""

from storage.history.history import History

__all__ = ["History"]
