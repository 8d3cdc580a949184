"""Keeping a wicket from ever raising a forecast."""

from collections.abc import Callable

from msgspec.structs import replace

from core.cricket.forecast import Forecast
from core.cricket.match import Closure
from core.cricket.scorecard import Scorecard


def no_better_for_wickets(
    card: Scorecard, forecast: Callable[[Scorecard], Forecast | None]
) -> Forecast | None:
    """The forecast, held to no more than it would be had the latest ball taken no wicket.

    Ratings alone would sometimes welcome a wicket that brings in a better batter.
    """
    made = forecast(card)
    if not (made and card and card[-1].falls):
        return made
    innings, fall = card[-1], card[-1].falls[-1]
    if innings.bowler and fall.balls < innings.balls:
        return made
    crease = innings.crease
    if fall.dismissal and fall.dismissal.player.id in innings.batters and len(crease) < 2:
        crease += (fall.dismissal.player.id,)
    closure = None if innings.closure is Closure.ALL_OUT else innings.closure
    spared = replace(innings, falls=innings.falls[:-1], crease=crease, closure=closure)
    most = no_better_for_wickets((*card[:-1], spared), forecast) or made
    if made.win > most.win and made.finish:
        return most
    if innings.number > 1:
        return replace(made, win=min(made.win, most.win))
    total, low, high = min(made.total, most.total), min(made.low, most.low), min(made.high, most.high)
    return replace(made, win=min(made.win, most.win), total=total, low=low, high=high)
