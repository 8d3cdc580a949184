"""Scores, overs, batters and bowlers, as a scorer writes them."""

import re
from collections.abc import Sequence
from datetime import date

from bots.wording.language import N_, _, ngettext, pgettext
from bots.wording.names import match_title, proper_name, short_name, team_name
from bots.wording.ordinals import ordinal as ordinal
from core.cricket.match import Batting, Bowling, Closure, Dismissal, Fixture, Format, Score, Toss

DOT = " · "

_MONTHS = (
    *(N_("Jan"), N_("Feb"), N_("Mar"), N_("Apr"), N_("May"), N_("Jun")),
    *(N_("Jul"), N_("Aug"), N_("Sep"), N_("Oct"), N_("Nov"), N_("Dec")),
)
_DISMISSALS = {
    "bowled": N_("bowled"),
    "caught": N_("caught"),
    "caught and bowled": N_("caught and bowled"),
    "lbw": N_("lbw"),
    "stumped": N_("stumped"),
    "hit wicket": N_("hit wicket"),
    "run out": N_("run out"),
    "retired hurt": N_("retired hurt"),
    "retired not out": N_("retired not out"),
    "retired out": N_("retired out"),
    "obstructing the field": N_("obstructing the field"),
    "handled the ball": N_("handled the ball"),
    "hit the ball twice": N_("hit the ball twice"),
    "timed out": N_("timed out"),
    "out": N_("out"),
}


def dotted(*parts: str) -> str:
    return DOT.join(filter(None, parts))


def lines(*parts: str) -> tuple[str, ...]:
    return tuple(filter(None, parts))


def together(names: Sequence[str]) -> str:
    """ "Gill", "Gill and Rahul", or "Gill, Rahul and Iyer"."""
    if len(names) < 2:
        return "".join(names)
    return _("{names} and {last}").format(names=", ".join(names[:-1]), last=names[-1])


def month(when: date) -> str:
    """ "Nov"."""
    return _(_MONTHS[when.month - 1])


def day(when: date) -> str:
    """ "19 Nov 2023"."""
    return _("{day} {month} {year}").format(day=when.day, month=month(when), year=when.year)


def without_controls(text: str) -> str:
    """Strip control characters, with which a name from a feed or a file could steer a terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "", text)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def overs(balls: int, match_format: Format) -> str:
    """ "34.5", or "85b" in The Hundred, which counts balls."""
    if match_format is Format.HUNDRED:
        return pgettext("balls bowled", "{balls}b").format(balls=balls)
    whole, odd = divmod(balls, 6)
    return f"{whole}.{odd}" if odd else str(whole)


def ball_number(ball: int) -> str:
    """ "19.6" for an innings' 120th ball, where `overs` gives "20"."""
    over, of_over = divmod(ball - 1, 6)
    return f"{over}.{of_over + 1}"


def span(balls: int, match_format: Format) -> str:
    """ "35 overs", or "75 balls" in The Hundred."""
    if match_format is Format.HUNDRED:
        return ngettext("{balls} ball", "{balls} balls", balls).format(balls=balls)
    whole, odd = divmod(balls, 6)
    if odd:
        return pgettext("with a part of one", "{overs} overs").format(overs=overs(balls, match_format))
    return ngettext("{overs} over", "{overs} overs", whole).format(overs=whole)


def runs_for(score: Score) -> str:
    """ "243/4", "421/5d", or "240" when all out."""
    match score.closure:
        case Closure.FORFEITED:
            return _("forfeited")
        case Closure.ALL_OUT:
            return str(score.runs)
        case Closure.DECLARED:
            return pgettext("declared", "{runs}/{wickets}d").format(runs=score.runs, wickets=score.wickets)
    return f"{score.runs}/{score.wickets}"


def scoreline(score: Score, match_format: Format) -> str:
    """ "IND 243/4 (34.5)"."""
    team, total, bowled = short_name(score.team), runs_for(score), overs(score.balls, match_format)
    if score.closure is Closure.ALL_OUT:
        line = _("{team} {runs} all out ({overs})").format(team=team, runs=total, overs=bowled)
    else:
        line = f"{team} {total} ({bowled})"
    return _in_super_over(line) if match_format.is_super_over(score.innings) else line


def _in_super_over(score: str) -> str:
    return _("Super over: {score}").format(score=score)


