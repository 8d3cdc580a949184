"""The cards of all the matches in a slice, as columns of numbers."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from storage.history.cards import Stand, TotalRow, Turn

Column = NDArray[Any]
_AT_ONCE = 500  # cards, so that a large slice is never in memory twice


class StackedCard(NamedTuple):
    """One match's card, and which of its two sides are in the slice."""

    match: str
    first_side: int
    second_side: int
    players: bytes
    turns: bytes
    totals: bytes = b""
    stands: bytes = b""


class _Packed:
    """One table's bytes from many cards, end to end."""

    def __init__(self) -> None:
        self.content, self.sizes = bytearray(), list[int]()

    def extend(self, tables: Sequence[bytes]) -> None:
        self.content += b"".join(tables)
        self.sizes += map(len, tables)


class Columns:
    """One table of many cards, end to end. Its columns are read by their field's name."""

    def __init__(self, fields: Sequence[str], packed: _Packed, sides: Column) -> None:
        self._fields, self._read = fields, dict[str, Column]()
        self.rows = np.frombuffer(packed.content, "<i2").reshape(-1, len(fields))
        counts = np.array(packed.sizes, np.intp) // (2 * len(fields))
        self.starts = np.cumsum(counts) - counts  # of each card's rows
        self.card = np.repeat(np.arange(len(counts), dtype=np.int32), counts)  # which card each row is from
        self.in_slice: Column = (
            np.ones(len(self.rows), bool) if sides.all() else sides[self.card, self["side"]]
        )

    def __getitem__(self, name: str) -> Column:
        if name not in self._read:
            self._read[name] = self.rows[:, self._fields.index(name)].astype(np.int32)
        return self._read[name]


class CardStack:
    """Cards in any order. A table is unpacked when it is first used."""

    def __init__(self, cards: Iterable[tuple[Any, ...]]) -> None:
        """Each card is a plain row in the order of `StackedCard`, since there may be thousands."""
        self.matches, sides = list[str](), list[tuple[int, int]]()
        self._packed = {name: _Packed() for name in StackedCard._fields[3:]}
        rows = iter(cards)
        while some := list(islice(rows, _AT_ONCE)):
            matches, first, second, *tables = zip(*some, strict=True)
            self.matches += matches
            sides += zip(first, second, strict=True)
            for packed, each in zip(self._packed.values(), tables, strict=False):
                packed.extend(each)
        self._sides = np.array(sides, bool).reshape(-1, 2)

    @cached_property
    def players(self) -> Column:
        """The number of each turn's player."""
        return np.frombuffer(self._packed["players"].content, "<i8")

    @cached_property
    def turns(self) -> Columns:
        return Columns(Turn._fields, self._packed["turns"], self._sides)

    @cached_property
    def totals(self) -> Columns:
        return Columns(TotalRow._fields, self._packed["totals"], self._sides)

    @cached_property
    def stands(self) -> Columns:
        return Columns(Stand._fields, self._packed["stands"], self._sides)
