"""The queue of chats that are owed something: one entry for a chat, however much it is owed."""

import math
from array import array
from collections import defaultdict
from collections.abc import Container, Iterable
from heapq import heappop, heappush
from random import random, randrange
from typing import NamedTuple

# Wickets and results overtake only those alerts that have waited less than this, so that none starves.
HEAD_START = 60.0
_WAKES = 250  # chats woken at a time
_SAME = 0.01  # ranks this close are equal: converting between the two clocks is not exact


FIRST = -math.inf  # the rank that goes ahead of every alert


class QueuePosition(NamedTuple):
    """When a chat is next due, and its rank among those that are due. Both are monotonic times."""

    due: float
    rank: float

    def sooner(self, other: "QueuePosition | None") -> "QueuePosition":
        return QueuePosition(min(self.due, other.due), min(self.rank, other.rank)) if other else self


def position(due: float, *, urgent: bool) -> QueuePosition:
    return QueuePosition(due, due - HEAD_START * urgent)


class ChatQueue:
    """Chats that are ready, by rank, and chats that sleep until they are due.

    Chats with neighbouring ids are served together: their rows share pages, so a commit writes less.
    """

    def __init__(self) -> None:
        self._ready: list[tuple[float, float, array[int]]] = []
        self._ranks: dict[int, float] = {}
        self._sleeping: list[tuple[QueuePosition, float, list[int]]] = []
        self._wakes_at: dict[int, QueuePosition] = {}

    def __len__(self) -> int:
        return len(self._ranks) + len(self._wakes_at)

    @property
    def ready(self) -> int:
        return len(self._ranks)

    @property
    def next_wake(self) -> float:
        return self._sleeping[0][0].due if self._wakes_at else math.inf

    def lowest_rank(self, leaving_out: Container[int]) -> float:
        """Among the chats that are ready: about when the oldest of their alerts fell due."""
        ranks = (rank for chat, rank in self._ranks.items() if rank > FIRST and chat not in leaving_out)
        return min(ranks, default=math.inf)

    def wakes(self, chat: int) -> float:
        return wake.due if (wake := self._wakes_at.get(chat)) else math.inf

    def add(self, chats: Iterable[int], rank: float) -> None:
        """The lowest rank goes first. Among equals chance decides, so that no chat is always last."""
        if run := [chat for chat in chats if rank + _SAME < self._ranks.get(chat, math.inf)]:
            self._ranks.update(dict.fromkeys(run, rank))
            cut = randrange(len(run))
            heappush(self._ready, (rank, random(), array("q", run[cut:] + run[:cut])))

    def add_later(self, chats: Iterable[int], due: QueuePosition) -> None:
        alike = defaultdict[QueuePosition | None, list[int]](list)
        for chat in chats:
            alike[self._wakes_at.get(chat)].append(chat)
        for earlier, run in alike.items():
            if (wake := due.sooner(earlier)) != earlier:
                self._wakes_at.update(dict.fromkeys(run, wake))
                heappush(self._sleeping, (wake, random(), run))

    def wake(self, now: float) -> None:
        woken = 0
        while woken < _WAKES and self.next_wake <= now:
            wake, _, run = heappop(self._sleeping)
            woken += len(run)
            run = [chat for chat in run if self._wakes_at.get(chat) == wake]
            for chat in run:
                del self._wakes_at[chat]
            self.add(run, wake.rank)
        if not self._wakes_at:
            self._sleeping.clear()

    def pop(self) -> tuple[int, float]:
        while True:
            rank, _, run = self._ready[0]
            chat = run.pop()
            if not run:
                heappop(self._ready)
            if self._ranks.get(chat) == rank:
                del self._ranks[chat]
                if not self._ranks:
                    self._ready.clear()
                return chat, rank
