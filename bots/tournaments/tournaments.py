"""The parts of following a season, and the lines that they add to a match's alerts."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar

from bots.delivery.outbox import Outbox
from bots.delivery.remarks import Remarks, no_remarks
from bots.delivery.reminders import REMINDER_SECONDS
from bots.tournaments.digests import DailyDigests
from bots.tournaments.outlooks import Outlooks
from bots.tournaments.seasons import Seasons
from bots.tournaments.spoilers import Spoilers
from bots.tournaments.verdicts import VerdictAlerts
from bots.wording import chances, tables
from core.clock import Clock
from core.cricket.match import Fixture, Phase, Update
from core.engine.events import Event
from core.engine.facts.match import InningsEnd, Result
from core.engine.state import MatchState
from core.errors import StorageError
from core.reporting import Report
from core.single_flight import SingleFlightTask
from core.tournaments.chances import SeasonModel
from core.tournaments.outlook import Outlook, undecided
from core.tournaments.season import SeasonSource
from core.tournaments.series import SeriesScore, is_bilateral, series_scores
from core.tournaments.table import PointsTable, moves
from core.tracker.live_scores import LiveScores
from core.tracker.seasons import league_of
from storage.bot.store import Store

log = logging.getLogger(__name__)

FOLLOWED_SECONDS = 10 * 86_400  # a season is kept up while a followed match of it is this near
REMINDER_WAIT_SECONDS = 20  # the longest that a reminder waits to learn what is at stake
_PART = "tables"
_SAME_DAY_SECONDS = 6 * 3600  # a match that starts this soon after another may well end before it

T = TypeVar("T")


class Tournaments:
    """Keeps the followed seasons up to date. Nothing that goes wrong here stops an alert."""

    def __init__(
        self,
        *,
        source: SeasonSource | None,
        model: SeasonModel,
        scores: LiveScores,
        store: Store,
        outbox: Outbox,
        clock: Clock,
        poll_seconds: float,
        report: Report,
    ) -> None:
        self._scores, self._outbox, self._clock = scores, outbox, clock
        # No fault here is essential, whatever its reporter says: alerts go on without tables.
        self._report: Report = lambda part, problem, essential=True: report(part, problem, essential=False)
        self.seasons = Seasons(source, scores, store.seasons, clock, poll_seconds, self._report)
        self.outlooks = Outlooks(model, scores, clock)
        self.spoilers = Spoilers(store, clock, self.seasons.matches)
        self._verdicts = VerdictAlerts(self.seasons, store, outbox, clock)
        digests = DailyDigests(self.seasons, scores, store, outbox, clock)
        self._digesting = SingleFlightTask(
            "the digests", partial(_when_writable, digests.send_due), self._report
        )
        self._reviewing = SingleFlightTask("the tables", partial(_when_writable, self._review), self._report)
        # By the id of a match that starts soon.
        self._stakes: dict[str, tuple[PointsTable, Outlook] | None] = {}
        self._reminder_due_at: dict[str, float] = {}

    def review(self) -> None:
        """Start to bring the followed seasons up to date, and to send any digests that are due."""
        self._reviewing.start(afresh=True)
        self._digesting.start()

    async def stop(self) -> None:
        await asyncio.gather(self._reviewing.stop(), self._digesting.stop())
        await self.seasons.stop()
        self.spoilers.save()

    def series_score(self, match: Update) -> SeriesScore | None:
        """The score of the match's bilateral series, counting the match if it is over. It asks nothing.

        None for a tournament's match, and if the series' other results are not known.
        """
        fixture = match.fixture
        if not (is_bilateral(fixture) and league_of(fixture)):
            return None
        season = self.seasons.season(league_of(fixture), match)
        sides = {each.id for each in fixture.teams}
        for each in series_scores(season.matches, all_known=season.has_every_day):
            if each.format is fixture.format and {it.id for it in each.teams} == sides:
                return None if each.missing else each
        return None

    def on_event(self, state: MatchState, event: Event) -> Remarks:
        """What a result did to the series or the table, or the margin that matters in the chase to come."""
        if isinstance(event.fact, Result):
            return self._remarks(partial(self._after_result, state, event.fact))
        if isinstance(event.fact, InningsEnd):
            return self._remarks(partial(self._at_the_break, state))
        return no_remarks

    def on_reminder(self, fixture: Fixture) -> Remarks | None:
        """What is at stake. None for a few seconds while that is being worked out."""
        if fixture.id in self._stakes:
            stakes = self._stakes[fixture.id]
            return (
                self._remarks(lambda: partial(chances.at_stake, *stakes, fixture)) if stakes else no_remarks
            )
        now = self._clock.monotonic()
        waited = now - self._reminder_due_at.setdefault(fixture.id, now)
        return None if league_of(fixture) and waited < REMINDER_WAIT_SECONDS else no_remarks

    def _remarks(self, prepare: Callable[[], Remarks]) -> Remarks:
        words = self._guarded(prepare) or no_remarks
        return lambda: self._guarded(words) or ()

    def _guarded(self, work: Callable[[], T]) -> T | None:
        try:
            return work()
        except Exception as error:
            log.exception("An alert goes without its lines on the table")
            self._report(
                _PART, f"an unexpected {type(error).__name__}. Alerts go on; the log has the details."
            )
            return None

    def _after_result(self, state: MatchState, result: Result) -> Remarks:
        fixture = state.fixture
        match = Update(fixture, state.status, result.scores)
        series = self.series_score(match)
        # A lone match is no series, and after an outage the score may count later matches too.
        if series and series.played + (series.left or 0) > 1 and series.played == fixture.number:
            return lambda: [tables.series_line(series)]
        season = self.seasons.season(league_of(fixture), match)
        # After an outage, results come together, and each tells only of its own day.
        latest = fixture.start.timestamp() + _SAME_DAY_SECONDS
        later = {each.fixture.id for each in season.matches if each.fixture.start.timestamp() > latest}
        before, after = self.seasons.table(season, {*later, fixture.id}), self.seasons.table(season, later)
        # Without either, there is no telling whether the standings already count it.
        is_sure = season.has_every_day or fixture.id in self.seasons.kept(season.league).played_before
        if not (before and after and after.points and is_sure):
            return no_remarks
        own = [each for each in moves(before, after) if each.has_played]
        return partial(tables.after_result, own) if len(own) == 2 else no_remarks

    def _at_the_break(self, state: MatchState) -> Remarks:
        table = self.seasons.table(self.seasons.season(league_of(state.fixture)), {state.fixture.id})
        return (
            partial(chances.margin_lines, *self.outlooks.margins(table, state), table.format)
            if table
            else no_remarks
        )

    async def _review(self) -> None:
        self.spoilers.note(self._scores.listed)
        self.spoilers.save()
        leagues: Sequence[str] = ()
        if self._outbox.has_follows():
            leagues = self.seasons.leagues(
                lambda each: self._outbox.is_followed(each.fixture, {}), FOLLOWED_SECONDS
            )
        failures = await asyncio.gather(*map(self._review_league, leagues), return_exceptions=True)
        coming = {each.fixture.id for each in self._scores.listed if each.status.phase is Phase.COMING}
        self._stakes = {match: each for match, each in self._stakes.items() if match in coming}
        self._reminder_due_at = {match: at for match, at in self._reminder_due_at.items() if match in coming}
        self.seasons.forget_old()
        if failure := next(filter(None, failures), None):
            raise failure
        self._report(_PART, None)

    async def _review_league(self, league: str) -> None:
        await self.seasons.refresh(league)
        season = self.seasons.season(league)
        self.spoilers.note(season.matches)
        if table := self.seasons.table(season):
            await self._verdicts.review(season, table)
        if season.calendar and not (season.has_every_day or season.failing):
            return  # it is still being read
        horizon = self._clock.now() + 1.1 * REMINDER_SECONDS
        soon = [
            each.fixture.id
            for each in season.matches
            if each.status.phase is Phase.COMING and each.fixture.start.timestamp() < horizon
        ]
        stakes = (table, await self.outlooks.of(table, self._states(table))) if table and soon else None
        self._stakes |= dict.fromkeys(soon, stakes)

    def _states(self, table: PointsTable) -> dict[str, MatchState]:
        live = (each.fixture.id for each in undecided(table) if each.status.phase is Phase.LIVE)
        return {match: saved.state for match in live if (saved := self._outbox.load(match))}


async def _when_writable(work: Callable[[], Awaitable[None]]) -> None:
    with suppress(StorageError):  # the outbox reports a full disk, and this is tried again
        await work()
