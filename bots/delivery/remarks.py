"""Lines that a match's alerts gain from beyond the match, such as what its result did to the table."""

from collections.abc import Callable, Sequence
from typing import Protocol

from msgspec.structs import replace

from core.cricket.match import Fixture
from core.engine.events import Event
from core.engine.state import MatchState
from storage.bot.alerts import Content

Remarks = Callable[[], Sequence[str]]  # gives the lines in the current language


class RemarkSource(Protocol):
    """It answers at once from what it holds, and never raises."""

    def on_event(self, state: MatchState, event: Event) -> Remarks: ...

    def on_reminder(self, fixture: Fixture) -> Remarks | None:
        """None to have the reminder wait a moment."""


class RemarkSources:
    """Several sources as one, whose lines come in turn."""

    def __init__(self, *sources: RemarkSource) -> None:
        self._sources = sources

    def on_event(self, state: MatchState, event: Event) -> Remarks:
        return _in_turn([each.on_event(state, event) for each in self._sources])

    def on_reminder(self, fixture: Fixture) -> Remarks | None:
        found = []
        for source in self._sources:
            if (remarks := source.on_reminder(fixture)) is None:
                return None
            found.append(remarks)
        return _in_turn(found)


def _in_turn(found: Sequence[Remarks]) -> Remarks:
    return lambda: [line for remarks in found for line in remarks()]


def no_remarks() -> Sequence[str]:
    return ()


def with_remarks(content: Content, remarks: Remarks) -> Content:
    lines = tuple(remarks())
    return replace(content, lines=content.lines + lines, joined=content.joined and content.joined + lines)
