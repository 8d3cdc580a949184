"""Which chats the bot serves, and how many commands each may send."""

from collections.abc import Collection
from enum import Enum, auto

from storage.bot.place import Place

BURST = 20
# Seconds to earn another command. A Telegram group takes 20 messages a minute, and alerts need half.
GROUP_GAP = 6.0
PRIVATE_GAP = 2.0


class Verdict(Enum):
    SERVE = auto()
    WARN = auto()
    IGNORE = auto()


class Gatekeeper:
    def __init__(self, allowed: Collection[str] = (), banned: Collection[str] = ()) -> None:
        self._allowed, self._banned = frozenset(allowed), frozenset(banned)
        self._rested_at: dict[tuple[str, str], float] = {}  # when each chat has its whole burst again
        self._warned: set[tuple[str, str]] = set()
        self._swept = 0.0

    def admits(self, place: Place) -> bool:
        if not (self._allowed or self._banned):
            return True
        names = {
            name for key in (place.chat, place.server) if key for name in (key, f"{place.platform}:{key}")
        }
        return names.isdisjoint(self._banned) and not (self._allowed and names.isdisjoint(self._allowed))

    def judge(self, place: Place, now: float) -> Verdict:
        """Serve a burst, then one command every few seconds. A flood is told so once."""
        if now > self._swept + 60:
            self._swept = now
            self._rested_at = {chat: at for chat, at in self._rested_at.items() if at > now}
            self._warned &= self._rested_at.keys()
        chat, gap = (place.platform, place.chat), GROUP_GAP if place.group else PRIVATE_GAP
        rested_at = max(self._rested_at.get(chat, 0), now) + gap
        if rested_at - now <= BURST * gap:
            self._rested_at[chat] = rested_at
            return Verdict.SERVE
        if chat in self._warned:
            return Verdict.IGNORE
        self._warned.add(chat)
        return Verdict.WARN
