"""An innings in play, for /score and the pinned card: who is in, the rates, the stand and the last balls."""

from itertools import groupby

from msgspec.structs import replace

from bots.wording import figures as fig
from bots.wording.figures import dotted, lines
from bots.wording.language import _, pgettext
from core.cricket.match import NOT_OUT, Batting, Delivery, Format, Player
from core.cricket.scorecard import Innings, at_the_crease
from core.engine.state import MatchState
from core.identity.short_names import short_names


def in_play_lines(state: MatchState, innings: Innings) -> tuple[str, ...]:
    match_format, players = state.fixture.format, short_names(state.fixture, state.lineups, state.card)
    batters = ", ".join(
        f"{players[each.player.id].short} {fig.made(each, not_out=True)}" for each in at_the_crease(innings)
    )
    bowling = innings.bowlers.get(innings.bowler)
    bowler = f"{players[bowling.player.id].short} {fig.took(bowling, match_format)}" if bowling else ""
    return lines(
        dotted(batters, bowler),
        dotted(*_rates(innings, match_format), _stand(innings)),
        _last_wicket(innings, players),
        _last_balls([each for each in state.window.balls if each.innings == innings.number])
        if innings.bowler
        else "",
    )


def named_at_the_crease(state: MatchState, innings: Innings) -> tuple[Batting, ...]:
    players = short_names(state.fixture, state.lineups, state.card)
    return tuple(replace(each, player=players[each.player.id]) for each in at_the_crease(innings))


def _rates(innings: Innings, match_format: Format) -> tuple[str, str]:
    so_far = fig.run_rate(innings.runs, innings.balls, match_format)
    wanted, left = innings.target - innings.runs, innings.ball_limit - innings.balls
    required = fig.run_rate(wanted, left, match_format) if wanted > 0 else ""
    words = _("Runs a ball {rate}") if match_format is Format.HUNDRED else _("Run rate {rate}")
    return so_far and words.format(rate=so_far), required and _("required {rate}").format(rate=required)


def _stand(innings: Innings) -> str:
    last = innings.falls[-1] if innings.falls else None
    # Where a wicket was seen only in the total, the score at which it fell is not known.
    if len(innings.crease) < 2 or (last and not last.dismissal):
        return ""
    runs, balls = innings.runs - (last.runs if last else 0), innings.balls - (last.balls if last else 0)
    return _("stand {runs} ({balls})").format(runs=runs, balls=balls)


def _last_wicket(innings: Innings, players: dict[str, Player]) -> str:
    if not (innings.falls and (out := innings.falls[-1].dismissal)):
        return ""
    bowler = out.bowler and players.get(out.bowler.id, out.bowler)
    return _("Last wicket: {player} {how_out} {score}, at {total}").format(
        player=players[out.player.id].short,
        how_out=fig.how_out(replace(out, bowler=bowler)),
        score=fig.made(innings.batters[out.player.id]),
        total=f"{innings.falls[-1].runs}/{innings.wickets}",
    )


def _last_balls(balls: list[Delivery]) -> str:
    """The latest over, and the one before it."""
    overs = [
        " ".join(map(_mark, over)) for _number, over in groupby(balls, lambda ball: ball.sequence // 100)
    ]
    return _("Last balls: {marks}").format(marks=" | ".join(overs[-2:])) if overs else ""


def _mark(ball: Delivery) -> str:
    if any(each.kind not in NOT_OUT for each in ball.dismissals):
        return pgettext("a ball that took a wicket", "W")
    if ball.wides:
        return pgettext("wides", "{runs}wd").format(runs=ball.runs)
    if ball.no_balls:
        return pgettext("no-balls", "{runs}nb").format(runs=ball.runs)
    if ball.leg_byes:
        return pgettext("leg byes", "{runs}lb").format(runs=ball.runs)
    if ball.byes:
        return pgettext("byes", "{runs}b").format(runs=ball.runs)
    return str(ball.runs) if ball.runs else "•"
