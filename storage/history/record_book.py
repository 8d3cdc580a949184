"""The record book of one match: history as it stood before it."""

from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from sqlite_utils import Database

from core.cricket.match import Fixture, Format, Lineups, Team
from core.cricket.records import HOLDERS_APART, Best, Career, Feat, RecordBook, Records, Scope
from core.identity.scopes import has_records, scopes_of
from storage.database import writing
from storage.history.coverage import Coverage
from storage.history.match_rows import LOCAL_DAY_SLACK, bowling_figures, bowling_rank
from storage.history.views import marks
from storage.players import PlayerDirectory

# With fewer matches than these on record, records and career bests fall too often to be news.
MIN_MATCHES = 100
MIN_CAREER = 20
# From a match's start to its latest end.
_MULTI_DAY_LENGTH, _ONE_DAY_LENGTH = timedelta(days=5), timedelta(hours=10)


class OfficialTotal(NamedTuple):
    """A career up to the end of the day `as_of`. None is a figure that was not given."""

    person: str
    scope: str
    as_of: date
    runs: int | None = None
    wickets: int | None = None
    best_score: int | None = None
    best_wickets: int | None = None
    best_cost: int | None = None


class PointInHistory(NamedTuple):
    """The start of a match, or the present."""

    start: datetime
    match: str = ""
    title: str = ""

    @property
    def day(self) -> str:
        return self.start.astimezone(UTC).date().isoformat()

    @property
    def first_day(self) -> str:
        """The earliest that its date at the ground can be. Cricsheet gives that date, with no time."""
        start = self.start.astimezone(UTC)
        return (start - LOCAL_DAY_SLACK if start.time() != time() else start).date().isoformat()


