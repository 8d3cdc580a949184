"""Words for tables and charts, where not every script can be set.

A fixed-width font has no Devanagari, so it cannot be put in columns, and the charts' font has none either.
"""

from collections.abc import Callable
from itertools import chain

from bots.wording.figures import dotted
from bots.wording.language import current_language, in_english, own_name
from storage.bot.preferences import ENGLISH

_AFTER_CYRILLIC = "\u0530"


def has_simple_letters() -> bool:
    """Whether the current language is written in Latin, Greek or Cyrillic letters."""
    return max(own_name()) < _AFTER_CYRILLIC


def chart_language() -> str:
    return current_language() if has_simple_letters() else ENGLISH


def alignable(word: Callable[[], list[list[str]]]) -> tuple[list[list[str]], str]:
    """The columns that `word` gives or, if they cannot be aligned, the English ones and a key to them."""
    own = word()
    if has_simple_letters():
        return own, ""
    english = in_english(word)
    meanings = dict(zip(chain(*english), chain(*own), strict=True))
    return english, dotted(*(f"{cell} = {meaning}" for cell, meaning in meanings.items() if cell != meaning))
