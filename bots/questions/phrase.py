"""Typed words, and the ones among them that say which of a side's teams is meant."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from core.identity.teams import Level, slug

Words = tuple[str, ...]

_GENDERS = dict.fromkeys(("w", "women", "womens", "woman", "ladies"), True) | dict.fromkeys(
    ("m", "men", "mens"), False
)
_LEVELS = {"a": Level.A, "u19": Level.UNDER_19}
_UNDER_19 = re.compile(r"(?:\bunder|u)-?19s?\b")
_GLUED = re.compile(r"(.{2,}?)(a)?(w|women)?")


class Phrase(NamedTuple):
    """A side's name as a lexicon key, with the level and gender typed beside it."""

    key: str
    level: Level | None = None  # None where the words do not say
    women: bool | None = None


def words_of(typed: str) -> Words:
    text = _UNDER_19.sub("-u19", slug(typed))
    return tuple(word for word in text.split("-") if word not in ("", "and", "the"))


def has_initial(words: Words) -> bool:
    """Whether they start as "A Wellington" does, who is no A team."""
    return bool(words) and len(words[0]) == 1


def phrases(words: Words) -> Iterator[Phrase]:
    """The ways to read the words as a name and its marks, the most literal first."""
    yield Phrase("".join(words))
    if has_initial(words):
        return
    rest = tuple(each for each in words if each not in _GENDERS and each not in _LEVELS)
    level = next((_LEVELS[each] for each in words if each in _LEVELS), None)
    women = next((_GENDERS[each] for each in words if each in _GENDERS), None)
    if rest != words:
        yield Phrase("".join(rest), level, women)
    # As in the hashtag INDWvAUSW.
    if len(rest) == 1 and (glued := _GLUED.fullmatch(rest[0])) and (glued[2] or glued[3]):
        yield Phrase(glued[1], Level.A if glued[2] else level, bool(glued[3]) or women)
