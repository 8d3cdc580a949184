"""The forecast in a super over. Each side picks its best, so the two are taken to be equals."""

from core.cricket.forecast import Forecast
from core.cricket.match import Format
from core.cricket.scorecard import Scorecard, innings_in
from predictor.finish.tables import MOST_RUNS, SUPER_OVER_WICKETS, FinishTables, unpacked
from predictor.situation import undecided


def in_super_over(tables: FinishTables, card: Scorecard, match_format: Format) -> Forecast | None:
    """None in a chase whose target is unknown."""
    innings, whole = card[-1], match_format.balls_per_over
    runs, down = innings.runs, min(innings.wickets, SUPER_OVER_WICKETS)
    left = 0 if innings.closure or down == SUPER_OVER_WICKETS else max(whole - innings.balls, 0)
    if innings.number % 2:
        chased = unpacked(tables.super_over_chase[whole, 0, min(runs + 1, MOST_RUNS)])
        win = unpacked(tables.super_over_first[left, down, min(runs, MOST_RUNS)]) if left else 1 - chased
        return Forecast(undecided(win), runs + round(float(tables.super_over_to_come[left, down])))
    first = innings_in(card, innings.number - 1)
    if not (target := innings.target or (first.runs + 1 if first else 0)):
        return None
    if runs >= target or not left:
        return Forecast(1.0 if runs >= target else 0.5 if runs == target - 1 else 0.0, runs, runs, runs)
    win = undecided(unpacked(tables.super_over_chase[left, down, min(target - runs, MOST_RUNS)]))
    to_come = round(float(tables.super_over_to_come[left, down]))
    return Forecast(win, target if win >= 0.5 else max(min(runs + to_come, target - 2), runs))
