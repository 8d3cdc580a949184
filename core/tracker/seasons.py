"""Reading a series' calendar, matches and standings, each no more often than it can change."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable
from datetime import UTC, date, datetime, timedelta
from functools import partial
from math import inf
from typing import TypeVar

from msgspec.structs import replace

from core.clock import Clock
from core.cricket.match import Fixture, Phase, Update
from core.errors import FeedError, FeedRefused
from core.feeds.backoff import FAILURES_TO_REPORT, Backoff
from core.feeds.espn.series import LEAGUE_IDS, ChangedShape, EspnSeries
from core.feeds.failover import is_provisional
from core.identity import well_known
from core.identity.topics import Competition, edition
from core.reporting import Report
from core.single_flight import SingleFlightTask
from core.tournaments.rules import rules_of
from core.tournaments.season import RECENT, DayList, Season, latest_end, merged
from core.tournaments.series import is_bilateral
from core.tracker.live_scores import LiveScores

ANSWER_SECONDS = 4  # after which the caller gets what has come so far
RECENT_DAYS = 3
DAYS_AT_ONCE = 4
# Polls between reads.
BUSY_POLLS = 18  # of the standings around a match, and of a day whose match the current list lacks
QUIET_POLLS = 360  # of the standings at other times, of the calendar, and of the days around today
DISTANT_POLLS = 2160

_DAY = 86_400
_STANDINGS_LAG = 6 * 3600  # allowed for the standings to count a result; the real lag is not known
_ANOTHER_SEASON = timedelta(days=30)  # a match this far outside the calendar is not of its season

T = TypeVar("T")


class SeasonReader:
    """A `SeasonSource` that asks ESPN.

    It asks nothing while the tracker is backing off. Its own failures have a back-off apart from the
    tracker's, so that a refusal of the standings never holds up a ball.
    """

    def __init__(
        self, feed: EspnSeries, scores: LiveScores, clock: Clock, poll_seconds: float, report: Report
    ) -> None:
        self._feed, self._scores, self._clock, self._poll = feed, scores, clock, poll_seconds
        self._report, self._backoff = report, Backoff(clock, poll_seconds, report)
        self._seasons: dict[str, Season] = {}
        self._readings: dict[str, SingleFlightTask] = {}
        self._asked_at: dict[str, float] = {}
        self._failures: Counter[str] = Counter()  # in a row, by the part that the operator is told of
        self._gate = asyncio.Semaphore(DAYS_AT_ONCE)

    async def season(self, league: str, known: Season | None) -> Season:
        self._forget_unwanted()
        self._asked_at[league] = self._clock.monotonic()
        if league not in self._seasons:
            self._seasons[league] = replace(known or Season(league=league), known_as=_known_as(league))
            self._readings[league] = SingleFlightTask(f"series {league}", partial(self._read, league))
        await self._readings[league].run(ANSWER_SECONDS)
        return self._seasons[league]

    async def close(self) -> None:
        await asyncio.gather(*(each.stop() for each in self._readings.values()))
        for part in list(self._failures):  # a crawler that stands down has no such trouble any more
            self._works(part)
        await self._feed.close()

    def _forget_unwanted(self) -> None:
        for league, asked_at in list(self._asked_at.items()):
            if self._clock.monotonic() - asked_at > _DAY and not self._readings[league].running:
                self._readings.pop(league).retire()
                del self._asked_at[league], self._seasons[league]
                for part in _parts(league):
                    self._works(part)

    def _change(self, league: str, **fields: object) -> None:
        self._seasons[league] = replace(self._seasons[league], **fields)

    async def _read(self, league: str) -> None:
        """The standings come first: read later, they could count a result that the lists did not yet have."""
        self._take_in(league, [])
        failing = self._scores.failing
        for part, read in zip(_parts(league), (self._read_standings, self._read_fixtures), strict=True):
            try:
                if not self._scores.failing:
                    await read(league, part)
            except FeedError:
                failing = True
        self._change(league, failing=failing)

    async def _ask(self, part: str, request: Callable[[], Awaitable[T]]) -> T:
        async def counted() -> T:
            try:
                answer = await request()
            except FeedError as error:
                self._failures[part] += 1
                serious = (
                    isinstance(error, ChangedShape | FeedRefused)
                    or self._failures[part] >= FAILURES_TO_REPORT
                )
                if serious and not self._scores.failing:  # or else the operator has heard of the whole feed
                    self._report(
                        part, f"{error}. Alerts go on, and tables may be out of date.", essential=False
                    )
                raise
            self._works(part)
            return answer

        async with self._gate:
            return await self._backoff.call(part, counted, essential=False)

    def _works(self, part: str) -> None:
        if self._failures.pop(part, 0):
            self._report(part, None, essential=False)

    def _is_due(self, read_at: float, polls: float) -> bool:
        return not read_at or abs(self._clock.now() - read_at) >= polls * self._poll

    async def _read_standings(self, league: str, part: str) -> None:
        season = self._seasons[league]
        if league == RECENT or any(is_bilateral(each.fixture) for each in season.matches):
            return
        busy = season.standings and any(map(self._is_fresh, season.matches))
        if self._is_due(season.standings_at, BUSY_POLLS if busy else QUIET_POLLS):
            await self._ask(part, partial(self._fetch_standings, league))

    async def _fetch_standings(self, league: str) -> None:
        groups, season = await self._feed.standings(league), self._seasons[league]
        is_a_league = season.competition and season.matches and rules_of(season.competition.id, season.year)
        if groups is None and (season.standings or is_a_league):
            raise ChangedShape("ESPN's standings have changed shape: they have no groups")
        if not groups and any(row.played for each in season.standings for row in each.rows):
            raise FeedError("ESPN no longer has these standings")
        self._change(league, standings=groups or (), standings_at=self._clock.now())

    def _is_fresh(self, match: Update) -> bool:
        """Whether its result may reach the standings at any moment, or has just done so."""
        recent = self._clock.now() - latest_end(match.fixture) < _STANDINGS_LAG
        return match.status.phase is not Phase.COMING and recent

    async def _read_fixtures(self, league: str, part: str) -> None:
        today = datetime.fromtimestamp(self._clock.now(), UTC).date()
        if league == RECENT:
            self._set_calendar(league, tuple(today + timedelta(n) for n in range(-RECENT_DAYS, 1)))
        elif self._is_due(self._seasons[league].calendar_at, QUIET_POLLS):
            self._set_calendar(league, await self._ask(part, partial(self._feed.calendar, league)))
        season, listed = self._seasons[league], {each.fixture.id for each in self._scores.listed}
        matches = {each.fixture.id: each for each in season.matches}
        due = []
        for day in sorted(season.calendar, key=lambda each: abs(each - today)):
            read = season.days_read.get(day, DayList(0, ()))
            own = [matches[each] for each in read.matches if each in matches]
            if self._is_due(read.at, self._pace(own, listed, abs(day - today).days)):
                due.append(day)
        reads = (self._read_day(league, part, day) for day in due)
        for outcome in await asyncio.gather(*reads, return_exceptions=True):
            if outcome:
                raise outcome

    def _pace(self, matches: list[Update], listed: set[str], days_away: int) -> float:
        """Polls between reads of a day that has these matches."""
        unfinished = [each for each in matches if each.status.phase is not Phase.OVER]
        if days_away > 2:
            return inf if matches and not unfinished else DISTANT_POLLS
        begun = (each for each in unfinished if each.fixture.start.timestamp() <= self._clock.now())
        return BUSY_POLLS if any(each.fixture.id not in listed for each in begun) else QUIET_POLLS

    def _set_calendar(self, league: str, calendar: tuple[date, ...]) -> None:
        season = self._seasons[league]
        calendar = calendar or season.calendar
        days_read = {day: each for day, each in season.days_read.items() if day in calendar}
        self._change(league, calendar=calendar, days_read=days_read, calendar_at=self._clock.now())
        if season.days_read and not days_read:  # a new season has begun
            self._change(league, standings=(), standings_at=0)
        self._take_in(league, [])

    async def _read_day(self, league: str, part: str, day: date) -> None:
        found = await self._ask(part, partial(self._feed.day, league, day))
        read = DayList(self._clock.now(), tuple(each.fixture.id for each in found))
        self._change(league, days_read=self._seasons[league].days_read | {day: read})
        self._take_in(league, found)

    def _take_in(self, league: str, found: list[Update]) -> None:
        """Add these matches and the tracker's. One that no list has any more stays only if it was played."""
        season = self._seasons[league]
        listed = listed_in(league, self._scores.listed)
        wanted = {each.fixture.id for each in listed}.union(*(it.matches for it in season.days_read.values()))
        kept = [
            each
            for each in merged(season.matches, [*found, *listed])
            if (each.fixture.id in wanted or (each.status.phase is not Phase.COMING and league != RECENT))
            and _is_near(each, season.calendar)
        ]
        self._change(league, matches=tuple(kept))


def league_with(competition: Competition) -> str:
    """The league of a well-known competition, even when none of its matches is listed; or empty."""
    return LEAGUE_IDS.get(competition.id, "")


def league_of(fixture: Fixture) -> str:
    """ESPN's id for the match's series. Empty for a match that only the second feed has listed."""
    return "" if is_provisional(fixture.id) else fixture.series_id


def listed_in(league: str, listed: Iterable[Update]) -> list[Update]:
    return [each for each in listed if (own := league_of(each.fixture)) and league in (own, RECENT)]


def _known_as(league: str) -> Competition | None:
    editions = (edition(each, women) for each in well_known.contests() for women in (False, True))
    return next((each for each in editions if LEAGUE_IDS.get(each.id) == league), None)


def _parts(league: str) -> tuple[str, str]:
    return f"standings of series {league}", f"fixtures of series {league}"


def _is_near(match: Update, calendar: tuple[date, ...]) -> bool:
    day = match.fixture.start.date()
    return not calendar or calendar[0] - _ANOTHER_SEASON <= day <= calendar[-1] + _ANOTHER_SEASON
