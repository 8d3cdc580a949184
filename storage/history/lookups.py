"""The serving layer: answers from the views with the live balls merged in."""

from datetime import date, datetime
from typing import NamedTuple

from sqlite_utils import Database

from core.cricket.match import Team
from core.cricket.played import PlayedMatch
from core.cricket.records import Best, Career, Feat, Scope
from core.identity.scopes import scope_with_id
from core.identity.teams import make_team
from storage.history.coverage import Coverage
from storage.history.log import Log, unpack
from storage.history.match_rows import bowling_figures
from storage.history.record_book import Moment, RecordBookReader
from storage.history.speed import Speed
from storage.history.views import marks
from storage.players import PlayerDirectory

LEADERS = 3
# A player seen live has runs under two ids, so more are summed in full than are shown.
_CONTENDERS = 10
_OF_TEAM = "(team1 = :team OR team2 = :team)"
_IN_SCOPES = "scope >= :begins AND scope < :begins || '~'"


class CareerLine(NamedTuple):
    scope: Scope
    matches: int
    innings: int
    outs: int
    runs: int
    balls: int
    fifties: int
    hundreds: int
    bowled: int
    conceded: int
    wickets: int
    five_fors: int
    best_score: int
    not_out: bool  # of the best score
    best_bowling: Best | None
    whole: bool
    official: Career | None


class Rivalry(NamedTuple):
    scope: Scope
    matches: int
    wins: tuple[int, int]
    ties: int
    draws: int
    widest: bool  # not a part of another line, as a World Cup's matches are of the ODIs


class Meeting(NamedTuple):
    match: str
    day: date
    teams: tuple[Team, Team]
    scope: Scope
    summary: str  # empty while it is in play


class Highlight(NamedTuple):
    value: int
    cost: int  # a bowler's runs, or the wickets that a total cost
    unbeaten: bool
    holder: str
    opponent: str
    year: int
    wicket: int


class Leader(NamedTuple):
    name: str
    total: int


class Within(NamedTuple):
    """Narrows records to one side's or one ground's."""

    team: str = ""
    ground: str = ""


EVERYWHERE = Within()


