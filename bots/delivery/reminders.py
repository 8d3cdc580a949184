"""A match's reminder: raised within the hour before its start, and corrected if the start then moves."""

from collections.abc import Callable
from functools import partial

from bots.delivery.remarks import RemarkSource, no_remarks, with_remarks
from bots.wording.events import in_every_language, reminder, reminder_struck_out, start_moved
from core.cricket.match import Fixture
from core.engine.events import Change
from core.identity.topics import topics_of
from storage.bot.alerts import Alerts, Content, NewAlert

REMINDER_SECONDS = 3600
_TOO_LATE_TO_REMIND = 300


class Reminder:
    """What chats were last told of one match's start, and the alerts that bring them up to date."""

    def __init__(self, alerts: Alerts, fixture: Fixture) -> None:
        self._fixture, self._key = fixture, f"{fixture.id}:0:reminder"
        latest = alerts.latest(self._key)
        self._revision = latest[0] if latest else 0
        self._last = latest[1] if latest else None

    def due(self, now: float, remarks: RemarkSource | None = None) -> list[NewAlert]:
        start, last = self._fixture.start, self._last
        ahead = start.timestamp() - now
        soon = _TOO_LATE_TO_REMIND < ahead <= REMINDER_SECONDS
        if not (last and last.content.starts):
            return self._raised(remarks) if soon else []
        moved = last.content.starts != start
        # A correction that came within the hour before the start was reminder enough.
        came_early = start.timestamp() - last.created > REMINDER_SECONDS
        if soon and last.change is Change.RETRACT and (moved or came_early):
            return self._raised(remarks)
        return [*self.struck_out(), self._alert(Change.RETRACT, start_moved)] if moved and ahead > 0 else []

    def struck_out(self) -> list[NewAlert]:
        """The silent edit of a reminder whose time no longer holds."""
        told = self._last and self._last.content.starts
        return [self._alert(Change.AMEND, reminder_struck_out)] if told else []

    def _raised(self, source: RemarkSource | None) -> list[NewAlert]:
        if (remarks := source.on_reminder(self._fixture) if source else no_remarks) is None:
            return []
        return [self._alert(Change.RAISE, lambda fixture: with_remarks(reminder(fixture), remarks))]

    def _alert(self, change: Change, word: Callable[[Fixture], Content]) -> NewAlert:
        content = in_every_language(partial(word, self._fixture))
        return NewAlert(self._key, self._revision + 1, change, content, topics_of(self._fixture))
