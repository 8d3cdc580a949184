"""A headline as the terms that say which story it tells."""

import re
import tomllib
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from core.identity import well_known
from core.identity.teams import make_team, slug
from core.news.centroids import CONCEPT, SIDE

_LONGEST_PHRASE = 4
_POSSESSIVE = re.compile(r"['’]s\b", re.IGNORECASE)
_RESULT = re.compile(
    r"\b(wins?|won|beats?|victory|defeats?|triumphs?|thrash\w*|crush\w*|routs?|outclass\w*|clinch\w*|seals?"
    r"|edges?|stuns?|lose|past|sweep|knock(s|ed)? (\w+ )?out"
    r"|(into|to|in|enters?|reach(es)?) (\S+ ){0,5}final)\b",
    re.IGNORECASE,
)
_REMARK = re.compile(r"(^|: )['\"‘“]|\bsays?\b|\bafter\b.*\b(win|loss|defeat|victory)", re.IGNORECASE)


class ParsedHeadline(NamedTuple):
    """A headline's terms, and what they say of its subject."""

    terms: tuple[str, ...]  # in order, with "" for each word that says nothing
    sides: frozenset[str]
    result: bool  # it reports who won


def read_headline(headline: str) -> ParsedHeadline:
    terms = terms_of(headline)
    sides = frozenset(each for each in terms if each.startswith(SIDE))
    return ParsedHeadline(terms, sides, bool(_RESULT.search(headline)) and not _REMARK.search(headline))


@lru_cache(maxsize=2**18)
def terms_of(text: str) -> tuple[str, ...]:
    words, phrases, terms = _stems(text), _phrases(), []
    while words:
        size = next((size for size in range(_LONGEST_PHRASE, 1, -1) if words[:size] in phrases), 1)
        terms.append(phrases.get(words[:size], words[0] if len(words[0]) > 1 else ""))
        words = words[size:]
    return tuple(terms)


@cache
def _stemmer() -> Callable[[str], str]:
    import snowballstemmer  # late, since it loads thirty languages

    return lru_cache(maxsize=50_000)(snowballstemmer.stemmer("english").stemWord)


def _stems(text: str) -> tuple[str, ...]:
    stem = _stemmer()
    return tuple(stem(each) for each in slug(_POSSESSIVE.sub("", text)).split("-") if each)


@cache
def _phrases() -> dict[tuple[str, ...], str]:
    vocabulary = tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text(encoding="utf-8"))
    phrases: dict[tuple[str, ...], str] = {}
    for side in well_known.sides():
        # Other sides' short forms and nicknames are often plain words.
        famous = side.circuit in (well_known.FULL_MEMBERS, "ipl")
        names = (side.name, *side.spelt, *((side.short, *side.called) if famous else ()))
        for name in (*names, *vocabulary["peoples"].get(side.name, ())):
            phrases.setdefault(_stems(name), SIDE + make_team(side.name).id)
    phrases |= {(each,): "" for each in _stems(vocabulary["empty"])}
    for alike in vocabulary["alike"]:
        phrases |= {_stems(each): CONCEPT + alike[0] for each in alike}
    return phrases
