"""Seasons as chats follow them: their tables and chances, their part in alerts, and the daily digest."""

from bots.tournaments.tournaments import Tournaments

__all__ = ["Tournaments"]
