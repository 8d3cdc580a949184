"""What a command is given, and how one is declared."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from bots.charts.cache import ChartCache
from bots.chat import Button, Command, Message, Request
from bots.delivery.cards import LiveCards
from bots.delivery.outbox import Outbox
from bots.game.host import GameHost
from bots.tournaments import Tournaments
from bots.wording import replies
from core.clock import Clock
from core.errors import WicketbotError
from core.identity.players import People
from core.tracker.live_scores import LiveScores
from storage.bot.chats import Chat, Follow
from storage.bot.place import Place
from storage.bot.preferences import Preferences
from storage.bot.store import Store
from storage.history import History
from storage.news import News

MAX_BUTTON_BYTES = 64


@dataclass(frozen=True, slots=True)
class Services:
    """The parts of the bot that commands use."""

    store: Store
    tracker: LiveScores
    outbox: Outbox
    people: People
    history: History
    news: News
    charts: ChartCache
    cards: dict[str, LiveCards]  # by platform
    clock: Clock
    tournaments: Tournaments
    game: GameHost


class Refusal(WicketbotError):
    """The command cannot be done. Its text, with any buttons, is the reply."""

    def __init__(self, headline: str, *body: str, buttons: Iterable[Button] = ()) -> None:
        super().__init__(headline)
        self.message = Message(headline, body, rows(buttons))


@dataclass(frozen=True, slots=True)
class CommandContext:
    """One use of a command: the request, the chat that it applies to, and the bot's services."""

    request: Request
    services: Services
    chat: Chat | None  # None until the chat first changes something: a lookup stores nothing

    @property
    def argument(self) -> str:
        return " ".join(self.request.argument.split())

    @property
    def place(self) -> Place:
        return self.request.place

    @property
    def preferences(self) -> Preferences:
        return self.chat.preferences if self.chat else Preferences()

    @property
    def now(self) -> float:
        return self.services.clock.now()

    @property
    def follows(self) -> list[Follow]:
        return self.services.store.chats.follows(self.chat.id) if self.chat else []

    async def require_admin(self) -> None:
        if self.request.bot_absent:
            raise Refusal(*replies.needs_the_bot())
        if self.place.group and not await self.request.is_admin():
            raise Refusal(*replies.admins_only())

    async def require_permission(self) -> None:
        if missing := await self.request.missing_permission():
            raise Refusal(*replies.permission_missing(missing))


Suggestions = list[tuple[str, str]]  # each a label and an argument


class CommandDefinition(NamedTuple):
    """A command's menu entry, the function that answers it, and the one that completes its argument."""

    command: Command
    run: Callable[[CommandContext], Awaitable[Message]]
    suggest: Callable[[Services, Place, str], Suggestions] | None = None


def rows(buttons: Iterable[Button], width: int = 0) -> tuple[tuple[Button, ...], ...]:
    """Buttons in at most five rows; unless `width` is given, one to a row while they fit."""
    usable = [each for each in buttons if len(each.command.encode()) <= MAX_BUTTON_BYTES]
    width = width or (1 if len(usable) <= 5 else 2)
    return tuple(tuple(usable[start : start + width]) for start in range(0, len(usable), width))[:5]
