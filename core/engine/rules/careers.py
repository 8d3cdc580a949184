"""Rules for careers. The record book holds only those that history has in full."""

from collections.abc import Iterable

from core.cricket.match import Player
from core.cricket.records import Best, Career, Feat
from core.engine.facts.careers import CareerBest, CareerMark
from core.engine.rules.rule import Play

RUNS_MARK = 1000
WICKETS_MARK = 50
# A first fifty or a first four-for is a career best too, but not worth an alert.
NOTABLE_SCORE = 75
NOTABLE_WICKETS = 4


def _careers(play: Play, player: str) -> tuple[Career, ...]:
    careers = play.context.book.careers.get(player, ())
    return careers if careers and not play.match_format.is_super_over(play.after.number) else ()


def _earlier_scores(play: Play, player: str) -> list[Best]:
    return [Best(each.batters[player].runs) for each in play.card[:-1] if player in each.batters]


def _earlier_bowling(play: Play, player: str) -> list[Best]:
    spells = (each.bowlers.get(player) for each in play.card[:-1])
    return [Best(each.wickets, each.runs) for each in spells if each]


def runs_moved(play: Play, player: str) -> tuple[int, int]:
    """A batter's runs before this ball and after it."""
    earlier, now = play.before.batters.get(player), play.after.batters[player].runs
    return (earlier.runs if earlier else now - (play.ball.bat_runs if play.ball else 0)), now


def bowlers_to_judge(play: Play) -> Iterable[str]:
    """All of them when the innings ends, or when a wicket falls or is taken back on another's ball."""
    if not play.ball:
        return ()
    after = play.after
    if after.closure or after.falls is not play.before.falls:
        return after.bowlers
    return (after.bowler,) if after.bowler in after.bowlers else ()


def wickets_moved(play: Play, player: str) -> tuple[int, int]:
    """A bowler's wickets before this ball and after it."""
    earlier, now = play.before.bowlers.get(player), play.after.bowlers[player].wickets
    taken = sum(each.bowler is not None for each in play.ball.dismissals) if play.ball else 0
    return (earlier.wickets if earlier else now - taken), now


def _pass_mark(play: Play, player: Player, career: Career, was: int, now: int, *, bowling: bool) -> None:
    step = WICKETS_MARK if bowling else RUNS_MARK
    had, has = was // step * step, now // step * step
    name = (player.id, career.scope.id, "wickets" if bowling else "runs")
    if has > had:
        play.claim(CareerMark((player,), has, career.scope, bowling), *name, has)
    elif has < had:
        play.withdraw(CareerMark, *name, had)


def career_runs(play: Play) -> None:
    if not (play.context.book.careers and (player := play.striker)):
        return
    for career in _careers(play, player.id):
        was, now = runs_moved(play, player.id)
        if career.runs is not None and was != now:
            start = career.runs + sum(each.value for each in _earlier_scores(play, player.id))
            _pass_mark(play, player, career, start + was, start + now, bowling=False)


def career_wickets(play: Play) -> None:
    if not play.context.book.careers:
        return
    for key in bowlers_to_judge(play):
        for career in _careers(play, key):
            was, now = wickets_moved(play, key)
            if career.wickets is not None and was != now:
                start = career.wickets + sum(each.value for each in _earlier_bowling(play, key))
                _pass_mark(
                    play, play.after.bowlers[key].player, career, start + was, start + now, bowling=True
                )


def best_scores(play: Play) -> None:
    if not (play.context.book.careers and (player := play.striker)):
        return
    for career in _careers(play, player.id):
        if not career.score or career.score.value < NOTABLE_SCORE:
            continue
        was, now = runs_moved(play, player.id)
        best = max([career.score, *_earlier_scores(play, player.id)], key=lambda each: each.rank)
        name = ("career", Feat.SCORE, player.id, career.scope.id)
        if was <= best.value < now:
            play.claim(CareerBest((player,), now, Feat.SCORE, career.scope, best), *name)
        elif now <= best.value < was:
            play.withdraw(CareerBest, *name)


def best_bowling(play: Play) -> None:
    """More wickets than ever is a best at once; as many for fewer runs is one only when the innings ends."""
    if not play.context.book.careers:
        return
    closed = play.after.closure is not None
    for key in bowlers_to_judge(play):
        for career in _careers(play, key):
            if not career.bowling or career.bowling.value < NOTABLE_WICKETS - 1:
                continue
            spell, (was, now) = play.after.bowlers[key], wickets_moved(play, key)
            best = max([career.bowling, *_earlier_bowling(play, key)], key=lambda each: each.rank)
            name = ("career", Feat.BOWLING, key, career.scope.id)
            cheaper = closed and best.value == now >= NOTABLE_WICKETS and spell.runs < best.cost
            if was <= best.value < now or cheaper:
                fact = CareerBest((spell.player,), now, Feat.BOWLING, career.scope, best, spell.runs)
                play.claim(fact, *name)
            elif now <= best.value < was:
                play.withdraw(CareerBest, *name)


RULES = (career_runs, career_wickets, best_scores, best_bowling)
