"""What the chart shows of a close finish: each of its last balls, and the chance after it."""

from itertools import pairwise
from typing import NamedTuple

from bots.wording import charts as words
from core.engine.chances import ChanceAfter
from core.engine.facts.finish import FinishFact
from core.engine.state import MatchState

_MOST_BALLS = 30  # as many as can be labelled on a phone


class FinishPoint(NamedTuple):
    """The chances after one ball of the finish."""

    innings: int
    label: str  # what came off the ball; empty if balls before it are missing
    first: float  # that the fixture's first side wins
    draw: float


def finish_of(state: MatchState) -> list[FinishPoint]:
    """Empty unless the finish was close. The first point is where it stood before the first ball shown."""
    calls = [each.at for each in state.ledger.standing() if isinstance(each.fact, FinishFact)]
    if not calls or state.score_only:
        return []
    shown = [each for each in state.chances if each.at >= min(calls)][-_MOST_BALLS - 1 :]
    if len(shown) < 2:
        return []
    first_side = state.fixture.teams[0].id
    batting = {each.number for each in state.card if each.team.id == first_side}
    labels = ["", *(_label(before, ball) for before, ball in pairwise(shown))]
    return [
        FinishPoint(it.innings, label, it.win if it.innings in batting else 1 - it.win - it.draw, it.draw)
        for it, label in zip(shown, labels, strict=True)
    ]


def _label(before: ChanceAfter, ball: ChanceAfter) -> str:
    same = before.innings == ball.innings
    balls, runs, wickets = (before.balls, before.runs, before.wickets) if same else (0, 0, 0)
    if ball.balls > balls + 1 or ball.runs < runs:
        return ""
    return words.ball_mark(ball.runs - runs, wicket=ball.wickets > wickets)
