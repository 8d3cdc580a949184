"""Which competitions some words may mean: those of the directory, and any series in the match list."""

from collections.abc import Collection
from functools import cache, lru_cache

from bots.questions.lexicon import Lexicon
from core.identity import well_known
from core.identity.teams import GENDER
from core.identity.topics import Competition, edition, series_key


class Series:
    """The competitions that can be named, by all of their names."""

    def __init__(self, listed: frozenset[Competition]) -> None:
        self._lexicon = _directory().copy()
        for each in sorted(listed, key=lambda series: series.id):
            if each.id not in _families():
                self._lexicon.add([series_key(each.name)], each, guessable=True)

    def fits(self, text: str, *, guess: bool = True) -> dict[Competition, int]:
        """The best fits, each with its number of typos."""
        key = series_key(text)
        found = dict.fromkeys(self._lexicon.get(key), 0) or (self._lexicon.guess(key) if guess else {})
        return {each: found[each] for each in _of_gender(text, found)}

    def begun(self, text: str) -> list[Competition]:
        return _of_gender(text, self._lexicon.starting(series_key(text)))


series_among = lru_cache(maxsize=4)(Series)


def family_of(series: Competition) -> str:
    """What the men's and the women's competition have in common."""
    return _families().get(series.id) or series.id.removesuffix("-women")


def _of_gender(text: str, found: Collection[Competition]) -> list[Competition]:
    women = any(GENDER.findall(text))
    asked_for = [each for each in found if each.women == women]
    if asked_for or GENDER.search(text):
        return asked_for
    # With no word of gender, a competition that only women play is still meant, unless the word
    # is part of its name: "WPL" is the Women's Premier League, and "Premier League" is not.
    return [each for each in found if not _says_women(each) or series_key(each.name) != series_key(text)]


def _says_women(series: Competition) -> bool:
    return series.well_known and any(GENDER.findall(series.name))


@cache
def _families() -> dict[str, str]:
    return {
        edition(contest, women).id: contest.women_of or contest.id
        for contest in well_known.contests()
        for women in (False, True)
    }


@cache
def _directory() -> Lexicon[Competition]:
    lexicon: Lexicon[Competition] = Lexicon()
    for contest in well_known.contests():
        for key in map(series_key, (contest.name, *contest.spelt, *contest.called)):
            for women in (False, True):
                lexicon.add([key], edition(contest, women), guessable=len(key) > 6)
    return lexicon
