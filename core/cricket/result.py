"""How a match ended, as data, and the one reader of a result that is given only in words."""

import re
from enum import StrEnum

from msgspec import Struct


class Outcome(StrEnum):
    """The kind of result. A tie stays a tie, as in the record books, whoever won the tiebreak."""

    WON = "won"
    TIE = "tie"
    DRAW = "draw"
    NO_RESULT = "no result"


class Method(StrEnum):
    """The rule that decided a match which was not simply played out."""

    DLS = "DLS"
    VJD = "VJD"
    AWARDED = "awarded"
    FEWER_WICKETS = "lost fewer wickets"
    OTHER = "other"


class Tiebreak(StrEnum):
    """What gave a tied match a winner."""

    SUPER_OVER = "super over"
    BOWL_OUT = "bowl-out"
    BOUNDARY_COUNT = "boundary count"


class MatchResult(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """A finished match's outcome, margin and method. The winner stands beside it, on the status."""

    outcome: Outcome
    by_runs: int = 0
    by_wickets: int = 0
    by_innings: bool = False  # by an innings and `by_runs`
    method: Method | None = None
    tiebreak: Tiebreak | None = None
    postponed: bool = False  # no result for now: it may be listed again


_OUTCOMES = {
    "tie": Outcome.TIE,
    "tied": Outcome.TIE,
    "draw": Outcome.DRAW,
    "drawn": Outcome.DRAW,
    "won": Outcome.WON,
}
_OUTCOME = re.compile(r"\b(tied?|drawn?|won(?! (?:the )?toss))\b")
POSTPONED = re.compile(r"\b(postponed|rescheduled)\b", re.IGNORECASE)
_MARGIN = re.compile(r"\bwon by (?:an )?(inn\w* (?:&|and) )?(\d{1,4}) (run|wicket|wkt)")
_METHODS = {
    Method.DLS: re.compile(r"\b(dls|d/l|duckworth)\b"),
    Method.VJD: re.compile(r"\bvjd\b"),
    Method.AWARDED: re.compile(r"\b(awarded|walkover|forfeit(ed)?|conceded)\b"),
    Method.FEWER_WICKETS: re.compile(r"\bfewer (wicket|wkt)s\b"),
}
_TIEBREAKS = {
    Tiebreak.BOUNDARY_COUNT: re.compile(r"\bboundar(y|ies)\b"),
    Tiebreak.SUPER_OVER: re.compile(r"\b(super|one).over\b"),
    Tiebreak.BOWL_OUT: re.compile(r"\bbowl.?(out|off)\b"),
}


def read_result(summary: str, *, has_winner: bool, otherwise: Outcome = Outcome.NO_RESULT) -> MatchResult:
    """From words such as "Sussex won by an innings and 98 runs". `otherwise` is for words that don't say."""
    words = summary.lower()
    said = _OUTCOME.search(words)  # the first counts: "India won by 5 runs; series drawn"
    outcome = _OUTCOMES[said[1]] if said else Outcome.WON if has_winner else otherwise
    method = next((each for each, pattern in _METHODS.items() if pattern.search(words)), None)
    tiebreak = next((each for each, pattern in _TIEBREAKS.items() if pattern.search(words)), None)
    if tiebreak and outcome in (Outcome.WON, Outcome.TIE):
        settled = has_winner or " won " in words
        return MatchResult(outcome=Outcome.TIE, method=method, tiebreak=tiebreak if settled else None)
    if outcome is Outcome.NO_RESULT and POSTPONED.search(words):
        return MatchResult(outcome=outcome, postponed=True)
    if outcome is not Outcome.WON or not (margin := _MARGIN.search(words)):
        return MatchResult(outcome=outcome, method=method)
    count, in_runs = int(margin[2]), margin[3] == "run"
    return MatchResult(
        outcome=outcome,
        by_runs=count if in_runs else 0,
        by_wickets=0 if in_runs else count,
        by_innings=bool(margin[1]),
        method=method,
    )
