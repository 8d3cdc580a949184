"""The cards of all the matches in a slice, as columns of numbers."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from storage.history.cards import Stand, TotalRow, Turn

Column = NDArray[Any]


class StackedCard(NamedTuple):
    """One match's card, and which of its two sides are in the slice."""

    match: str
    first_side: int
    second_side: int
    players: bytes
    turns: bytes
    totals: bytes = b""
    stands: bytes = b""


class Columns:
    """One table of many cards, end to end. Its columns are read by their field's name."""

    def __init__(self, fields: Sequence[str], packed: Sequence[bytes], sides: Column) -> None:
        self._fields, self._read = fields, dict[str, Column]()
        self.rows = np.frombuffer(b"".join(packed), "<i2").reshape(-1, len(fields))
        counts = np.fromiter(map(len, packed), np.intp, len(packed)) // (2 * len(fields))
        self.starts = np.cumsum(counts) - counts  # of each card's rows
        self.card = np.repeat(np.arange(len(packed)), counts)  # the card that each row is from
        self.in_slice: Column = (
            np.ones(len(self.rows), bool) if sides.all() else sides[self.card, self["side"]]
        )

    def __getitem__(self, name: str) -> Column:
        if name not in self._read:
            self._read[name] = self.rows[:, self._fields.index(name)].astype(np.int32)
        return self._read[name]


class CardStack:
    """Cards in any order. A table is unpacked when it is first used."""

    def __init__(self, cards: Sequence[tuple[Any, ...]]) -> None:
        """Each card is a plain row in the order of `StackedCard`, since there may be thousands."""
        columns: list[Any] = list(zip(*cards, strict=True)) or [()] * len(StackedCard._fields)
        self._packed = dict(zip(StackedCard._fields, columns, strict=False))
        self.matches: Sequence[str] = columns[0]
        self._sides = np.array(columns[1:3], bool).T

    @cached_property
    def players(self) -> Column:
        """The number of each turn's player."""
        return np.frombuffer(b"".join(self._packed["players"]), "<i8")

    @cached_property
    def turns(self) -> Columns:
        return Columns(Turn._fields, self._packed["turns"], self._sides)

    @cached_property
    def totals(self) -> Columns:
        return Columns(TotalRow._fields, self._packed["totals"], self._sides)

    @cached_property
    def stands(self) -> Columns:
        return Columns(Stand._fields, self._packed["stands"], self._sides)
