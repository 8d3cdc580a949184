"""Reconciles the match list's status and scores with the balls, which can run ahead of it or behind."""

from msgspec.structs import replace

from core.cricket.match import Closure, Format, Pause, Phase, Score, Status, Update
from core.cricket.scorecard import WICKETS, Innings, Scorecard, innings_in, latest_begun
from core.cricket.scoring import record_score
from core.engine.facts.match import Paused
from core.engine.ledger import Claims
from core.engine.rules.match import HOLD_UPS
from core.engine.state import MatchState


def _totals(line: Score | Innings) -> tuple[int, int, int]:
    return line.runs, line.wickets, line.balls


def _latest(scores: tuple[Score, ...]) -> Score | None:
    """The last innings that has begun."""
    for score in reversed(scores):
        if score.balls or score.runs or score.wickets:
            return score
    return None


def _progress(score: Score | None) -> tuple[int, int, int]:
    return (score.innings, score.balls, score.wickets) if score else (0, 0, 0)


def newest_listing(state: MatchState, update: Update, bowled: Scorecard) -> tuple[Status, tuple[Score, ...]]:
    """The update's status and scores, unless they are from before the ones already seen."""
    old, new = state.status, update.status
    if new == old and update.scores == state.scores:
        return old, state.scores
    was, now = _progress(_latest(state.scores)), _progress(_latest(update.scores))
    if new.phase is Phase.OVER:
        return new, update.scores if now[:2] >= was[:2] else state.scores
    overturned = bowled and now[:2] == was[:2] and now == _progress(bowled[-1].score)
    stale = (
        (now < was and not overturned)
        or 0 < new.day < old.day
        or (new.phase is Phase.COMING and was[0] > 0)
        or (old.phase is Phase.OVER and now <= was and not state.postponed)
    )
    return (old, state.scores) if stale else (new, update.scores)


def without_absentees(scores: tuple[Score, ...], bowled: Scorecard) -> tuple[Score, ...]:
    """The list gives ten wickets for any side that is all out, though a batter was absent or retired."""

    def corrected(score: Score) -> Score:
        innings = innings_in(bowled, score.innings)
        if not innings or innings.wickets >= WICKETS:
            return score
        level = score.runs == innings.runs and score.balls <= innings.balls
        ended_on_a_wicket = level and innings.falls and innings.falls[-1].balls == innings.balls
        if innings.closure is Closure.ALL_OUT or ended_on_a_wicket:
            return replace(score, wickets=innings.wickets, closure=Closure.ALL_OUT)
        return score

    return tuple(corrected(each) if each.wickets >= WICKETS else each for each in scores)


def is_ahead(line: Score | Innings, innings: Innings, match_format: Format) -> bool:
    """Whether it shows play that the innings lacks."""
    # Lists count The Hundred's balls in no settled way.
    if line.balls != innings.balls and match_format is not Format.HUNDRED:
        return line.balls > innings.balls
    more = line.runs > innings.runs or (
        line.wickets > innings.wickets and innings.closure is not Closure.ALL_OUT
    )
    return more and (line.runs >= innings.runs or match_format is not Format.HUNDRED)


def is_ahead_of_card(scores: tuple[Score, ...], card: Scorecard, match_format: Format) -> bool:
    if not (score := _latest(scores)):
        return False
    innings = latest_begun(card)
    if not innings or innings.number != score.innings:
        return not innings or innings.number < score.innings
    return is_ahead(score, innings, match_format)


def no_balls_to_wait_for(
    state: MatchState, status: Status, scores: tuple[Score, ...], bowled: Scorecard
) -> bool:
    over = status.phase is Phase.OVER
    if (bowled and not over) or not (score := _latest(scores)):
        return False
    if not bowled:  # the list leads by a few balls at the start of any match, but not by an over
        return over or state.score_only or score.innings > 1 or score.balls >= 6
    last = bowled[-1]
    only_dots_missing = (score.innings, score.runs, score.wickets) == (last.number, last.runs, last.wickets)
    return only_dots_missing or state.finished or not state.card


def with_earlier_listing(innings: Innings, was: Innings | None, match_format: Format) -> Innings:
    """What the list has already added to an innings stays, until the balls go past it."""
    if not was:
        return innings
    if was.at and not was.bowler and (not innings.at or is_ahead(was, innings, match_format)):
        falls = innings.falls + was.falls[innings.wickets :]
        return replace(was, falls=falls, batters=innings.batters, bowlers=innings.bowlers)
    if was.closure and was.closure != innings.closure and _totals(was) == _totals(innings):
        return replace(innings, closure=was.closure)
    return innings


def with_listed(innings: Innings, score: Score | None, match_format: Format, take_play: bool) -> Innings:
    """The innings with the list's closure and, if `take_play`, with any play that the balls lack."""
    if not score or not (take_play or score.closure):
        return innings
    ahead = is_ahead(score, innings, match_format)
    corrected = not innings.bowler and score.balls >= innings.balls and _totals(score) != _totals(innings)
    if take_play and (ahead or corrected):
        return record_score(innings, score, match_format)
    # Only the list tells of a declaration, or of an innings that rain or injury ended.
    agree = not ahead and score.runs >= innings.runs and score.wickets == innings.wickets
    if agree and score.closure and innings.closure not in (score.closure, Closure.ALL_OUT):
        return replace(innings, closure=score.closure)
    return innings


def announced_pause(told: Pause | None, status: Status, balls_trailing: bool) -> Pause | None:
    """The break that chats should believe play is in."""
    pause = status.pause
    if pause in (None, Pause.DRINKS, Pause.INNINGS_BREAK):
        return None
    if balls_trailing or (pause in HOLD_UPS and told in HOLD_UPS):
        return told
    return pause


def is_later_break(claims: Claims, before: MatchState, status: Status, card: Scorecard) -> bool:
    """Whether there has been play, and a new day, since the last break: as after an outage overnight."""
    told = claims.standing(claims.key(0, Paused, "pause", before.pauses)) if before.pause else None
    if not (told and isinstance(told.fact, Paused)):
        return False
    return 0 < told.fact.day < status.day and any(each.at > told.at for each in card)
