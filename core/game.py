"""The rules of the prediction game: what a pick is worth, when picks close, and which were right."""

from enum import StrEnum

from core.cricket.forecast import Forecast
from core.cricket.match import Fixture, Format, Phase, Update, Value
from core.cricket.result import Outcome
from core.cricket.scorecard import innings_in, is_all_out
from core.engine.state import MatchState

DRAW = 2  # as a choice; 0 and 1 are the fixture's sides
GUESS_POINTS = 25
MOST_RUNS = 1200  # the first-class record is 1,107


class PickTerms(Value, frozen=True):
    """What a match's choices are worth. They are fixed before the first pick, and the same in every chat."""

    fixture: Fixture
    chances: tuple[int, ...]  # in percent, by choice
    forecast_pick: int | None = None  # the bot's own; None where it has no forecast

    def points(self, choice: int) -> int:
        return 100 - self.chances[choice]


def terms_for(fixture: Fixture, forecast: Forecast | None) -> PickTerms:
    """From the forecast before any ball. With none, every choice is worth the same."""
    count = 3 if fixture.format is Format.MULTI_DAY and fixture.format_known else 2
    if not forecast:
        return PickTerms(fixture, (100 // count,) * count)
    shares = (forecast.win, 1 - forecast.win - forecast.draw, forecast.draw)[:count]
    likeliest = shares.index(max(shares))
    chances = [max(round(100 * each / sum(shares)), 1) for each in shares]
    chances[likeliest] += 100 - sum(chances)
    return PickTerms(fixture, tuple(chances), likeliest)


class PickStage(StrEnum):
    """Whether a match still takes picks."""

    OPEN = "open"
    CALLED_OFF = "called off"  # it ended with no ball bowled, so it opens again if it is listed again
    BEGUN = "begun"


def stage_of(state: MatchState | None, listed: Update | None) -> PickStage:
    """By the match's balls or the list's score, whichever shows play first."""
    accounts = [each for each in (state, listed) if each]
    scores = (score for each in accounts for score in each.scores)
    if (state and any(each.at for each in state.card)) or any(
        it.balls or it.runs or it.wickets for it in scores
    ):
        return PickStage.BEGUN
    results = (each.status.result for each in accounts if each.status.phase is Phase.OVER)
    return PickStage.CALLED_OFF if any(each and not each.postponed for each in results) else PickStage.OPEN


class Ending(StrEnum):
    """How a match ended, as far as the game cares."""

    DECIDED = "decided"  # one of the choices was right
    TIE = "tie"  # with no tiebreak
    NO_RESULT = "no result"
    POSTPONED = "postponed"


class Answers(Value, frozen=True):
    """What a match's picks and guesses are scored against."""

    ending: Ending
    right: int | None = None
    total: int | None = None  # of the first innings; None if guesses do not count


def answers_for(terms: PickTerms, state: MatchState | None) -> Answers | None:
    """None until the match is over. A super over's winner is the winner."""
    if not (state and state.finished):
        return None
    if state.postponed:
        return Answers(Ending.POSTPONED)
    status, sides = state.status, [each.id for each in terms.fixture.teams]
    if status.outcome is not Outcome.NO_RESULT and status.winner and status.winner.id in sides:
        return Answers(Ending.DECIDED, sides.index(status.winner.id), _first_total(state))
    if status.outcome is Outcome.DRAW and len(terms.chances) > DRAW:
        return Answers(Ending.DECIDED, DRAW, _first_total(state))
    if status.outcome is Outcome.TIE:
        return Answers(Ending.TIE, total=_first_total(state))
    return Answers(Ending.NO_RESULT)


def _first_total(state: MatchState) -> int | None:
    """None if the innings was shortened or left unfinished, since the guesses were for a whole one."""
    first, match_format = innings_in(state.card, 1), state.fixture.format
    if not (first and first.balls) or 0 < first.ball_limit < match_format.ball_limit:
        return None
    if is_all_out(first):
        return first.runs
    if match_format is Format.MULTI_DAY:
        return first.runs if first.closure else None
    # An umpire may miscount an over, so an innings that reached its last is whole.
    return first.runs if first.balls > match_format.ball_limit - match_format.balls_per_over else None
