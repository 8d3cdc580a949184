"""Slash commands, autocomplete and button presses, as requests to the dispatcher."""

import asyncio
import logging
import re
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager, suppress
from functools import cached_property
from typing import Any, cast

import discord
from discord import Interaction, InteractionType, Permissions
from msgspec.structs import replace

from bots.chat import (
    ChatLink,
    Dispatcher,
    Message,
    NoAnswer,
    Request,
    SendError,
    TryAgain,
    UnknownRefusal,
    language_of,
)
from bots.delivery.reply_queue import with_retries
from bots.platforms.discord.crowd import Crowd
from bots.platforms.discord.errors import translated
from bots.platforms.discord.markup import PADDING, to_edit, to_send
from bots.platforms.discord.slash_commands import CHANNEL, IN_OTHER_DM, INSTALLED_IN_SERVER, STRING, THREADS
from bots.wording.platforms import Permission
from storage.bot.place import Place

log = logging.getLogger(__name__)

DEFER_SECONDS = 1.0  # Discord allows 3

_ALREADY_ACKNOWLEDGED = 40060
# A button's id is its command, after the id of the channel that it applies to if that is another.
_BUTTON_ID = re.compile(r"(?:(\d+)/)?([^ ]*) ?(.*)", re.DOTALL)


class InteractionHandler:
    """One interaction, from its arrival to its last reply."""

    def __init__(
        self,
        raw: dict[str, Any],
        client: discord.Client,
        dispatcher: Dispatcher,
        crowd: Crowd,
        timeout: float,
    ) -> None:
        self._raw, self._client, self._dispatcher = raw, client, dispatcher
        self._crowd, self._timeout = crowd, timeout
        self._unanswered = ExitStack()  # it holds this interaction's place in the crowd
        self._acknowledged = self._private = False
        self._pressed = raw["type"] == InteractionType.component.value
        self._responding = asyncio.Lock()
        self._thinking = False  # Discord shows its "thinking" notice, which the first reply replaces

        data, server = raw.get("data") or {}, raw.get("guild_id")
        options = {each["type"]: str(each["value"]) for each in data.get("options", ())}
        if self._pressed and (button := _BUTTON_ID.fullmatch(data["custom_id"].rstrip(PADDING))):
            named, self._command, self._argument = button.groups()
            self._named_channel = self._as_resolved(named) if named else {}
        else:
            named = options.get(CHANNEL)
            self._command, self._argument = data.get("name", ""), options.get(STRING, "")
            self._named_channel = data.get("resolved", {}).get("channels", {}).get(named, {})
        self._asked_in = str(raw.get("channel_id") or raw["channel"]["id"])
        chat = (server and named) or self._asked_in
        described = self._named_channel or raw.get("channel") or {}
        parent = described.get("parent_id") if described.get("type") in THREADS else None
        self._chat, self._channel = str(chat), discord_place(parent, server) if parent else None
        self._place = discord_place(chat, server)

    @cached_property
    def _interaction(self) -> Interaction:
        """Built only when it is needed, which in a crowd is after all have been deferred."""
        return Interaction(data=cast(Any, self._raw), state=self._client._connection)

    def _as_resolved(self, chat: str) -> dict[str, Any]:
        """What Discord would say of a channel that a command named. With a button it says nothing."""
        guild, member = self._interaction.guild, cast(discord.Member, self._interaction.user)
        if not (channel := guild and guild.get_channel_or_thread(int(chat))):
            return {"permissions": 0}
        return {
            "type": channel.type.value,
            "parent_id": getattr(channel, "parent_id", None),
            "permissions": channel.permissions_for(member).value,
        }

    async def run(self) -> None:
        try:
            with self._unanswered:
                self._unanswered.enter_context(self._crowd.unanswered())
                await asyncio.sleep(0)  # so that all which came with it are counted
                if self._raw["type"] == InteractionType.autocomplete.value:
                    # Suggestions are a lookup, except that /unfollow offers what it would itself drop.
                    command = self._command if self._command == "unfollow" else ""
                    self._place = self._dispatcher.applies_to(self._place, self._channel, command)
                    await self._suggest()
                else:
                    self._place = self._dispatcher.applies_to(self._place, self._channel, self._command)
                    await self._answer()
        except SendError as error:
            log.warning("A Discord interaction went unanswered: %s", error)

    @asynccontextmanager
    async def _request(self, silence: type[TryAgain] = TryAgain) -> AsyncIterator[None]:
        """Around each request to Discord. Any that succeeds leaves the interaction acknowledged."""
        try:
            async with self._responding, self._crowd.requests, translated(self._timeout, silence):
                yield
        except UnknownRefusal as error:
            if getattr(error.__cause__, "code", 0) != _ALREADY_ACKNOWLEDGED:
                raise
            # An earlier try arrived, though its answer did not. The next try edits what that one posted.
            self._acknowledged, self._thinking = True, not self._pressed
            raise TryAgain("the interaction was already acknowledged") from None
        self._acknowledged = True
        self._unanswered.close()

    async def _suggest(self) -> None:
        """Suggestions cannot be deferred, so a great crowd gets none: the next keystroke asks again."""
        found = (
            []
            if self._crowd.is_overwhelming
            else self._dispatcher.suggest(self._place, self._command, self._argument)
        )
        choices = [
            discord.app_commands.Choice(name=label[:100], value=argument)
            for label, argument in found
            if len(argument) <= 100
        ]
        async with self._request():
            await self._interaction.response.autocomplete(choices[:25])

    async def _answer(self) -> None:
        # What is worded for another channel may be ahead of this one's delay.
        is_elsewhere = self._chat != self._asked_in
        self._private = is_elsewhere or self._dispatcher.replies_privately(self._place, self._command)
        member = self._raw.get("member", self._raw)
        user = member["user"]
        request = Request(
            place=self._place,
            command=self._command,
            argument=self._argument.strip(),
            reply=self._reply,
            is_admin=self._is_admin,
            missing_permission=self._missing_permission,
            channel=self._channel,
            user=str(user["id"]),
            user_name=member.get("nick")
            or user.get("global_name")
            or user.get("username")
            or str(user["id"]),
            pressed=self._pressed,
            paced=False,
            reply_privately=self._reply_privately,
            user_language=language_of(self._raw.get("locale")),
            bot_absent=_is_absent(self._raw),
        )
        if self._crowd.is_thick:
            await self._defer()
            await self._crowd.thinned()
            await self._dispatcher.handle(request)
        else:
            async with asyncio.TaskGroup() as group:
                handling = group.create_task(self._dispatcher.handle(request))
                await asyncio.wait([handling], timeout=DEFER_SECONDS)
                if self._pressed or not handling.done():
                    await self._defer()
        if self._thinking:  # the dispatcher gave no reply
            await self._stop_thinking()

    async def _defer(self) -> None:
        raw = self._raw

        async def defer() -> None:
            if not self._acknowledged:
                async with self._request():
                    if not self._acknowledged:  # a reply may have been on its way
                        await self._crowd.defer(
                            raw["id"], raw["token"], pressed=self._pressed, private=self._private
                        )
                        self._thinking = not self._pressed

        with suppress(SendError):  # the reply will meet the same fault, and tell of it
            await with_retries(defer)
        self._unanswered.close()

    async def _stop_thinking(self) -> None:
        async with self._request():
            await self._interaction.delete_original_response()
            self._thinking = False

    async def _reply(self, message: Message) -> None:
        await self._respond(message, private=self._private, in_place=self._pressed and message.in_place)

    async def _reply_privately(self, message: Message, /, *, keep: Callable[[], str]) -> None:
        if not self._acknowledged:
            self._private = True
        elif self._thinking and not self._private:  # all can see the notice, and so what replaces it
            await self._stop_thinking()
        pressed = self._interaction.message
        in_place = bool(message.in_place and pressed and pressed.flags.ephemeral)
        await self._respond(message, private=True, in_place=in_place)

    async def _respond(self, message: Message, *, private: bool, in_place: bool) -> None:
        interaction = self._interaction
        if message.picture:  # an upload may take longer than Discord waits
            await self._defer()
        if self._chat != self._asked_in:
            message = _about_channel(message, self._chat)
        # A first answer or an edit is safe to repeat, but each follow-up is a new message.
        follows_up = self._acknowledged and not (in_place or self._thinking)
        async with self._request(NoAnswer if follows_up else TryAgain):
            if not self._acknowledged and in_place:
                await interaction.response.edit_message(**to_edit(message))
            elif not self._acknowledged:
                await interaction.response.send_message(**to_send(message), ephemeral=private)
            elif in_place or self._thinking:
                await interaction.edit_original_response(**to_edit(message))
                self._thinking = False
            else:
                await interaction.followup.send(**to_send(message), ephemeral=private)

    async def _is_admin(self) -> bool:
        rights = self._interaction.permissions
        if "permissions" in self._named_channel:  # managing one channel gives no say over another
            rights = Permissions(int(self._named_channel["permissions"]))
        return not self._place.server or rights.administrator or rights.manage_guild or rights.manage_channels

    async def _missing_permission(self) -> str:
        interaction = self._interaction
        if not interaction.guild:
            return ""
        if self._chat == self._asked_in:
            rights, in_thread = interaction.app_permissions, isinstance(interaction.channel, discord.Thread)
            if not rights.value:  # Discord did not say
                return ""
        else:
            in_thread = self._named_channel.get("type") in THREADS
            channel = interaction.guild.get_channel(
                int(self._named_channel["parent_id"] if in_thread else self._chat)
            )
            if not channel:
                return ""
            rights = channel.permissions_for(interaction.guild.me)
        return "" if rights.administrator else _lacking(rights, in_thread)


def _about_channel(message: Message, chat: str) -> Message:
    """A reply that names the other channel which it is about, and whose buttons apply there too."""
    buttons = tuple(
        tuple(replace(each, command=f"{chat}/{each.command}") for each in row) for row in message.buttons
    )
    return replace(message, body=(ChatLink(chat, chat), *message.body), buttons=buttons)


def _is_absent(raw: dict[str, Any]) -> bool:
    """Whether only a user's own install stands behind the command, or the message whose button this is."""
    installs = raw.get("authorizing_integration_owners")
    return raw.get("context") == IN_OTHER_DM or bool(installs and str(INSTALLED_IN_SERVER) not in installs)


def _lacking(rights: Permissions, in_thread: bool) -> str:
    if not rights.view_channel:
        return Permission.VIEW_CHANNEL.label
    if in_thread and not rights.send_messages_in_threads:
        return Permission.SEND_IN_THREADS.label
    if not in_thread and not rights.send_messages:
        return Permission.SEND_MESSAGES.label
    return "" if rights.embed_links else Permission.EMBED_LINKS.label


def discord_place(chat: int | str, server: int | str | None) -> Place:
    return Place("discord", str(chat), server=str(server or ""), group=bool(server))
