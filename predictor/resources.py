"""How much of an innings' scoring is still to come, in the manner of Duckworth and Lewis."""

from math import exp

from core.cricket.match import Format

# With no limit on overs, the share of a whole side's runs that is left after each wicket.
_BATTING_LEFT = (1.0, 0.88, 0.75, 0.62, 0.49, 0.36, 0.25, 0.16, 0.09, 0.035)
_DECAY_A_BALL = {Format.ONE_DAY: 0.0045, Format.T20: 0.0055, Format.HUNDRED: 0.0055}


def resources(match_format: Format, balls_left: int, wickets: int) -> float:
    """1 at the start of a full innings, and 0 at its end."""
    if wickets >= 10 or balls_left <= 0:
        return 0.0
    decay, batting = _DECAY_A_BALL[match_format], _BATTING_LEFT[wickets]
    return batting * (1 - exp(-decay * balls_left / batting)) / (1 - exp(-decay * match_format.ball_limit))