class Lookups:
    def __init__(
        self,
        db: Database,
        log: Log,
        speed: Speed,
        players: PlayerDirectory,
        coverage: Coverage,
        book: RecordBookReader,
        now: datetime,
        until: float | None,
    ) -> None:
        self._sql, self._log, self._speed, self._players = db.conn.execute, log, speed, players
        self._coverage, self._book, self._now, self._until = coverage, book, now, until

    def is_empty(self) -> bool:
        return not self._sql("SELECT 1 FROM all_matches LIMIT 1").fetchone()

    def career(self, person: str, team: Team | None = None, before: date = date.max) -> list[CareerLine]:
        """A line for each scope, the most played first. `team` is the side that they play for."""
        ids, lines = self._players.ids(person), []
        sql = f"""SELECT scope, count(*), sum(innings), sum(outs), sum(runs), sum(balls),
            sum(fifties), sum(hundreds), sum(bowled), sum(conceded), sum(wickets), sum(five_fors),
            max(best_score), max(best_bowling) FROM all_figures WHERE player IN ({marks(ids)}) AND day < ?
            GROUP BY scope ORDER BY count(*) DESC, 1"""
        for key, *sums, score, bowling in self._sql(sql, [*ids, before.isoformat()]).fetchall():
            scope = scope_with_id(key)
            best, not_out = divmod(score or 0, 2)
            spell = None if bowling is None else Best(*bowling_figures(bowling))
            side = team if team and self._is_a_country_in(scope, team) else None
            official = self._book.official(person, ids, scope, Moment(self._now), side)
            lines.append(
                CareerLine._make((scope, *sums, best, bool(not_out), spell, self.is_whole(scope), official))
            )
        return lines

    def _is_a_country_in(self, scope: Scope, team: Team) -> bool:
        """Only then are the side's matches all that its player can have had: clubs change each season."""
        sql = f"SELECT 1 FROM all_matches WHERE {_OF_TEAM} AND +scope = :scope LIMIT 1"
        return ":" not in scope.id and bool(self._sql(sql, {"team": team.id, "scope": scope.id}).fetchone())

    def name_of(self, person: str) -> str | None:
        sql = "SELECT name FROM all_figures WHERE player = ? LIMIT 1"
        return next((name for (name,) in self._sql(sql, [person])), None)

    def is_whole(self, scope: Scope) -> bool:
        return self._coverage.league_is_whole(scope.id, self._now, "", None)

    def head_to_head(self, one: str, other: str) -> list[Rivalry]:
        """By team ids. A tie that a super over settled counts as a tie, as it does in the record books."""
        sql = """SELECT scope, count(*), sum(outcome = 'won' AND winner = ?),
            sum(outcome = 'won' AND winner = ?), sum(outcome = 'tie'), sum(outcome = 'draw'), max(widest)
            FROM all_matches WHERE team1 = ? AND team2 = ? AND outcome != ''
            GROUP BY scope ORDER BY max(widest) DESC, count(*) DESC, 1"""
        return [
            Rivalry(scope_with_id(key), matches, (won, lost), ties, draws, bool(widest))
            for key, matches, won, lost, ties, draws, widest in self._sql(
                sql, [one, other, *sorted((one, other))]
            )
        ]

    def meetings(
        self, teams: tuple[str, ...], competition: str, first: date, last: date, limit: int
    ) -> list[Meeting]:
        """The matches of a side, a pair or a competition, on or between those days, the latest first."""
        which = (_IN_SCOPES, f"widest AND {_OF_TEAM}", "widest AND team1 = :team AND team2 = :other")[
            len(teams)
        ]
        sql = f"""SELECT match, day, name1, name2, summary, scope FROM all_matches
            WHERE {which} AND day BETWEEN :first AND :last
            ORDER BY day DESC, start DESC, match DESC LIMIT :limit"""
        values = {
            "first": first.isoformat(),
            "last": last.isoformat(),
            "limit": limit,
            "begins": f"{competition}:",
        }
        rows = self._sql(sql, {"team": min(teams, default=""), "other": max(teams, default=""), **values})
        return [
            Meeting(
                match,
                date.fromisoformat(day),
                (make_team(one), make_team(other)),
                scope_with_id(scope),
                summary,
            )
            for match, day, one, other, summary, scope in rows
        ]

    def match(self, match: str) -> PlayedMatch | None:
        if body := self._log.cricsheet_copy(match):
            return unpack(match, body)
        return self._speed.latest(match, self._until).played(match)

    def scopes(self, within: Within = EVERYWHERE, begins: str = "") -> list[tuple[Scope, int]]:
        """A side's, a ground's, or those whose ids begin so: each with its matches, the largest first."""
        which = _OF_TEAM if within.team else "ground_key = :ground" if within.ground else _IN_SCOPES
        sql = f"SELECT scope, count(*) FROM all_matches WHERE {which} GROUP BY 1 ORDER BY count(*) DESC, 1"
        rows = self._sql(sql, {**within._asdict(), "begins": begins}).fetchall()
        return [(scope_with_id(key), matches) for key, matches in rows]

    def name_within(self, within: Within) -> str:
        """The ground's name, or the side's latest."""
        if within.ground:
            return self.grounds()[within.ground]
        latest = self.meetings((within.team,), "", date.min, date.max, 1) if within.team else []
        return next((team.name for each in latest for team in each.teams if team.id == within.team), "")

    def grounds(self) -> dict[str, str]:
        """Their names, by key."""
        sql = "SELECT ground_key, min(ground) FROM {} WHERE ground_key != '' GROUP BY 1"
        return dict(self._sql(sql.format("fresh_matches"))) | dict(self._sql(sql.format("matches")))

    def best(
        self, scope: Scope, feat: Feat, within: Within = EVERYWHERE, wicket: int = 0, *, lowest: bool = False
    ) -> Highlight | None:
        """The first to reach the mark. The lowest total is the lowest for which a side was all out."""
        sql = f"""SELECT value, cost, unbeaten, holder, opponent, day, rank FROM all_feats
            WHERE scope = :scope AND feat = :feat AND wicket = :wicket
            {"AND team = :team" * bool(within.team)} {"AND ground_key = :ground" * bool(within.ground)}
            {"AND NOT unbeaten ORDER BY rank" if lowest else "ORDER BY rank DESC"}, day LIMIT 1"""
        values = {"scope": scope.id, "feat": feat, "wicket": wicket, **within._asdict()}
        for value, cost, unbeaten, holder, opponent, day, _ in self._sql(sql, values):
            return Highlight(value, cost, bool(unbeaten), holder, opponent, int(day[:4]), wicket)
        return None

    def leaders(self, scope: Scope, *, bowling: bool) -> list[Leader]:
        column = "wickets" if bowling else "runs"
        sql = f"""SELECT * FROM (
                SELECT player FROM careers WHERE scope = :scope ORDER BY {column} DESC LIMIT :few)
            UNION SELECT player FROM fresh_figures WHERE scope = :scope AND {column}"""
        players = self._sql(sql, {"scope": scope.id, "few": _CONTENDERS}).fetchall()
        leaders = []
        for person in {self._players.person(player) or player for (player,) in players}:
            ids = self._players.ids(person)
            sql = f"""SELECT name, sum({column}), max(day) FROM all_figures
                WHERE player IN ({marks(ids)}) AND scope = ?"""
            name, total, _ = self._sql(sql, [*ids, scope.id]).fetchone()
            if total:
                leaders.append(Leader(name, total))
        return sorted(leaders, key=lambda each: (-each.total, each.name))[:LEADERS]
