"""A match in the JSON shapes of Cricbuzz's keyed API. It keeps its own figures, apart from the engine."""

from collections import Counter, defaultdict
from typing import NamedTuple

from core.cricket.match import NOT_OUT, Format

FORMATS = {Format.T20: "T20", Format.HUNDRED: "HUN", Format.ONE_DAY: "ODI", Format.MULTI_DAY: "TEST"}
ADVERT = {"header": "Stake now at Bookmaker 1", "ctalabel": "Bet Now", "applink": "http://advert.example/"}
_PROSE = "a wide half-volley, four there for the taking, and nearly out"
_HEADLINES = {"lbw": "Lbw", "caught and bowled": "Caught&Bowled", "run out": "Run Out"}


class Step(NamedTuple):
    """One delivery, and the live score after it."""

    before: list  # notes
    ball: dict
    after: list
    line: dict  # its innings' score
    batters: list
    bowler: dict


def entry(innings, text, *bold, overnum=0, ballnbr=0, event="NONE"):
    spans = [{"id": f"B{n}$", "value": each} for n, each in enumerate(bold)]
    return {
        "commtxt": text,
        "inningsid": innings,
        "overnum": overnum,
        "ballnbr": ballnbr,
        "eventtype": event,
        "batteamscore": 0,
        "commentaryformats": [{"type": "", "value": []}, {"type": "bold", "value": spans}],
    }


def called(player):
    """The commentary's name for a player, which for some is not the one that ESPN or the live score uses."""
    first, _, rest = player.name.partition(" ")
    return f"{first[0]} {rest}" if rest and len(player.name) % 2 and not first.isupper() else named(player)


def named(player):
    return player.name.replace("Mohammed", "Mohammad").replace("Steven", "Steve")


def steps_of(match):
    return [step for innings in match.innings for step in _innings(innings.deliveries, match.fixture.format)]


def _innings(balls, shape):
    figures, total = defaultdict(Counter), Counter()
    for index, ball in enumerate(balls):
        batter, bowler = figures[ball.batter.id], figures["bowling", ball.bowler.id]
        outs = [each for each in ball.dismissals if each.kind not in NOT_OUT]
        total.update(runs=ball.runs, wickets=len(outs))
        batter.update(runs=ball.bat_runs, balls=int(not ball.wides))
        batter.update(fours=int(ball.boundary and ball.bat_runs == 4))
        batter.update(sixes=int(ball.boundary and ball.bat_runs == 6))
        bowler.update(balls=int(ball.legal), runs=ball.bat_runs + ball.wides + ball.no_balls)
        bowler.update(wickets=sum(each.bowler is not None for each in outs))

        number, pair, before = ball.innings, _pair(ball), []
        if not index:
            before.append(entry(number, "B0$", f"{named(pair[0])} and {named(pair[1])} are at the crease."))
        opening = f"{called(ball.bowler)} to {called(ball.batter)}, "
        if outs:
            before.append(entry(number, opening + "B0$ Gone!!", "THATS OUT!!"))
        text, bold = _out(ball, outs[0], figures[outs[0].player.id]) if outs else _outcome(ball)
        over = ball.sequence % 100_000 // 100
        counted = ball.balls + (not ball.legal)
        place = {"overnum": over + (counted - over * shape.balls_per_over) / 10, "ballnbr": counted}
        said = entry(number, opening + text, *bold, **place, event="WICKET" if outs else "NONE")
        if ball.legal and ball.balls % shape.balls_per_over == 0:
            said["oversep"] = {"score": total["runs"], "wickets": total["wickets"]}
            said["ad"] = {"name": ADVERT["header"]}
        coming = [each for later in balls[index + 1 : index + 2] for each in _pair(later) if each not in pair]
        gone = [each.player for each in ball.dismissals]
        yield Step(
            before,
            said,
            [
                entry(number, "B0$", f"{named(each)}, right handed bat, comes to the crease")
                for each in coming
            ],
            {"inningsid": number, "team": ball.team.id, "balls": ball.balls, **total},
            [{"name": named(each), **figures[each.id]} for each in pair if each not in gone],
            {"name": named(ball.bowler), **bowler, "overs": overs(bowler["balls"], shape.balls_per_over)},
        )


def overs(balls, per_over=6):
    return "{}.{}".format(*divmod(balls, per_over))


def _pair(ball):
    return [ball.batter, ball.non_striker]


def _outcome(ball):
    if ball.wides:
        return f"B0$, {_PROSE}", ["wide" if ball.wides == 1 else f"{ball.wides} wides"]
    runs = ball.bat_runs or ball.byes or ball.leg_byes
    words = {0: "no run", 1: "1 run"}.get(runs, f"{runs} runs")
    if ball.boundary or (runs == 4 and not ball.bat_runs):
        words = "FOUR" if runs == 4 else "SIX"
    kind = "byes, " if ball.byes else "leg byes, " if ball.leg_byes else ""
    if ball.no_balls:
        return f"B0$, {kind}{words + ', ' if runs else ''}{_PROSE}", ["no ball"]
    return f"{kind}B0$, {_PROSE}", [words]


def _out(ball, out, figures):
    bowler, fielders = called(ball.bowler), "/".join(out.fielders)
    how = {
        "bowled": f"b {bowler}",
        "caught": f"c {fielders} b {bowler}",
        "caught and bowled": f"c and b {bowler}",
        "stumped": f"st {fielders} b {bowler}",
        "run out": f"run out ({fielders})",
    }.get(out.kind, f"{out.kind} b {bowler}")
    boundaries = " ".join(f"{n}s-{figures[key]}" for n, key in ((4, "fours"), (6, "sixes")) if figures[key])
    card = f"{called(out.player)} {how} {figures['runs']}({figures['balls']})"
    extra = "wide, " if ball.wides else "no ball, " if ball.no_balls else ""
    run = f" {ball.bat_runs} run completed" if ball.bat_runs else ""
    headline = _HEADLINES.get(out.kind, out.kind.title())
    return f"{extra}B0$ {headline}!!{run} {_PROSE} B1$", [
        "out",
        card + (f" [{boundaries}]" if boundaries else ""),
    ]
