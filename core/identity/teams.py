"""One id for each side, however a source spells it."""

import re
import unicodedata
from enum import Enum
from functools import cache, lru_cache
from typing import NamedTuple

from core.cricket.match import Team
from core.identity import well_known

GENDER = re.compile(r"\s*\(?\b(wo)?men(?:['’]?s)?\b\)?", re.IGNORECASE)
INDIC = "\u0900-\u0963\u0970-\u0dff"  # South Asia's scripts, whose vowel signs `\w` does not match
LETTER = rf"(?:[^\W_]|[{INDIC}])"
_WORD = re.compile(rf"{LETTER}+")
_LEVEL = re.compile(r"\s+(?:(?P<second>['\"]?A['\"]?)|(?:Under|U)[- ]?19s?)$", re.IGNORECASE)


class Level(Enum):
    """Which of a country's teams it is. The values end its name, and its id or short form."""

    SENIOR = ("", "")
    A = (" A", "-A")
    UNDER_19 = (" Under-19s", "-U19")


class SideName(NamedTuple):
    """A side's name taken apart: "India Women Under-19s" is India, under 19, women."""

    senior: str
    level: Level = Level.SENIOR
    women: bool = False

    @property
    def team(self) -> Team:
        return make_team(self.senior + self.level.value[0], women=self.women)


def slug(text: str) -> str:
    """Lower-case words joined by hyphens, with no accents or punctuation."""
    if not text.isascii():
        text = "".join(
            each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each)
        )
    return "-".join(_WORD.findall(text.casefold().replace("'", "").replace("’", "")))


def is_to_be_decided(team: Team) -> bool:
    """A play-off is listed before its sides are known."""
    return team.id.removesuffix("-women") in ("tba", "tbc", "tbd")


def name_key(text: str) -> str:
    """What is left of a name when its spacing, punctuation and small words no longer matter."""
    return "".join(word for word in slug(text).split("-") if word not in ("and", "the"))


@lru_cache(maxsize=4096)
def make_team(name: str, *, women: bool = False, short: str = "") -> Team:
    """The side of that name: "india", "india-women", "india-a", "india-u19-women".

    It keeps the name given, but for how that marks gender. A missing `short` is looked up or worked out.
    """
    parts, name = take_apart(name), " ".join(name.split())
    base_id, base_short = _known().get(name_key(parts.senior)) or _derived_from(parts.senior)
    ending = parts.level.value[1]
    if not (women or parts.women):
        return Team(base_id + ending.lower(), _genderless(name), short or base_short + ending)
    name = name if "Women" in name.split() else f"{_genderless(name)} Women"
    return Team(f"{base_id}{ending.lower()}-women", name, short or f"{base_short}{ending}-W")


@lru_cache(maxsize=4096)
def take_apart(name: str) -> SideName:
    plain, women = _genderless(name), any(GENDER.findall(name))
    if senior := _second_teams().get(name_key(plain)):
        return SideName(senior, Level.A, women)
    if level := _LEVEL.search(plain):
        return SideName(plain[: level.start()], Level.A if level["second"] else Level.UNDER_19, women)
    return SideName(plain, Level.SENIOR, women)


def senior_id(team: Team) -> str:
    """What a country's or club's teams have in common: "india" for India A Women too."""
    return make_team(take_apart(team.name).senior).id


def _genderless(name: str) -> str:
    return " ".join(GENDER.sub("", name).split()) or name


def _derived_from(name: str) -> tuple[str, str]:
    words = slug(name).upper().split("-")
    return slug(name), "".join(word[0] for word in words) if len(words) > 1 else words[0][:3]


@cache
def _known() -> dict[str, tuple[str, str]]:
    """The id and short form that go with each name in the directory."""
    return {
        name_key(name): (side.id or slug(side.name), short)
        for side in well_known.sides()
        for name, short in (dict.fromkeys((side.name, *side.spelt), side.short) | side.was).items()
    }


@cache
def _second_teams() -> dict[str, str]:
    return {name_key(side.second): side.name for side in well_known.sides() if side.second}
