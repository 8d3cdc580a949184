"""Long-polling Telegram, and handing what happens there to the desk."""

import asyncio
import logging
import re
import time
from collections import deque
from collections.abc import Coroutine
from contextlib import suppress
from functools import partial
from typing import Any

import telegram
from telegram import CallbackQuery, Chat, ChatMember, Update
from telegram.error import Conflict, InvalidToken, TelegramError

from bots.chat import Desk, Message, MessageGone, Rejected, Request
from bots.platforms.telegram.rights import is_admin, missing_permission
from bots.platforms.telegram.sender import Sender
from bots.platforms.telegram.transport import LeanBot
from storage.place import Place

log = logging.getLogger(__name__)

PART = "telegram commands"
HOLD_SECONDS = 25
WAITING_PER_CHAT = 100
# Two pollers take turns to succeed, so one good poll does not show that the other has gone.
CONFLICT_SECONDS = 60

_KINDS = ["message", "channel_post", "callback_query", "my_chat_member"]
_COMMAND = re.compile(r"/(\w+)(?:@(\w+))?(.*)", re.DOTALL)


class Listener:
    def __init__(self, bot: LeanBot, sender: Sender, desk: Desk) -> None:
        self._bot = bot
        self._sender = sender
        self._desk = desk
        self._known = {command.name for command in desk.commands} | {"start"}
        self._waiting: dict[int, deque[Update]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._poller = asyncio.create_task(self._poll())

    async def stop(self) -> None:
        """Commands already taken from Telegram get a moment to finish, since it will not offer them again."""
        self._poller.cancel()
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=2)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(self._poller, *self._tasks, return_exceptions=True)

    async def _poll(self) -> None:
        offset = failures = 0
        doubt_until = 0.0
        while True:
            fields = {"offset": offset, "timeout": 0 if failures else HOLD_SECONDS, "allowed_updates": _KINDS}
            try:
                updates = await self._bot.call("getUpdates", fields, held_open=HOLD_SECONDS)
            except TelegramError as error:
                failures += 1
                if isinstance(error, Conflict):
                    doubt_until = time.monotonic() + CONFLICT_SECONDS
                if failures > 2 or isinstance(error, Conflict | InvalidToken):
                    self._desk.report(PART, _problem(error))
                await asyncio.sleep(min(0.1 * 2 ** min(failures, 8), 15))
                continue
            failures = 0
            if time.monotonic() >= doubt_until:
                self._desk.report(PART, None)
            for update in updates:
                offset = update["update_id"] + 1
                self._take(update)
            if not updates:
                await asyncio.sleep(0.02)  # in case the server does not hold polls open

    def _take(self, raw: dict[str, Any]) -> None:
        try:
            update = Update.de_json(raw, self._bot)
        except Exception:
            log.exception("Skipped a Telegram update that cannot be read")
            return
        if update.callback_query:
            self._spawn(self._acknowledge(update.callback_query))
        if not (chat := update.effective_chat):
            return
        if chat.id not in self._waiting:
            self._waiting[chat.id] = deque()
            self._spawn(self._serve(chat.id))
        if len(self._waiting[chat.id]) < WAITING_PER_CHAT:
            self._waiting[chat.id].append(update)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _acknowledge(self, press: CallbackQuery) -> None:
        with suppress(TelegramError):  # it only stops the button's spinner
            await press.answer()

    async def _serve(self, chat: int) -> None:
        while self._waiting[chat]:
            try:
                await self._handle(self._waiting[chat].popleft())
            except Exception:
                log.exception("A Telegram update failed")
        del self._waiting[chat]

    async def _handle(self, update: Update) -> None:
        if change := update.my_chat_member:
            if change.new_chat_member.status in (ChatMember.LEFT, ChatMember.BANNED):
                self._desk.chat_gone(_place(change.chat))
        elif press := update.callback_query:
            # Telegram withholds a deleted message, and with it the topic that the press belongs to.
            if (
                press.data
                and press.message
                and (press.message.is_accessible or not press.message.chat.is_forum)
            ):
                command, _, argument = press.data.partition(" ")
                await self._ask(press.message, press.from_user.id, command, argument, pressed=True)
        elif message := update.message or update.channel_post:
            if message.migrate_to_chat_id:
                self._desk.chat_moved(_place(message.chat), str(message.migrate_to_chat_id))
            elif typed := self._command(message):
                await self._ask(
                    message, (message.sender_chat or message.from_user or message.chat).id, *typed
                )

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
                with suppress(MessageGone, Rejected):
                    return await self._sender.edit(place, str(origin.message_id), message)
            await self._sender.send(place, message)
            return None

        admin = partial(is_admin, self._bot, origin.chat, sender)
        missing = partial(missing_permission, self._bot, origin.chat)
        await self._desk.handle(
            Request(place, command, argument.strip(), reply, admin, missing, str(sender), pressed)
        )


def _place(chat: Chat, topic: int | None = None) -> Place:
    return Place("telegram", str(chat.id), str(topic or ""), group=chat.type != Chat.PRIVATE)


def _problem(error: TelegramError) -> str:
    if isinstance(error, Conflict):
        return "another program is taking this bot's commands (409); stop it, or give it a bot of its own"
    if isinstance(error, InvalidToken):
        return "Telegram refuses the token; get a new one from @BotFather"
    return f"Telegram is out of reach or failing: {error.message[:200]}"
