"""The history, as the rest of the product uses it."""

import logging
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, date, datetime
from pathlib import Path

from core.batches import WORKERS
from core.clock import Clock
from core.cricket.match import Delivery, Fixture, Lineups, Phase, Update
from core.cricket.played import PlayedMatch
from core.cricket.records import EMPTY, RecordBook
from core.cricket.scorecard import with_substitutes
from core.engine.state import MatchState
from core.errors import MatchFileError, StorageError
from core.importers.cricsheet.files import MatchFile
from storage.database import open_database
from storage.history.batch import Batch, Imported
from storage.history.coverage import Coverage
from storage.history.imported_players import ImportedPlayers
from storage.history.live_match import Observation
from storage.history.loading import Loading, Progress
from storage.history.log import Log
from storage.history.lookups import Lookups
from storage.history.match_rows import Name, NameKind
from storage.history.record_book import OfficialTotal, RecordBookReader
from storage.history.schema import migrations
from storage.history.speed import Speed
from storage.history.views import OUTDATED, Views
from storage.players import PlayerDirectory
from storage.players.schema import migrations as player_migrations

FILE = "history.db"
LONG_WAIT_MS, SHORT_WAIT_MS = 60_000, 5
_UPGRADED_AT_ONCE = 100  # matches; more than these are left to a job that calls `upgrade`

logger = logging.getLogger(__name__)


