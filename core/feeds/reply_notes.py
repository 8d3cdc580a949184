"""What a feed notices about its replies, besides the cricket in them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple


class Harm(IntEnum):
    """What a fault in a reply costs."""

    DETAIL = 1  # such as the ground's name
    ALERTS = 2  # some may be missing or wrong
    MATCH = 3  # its phase cannot be told, or it cannot be read at all


class Fault(NamedTuple):
    """A field that is not as the decoders expect."""

    text: str  # for the operator
    harm: Harm
    path: str = ""  # of the field, where it is one field


class FieldCheck(NamedTuple):
    """How one part of a reply compared with what the decoders expect."""

    faults: frozenset[Fault] = frozenset()
    present: frozenset[str] = frozenset()  # the optional fields that it had
    absent: Mapping[str, Fault] = {}  # those that it lacked, each a fault only if it was there before


@dataclass(slots=True)
class ReplyNotes:
    """Passed to a call of a feed, which fills it in even if the call then fails."""

    max_age: float = 0  # seconds for which asking again would only get the same reply from a cache
    checks: dict[str, FieldCheck] = field(default_factory=dict)  # by part; in a match list, by match id
    incomplete: bool = False  # a list had an entry that was blank, or could not be read for what it is
    no_commentary: bool = False  # the provider says that it has none for this match
    from_cricbuzz: bool = False  # so a fault in ESPN's replies costs fans nothing just now

    @property
    def faults(self) -> set[Fault]:
        return {fault for check in self.checks.values() for fault in check.faults}


class FieldHistory:
    """The faults that stand after a run of replies. A part keeps its faults until it is checked again."""

    def __init__(self) -> None:
        self._seen: dict[str, frozenset[str]] = {}
        self.faults: dict[str, frozenset[Fault]] = {}  # by part

    def take(self, notes: ReplyNotes) -> None:
        for part, check in notes.checks.items():
            seen = self._seen[part] = check.present.union(self._seen.get(part, ()))
            self.faults[part] = check.faults | {fault for path, fault in check.absent.items() if path in seen}

    def keep_only(self, parts: Collection[str]) -> None:
        self._seen = {part: each for part, each in self._seen.items() if part in parts}
        self.faults = {part: each for part, each in self.faults.items() if part in parts}
