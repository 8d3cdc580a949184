"""Finding the matches that began and ended while the bot, or the feed, was down."""

from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

from core.clock import Clock
from core.cricket.match import Phase, Update
from core.errors import StorageError
from core.tracker.journal import Journal, ListCheckpoint
from core.tracker.match_list import MatchList

MOST_DAYS = 7  # of an outage, whose lists are read afterwards
SAVE_SECONDS = 600
REMEMBER_SECONDS = 2 * 86_400  # a match that has left the list, since a stale reply can bring it back


class MissedMatches:
    """Tells a match that ended unseen from one that was already over when a chat followed its team.

    The stored checkpoint says when the lists were last read with somebody following something, and which
    matches were over by then.
    """

    def __init__(self, journal: Journal, match_list: MatchList, clock: Clock) -> None:
        self._journal, self._list, self._clock = journal, match_list, clock
        self._checkpoint: ListCheckpoint | None = None
        self._stored: ListCheckpoint | None = None
        self._over: dict[str, float] = {}  # when each was last listed
        self._live: set[str] = set()
        self.owed: set[str] = set()  # missed, wanted, and not yet committed

    def restore(self) -> None:
        self._checkpoint = self._stored = self._journal.load_checkpoint()
        if self._stored:
            self._over = dict.fromkeys(self._stored.over or (), self._clock.now())

    def days(self) -> set[date]:
        """Those whose lists may have a missed match that the current list has since dropped."""
        today = datetime.fromtimestamp(self._clock.now(), UTC).date()
        if not self._checkpoint or self._clock.now() - self._checkpoint.at < 3 * SAVE_SECONDS:
            return set()
        first = datetime.fromtimestamp(self._checkpoint.at, UTC).date()
        return {today - timedelta(back) for back in range(min((today - first).days, MOST_DAYS) + 1)}

    def find(self) -> list[Update]:
        """The matches newly found to be missed, and wanted by some chat. Call it whenever a list is read."""
        now, listed = self._clock.now(), self._list.matches.values()
        over = [each for each in listed if each.status.phase is Phase.OVER]
        missed = [each for each in over if self._is_missed(each) and self._journal.wants_result(each.fixture)]
        self.owed |= {each.fixture.id for each in missed}
        self._live = {each.fixture.id for each in listed if each.status.phase is Phase.LIVE}
        self._over = {match: at for match, at in self._over.items() if now - at < REMEMBER_SECONDS}
        self._over |= {each.fixture.id: now for each in over}
        return missed

    def _is_missed(self, listed: Update) -> bool:
        match, since = listed.fixture.id, self._checkpoint
        if not since or match in self._over or match in self._live:
            return False
        # A day's list also has matches that had left the current list before the checkpoint.
        newly_over = since.over is not None and match in self._list.current
        if not (newly_over or listed.fixture.start.timestamp() >= since.at):
            return False
        saved = self._journal.load(match)
        return not (saved and saved.state.finished)

    def save(self) -> None:
        """Move the checkpoint on, though not past anything that is still to be told."""
        now, last = self._clock.now(), self._checkpoint
        if not self._journal.has_follows():
            self._checkpoint = None
        elif self._list.answered and not self._list.error:
            caught_up = not self.owed and self._list.has_read(self.days())
            at = now if caught_up or not last else last.at
            self._checkpoint = ListCheckpoint(at, frozenset(self._over) - self.owed)
        elif not last:
            self._checkpoint = ListCheckpoint(now)
        new, old = self._checkpoint, self._stored
        if (new.over != old.over or abs(new.at - old.at) >= SAVE_SECONDS) if new and old else new != old:
            with suppress(StorageError):  # tried again after the next list
                self._journal.save_checkpoint(new)
                self._stored = new
