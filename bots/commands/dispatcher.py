"""Every platform's requests arrive here. A change is made at once; a lookup waits for its reply's turn."""

import logging
import math
import sqlite3
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count

from msgspec import structs

from bots.chat import Command, Message, Offers, Request, SendError, lookup_request
from bots.commands.context import CommandDefinition, Services, Suggestions
from bots.commands.gatekeeper import Admission, Gatekeeper
from bots.commands.language import with_offer
from bots.commands.runner import MAX_ARGUMENT, Answer, CommandRunner, unaliased
from bots.commands.threads import applies_to
from bots.commands.typed_words import as_english
from bots.delivery.compose import in_parts
from bots.delivery.monitor import DeliveryMonitor
from bots.delivery.pictures import send_picture_or_words
from bots.delivery.reply_queue import ReplyQueue, with_retries
from bots.delivery.turnstile import Turnstile
from bots.wording import conversation as words
from bots.wording.language import in_language
from bots.wording.replies import needs_the_bot
from bots.wording.sharing import not_for_you
from core.errors import StorageError
from core.text import visible
from storage.bot.place import Place
from storage.bot.preferences import ENGLISH, Preferences

log = logging.getLogger(__name__)


class CommandDispatcher:
    """Decides when each request is run and who sees its reply, and acts on a platform's other events."""

    def __init__(
        self,
        services: Services,
        definitions: Sequence[CommandDefinition],
        gatekeeper: Gatekeeper,
        monitor: DeliveryMonitor,
    ) -> None:
        self._services, self._gatekeeper, self._monitor = services, gatekeeper, monitor
        self._runner = CommandRunner(services, definitions, monitor)
        self._queues: dict[tuple[str, bool], ReplyQueue] = {}
        self._turnstile, self._tickets = Turnstile(), count()

    @property
    def commands(self) -> Sequence[Command]:
        return [each.command for each in self._runner.definitions.values()]

    def _stored(self, place: Place) -> Preferences | None:
        try:
            chat = self._services.store.chats.find(place)
        except (StorageError, sqlite3.Error):  # the command meets the same fault, and tells of it
            return None
        return chat.preferences if chat else None

    def _preferences(self, place: Place) -> Preferences:
        return self._stored(place) or Preferences()

    async def handle(self, request: Request) -> None:
        place = request.place
        request = replace(request, command=visible(request.command), argument=visible(request.argument))
        request = replace(unaliased(request), is_admin=_asked_once(request.is_admin))
        try:
            if (language := self._preferences(place).language) != ENGLISH:
                request.set_menu_language(language)
            with in_language(language):
                await self._handle(request)
        except SendError as error:
            self._monitor.failed(place.platform, type(error).__name__)
            log.info("cannot reply in %s chat %s: %s", place.platform, place.chat, error)

    async def _handle(self, request: Request) -> None:
        place, change = request.place, self._runner.may_change(request)
        verdict = self._gatekeeper.judge(place, request.user, self._services.clock.monotonic(), change=change)
        is_tap = request.pressed and place.group and request.reply_privately
        if request.bot_absent and not self._works_anywhere(request.command):
            headline, *advice = needs_the_bot()
            await self._reply_privately(request, Message(headline, tuple(advice)))
        elif self._is_personal(request.command) and self._gatekeeper.admits(place):
            await self._handle_personal(request, within_limit=verdict is Admission.SERVE)
        elif verdict is not Admission.SERVE and request.reply_privately:  # which costs no budget
            await self._reply_privately(request, words.slow_down())
        elif verdict is Admission.IGNORE:
            return
        elif not self._gatekeeper.admits(place):
            await (self._reply_privately if is_tap else self._reply)(request, words.not_served(place))
        elif verdict is Admission.WARN:
            await self._reply(request, words.slow_down())
        elif change or is_tap:
            if not change:
                request.on_queued()
            await self._turnstile.enter(next(self._tickets))
            answer = await (self._change if change else self._runner.run)(request)
            private = is_tap and not await _concerns_the_chat(request, answer, change=change)
            if private:
                asks = not change and answer.refused and bool(answer.message.buttons)
                await self._reply_privately(request, structs.replace(answer.message, needs_buttons=asks))
            else:
                await self._reply(request, self._with_offer(request, answer.message))
        else:
            await self._reply(request, None)

    async def _change(self, request: Request) -> Answer:
        """Run the command, and keep the chat's menu in the language that it has chosen."""
        before = self._stored(request.place)
        answer = await self._runner.run(request)
        after = self._stored(request.place)
        # A chat that chooses English gets its menu in English, whatever language a member's app is in.
        chose = request.command == "language" and request.argument and not answer.refused
        language = (after or Preferences()).language
        if chose or language != ENGLISH:
            request.set_menu_language(language)
        elif before and (not after or before.language != language):
            request.set_menu_language("")
        return answer

    def _with_offer(self, request: Request, reply: Message) -> Message:
        """A language is offered only once, so not in a reply that only the asker sees."""
        if request.user_language in ("", ENGLISH) or self.replies_privately(request.place, request.command):
            return reply
        return with_offer(self._services.store, request, reply)

    def _works_anywhere(self, command: str) -> bool:
        definition = self._runner.definitions.get(command)
        return bool(definition and definition.command.works_anywhere)

    def _is_personal(self, command: str) -> bool:
        definition = self._runner.definitions.get(command)
        return bool(definition and definition.command.personal)

    async def _handle_personal(self, request: Request, *, within_limit: bool) -> None:
        """The change is always made. Only an answer that would spend the chat's budget may be left out."""
        request = replace(request, sent=min(request.sent or math.inf, self._services.clock.now()))
        await self._turnstile.enter(next(self._tickets))
        answer = await self._runner.run(request)
        if request.reply_privately:
            await self._reply_privately(request, answer.message)
        elif within_limit:
            await self._reply(request, answer.message, droppable=True)

    async def _reply(self, request: Request, message: Message | None, *, droppable: bool = False) -> None:
        """With no message, the request is a lookup, which is run when its turn comes."""

        async def word() -> Message:
            worded = message or self._with_offer(request, (await self._runner.run(request)).message)
            return structs.replace(worded, in_place=worded.in_place and request.pressed)

        request.on_queued()
        definition = self._runner.definitions.get(request.command)
        asker = request.user if definition and definition.command.names_asker else ""
        await self._queue(request).answer(request, word, lookup=droppable or message is None, asker=asker)

    def _queue(self, request: Request) -> ReplyQueue:
        key = (request.place.platform, request.paced)
        if key not in self._queues:
            courier = self._services.outbox.couriers[request.place.platform]
            self._queues[key] = ReplyQueue(courier.platform.limits, courier.pacer if request.paced else None)
        return self._queues[key]

    async def _reply_privately(self, request: Request, message: Message) -> None:
        assert request.reply_privately
        request.on_queued()
        limits = self._services.outbox.couriers[request.place.platform].platform.limits
        for part in in_parts(message, limits):
            send = partial(request.reply_privately, keep=partial(self._runner.keep, message))
            await with_retries(partial(send_picture_or_words, send, part))

    def suggest(self, place: Place, command: str, typed: str) -> Suggestions:
        definition = self._runner.definitions.get(command)
        if not (definition and definition.suggest and self._gatekeeper.admits(place)):
            return []
        with in_language(self._preferences(place).language):
            if len(typed) > MAX_ARGUMENT:
                return []
            return definition.suggest(self._services, place, as_english(visible(typed), unfinished=True))[:25]

    async def share(self, place: Place, typed: str) -> Offers:
        with in_language(self._preferences(place).language):
            if not self._gatekeeper.admits(place):
                return Offers(notice=not_for_you())
            return await self._runner.share(lookup_request(place, visible(typed), reply=_no_reply))

    def applies_to(self, place: Place, channel: Place | None, command: str) -> Place:
        definition = self._runner.definitions.get(command)
        with suppress(StorageError, sqlite3.Error):  # the command meets the same fault, and tells of it
            if channel:
                return applies_to(self._services.store, place, channel, definition and definition.command)
        return place

    def replies_privately(self, place: Place, command: str) -> bool:
        definition = self._runner.definitions.get(command)
        is_lookup = bool(definition and definition.command.lookup)
        return self._is_personal(command) or (is_lookup and self._preferences(place).private)

    def chat_gone(self, place: Place) -> None:
        self._services.store.chats.forget(place)

    def server_gone(self, platform: str, server: str) -> None:
        for chat in self._services.store.chats.on_server(platform, server):
            self.chat_gone(chat.place)

    def servers_listed(self, platform: str, has_left: Callable[[str], bool]) -> None:
        self._services.store.forget_servers_left(platform, has_left)

    def chat_moved(self, place: Place, chat: str) -> None:
        for key in self._services.store.chats.move(place, chat):
            self._services.outbox.couriers[place.platform].recheck(key)

    def report(self, part: str, problem: str | None, /, *, essential: bool = True) -> None:
        self._monitor.report(part, problem, essential=essential)


async def _no_reply(message: Message) -> None:
    raise RuntimeError("what is shared is returned, and never sent")


def _asked_once(is_admin: Callable[[], Awaitable[bool]]) -> Callable[[], Awaitable[bool]]:
    known: list[bool] = []

    async def remembered() -> bool:
        if not known:
            known.append(await with_retries(is_admin))
        return known[0]

    return remembered


async def _concerns_the_chat(request: Request, answer: Answer, *, change: bool) -> bool:
    """Whether all may see the answer to a tap: an admin changed something, or is partway through doing so."""
    message = answer.message
    shared = (not answer.refused or bool(message.buttons)) if change else message.in_place
    try:
        return shared and await request.is_admin()
    except SendError:
        return False
