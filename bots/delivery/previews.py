"""The lines that the history adds to a reminder and to the toss."""

import logging
from collections.abc import Callable
from functools import partial

from bots.delivery.remarks import Remarks, no_remarks
from bots.wording.story import change_lines, preview_lines
from core.cricket.match import Fixture
from core.engine.events import Event
from core.engine.facts.match import TossWon
from core.engine.state import MatchState
from storage.history import History
from storage.history.lookups import Lookups
from storage.history.previews import changes, preview

log = logging.getLogger(__name__)


class Previews:
    """A `RemarkSource` for form, the head-to-head, the ground's usual score and the changes to each side."""

    def __init__(self, history: History) -> None:
        self._history = history

    def on_event(self, state: MatchState, event: Event) -> Remarks:
        if not (isinstance(event.fact, TossWon) and event.fact.sides):
            return no_remarks
        fixture, people = state.fixture, self._history.players
        return self._read(
            fixture,
            lambda lookups: partial(change_lines, list(changes(lookups, people, fixture, state.lineups))),
        )

    def on_reminder(self, fixture: Fixture) -> Remarks:
        return self._read(fixture, lambda lookups: partial(preview_lines, fixture, preview(lookups, fixture)))

    def _read(self, fixture: Fixture, read: Callable[[Lookups], Remarks]) -> Remarks:
        try:
            if fixture.format_known and self._history.is_whole():
                with self._history.lookups() as lookups:
                    return read(lookups)
        except Exception:  # the alert matters more than these lines
            log.exception("An alert of match %s goes without its lines from the history", fixture.id)
        return no_remarks
