"""Every platform's commands arrive here, and each gets one reply."""

import logging
import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from msgspec import structs
from rapidfuzz import fuzz, process

from bots.chat import Button, Command, Message, Request, SendError
from bots.commands.context import CommandContext, CommandDefinition, Refusal, Services, Suggestions
from bots.commands.gatekeeper import Gatekeeper, Verdict
from bots.delivery.compose import in_parts
from bots.delivery.monitor import DeliveryMonitor
from bots.delivery.pictures import send_picture_or_words
from bots.wording import conversation as words
from bots.wording import replies
from bots.wording.language import in_language
from core.errors import StorageError
from storage.bot.place import Place
from storage.bot.preferences import Preferences

log = logging.getLogger(__name__)

MAX_ARGUMENT = 200
_ALIASES = {
    "subscribe": "follow",
    "unsubscribe": "unfollow",
    "scores": "score",
    "card": "scorecard",
    "tz": "timezone",
}


def _unaliased(request: Request) -> Request:
    match request.command:
        case "unmute":
            return replace(request, command="mute", argument="off")
        case "stop":
            return replace(request, command="unfollow", argument=request.argument or "all")
    return replace(request, command=_ALIASES.get(request.command, request.command))


class CommandDispatcher:
    """Runs each request's command and sends its reply, and acts on a platform's other events."""

    def __init__(
        self,
        services: Services,
        definitions: Sequence[CommandDefinition],
        gatekeeper: Gatekeeper,
        monitor: DeliveryMonitor,
    ) -> None:
        self._services, self._gatekeeper, self._monitor = services, gatekeeper, monitor
        own = (
            CommandDefinition(words.HELP, self._help),
            CommandDefinition(words.START, self._start),
        )
        self._definitions = {each.command.name: each for each in (*definitions, *own)}

    @property
    def commands(self) -> Sequence[Command]:
        return [each.command for each in self._definitions.values()]

    def _preferences(self, place: Place) -> Preferences:
        try:
            chat = self._services.store.chats.find(place)
        except (StorageError, sqlite3.Error):  # the command meets the same fault, and tells of it
            return Preferences()
        return chat.preferences if chat else Preferences()

    async def handle(self, request: Request) -> None:
        with in_language(self._preferences(request.place).language):
            await self._handle(request)

    async def _handle(self, request: Request) -> None:
        place = request.place
        verdict = self._gatekeeper.judge(place, self._services.clock.monotonic())
        if verdict is Verdict.IGNORE:
            return
        if not self._gatekeeper.admits(place):
            message = words.not_served(place)
        elif verdict is Verdict.WARN:
            message = words.slow_down()
        else:
            message = await self._answer(request)
        courier = self._services.outbox.couriers[place.platform]
        limits = courier.platform.limits
        message = structs.replace(message, in_place=message.in_place and request.pressed)
        try:
            for part in in_parts(message, limits):
                send = partial(send_picture_or_words, request.reply, part)
                await (courier.pacer.first(place, send) if limits.paced_replies else send())
        except SendError as error:
            self._monitor.failed(place.platform, type(error).__name__)
            log.info("cannot reply in %s chat %s: %s", place.platform, place.chat, error)

    async def _answer(self, request: Request) -> Message:
        services, request = self._services, _unaliased(request)
        try:
            if len(request.argument) > MAX_ARGUMENT:
                return words.too_long(MAX_ARGUMENT)
            chat = services.store.chats.find(request.place)
            if chat:
                chat = services.store.chats.ensure(request.place)  # it may have been stored with no server
                services.outbox.couriers[chat.place.platform].heard_from(chat.id)
            definition = self._definitions.get(request.command)
            return (
                await definition.run(CommandContext(request, services, chat))
                if definition
                else self._unknown(request)
            )
        except Refusal as refusal:
            return refusal.message
        except StorageError as error:
            self._monitor.report("storage", str(error))
            return words.not_saved()
        except SendError as error:
            return words.platform_refused(str(error))
        except Exception:
            log.exception("/%s failed", request.command)
            return words.internal_error()

    def _unknown(self, request: Request) -> Message:
        """A misspelt command, or one typed with no slash, is offered as a button."""
        word, _, argument = f"{request.command} {request.argument}".strip().partition(" ")
        if near := process.extractOne(
            word.casefold(), list(self._definitions), scorer=fuzz.ratio, score_cutoff=70
        ):
            meant = f"{near[0]} {argument}".strip()
            raise Refusal(replies.did_you_mean(meant), buttons=[Button(f"/{meant}", meant)])
        return words.not_a_command()

    async def _help(self, context: CommandContext) -> Message:
        return words.help_message(self.commands, group=context.place.group)

    async def _start(self, context: CommandContext) -> Message:
        if context.argument:  # a deep link, which cannot hold spaces
            linked = replace(context.request, command="follow", argument=context.argument.replace("_", " "))
            return await self._definitions["follow"].run(replace(context, request=linked))
        return words.greeting()

    def suggest(self, place: Place, command: str, typed: str) -> Suggestions:
        definition = self._definitions.get(command)
        if (
            not (definition and definition.suggest and self._gatekeeper.admits(place))
            or len(typed) > MAX_ARGUMENT
        ):
            return []
        with in_language(self._preferences(place).language):
            return definition.suggest(self._services, place, typed)[:25]

    def replies_privately(self, place: Place, command: str) -> bool:
        definition = self._definitions.get(command)
        return bool(definition and definition.command.lookup and self._preferences(place).private)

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

    def report(self, part: str, problem: str | None) -> None:
        self._monitor.report(part, problem)
