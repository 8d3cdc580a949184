"""Rules for century stands and collapses."""

from core.cricket.match import Format, Player
from core.cricket.scorecard import Innings
from core.engine.facts.partnerships import Collapse, Partnership
from core.engine.rules.rule import Play

CENTURY = 100
COLLAPSE_WICKETS = 4
COLLAPSE_RUNS = {Format.T20: 10, Format.HUNDRED: 10, Format.ONE_DAY: 15, Format.MULTI_DAY: 15}
# Wickets tumble as a matter of course among the tail, and in the slog.
COLLAPSE_BY_WICKET = 7
SLOG_BALLS = 18


def stand_start(innings: Innings, wicket: int) -> int:
    """The total when the stand for that wicket began."""
    return innings.falls[wicket - 2].runs if wicket > 1 else 0


def the_pair(play: Play) -> tuple[Player, ...]:
    """The two at the crease, in batting order, if they alone have made the runs since the last wicket."""
    ball, falls, batters = play.ball, play.before.falls, play.after.batters
    if not ball or len(batters) != len(falls) + 2:
        return ()
    # A wicket that only the total showed fell at a score that nobody knows.
    if not all(each.dismissal for each in play.after.falls) or len(play.after.falls) < len(falls):
        return ()
    named = (ball.batter.id, ball.non_striker.id) if ball.non_striker else play.before.crease
    pair = tuple(each.player for key, each in batters.items() if key in named)
    return pair if len(pair) == 2 else ()


def century_stands(play: Play) -> None:
    wicket = len(play.before.falls) + 1
    start = stand_start(play.before, wicket)
    had, has = (play.before.runs - start) // CENTURY, (play.after.runs - start) // CENTURY
    if has > had >= 0 and (pair := the_pair(play)):
        play.claim(Partnership(pair, has * CENTURY, wicket), wicket, has * CENTURY)
    elif has < had:
        play.withdraw(Partnership, wicket, had * CENTURY)


def collapses(play: Play) -> None:
    if play.after.falls is play.before.falls:
        return
    was, now = _collapse(play.before, play.match_format), _collapse(play.after, play.match_format)
    if now and not was:
        play.claim(now)
    elif was and not now:
        play.withdraw(Collapse)


def _collapse(innings: Innings, match_format: Format) -> Collapse | None:
    """The first collapse of the innings."""
    falls = innings.falls[:COLLAPSE_BY_WICKET]
    for first, last in zip(falls, falls[COLLAPSE_WICKETS - 1 :], strict=False):
        slog = 0 < innings.ball_limit <= last.balls + SLOG_BALLS
        if (
            first.dismissal
            and last.dismissal
            and not slog
            and last.runs - first.runs <= COLLAPSE_RUNS[match_format]
        ):
            return Collapse(COLLAPSE_WICKETS, last.runs - first.runs)
    return None


RULES = (century_stands, collapses)
