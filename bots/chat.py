"""What commands and delivery say to a platform's adapter, and what it says back."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol

from core.cricket.match import Value
from core.errors import WicketbotError
from storage.bot.place import Place


class Timed(Value, frozen=True, tag=True):
    """A line with a time in it. `words` spells the time for platforms that cannot localise it."""

    prefix: str
    at: datetime
    words: str
    suffix: str = ""


class Table(Value, frozen=True, tag=True):
    """Lines to set in a fixed-width font."""

    text: str


class ChatLink(Value, frozen=True, tag=True):
    """A line that names another chat of the same server. `text` is for platforms that cannot link to it."""

    chat: str
    text: str


Line = str | Timed | Table | ChatLink


class Button(Value, frozen=True):
    """A button under a message."""

    label: str
    command: str  # run as if typed, with no slash: "follow match:1384439". At most 64 bytes.


class Picture(Value, frozen=True):
    """An image that goes with a message."""

    key: str  # the same for the same image, so that a platform needs it uploaded only once
    png: bytes
    description: str


class Message(Value, frozen=True):
    """A message to a chat. All of it is plain text: an adapter escapes it, and it pings only `role`."""

    headline: str
    body: tuple[Line, ...] = ()
    buttons: tuple[tuple[Button, ...], ...] = ()  # at most 5 rows of at most 5
    picture: Picture | None = None
    sound: bool = True
    role: str = ""  # the id of a role to ping
    in_place: bool = False  # as a reply to a button, it replaces the message that had the button
    needs_buttons: bool = False  # it is a question, of no use where its buttons cannot be shown

    @property
    def text(self) -> str:
        return "\n".join((self.headline, *map(plain, self.body)))


def plain(line: Line) -> str:
    if isinstance(line, Timed):
        return line.prefix + line.words + line.suffix
    return line if isinstance(line, str) else line.text


def language_of(tag: str | None) -> str:
    """A platform's language tag with no region: "hi" for "hi-IN"."""
    return (tag or "").replace("_", "-").partition("-")[0].lower()


class Rate(Value, frozen=True):
    """At most `count` in any `seconds`."""

    count: int
    seconds: float


class PlatformLimits(Value, frozen=True, kw_only=True):
    """The rates and lengths that a platform allows, which shared code obeys."""

    overall: tuple[Rate, ...]
    chat: tuple[Rate, ...]
    length: int  # of `Message.text` in UTF-16 units; the adapter can send any message this long
    group: tuple[Rate, ...] = ()  # for a group or channel, on top of `chat`
    caption_length: int = 0  # with a picture, if that is less
    in_flight: int = 64
    edits: bool = True
    daily: int = 0  # sends in a UTC day, where they cost money
    drops_repeats_for: float = 0  # seconds for which a send with the same nonce surely posts nothing more
    counts_probes: bool = False  # in its overall rate, as it does every request
    paid: Rate | None = None  # a faster overall rate, at a price for each send beyond the free one


class SendError(WicketbotError):
    """An adapter raises one of the subclasses for every failure."""


class Wait(SendError):
    """Nothing was sent; the platform says when to come back."""

    def __init__(self, seconds: float, *, everywhere: bool) -> None:
        super().__init__(f"rate limited for {seconds:g} s")
        self.seconds = seconds
        self.everywhere = everywhere


class TryAgain(SendError):
    """The platform is failing or out of reach, or the token is refused. It may or may not have sent."""


class NoAnswer(TryAgain):
    """The request went out and met a long silence, so a repeat of it may be a second copy."""


class UnknownRefusal(SendError):
    """Nothing was sent, and the reason does not say whether the message, the chat or the bot is at fault."""


class ChatGone(SendError):
    """For good: the chat blocked the bot, or was deleted. If `thread_only`, just that topic is gone."""

    def __init__(self, reason: str, *, thread_only: bool = False) -> None:
        super().__init__(reason)
        self.thread_only = thread_only


class ChatMoved(SendError):
    """The chat has a new id, as when a Telegram group becomes a supergroup."""

    def __init__(self, chat: str) -> None:
        super().__init__(f"the chat moved to {chat}")
        self.chat = chat


class ChatClosed(SendError):
    """For now: the bot lacks a right there, or the topic is closed."""


class MessageGone(SendError):
    """The message to edit or pin was deleted."""


class Rejected(SendError):
    """The platform will never take this message, for a reason that is about the message itself."""


class Command(Value, frozen=True):
    """A command as a platform's menu lists it."""

    name: str
    summary: str
    argument: str = ""  # the name of its one free-text argument, if it has one
    hint: str = ""
    lookup: bool = False  # it changes nothing, so its reply may be private
    personal: bool = False  # it changes only the asker's own record: always done, and answered privately
    names_asker: bool = False  # its reply differs by who asks
    of_chat: bool = False  # a lookup of what this chat has set up

    @property
    def works_anywhere(self) -> bool:
        """Even in a chat that the bot is not in."""
        return self.lookup and not self.of_chat


class Offer(Value, frozen=True):
    """A message that a user may share in a chat of their choice, with how a list shows it."""

    title: str
    summary: str
    message: Message


