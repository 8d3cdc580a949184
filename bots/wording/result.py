"""How a match ended."""

import re

from bots.wording.figures import toss_words
from bots.wording.language import N_, _, current_language, ngettext
from bots.wording.names import team_name
from core.cricket.match import Status, Team, Toss
from core.cricket.result import POSTPONED, MatchResult, Method, Outcome, Tiebreak
from core.identity.teams import make_team
from storage.bot.preferences import ENGLISH

# What feeds say beyond the result's data.
_BALLS_LEFT = re.compile(r"\b(\d{1,3}) ?(?:b|balls?) (?:rem|left)")
_RAIN = re.compile(r"\brain\b")
_TOSS = re.compile(
    r"(.+?) (?:opt(?:ed)? to|won (?:the )?toss (?:&|and)(?: (?:chose|elected) to)?) (bat|bowl|field)\w*",
    re.IGNORECASE,
)
_UNDECIDED = {
    Outcome.TIE: N_("Match tied"),
    Outcome.DRAW: N_("Match drawn"),
    Outcome.NO_RESULT: N_("No result"),
}
_METHODS = {
    Method.DLS: N_("{result} (DLS)"),
    Method.VJD: N_("{result} (VJD)"),
    Method.AWARDED: N_("{result} (awarded)"),
    Method.FEWER_WICKETS: N_("{result} (lost fewer wickets)"),
}
_TIEBREAKS = {
    Tiebreak.SUPER_OVER: N_("{tied}; {team} won the super over"),
    Tiebreak.BOWL_OUT: N_("{tied}; {team} won the bowl-out"),
    Tiebreak.BOUNDARY_COUNT: N_("{tied}; {team} won on boundary count"),
}


def match_over() -> str:
    """For a result that the source has not yet given."""
    return _("Match over")


def status_words(status: Status) -> str:
    """The result or, before there is one, the source's remark. One that is not understood is for English."""
    if status.result:
        return result_words(status.result, status.winner, status.summary)
    return status.summary if current_language() == ENGLISH else _remark(status.summary)


def _remark(summary: str) -> str:
    if found := _TOSS.fullmatch(summary):
        return toss_words(Toss(make_team(found[1]), bats=found[2].lower() == "bat"))
    return _("Match postponed") if POSTPONED.search(summary) else ""


def result_words(result: MatchResult, winner: Team | None, summary: str) -> str:
    """An English chat gets the source's `summary`, which can say more than is understood of it."""
    if current_language() == ENGLISH or not (summary or winner):
        return summary
    if result.outcome is Outcome.NO_RESULT and not result.postponed:
        return _no_result(summary.lower())
    if not (words := from_data(result, winner)):
        return summary
    if left := _BALLS_LEFT.search(summary):
        count = int(left[1])
        text = ngettext("{result} ({balls} ball left)", "{result} ({balls} balls left)", count)
        return text.format(result=words, balls=count)
    return words


def _no_result(summary: str) -> str:
    if "without a ball" in summary:
        words = _("Match abandoned without a ball bowled")
    else:
        words = _("Match abandoned") if "abandoned" in summary or "cancelled" in summary else _("No result")
    return _("{result}, due to rain").format(result=words) if _RAIN.search(summary) else words


def from_data(result: MatchResult, winner: Team | None) -> str:
    """ "India won by 99 runs (DLS)". Empty for a win whose winner is not known."""
    if result.postponed:
        return _("Match postponed")
    if result.outcome is not Outcome.WON:
        text = _(_UNDECIDED[result.outcome])
    elif winner:
        text = _won(result, winner)
    else:
        return ""
    if result.method in _METHODS:
        text = _(_METHODS[result.method]).format(result=text)
    if result.tiebreak and winner:
        return _(_TIEBREAKS[result.tiebreak]).format(tied=text, team=team_name(winner))
    return text


def _won(result: MatchResult, winner: Team) -> str:
    count = result.by_wickets or result.by_runs
    if not count:
        text = _("{team} won")
    elif result.by_wickets:
        text = ngettext("{team} won by {count} wicket", "{team} won by {count} wickets", count)
    elif result.by_innings:
        text = ngettext(
            "{team} won by an innings and {count} run", "{team} won by an innings and {count} runs", count
        )
    else:
        text = ngettext("{team} won by {count} run", "{team} won by {count} runs", count)
    return text.format(team=team_name(winner), count=count)
