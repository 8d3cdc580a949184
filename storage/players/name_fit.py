"""How well typed words fit one person's names. Every word must be accounted for."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

from storage.players import spelling
from storage.players.card_names import split, words_of

# How likely each part of a name is to be typed by itself.
_NICKNAME, _FULL_NAME, _SURNAME, _GIVEN_NAME, _MIDDLE_NAME = 8.0, 1.1, 1.0, 0.6, 0.1
_LESS_USED = 0.15  # times that, for a word of a name that they are seldom called by: "Donald" Bradman
# How likely a word is to be theirs when only its first letter is known to be.
_FIRST_INITIAL, _LATER_INITIAL, _SPOKEN_FOR = 0.25, 0.05, 0.0005
_LONG_WORD = 6  # letters; a shorter word with a slip in it is too often another word
_TITLES = ("the", "sir", "bhai", "paaji", "ji")


class Evidence(IntEnum):
    """What a fit rests on, from the weakest to the strongest."""

    DOUBTFUL = 0  # "Vijay Kohli" for V Kohli, who is known to be Virat
    MISSPELT_WORD = 1  # "Kholi"
    MISSPELT_NAME = 2  # "Virat Kholi"
    ONE_WORD = 3  # "Kohli"
    INITIAL = 4  # "Tara Kohli" for T Kohli, whose given name is not known
    WHOLE = 5  # "Virat Kohli", "V Kohli", "Chiku"


class NameFit(NamedTuple):
    """How likely those words are to be typed by someone who means that person."""

    chance: float
    evidence: Evidence


def typed_words(text: str) -> list[str]:
    words = words_of(text)
    return [word for word in words if word not in _TITLES] or words


class Names:
    """All of one person's names, taken apart."""

    def __init__(self, usual: Sequence[str], others: Iterable[str], nicknames: Iterable[str] = ()) -> None:
        self.parts: dict[str, float] = {}  # each word, and each run of words joined up, with its weight
        self._initials: set[str] = set()
        self._given: set[str] = set()
        self._surnames: set[str] = set()
        for name in dict.fromkeys((*usual, *others)):
            self._add(*split(name), 1 if name in usual else _LESS_USED)
        for nickname in nicknames:
            self.parts["".join(typed_words(nickname))] = _NICKNAME

    def _add(self, initials: str, words: list[str], use: float) -> None:
        parts = [(word, _MIDDLE_NAME) for word in words] + [(word, _SURNAME) for word in words[-1:]]
        if len(initials) > 1 or (len(words) > 1 and not initials):  # one initial joined on makes other words
            parts.append((initials + "".join(words), _FULL_NAME))
        surname = words if initials else words[1:]
        parts.append(("".join(surname), _SURNAME))
        self._surnames.update((*surname, *words[-1:], "".join(surname)))
        if initials:
            self._initials.add(initials)
        elif len(words) > 1:
            parts.append((words[0], _GIVEN_NAME))
            self._given.add(words[0])
        for part, weight in parts:
            if part:
                self.parts[part] = max(weight * (1 if weight == _FULL_NAME else use), self.parts.get(part, 0))

    def has(self, word: str) -> bool:
        return word in self.parts or word in self._initials

    def fit(self, words: Sequence[str]) -> NameFit | None:
        """The last of several words must be a part of the name; the others may be initials."""
        if len(words) == 1:
            return self._fit_one(words[0])
        chance, last = self._closest(words[-1], set())
        if not chance:
            return None
        used, fits = {last}, [_of_spelling(chance)]
        if self.parts[last] <= _MIDDLE_NAME:
            chance *= _MIDDLE_NAME
        for word in words[:-1]:
            if not (fit := self._fit_earlier(word, used)):
                return None
            # "Kohli Virat" is a name reversed, but "Adithya Ashok" is not A Menaria, called Ashok.
            if last not in self._surnames and fit.evidence in (Evidence.INITIAL, Evidence.DOUBTFUL):
                return None
            fits.append(fit)
            chance *= fit.chance
        evidence = min(each.evidence for each in fits)
        if evidence is Evidence.MISSPELT_NAME and any(each.evidence is Evidence.INITIAL for each in fits):
            evidence = Evidence.MISSPELT_NAME if used & self._given else Evidence.DOUBTFUL
        return NameFit(chance, evidence)

    def _fit_one(self, word: str) -> NameFit | None:
        if weight := self.parts.get(word):
            return NameFit(weight, Evidence.WHOLE if weight >= _FULL_NAME else Evidence.ONE_WORD)
        chance = max(
            (
                spelling.likeness(word, part) * min(weight, 2)
                for part, weight in self.parts.items()
                if weight < _NICKNAME or len(part) >= _LONG_WORD or self._is_a_word(part)
            ),
            default=0,
        )
        if any(len(word) > 3 and given.startswith(word) for given in self._given):
            chance = max(chance, spelling.ONE_SLIP)
        unlike = len(word) < _LONG_WORD and chance < spelling.ONE_SLIP / 5  # "test" and Best
        return NameFit(chance, Evidence.DOUBTFUL if unlike else Evidence.MISSPELT_WORD) if chance else None

    def _is_a_word(self, part: str) -> bool:
        return part in self._given or any(each != part and each.endswith(part) for each in self.parts)

    def _closest(self, word: str, used: set[str]) -> tuple[float, str]:
        if word in self.parts and word not in used:
            return 1, word
        return max(
            ((spelling.likeness(word, part), part) for part in self.parts.keys() - used), default=(0, "")
        )

    def _fit_earlier(self, word: str, used: set[str]) -> NameFit | None:
        if word in self._initials:
            return NameFit(1, Evidence.WHOLE)
        chance, part = self._closest(word, used)
        if chance < spelling.SHORT_FORM:
            for given in self._given - used:
                if spelling.is_short_form(word, given):
                    chance, part = spelling.SHORT_FORM, given
                elif not chance and spelling.is_garbled(word, given):
                    chance, part = spelling.TWO_SLIPS, given
        if chance:
            used.add(part)
            # "Mohit Sharma" is not a slip for Rohit, nor "Shaun Marsh" for Shane.
            unlike = chance < spelling.TWO_SLIPS
            return NameFit(chance, Evidence.DOUBTFUL) if unlike else _of_spelling(chance)
        return self._as_initials(word, used) or self._by_first_letter(word, used)

    def _as_initials(self, word: str, used: set[str]) -> NameFit | None:
        if any(each.startswith(word) for each in (*self._initials, *self._given - used) if len(word) < 3):
            return NameFit(0.8, Evidence.WHOLE)
        if used & self._given and any(each[0] == word for each in self._surnames if each):  # "Marnus L"
            return NameFit(0.5, Evidence.WHOLE)
        others = (part for part in self.parts.keys() - used if self.parts[part] <= _SURNAME)
        if len(word) < 3 and any(word in each for each in (*self._initials, *(part[0] for part in others))):
            return NameFit(0.2, Evidence.INITIAL)
        return None

    def _by_first_letter(self, word: str, used: set[str]) -> NameFit | None:
        letter = word[0]
        if not word.isalpha() or not any(letter in each for each in self._initials):
            return None
        if used & self._given:  # a middle name, beside the given name
            return NameFit(_FIRST_INITIAL, Evidence.INITIAL)
        if any(given[0] == letter for given in self._given):
            return NameFit(_SPOKEN_FOR, Evidence.DOUBTFUL)
        if any(each[0] == letter for each in self._initials) and not self._given:
            return NameFit(_FIRST_INITIAL, Evidence.INITIAL)
        # Many Sri Lankans go by their last given name, but as often this is someone else.
        return NameFit(_SPOKEN_FOR if self._given else _LATER_INITIAL, Evidence.DOUBTFUL)


def _of_spelling(chance: float) -> NameFit:
    return NameFit(chance, Evidence.WHOLE if chance >= spelling.SHORT_FORM else Evidence.MISSPELT_NAME)
