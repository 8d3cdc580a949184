"""Whether a match is in the balance near its end."""

from collections.abc import Callable

from core.cricket.forecast import Forecast
from core.cricket.match import Format
from core.cricket.scorecard import WICKETS, Innings, Scorecard, match_lead

# A match is in the balance while its likeliest outcome has at most this chance.
IN_THE_BALANCE = 0.85
# A call that was made stands after a scorer's correction, unless the likeliest outcome is now above this.
STILL_IN_DOUBT = 0.95

_CLOSING_BALLS = {Format.T20: 18, Format.HUNDRED: 15, Format.ONE_DAY: 24}
_LAST_BALLS = 6
# With balls to spare, the end is near once this few wickets are left and this few runs are needed.
_LAST_WICKETS, _LAST_RUNS = 2, 25
_MULTI_DAY_LAST_RUNS = 30


def balls_left(innings: Innings, match_format: Format) -> int | None:
    """None in a multi-day match, which ends by the clock."""
    if match_format is Format.MULTI_DAY:
        return None
    return max((innings.ball_limit or match_format.ball_limit) - innings.balls, 0)


def is_close(
    card: Scorecard, match_format: Format, forecast: Callable[[], Forecast | None], likeliest: float
) -> bool:
    """`forecast` is called only near the end, since it costs more than all else that a ball does."""
    innings = card[-1]
    needed, left = innings.target - innings.runs, balls_left(innings, match_format)
    if innings.closure:
        return False
    if left is None:
        near = _multi_day_is_ending(card)
    elif needed <= 0:
        return False
    elif left <= _LAST_BALLS and left - 1 <= needed <= 2 * left + 2:
        return True  # from about a run a ball to about two, a last over is close whoever is in
    else:
        last_wickets = WICKETS - innings.wickets <= _LAST_WICKETS and needed <= _LAST_RUNS
        near = left <= _CLOSING_BALLS[match_format] or last_wickets
    if not (near and (now := forecast())):
        return False
    return max(now.win, now.draw, 1 - now.win - now.draw) <= likeliest


def _multi_day_is_ending(card: Scorecard) -> bool:
    """Whether a few runs, or a wicket or two, would end it."""
    innings = card[-1]
    last_wickets = WICKETS - innings.wickets <= _LAST_WICKETS
    if innings.number == 3:  # only an innings defeat ends it here
        return last_wickets and (match_lead(card, Format.MULTI_DAY) or 0) < 0
    return innings.number == 4 and (last_wickets or 0 < innings.target - innings.runs <= _MULTI_DAY_LAST_RUNS)
