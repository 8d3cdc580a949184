"""The speed layer: logs live play, and shows queries the balls that the views do not hold yet."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlite_utils import Database

from storage.database import writing
from storage.history.live_format import LiveEntry
from storage.history.live_match import LiveMatch, Observation
from storage.history.log import LIVE, Log
from storage.history.match_rows import Likeness, rows_of
from storage.history.views import NOT_SHOWN, Views

_IDLE_SECONDS = 6 * 3600
_SETTLED_AT_ONCE = 2  # idle matches moved to the views whenever a match begins, so none pile up
_KEPT_SECONDS = 20 * 60  # longer than any chat's delay
_UNWRITTEN = -1  # in place of a count of entries, for a state that is not in the log yet


class _Version(NamedTuple):
    """A live match's rows at some moment, as the views keep them."""

    number: int
    likeness: Likeness | None


@dataclass
class _Timeline:
    """A live match's log entries, read once, and the rows computed from them so far."""

    last: int = 0  # the number in the log of the last entry read
    entries: list[LiveEntry] = field(default_factory=list)
    times: list[float] = field(default_factory=list)  # by when each entry, and all before it, was logged
    latest: LiveMatch = field(default_factory=LiveMatch)
    versions: dict[int, _Version] = field(default_factory=dict)  # by how many entries they are of

    def count(self, until: float | None) -> int:
        return len(self.entries) if until is None else bisect_right(self.times, until)

    def after(self, count: int) -> LiveMatch:
        return self.latest if count == len(self.entries) else LiveMatch().after(self.entries[:count])


class Speed:
    """Logs live play, and keeps the merged views up with it."""

    def __init__(self, db: Database, log: Log, views: Views) -> None:
        self._db, self._log, self._views = db, log, views
        self._timelines: dict[str, _Timeline] = {}
        self._unwritten: dict[str, LiveMatch] = {}  # kept until another process lets go of the log
        self._spent: list[int] = []  # versions that no lookup will want again

    def see(self, observation: Observation) -> None:
        match = observation.fixture.id
        timeline = self._timeline(match)
        self._unwritten[match] = (self._unwritten.get(match) or timeline.latest).seen(observation)
        if stale := timeline.versions.pop(_UNWRITTEN, None):
            self._spent.append(stale.number)

    def write(self, at: float | None) -> None:
        """Append what has been seen. A finished or idle match moves on to the views."""
        if not self._unwritten:
            return
        with writing(self._db):
            for match, now in self._unwritten.items():
                logged = self._timeline(match).latest
                self._log.append_live(match, now, logged, at)
                if now.ending:
                    self._settle(match, now)
                if at is not None and not logged.heading:
                    self._settle_idle(at)
        for match in [match for match, now in self._unwritten.items() if now.ending]:
            self._forget(match)
        self._unwritten.clear()

    def _settle(self, match: str, now: LiveMatch) -> None:
        if not self._log.has_cricsheet_copy(match) and (played := now.played(match)):
            self._views.store(rows_of(played, live=True))

    def _settle_idle(self, at: float) -> None:
        """A match that was only looked at, or was unfollowed, never ends, and would stay in memory."""
        idle = self._views.pending(LIVE).difference(self._log.live_since(at - _IDLE_SECONDS))
        for match in sorted(idle)[:_SETTLED_AT_ONCE]:
            self._settle(match, self._log.live_copy(match))

    def latest(self, match: str, until: float | None = None) -> LiveMatch:
        if until is None and match in self._unwritten:
            return self._unwritten[match]
        timeline = self._timeline(match)
        if timeline.latest.ending and not timeline.versions:
            self._forget(match)  # the views have it, so it was read only for this
        return timeline.after(timeline.count(until))

    def prepare(self, until: float | None) -> Iterator[None]:
        """Do the work of `show` ahead of it, pausing after each match whose rows had to be computed."""
        for match in self._unsettled(until):
            with self._db.conn:
                known = len(self._timeline(match).versions)
                self._version(match, until)
            if len(self._timelines[match].versions) > known:
                yield

    def show(self, until: float | None, now: float) -> None:
        """Make the merged views right up to the last ball, or up to the last one logged by `until`."""
        shown = {}
        for match in self._unsettled(until):
            number, likeness = self._version(match, until)
            shown[match] = number if likeness and not self._views.has_better_copy(likeness) else NOT_SHOWN
        self._views.show(shown)
        self._tidy(shown, now - _KEPT_SECONDS)

    def _unsettled(self, until: float | None) -> list[str]:
        """The matches whose stored rows are behind the log, or ahead of `until`."""
        late = self._log.live_since(until) if until is not None else []
        matches = {*self._views.pending(LIVE), *self._unwritten, *late}
        return [match for match in matches if not self._log.has_cricsheet_copy(match)]

    def _version(self, match: str, until: float | None) -> _Version:
        timeline = self._timeline(match)
        unwritten = self._unwritten.get(match) if until is None else None
        count = _UNWRITTEN if unwritten else timeline.count(until)
        if count not in timeline.versions:
            version = _Version(NOT_SHOWN, None)
            if played := (unwritten or timeline.after(count)).played(match):
                rows = rows_of(played, live=True)
                version = _Version(self._views.add_version(rows), rows.likeness)
            timeline.versions[count] = version
        return timeline.versions[count]

    def _tidy(self, shown: dict[str, int], long_ago: float) -> None:
        """Let go of the versions and the matches that were superseded too long ago for any delay."""
        for match, timeline in list(self._timelines.items()):
            oldest = timeline.count(long_ago)
            if match not in shown and oldest == len(timeline.entries):
                self._forget(match)
            for count, version in list(timeline.versions.items()):
                if 0 <= count < oldest and version.number != shown.get(match):
                    self._spent.append(timeline.versions.pop(count).number)
        while self._spent:
            self._views.drop_version(self._spent.pop())

    def _forget(self, match: str) -> None:
        if timeline := self._timelines.pop(match, None):
            self._spent += [each.number for each in timeline.versions.values()]

    def _timeline(self, match: str) -> _Timeline:
        """Brought up to the log."""
        timeline = self._timelines.get(match) or self._timelines.setdefault(match, _Timeline())
        if new := self._log.live_entries(match, timeline.last):
            for number, at, entry in new:
                timeline.last = number
                timeline.entries.append(entry)
                timeline.times.append(max([at or 0, *timeline.times[-1:]]))
            timeline.latest = timeline.latest.after(entry for _, _, entry in new)
        return timeline
