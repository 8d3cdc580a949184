"""A Telegram message or button press, as a request to the dispatcher."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from functools import partial
from typing import TypeVar

import telegram
from telegram import CallbackQuery, Chat, User

from bots.chat import Message, MessageGone, Rejected, Request, SendError, Table, UnknownRefusal, plain
from bots.delivery.compose import length
from bots.platforms.telegram.errors import translated
from bots.platforms.telegram.profile import Profile
from bots.platforms.telegram.rights import is_admin, missing_permission
from bots.platforms.telegram.sender import TelegramSender
from bots.platforms.telegram.transport import JsonBot
from core.clock import wait_for
from storage.bot.place import Place

T = TypeVar("T")

TOAST_LENGTH = 200
TAP_SECONDS = 8  # then the button's spinner is stopped with no words; Telegram allows about 15
_MAX_SIDE_CALLS = 32  # at once, of those that post nothing: who is an admin, and answers to taps
_COMMAND = re.compile(r"/(\w+)(?:@(\w+))?(.*)", re.DOTALL)


def telegram_place(chat: Chat, topic: int | None = None) -> Place:
    return Place("telegram", str(chat.id), str(topic or ""), group=chat.type != Chat.PRIVATE)


def command_in(message: telegram.Message, username: str, known: Collection[str]) -> tuple[str, str] | None:
    """The command and its argument; no command for plain words; None if the bot is not addressed."""
    text = (message.text or "").strip()
    private = message.chat.type == Chat.PRIVATE
    # What is shared through a bot, such as a score from this one, is no question.
    if not text or message.is_automatic_forward or message.via_bot:
        return None
    if message.chat.is_direct_messages:  # a channel's inbox, which takes no ordinary reply and has no menu
        return None
    if not (typed := _COMMAND.match(text)):
        words, mentions = re.subn(rf"(?<![\w/])@{re.escape(username)}\b[,:]?", " ", text, flags=re.IGNORECASE)
        # A channel's post that names the bot speaks to its readers, and a forwarded one to someone else.
        asked = mentions and message.chat.type != Chat.CHANNEL and not message.forward_origin
        return ("", words) if private or asked else None
    command, addressee = typed[1].lower(), typed[2]
    ours = addressee.lower() == username.lower() if addressee else private or command in known
    return (command, typed[3]) if ours else None


def toast(message: Message) -> str:
    """As many whole lines as a toast can hold. Empty if that would leave out most of the message."""
    lines = [line for line in map(plain, (message.headline, *message.body)) if line]
    whole = "\n".join(lines)
    if message.picture or message.needs_buttons or any(isinstance(each, Table) for each in message.body):
        return ""
    if length(whole) <= TOAST_LENGTH:
        return whole
    while length(text := "\n".join([*lines, "…"])) > TOAST_LENGTH:
        lines.pop()
    return text if 2 * length(text) >= length(whole) else ""


class Tap:
    """A button press. Telegram takes one answer to it, which stops the spinner and only the presser sees."""

    def __init__(self, bot: JsonBot, press: CallbackQuery, calls: asyncio.Semaphore) -> None:
        self._bot, self._id, self._calls = bot, press.id, calls
        self.settled = asyncio.Event()  # it has had its answer, or is to have none but the empty one
        self._answered = False

    async def _answer(self, fields: dict[str, str]) -> None:
        async with self._calls:
            with translated():
                await self._bot.call("answerCallbackQuery", {"callback_query_id": self._id} | fields)
        self._answered = True

    async def show(self, message: Message, /, *, keep: Callable[[], str]) -> None:
        """What a toast cannot hold is shown in the presser's own chat with the bot, which the tap opens."""
        if not self._answered:
            text = toast(message)
            link = {} if text else {"url": f"{self._bot.link}?start={keep()}"}
            await self._answer(link or {"text": text, "show_alert": "true"})

    async def stop_spinner(self) -> None:
        await wait_for(self.settled, TAP_SECONDS)
        if not self._answered:
            with suppress(SendError):
                await self._answer({})


class Requests:
    """Makes each request, with the means to answer it where it was asked."""

    def __init__(self, bot: JsonBot, sender: TelegramSender, profile: Profile) -> None:
        self._bot, self._sender, self._profile = bot, sender, profile
        self._calls = asyncio.Semaphore(_MAX_SIDE_CALLS)

    def tap(self, press: CallbackQuery) -> Tap:
        return Tap(self._bot, press, self._calls)

    def make(
        self,
        origin: telegram.MaybeInaccessibleMessage,
        sender: User | Chat,
        typed: tuple[str, str],
        tap: Tap | None = None,
    ) -> Request:
        # An ordinary reply carries a thread id too, but only a forum's topic can be posted to.
        in_topic = isinstance(origin, telegram.Message) and origin.is_topic_message
        place = telegram_place(origin.chat, getattr(origin, "message_thread_id", None) if in_topic else None)

        async def reply(message: Message) -> None:
            if tap:
                tap.settled.set()
                if message.in_place and not message.picture:
                    with suppress(MessageGone, Rejected, UnknownRefusal):
                        return await self._sender.edit(place, str(origin.message_id), message)
            await self._sender.send(place, message)
            return None

        return Request(
            place=place,
            command=typed[0],
            argument=typed[1].strip(),
            reply=reply,
            is_admin=partial(self._bounded, partial(is_admin, self._bot, origin.chat, sender.id)),
            missing_permission=partial(self._bounded, partial(missing_permission, self._bot, origin.chat)),
            user=str(sender.id),
            user_name=sender.full_name if isinstance(sender, User) else "",
            # A message is dated to the second, and a tap not at all.
            sent=None if tap else origin.date.timestamp() + 1,
            pressed=bool(tap),
            reply_privately=tap.show if tap and place.group else None,
            inline_name=self._bot.name if self._bot.supports_inline_queries else "",
            set_menu_language=partial(self._profile.set_menu_language, origin.chat),
        )

    async def _bounded(self, call: Callable[[], Awaitable[T]]) -> T:
        async with self._calls:
            return await call()
