"""The end of an over: the score, every fifth over a forecast, and a big swing between two forecasts."""

from core.cricket.match import Format
from core.cricket.scorecard import at_the_crease, match_lead
from core.cricket.time_of_play import SESSION_BALLS
from core.engine.facts.match import InningsEnd
from core.engine.facts.overs import OverForecast, OverScore, Swing
from core.engine.rules.rule import Play

SEGMENT_OVERS = 5
MULTI_DAY_SCORE_OVERS = 15
SWING = 0.4


def over_scores(play: Play) -> None:
    after = play.after
    over = len(after.overs)
    if over == len(play.before.overs) or after.closure or play.already_told(OverScore, over):
        return
    charted = play.match_format is Format.MULTI_DAY and over % MULTI_DAY_SCORE_OVERS == 0
    timed = after.time is not None and over % SEGMENT_OVERS == 0
    forecast = play.forecast() if charted or timed else None
    last_session = bool(forecast and forecast.time_left is not None and forecast.time_left <= SESSION_BALLS)
    lead = match_lead(play.card, play.match_format)
    kept = forecast if charted or last_session else None
    play.claim(OverScore(over, at_the_crease(after), lead, kept, last_session), over)


def forecasts(play: Play) -> None:
    after = play.after
    if after.overs is play.before.overs:
        return
    over = len(after.overs) // SEGMENT_OVERS * SEGMENT_OVERS
    if over <= len(play.before.overs) or after.closure or play.match_format is Format.MULTI_DAY:
        return
    if play.already_told(OverForecast, over) or not (forecast := play.forecast()):
        return
    since = over - SEGMENT_OVERS
    runs = after.runs - (after.overs[since - 1] if since else 0)
    lost = sum(fall.balls > since * play.match_format.balls_per_over for fall in after.falls)
    play.claim(OverForecast(over, forecast, (runs, lost), _earlier_win(play, since)), over)


def _earlier_win(play: Play, over: int) -> float | None:
    """The batting side's chance at the last forecast, which for a chase's first is the innings break's."""
    if not over and len(play.card) == 2:
        ended = play.claims.standing(play.claims.key(1, InningsEnd))
        if ended and isinstance(ended.fact, InningsEnd):
            at_the_break = ended.fact.forecast
        else:
            at_the_break = play.context.model.forecast(play.card[:1]) if play.card[0].closure else None
        return 1 - at_the_break.win if at_the_break else None
    told = play.claims.standing(play.key(OverForecast, over))
    return told.fact.forecast.win if told and isinstance(told.fact, OverForecast) else None


def swings(play: Play) -> None:
    over = len(play.after.overs)
    if over == len(play.before.overs) or not (told := play.claims.standing(play.key(OverForecast, over))):
        return
    if isinstance(told.fact, OverForecast) and (was := told.fact.earlier_win) is not None:
        now = told.fact.forecast.win
        if abs(now - was) >= SWING and (now > 0.5) != (was > 0.5):
            play.claim(Swing(over, was, now), over)


RULES = (over_scores, forecasts, swings)
