"""A test language: English in Greek letters. A Latin word that a fan sees in it has escaped translation."""

import re
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from string import ascii_letters
from unittest.mock import patch

from babel.messages.catalog import Catalog
from babel.messages.pofile import write_po

from bots.wording import extraction, language

ROOT = Path(__file__).parents[1]
PSEUDO = "el"
_GREEK = str.maketrans(ascii_letters, "αβψδεφγηιξκλμνοπϙρστθωςχυζΑΒΨΔΕΦΓΗΙΞΚΛΜΝΟΠϘΡΣΤΘΩϜΧΥΖ")


messages = cache(extraction.messages)


def forms(text):
    """The singular and plurals of a message or of its translation."""
    return (text,) if isinstance(text, str) else tuple(text)


def pseudo(text):
    return re.sub(r"(\{[^}]*\})|[^{]+", lambda part: part[1] or part[0].translate(_GREEK), text)


def latin_words(text):
    return set(re.findall(r"[A-Za-z]+", text))


def _forget_catalogues():
    language.other_languages.cache_clear()
    language._catalogue.cache_clear()


@contextmanager
def installed(folder):
    """Adds the language as a translator would, with one .po file."""
    catalogue = Catalog(PSEUDO, fuzzy=False)
    for each in messages():
        translation = tuple(map(pseudo, each.id)) if each.pluralizable else pseudo(each.id)
        catalogue.add(each.id, translation, context=each.context)
    with (folder / f"{PSEUDO}.po").open("wb") as file:
        write_po(file, catalogue)
    _forget_catalogues()
    try:
        with patch.object(language, "LOCALES", folder):
            yield
    finally:
        _forget_catalogues()
