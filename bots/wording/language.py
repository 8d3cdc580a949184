"""Translation through gettext. The language is set for a reply or an alert, and holds while it is worded.

Each message is a whole sentence with named placeholders: `_("{team} won the toss").format(team=name)`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from gettext import NullTranslations, translation
from pathlib import Path

ENGLISH = "en"
LOCALES = Path(__file__).parent / "locales"

_language = ContextVar("language", default=ENGLISH)


@cache
def _catalogue(language: str) -> NullTranslations:
    return translation("wicketbot", LOCALES, [language], fallback=language == ENGLISH)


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
