"""The few things that a platform's adapter says by itself."""

from enum import Enum
from pathlib import Path

from bots.wording.language import N_, _


class Permission(Enum):
    """A right that the bot needs to post, as the platform's own settings name it."""

    VIEW_CHANNEL = N_("View Channel")
    SEND_MESSAGES = N_("Send Messages")
    SEND_IN_THREADS = N_("Send Messages in Threads")
    POST_MESSAGES = N_("Post Messages")
    EMBED_LINKS = N_("Embed Links")

    @property
    def label(self) -> str:
        return _(self.value)


def channel_hint() -> str:
    return _("The channel, if not this one")


def terminal_greeting() -> str:
    return _("Type a command such as /score, or /help. A number presses that button.")


def terminal_user() -> str:
    return _("You")


def edited_mark() -> str:
    return _("(edited)")


def chart_saved(path: Path) -> str:
    return _("Chart: {path}").format(path=path)


def chart_not_saved(path: Path, reason: str) -> str:
    return _("The chart cannot be saved as {path}: {reason}").format(path=path, reason=reason)
