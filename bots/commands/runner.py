"""From a request to the message that answers it."""

import logging
import secrets
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from rapidfuzz import fuzz, process

from bots.chat import Button, Message, Offers, Request, SendError
from bots.commands import plain_words
from bots.commands.context import CommandContext, CommandDefinition, Refusal, Services
from bots.commands.either_day import with_day_settled
from bots.commands.sharing import offers
from bots.commands.threads import inherit_settings
from bots.commands.typed_words import as_english
from bots.commands.welcome import welcome
from bots.delivery.monitor import DeliveryMonitor
from bots.wording import conversation as words
from bots.wording import menus, replies
from core.errors import StorageError

log = logging.getLogger(__name__)

MAX_ARGUMENT = 200
_ALIASES = {
    "subscribe": "follow",
    "unsubscribe": "unfollow",
    "scores": "score",
    "card": "scorecard",
    "tz": "timezone",
}
_KEPT_ANSWER = "answer-"  # how the argument of /start begins when it asks for one
_ANSWERS_KEPT = 2000
_GREETED = ("", "start")  # arguments of /start that name nothing, since a link to it must have one


class Answer(NamedTuple):
    """A command's reply, and whether the command was refused or failed."""

    message: Message
    refused: bool = False


def unaliased(request: Request) -> Request:
    match request.command:
        case "unmute":
            words = [each for each in request.argument.split() if each.casefold() != "off"]
            return replace(request, command="mute", argument=" ".join([*words, "off"]))
        case "forget" if request.argument.casefold().split()[:1] in (["me"], ["myself"]):
            return replace(request, command="forgetme", argument=" ".join(request.argument.split()[1:]))
        case "stop":
            return replace(request, command="unfollow", argument=request.argument or "all")
    return replace(request, command=_ALIASES.get(request.command, request.command))


class CommandRunner:
    """Finds a request's command and runs it. Whatever goes wrong, there is a message to send."""

    def __init__(
        self, services: Services, definitions: Sequence[CommandDefinition], monitor: DeliveryMonitor
    ) -> None:
        self._services, self._monitor = services, monitor
        own = (CommandDefinition(menus.HELP, self._help), CommandDefinition(menus.START, self._start))
        self.definitions = {each.command.name: each for each in (*definitions, *own)}
        self._kept: dict[str, Message] = {}

    def may_change(self, request: Request) -> bool:
        """Whether it can change what a chat follows, or its settings. Plain words never do."""
        if request.command == menus.START.name:
            return request.argument not in _GREETED and not request.argument.startswith(_KEPT_ANSWER)
        definition = self.definitions.get(request.command)
        return bool(definition and not definition.command.lookup)

    def keep(self, message: Message) -> str:
        """Keep a message for a while, and return the argument for which /start replies with it."""
        argument = _KEPT_ANSWER + secrets.token_hex(8)
        self._kept[argument] = message
        if len(self._kept) > _ANSWERS_KEPT:
            del self._kept[next(iter(self._kept))]
        return argument

    async def run(self, request: Request) -> Answer:
        try:
            return Answer(await self._run(request))
        except Refusal as refusal:
            message = refusal.message
        except StorageError as error:
            self._monitor.report("storage", str(error))
            message = words.not_saved()
        except SendError as error:
            message = words.platform_refused(str(error))
        except Exception:
            log.exception("/%s failed", request.command)
            message = words.internal_error()
        return Answer(message, refused=True)

    async def share(self, request: Request) -> Offers:
        if len(request.argument) > MAX_ARGUMENT:
            return Offers(notice=words.too_long(MAX_ARGUMENT))
        try:
            chat = self._services.store.chats.find(request.place)
            english = as_english(request.argument, unfinished=True)
            request = replace(request, argument=with_day_settled(english, "score"))
            return await offers(CommandContext(request, self._services, chat))
        except Exception:
            log.exception("An inline query failed")
            return Offers(notice=words.internal_error().headline)

    async def _run(self, request: Request) -> Message:
        if len(request.argument) > MAX_ARGUMENT:
            raise Refusal(words.too_long(MAX_ARGUMENT))
        english = with_day_settled(as_english(request.argument), request.command)
        services, request = self._services, replace(request, argument=english)
        if self.may_change(request) and not request.bot_absent:
            await inherit_settings(services.store, request)
        if (chat := services.store.chats.find(request.place)) and not request.bot_absent:
            chat = services.store.chats.ensure(request.place)  # it may have been stored with no server
            services.outbox.couriers[chat.place.platform].heard_from(chat.id)
        context = CommandContext(request, services, chat)
        if definition := self.definitions.get(request.command):
            return await definition.run(context)
        return (None if request.command else await plain_words.answer(context)) or self._unknown(request)

    def _unknown(self, request: Request) -> Message:
        """A misspelt command, or one typed with no slash, is offered as a button."""
        word, _, argument = f"{request.command} {request.argument}".strip().partition(" ")
        if near := process.extractOne(
            word.casefold(), list(self.definitions), scorer=fuzz.ratio, score_cutoff=70
        ):
            meant = f"{near[0]} {argument}".strip()
            raise Refusal(replies.did_you_mean(meant), buttons=[Button(f"/{meant}", meant)])
        return words.not_a_command()

    async def _help(self, context: CommandContext) -> Message:
        commands, request = (each.command for each in self.definitions.values()), context.request
        if request.bot_absent:
            return menus.help_where_absent(each for each in commands if each.works_anywhere)
        return menus.help_message(commands, group=context.place.group, inline_name=request.inline_name)

    async def _start(self, context: CommandContext) -> Message:
        if context.argument.startswith(_KEPT_ANSWER):
            return self._kept.get(context.argument) or words.answer_expired()
        if context.argument not in _GREETED:  # a deep link, which cannot hold spaces
            linked = replace(context.request, command="follow", argument=context.argument.replace("_", " "))
            return await self.definitions["follow"].run(replace(context, request=linked))
        return await welcome(context)
