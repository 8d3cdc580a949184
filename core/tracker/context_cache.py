"""Keeping each match's context, since reading it from history takes longer than stepping a ball."""

import time
from collections.abc import Callable
from math import inf
from typing import NamedTuple

from core.clock import Clock
from core.cricket.match import Fixture, Lineups, Toss
from core.engine.context import ContextSource, MatchContext

CONTEXT_POLLS = 30  # history can gain a match, or a record, while this one is played
LEAST_SECONDS = 1  # however short a poll is


class _Entry(NamedTuple):
    inputs: tuple[Fixture, Lineups, Toss | None]
    context: MatchContext
    expires: float


class ContextCache:
    """A `ContextSource` that reads again only if the fixture, line-ups or toss change, or time is up."""

    def __init__(
        self, source: ContextSource, lifetime: float = inf, now: Callable[[], float] = time.monotonic
    ) -> None:
        self._source, self._lifetime, self._now = source, lifetime, now
        self._entries: dict[str, _Entry] = {}

    @classmethod
    def for_live_play(cls, source: ContextSource, clock: Clock, poll_seconds: float) -> "ContextCache":
        return cls(source, max(CONTEXT_POLLS * poll_seconds, LEAST_SECONDS), clock.monotonic)

    def __call__(self, fixture: Fixture, lineups: Lineups, toss: Toss | None) -> MatchContext:
        inputs, now, entry = (fixture, lineups, toss), self._now(), self._entries.get(fixture.id)
        if not entry or entry.inputs != inputs or now >= entry.expires:
            self._entries = {match: each for match, each in self._entries.items() if now < each.expires}
            entry = self._entries[fixture.id] = _Entry(inputs, self._source(*inputs), now + self._lifetime)
        return entry.context

    def forget(self, match: str) -> None:
        self._entries.pop(match, None)
