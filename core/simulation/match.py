"""A made-up match, played ball by ball from a seed, for the demo and for tests."""

from collections import Counter
from datetime import UTC, datetime
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from core.cricket.match import (
    BOWLERS_WICKETS,
    Closure,
    Delivery,
    Dismissal,
    Fixture,
    Format,
    Phase,
    Player,
    Score,
    Status,
    Team,
    Toss,
    sequence_of,
)
from core.cricket.played import PlayedInnings, PlayedMatch
from core.cricket.result import MatchResult, Outcome
from core.identity.teams import make_team
from core.simulation.sides import SimulatedXI, side_of

DEMO_SEED = 173  # its one-day match has a hundred and goes to the last ball


class _Style(NamedTuple):
    name: str
    match_type: str
    odds: tuple[float, ...]  # in 100 average balls: 0s, 1s, 2s, 3s, 4s, 6s and wickets
    easy_rate: float = 0  # the runs a ball that a chase can keep up with no added risk
    wear: float = 1  # boundaries in a chase as a share of those before it, which offsets knowing the target


_STYLES = {
    Format.T20: _Style("T20", "T20", (33, 38, 7, 0.4, 11.5, 5.2, 4.9), 1.25, 0.91),
    Format.HUNDRED: _Style("100-ball match", "T20", (31, 39, 7, 0.4, 12, 5.3, 5.3), 1.3, 0.87),
    Format.ONE_DAY: _Style("ODI", "ODI", (49, 33, 5, 0.6, 8.2, 1.7, 2.5), 0.83),
    Format.MULTI_DAY: _Style("Test", "Test", (73, 14.5, 3.6, 1, 6, 0.5, 1.4)),
}
_OUTCOMES = (0, 1, 2, 3, 4, 6, None)
_SKILL = (1.15, 1.15, 1.25, 1.15, 1.1, 1.0, 0.9, 0.7, 0.6, 0.5, 0.4)  # down the batting order
_WAYS_OUT = {
    "caught": 59,
    "bowled": 18,
    "lbw": 11,
    "run out": 6,
    "caught and bowled": 3,
    "stumped": 2.8,
    "hit wicket": 0.2,
}
_FIVE_DAYS = 430 * 6  # balls, less the changes of innings and a little bad light
_START = datetime(2027, 1, 1, 8, 30, tzinfo=UTC)


def simulate(
    seed: int, match_format: Format = Format.ONE_DAY, teams: tuple[Team, Team] | None = None
) -> PlayedMatch:
    """The same match for the same arguments; by default India v Australia."""
    teams = teams or (make_team("India"), make_team("Australia"))
    random, style = Random(seed), _STYLES[match_format]
    fixture = Fixture(
        id=f"sim-{seed}",
        teams=teams,
        format=match_format,
        start=_START,
        women=teams[0].id.endswith("-women"),
        international=match_format is not Format.HUNDRED,
        title=f"Simulated {style.name}",
        series="Simulated series",
        competition="Simulated series",
        season=str(_START.year),
    )
    sides = {team: side_of(team) for team in teams}
    toss = Toss(random.choice(teams), random.random() < 0.5)
    batting = toss.winner if toss.bats else fixture.opponent(toss.winner)
    played: list[PlayedInnings] = []
    scores: list[Score] = []
    while (terms := _next_innings(match_format, batting, scores)) is not None:
        fielding = fixture.opponent(batting)
        played.append(_Innings(random, match_format, sides[batting], sides[fielding], terms).play())
        scores.append(played[-1].score)
        batting = fielding
    lineups = {team.id: side.order for team, side in sides.items()}
    return PlayedMatch(
        fixture=fixture,
        toss=toss,
        lineups=lineups,
        innings=tuple(played),
        result=_result(fixture, scores),
        match_type=style.match_type,
    )


class _Terms(NamedTuple):
    start: Score
    balls: int  # left in the innings, or in the match
    declare_at: int = 0


def _lead(team: Team, scores: list[Score]) -> int:
    return sum(each.runs if each.team == team else -each.runs for each in scores)


def _next_innings(match_format: Format, team: Team, scores: list[Score]) -> _Terms | None:
    number, lead = len(scores) + 1, _lead(team, scores)
    if match_format is not Format.MULTI_DAY:
        start = Score(
            innings=number, team=team, target=1 - lead if scores else 0, ball_limit=match_format.ball_limit
        )
        return _Terms(start, match_format.ball_limit) if number <= 2 else None
    left = _FIVE_DAYS - sum(each.balls for each in scores)
    if not left or number > 4 or (number == 4 and lead > 0):
        return None
    if number == 4:
        return _Terms(Score(innings=number, team=team, target=1 - lead), left)
    return _Terms(Score(innings=number, team=team), left, max(380 - lead, 60) if number == 3 else 560)


def _result(fixture: Fixture, scores: list[Score]) -> Status:
    last = scores[-1]
    lead = _lead(last.team, scores)
    bowled_out = last.wickets == 10 and len(scores) > 2
    if last.target and lead > 0:
        return _won(last.team, MatchResult(outcome=Outcome.WON, by_wickets=10 - last.wickets))
    if lead < 0 and (bowled_out or last.ball_limit):
        result = MatchResult(outcome=Outcome.WON, by_runs=-lead, by_innings=not last.target)
        return _won(fixture.opponent(last.team), result)
    if last.target and (bowled_out or last.ball_limit):
        return Status(Phase.OVER, "Match tied", result=MatchResult(outcome=Outcome.TIE))
    return Status(Phase.OVER, "Match drawn", result=MatchResult(outcome=Outcome.DRAW))


