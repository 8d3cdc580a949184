"""Squaring the match list's status and scores with the balls, which can run ahead of it or behind."""

from msgspec.structs import replace

from core.match import Format, Pause, Phase, Score, Status, Update
from core.rules.course import HOLD_UPS
from core.scorecard import Innings, Scorecard, with_terms
from core.state import MatchState


def _progress(scores: tuple[Score, ...]) -> tuple[int, int, int]:
    begun = (each for each in reversed(scores) if each.balls or each.runs or each.wickets)
    return next(((each.innings, each.balls, each.wickets) for each in begun), (0, 0, 0))


def newest_listing(state: MatchState, update: Update) -> tuple[Status, tuple[Score, ...]]:
    """The update's status and scores, unless they are from before the ones already seen."""
    old, new = state.status, update.status
    if new == old and update.scores == state.scores:
        return old, state.scores
    was, now = _progress(state.scores), _progress(update.scores)
    if new.phase is Phase.OVER:
        return new, update.scores if now[:2] >= was[:2] else state.scores
    stale = (
        now < was
        or 0 < new.day < old.day
        or (new.phase is Phase.COMING and was[0] > 0)
        or (old.phase is Phase.OVER and now <= was)
    )
    return (old, state.scores) if stale else (new, update.scores)


def is_ahead(score: Score, innings: Innings | None, shape: Format) -> bool:
    """Whether a listed score shows play that the innings lacks."""
    if innings is None:
        return bool(score.balls or score.runs or score.wickets)
    more = score.runs > innings.runs or score.wickets > innings.wickets
    if shape is Format.HUNDRED:  # lists count its balls in no settled way
        return more and score.runs >= innings.runs
    return score.balls > innings.balls or (more and score.balls == innings.balls)


def balls_trail(scores: tuple[Score, ...], bowled: Scorecard, shape: Format) -> bool:
    latest = bowled[-1] if bowled else None
    for score in reversed(scores):
        if latest and score.innings <= latest.number:
            return score.innings == latest.number and is_ahead(score, latest, shape)
        if is_ahead(score, None, shape):
            return True
    return False


def with_listed_terms(innings: Innings, scores: tuple[Score, ...]) -> Innings:
    """The list has a revised target before any ball does; but a list from before the last ball is stale."""
    for score in reversed(scores):
        if score.innings == innings.number and (score.balls >= innings.balls or not innings.ball_limit):
            return with_terms(innings, score.target, score.ball_limit, innings.at)
    return innings


def with_listed_closure(innings: Innings, score: Score, shape: Format) -> Innings:
    """Only the list tells of a declaration, or of an innings that rain or injury ended."""
    if score.closure and score.closure != innings.closure and not is_ahead(score, innings, shape):
        agree = score.runs >= innings.runs and score.wickets == innings.wickets
        return replace(innings, closure=score.closure) if agree else innings
    return innings


def announced_pause(told: Pause | None, status: Status, balls_trailing: bool) -> Pause | None:
    """The break that chats should believe play is in."""
    pause = status.pause
    if pause is None:
        return None
    if pause is Pause.DRINKS or pause is Pause.INNINGS_BREAK:
        return None
    if balls_trailing or (pause in HOLD_UPS and told in HOLD_UPS):
        return told
    return pause
