"""The queue of chats that are owed something: one entry for a chat, however much it is owed."""

import math
from heapq import heappop, heappush
from random import random


class Turns:
    def __init__(self) -> None:
        self._ready: list[tuple[float, float, int]] = []
        self._ranks: dict[int, float] = {}
        self._resting: list[tuple[float, float, int]] = []
        self._rests: dict[int, tuple[float, float]] = {}

    def __len__(self) -> int:
        return len(self._ranks) + len(self._rests)

    @property
    def ready(self) -> int:
        return len(self._ranks)

    @property
    def next_wake(self) -> float:
        while self._resting and self._rests.get(self._resting[0][2]) != self._resting[0][:2]:
            heappop(self._resting)
        return self._resting[0][0] if self._resting else math.inf

    def add(self, chat: int, rank: float) -> None:
        """The lowest rank goes first. Equals go in random order, so that no chat is always last."""
        if rank < self._ranks.get(chat, math.inf):
            self._ranks[chat] = rank
            heappush(self._ready, (rank, random(), chat))

    def add_at(self, moment: float, chat: int, rank: float) -> None:
        earlier_moment, earlier_rank = self._rests.get(chat, (math.inf, math.inf))
        rest = self._rests[chat] = (min(moment, earlier_moment), min(rank, earlier_rank))
        if rest != (earlier_moment, earlier_rank):
            heappush(self._resting, (*rest, chat))

    def wake(self, now: float) -> None:
        while self.next_wake <= now:
            _, rank, chat = heappop(self._resting)
            del self._rests[chat]
            self.add(chat, rank)

    def pop(self) -> tuple[int, float]:
        while True:
            rank, _, chat = heappop(self._ready)
            if self._ranks.get(chat) == rank:
                del self._ranks[chat]
                if not self._ranks:
                    self._ready.clear()
                return chat, rank
