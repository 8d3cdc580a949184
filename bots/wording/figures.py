"""Scores, overs, batters and bowlers, as a scorer writes them."""

import re
from datetime import date

from core.cricket.match import Batting, Bowling, Closure, Dismissal, Fixture, Format, Score, Toss

DOT = " · "


def dotted(*parts: str) -> str:
    return DOT.join(filter(None, parts))


def lines(*parts: str) -> tuple[str, ...]:
    return tuple(filter(None, parts))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def ordinal(number: int) -> str:
    ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def day(when: date) -> str:
    return f"{when.day} {when:%b %Y}"


def without_controls(text: str) -> str:
    """A name from a feed or a file must not steer the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "", text)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def overs(balls: int, match_format: Format) -> str:
    """ "34.5", or "85b" in The Hundred, which counts balls."""
    if match_format is Format.HUNDRED:
        return f"{balls}b"
    whole, odd = divmod(balls, 6)
    return f"{whole}.{odd}" if odd else str(whole)


def span(balls: int, match_format: Format) -> str:
    """ "35 overs", or "75 balls" in The Hundred."""
    if match_format is Format.HUNDRED:
        return counted(balls, "ball")
    return "1 over" if balls == 6 else f"{overs(balls, match_format)} overs"


def runs_for(score: Score) -> str:
    """ "243/4", "421/5d", or "240" when all out."""
    if score.closure is Closure.FORFEITED:
        return "forfeited"
    if score.closure is Closure.ALL_OUT:
        return str(score.runs)
    return f"{score.runs}/{score.wickets}{'d' * (score.closure is Closure.DECLARED)}"


def scoreline(score: Score, match_format: Format) -> str:
    """ "IND 243/4 (34.5)"."""
    all_out = " all out" * (score.closure is Closure.ALL_OUT)
    line = f"{score.team.short} {runs_for(score)}{all_out} ({overs(score.balls, match_format)})"
    return f"Super over: {line}" if match_format.is_super_over(score.innings) else line


def need(score: Score) -> str:
    """What a chase still needs, or nothing."""
    wanted = score.target - score.runs
    if wanted <= 0 or score.closure:
        return ""
    left = score.ball_limit - score.balls
    return f"need {wanted} from {counted(left, 'ball')}" if left > 0 else f"need {wanted} to win"


def lead_words(lead: int | None) -> str:
    if lead is None:
        return ""
    return f"{'lead' if lead > 0 else 'trail'} by {abs(lead)}" if lead else "scores level"


def need_or_lead(score: Score, lead: int | None) -> str:
    return need(score) or lead_words(lead)


def totals(scores: tuple[Score, ...], match_format: Format) -> tuple[str, ...]:
    """A whole match: "IND 399/5 (50) · AUS 217 (28.2)", and a line for each super over."""
    if match_format is Format.MULTI_DAY:
        sides: dict[str, list[str]] = {}
        for each in scores:
            sides.setdefault(each.team.short, []).append(runs_for(each))
        return lines(dotted(*(f"{side} {' & '.join(made)}" for side, made in sides.items())))
    main = (f"{each.team.short} {runs_for(each)} ({overs(each.balls, match_format)})" for each in scores[:2])
    extra = (
        "Super over: "
        + dotted(*(f"{each.team.short} {runs_for(each)}" for each in scores[first : first + 2]))
        for first in range(2, len(scores), 2)
    )
    return lines(dotted(*main), *extra)


def made(batting: Batting) -> str:
    return f"{batting.runs} ({batting.balls})"


def not_out(batters: tuple[Batting, ...]) -> str:
    """ "Gill 84*, Rahul 12*"."""
    ordered = sorted(batters, key=lambda each: -each.runs)
    return ", ".join(f"{each.player.short} {each.runs}*" for each in ordered)


def took(bowling: Bowling, match_format: Format) -> str:
    return f"{bowling.wickets}/{bowling.runs} ({overs(bowling.balls, match_format)})"


def how_out(dismissal: Dismissal) -> str:
    """ "c Carey b Green"."""
    bowler = dismissal.bowler.short if dismissal.bowler else ""
    by = f"b {bowler}" if bowler else ""
    fielder = "/".join(filter(None, dismissal.fielders))
    match dismissal.kind:
        case "bowled":
            return by or "bowled"
        case "caught and bowled":
            return f"c & {by}" if by else "caught and bowled"
        case "caught" | "stumped" if fielder:
            return f"{'c' if dismissal.kind == 'caught' else 'st'} {fielder} {by}".strip()
        case "run out" if fielder:
            return f"run out ({fielder})"
    return f"{dismissal.kind} {by}".strip()


def toss_words(toss: Toss) -> str:
    return f"{toss.winner.name} won the toss and chose to {'bat' if toss.bats else 'bowl'}"


def versus(fixture: Fixture) -> str:
    return " v ".join(team.name for team in fixture.teams)


def short_versus(fixture: Fixture) -> str:
    return " v ".join(team.short for team in fixture.teams)


def occasion(fixture: Fixture) -> str:
    """ "2nd ODI, Indore"."""
    return ", ".join(lines(fixture.title or fixture.series, fixture.city or fixture.venue))
