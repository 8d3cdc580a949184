"""The address of a chat."""

from core.cricket.match import Value


class Place(Value, frozen=True):
    """Where messages go: a chat, or one topic of it, on a platform."""

    platform: str
    chat: str  # the platform's id; a Discord thread is a chat of its own
    thread: str = ""  # a Telegram forum topic, which shares its chat's rate limits
    server: str = ""  # the Discord server that the chat is in
    group: bool = False  # a group, a channel or a server's chat, rather than one person


TERMINAL = Place("terminal", "you")
