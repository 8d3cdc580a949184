"""Looking things up by name, exactly or through a typo."""

from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

from rapidfuzz import process
from rapidfuzz.distance import OSA

T = TypeVar("T", bound=Hashable)

# A shorter word is one typo from too many others, as Head is from Heat.
_SHORTEST_GUESS = 5
# There are so many lesser grounds and sides that most short words are one typo from some: "still", "Stile".
SHORTEST_OBSCURE_GUESS = 8


class Lexicon(Generic[T]):
    """Keys are as `core.identity.teams.name_key` makes them. One key may fit several things."""

    def __init__(self) -> None:
        self._entries: dict[str, tuple[T, ...]] = {}
        self._guessable: list[str] = []

    def copy(self) -> "Lexicon[T]":
        twin: Lexicon[T] = Lexicon()
        twin._entries, twin._guessable = self._entries.copy(), self._guessable.copy()
        return twin

    def add(self, keys: Iterable[str], thing: T, *, guessable: bool = False) -> None:
        for key in filter(None, keys):
            if thing not in self.get(key):
                self._entries[key] = (*self.get(key), thing)
            if guessable and len(key) >= _SHORTEST_GUESS:
                self._guessable.append(key)

    def get(self, key: str) -> tuple[T, ...]:
        return self._entries.get(key, ())

    def starting(self, key: str) -> list[T]:
        return [thing for each, things in self._entries.items() if each.startswith(key) for thing in things]

    def guess(self, key: str) -> dict[T, int]:
        """What a misspelt key may be, each with the number of typos. A longer key is allowed more."""
        if len(key) < _SHORTEST_GUESS:
            return {}
        allowed = 1 + (len(key) >= 10) + (len(key) >= 18)
        near = process.extract(key, self._guessable, scorer=OSA.distance, score_cutoff=allowed, limit=None)
        # Many a surname is a team's name but for its first letter or a final s, which are seldom typos.
        likely = [(each, int(typos)) for each, typos, _ in near if each[0] == key[0] and each != f"{key}s"]
        return {thing: typos for each, typos in reversed(likely) for thing in self._entries[each]}
