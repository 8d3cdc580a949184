"""Translation through gettext. The language is set for a reply or an alert, and holds while it is worded.

Each message is a whole sentence with named placeholders: `_("{team} won the toss").format(team=name)`.
A language is one file, such as `locales/hi.po`. It is compiled as it is loaded, so there is no build step.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

import polib

from storage.bot.preferences import ENGLISH

log = logging.getLogger(__name__)

LOCALES = Path(__file__).parent / "locales"

_language = ContextVar("language", default=ENGLISH)


@cache
def other_languages() -> tuple[str, ...]:
    """The codes of the languages that have a catalogue. English is the source, and needs none."""
    return tuple(sorted(each.stem for each in LOCALES.glob("*.po")))


@cache
def _catalogue(language: str) -> NullTranslations:
    if language in other_languages():
        return GNUTranslations(BytesIO(polib.pofile(str(LOCALES / f"{language}.po")).to_binary()))
    if language != ENGLISH:
        log.warning("There is no catalogue for the language %r, so its chats get English", language)
    return NullTranslations()


def current_language() -> str:
    return _language.get()


@contextmanager
def in_language(language: str) -> Iterator[None]:
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


def _(message: str) -> str:
    return _catalogue(_language.get()).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue(_language.get()).ngettext(singular, plural, count)


def pgettext(context: str, message: str) -> str:
    """For a short message whose meaning depends on where it stands."""
    return _catalogue(_language.get()).pgettext(context, message)


def N_(message: str) -> str:  # noqa: N802 - gettext's conventional name
    """Marks a constant for the catalogue. Pass it through `_` when it is shown."""
    return message
