"""The directory of players: who a feed's player is, and whom a typed name means."""

from storage.players.directory import PlayerDirectory

__all__ = ["PlayerDirectory"]
