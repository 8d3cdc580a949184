"""How live play is written in the log: as JSON with these field names, for ever.

The structs are the log's own, so that the engine's can change freely. Only ever add fields, with defaults.
"""

from datetime import date, datetime

from msgspec import Struct

from core.cricket.match import (
    Batting,
    Bowling,
    Closure,
    Delivery,
    Dismissal,
    Fixture,
    Format,
    Player,
    Score,
    Stated,
    Team,
)
from core.identity.teams import make_team


class Logged(Struct, frozen=True, omit_defaults=True, gc=False):
    """The base of the log's structs."""


class Heading(Logged, frozen=True):
    """A match's fixture."""

    teams: tuple[str, str]
    shorts: tuple[str, str]
    format: str
    start: datetime
    women: bool = False
    international: bool = False
    title: str = ""
    series: str = ""
    venue: str = ""
    city: str = ""
    country: str = ""
    season: str = ""
    stage: str = ""
    number: int = 0
    dates: tuple[date, ...] = ()


class Person(Logged, frozen=True):
    """A player, as the feed named them."""

    name: str
    short: str
    card_name: str = ""
    picked: bool = False  # on a team sheet
    team: str = ""


class Total(Logged, frozen=True):
    """An innings' score."""

    innings: int
    team: str
    runs: int
    wickets: int
    balls: int
    closure: str = ""


class Ending(Logged, frozen=True):
    """A match's result, in the feed's words."""

    summary: str
    winner: str = ""


class Out(Logged, frozen=True):
    """A dismissal, by player ids."""

    player: str
    kind: str
    bowler: str = ""
    fielders: tuple[str, ...] = ()


class Running(Logged, frozen=True):
    """The feed's own figures after a ball."""

    runs: int | None = None
    wickets: int | None = None
    batter: tuple[int, int, int, int] | None = None  # runs, balls, fours, sixes
    partner: tuple[int, int, int, int] | None = None
    bowler: tuple[int, int, int] | None = None  # balls, runs, wickets


class Ball(Logged, frozen=True):
    """A delivery, by player ids."""

    sequence: int
    innings: int
    team: str
    balls: int
    batter: str
    partner: str
    bowler: str
    runs: int = 0
    target: int = 0
    ball_limit: int = 0
    boundary: bool = False
    wides: int = 0
    no_balls: int = 0
    byes: int = 0
    leg_byes: int = 0
    penalty: int = 0
    outs: tuple[Out, ...] = ()
    running: Running | None = None


class LiveEntry(Logged, frozen=True):
    """What changed in a match. `balls` supersede all but the first `kept` of those logged before."""

    totals: tuple[Total, ...]
    kept: int
    balls: tuple[Ball, ...] = ()
    heading: Heading | None = None
    people: dict[str, Person] = {}
    ending: Ending | None = None


def heading_of(fixture: Fixture) -> Heading:
    one, other = fixture.teams
    return Heading(
        teams=(one.name, other.name),
        shorts=(one.short, other.short),
        format=fixture.format.value,
        start=fixture.start,
        women=fixture.women,
        international=fixture.international,
        title=fixture.title,
        series=fixture.series,
        venue=fixture.venue,
        city=fixture.city,
        country=fixture.country,
        season=fixture.season,
        stage=fixture.stage,
        number=fixture.number,
        dates=fixture.dates,
    )


def total_of(score: Score) -> Total:
    closure = score.closure.value if score.closure else ""
    return Total(score.innings, score.team.name, score.runs, score.wickets, score.balls, closure)


def ball_of(ball: Delivery) -> Ball:
    running = None
    if stated := ball.stated:
        spell = stated.bowler
        running = Running(
            stated.runs,
            stated.wickets,
            _batting_figures(stated.batter),
            _batting_figures(stated.non_striker),
            (spell.balls, spell.runs, spell.wickets) if spell else None,
        )
    return Ball(
        ball.sequence,
        ball.innings,
        ball.team.name,
        ball.balls,
        ball.batter.id,
        ball.non_striker.id if ball.non_striker else "",
        ball.bowler.id,
        ball.bat_runs,
        ball.target,
        ball.ball_limit,
        ball.boundary,
        ball.wides,
        ball.no_balls,
        ball.byes,
        ball.leg_byes,
        ball.penalty,
        tuple(Out(o.player.id, o.kind, o.bowler.id if o.bowler else "", o.fielders) for o in ball.dismissals),
        running,
    )


def _batting_figures(batting: Batting | None) -> tuple[int, int, int, int] | None:
    return (batting.runs, batting.balls, batting.fours, batting.sixes) if batting else None


def _batting(player: Player | None, figures: tuple[int, int, int, int] | None) -> Batting | None:
    if not (player and figures):
        return None
    runs, balls, fours, sixes = figures
    return Batting(player=player, runs=runs, balls=balls, fours=fours, sixes=sixes)


def _bowling(player: Player, figures: tuple[int, int, int] | None) -> Bowling | None:
    if not figures:
        return None
    balls, runs, wickets = figures
    return Bowling(player=player, balls=balls, runs=runs, wickets=wickets)


class Reader:
    """Turns one match's logged structs back into the engine's."""

    def __init__(self, match: str, heading: Heading, people: dict[str, Person]) -> None:
        one, other = (
            make_team(name, women=heading.women, short=short)
            for name, short in zip(heading.teams, heading.shorts, strict=True)
        )
        self.fixture = Fixture(
            id=match,
            teams=(one, other),
            format=Format(heading.format),
            start=heading.start,
            women=heading.women,
            international=heading.international,
            title=heading.title,
            series=heading.series,
            venue=heading.venue,
            city=heading.city,
            country=heading.country,
            season=heading.season,
            stage=heading.stage,
            number=heading.number,
            dates=heading.dates,
        )
        self.players = {key: Player(key, it.name, it.short, it.card_name) for key, it in people.items()}

    def team(self, name: str) -> Team:
        side = make_team(name, women=self.fixture.women)
        return next((each for each in self.fixture.teams if each.id == side.id), side)

    def score(self, total: Total) -> Score:
        team, closure = self.team(total.team), Closure(total.closure) if total.closure else None
        return Score(
            innings=total.innings,
            team=team,
            runs=total.runs,
            wickets=total.wickets,
            balls=total.balls,
            closure=closure,
        )

    def delivery(self, ball: Ball, team: Team) -> Delivery:
        players, stated = self.players, None
        batter, partner, bowler = players[ball.batter], players.get(ball.partner), players[ball.bowler]
        if running := ball.running:
            stated = Stated(
                runs=running.runs,
                wickets=running.wickets,
                batter=_batting(batter, running.batter),
                non_striker=_batting(partner, running.partner),
                bowler=_bowling(bowler, running.bowler),
            )
        return Delivery(
            sequence=ball.sequence,
            innings=ball.innings,
            team=team,
            balls=ball.balls,
            batter=batter,
            non_striker=partner,
            bowler=bowler,
            bat_runs=ball.runs,
            target=ball.target,
            ball_limit=ball.ball_limit,
            boundary=ball.boundary,
            wides=ball.wides,
            no_balls=ball.no_balls,
            byes=ball.byes,
            leg_byes=ball.leg_byes,
            penalty=ball.penalty,
            dismissals=tuple(
                Dismissal(players[o.player], o.kind, players.get(o.bowler), o.fielders) for o in ball.outs
            ),
            stated=stated,
        )
