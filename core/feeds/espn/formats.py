"""A listed match's format: as its class states it or, failing that, from other evidence. Never a default."""

import re

from core.cricket.match import Format
from core.feeds.espn import schema

_HUNDRED_LEAGUES = {"19601", "21376"}
_WORDS = {
    Format.T20: re.compile(r"\b(i?t20i?|twenty20)\b", re.IGNORECASE),
    Format.ONE_DAY: re.compile(r"\b(odi|list a|one.day)\b", re.IGNORECASE),
    Format.MULTI_DAY: re.compile(r"\b(test|first.class)\b", re.IGNORECASE),
}
_INTERNATIONAL_CLASSES = {"1": Format.MULTI_DAY, "2": Format.ONE_DAY, "3": Format.T20, "10": Format.T20}
_GENERAL_CLASSES = {
    "4": Format.MULTI_DAY,
    "5": Format.ONE_DAY,
    "6": Format.T20,
    "11": Format.MULTI_DAY,
    "17": Format.T20,
}
_OVERS_LIMIT = re.compile(r"\([\d.]+/(\d{1,3})(?:\.\d)? ov")
_DAY = re.compile(r"\bDay [1-9]\b")
_INTERNATIONAL = re.compile(r"\b(Test|ODI|T20I)\b")
_UNOFFICIAL = re.compile(r"\b(youth|unofficial|warm.up)\b", re.IGNORECASE)


def format_of(contest: schema.Competition, league: schema.League, league_id: str) -> Format | None:
    grade = contest.grade
    if league_id in _HUNDRED_LEAGUES:
        return Format.HUNDRED
    return (
        _named(grade.event_type, grade.general_class_card, grade.name)
        or _INTERNATIONAL_CLASSES.get(str(grade.international_class_id))
        or _GENERAL_CLASSES.get(str(grade.general_class_id))
        or _named(contest.description)
        or _shown_by_play(contest)
        or _named(league.name)
    )


def is_international(contest: schema.Competition) -> bool:
    if stated := str(contest.grade.international_class_id):
        return stated != "0"
    return bool(_INTERNATIONAL.search(contest.description)) and not _UNOFFICIAL.search(contest.description)


def _named(*labels: str) -> Format | None:
    for label in labels:
        named = [match_format for match_format, words in _WORDS.items() if words.search(label)]
        if len(named) == 1:
            return named[0]
    return None


def _shown_by_play(contest: schema.Competition) -> Format | None:
    limits = [int(each) for side in contest.competitors for each in _OVERS_LIMIT.findall(side.score)]
    # Rain can cut a one-day match to any length, but seldom to 20 overs and never to fewer.
    if limits:
        return Format.ONE_DAY if max(limits) > 20 else Format.T20
    overs = [line.overs for side in contest.competitors for line in side.linescores]
    numbered_days = contest.status and _DAY.search(contest.status.session)
    return Format.MULTI_DAY if numbered_days or max(overs, default=0) > 60 else None
