"""How many balls a multi-day match has left."""

from core.cricket.match import Fixture
from core.cricket.scorecard import Scorecard, balls_bowled, time_of
from core.cricket.time_of_play import SESSION_BALLS, SESSIONS

DAY_BALLS = SESSIONS * SESSION_BALLS
_TYPICAL_INNINGS = 540  # balls, in an innings that the card lacks
_USUALLY_BOWLED = {4: 6 * 380, 5: 6 * 440}  # balls, in a match that lasts so many days
_LONGEST_SESSION = 252  # balls
_OVERRUN = 24  # balls that are always left in a day that is still going on


def time_left(card: Scorecard, fixture: Fixture, *, exact_sessions: bool = False) -> int:
    """In balls: by the day and session where the feed gives them, or else by the overs bowled.

    A real last session may run long, to make up lost overs. Those that training imputes are `exact_sessions`.
    """
    bowled = balls_bowled(card) + _TYPICAL_INNINGS * (card[-1].number - len(card))
    if not (time := time_of(card)):
        # The dates are no guide here: an archive's are the days that the match lasted, which tell its result.
        return max(_USUALLY_BOWLED[usual_days(fixture)] - bowled, _OVERRUN)
    days = len(fixture.dates) if len(fixture.dates) > 1 else usual_days(fixture)
    played = max(balls_bowled(card) - time.began, 0)
    if time.day > days and not played:
        return 0
    if time.session:
        today = (SESSIONS - time.session + 1) * SESSION_BALLS
    else:
        # The match was joined part way through a day: at about its middle, unless the overs say later.
        today = min(DAY_BALLS * time.day - (bowled - played), DAY_BALLS * 2 // 3)
    late = 0 if exact_sessions or time.session != SESSIONS else (_LONGEST_SESSION - played) * 3 // 5
    return max(days - time.day, 0) * DAY_BALLS + max(today - played, late, _OVERRUN)


def usual_days(fixture: Fixture) -> int:
    return 5 if fixture.international and not fixture.women else 4