class Offers(Value, frozen=True):
    """What there is to share or, in `notice`, why there is nothing."""

    found: tuple[Offer, ...] = ()
    notice: str = ""


class PrivateReply(Protocol):
    """Answers so that only the asker sees it, and spends none of the platform's budget."""

    async def __call__(self, message: Message, /, *, keep: Callable[[], str]) -> None:
        """Where the message cannot be shown so, `keep` gives an argument with which /start fetches it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Request:
    """A typed command, a pressed button, or plain words that are meant for the bot."""

    place: Place  # where it applies: the place it came from, or the channel that it named
    command: str  # lower case, with no slash; empty for plain words, which are the `argument`
    argument: str
    reply: Callable[[Message], Awaitable[None]]  # raises as `Platform.send` does
    is_admin: Callable[[], Awaitable[bool]]
    missing_permission: Callable[[], Awaitable[str]]  # what the bot lacks to post at `place`, or ""
    channel: Place | None = None  # for a Discord thread, the channel that it is in
    user: str = ""
    user_name: str = ""  # as the chat sees it; empty for someone who writes under a chat's name
    sent: float | None = None  # the latest that it can have been sent, where it may have waited since
    pressed: bool = False
    paced: bool = True  # whether `reply` spends the budget that alerts do
    reply_privately: PrivateReply | None = None
    user_language: str = ""  # of the user's app, as "hi" or "en"; replies are in the chat's all the same
    bot_absent: bool = False  # it came through a user's own install, so the bot can only answer it
    inline_name: str = ""  # what to type in any chat to share a score, where that works
    # Where a chat can have a menu of its own. With "" it goes back to each user's.
    set_menu_language: Callable[[str], None] = field(default=lambda language: None)
    # Called, perhaps more than once, when any change is made and the chat's next request may be handed in.
    on_queued: Callable[[], None] = field(default=lambda: None)


def lookup_request(
    place: Place, words: str, reply: Callable[[Message], Awaitable[None]], user: str = ""
) -> Request:
    """For plain words, which change nothing, so that nobody's rights matter."""

    async def never() -> bool:
        return False

    async def nothing_missing() -> str:
        return ""

    return Request(
        place=place,
        command="",
        argument=words.strip(),
        reply=reply,
        is_admin=never,
        missing_permission=nothing_missing,
        user=user,
    )


class Dispatcher(Protocol):
    """Where an adapter hands in what happens on its platform."""

    @property
    def commands(self) -> Sequence[Command]: ...

    async def handle(self, request: Request) -> None:
        """Return once the request is answered or given up, which in a crowd takes minutes. Never raises."""

    def suggest(self, place: Place, command: str, typed: str) -> list[tuple[str, str]]:
        """At most 25 completions, each a label and an argument, at once."""

    async def share(self, place: Place, typed: str) -> Offers:
        """For the user whose own chat is `place`. It stores nothing, and never raises."""

    def applies_to(self, place: Place, channel: Place | None, command: str) -> Place:
        """The place for a request made at `place`, which may be a thread in `channel`."""

    def replies_privately(self, place: Place, command: str) -> bool: ...

    def chat_gone(self, place: Place) -> None:
        """The bot was blocked or removed there, or it was deleted. With no `thread`, its topics go too."""

    def server_gone(self, platform: str, server: str) -> None: ...

    def servers_listed(self, platform: str, has_left: Callable[[str], bool]) -> None:
        """The platform has listed the bot's servers. `has_left` says whether a server is missing from it."""

    def chat_moved(self, place: Place, chat: str) -> None: ...

    def report(self, part: str, problem: str | None, /, *, essential: bool = True) -> None:
        """That part is failing or, with None, works. Repeats are harmless."""


class Platform(Protocol):
    """An adapter: it translates to and from one platform, and leaves pacing and retries to its caller."""

    @property
    def name(self) -> str: ...

    @property
    def limits(self) -> PlatformLimits: ...

    async def start(self, dispatcher: Dispatcher) -> str:
        """Connect and listen; return a line for the operator, such as the invite link.

        Raises `TryAgain` if the platform is out of reach (it may be called again), and a plain
        `WicketbotError` that says what to do if the credentials are wrong.
        """

    async def check(self) -> str:
        """Try the credentials without listening, and say whose they are. Raises as `start` does."""

    async def identify(self) -> str:
        """The bot's id, or "" if the platform's chats would suit any bot. Raises as `start` does."""

    async def probe(self) -> None:
        """Make a request that posts nothing, to see whether the platform answers. Raises as `send` does."""

    async def probe_chat(self, place: Place) -> None:
        """As `probe`, but by the path that a send to that chat takes, if the platform has such a request."""

    async def stop(self) -> None: ...

    async def send(self, place: Place, message: Message, nonce: str, *, paid: bool = False) -> str:
        """Post once, with no retry or pacing, and return the message's id."""

    async def edit(self, place: Place, message_id: str, message: Message) -> None: ...

    async def pin(self, place: Place, message_id: str, *, pinned: bool = True) -> None: ...

    async def open_thread(self, place: Place, title: str) -> Place:
        """A new thread under `place`; `place` itself where there can be none."""
