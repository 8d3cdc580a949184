"""How likely a typed word is to stand for a word of a name."""

import re
from functools import lru_cache

from rapidfuzz.distance import OSA

# The chance of each kind of difference, where typing the very word is 1.
TRANSLITERATION, SHORT_FORM, ONE_SLIP, TWO_SLIPS = 0.2, 0.3, 0.02, 0.002
_OTHER_FIRST_LETTER = 0.05  # "Mohit" for "Rohit" is far more often another name than a slip

# Spellings that sound alike in names that were first written in another script.
_SOUNDS = {"ee": "i", "oo": "u", "ou": "u", "y": "i", "w": "v", "q": "k", "ck": "k", "ph": "f"}
_SOUND = re.compile("|".join(_SOUNDS))
_SILENT = re.compile(r"(?<=[tdbkgjs])h|(.)(?=\1)")
_MUHAMMAD = re.compile(r"m[ou]h?amm?[ae]d|mohd|md")
# Short forms that are not just the start of the name.
_SHORT_FORMS = {
    frozenset(pair.split("/"))
    for pair in """andy/andrew tom/thomas tommy/thomas mike/michael mick/michael joe/joseph jim/james
    jimmy/james jamie/james bill/william billy/william bob/robert bobby/robert robbie/robert dave/david
    steve/stephen steven/stephen nick/nicholas tony/anthony jon/john jonny/jonathan johnny/jonathan
    jonny/johnny ollie/oliver olly/oliver ricky/richard richie/richard eddie/edward danny/daniel
    charlie/charles charlie/charlotte kate/katherine kate/kathryn katie/katherine becky/rebecca
    lizzie/elizabeth jenny/jennifer danni/danielle freddie/frederick zak/zachary jake/jacob""".split()  # noqa: SIM905
}


def slips_allowed(word: str) -> int:
    return 0 if not word.isalpha() else (len(word) > 3) + (len(word) > 7)


@lru_cache(maxsize=8192)
def sound_of(word: str) -> str:
    """The same for "Athapaththu" and "Atapattu", or "Mohd" and "Muhammad"."""
    if _MUHAMMAD.fullmatch(word):
        return "muhamad"
    return _SILENT.sub("", _SOUND.sub(lambda found: _SOUNDS[found[0]], word)) if word.isalpha() else word


def likeness(typed: str, word: str) -> float:
    """1 for the same word, less for a misspelling of it, and 0 for another word."""
    if typed == word:
        return 1
    slips = OSA.distance(typed, word)
    if (slips <= 3 or typed[0] == "m") and len(word) > 2 and sound_of(typed) == sound_of(word):
        return TRANSLITERATION
    if slips > slips_allowed(typed) or len(word) < 4:
        by_sound = (
            slips <= 3
            and len(typed) > 6
            and OSA.distance(sound_of(typed), sound_of(word)) <= 1 + (len(typed) > 9)
        )
        return TWO_SLIPS if by_sound and typed[0] == word[0] else 0
    same_start = typed[0] == word[0] or typed[:2] == word[1::-1]
    return (ONE_SLIP if slips == 1 else TWO_SLIPS) * (1 if same_start else _OTHER_FIRST_LETTER)


def is_garbled(typed: str, given: str) -> bool:
    """Whether a given name is near enough, when the surname beside it fits: "Shubham" for Shubman."""
    return len(typed) > 5 and typed[:3] == given[:3] and OSA.distance(typed, given) == 2


def is_short_form(one: str, other: str) -> bool:
    """Whether either given name is short for the other: Ravi and Ravichandran, Mike and Michael."""
    short, full = sorted((one, other), key=len)
    return (len(short) > 2 and full.startswith(short)) or frozenset((one, other)) in _SHORT_FORMS
