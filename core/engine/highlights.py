"""Which facts are a match's highlights: those that moved it, its great feats, and its stages."""

from core.cricket.forecast import Forecast
from core.engine.facts.careers import CareerBest, CareerMark
from core.engine.facts.fact import Fact
from core.engine.facts.finish import FinishOver
from core.engine.facts.overs import OverForecast
from core.engine.facts.partnerships import Partnership
from core.engine.facts.play import BatterMilestone, Wicket

# What a wicket must take off its side's chance. The bar rises with each highlight among an innings'
# wickets, so that a rout has a few and a see-saw not too many.
FIRST_WICKET_COST = 0.02
FURTHER_WICKET_COST = 0.05
FORECAST_MOVE = 0.2  # of the chance, between two forecasts
BIG_INNINGS = 100


def wicket_moved_match(before: Forecast, after: Forecast, highlights_so_far: int) -> bool:
    cost = before.win - after.win + (before.draw - after.draw) / 2  # a draw is half a win
    return cost >= FIRST_WICKET_COST + FURTHER_WICKET_COST * highlights_so_far


def is_highlight(fact: Fact) -> bool:
    """A kind that is not named here always is one."""
    match fact:
        case Wicket():
            return fact.moved_match
        case OverForecast(earlier_win=earlier, forecast=forecast, segment=(_, wickets)):
            moved = 0 if earlier is None else forecast.win - earlier
            # A fall that wickets caused has been told with them.
            return (moved if wickets else abs(moved)) >= FORECAST_MOVE
        case BatterMilestone():
            return fact.mark % BIG_INNINGS == 0
        case Partnership() | CareerBest() | CareerMark() | FinishOver():
            return False
    return True
