"""The seasons that chats follow or have asked about, and the table of each."""

import asyncio
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import partial
from math import inf

from msgspec.structs import replace

from core.clock import Clock
from core.cricket.match import Format, Phase, Team, Update
from core.errors import StorageError
from core.identity.topics import in_format, team_topic, topics_of
from core.reporting import Report
from core.single_flight import SingleFlightTask
from core.tournaments.season import RECENT, Season, SeasonSource, merged
from core.tournaments.standings import live_table, played_before
from core.tournaments.table import PointsTable
from core.tracker.live_scores import LiveScores
from core.tracker.seasons import league_of, listed_in
from storage.bot.seasons import KeptSeason, SeasonStore

FRESH_POLLS = 3  # a season that was refreshed this recently is left alone
STALE_POLLS = 30  # one that is older than this is worth a fan's wait
WAIT_SECONDS = 6
KEEP_SECONDS = 45 * 86_400  # after it was last read
_TABLES_KEPT = 32


class Seasons:
    """Keeps each season between reads and across restarts. Only `refreshed` and `refresh` ask the source."""

    def __init__(
        self,
        source: SeasonSource | None,
        scores: LiveScores,
        store: SeasonStore,
        clock: Clock,
        poll_seconds: float,
        report: Report,
    ) -> None:
        self._source, self._scores, self._store = source, scores, store
        self._clock, self._poll, self._report = clock, poll_seconds, report
        self._kept = {each.season.league: each for each in store.all()}
        self._stored = {league: _lasting(each) for league, each in self._kept.items()}
        self._refreshing: dict[str, SingleFlightTask] = {}
        self._refreshed_at: dict[str, float] = {}
        self._tables: dict[tuple[str, frozenset[str]], tuple[Season, PointsTable | None]] = {}

    async def stop(self) -> None:
        await asyncio.gather(*(each.stop() for each in self._refreshing.values()))
        if self._source:
            await self._source.close()

    async def refreshed(self, league: str) -> Season:
        """The season, waiting for the source only if what is kept is old or incomplete."""
        age, season = self._clock.monotonic() - self._refreshed_at.get(league, -inf), self.season(league)
        is_part_read = season.calendar and not season.has_every_day and not season.failing
        if age >= STALE_POLLS * self._poll or is_part_read:
            await self._task(league).run(WAIT_SECONDS)
        elif age >= FRESH_POLLS * self._poll:
            self._task(league).start()
        return self.season(league)

    async def refresh(self, league: str) -> None:
        await self._task(league).run()

    def kept(self, league: str) -> KeptSeason:
        return self._kept.get(league) or KeptSeason(season=Season(league=league))

    def keep(self, kept: KeptSeason) -> None:
        """Raises `StorageError`, and then changes nothing."""
        league, lasting = kept.season.league, _lasting(kept)
        if lasting != self._stored.get(league):
            self._store.save(kept)
        self._kept[league], self._stored[league] = kept, lasting

    def season(self, league: str, *latest: Update) -> Season:
        """As it is kept, with the match list's newer entries, and then those in `latest`."""
        season = self.kept(league).season
        known = {each.fixture.id for each in season.matches}
        listed = (
            each for each in listed_in(league, self._scores.listed) if each.fixture.id in known or not known
        )
        return replace(season, matches=merged(season.matches, [*listed, *latest]))

    def table(self, season: Season, hidden: Collection[str] = ()) -> PointsTable | None:
        """As if the `hidden` matches were still in play."""
        key = (season.league, frozenset(hidden))
        if not (cached := self._tables.pop(key, None)) or cached[0] != season:
            cached = season, live_table(season, self.kept(season.league).played_before, hidden)
        self._tables = dict([*self._tables.items(), (key, cached)][-_TABLES_KEPT:])
        return cached[1]

    def matches(self) -> tuple[Update, ...]:
        """Every match of the kept seasons and of the match list, in order."""
        by_age = sorted(self._kept.values(), key=lambda each: each.season.league != RECENT)
        return merged((), [*(it for each in by_age for it in each.season.matches), *self._scores.listed])

    def leagues(self, wanted: Callable[[Update], bool], within: float = inf) -> list[str]:
        """Those with a wanted match within so many seconds of now, the one with the nearest first."""
        now, found = self._clock.now(), []
        for each in self.matches():
            away = 0 if each.status.phase is Phase.LIVE else abs(each.fixture.start.timestamp() - now)
            if away <= within and league_of(each.fixture) and wanted(each):
                found.append((away, league_of(each.fixture)))
        return list(dict.fromkeys(league for _, league in sorted(found)))

    def leagues_on(self, topics: Iterable[str], within: float = inf) -> list[str]:
        wanted = set(topics)
        return self.leagues(lambda each: not wanted.isdisjoint(topics_of(each.fixture)), within)

    def forget_old(self) -> None:
        for league, kept in list(self._kept.items()):
            read_at = max(kept.season.calendar_at, kept.season.standings_at)
            if league not in self._refreshing and self._clock.now() - read_at > KEEP_SECONDS:
                self._store.forget(league)
                del self._kept[league]
                self._stored.pop(league, None)
        for league, task in list(self._refreshing.items()):
            if (
                not task.running
                and self._clock.monotonic() - self._refreshed_at.get(league, 0) > KEEP_SECONDS
            ):
                self._refreshing.pop(league).retire()

    def _task(self, league: str) -> SingleFlightTask:
        if league not in self._refreshing:
            work = partial(self._refresh, league)
            self._refreshing[league] = SingleFlightTask(f"series {league}", work, self._report)
        return self._refreshing[league]

    async def _refresh(self, league: str) -> None:
        if not self._source:  # as in the demo
            return
        season = await self._source.season(league, self.kept(league).season)
        self._refreshed_at[league], kept = self._clock.monotonic(), self.kept(league)
        if not season:
            season = replace(kept.season, failing=True)
        elif (
            kept.season.matches
            and season.first_day
            and season.first_day > kept.season.matches[-1].fixture.days[0]
        ):
            kept = KeptSeason(season=season)  # the next season of the same league
        kept = replace(kept, season=season)
        if table := live_table(season, kept.played_before):
            kept = replace(kept, played_before=played_before(table, kept.played_before))
        self._kept[league] = kept
        with suppress(StorageError):  # it is stored with the next change
            self.keep(kept)


def side_topics(team: Team, match_format: Format) -> tuple[str, str]:
    """Those whose followers care how the side stands in a table of that format."""
    return team_topic(team), in_format(team_topic(team), match_format)


def _lasting(kept: KeptSeason) -> object:
    """What is worth a write when it changes, which a live score is not."""
    season = kept.season
    matches = [(each.fixture, each.status.phase, each.status.result) for each in season.matches]
    hours = (season.calendar_at // 3600, kept.judged_at // 3600)
    return matches, season.standings, set(season.days_read), kept.played_before, kept.verdicts, hours
