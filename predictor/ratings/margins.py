"""How much each player and side adds to the margin of a match."""

from collections.abc import Sequence
from math import log, tanh

import numpy as np

from core.cricket.match import Fixture, Format
from core.cricket.result import Outcome
from predictor.ratings.effect_filter import EffectFilter, Prior
from predictor.ratings.skills import level
from predictor.resources import resources
from predictor.tally import MatchTally

KINDS = {
    "country": Prior((0.1,), 60, 0.95),
    "club": Prior((0.04,), 3, 0.7),
    "player": Prior((0.035,), 30, 0.9),
}
NOISE = 0.27  # the standard deviation of a margin between known sides
_HOME_ADVANTAGE = 0.04
_WIDEST = 1.2
_FOR_WINNING = 0.03


def margin(match: MatchTally, home: dict[str, float]) -> float | None:
    """The log of the ratio of the sides' scoring, for the fixture's first side, as if on neutral ground."""
    if len(match.innings) < 2 or match.outcome is Outcome.NO_RESULT:
        return None
    side = match.fixture.teams[0]
    lead = log(_ratio(match)) * (1 if match.innings[0].score.team == side else -1)
    won = 0 if not match.winner else 1 if match.winner == side else -1
    return _WIDEST * tanh(lead / _WIDEST) + _FOR_WINNING * won - _HOME_ADVANTAGE * home[side.id]


def effects(fixture: Fixture, elevens: Sequence[Sequence[str]]) -> dict[str, float]:
    """What makes up the margin of the fixture's first side, and by how much of each."""
    amounts: dict[str, float] = {}
    for team, players, sign in zip(fixture.teams, elevens, (1, -1), strict=True):
        amounts[f"{level(fixture)} {team.id}"] = sign
        amounts |= {f"player {each}": sign * 11 / max(len(players), 11) for each in players}
    return amounts


def expect(strengths: EffectFilter, amounts: dict[str, float], match_format: Format, day: int) -> float:
    return float(strengths.expect(list(amounts), match_format, day)[:, 0] @ list(amounts.values()))


def learn(
    strengths: EffectFilter, amounts: dict[str, float], match_format: Format, day: int, seen: float
) -> None:
    design = np.array([list(amounts.values())]) / NOISE
    surprise = (seen - expect(strengths, amounts, match_format, day)) / NOISE
    strengths.observe(list(amounts), match_format, day, design * surprise, (design.T @ design)[None])


def _ratio(match: MatchTally) -> float:
    """For the side that batted first."""
    match_format, scores = match.fixture.format, [each.score for each in match.innings]
    first, chase = scores[:2]
    if match_format is Format.MULTI_DAY:
        ours, theirs = (
            (60 + sum(each.runs for each in scores if each.team == team))
            / (2 + sum(each.wickets for each in scores if each.team == team))
            for team in (first.team, chase.team)
        )
        return float((ours / theirs) ** 0.6)
    # A chase that ended early is credited with what it had the resources to go on and make.
    unused = resources(match_format, chase.ball_limit - chase.balls, chase.wickets)
    used = max(1 - unused / resources(match_format, chase.ball_limit, 0), 0.05)
    return (chase.target + 10) / (chase.runs / used + 10)