def _won(winner: Team, result: MatchResult) -> Status:
    count, unit = (result.by_wickets, "wicket") if result.by_wickets else (result.by_runs, "run")
    margin = f"{'an innings and ' * result.by_innings}{count} {unit}{'s' * (count != 1)}"
    return Status(Phase.OVER, f"{winner.name} won by {margin}", winner=winner, result=result)


class _Innings:
    def __init__(
        self, random: Random, match_format: Format, batting: SimulatedXI, fielding: SimulatedXI, terms: _Terms
    ) -> None:
        self._random, self._format, self._terms = random, match_format, terms
        self._order, self._fielding = batting.order, fielding
        self._score = terms.start
        self._crease = [0, 1]  # places in the batting order, the striker's first
        self._bowlers: list[Player] = []  # of each over
        self._deliveries: list[Delivery] = []

    def play(self) -> PlayedInnings:
        per_over = self._format.balls_per_over
        while not self._is_over():
            over, count = len(self._bowlers), 0
            self._bowlers.append(self._next_bowler())
            while self._score.balls < (over + 1) * per_over and not self._is_over():
                count += 1
                self._record(self._bowl(sequence_of(self._score.innings, over, count)))
            if self._format is not Format.HUNDRED or over % 2:  # The Hundred changes ends every ten balls
                self._crease.reverse()
        return PlayedInnings(replace(self._score, closure=self._closure()), tuple(self._deliveries))

    def _is_over(self) -> bool:
        score = self._score
        return bool(self._closure()) or 0 < score.target <= score.runs or score.balls == self._terms.balls

    def _closure(self) -> Closure | None:
        score = self._score
        if score.wickets == 10:
            return Closure.ALL_OUT
        if 0 < self._terms.declare_at <= score.runs:
            return Closure.DECLARED
        return Closure.COMPLETE if 0 < score.ball_limit == score.balls and not score.target else None

    def _next_bowler(self) -> Player:
        """Bowlers work in spells from one end; then the freshest comes on, the part-timer last of all."""
        bowled, attack = self._bowlers, self._fielding.attack
        quota = self._format.ball_limit // self._format.balls_per_over // 5
        spell, overs = quota // 2 or 6, Counter(bowled)
        if len(bowled) > 1 and overs[bowled[-2]] % spell:
            return bowled[-2]
        fit = [each for each in attack if each not in bowled[-1:] and not 0 < quota <= overs[each]]
        return min(fit, key=lambda each: overs[each] + 2 * spell * (each == attack[-1]))

    def _bowl(self, sequence: int) -> Delivery:
        random, score = self._random, self._score
        striker, partner = (self._order[each] for each in self._crease)
        ball = Delivery(
            sequence=sequence,
            innings=score.innings,
            team=score.team,
            balls=score.balls,
            batter=striker,
            non_striker=partner,
            bowler=self._bowlers[-1],
        )
        ball = replace(ball, target=score.target, ball_limit=score.ball_limit)
        if random.random() < (0.025 if score.ball_limit else 0.003):
            return replace(ball, wides=1)
        runs = random.choices(_OUTCOMES, self._odds())[0]
        ball = replace(ball, bat_runs=runs or 0, boundary=runs in (4, 6))
        if random.random() < 0.005:
            return replace(ball, no_balls=1)
        ball = replace(ball, balls=score.balls + 1)
        if runs is None and not self._is_free_hit():
            return replace(ball, dismissals=(self._dismissal(ball),))
        if runs == 0 and random.random() < 0.025:
            extra = random.choice((1, 1, 1, 1, 2, 4))
            return replace(ball, leg_byes=extra) if random.random() < 0.75 else replace(ball, byes=extra)
        return ball

    def _is_free_hit(self) -> bool:
        last = next((each for each in reversed(self._deliveries) if not each.wides), None)
        return bool(last and last.no_balls and last.ball_limit)

    def _odds(self) -> tuple[float, ...]:
        dot, one, two, three, four, six, out = _STYLES[self._format].odds
        skill, intent = _SKILL[self._crease[0]], self._intent()
        hitting = intent * skill**0.5 * (_STYLES[self._format].wear if self._score.target else 1)
        return dot / intent, one, two, three, four * hitting, six * hitting * intent, out * intent / skill

    def _intent(self) -> float:
        """How hard the batters go, where 1 is the format's usual: harder at the death, or to keep up."""
        score = self._score
        if not score.ball_limit:
            return 1.0
        if score.target:
            needed = (score.target - score.runs) / (score.ball_limit - score.balls)
            return min(max(needed / _STYLES[self._format].easy_rate, 0.95), 1.7)
        return 0.88 + (score.balls / score.ball_limit) ** 4 * (10 - score.wickets) / 5

    def _dismissal(self, ball: Delivery) -> Dismissal:
        random, side = self._random, self._fielding
        kind = random.choices(list(_WAYS_OUT), list(_WAYS_OUT.values()))[0]
        if kind == "stumped" and ball.bowler not in side.spinners:
            kind = "bowled"
        fielders: tuple[str, ...] = ()
        if kind in ("caught", "run out"):
            field = [each for each in side.order if each != ball.bowler] + [side.keeper] * 2
            fielders = (random.choice(field).short,)
        elif kind == "stumped":
            fielders = (side.keeper.short,)
        return Dismissal(ball.batter, kind, ball.bowler if kind in BOWLERS_WICKETS else None, fielders)

    def _record(self, ball: Delivery) -> None:
        self._deliveries.append(ball)
        score = self._score
        wickets = score.wickets + len(ball.dismissals)
        self._score = replace(score, runs=score.runs + ball.runs, wickets=wickets, balls=ball.balls)
        if ball.dismissals:
            self._crease[0] = wickets + 1
        elif (ball.bat_runs + ball.byes + ball.leg_byes) % 2:
            self._crease.reverse()
