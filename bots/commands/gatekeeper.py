"""Which chats the bot serves, and how many commands each user may send."""

from collections.abc import Collection
from enum import Enum, auto

from storage.bot.place import Place

BURST = 20
CHANGES_BURST = 100  # enough to set up a chat with all the follows that it may have
# Seconds to earn another command. A Telegram group takes 20 messages a minute, which its members share.
GROUP_GAP = 6.0
PRIVATE_GAP = 2.0

_Allowance = tuple[str, str, str, bool]  # the platform, the chat, the user, and whether it is for changes


class Admission(Enum):
    """What to do with a request. Of those over the limit, the first is a `WARN` and the rest `IGNORE`."""

    SERVE = auto()
    WARN = auto()
    IGNORE = auto()


class Gatekeeper:
    """The operator's lists of chats, and a token bucket for each user in each chat."""

    def __init__(self, allowed: Collection[str] = (), banned: Collection[str] = ()) -> None:
        self._allowed, self._banned = frozenset(allowed), frozenset(banned)
        self._full_at: dict[_Allowance, float] = {}  # when each has its whole burst again
        self._warned: set[_Allowance] = set()
        self._swept = 0.0

    def admits(self, place: Place) -> bool:
        if not (self._allowed or self._banned):
            return True
        names = {
            name for key in (place.chat, place.server) if key for name in (key, f"{place.platform}:{key}")
        }
        return names.isdisjoint(self._banned) and not (self._allowed and names.isdisjoint(self._allowed))

    def judge(self, place: Place, user: str, now: float, *, change: bool) -> Admission:
        """Serve a burst, then one command every few seconds. Changes have an allowance of their own."""
        if now > self._swept + 60:
            self._swept = now
            self._full_at = {whose: at for whose, at in self._full_at.items() if at > now}
            self._warned &= self._full_at.keys()
        whose, gap = (place.platform, place.chat, user, change), GROUP_GAP if place.group else PRIVATE_GAP
        full_at = max(self._full_at.get(whose, 0), now) + gap
        if full_at - now <= (CHANGES_BURST if change else BURST) * gap:
            self._full_at[whose] = full_at
            return Admission.SERVE
        if whose in self._warned:
            return Admission.IGNORE
        self._warned.add(whose)
        return Admission.WARN
