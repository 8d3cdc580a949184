"""Who has a given word in their names."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from rapidfuzz import process
from rapidfuzz.distance import OSA

from storage.players.spelling import slips_allowed


class WordIndex:
    """It only grows, so it may offer someone for a name that they have lost; callers check the fit."""

    def __init__(self) -> None:
        # One id is held bare, and not in a tuple: most words have only one, and there are very many.
        self._ids: dict[str, str | tuple[str, ...]] = {}
        self._by_length: dict[int, list[str]] = defaultdict(list)

    def add(self, key: str, words: Iterable[str]) -> None:
        for word in words:
            if word not in self._ids:
                self._ids[word] = key
                self._by_length[len(word)].append(word)
            elif key not in (held := self.exact(word)):
                self._ids[word] = (*held, key)

    def exact(self, word: str) -> tuple[str, ...]:
        held = self._ids.get(word, ())
        return (held,) if isinstance(held, str) else held

    def near(self, word: str) -> Iterator[str]:
        """The words that it may be a misspelling of, itself among them."""
        slips = slips_allowed(word)
        slips += len(word) > 5  # two ways to write one sound can differ by more than a slip
        for length in range(len(word) - slips, len(word) + slips + 1):
            words = self._by_length.get(length, ())
            found = process.extract(word, words, scorer=OSA.distance, score_cutoff=slips, limit=None)
            yield from (each for each, _, _ in found)

    def beginning(self, start: str) -> list[str]:
        return [word for word in self._ids if word.startswith(start)]
