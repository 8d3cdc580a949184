"""Reads a match's competition, season, stage, group and number from the labels that providers give it."""

import re
from datetime import date, timedelta

MAX_DAYS = 7  # that a match can span, with a reserve day

_SEASON = re.compile(r",? ?\b((?:19|20)\d\d)(?:[/-](?:\d\d)?(\d\d))?\b")
_GROUP = re.compile(r"\b(?:Group|Pool) (\w{1,2})\b|\b(\w+) Group\b", re.IGNORECASE)
_NUMBER = re.compile(r"(?:(\d{1,3})(?:st|nd|rd|th) |Match (\d{1,3})\b)")
_ASIDE = re.compile(r" ?\(.*?\)")
_STAGE = re.compile(r"final|qualifier|eliminator|challenger|knock.?out|play.?off|super|round", re.IGNORECASE)


def competition_in(series: str) -> str:
    """The series' name without its season: "The Ashes, 2023" gives "The Ashes"."""
    return _SEASON.sub("", series).strip()


def season_in(series: str) -> str:
    """As "2026" or "2026/27"; empty if the name has none."""
    found = _SEASON.search(series)
    return "/".join(filter(None, found.groups())) if found else ""


def stage_in(title: str) -> str:
    """The stage in a title such as "41st Match, Super Eights, Group 2 (N)"; empty for an ordinary match."""
    parts = (_GROUP.sub("", part).strip() for part in _ASIDE.sub("", title).split(","))
    return next((part for part in parts if _STAGE.search(part)), "")


def group_in(title: str) -> str:
    """The "A" of "Group A" or "Pool A", or the "North" of "North Group"."""
    found = _GROUP.search(title)
    return (found[1] or found[2]) if found else ""


def number_in(title: str) -> int:
    """The 2 of "2nd ODI" or "Match 2"; 0 for "2nd Semi-Final", which is not the series' second match."""
    found = _NUMBER.match(title)
    return int(found[1] or found[2]) if found and not stage_in(title.partition(",")[0]) else 0


def days_between(first: date, last: date) -> tuple[date, ...]:
    """Both included; none if no match could span them."""
    count = (last - first).days + 1
    return tuple(first + timedelta(days=each) for each in range(count)) if count <= MAX_DAYS else ()
