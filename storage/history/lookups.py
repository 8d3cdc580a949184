"""The serving layer: answers from the views with the live balls merged in."""

from datetime import UTC, date, datetime, time
from typing import NamedTuple

import msgspec

from core.cricket.match import Phase, Status, Team
from core.cricket.played import PlayedMatch
from core.cricket.records import Career, Scope
from core.cricket.result import MatchResult
from core.identity.scopes import scope_with_id
from core.identity.teams import make_team
from storage.history.card_stack import CardStack
from storage.history.cards import first_total
from storage.history.careers import Careers
from storage.history.coverage import Coverage
from storage.history.log import Log, unpack
from storage.history.rankings import Rankings
from storage.history.record_book import PointInHistory, RecordBookReader
from storage.history.slices import VOID, Slice
from storage.history.speed import Speed
from storage.history.views import Views
from storage.players import PlayerDirectory


class Results(NamedTuple):
    """How the matches of one scope went for a side."""

    scope: Scope
    widest: bool  # not a part of another line, as a World Cup's matches are of the ODIs
    matches: int
    won: int
    lost: int
    ties: int
    draws: int


class Meeting(NamedTuple):
    """A match, as a list shows it."""

    day: date
    start: str
    match: str
    teams: tuple[Team, Team]
    scope: Scope
    status: Status


class SeasonDates(NamedTuple):
    """A season's label, and when its first and last matches began."""

    label: str
    first: date
    last: date
    spans_new_year: bool  # it ran through December, and was not just put off for months


class Lookups:
    """One consistent view of the history, for a question."""

    def __init__(
        self,
        *,
        views: Views,
        log: Log,
        speed: Speed,
        players: PlayerDirectory,
        coverage: Coverage,
        book: RecordBookReader,
        now: datetime,
        until: float | None,
    ) -> None:
        self._views, self._sql, self._log, self._speed = views, views.query, log, speed
        self._players, self._coverage, self._book = players, coverage, book
        self._now, self._until = now, until
        self.careers = Careers(views, players)

    def is_empty(self) -> bool:
        return not self._sql("SELECT 1 FROM all_matches LIMIT 1")

    def is_whole(self, scope: Scope, through: date = date.max) -> bool:
        """Whether none of its matches is missing, up to that day."""
        end = self._now if through >= self._now.date() else datetime.combine(through, time.max, UTC)
        return self._coverage.league_is_whole(scope.id, end, "", None)

    def official(self, person: str, scope: Scope, team: Team | None) -> Career | None:
        """Their whole career, where an official total gives it. `team` is the side that they play for."""
        # Only a country's matches are all that its player can have had: clubs change each season.
        theirs = team and ":" not in scope.id and self.holds(Slice(scopes=(scope.id,), team=team.id))
        ids = self._players.ids(person)
        return self._book.official(person, ids, scope, PointInHistory(self._now), team if theirs else None)

    def name_of(self, person: str) -> str | None:
        sql = "SELECT name FROM all_figures WHERE player = ? LIMIT 1"
        return next((name for (name,) in self._sql(sql, [person])), None)

    def holds(self, within: Slice) -> bool:
        sql = f"SELECT 1 FROM all_matches m WHERE {within.match_sql()} LIMIT 1"
        return bool(self._sql(sql, within.values))

    def count(self, within: Slice) -> int:
        return int(
            self._sql(f"SELECT count(*) FROM all_matches m WHERE {within.match_sql()}", within.values)[0][0]
        )

    def rankings(self, within: Slice, *, feats: bool = True) -> Rankings:
        """Without `feats` it can rank only players, and reads less."""
        sql = f"""SELECT m.match, {within.side_sql(0)}, {within.side_sql(1)}, players, turns
                {", totals, stands" if feats else ""}
            FROM {{source}}matches m CROSS JOIN {{source}}cards c ON c.match = m.match
            WHERE {within.match_sql()} AND {{shown}}"""
        cards = self._views.stored_and_live(sql, within.values)
        return Rankings(CardStack(cards), self._views, self._players)

    def results(self, within: Slice) -> list[Results]:
        """For the slice's `team`. A tie that a super over settled is a tie, as in the record books."""
        sql = f"""SELECT scope, max(widest), count(*), sum(outcome = 'won' AND winner = :team),
                sum(outcome = 'won' AND winner != :team), sum(outcome = 'tie'), sum(outcome = 'draw')
            FROM all_matches m WHERE {within.match_sql(each_scope=True)} AND outcome NOT IN ('', '{VOID}')
            GROUP BY scope ORDER BY max(widest) DESC, count(*) DESC, scope"""
        return [
            Results(scope_with_id(scope), bool(widest or within.scopes), *counts)
            for scope, widest, *counts in self._sql(sql, within.values)
        ]

    def meetings(self, within: Slice, limit: int) -> list[Meeting]:
        """The latest first. A void match is found only by its day."""
        sql = f"""SELECT day, start, match, name1, name2, scope, winner, summary, result FROM all_matches m
            WHERE {within.match_sql()} AND (:any_day OR outcome != '{VOID}')
            ORDER BY day DESC, start DESC, match DESC LIMIT {limit:d}"""
        return [
            Meeting(
                day=date.fromisoformat(day),
                start=start,
                match=match,
                teams=(make_team(one), make_team(other)),
                scope=scope_with_id(scope),
                status=_status((make_team(one), make_team(other)), winner, summary, result),
            )
            for day, start, match, one, other, scope, winner, summary, result in self._sql(sql, within.values)
        ]

    def first_innings_totals(self, within: Slice, limit: int) -> list[int]:
        """Of the latest matches that were played to an end, with no target revised."""
        sql = f"""SELECT m.day, m.result, c.totals
            FROM {{source}}matches m CROSS JOIN {{source}}cards c ON c.match = m.match
            WHERE {within.match_sql()} AND {{shown}} AND m.outcome IN ('won', 'tie', 'draw')"""
        rows = sorted(self._views.stored_and_live(sql, within.values), reverse=True)
        return [
            first_total(totals).runs
            for _, result, totals in rows
            if totals and not msgspec.json.decode(result, type=MatchResult).method
        ][:limit]

    def match(self, match: str) -> PlayedMatch | None:
        if body := self._log.cricsheet_copy(match):
            return unpack(match, body, self._players.name_of)
        return self._speed.latest(match, self._until).played(match)

    def scopes(self, within: Slice) -> list[Scope]:
        """Those that the slice's matches count towards, the one with the most of them first."""
        sql = f"""SELECT scope FROM all_matches m WHERE {within.match_sql(each_scope=True)}
            GROUP BY scope ORDER BY count(*) DESC, scope"""
        return [scope_with_id(scope) for (scope,) in self._sql(sql, within.values)]

    def seasons(self, within: Slice) -> list[SeasonDates]:
        """In order."""
        sql = f"""SELECT season, min(day), max(day), max(day LIKE '%-12-%') FROM all_matches m
            WHERE {within.match_sql()} GROUP BY season ORDER BY min(day)"""
        rows = self._sql(sql, within.values)
        return [
            SeasonDates(
                label, date.fromisoformat(first), date.fromisoformat(last), december and first[:4] != last[:4]
            )
            for label, first, last, december in rows
        ]


def _status(teams: tuple[Team, Team], winner: str, summary: str, result: bytes | None) -> Status:
    if not result:
        return Status(Phase.LIVE)
    victor = next((each for each in teams if each.id == winner), None)
    return Status(Phase.OVER, summary, winner=victor, result=msgspec.json.decode(result, type=MatchResult))
