"""The greeting, and the replies that stand in for an answer when there is none."""

from bots.chat import Button, Message
from bots.wording.language import _, ngettext
from storage.bot.place import Place


def greeting(follows: tuple[tuple[Button, ...], ...]) -> Message:
    return Message(
        "🏏 " + _("I send every wicket, milestone and forecast as it happens."),
        (
            _("Tap one below to follow it."),
            _("Type /follow IND-AUS, or any team, league or player. /help lists the rest."),
        ),
        (*follows, (Button(_("What's on"), "matches"), Button(_("Follow…"), "follow"))),
    )


def not_a_command() -> Message:
    return Message(_("Ask me “score?” or “kohli ipl 2016”, or try /follow India. /help has the rest."))


def not_served(place: Place) -> Message:
    address = _("Its id is {chat}.").format(chat=f"{place.platform}:{place.chat}")
    return Message(_("This bot does not serve this chat."), (address,))


def slow_down() -> Message:
    return Message(_("That is a lot of commands. I'll answer one every few seconds for now."))


def answer_expired() -> Message:
    return Message(_("I no longer have that answer. Tap the button again."))


def too_long(most: int) -> str:
    text = ngettext(
        "That is too long: the most is {count} character.",
        "That is too long: the most is {count} characters.",
        most,
    )
    return text.format(count=most)


def not_saved() -> Message:
    return Message(_("I could not save that, so nothing has changed. Try again later."))


def platform_refused(reason: str) -> Message:
    return Message(_("That did not work: {reason}").format(reason=reason))


def internal_error() -> Message:
    return Message(_("Something went wrong on my side. The operator's log has the details."))
