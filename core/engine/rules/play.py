"""The start, and what batters and bowlers do: arrivals, wickets and milestones."""

from core.cricket.scorecard import Fall, at_time, match_lead, time_of
from core.engine.facts.play import Arrival, BatterMilestone, FiveWickets, HatTrick, Started, SuperOver, Wicket
from core.engine.highlights import wicket_moved_match
from core.engine.rules.rule import Play

MILESTONE = 50


def start(play: Play) -> None:
    if play.before.at:
        return
    number = play.after.number
    super_over = number % 2 and play.match_format.is_super_over(number)
    if number == 1 and not play.claims.standing(play.key(Started)):
        play.claim(Started())
    elif super_over and not play.claims.standing(play.key(SuperOver, "super-over")):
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
            play.withdraw(Wicket, name)
            play.withdraw(HatTrick, name)
    for index, (name, fall) in enumerate(zip(are, after.falls, strict=True)):
        if name in were:
            continue
        moved = _moved_match(play, name, are[:index])
        if not fall.dismissal:
            play.claim(Wicket(index + 1, moved_match=moved), name)
            continue
        stand = fall.runs - after.falls[index - 1].runs if index else fall.runs
        lead = None if after.closure else match_lead(play.card, play.match_format)
        stand = stand if _one_pair(play) else 0
        play.claim(Wicket(index + 1, fall.dismissal, after.batters[name], stand, lead, moved), name)


def _moved_match(play: Play, name: str, earlier: list[str]) -> bool:
    """Whether the wicket is a highlight. One that is played through again stays as it was judged."""
    if play.already_told(Wicket, name):
        return _was_highlight(play, name)
    now = play.chance()
    was = play.context.model.forecast(at_time((*play.card[:-1], play.before), time_of(play.card)), brief=True)
    highlights = sum(_was_highlight(play, each) for each in earlier)
    return bool(was and now and wicket_moved_match(was, now, highlights))


def _was_highlight(play: Play, name: str) -> bool:
    told = play.claims.standing(play.key(Wicket, name))
    return bool(told and isinstance(told.fact, Wicket) and told.fact.moved_match)


def _one_pair(play: Play) -> bool:
    """Whether all who have batted are out or in: after a retirement, a wicket's runs had three makers."""
    return len(play.after.batters) <= play.after.wickets + 1


def batter_milestones(play: Play) -> None:
    if not play.ball or not (batting := play.after.batters.get(key := play.ball.batter.id)):
        return
    earlier = play.before.batters.get(key)
    had = (earlier.runs if earlier else batting.runs - play.ball.bat_runs) // MILESTONE
    has = batting.runs // MILESTONE
    if has > had:
        play.claim(BatterMilestone(has * MILESTONE, batting), key, has * MILESTONE)
    elif has < had:
        play.withdraw(BatterMilestone, key, had * MILESTONE)


def five_wickets(play: Play) -> None:
    if not play.ball:
        return
    before, after = play.before, play.after
    # A reprieve can show on another bowler's ball.
    for key in (play.ball.bowler.id,) if after.falls is before.falls else after.bowlers:
        if not (earlier := before.bowlers.get(key)):
            continue
        bowling = after.bowlers[key]
        if earlier.wickets < 5 <= bowling.wickets:
            play.claim(FiveWickets(5, bowling), key)
        elif bowling.wickets < 5 <= earlier.wickets:
            play.withdraw(FiveWickets, key)


def hat_tricks(play: Play) -> None:
    ball, after = play.ball, play.after
    if not ball or after.falls is play.before.falls or play.match_format.is_super_over(after.number):
        return
    streak = after.streaks.get(ball.bowler.id, 0)
    if streak >= 3:
        outs = (each.dismissal for each in reversed(after.falls))
        victim = next(each.player for each in outs if each and each.bowler)
        play.claim(HatTrick(streak, after.bowlers[ball.bowler.id]), victim.id)


RULES = (start, arrivals, wickets, batter_milestones, five_wickets, hat_tricks)
