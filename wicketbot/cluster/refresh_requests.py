"""Asking the crawler for a fresh look, at most once a poll for each thing however many chats ask."""

import asyncio
from contextlib import suppress
from typing import NamedTuple
from uuid import uuid4

from core.clock import Clock, wait_for
from core.errors import StorageError
from core.tracker.tracker import ANSWER_SECONDS
from wicketbot.cluster.bus import Bus
from wicketbot.cluster.messages import RefreshAnswer, RefreshRequest, Subject, Topic

WAIT_SECONDS = 3 * ANSWER_SECONDS  # the crawler may wait on both the list and the balls


class _Asked(NamedTuple):
    id: str
    at: float
    answered: asyncio.Event


class RefreshRequests:
    """A node's open requests to the crawler, and their answers."""

    def __init__(self, bus: Bus, clock: Clock, poll_seconds: float) -> None:
        self._bus, self._clock, self._poll_seconds = bus, clock, poll_seconds
        self._asked: dict[tuple[Subject, str], _Asked] = {}
        self._answers: dict[str, RefreshAnswer] = {}  # by request id

    async def ask(self, about: Subject, match: str = "") -> None:
        """Return once the answer has been taken in, or it is time to do without."""
        now, asked = self._clock.monotonic(), self._asked.get((about, match))
        if not asked or now - asked.at >= (self._poll_seconds if asked.answered.is_set() else WAIT_SECONDS):
            self._forget(now - WAIT_SECONDS - self._poll_seconds)
            asked = self._asked[about, match] = _Asked(uuid4().hex, now, asyncio.Event())
            with suppress(StorageError):
                self._bus.send(Topic.REQUESTS, "ask", RefreshRequest(asked.id, about, match))
        await wait_for(asked.answered, asked.at + WAIT_SECONDS - now)

    def hear(self, answer: RefreshAnswer) -> None:
        for asked in self._asked.values():
            if asked.id == answer.ask:
                self._answers[asked.id] = answer
                asked.answered.set()

    def answer(self, match: str) -> RefreshAnswer | None:
        """The answer to the latest request about the match."""
        asked = self._asked.get((Subject.MATCH, match))
        return self._answers.get(asked.id) if asked else None

    def _forget(self, before: float) -> None:
        self._asked = {key: each for key, each in self._asked.items() if each.at >= before}
        self._answers = {
            each.id: self._answers[each.id] for each in self._asked.values() if each.answered.is_set()
        }
