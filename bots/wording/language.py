"""Translation through gettext. The language is set for a reply or an alert, and holds while it is worded.

Each message is a whole sentence with named placeholders: `_("{team} won the toss").format(team=name)`.
A language is one file, such as `locales/hi.po`. It is compiled as it is loaded, so there is no build step.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path
from typing import NamedTuple, TypeVar

from storage.bot.preferences import ENGLISH

log = logging.getLogger(__name__)

T = TypeVar("T")

LOCALES = Path(__file__).parent / "locales"

# Under these contexts a catalogue lists whatever its translator likes, and no call in the code marks them.
NAME, SHORT_NAME, TYPED = GLOSSARIES = ("name", "short name", "typed")

_language = ContextVar("language", default=ENGLISH)


class _Catalogue(NamedTuple):
    messages: NullTranslations
    glossaries: dict[str, dict[str, str]]


class Inflected(str):
    """A word whose translation may list several forms, as "पहला|पहले" does. `{nth:2}` picks the second."""

    _forms: list[str]

    def __new__(cls, forms: str) -> "Inflected":
        word = super().__new__(cls, forms.partition("|")[0])
        word._forms = forms.split("|")
        return word

    def __format__(self, form: str) -> str:
        return self._forms[min(int(form or 1), len(self._forms)) - 1]


@cache
def other_languages() -> tuple[str, ...]:
    """The codes of the languages that have a catalogue. English is the source, and needs none."""
    return tuple(sorted(each.stem for each in LOCALES.glob("*.po")))


def all_languages() -> tuple[str, ...]:
    return ENGLISH, *other_languages()


@cache
def _catalogue(language: str) -> _Catalogue:
    if language not in other_languages():
        if language != ENGLISH:
            log.warning("There is no catalogue for the language %r, so its chats get English", language)
        return _Catalogue(NullTranslations(), {})
    import polib

    entries = polib.pofile(str(LOCALES / f"{language}.po"), encoding="utf-8")
    glossaries = {
        context: {
            each.msgid: each.msgstr for each in entries if each.msgctxt == context and each.translated()
        }
        for context in GLOSSARIES
    }
    return _Catalogue(GNUTranslations(BytesIO(entries.to_binary())), glossaries)


def glossary(context: str, language: str) -> dict[str, str]:
    """By their English, the translations that a catalogue lists under one of the `GLOSSARIES`."""
    return _catalogue(language).glossaries.get(context, {})


def current_language() -> str:
    return _language.get()


@contextmanager
def in_language(language: str) -> Iterator[None]:
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


def in_english(word: Callable[[], T]) -> T:
    with in_language(ENGLISH):
        return word()


def in_other_languages(word: Callable[[], T]) -> dict[str, T]:
    worded = {}
    for language in other_languages():
        with in_language(language):
            worded[language] = word()
    return worded


def own_name() -> str:
    return pgettext("this language's name, in itself", "English")


def _(message: str) -> str:
    return _catalogue(_language.get()).messages.gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue(_language.get()).messages.ngettext(singular, plural, count)


def pgettext(context: str, message: str) -> str:
    """For a short message whose meaning depends on where it stands."""
    return _catalogue(_language.get()).messages.pgettext(context, message)


def N_(message: str) -> str:  # noqa: N802 - gettext's conventional name
    """Marks a constant for the catalogue. Pass it through `_` when it is shown."""
    return message
