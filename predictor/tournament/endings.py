"""Many ways for one match to end, each with what it adds to both sides' lines in the table."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.cricket.match import Format, Update
from core.tournaments.chances import MatchOdds
from core.tournaments.rules import BONUS_RATE, Bonus
from core.tournaments.run_rate import allotment
from core.tournaments.table import PointsTable

ENDINGS = 2048
# What an ending gives a side: `Table.merit`, a win, and the four sums of `RunRates`.
MERIT, WINS, RUNS_FOR, BALLS_FOR, RUNS_AGAINST, BALLS_AGAINST = range(6)
FIELDS = 6
_WINNER_LEADS_AT_HALFWAY = 0.75

Floats = NDArray[np.float64]


class Scoring(NamedTuple):
    """Means and standard deviations, from Cricsheet's club T20s and ODIs of 2008 to 2017."""

    defended: tuple[float, float]  # runs a ball in a first innings that won
    chased: tuple[float, float]  # and in one that lost
    runs_short: tuple[float, float]  # of a failed chase, as a share of the total
    balls_spare: tuple[float, float]  # in a successful one, as a share of the innings
    washouts: float  # Cricsheet's share of no results, rounded up for those that never began


_SHORT_FORMAT = Scoring((1.43, 0.22), (1.19, 0.23), (0.163, 0.144), (0.117, 0.121), 0.03)
_ONE_DAY = Scoring((0.95, 0.18), (0.73, 0.18), (0.279, 0.189), (0.175, 0.18), 0.05)


def endings(
    table: PointsTable, match: Update, odds: MatchOdds, random: np.random.Generator
) -> NDArray[np.float32]:
    """Equally likely endings, indexed by ending, side and field."""
    assert table.points
    points, scoring = table.points, _ONE_DAY if table.format is Format.ONE_DAY else _SHORT_FORMAT
    # Rain is less of a threat once play has begun, and none once the chase can give a result.
    threat = 1 if not odds.scores else 0.5 if len(odds.scores) == 1 else 0
    played = ENDINGS - round(ENDINGS * scoring.washouts * threat)
    first_wins = np.arange(played) < round(played * odds.win)
    if odds.scores:
        first_bats = np.full(played, odds.scores[0].team.id == match.fixture.teams[0].id)
    else:
        first_bats = np.arange(played) % 2 == 0
    defended = first_wins == first_bats
    batting_first = _run_rates(table.format, scoring, odds, defended, random)
    winner = np.zeros((played, FIELDS))
    winner[:, RUNS_FOR:] = np.where(defended[:, None], batting_first, np.roll(batting_first, 2, axis=1))
    loser = np.zeros_like(winner)
    loser[:, RUNS_FOR:] = np.roll(winner[:, RUNS_FOR:], 2, axis=1)
    winner[:, MERIT], winner[:, WINS] = table.merit(points.win, 1), 1
    if points.bonus is Bonus.RUN_RATE:
        rates = [side[:, RUNS_FOR] / side[:, BALLS_FOR] for side in (winner, loser)]
        winner[:, MERIT] += table.merit(1, 0) * (rates[0] >= BONUS_RATE * rates[1])
    elif points.bonus is Bonus.HALFWAY_LEAD:
        led = random.random(played) < _WINNER_LEADS_AT_HALFWAY
        winner[:, MERIT] += table.merit(1, 0) * led
        loser[:, MERIT] += table.merit(1, 0) * ~led
    found = np.zeros((ENDINGS, 2, FIELDS), np.float32)
    found[:played, 0] = np.where(first_wins[:, None], winner, loser)
    found[:played, 1] = np.where(first_wins[:, None], loser, winner)
    found[played:, :, MERIT] = table.merit(points.shared, 0)
    return found


def _run_rates(
    match_format: Format,
    scoring: Scoring,
    odds: MatchOdds,
    defended: NDArray[np.bool_],
    random: np.random.Generator,
) -> Floats:
    """The side batting first's sums in each ending. None of them undoes what has already been scored."""
    scores, count = odds.scores, len(defended)
    allowed = allotment(scores[0], scores[:2][-1], match_format) if scores else match_format.ball_limit
    luck = random.standard_normal(count)
    usual = np.where(
        defended,
        scoring.defended[0] + luck * scoring.defended[1],
        scoring.chased[0] + luck * scoring.chased[1],
    )
    total, made, used = np.maximum(usual, 0.3) * allowed, 0, 0
    if len(scores) > 1:
        total = np.full(count, scores[1].target - 1.0 if scores[1].target else scores[0].runs)
        made, used = scores[1].runs, scores[1].balls
    elif scores and odds.total:
        to_come = 0 if scores[0].closure else max(1 - scores[0].balls / allowed, 0)
        total = np.maximum(odds.total + (total - total.mean()) * np.sqrt(to_come), scores[0].runs)
    total = np.maximum(total.round(), 1)
    short = _within(_draw(scoring.runs_short, count, random) * total, total - made - 1) + 1
    spare = _within(_draw(scoring.balls_spare, count, random) * allowed, np.full(count, allowed - used - 1.0))
    if len(scores) > 2:  # a super over: the match counts as level scores
        return np.tile([total[0], allowed, total[0], allowed], (count, 1))
    reply, balls = np.where(defended, total - short, total + 1), np.where(defended, allowed, allowed - spare)
    return np.column_stack((total, np.full(count, allowed), reply, balls))


def _draw(spread: tuple[float, float], count: int, random: np.random.Generator) -> Floats:
    mean, deviation = spread
    return random.gamma((mean / deviation) ** 2, deviation**2 / mean, count)


def _within(values: Floats, most: Floats) -> Floats:
    """Whole numbers from 0 to `most`. Those beyond it wrap round, so that they do not pile up at the end."""
    wrapped: Floats = np.floor(values) % (np.maximum(most, 0) + 1)
    return wrapped
