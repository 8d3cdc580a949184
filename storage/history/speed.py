"""The speed layer: logs live play, and shows queries the balls that the views do not hold yet."""

from sqlite_utils import Database

from storage.database import writing
from storage.history.live_match import LiveMatch, Observation
from storage.history.log import LIVE, Log
from storage.history.match_rows import MatchRows, rows_of
from storage.history.views import Views

_IDLE_SECONDS = 6 * 3600
_SETTLED_AT_ONCE = 2  # idle matches moved to the views whenever a match begins, so none pile up


class Speed:
    """Logs live play, and keeps the merged views up with it."""

    def __init__(self, db: Database, log: Log, views: Views) -> None:
        self._db, self._log, self._views = db, log, views
        self._logged: dict[str, tuple[int, LiveMatch]] = {}  # with the number of its last entry
        self._unwritten: dict[str, LiveMatch] = {}  # kept until another process lets go of the log
        self._shown: dict[str, tuple[LiveMatch, MatchRows | None, bool]] = {}

    def see(self, observation: Observation) -> None:
        self._unwritten[observation.fixture.id] = self.latest(observation.fixture.id).seen(observation)

    def write(self, at: float | None) -> None:
        """Append what has been seen. A finished or idle match moves on to the views."""
        if not self._unwritten:
            return
        with writing(self._db):
            for match, now in self._unwritten.items():
                logged = self._from_log(match)
                self._log.append_live(match, now, logged, at)
                if now.ending:
                    self._settle(match, now)
                if at is not None and not logged.heading:
                    self._settle_idle(at)
        for match in [match for match, now in self._unwritten.items() if now.ending]:
            self._logged.pop(match, None)
        self._unwritten.clear()

    def _settle(self, match: str, now: LiveMatch) -> None:
        if self._log.revision(match) is None and (played := now.played(match)):
            self._views.store(rows_of(played, live=True))

    def _settle_idle(self, at: float) -> None:
        """A match that was only looked at, or was unfollowed, never ends, and would stay in memory."""
        idle = self._views.pending(LIVE).difference(self._log.live_since(at - _IDLE_SECONDS))
        for match in sorted(idle)[:_SETTLED_AT_ONCE]:
            self._settle(match, self._log.live_copy(match))

    def latest(self, match: str, until: float | None = None) -> LiveMatch:
        if until is not None:
            return self._log.live_copy(match, until)
        return self._unwritten.get(match) or self._from_log(match)

    def show(self, until: float | None) -> None:
        """Make the merged views right up to the last ball, or up to the last one logged by `until`."""
        late = self._log.live_since(until) if until is not None else []
        fresh = {*self._views.pending(LIVE), *self._unwritten, *late}
        fresh = {match for match in fresh if self._log.revision(match) is None}
        for match in self._shown.keys() - fresh:
            self._views.hide_live(match)
            del self._shown[match]
        for match in self._logged.keys() - fresh:
            del self._logged[match]
        for match in fresh:
            now = self.latest(match, until) if match in late else self._on_time(match, until)
            self._show(match, now)

    def _on_time(self, match: str, until: float | None) -> LiveMatch:
        return self.latest(match) if until is None else self._from_log(match)

    def _show(self, match: str, now: LiveMatch) -> None:
        was, rows, visible = self._shown.get(match, (None, None, False))
        if now != was:
            played = now.played(match)
            rows = rows_of(played, live=True) if played else None
        counts = bool(rows and not self._views.has_better_copy(rows))
        if now != was or counts != visible:
            self._views.show_live(match, rows if counts else None)
            self._shown[match] = (now, rows, counts)

    def _from_log(self, match: str) -> LiveMatch:
        last, logged = self._logged.pop(match, (0, LiveMatch()))
        last, entries = self._log.live_entries(match, last)
        logged = logged.after(entries) if entries else logged
        if not logged.ending:
            self._logged[match] = (last, logged)
        return logged
