"""The scorecard, and what can be read from it."""

from msgspec.structs import replace

from core.cricket.match import (
    Batting,
    Bowling,
    Closure,
    Dismissal,
    Fixture,
    Format,
    Lineups,
    Player,
    Score,
    Team,
    Value,
)
from core.cricket.time_of_play import TimeOfPlay

SIDE = 11
WICKETS = SIDE - 1
_MOST_IN_A_SIDE = 14  # with its substitutes; a longer list is a squad


class DayStart(Value, frozen=True, kw_only=True):
    """The score in the innings with which a day of a multi-day match began."""

    day: int
    innings: int
    runs: int = 0
    wickets: int = 0
    balls: int = 0

    @classmethod
    def at(cls, day: int, score: Score) -> "DayStart":
        return cls(day=day, innings=score.innings, runs=score.runs, wickets=score.wickets, balls=score.balls)


class Fall(Value, frozen=True):
    """The fall of a wicket. It has no dismissal when only the total showed it."""

    runs: int
    balls: int
    dismissal: Dismissal | None = None


class Innings(Value, frozen=True, kw_only=True):
    """One innings of the scorecard: its total, batters, bowlers and fall of wickets."""

    number: int
    team: Team
    runs: int = 0
    balls: int = 0
    target: int = 0
    ball_limit: int = 0
    falls: tuple[Fall, ...] = ()
    batters: dict[str, Batting] = {}  # noqa: RUF012 - by player id, in batting order
    bowlers: dict[str, Bowling] = {}  # noqa: RUF012
    retirements: dict[str, Dismissal] = {}  # noqa: RUF012 - by player id, until they face again
    crease: tuple[str, ...] = ()  # who is in, the last striker first; empty when that is not known
    bowler: str = ""  # of the latest ball; empty when the score is the list's
    streaks: dict[str, int] = {}  # noqa: RUF012 - wickets from each bowler's latest consecutive balls
    maidens: dict[str, int] = {}  # noqa: RUF012 - by player id
    maiden_so_far: bool = False  # one bowler has bowled all of the latest over, and conceded nothing
    absent: tuple[Player, ...] = ()  # too hurt to bat; only a finished match's file says so
    overs: tuple[int, ...] = ()  # the total at the end of each over
    closure: Closure | None = None
    at: int = 0  # the sequence number of the latest ball
    former_terms: tuple[tuple[int, int], ...] = ()  # targets and ball limits since revised
    terms_at: int = 0  # the ball at which the target or the ball limit last changed
    time: TimeOfPlay | None = None  # in a multi-day match whose feed gives it
    day_starts: tuple[DayStart, ...] = ()  # of the days after the first that began in this innings

    @property
    def wickets(self) -> int:
        return len(self.falls)

    @property
    def score(self) -> Score:
        return Score(
            innings=self.number,
            team=self.team,
            runs=self.runs,
            wickets=len(self.falls),
            balls=self.balls,
            target=self.target,
            ball_limit=self.ball_limit,
            closure=self.closure,
        )

    def dismissal_of(self, player: str) -> Dismissal | None:
        return next(
            (f.dismissal for f in self.falls if f.dismissal and f.dismissal.player.id == player), None
        )

    def is_not_out(self, player: str) -> bool:
        """Whether a batter is known to be not out. A wicket with no name leaves that in doubt."""
        if self.dismissal_of(player):
            return False
        return player in self.crease or player in self.retirements or all(f.dismissal for f in self.falls)


Scorecard = tuple[Innings, ...]


def innings_in(card: Scorecard, number: int) -> Innings | None:
    for innings in reversed(card):
        if innings.number == number:
            return innings
    return None


def latest_begun(card: Scorecard) -> Innings | None:
    for innings in reversed(card):
        if innings.at:
            return innings
    return None


def is_all_out(innings: Innings | Score) -> bool:
    """With fewer than ten down only if batters are absent or hurt. A super over's two do not count."""
    return innings.wickets >= WICKETS or innings.closure is Closure.ALL_OUT


def lead(card: Scorecard) -> int:
    """By how many runs the side batting last leads over the whole match; negative if it trails."""
    batting = card[-1].team.id
    return sum(each.runs if each.team.id == batting else -each.runs for each in card)


def match_lead(card: Scorecard, match_format: Format) -> int | None:
    """The lead, from the second innings of a multi-day match, if every earlier innings is on the card."""
    return lead(card) if match_format is Format.MULTI_DAY and 1 < card[-1].number == len(card) else None


def balls_bowled(card: Scorecard) -> int:
    """The legal balls of the whole match so far."""
    return sum(each.balls for each in card)


def time_of(card: Scorecard) -> TimeOfPlay | None:
    return next((each.time for each in reversed(card) if each.time), None)


def at_time(card: Scorecard, time: TimeOfPlay | None) -> Scorecard:
    """The card as it stands at that time of play."""
    return (*card[:-1], replace(card[-1], time=time)) if time and card and card[-1].time != time else card


def at_the_crease(innings: Innings) -> tuple[Batting, ...]:
    return tuple(innings.batters[each] for each in innings.crease)


def named_sides(lineups: Lineups) -> Lineups:
    """The line-ups that are of a chosen side, and not of a whole squad."""
    return {team: players for team, players in lineups.items() if 0 < len(players) <= _MOST_IN_A_SIDE}


def names_of(lineups: Lineups) -> dict[str, tuple[str, ...]]:
    return {team: tuple(each.name for each in players) for team, players in lineups.items()}


def with_substitutes(fixture: Fixture, lineups: Lineups, card: Scorecard) -> Lineups:
    """Each side's line-up, followed by anyone else who has batted or bowled for it."""
    sides = {team.id: {each.id: each for each in lineups.get(team.id, ())} for team in fixture.teams}
    for innings in card:
        for team, figures in (
            (innings.team, innings.batters),
            (fixture.opponent(innings.team), innings.bowlers),
        ):
            for key, each in figures.items():
                sides.setdefault(team.id, {}).setdefault(key, each.player)
    return {team: tuple(players.values()) for team, players in sides.items()}
