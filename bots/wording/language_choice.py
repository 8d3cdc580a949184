"""The words of /language, and the offer of a language."""

from bots.chat import Button, Command, Message
from bots.wording.language import N_, _, all_languages, current_language, in_language, own_name, pgettext

LANGUAGE = Command("language", N_("Choose this chat's language"), "name", N_("English or हिंदी"))


def names_of(language: str) -> tuple[str, ...]:
    """What a fan may type for it: "hi", "Hindi", "हिंदी"."""
    with in_language(language):
        return language, pgettext("this language's name, in English", "English"), own_name()


def _button(language: str) -> Button:
    tick = "✓ " * (language == current_language())
    with in_language(language):
        return Button(tick + own_name(), f"language {language}")


def buttons() -> list[Button]:
    return list(map(_button, all_languages()))


def question() -> str:
    return "🌐 " + _("Which language should this chat get?")


def not_spoken(typed: str) -> str:
    return _("I don't have the language “{typed}”. Pick one of these.").format(typed=typed)


def chosen() -> Message:
    headline = "🌐 " + _("This chat's alerts and replies are now in {language}.").format(language=own_name())
    return Message(headline, (_("To change that: /language"),))


def offer() -> tuple[str, Button]:
    """To be worded in the language that it offers."""
    line = _("Would you like this chat's alerts and replies in {language}?").format(language=own_name())
    label = _("Switch to {language}").format(language=own_name())
    return f"🌐 {line}", Button(label, f"language {current_language()}")


def setting_line() -> str:
    return _("Language: {language} (/language)").format(language=own_name())
