"""Refusals and questions that any command may answer with."""

from bots.wording.language import _
from bots.wording.names import proper_name


def admins_only() -> tuple[str, str]:
    return _("Only admins can change what this chat gets."), _("Anyone can use /score and /predict.")


def needs_the_bot() -> tuple[str, str]:
    headline = _("Here I can only look things up: follows and settings need me to be in the chat.")
    return headline, _("To get alerts, open my profile and add me to a server.")


def permission_missing(permission: str) -> tuple[str, str]:
    headline = _("I can't post there: I lack the permission {permission}.").format(permission=permission)
    return headline, _("Grant it, then try again.")


def not_known(typed: str) -> str:
    return _("I don't know “{typed}”.").format(typed=typed)


def which(typed: str = "") -> str:
    return (
        _("Which “{typed}” do you mean?").format(typed=proper_name(typed))
        if typed
        else _("Which do you mean?")
    )


def which_match() -> str:
    return _("Which match?")


def did_you_mean(command: str) -> str:
    return _("Did you mean /{command}?").format(command=command)


def back() -> str:
    return _("‹ Back")


def more() -> str:
    return _("More ›")
