"""Plausible days and sessions for the balls of a past match, since history does not record them."""

from datetime import timedelta
from math import ceil
from random import Random

from msgspec.structs import replace

from core.cricket.match import Fixture
from core.cricket.result import Outcome
from core.cricket.scorecard import Scorecard, at_time, balls_bowled
from core.cricket.time_of_play import SESSION_BALLS, SESSIONS, TimeOfPlay
from predictor.multi_day.time_left import DAY_BALLS, usual_days
from predictor.tally import MatchTally

_CALLED_OFF_EARLY = 120  # balls at most: captains agree to a draw before time is up
_STOPPAGES = 2


def as_scheduled(match: MatchTally) -> Fixture:
    """The fixture as a live feed would have listed it, with the days that the match did not need."""
    fixture = match.fixture
    lasted = len(fixture.dates)
    days = lasted if match.outcome is Outcome.DRAW and lasted > 2 else max(lasted, usual_days(fixture))
    return replace(fixture, dates=tuple(match.day + timedelta(each) for each in range(days)))


def with_imputed_times(match: MatchTally, cards: list[Scorecard]) -> list[Scorecard]:
    """Time that was not bowled was lost, at points that are random but the same for a match every time.

    Spread evenly, the loss would foretell rain that was still to come.
    """
    random, bowled = Random(match.fixture.id), sum(each.score.balls for each in match.innings) or 1
    if match.outcome is Outcome.DRAW:
        lost = len(as_scheduled(match).dates) * DAY_BALLS - bowled - random.uniform(0, _CALLED_OFF_EARLY)
    else:
        # It ended at some point of its last day, and now and then in the very last overs.
        spare = (len(match.fixture.dates) or ceil(bowled / DAY_BALLS)) * DAY_BALLS - bowled
        lost = min(spare - min(spare, DAY_BALLS) * random.uniform(-0.1, 1), spare)
    # One that falls beyond the last ball stands for the rain that ends a match.
    stoppages = [random.uniform(0, 1.1 * bowled) for _ in range(_STOPPAGES)]

    def timed(card: Scorecard) -> Scorecard:
        gone = balls_bowled(card)
        share = sum(each < gone for each in stoppages) / _STOPPAGES if lost > 0 else gone / bowled
        sessions, played = divmod(max(round(gone + lost * share) - 1, 0), SESSION_BALLS)
        day, session = divmod(sessions, SESSIONS)
        return at_time(card, TimeOfPlay(day=day + 1, session=session + 1, began=gone - played))

    return [timed(each) for each in cards]
