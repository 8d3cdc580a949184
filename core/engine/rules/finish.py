"""A close finish: the call, a line after each over, the last over ball by ball, and the log of chances."""

from msgspec.structs import replace

from core.cricket.match import Delivery, Format
from core.cricket.scorecard import at_the_crease, match_lead
from core.engine.closeness import IN_THE_BALANCE, STILL_IN_DOUBT, balls_left, is_close
from core.engine.events import Event
from core.engine.facts.finish import CloseFinish, FinishBall, FinishFact, FinishOver, LastOver
from core.engine.facts.match import Result
from core.engine.facts.play import SuperOver
from core.engine.rules.rule import MatchChange, Play
from core.engine.state import MatchState

# With so few runs needed as an over starts, it may be the last.
_ONE_OVERS_RUNS = 8
_BALLS_KEPT = 18


def finish(play: Play) -> None:
    before, after = play.before, play.after
    if not play.ball and before.score == after.score:
        return
    over_ended = len(after.overs) > len(before.overs)
    in_finish = play.match_format.is_super_over(after.number) or _called_close(play)
    if in_finish and not _last_over(play, over_ended) and over_ended and not after.closure:
        _finish_over(play)
    if (in_finish or over_ended or after.closure) and (forecast := play.chance()):
        play.chances.add(after, forecast)


def _called_close(play: Play) -> bool:
    """Whether the finish has been called close by this ball. The call is made, or made again, here."""
    after, match_format = play.after, play.match_format
    if after.number < (3 if match_format is Format.MULTI_DAY else 2):
        return False
    told = play.claims.standing(play.key(CloseFinish))
    if told and not _came_with(told, play):
        return told.at < after.at
    if not is_close(play.card, match_format, play.chance, STILL_IN_DOUBT if told else IN_THE_BALANCE):
        if told:
            play.withdraw(CloseFinish)
        return False
    play.claim(
        CloseFinish(
            balls_left=balls_left(after, match_format),
            batters=at_the_crease(after),
            forecast=play.forecast(),
            lead=match_lead(play.card, match_format),
        )
    )
    return True


def _came_with(event: Event, play: Play) -> bool:
    """Whether it was raised by the ball that is now played again, which a scorer may have renumbered."""
    return play.before.at < event.at <= play.after.at


def _finish_over(play: Play) -> None:
    after, over = play.after, len(play.after.overs)
    call = play.claims.standing(play.key(CloseFinish))
    if not call or call.at == after.at or play.already_told(FinishOver, over):
        return
    earlier = (play.claims.standing(play.key(FinishOver, over - 1)) or call).fact
    was = earlier.forecast if isinstance(earlier, FinishOver | CloseFinish) else None
    fact = FinishOver(
        over=over,
        runs=after.overs[-1] - (after.overs[-2] if over > 1 else 0) if play.ball else None,
        earlier_win=was.win if was else None,
        batters=at_the_crease(after),
        forecast=play.forecast(),
        lead=match_lead(play.card, play.match_format),
    )
    play.claim(fact, over)


def _last_over(play: Play, over_ended: bool) -> bool:
    """Bring the last over up to this ball. False if it has not begun."""
    before, after, match_format = play.before, play.after, play.match_format
    told = play.claims.standing(key := play.key(LastOver))
    if told and told.at > after.at:
        return False
    if told and isinstance(told.fact, LastOver) and not _came_with(told, play):
        at, opening = told.at, told.fact.opening
        balls = tuple(each for each in told.fact.balls if each.at <= before.at)
    elif told or _last_over_is_here(play, over_ended):
        starts_next = over_ended and not match_format.is_super_over(after.number)
        at, opening, balls = after.at, (after if starts_next else before).score, ()
        opening = replace(opening, target=after.target, ball_limit=after.ball_limit)
    else:
        return False
    if play.ball and (at < after.at or opening != after.score):
        balls = (*balls, _finish_ball(play, play.ball))[-_BALLS_KEPT:]
    fact = LastOver(opening=opening, balls=balls, batters=at_the_crease(after), forecast=play.forecast())
    # It keeps the place of the ball that raised it, so the order of alerts is the same however balls arrive.
    play.claims.claim(key, at, fact, after.score)
    return True


def _last_over_is_here(play: Play, over_ended: bool) -> bool:
    after, match_format = play.after, play.match_format
    if match_format.is_super_over(after.number):
        return True
    left = balls_left(after, match_format)
    few_balls = left is not None and left <= match_format.balls_per_over
    return not after.closure and (
        few_balls or (over_ended and 0 < after.target - after.runs <= _ONE_OVERS_RUNS)
    )


def _finish_ball(play: Play, ball: Delivery) -> FinishBall:
    after, forecast = play.after, play.forecast()
    fallen = after.falls[play.before.wickets :]
    return FinishBall(
        at=after.at,
        number=after.balls + (not ball.legal),
        batter=play.striker,
        runs=ball.runs,
        boundary=ball.boundary and ball.bat_runs > 0,
        wide=bool(ball.wides),
        no_ball=bool(ball.no_balls),
        byes=bool(ball.byes),
        leg_byes=bool(ball.leg_byes),
        out=tuple(each.dismissal.player if each.dismissal else None for each in fallen),
        total=after.runs,
        win=forecast.win if forecast else None,
    )


def call_taken_back(change: MatchChange) -> None:
    """What was told only because of a call goes with it."""
    for innings in change.before.card[1:]:
        change.claims.withdraw_with(change.claims.key(innings.number, CloseFinish), FinishFact)


def tells_of_close_finish(event: Event, state: MatchState) -> bool:
    """Whether it is part of a close finish, or the result of one."""
    if not isinstance(event.fact, Result):
        return isinstance(event.fact, FinishFact | SuperOver)
    return any(isinstance(each.fact, FinishFact) for each in state.ledger.standing())


RULES = (finish,)
MATCH_RULES = (call_taken_back,)
