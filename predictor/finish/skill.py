"""How good the batting is against the bowling that is left, as two numbers that pick a table."""

from math import log

from core.cricket.match import Format
from core.cricket.scorecard import Innings
from predictor.regression.features import Features
from predictor.regression.matchup import Effect, Matchup, combined
from predictor.situation import balls_left

_PARTS = ("level", "our side", "their side", "crease", "waiting", "attack")
# One-day rates are lower than a T20's, but less so at the death than over a whole innings.
_IN_A_ONE_DAY = Effect(0.6 * log(0.8 / 1.15), 0.4 * log(0.03 / 0.057))


def skill_in_chase(features: Features, chase: Innings, matchup: Matchup) -> Effect:
    """Of the pair who are in and those to come, against this over's bowler and those with overs left.

    It ignores who is on strike, which would let one more run lower the chance.
    """
    free, match_format = features.free, matchup.match_format
    parts = [Effect(free[f"{each} runs"], free[f"{each} wickets"]) for each in _PARTS]
    parts.append(Effect(0.3 * features.rising["scoring"] + 0.2 * free["first innings runs"], 0))
    if match_format is Format.ONE_DAY:
        parts.append(_IN_A_ONE_DAY)
    if chase.bowler in chase.bowlers:
        share = min(-chase.balls % match_format.balls_per_over / balls_left(chase, match_format), 1)
        bowling = matchup.player(
            chase.bowlers[chase.bowler].player, matchup.fixture.opponent(chase.team)
        ).bowling
        parts.append(
            Effect(
                share * (bowling.runs - free["attack runs"]),
                share * (bowling.wickets - free["attack wickets"]),
            )
        )
    return combined(*parts)