class RecordBookReader:
    """Reads the records to beat, and the careers that are whole, before a match."""

    def __init__(self, db: Database, coverage: Coverage, players: PlayerDirectory) -> None:
        self._db, self._sql, self._coverage, self._players = db, db.conn.execute, coverage, players

    def add_totals(self, totals: list[OfficialTotal]) -> None:
        rows = [(each.person, each.scope, each.as_of.isoformat(), *each[3:]) for each in totals]
        with writing(self._db):
            self._db.conn.executemany("REPLACE INTO totals VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)

    def earliest_total(self) -> date | None:
        """The oldest day that a player's latest official total is as of."""
        sql = "SELECT min(day) FROM (SELECT max(as_of) AS day FROM totals GROUP BY person, scope)"
        day = self._sql(sql).fetchone()[0]
        return date.fromisoformat(day) if day else None

    def for_match(self, fixture: Fixture, lineups: Lineups, match_type: str, now: datetime) -> RecordBook:
        held = self._sql("SELECT match_type FROM matches WHERE match = ?", [fixture.id]).fetchone()
        moment, records = PointInHistory(fixture.start, fixture.id, fixture.title), []
        # In live play a match that began later, such as another Test, may already have broken a record.
        length = _MULTI_DAY_LENGTH if fixture.format is Format.MULTI_DAY else _ONE_DAY_LENGTH
        through = (
            moment.day
            if match_type
            else max(moment.day, PointInHistory(min(now, fixture.start + length)).day)
        )
        careers: dict[str, tuple[Career, ...]] = {}
        for scope in filter(has_records, scopes_of(fixture, match_type or (held[0] if held else ""))):
            if found := self._records(scope, moment, through):
                records.append(found)
            any_totals = self._sql("SELECT 1 FROM totals WHERE scope = ?", [scope.id]).fetchone()
            for team in fixture.teams:
                whole = self._coverage.league_is_whole(
                    scope.id, moment.start, fixture.id, team, fixture.title
                )
                for player in lineups.get(team.id, ()) if whole or any_totals else ():
                    person = self._players.person(player.id) or self._players.identify(player, team)
                    if not person:
                        continue
                    ids = self._players.ids(person) | {player.id}
                    career = self._summed(scope, ids, moment) if whole else None
                    if career := career or self.official(person, ids, scope, moment, team):
                        careers[player.id] = (*careers.get(player.id, ()), career)
        return RecordBook(tuple(records), careers)

    def _records(self, scope: Scope, moment: PointInHistory, through: str) -> Records | None:
        # The day's other matches count, since there is no telling which of them came first.
        before, values = "scope = ? AND day <= ? AND match != ?", (scope.id, through, moment.match)
        matches = self._sql(f"SELECT count(*) FROM all_days WHERE {before}", values).fetchone()[0]
        if matches < MIN_MATCHES:
            return None

        def best(feat: Feat, wicket: int = 0) -> Best | None:
            sql = f"""SELECT value, cost, holder, holder_ids, rank, day FROM all_feats
                WHERE {before} AND feat = ? AND wicket = ? ORDER BY rank DESC, day LIMIT 1"""
            for value, cost, holder, ids, _, day in self._sql(sql, (*values, feat, wicket)):
                return Best(
                    value, cost if feat is Feat.BOWLING else 0, self._named(holder, ids), int(day[:4])
                )
            return None

        return Records(
            scope,
            matches,
            self._coverage.league_is_whole(scope.id, moment.start, moment.match, None, moment.title),
            best(Feat.TOTAL),
            best(Feat.SCORE),
            best(Feat.BOWLING),
            {wicket: stand for wicket in range(1, 11) if (stand := best(Feat.STAND, wicket))},
        )

    def _named(self, holder: str, ids: str | None) -> str:
        """By the names that fans know. A side has no ids, nor has a row that an upgrade has yet to reach."""
        if not ids:
            return holder
        pairs = zip(ids.split(HOLDERS_APART), holder.split(HOLDERS_APART), strict=False)
        return HOLDERS_APART.join(self._players.name_of(*each) for each in pairs)

    def _summed(self, scope: Scope, ids: set[str], moment: PointInHistory) -> Career | None:
        matches, runs, wickets, score, bowling, doubt = self._since(scope, ids, moment, "")
        if doubt:
            return None
        if matches < MIN_CAREER:
            return Career(scope, runs, wickets)
        return Career(
            scope, runs, wickets, Best(score // 2), Best(*bowling_figures(bowling)) if bowling else None
        )

    def official(
        self, person: str, ids: set[str], scope: Scope, moment: PointInHistory, team: Team | None
    ) -> Career | None:
        """The official total with the matches since, if there is one and they are all held."""
        sql = "SELECT * FROM totals WHERE person = ? AND scope = ? AND as_of < ? ORDER BY as_of DESC LIMIT 1"
        if not (row := self._sql(sql, [person, scope.id, moment.first_day]).fetchone()):
            return None
        total = OfficialTotal(person, scope.id, date.fromisoformat(row[2]), *row[3:])
        _, runs, wickets, score, bowling, doubt = self._since(scope, ids, moment, row[2])
        if doubt or self._straddles(scope, ids, row[2]):
            return None
        if not self._coverage.none_missing(scope.id, total.as_of, moment.start, moment.match, team):
            return None
        figures = None
        if total.best_wickets is not None and total.best_cost is not None:
            figures = Best(*bowling_figures(max(bowling, bowling_rank(total.best_wickets, total.best_cost))))
        return Career(
            scope,
            None if total.runs is None else total.runs + runs,
            None if total.wickets is None else total.wickets + wickets,
            None if total.best_score is None else Best(max(total.best_score, score // 2)),
            figures,
        )

    def _since(self, scope: Scope, ids: set[str], moment: PointInHistory, after: str) -> tuple[int, ...]:
        """Matches, runs, wickets, the best ranks, and whether the player had another match that day."""
        sql = f"""SELECT count(*), sum(runs), sum(wickets), max(best_score), max(best_bowling), max(day = ?)
            FROM all_figures WHERE player IN ({marks(ids)})
            AND scope = ? AND day > ? AND day <= ? AND match != ?"""
        same_day = moment.day if moment.match else ""
        row = self._sql(sql, (same_day, *ids, scope.id, after, moment.day, moment.match)).fetchone()
        return tuple(each or 0 for each in row)

    def _straddles(self, scope: Scope, ids: set[str], as_of: str) -> bool:
        """Whether the player was in a match that the official total may or may not include."""
        sql = f"""SELECT match FROM all_figures WHERE player IN ({marks(ids)}) AND scope = ?
            AND day BETWEEN date(?, '-6 days') AND date(?, '+1 day')"""
        overlaps = "SELECT 1 FROM all_matches WHERE match = ? AND first_day <= ? AND last_day > ?"
        near = self._sql(sql, (*ids, scope.id, as_of, as_of)).fetchall()
        return any(self._sql(overlaps, (match, as_of, as_of)).fetchone() for (match,) in near)
