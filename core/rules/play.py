"""Rules for one move of an innings: a ball or, where there are none, a change in the score."""

from dataclasses import dataclass

from core.context import MatchContext
from core.events import (
    AnyFact,
    Arrival,
    BatterMilestone,
    FiveWickets,
    HatTrick,
    Kind,
    Outlook,
    OverScore,
    Started,
    SuperOver,
    Wicket,
)
from core.ledger import Claims
from core.match import Batting, Delivery, Format
from core.scorecard import Fall, Innings, Scorecard, lead

MILESTONE = 50
SEGMENT_OVERS = 5
MULTI_DAY_SCORE_OVERS = 15


@dataclass(slots=True)
class Play:
    context: MatchContext
    claims: Claims
    shape: Format
    card: Scorecard  # ends with `after`
    before: Innings
    after: Innings
    ball: Delivery | None

    def key(self, kind: Kind, *parts: str | int) -> str:
        return self.claims.key(self.after.number, kind, *parts)

    def claim(self, fact: AnyFact, *parts: str | int) -> None:
        self.claims.claim(self.key(fact.kind, *parts), self.after.at, fact, self.after.score)

    def withdraw(self, kind: Kind, *parts: str | int) -> None:
        self.claims.withdraw(self.key(kind, *parts), self.after.at, self.after.score)

    def said(self, kind: Kind, *parts: str | int) -> bool:
        """Whether that was already told at this score, so that a forecast is made only once."""
        told, now = self.claims.standing(self.key(kind, *parts)), self.after
        return bool(told and told.score and (told.score.runs, told.score.wickets) == (now.runs, now.wickets))


def at_the_crease(innings: Innings) -> tuple[Batting, ...]:
    return tuple(innings.batters[each] for each in innings.crease)


def match_lead(card: Scorecard, shape: Format) -> int | None:
    """The lead, in the innings of a multi-day match where it is the story."""
    return lead(card) if shape is Format.MULTI_DAY and 1 < card[-1].number == len(card) else None


def start(play: Play) -> None:
    if play.before.at:
        return
    number = play.after.number
    super_over = number % 2 and play.shape.is_super_over(number)
    if number == 1 and not play.claims.standing(play.key(Kind.START)):
        play.claim(Started())
    elif super_over and not play.claims.standing(play.key(Kind.STATUS, "super-over")):
        play.claim(SuperOver(number // 2), "super-over")


def arrivals(play: Play) -> None:
    if len(play.after.batters) > len(play.before.batters):
        for key in play.after.crease:
            if key not in play.before.batters:
                play.claim(Arrival(play.after.batters[key].player), key)


def unnamed(wicket: int) -> str:
    """What stands for the batter in the key of a wicket that only the total showed."""
    return f"#{wicket}"


def _fall_name(fall: Fall, number: int) -> str:
    return fall.dismissal.player.id if fall.dismissal else unnamed(number)


def wickets(play: Play) -> None:
    before, after = play.before, play.after
    if after.falls is before.falls:
        return
    were = [_fall_name(fall, number) for number, fall in enumerate(before.falls, 1)]
    are = [_fall_name(fall, number) for number, fall in enumerate(after.falls, 1)]
    for name in were:
        if name not in are:
            play.withdraw(Kind.WICKET, name)
            play.withdraw(Kind.HAT_TRICK, name)
    for index, (name, fall) in enumerate(zip(are, after.falls, strict=True)):
        if name in were:
            continue
        if not fall.dismissal:
            play.claim(Wicket(index + 1), name)
            continue
        stand = fall.runs - after.falls[index - 1].runs if index else fall.runs
        play.claim(
            Wicket(index + 1, fall.dismissal, after.batters[name], stand if _one_pair(play) else 0), name
        )


def _one_pair(play: Play) -> bool:
    """Whether all who have batted are out or in: after a retirement, a wicket's runs had three makers."""
    return len(play.after.batters) <= play.after.wickets + 1


def batter_milestones(play: Play) -> None:
    if not play.ball:
        return
    key = play.ball.batter.id
    batting, earlier = play.after.batters[key], play.before.batters.get(key)
    had = (earlier.runs if earlier else batting.runs - play.ball.bat_runs) // MILESTONE
    has = batting.runs // MILESTONE
    if has > had:
        play.claim(BatterMilestone(has * MILESTONE, batting), key, has * MILESTONE)
    elif has < had:
        play.withdraw(Kind.BATTER_MILESTONE, key, had * MILESTONE)


def five_wickets(play: Play) -> None:
    if not play.ball:
        return
    before, after = play.before, play.after
    # A reprieve can show on another bowler's ball.
    for key in (play.ball.bowler.id,) if after.falls is before.falls else after.bowlers:
        bowling, earlier = after.bowlers[key], before.bowlers.get(key)
        if earlier and earlier.wickets < 5 <= bowling.wickets:
            play.claim(FiveWickets(5, bowling), key)
        elif earlier and bowling.wickets < 5 <= earlier.wickets:
            play.withdraw(Kind.FIVE_WICKETS, key)


def hat_tricks(play: Play) -> None:
    ball, after = play.ball, play.after
    if not (ball and ball.dismissals) or play.shape.is_super_over(after.number):
        return
    streak = after.streaks.get(ball.bowler.id, 0)
    if streak >= 3:
        victim = next(each.player for each in ball.dismissals if each.bowler)
        play.claim(HatTrick(streak, after.bowlers[ball.bowler.id]), victim.id)


def over_scores(play: Play) -> None:
    after = play.after
    over = len(after.overs)
    if over == len(play.before.overs) or after.closure or play.said(Kind.SCORE, over):
        return
    charted = play.shape is Format.MULTI_DAY and over % MULTI_DAY_SCORE_OVERS == 0
    forecast = play.context.model.forecast(play.card) if charted else None
    play.claim(OverScore(over, at_the_crease(after), match_lead(play.card, play.shape), forecast), over)


def outlooks(play: Play) -> None:
    after = play.after
    if after.overs is play.before.overs:
        return
    over = len(after.overs) // SEGMENT_OVERS * SEGMENT_OVERS
    if over <= len(play.before.overs) or after.closure or play.shape is Format.MULTI_DAY:
        return
    if play.said(Kind.FORECAST, over) or not (forecast := play.context.model.forecast(play.card)):
        return
    since = over - SEGMENT_OVERS
    runs = after.runs - (after.overs[since - 1] if since else 0)
    lost = sum(fall.balls > since * play.shape.balls_per_over for fall in after.falls)
    earlier = play.claims.standing(play.key(Kind.FORECAST, since))
    earlier_win = earlier.fact.forecast.win if earlier and isinstance(earlier.fact, Outlook) else None
    play.claim(Outlook(over, forecast, (runs, lost), earlier_win), over)
