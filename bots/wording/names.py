"""The names of sides, competitions, places and matches, which feeds give in English.

A catalogue lists those that its language has words for. Any other is shown as the feed spells it.
"""

import re
from functools import cache, lru_cache

from bots.wording.language import NAME, SHORT_NAME, _, current_language, glossary, pgettext
from bots.wording.ordinals import ordinal
from core.cricket.match import Fixture, Format, Team
from core.identity import well_known
from core.identity.teams import Level, SideName, name_key, take_apart

_NUMBERED = re.compile(r"(\d{1,3})(?:st|nd|rd|th) (.+)")
_LABELLED = re.compile(r"(.+) ([A-Z]|\d[\d/-]*|\(.*\))")
_OFFICIAL = re.compile(r"(?:ICC )?(?:Men's |(Women's ))?(.+)")
_TOUR = re.compile(r"(.+) tour of (.+)", re.IGNORECASE)
_INTERNATIONALS = {Format.MULTI_DAY: "Test", Format.ONE_DAY: "ODI", Format.T20: "T20I"}


def team_name(team: Team) -> str:
    return proper_name(team.name)


def short_name(team: Team) -> str:
    """For a scoreline: "IND", or what the language has instead."""
    return _short_name(team.name, current_language()) or team.short


def proper_name(english: str) -> str:
    """Such as "India Women", "Asia Cup", "Indore" or "12th Match, Group A"."""
    language = current_language()
    return _proper_name(english, language) if glossary(NAME, language) else english


def match_title(fixture: Fixture) -> str:
    """Such as "2nd ODI". The record's "Match 2" is put as fans and live feeds have it."""
    if fixture.series_id or fixture.title != f"Match {fixture.number}":  # only a live feed gives that id
        return proper_name(fixture.title)
    # A tournament numbers its matches whatever their format, and Tests are hardly ever played in one.
    of_a_series = fixture.format is Format.MULTI_DAY or _TOUR.fullmatch(fixture.series)
    kind = _INTERNATIONALS.get(fixture.format) if fixture.international and of_a_series else None
    return _nth(fixture.number, proper_name(kind or "Match"))


def _nth(number: int, match: str) -> str:
    return pgettext("2nd ODI", "{nth} {match}").format(nth=ordinal(number), match=match)


@lru_cache(maxsize=4096)
def _short_name(english: str, language: str) -> str:
    if not glossary(NAME, language):
        return ""
    side = take_apart(english)
    senior = _listed(side.senior, SHORT_NAME, language) or _listed(side.senior, NAME, language)
    return senior and _with_level(senior, side)


@lru_cache(maxsize=4096)
def _proper_name(english: str, language: str) -> str:
    return _listed(english, NAME, language) or ", ".join(
        _translated(each, language) or each for each in english.split(", ")
    )


def _translated(english: str, language: str) -> str:
    """Empty unless its main words are listed, so that no name is left half in one language."""
    if whole := _listed(english, NAME, language):
        return whole
    side = take_apart(english)
    if side.senior != english and name_key(side.senior) in _spellings():
        senior = _listed(side.senior, NAME, language)
        return senior and _with_level(senior, side)
    if (found := _OFFICIAL.fullmatch(english)) and (name := _listed(found[2], NAME, language)):
        return _("Women's {competition}").format(competition=name) if found[1] else name
    if (found := _LABELLED.fullmatch(english)) and (name := _translated(found[1], language)):
        return pgettext("Group A, Qualifier 1", "{name} {label}").format(name=name, label=found[2])
    if (found := _NUMBERED.fullmatch(english)) and (name := _translated(found[2], language)):
        return _nth(int(found[1]), name)
    if (found := _TOUR.fullmatch(english)) and all(
        sides := [_translated(it, language) for it in found.groups()]
    ):
        return _("{team} tour of {host}").format(team=sides[0], host=sides[1])
    return ""


def _with_level(senior: str, side: SideName) -> str:
    if side.level is not Level.SENIOR:
        senior = (_("{team} A") if side.level is Level.A else _("{team} Under-19s")).format(team=senior)
    return _("{team} Women").format(team=senior) if side.women else senior


def _listed(english: str, context: str, language: str) -> str:
    names, key = _by_key(context, language), name_key(english)
    return names.get(key) or names.get(_spellings().get(key, ""), "")


@cache
def _by_key(context: str, language: str) -> dict[str, str]:
    return {name_key(english): own for english, own in glossary(context, language).items()}


@cache
def _spellings() -> dict[str, str]:
    """For each name of a well-known side or competition, the key of its usual one."""
    usual = {name: each.name for each in well_known.contests() for name in each.spelt}
    usual |= {name: each.name for each in well_known.sides() for name in (each.name, *each.spelt, *each.was)}
    return {name_key(name): name_key(each) for name, each in usual.items()}
