"""Which records and careers a match counts towards."""

import re
from enum import Enum, auto
from functools import cache
from itertools import product
from typing import NamedTuple

from core.cricket.match import Fixture, Format
from core.cricket.records import Scope
from core.identity import well_known
from core.identity.teams import GENDER, Level, name_key, take_apart
from core.identity.topics import TEST_CHAMPIONSHIP, Competition, competition_of, edition

# Cricsheet's classes for matches between countries that have no official status.
_UNOFFICIAL = frozenset({"IT20", "ODM", "MDM"})
_INTERNATIONAL = {Format.MULTI_DAY: "Test", Format.ONE_DAY: "ODI", Format.T20: "T20I"}
_IN_TWO_FORMATS = "asia-cup"
_OTHER = "other"
_TYPED = {
    Format.MULTI_DAY: re.compile(r"w?tests?(match(es)?|cricket)?"),
    Format.ONE_DAY: re.compile(r"w?odis?|oneday(internationals?)?"),
    Format.T20: re.compile(r"w?(t20|twenty20)(is?|internationals?)"),
}


class ScopeKind(Enum):
    """An international format, a well-known competition, or all other matches of a format."""

    INTERNATIONAL = auto()
    COMPETITION = auto()
    OTHER = auto()


class ScopeParts(NamedTuple):
    """What a scope's id stands for, from which its name can be put in any language."""

    kind: ScopeKind
    format: Format
    women: bool  # for a competition, only if its name does not say so itself
    name: str  # a proper name, with no word of gender or format added: "ODI", "IPL", "Asia Cup"
    in_two_formats: bool = False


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
    return competition.id == TEST_CHAMPIONSHIP


def has_records(scope: Scope) -> bool:
    """The catch-all mixes unrelated matches, so no record or career mark in it is announced."""
    return not scope.id.startswith(f"{_OTHER}:")


def international_named(typed: str) -> Format | None:
    """The international format that "ODIs", "WT20I" or "women's Test" names, whatever the gender."""
    key = name_key(GENDER.sub("", typed))
    return next((match_format for match_format, pattern in _TYPED.items() if pattern.fullmatch(key)), None)


def international(match_format: Format, women: bool) -> Scope:
    return scope_with_id(_INTERNATIONAL[match_format].lower() + "-women" * women)


def contest(competition: Competition, match_format: Format) -> Scope:
    return scope_with_id(f"{competition.id}:{match_format}")


def _other(match_format: Format, women: bool) -> Scope:
    return scope_with_id(f"{_OTHER}:{match_format}{'-women' * women}")


@cache
def scope_with_id(key: str) -> Scope:
    if not (parts := parts_of(key)):
        return Scope(key, key)
    if parts.kind is ScopeKind.INTERNATIONAL:
        name = "women's " * parts.women + parts.name
        return Scope(key, name, f"{name}s")
    name = "Women's " * parts.women + parts.name
    return Scope(key, name, f"{name} matches")


def parts_of(key: str) -> ScopeParts | None:
    """None for the id of a competition that is no longer in the directory."""
    return _all_parts().get(key)


@cache
def _all_parts() -> dict[str, ScopeParts]:
    parts = {}
    for match_format, women in product(Format, (False, True)):
        ending = "-women" * women
        parts[f"{_OTHER}:{match_format}{ending}"] = ScopeParts(ScopeKind.OTHER, match_format, women, _OTHER)
        if name := _INTERNATIONAL.get(match_format):
            parts[name.lower() + ending] = ScopeParts(ScopeKind.INTERNATIONAL, match_format, women, name)
        for each in well_known.contests():
            key = edition(each, women).id
            if key in (each.id, f"{each.id}-women"):  # not the WPL, when it is the IPL's turn
                parts[f"{key}:{match_format}"] = ScopeParts(
                    ScopeKind.COMPETITION,
                    match_format,
                    key != each.id,
                    _short_name(each, initials=key == each.id),
                    each.id == _IN_TWO_FORMATS,
                )
    return parts


def _short_name(competition: well_known.Contest, *, initials: bool) -> str:
    called = competition.called[0] if competition.called else ""
    if initials and called.isupper() and called.endswith("L"):  # leagues go by their initials
        return called
    return competition.name.replace("Cricket World Cup", "World Cup").removeprefix("The ")
