"""Rules for the records of a format or a competition.

Each is told on the ball that passes it, and once more with the finished figure. The mark to beat is the
record book's, or a better one from this same match.
"""

from collections.abc import Iterable

from core.cricket.match import Player
from core.cricket.records import Best, Feat, Records
from core.engine.facts.records import Record
from core.engine.rules.careers import bowlers_to_judge, runs_moved, wickets_moved
from core.engine.rules.partnerships import stand_start, the_pair
from core.engine.rules.rule import Play

MIN_STAND = 50  # a smaller record, for a late wicket, falls too often to be news


def _books(play: Play) -> tuple[Records, ...]:
    books = play.context.book.records
    return books if books and not play.match_format.is_super_over(play.after.number) else ()


def _judge(
    play: Play,
    book: Records,
    feat: Feat,
    who: tuple[Player, ...],
    marks: Iterable[Best],
    was: int,
    now: Best,
    *,
    ended: bool,
    wicket: int = 0,
) -> None:
    best = max(marks, key=lambda each: each.rank)
    name = (feat, book.scope.id, wicket or (who[0].id if who else "side"))
    basis = 0 if book.whole else book.matches
    fact = Record(who, now.value, feat, book.scope, best, basis, ended, wicket, now.cost)
    if ended and now.rank > best.rank:
        play.claim(fact, *name, "final")
    elif was <= best.value < now.value:
        play.claim(fact, *name)
    elif now.value <= best.value < was and now.value < was:
        play.withdraw(Record, *name)
    if not ended and play.claims.standing(play.key(Record, *name, "final")):
        play.withdraw(Record, *name, "final")  # a reprieve: it goes on


def highest_scores(play: Play) -> None:
    if not play.ball:
        return
    after = play.after
    for book in _books(play):
        if not book.score:
            continue
        for player in filter(None, (play.striker, play.ball.non_striker)):
            now = after.batters[player.id].runs
            was = runs_moved(play, player.id)[0] if player is play.ball.batter else now
            if max(was, now) <= book.score.value:
                continue
            rivals = (
                Best(batting.runs, holder=batting.player.name)
                for innings in play.card
                for key, batting in innings.batters.items()
                if innings is not after or key != player.id
            )
            ended = bool(after.closure or after.dismissal_of(player.id))
            _judge(play, book, Feat.SCORE, (player,), (book.score, *rivals), was, Best(now), ended=ended)


def best_bowling(play: Play) -> None:
    """A bowler's runs can only grow, so until the innings ends only more wickets make a record."""
    after, ended = play.after, play.after.closure is not None
    for book in _books(play):
        for key in bowlers_to_judge(play):
            spell, earlier = after.bowlers[key], play.before.bowlers.get(key)
            if not book.bowling or max(spell.wickets, earlier.wickets if earlier else 0) < book.bowling.value:
                continue
            rivals = (
                Best(other.wickets, other.runs, other.player.name)
                for innings in play.card
                for other in innings.bowlers.values()
                if other is not spell
            )
            was, now = wickets_moved(play, key)[0], Best(spell.wickets, spell.runs)
            _judge(play, book, Feat.BOWLING, (spell.player,), (book.bowling, *rivals), was, now, ended=ended)


def highest_stands(play: Play) -> None:
    before, after = play.before, play.after
    for book in _books(play):
        # A late reprieve takes a wicket back, and the stand before it goes on.
        wicket = min(len(before.falls), len(after.falls)) + 1
        start, best = stand_start(after, wicket), book.stands.get(wicket)
        was, now = before.runs - start, after.runs - start
        if not best or max(was, now) <= best.value or best.value < MIN_STAND:
            continue
        if after.wickets < before.wickets:
            play.withdraw(Record, Feat.STAND, book.scope.id, wicket, "final")
        if not (pair := the_pair(play)):
            continue
        rivals = (
            Best(
                (each.falls[wicket - 1] if each.wickets >= wicket else each).runs - stand_start(each, wicket)
            )
            for each in play.card[:-1]
            if each.wickets >= wicket - 1
        )
        ended = bool(after.closure) or after.wickets >= wicket
        _judge(play, book, Feat.STAND, pair, (best, *rivals), was, Best(now), ended=ended, wicket=wicket)


def highest_totals(play: Play) -> None:
    was, after = play.before.runs, play.after
    for book in _books(play):
        if book.total and max(was, after.runs) > book.total.value:
            marks = (book.total, *(Best(each.runs, holder=each.team.name) for each in play.card[:-1]))
            _judge(play, book, Feat.TOTAL, (), marks, was, Best(after.runs), ended=bool(after.closure))


RULES = (highest_scores, best_bowling, highest_stands, highest_totals)
