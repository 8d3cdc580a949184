"""A match whose every ball is known, and how to play it again as a feed's updates."""

from collections import Counter
from collections.abc import Iterator

from core.cricket.match import (
    NOT_OUT,
    UNKNOWN_PLAYER,
    Delivery,
    Fixture,
    Lineups,
    Phase,
    Player,
    Score,
    Status,
    Toss,
    Update,
    Value,
)
from core.cricket.result import Method, Outcome

PENALTY_RUNS = 5


class PlayedInnings(Value, frozen=True):
    """An innings' balls and its total."""

    score: Score  # at its end
    deliveries: tuple[Delivery, ...]
    absent: tuple[Player, ...] = ()  # too hurt to bat

    @property
    def adds_up(self) -> bool:
        """Whether the balls account for the total, so that each player's figures can be trusted."""
        balls, score = self.deliveries, self.score
        out = {each.player.id for ball in balls for each in ball.dismissals if each.kind not in NOT_OUT}
        unnamed = any(UNKNOWN_PLAYER.id in (ball.batter.id, ball.bowler.id) for ball in balls)
        if unnamed or len(out) != score.wickets:
            return False
        spare = score.runs - sum(ball.runs for ball in balls)
        if not spare or sum(ball.legal for ball in balls) < score.balls:
            return not spare
        # No ball is missing. A live feed shows penalty runs only in the total, and a scorer's second
        # thoughts only in the running figures.
        made: Counter[str] = Counter()
        for ball in balls:
            stated = ball.stated and ball.stated.batter
            made[ball.batter.id] = stated.runs if stated else made[ball.batter.id] + ball.bat_runs
        by_the_card = spare + sum(ball.bat_runs for ball in balls) - made.total()
        return any(each >= 0 and each % PENALTY_RUNS == 0 for each in (spare, by_the_card))


class PlayedMatch(Value, frozen=True, kw_only=True):
    """A match with every ball so far: from Cricsheet, the simulation, or the log of live play."""

    fixture: Fixture
    toss: Toss | None
    lineups: Lineups
    innings: tuple[PlayedInnings, ...]
    result: Status  # the status that it ended with
    match_type: str = ""  # Cricsheet's class: "ODI", "ODM", "T20", "IT20", "Test", "MDM"
    revision: int = 1

    @property
    def outcome(self) -> Outcome | None:
        """None for a match seen live that is still in play."""
        return self.result.outcome

    @property
    def method(self) -> Method | None:
        return self.result.result.method if self.result.result else None


def updates(match: PlayedMatch, balls_each: int = 1) -> Iterator[Update]:
    """The match from toss to result, so many balls at a time."""
    fixture, live = match.fixture, Status(Phase.LIVE)
    yield Update(fixture, Status(Phase.COMING), toss=match.toss, lineups=match.lineups)
    scores: tuple[Score, ...] = ()
    for index, innings in enumerate(match.innings):
        balls = innings.deliveries
        starts = range(0, len(balls) or 1, balls_each)
        for start in starts:
            if start == starts[-1]:
                scores = (*(each.score for each in match.innings[: index + 1]), *_coming_chase(match, index))
            yield Update(fixture, live, scores, balls[start : start + balls_each])
    yield Update(fixture, match.result, scores)


def _coming_chase(match: PlayedMatch, index: int) -> Iterator[Score]:
    for innings in match.innings[index + 1 : index + 2]:
        chase = innings.score
        if chase.target:
            yield Score(
                innings=chase.innings, team=chase.team, target=chase.target, ball_limit=chase.ball_limit
            )
