"""Long-polling Telegram, and handing what happens there to the dispatcher."""

import asyncio
import logging
import re
import time
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from functools import partial
from typing import Any

import telegram
from telegram import CallbackQuery, Chat, ChatMember, Update
from telegram.error import Conflict, InvalidToken, RetryAfter, TelegramError

from bots.chat import Dispatcher, Message, MessageGone, Rejected, Request, UnknownRefusal
from bots.platforms.telegram.errors import out_of_reach, seconds_to_wait
from bots.platforms.telegram.inbox import Inbox, RawUpdate
from bots.platforms.telegram.rights import is_admin, missing_permission
from bots.platforms.telegram.sender import TelegramSender
from bots.platforms.telegram.transport import JsonBot
from storage.bot.place import Place

log = logging.getLogger(__name__)

PART = "telegram commands"
HOLD_SECONDS = 25
WAITING_PER_CHAT = 100
# Two programs that poll one bot each succeed in turn, so one good poll does not end a conflict.
CONFLICT_SECONDS = 60

_KINDS = ["message", "channel_post", "callback_query", "my_chat_member"]
_COMMAND = re.compile(r"/(\w+)(?:@(\w+))?(.*)", re.DOTALL)

Answer = Callable[[], Awaitable[None]]


class Listener:
    """Polls for updates, and answers each chat's commands in the order that they came."""

    def __init__(self, bot: JsonBot, sender: TelegramSender, dispatcher: Dispatcher, inbox: Inbox) -> None:
        self._bot = bot
        self._sender = sender
        self._dispatcher = dispatcher
        self._inbox = inbox
        self._known = {command.name for command in dispatcher.commands} | {"start"}
        self._waiting: dict[int, deque[tuple[int, Answer]]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._poller = asyncio.create_task(self._poll())

    async def stop(self) -> None:
        """Commands in hand get a moment to finish. The rest stay in the inbox for the next start."""
        self._poller.cancel()
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=2)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(self._poller, *self._tasks, return_exceptions=True)

    async def _poll(self) -> None:
        offset = failures = 0
        doubt_until = 0.0
        resumed = self._inbox.left_over()
        for update in resumed:
            self._take(update)
        taken = {each["update_id"] for each in resumed}  # Telegram may offer these again
        while True:
            fields = {"offset": offset, "timeout": 0 if failures else HOLD_SECONDS, "allowed_updates": _KINDS}
            try:
                updates = await self._bot.call("getUpdates", fields, held_open=HOLD_SECONDS)
            except TelegramError as error:
                failures += 1
                if isinstance(error, Conflict):
                    doubt_until = time.monotonic() + CONFLICT_SECONDS
                if failures > 2 or isinstance(error, Conflict | InvalidToken):
                    self._dispatcher.report(PART, _problem(error))
                told = seconds_to_wait(error) if isinstance(error, RetryAfter) else 0
                await asyncio.sleep(told or min(0.1 * 2 ** min(failures, 8), 15))
                continue
            failures = 0
            if time.monotonic() >= doubt_until:
                self._dispatcher.report(PART, None)
            # After a quiet week the ids start again anywhere, and an old offset would discard them.
            offset = updates[-1]["update_id"] + 1 if updates else 0
            for update in updates:
                if update["update_id"] not in taken:
                    self._take(update)
            if not updates:
                await asyncio.sleep(0.02)  # in case the server does not hold polls open

    def _take(self, raw: RawUpdate) -> None:
        try:
            update = Update.de_json(raw, self._bot)
            answer = self._answer_to(update)
        except Exception:
            log.exception("Skipped a Telegram update that cannot be read")
            return
        if update.callback_query:
            self._spawn(self._acknowledge(update.callback_query))
        if not (answer and (chat := update.effective_chat)):
            return
        if chat.id not in self._waiting:
            self._waiting[chat.id] = deque()
            self._spawn(self._serve(chat.id))
        if len(self._waiting[chat.id]) < WAITING_PER_CHAT:
            self._inbox.keep(raw)
            self._waiting[chat.id].append((update.update_id, answer))

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _acknowledge(self, press: CallbackQuery) -> None:
        with suppress(TelegramError):  # it only stops the button's spinner
            await press.answer()

    async def _serve(self, chat: int) -> None:
        while self._waiting[chat]:
            update_id, answer = self._waiting[chat].popleft()
            try:
                await answer()
            except Exception:
                log.exception("A Telegram update failed")
            self._inbox.drop(update_id)
        del self._waiting[chat]

    def _answer_to(self, update: Update) -> Answer | None:
        """None for what is not meant for the bot, which as a group's admin hears everything said there."""
        if change := update.my_chat_member:
            if change.new_chat_member.status in (ChatMember.LEFT, ChatMember.BANNED):
                return partial(_at_once, self._dispatcher.chat_gone, _place(change.chat))
        elif press := update.callback_query:
            # Telegram withholds a deleted message, and with it the topic that the press belongs to.
            if (
                press.data
                and press.message
                and (press.message.is_accessible or not press.message.chat.is_forum)
            ):
                command, _, argument = press.data.partition(" ")
                return partial(self._ask, press.message, press.from_user.id, command, argument, pressed=True)
        elif message := update.message or update.channel_post:
            if moved := message.migrate_to_chat_id:
                return partial(_at_once, self._dispatcher.chat_moved, _place(message.chat), str(moved))
            if typed := self._command(message):
                sender = message.sender_chat or message.from_user or message.chat
                return partial(self._ask, message, sender.id, *typed)
        return None

    def _command(self, message: telegram.Message) -> tuple[str, str] | None:
        text = (message.text or "").strip()
        private = message.chat.type == Chat.PRIVATE
        if not text or message.is_automatic_forward:
            return None
        if not (typed := _COMMAND.match(text)):
            return ("", text) if private else None
        command, addressee = typed[1].lower(), typed[2]
        if addressee:
            ours = addressee.lower() == self._bot.username.lower()
        else:
            ours = private or command in self._known
        return (command, typed[3]) if ours else None

    async def _ask(
        self,
        origin: telegram.MaybeInaccessibleMessage,
        sender: int,
        command: str,
        argument: str,
        *,
        pressed: bool = False,
    ) -> None:
        # Plain replies carry a thread id too, which is no address.
        in_topic = isinstance(origin, telegram.Message) and origin.is_topic_message
        place = _place(origin.chat, getattr(origin, "message_thread_id", None) if in_topic else None)

        async def reply(message: Message) -> None:
            if pressed and message.in_place and not message.picture:
                with suppress(MessageGone, Rejected, UnknownRefusal):
                    return await self._sender.edit(place, str(origin.message_id), message)
            await self._sender.send(place, message)
            return None

        admin = partial(is_admin, self._bot, origin.chat, sender)
        missing = partial(missing_permission, self._bot, origin.chat)
        await self._dispatcher.handle(
            Request(place, command, argument.strip(), reply, admin, missing, str(sender), pressed)
        )


async def _at_once(tell: Callable[..., None], *news: object) -> None:
    tell(*news)


def _place(chat: Chat, topic: int | None = None) -> Place:
    return Place("telegram", str(chat.id), str(topic or ""), group=chat.type != Chat.PRIVATE)


def _problem(error: TelegramError) -> str:
    if isinstance(error, Conflict):
        return "another program is taking this bot's commands (409); stop it, or give it a bot of its own"
    if isinstance(error, InvalidToken):
        return "Telegram refuses the token; get a new one from @BotFather"
    return str(out_of_reach(error))