class History:
    """Past and live matches, for one thread. Any number of processes may have the same history open."""

    def __init__(self, home: Path, clock: Clock | None = None, *, workers: int = WORKERS) -> None:
        """`workers` are the further processes that a long import or rebuild may use."""
        self._db = db = open_database(home / FILE, migrations, player_migrations)
        # A power cut may then lose the last few entries, which can be had again, but never the file.
        for setting in ("synchronous = NORMAL", "temp_store = MEMORY", "journal_size_limit = 64000000"):
            db.execute(f"PRAGMA {setting}")
        self._wait(LONG_WAIT_MS)
        self._clock, self._log, self._views = clock or Clock(), Log(db), Views(db)
        self.players, self.coverage = PlayerDirectory(db), Coverage(db)
        self._loading, self._speed = Loading(db), Speed(db, self._log, self._views)
        self._batch = Batch(db, self._log, self._views, self._loading, workers)
        self.expects_sync = False  # set by a bot that will download the archive
        self._book = RecordBookReader(db, self.coverage, self.players)
        self._imported_players = ImportedPlayers(db, self._log, self.players)
        if 0 < self.outdated() <= _UPGRADED_AT_ONCE:
            self.upgrade()
        self._imported_players.update_after_upgrade()

    def close(self) -> None:
        try:
            self._speed.write(self._clock.now())
        except StorageError as error:
            logger.warning("The last live balls were not logged: %s", error)
        self._db.close()

    def count(self) -> int:
        """How many matches `matches` would give."""
        return len(self._log.days())

    def matches(self, since: date | None = None, before: date | None = None) -> Iterator[PlayedMatch]:
        """Cricsheet's matches that began from `since` and before `before`, in date order."""
        return self._log.matches(since or date.min, before or date.max)

    def latest_day(self) -> date | None:
        """When the latest of Cricsheet's matches began."""
        days = self._log.days()
        return date.fromisoformat(days[-1][0]) if days else None

    def import_files(
        self,
        files: Iterable[MatchFile | MatchFileError],
        on_broken: Callable[[MatchFileError], None],
        total: int = 0,
    ) -> Imported:
        """With the `total` of the files, `loading` tells every process how far it has got."""
        imported = self._batch.import_files(files, on_broken, total)
        self._imported_players.update()
        self._loading.finish(max(total, self.count()))
        return imported

    def loading(self) -> Progress | None:
        """How far the first import has got. Until it is done, any figure may be only a part of the truth."""
        if self.expects_sync and not self._log.has_cricsheet_matches():
            return Progress(0, 0)
        return self._loading.progress()

    def is_whole(self) -> bool:
        return not (self.loading() or self.outdated())

    def outdated(self) -> int:
        """How many matches an upgrade has yet to compute again. Until none, only the record book is right."""
        return self._views.outdated()

    def upgrade(self) -> None:
        """Compute the outdated matches again."""
        self._batch.fold(sorted(self._views.pending(OUTDATED)))

    def catch_up(self) -> None:
        """Move whatever the log has gained into the views."""
        self._batch.catch_up()
        self._imported_players.update()

    def rebuild(self, track: Callable[[list[str]], Iterable[str]] = iter) -> int:
        """Compute the views again from the log alone, and say of how many matches. Lookups stay right."""
        matches = self._log.ids()
        self._batch.fold(track(matches))
        return len(matches)

    def names(self) -> list[Name]:
        """Of every side, ground, town and series that it has held."""
        rows = self._views.query("SELECT kind, key, name FROM names ORDER BY rowid")
        return [Name(NameKind(kind), key, name) for kind, key, name in rows]

    def count_names(self) -> int:
        """None is ever taken away, so this changes whenever `names` does."""
        return int(self._views.query("SELECT coalesce(max(rowid), 0) FROM names")[0][0])

    def add_totals(self, totals: list[OfficialTotal]) -> None:
        self._book.add_totals(totals)

    def earliest_total(self) -> date | None:
        return self._book.earliest_total()

    def record_book(self, fixture: Fixture, lineups: Lineups, match_type: str = "") -> RecordBook:
        """History as it stood before that match. `match_type` is Cricsheet's class of it, where known."""
        with self.lookups() as lookups:
            if self.loading() or (lookups.is_empty() and not self.earliest_total()):
                return EMPTY
            return self._book.for_match(fixture, lineups, match_type, self._now())

    def record_live(self, state: MatchState, deliveries: Sequence[Delivery] = ()) -> None:
        """Log what is new in a live match. `deliveries` are the update's, which may outrun the window.

        It never raises and hardly waits: what cannot be written now is written with the next call.
        """
        try:
            balls = state.window.balls
            if balls and deliveries and deliveries[-1].sequence == balls[-1].sequence:
                balls = (*(each for each in deliveries if each.sequence < balls[0].sequence), *balls)
            scores = [each.score for each in state.card if each.at]
            result = state.status if state.finished else None
            self._wait(SHORT_WAIT_MS)
            if scores or self._speed.latest(state.fixture.id).heading:
                self._record(
                    Observation(state.fixture, state.lineups, scores, balls, result),
                    with_substitutes(state.fixture, state.lineups, state.card),
                    self._clock.now(),
                )
        except StorageError as error:
            logger.debug("Live balls will be logged later: %s", error)
        except Exception:
            logger.exception("Could not log the balls of match %s", state.fixture.id)
        finally:
            with suppress(sqlite3.Error):
                self._wait(LONG_WAIT_MS)

    def record_finished(self, update: Update) -> None:
        """Log a match that nobody followed, from an update with all of its balls."""
        result = update.status if update.status.phase is Phase.OVER else None
        self._record(
            Observation(update.fixture, update.lineups, update.scores, update.deliveries, result),
            update.lineups,
            None,
        )

    def prepare(self, until: float | None = None) -> Iterator[None]:
        """Sum the live matches for `lookups`, pausing after each, so that an event loop can go on."""
        return self._speed.prepare(until)

    @contextmanager
    def lookups(self, until: float | None = None) -> Iterator[Lookups]:
        """One consistent view of the history, less live balls logged after `until`. Never await inside."""
        connection = self._db.conn
        connection.execute("BEGIN")
        try:
            self._speed.show(until, self._clock.now())
            yield Lookups(
                views=self._views,
                log=self._log,
                speed=self._speed,
                players=self.players,
                coverage=self.coverage,
                book=self._book,
                now=self._now(),
                until=until,
            )
        finally:
            connection.commit()  # only the speed layer's own tables have changed

    def _record(self, observation: Observation, players: Lineups, at: float | None) -> None:
        self._speed.see(observation)
        self.players.meet(observation.fixture, players)
        self._speed.write(at)

    def _now(self) -> datetime:
        return datetime.fromtimestamp(self._clock.now(), UTC)

    def _wait(self, milliseconds: int) -> None:
        self._db.conn.execute(f"PRAGMA busy_timeout = {milliseconds}")
