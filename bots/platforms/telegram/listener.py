"""Long-polling Telegram, and handing what happens there to the dispatcher."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import replace
from functools import partial
from typing import Any

from telegram import CallbackQuery, ChatMember, Update, User
from telegram.error import Conflict, InvalidToken, NetworkError, RetryAfter, TelegramError

from bots.chat import Dispatcher, PlatformLimits, Request, language_of
from bots.platforms.stopping import wind_up
from bots.platforms.telegram.errors import out_of_reach, seconds_to_wait
from bots.platforms.telegram.inbox import Inbox, RawUpdate
from bots.platforms.telegram.inline import InlineQueries
from bots.platforms.telegram.profile import Profile
from bots.platforms.telegram.requests import Requests, Tap, command_in, telegram_place
from bots.platforms.telegram.sender import TelegramSender
from bots.platforms.telegram.transport import JsonBot

log = logging.getLogger(__name__)

PART = "telegram commands"
HOLD_SECONDS = 25
MAX_IN_HAND = 2000  # updates that the dispatcher has not yet taken; Telegram keeps the rest meanwhile
# Two programs that poll one bot each succeed in turn, so one good poll does not end a conflict.
CONFLICT_SECONDS = 60

_KINDS = ["message", "channel_post", "callback_query", "my_chat_member", "inline_query"]

Handler = Callable[[Callable[[], None]], Awaitable[None]]  # it is given `Request.on_queued`


class Listener:
    """Polls for updates, and hands each chat's to the dispatcher in the order that they came."""

    def __init__(
        self,
        bot: JsonBot,
        sender: TelegramSender,
        dispatcher: Dispatcher,
        inbox: Inbox,
        limits: PlatformLimits,
    ) -> None:
        self._bot = bot
        self.profile = Profile(bot, dispatcher.commands)
        self._requests = Requests(bot, sender, self.profile)
        self._inline = InlineQueries(bot, dispatcher, limits)
        self._dispatcher = dispatcher
        self._inbox = inbox
        self._known = {command.name for command in dispatcher.commands} | {"start"}
        self._waiting: dict[int, deque[tuple[int, Handler]]] = {}
        self._in_hand = 0
        self._tasks: set[asyncio.Task[None]] = set()
        self._poller = asyncio.create_task(self._poll())

    async def stop(self) -> None:
        """Commands in hand get a moment to finish. The rest stay in the inbox for the next start."""
        self._poller.cancel()
        await asyncio.gather(wind_up(self._tasks), self._inline.stop())
        await self.profile.stop()
        await asyncio.gather(self._poller, return_exceptions=True)

    async def _poll(self) -> None:
        offset = failures = 0
        doubt_until = 0.0
        resumed = self._inbox.left_over()
        for update in resumed:
            self._take(update)
        taken = {each["update_id"] for each in resumed}  # Telegram may offer these again
        webhook_removed = await self._remove_webhook()
        while True:
            while self._in_hand > MAX_IN_HAND:  # noqa: ASYNC110
                await asyncio.sleep(0.1)
            fields = {"offset": offset, "timeout": 0 if failures else HOLD_SECONDS, "allowed_updates": _KINDS}
            try:
                updates = _updates_in(await self._bot.call("getUpdates", fields, held_open=HOLD_SECONDS))
            except TelegramError as error:
                failures += 1
                if isinstance(error, Conflict):
                    if not webhook_removed and (webhook_removed := await self._remove_webhook()):
                        continue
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
                    await asyncio.sleep(0)  # a hundred in a row would hold up the alerts
            if not updates:
                await asyncio.sleep(0.02)  # in case the server does not hold polls open

    async def _remove_webhook(self) -> bool:
        """Telegram lets no one poll a bot that has one."""
        try:
            await self._bot.call("deleteWebhook", {})
        except TelegramError as error:
            log.warning("Telegram's webhook, if it has one, was not removed: %s", error.message[:200])
            return False
        return True

    def _take(self, raw: RawUpdate) -> None:
        try:
            if "inline_query" in raw:
                self._inline.take(raw["inline_query"])
                return
            update = Update.de_json(raw, self._bot)
            handler = self._handler_for(update)
        except Exception:
            log.exception("Skipped a Telegram update that cannot be read")
            return
        if not (handler and (chat := update.effective_chat)):
            return
        if chat.id not in self._waiting:
            self._waiting[chat.id] = deque()
            self._spawn(self._serve(chat.id))
        self._inbox.keep(raw)
        self._waiting[chat.id].append((update.update_id, handler))
        self._in_hand += 1

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _serve(self, chat: int) -> None:
        """A chat's next update waits for this one's change to be made, but not for its reply."""
        while self._waiting[chat]:
            queued = asyncio.Event()
            self._spawn(self._handle(*self._waiting[chat].popleft(), queued.set))
            await queued.wait()
            self._in_hand -= 1
        del self._waiting[chat]

    async def _handle(self, update_id: int, handler: Handler, on_queued: Callable[[], None]) -> None:
        try:
            await handler(on_queued)
        except Exception:
            log.exception("A Telegram update failed")
        self._inbox.drop(update_id)
        on_queued()

    def _handler_for(self, update: Update) -> Handler | None:
        """None for what is not meant for the bot, which as a group's admin hears everything said there."""
        if change := update.my_chat_member:
            if change.new_chat_member.status in (ChatMember.LEFT, ChatMember.BANNED):
                return _at_once(self._dispatcher.chat_gone, telegram_place(change.chat))
        elif press := update.callback_query:
            return self._handler_for_press(press)
        elif message := update.message or update.channel_post:
            if moved := message.migrate_to_chat_id:
                return _at_once(self._dispatcher.chat_moved, telegram_place(message.chat), str(moved))
            if typed := command_in(message, self._bot.username, self._known):
                sender = message.sender_chat or message.from_user or message.chat
                request = self._requests.make(message, sender, typed)
                return partial(self._ask, request, message.from_user, None)
        return None

    def _handler_for_press(self, press: CallbackQuery) -> Handler | None:
        tap, origin = self._requests.tap(press), press.message
        self._spawn(tap.stop_spinner())
        # Telegram withholds a deleted message, and with it the topic that the press belongs to.
        if not (press.data and origin and (origin.is_accessible or not origin.chat.is_forum)):
            tap.settled.set()
            return None
        command, _, argument = press.data.partition(" ")
        request = self._requests.make(origin, press.from_user, (command, argument), tap)
        if not request.reply_privately:
            tap.settled.set()
        return partial(self._ask, request, press.from_user, tap)

    async def _ask(
        self, request: Request, user: User | None, tap: Tap | None, on_queued: Callable[[], None]
    ) -> None:
        language = language_of(user.language_code if user else None)
        await self._dispatcher.handle(replace(request, user_language=language, on_queued=on_queued))
        if tap:
            tap.settled.set()


def _updates_in(result: Any) -> list[RawUpdate]:
    if isinstance(result, list) and all(isinstance(each, dict) and "update_id" in each for each in result):
        return result
    raise NetworkError("the answer is not a list of updates")


def _at_once(tell: Callable[..., None], *news: object) -> Handler:
    async def handler(_on_queued: Callable[[], None]) -> None:
        tell(*news)

    return handler


def _problem(error: TelegramError) -> str:
    if isinstance(error, Conflict) and "webhook" in error.message:
        return "a webhook is taking this bot's commands (409); stop the program that set it, and restart"
    if isinstance(error, Conflict):
        return "another program is taking this bot's commands (409); stop it, or give it a bot of its own"
    if isinstance(error, InvalidToken):
        return "Telegram refuses the token; get a new one from @BotFather"
    return str(out_of_reach(error))
