"""The end of an over: the score, every fifth over a forecast, and a big swing between two forecasts."""

from core.forecast import Forecast
from core.match import Batting, Format
from core.rules.rule import Fact, Play
from core.scorecard import at_the_crease, match_lead

SEGMENT_OVERS = 5
MULTI_DAY_SCORE_OVERS = 15
SWING = 0.4


class _OverEnd(Fact, frozen=True):
    over: int

    @property
    def value(self) -> int:
        return self.over


class OverScore(_OverEnd, frozen=True):
    """Raised after every over; each chat chooses how many it hears."""

    kind = "score"
    batters: tuple[Batting, ...] = ()
    lead: int | None = None  # in a multi-day match, from its second innings
    forecast: Forecast | None = None

    @property
    def routine(self) -> bool:
        return not self.forecast


def over_scores(play: Play) -> None:
    after = play.after
    over = len(after.overs)
    if over == len(play.before.overs) or after.closure or play.said(OverScore, over):
        return
    charted = play.shape is Format.MULTI_DAY and over % MULTI_DAY_SCORE_OVERS == 0
    forecast = play.context.model.forecast(play.card) if charted else None
    play.claim(OverScore(over, at_the_crease(after), match_lead(play.card, play.shape), forecast), over)


class Outlook(_OverEnd, frozen=True):
    kind = "forecast"
    forecast: Forecast
    segment: tuple[int, int]  # the runs and wickets of the last five overs
    earlier_win: float | None = None


def outlooks(play: Play) -> None:
    after = play.after
    if after.overs is play.before.overs:
        return
    over = len(after.overs) // SEGMENT_OVERS * SEGMENT_OVERS
    if over <= len(play.before.overs) or after.closure or play.shape is Format.MULTI_DAY:
        return
    if play.said(Outlook, over) or not (forecast := play.context.model.forecast(play.card)):
        return
    since = over - SEGMENT_OVERS
    runs = after.runs - (after.overs[since - 1] if since else 0)
    lost = sum(fall.balls > since * play.shape.balls_per_over for fall in after.falls)
    play.claim(Outlook(over, forecast, (runs, lost), _earlier_win(play, since)), over)


def _earlier_win(play: Play, over: int) -> float | None:
    """The batting side's chance at the last forecast, which for a chase's first is the innings break's."""
    if not over and len(play.card) == 2:
        at_the_break = play.context.model.forecast(play.card[:1]) if play.card[0].closure else None
        return 1 - at_the_break.win if at_the_break else None
    told = play.claims.standing(play.key(Outlook, over))
    return told.fact.forecast.win if told and isinstance(told.fact, Outlook) else None


class Swing(_OverEnd, frozen=True):
    """The favourite has changed: the batting side's chance at the last forecast, and at this one."""

    kind = "swing"
    correctable = True
    was: float
    now: float


def swings(play: Play) -> None:
    over = len(play.after.overs)
    if over == len(play.before.overs) or not (told := play.claims.standing(play.key(Outlook, over))):
        return
    if isinstance(told.fact, Outlook) and (was := told.fact.earlier_win) is not None:
        now = told.fact.forecast.win
        if abs(now - was) >= SWING and (now > 0.5) != (was > 0.5):
            play.claim(Swing(over, was, now), over)


RULES = (over_scores, outlooks, swings)