def need(score: Score, *, named: bool = False) -> str:
    """What a chase still needs, or nothing. If `named`, the side is the subject."""
    wanted, left = score.target - score.runs, score.ball_limit - score.balls
    if wanted <= 0 or score.closure:
        return ""
    if left <= 0:
        text = _("{team} need {runs} to win") if named else _("need {runs} to win")
    elif named:
        text = ngettext("{team} need {runs} from {balls} ball", "{team} need {runs} from {balls} balls", left)
    else:
        text = ngettext("need {runs} from {balls} ball", "need {runs} from {balls} balls", left)
    return text.format(team=short_name(score.team), runs=wanted, balls=left)


def lead_words(lead: int | None) -> str:
    if lead is None:
        return ""
    if not lead:
        return _("scores level")
    return (_("lead by {runs}") if lead > 0 else _("trail by {runs}")).format(runs=abs(lead))


def need_or_lead(score: Score, lead: int | None) -> str:
    return need(score) or lead_words(lead)


def totals(scores: tuple[Score, ...], match_format: Format) -> tuple[str, ...]:
    """A whole match: "IND 399/5 (50) · AUS 217 (28.2)", and a line for each super over."""
    if match_format is Format.MULTI_DAY:
        sides: dict[str, list[str]] = {}
        for each in scores:
            sides.setdefault(short_name(each.team), []).append(runs_for(each))
        return lines(dotted(*(f"{side} {' & '.join(made)}" for side, made in sides.items())))
    main = (
        f"{short_name(each.team)} {runs_for(each)} ({overs(each.balls, match_format)})" for each in scores[:2]
    )
    extra = (
        _in_super_over(
            dotted(*(f"{short_name(each.team)} {runs_for(each)}" for each in scores[first : first + 2]))
        )
        for first in range(2, len(scores), 2)
    )
    return lines(dotted(*main), *extra)


def made(batting: Batting, *, not_out: bool = False) -> str:
    return f"{batting.runs}{'*' * not_out} ({batting.balls})"


def not_out(batters: tuple[Batting, ...]) -> str:
    """ "Gill 84*, Rahul 12*"."""
    ordered = sorted(batters, key=lambda each: -each.runs)
    return ", ".join(f"{each.player.short} {each.runs}*" for each in ordered)


def run_rate(runs: int, balls: int, match_format: Format, digits: int = 2) -> str:
    """Runs an over, or a ball in The Hundred. Empty if there are no balls."""
    per = 1 if match_format is Format.HUNDRED else match_format.balls_per_over
    return f"{runs * per / balls:.{digits}f}" if balls > 0 else ""


def took(bowling: Bowling, match_format: Format) -> str:
    return f"{bowling.wickets}/{bowling.runs} ({overs(bowling.balls, match_format)})"


def how_out(dismissal: Dismissal) -> str:
    """ "c Carey b Green". A kind of dismissal that is not known here is shown as the source spells it."""
    bowler = dismissal.bowler.short if dismissal.bowler else ""
    fielder = "/".join(filter(None, dismissal.fielders))
    match dismissal.kind:
        case "bowled" if bowler:
            text = _("b {bowler}")
        case "caught and bowled" if bowler:
            text = _("c & b {bowler}")
        case "caught" if fielder:
            text = _("c {fielder} b {bowler}") if bowler else _("c {fielder}")
        case "stumped" if fielder:
            text = _("st {fielder} b {bowler}") if bowler else _("st {fielder}")
        case "run out" if fielder:
            text = _("run out ({fielder})")
        case kind:
            how = _(_DISMISSALS[kind]) if kind in _DISMISSALS else kind
            return (_("{how} b {bowler}").format(how=how, bowler=bowler) if bowler else how).strip()
    return text.format(bowler=bowler, fielder=fielder)


def toss_words(toss: Toss) -> str:
    if toss.bats:
        return _("{team} won the toss and chose to bat").format(team=team_name(toss.winner))
    return _("{team} won the toss and chose to bowl").format(team=team_name(toss.winner))


def against(first: str, second: str) -> str:
    """ "India v Australia"."""
    return _("{first} v {second}").format(first=first, second=second)


def versus(fixture: Fixture) -> str:
    return against(team_name(fixture.teams[0]), team_name(fixture.teams[1]))


def short_versus(fixture: Fixture) -> str:
    return against(short_name(fixture.teams[0]), short_name(fixture.teams[1]))


def occasion(fixture: Fixture) -> str:
    """ "2nd ODI, Indore"."""
    return ", ".join(
        lines(match_title(fixture) or proper_name(fixture.series), proper_name(fixture.city or fixture.venue))
    )
