"""A slice of the history: which matches a question is about, and which side of each."""

from dataclasses import dataclass
from datetime import date

from core.cricket.match import Format
from core.identity.stages import KNOCKOUTS

VOID = "void"  # the outcome of a match that was struck from the record and played again


@dataclass(frozen=True, kw_only=True, slots=True)
class Slice:
    """Every field narrows it. Teams and hosts are ids, and grounds and towns are keys."""

    scopes: tuple[str, ...] = ()  # any of these, which must not overlap
    format: Format | None = None
    women: bool | None = None
    series: tuple[str, ...] = ()
    season: str = ""
    first: date = date.min
    last: date = date.max
    any_day: bool = False  # a match is in those dates if any of its days is, and not only its first
    ground: str = ""
    town: str = ""
    host: str = ""
    stages: tuple[str, ...] = ()
    before_knockouts: bool = False
    number: int = 0  # in its series
    # These pick a side of each match too.
    team: str = ""
    opponent: str = ""
    both_sides: bool = False  # `team` and `opponent` only pick the matches
    home: bool | None = None
    won: bool | None = None  # False for a defeat
    chasing: bool | None = None  # in a limited-overs match

    def match_sql(self, *, each_scope: bool = False) -> str:
        """A condition on `matches m`. A match has a row for each scope: one passes, unless `each_scope`."""
        teams = [f":{name}" for name in ("team", "opponent") if getattr(self, name)]
        # A unary plus keeps SQLite from an index that would pick far more rows than another.
        scope = "+m.scope" if teams or self.ground else "m.scope"
        conditions = (
            (f"{scope} IN ({_named('scopes', self.scopes)})", self.scopes),
            ("m.widest", not (self.scopes or each_scope)),
            ("m.format = :format", self.format),
            ("m.women = :women", self.women is not None),
            (f"m.series IN ({_named('series', self.series)})", self.series),
            ("m.season = :season", self.season),
            ("m.end_day >= :first" if self.any_day else "m.day >= :first", self.first != date.min),
            ("m.day >= date(:first, '-14 days')", self.any_day and self.first != date.min),
            ("m.day <= :last", self.last != date.max),
            ("m.ground_key = :ground", self.ground),
            ("m.town = :town", self.town),
            ("m.host = :host", self.host),
            (f"m.stage IN ({_named('stages', self.stages)})", self.stages),
            (f"m.stage NOT IN {KNOCKOUTS}", self.before_knockouts),
            ("m.number = :number", self.number),
            ("m.team1 = min(:team, :opponent) AND m.team2 = max(:team, :opponent)", len(teams) == 2),
            (f"(m.team1 = {''.join(teams)} OR m.team2 = {''.join(teams)})", len(teams) == 1),
            (
                f"({self.side_sql(0)} OR {self.side_sql(1)})",
                (self.home, self.won, self.chasing) != (None,) * 3,
            ),
        )
        return " AND ".join(sql for sql, applies in conditions if applies) or "1"

    def side_sql(self, side: int) -> str:
        """Whether the first or the second side of the match `m` is in the slice."""
        own, other = ("m.team1", "m.team2") if side == 0 else ("m.team2", "m.team1")
        conditions = (
            (f"{own} = :team", self.team and not self.both_sides),
            (f"{other} = :opponent", self.opponent and not self.both_sides),
            (f"({own} IN (m.host, m.host || '-women')) = :home", self.home is not None),
            (f"m.outcome = 'won' AND m.winner = {own if self.won else other}", self.won is not None),
            (
                f"m.format != '{Format.MULTI_DAY}' AND m.batted_first = {other if self.chasing else own}",
                self.chasing is not None,
            ),
        )
        return f"({' AND '.join(sql for sql, applies in conditions if applies) or '1'})"

    @property
    def values(self) -> dict[str, object]:
        """The parameters of its SQL."""
        values = {name: getattr(self, name) for name in self.__dataclass_fields__}
        for name in ("scopes", "series", "stages"):
            values |= {f"{name}{index}": each for index, each in enumerate(values.pop(name))}
        return values | {"first": self.first.isoformat(), "last": self.last.isoformat()}


EVERYTHING = Slice()


def _named(name: str, values: tuple[str, ...]) -> str:
    return ", ".join(f":{name}{index}" for index in range(len(values)))
