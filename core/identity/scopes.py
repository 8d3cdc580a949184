"""Which records and careers a match counts towards."""

import re
from functools import cache

from core.cricket.match import Fixture, Format
from core.cricket.records import Scope
from core.identity import well_known
from core.identity.teams import GENDER, Level, name_key, take_apart
from core.identity.topics import Competition, competition_of

# Cricsheet's classes for matches between countries that have no official status.
_UNOFFICIAL = frozenset({"IT20", "ODM", "MDM"})
_INTERNATIONAL = {Format.MULTI_DAY: "Test", Format.ONE_DAY: "ODI", Format.T20: "T20I"}
_SHAPES = {
    Format.MULTI_DAY: "multi-day",
    Format.ONE_DAY: "one-day",
    Format.T20: "T20",
    Format.HUNDRED: "100-ball",
}
_IN_TWO_FORMATS = "asia-cup"
_OTHER = "other"
_TYPED = {
    Format.MULTI_DAY: re.compile(r"w?tests?(match(es)?|cricket)?"),
    Format.ONE_DAY: re.compile(r"w?odis?|oneday(internationals?)?"),
    Format.T20: re.compile(r"w?(t20|twenty20)(is?|internationals?)"),
}


def scopes_of(fixture: Fixture, match_type: str = "") -> tuple[Scope, ...]:
    """Its international format and its competition, the wider first; failing both, a catch-all."""
    scopes = []
    senior = all(take_apart(team.name).level is Level.SENIOR for team in fixture.teams)
    official = fixture.international and senior and match_type.upper() not in _UNOFFICIAL
    if official and fixture.format in _INTERNATIONAL:
        scopes.append(international(fixture.format, fixture.women))
    if (competition := competition_of(fixture)) and not _is_partial(competition, fixture):
        scopes.append(contest(competition, fixture.format))
    return tuple(scopes) or (_other(fixture.format, fixture.women),)


def _is_partial(competition: Competition, fixture: Fixture) -> bool:
    """Whether the name fits only some of the competition's matches, so that its records would mislead."""
    if competition.id.removesuffix("-women") in ("ashes", "border-gavaskar-trophy"):
        return fixture.women or fixture.format is not Format.MULTI_DAY
    return competition.id == "world-test-championship"


def is_news(scope: Scope) -> bool:
    """The catch-all mixes unrelated matches, so it has careers to look up but no records."""
    return not scope.id.startswith(f"{_OTHER}:")


def international_named(typed: str) -> Format | None:
    """The international format that "ODIs", "WT20I" or "women's Test" names, whatever the gender."""
    key = name_key(GENDER.sub("", typed))
    return next((match_format for match_format, pattern in _TYPED.items() if pattern.fullmatch(key)), None)


@cache
def international(match_format: Format, women: bool) -> Scope:
    name = _INTERNATIONAL[match_format]
    if women:
        return Scope(f"{name.lower()}-women", f"women's {name}", f"women's {name}s")
    return Scope(name.lower(), name, f"{name}s")


@cache
def contest(competition: Competition, match_format: Format) -> Scope:
    called = next((each.called for each in well_known.contests() if each.id == competition.id), ())
    if called and called[0].isupper() and called[0].endswith("L"):  # leagues go by their initials
        name = called[0]
    else:
        name = competition.name.replace("Cricket World Cup", "World Cup").removeprefix("The ")
    if competition.id.startswith(_IN_TWO_FORMATS):
        name = f"{_SHAPES[match_format]} {name}"
    return Scope(f"{competition.id}:{match_format}", name, f"{name} matches")


@cache
def _other(match_format: Format, women: bool) -> Scope:
    name = "other " + "women's " * women + _SHAPES[match_format]
    return Scope(f"{_OTHER}:{match_format}{'-women' * women}", name, f"{name} matches")
