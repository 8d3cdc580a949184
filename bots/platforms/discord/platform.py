"""The Discord adapter."""

import asyncio
import logging
import time
from contextlib import suppress
from hashlib import blake2b
from itertools import count

import discord
from discord.http import Route
from msgspec.structs import replace

from bots.chat import (
    ChatClosed,
    Dispatcher,
    Message,
    NoAnswer,
    PlatformLimits,
    Rate,
    Rejected,
    SendError,
    TryAgain,
    UnknownRefusal,
    Wait,
)
from bots.delivery.outage import back_off
from bots.platforms.discord.crowd import Crowd
from bots.platforms.discord.errors import ARCHIVED, translated
from bots.platforms.discord.gateway import PART, Gateway, Listening
from bots.platforms.discord.markup import to_edit, to_send
from bots.platforms.discord.profile import describe
from bots.platforms.discord.shards import Shards
from bots.platforms.discord.slash_commands import register
from bots.platforms.stopping import wind_up
from core.errors import WicketbotError
from storage.bot.place import Place

log = logging.getLogger(__name__)

MENU_PART = "discord slash commands"
PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    create_public_threads=True,
    embed_links=True,
    attach_files=True,
    pin_messages=True,
)
LONGEST_PAUSE = 300


class DiscordPlatform:
    """Meets `Platform`, through discord.py."""

    name = "discord"
    # discord.py holds the send that empties a channel's bucket until it refills, so many may be in flight.
    limits = PlatformLimits(
        overall=(Rate(50, 1),),
        chat=(Rate(5, 5),),
        length=2000,
        in_flight=256,
        drops_repeats_for=120,
        counts_probes=True,
    )

    def __init__(self, token: str, url: str | None = None, *, timeout: float = 15) -> None:
        self._token = token.strip().removeprefix("Bot ")
        self._url = url
        self._timeout = timeout
        self._gateway: Gateway | None = None
        self._shards = Shards(self._new_client, timeout, ask_address=bool(url))
        self._listening: asyncio.Task[None] | None = None
        self._registering: asyncio.Task[None] | None = None

    async def check(self) -> str:
        return str((await self._log_in()).user)

    async def identify(self) -> str:
        return str((await self._log_in()).application_id)

    async def probe(self) -> None:
        async with translated(self._timeout):
            await self._connected().http.request(Route("GET", "/users/@me"))

    async def probe_chat(self, place: Place) -> None:
        async with translated(self._timeout, NoAnswer):
            await self._connected().http.send_typing(place.chat)

    async def start(self, dispatcher: Dispatcher) -> str:
        gateway = await self._log_in()
        application = gateway.application_id or 0
        try:
            await register(gateway, dispatcher.commands, self._timeout)
        except SendError as error:
            self._registering = self._registering or asyncio.create_task(
                self._keep_registering(dispatcher, error)
            )
        await describe(gateway)
        self._listening = self._listening or asyncio.create_task(
            self._listen(dispatcher, gateway.http.user_agent)
        )
        link = discord.utils.oauth_url(application, permissions=PERMISSIONS)
        return f"Discord: invite {gateway.user} with {link}"

    async def _keep_registering(self, dispatcher: Dispatcher, failure: SendError) -> None:
        for tries in count():
            told = failure.seconds if isinstance(failure, Wait) else 0
            if tries > 1 or told > LONGEST_PAUSE:
                dispatcher.report(
                    MENU_PART, f"they may be missing or out of date: {failure}", essential=False
                )
            await asyncio.sleep(told or back_off(tries, LONGEST_PAUSE))
            try:
                await register(self._connected(), dispatcher.commands, self._timeout)
            except SendError as error:
                failure = error
            else:
                dispatcher.report(MENU_PART, None)
                return

    async def stop(self) -> None:
        tasks = [each for each in (self._listening, self._registering) if each]
        self._listening = self._registering = None
        for task in tasks:
            task.cancel()
            await asyncio.wait([task])
        if self._gateway:
            await self._gateway.close()

    async def _log_in(self) -> Gateway:
        if not self._gateway or self._gateway.is_closed():
            self._gateway = await self._new_client()
        return self._gateway

    async def _new_client(self) -> Gateway:
        if self._url:
            Route.BASE = self._url.rstrip("/")
        gateway, logged_in = Gateway(self._timeout), False
        try:
            async with translated(self._timeout):
                try:
                    await gateway.login(self._token)
                except (discord.LoginFailure, ValueError):  # ValueError: it cannot even go in a header
                    pass
                else:
                    logged_in = True
                    return gateway
        except SendError as error:
            raise TryAgain(str(error)) from error
        finally:
            if not logged_in:
                await gateway.close()
        raise WicketbotError(
            "Discord refuses the token: set WICKETBOT_DISCORD_TOKEN to the one on your application's Bot page"
        )

    async def _listen(self, dispatcher: Dispatcher, user_agent: str) -> None:
        listening = Listening(dispatcher, self.send, Crowd(user_agent), set())
        try:
            await self._keep_listening(listening)
        finally:
            await wind_up(listening.answering)
            await listening.crowd.close()

    async def _keep_listening(self, listening: Listening) -> None:
        pause, dispatcher = 0.5, listening.dispatcher
        while True:
            began = time.monotonic()
            try:
                await self._shards.listen(await self._log_in(), listening)
            except (WicketbotError, discord.DiscordException) as error:
                dispatcher.report(PART, str(error))
            except Exception:  # discord.py trips over its own state when its first connection fails
                log.debug("Discord's gateway failed", exc_info=True)
                dispatcher.report(PART, "Discord's gateway is out of reach")
            pause = 1 if time.monotonic() - began > LONGEST_PAUSE else min(pause * 2, LONGEST_PAUSE)
            with suppress(WicketbotError):  # discord.py may have closed the client, which alerts still need
                await self._log_in()
            await asyncio.sleep(pause)

    def _connected(self) -> Gateway:
        if not self._gateway or self._gateway.is_closed():
            raise TryAgain("not connected to Discord")
        return self._gateway

    def _channel(self, place: Place) -> discord.PartialMessageable:
        return self._connected().get_partial_messageable(int(place.chat))

    async def send(self, place: Place, message: Message, nonce: str, *, paid: bool = False) -> str:
        # Discord matches nonces across all of the bot's chats, and allows 25 characters.
        digest = blake2b(f"{place.chat} {nonce}".encode(), digest_size=12).hexdigest()

        async with translated(self._timeout, NoAnswer):
            return str((await self._channel(place).send(**to_send(message), nonce=digest)).id)

    async def edit(self, place: Place, message_id: str, message: Message) -> None:
        parts = to_edit(message)
        del parts["attachments"]  # a picture stays as it was sent
        try:
            async with translated(self._timeout):
                await self._channel(place).get_partial_message(int(message_id)).edit(**parts)
        except ChatClosed as error:
            # Only a send opens an archived thread, so the edit must not wait at the head of the queue.
            if getattr(error.__cause__, "code", 0) == ARCHIVED:
                raise Rejected(str(error)) from error
            raise

    async def pin(self, place: Place, message_id: str, *, pinned: bool = True) -> None:
        async with translated(self._timeout):
            message = self._channel(place).get_partial_message(int(message_id))
            await (message.pin() if pinned else message.unpin())

    async def open_thread(self, place: Place, title: str) -> Place:
        gateway = self._connected()
        known = (each.get_channel(int(place.chat)) for each in (gateway, *self._shards.others))
        if not place.server or any(isinstance(each, discord.Thread) for each in known):
            return place
        try:
            async with translated(self._timeout):
                thread = await gateway.http.start_thread_without_message(
                    place.chat, name=title[:100], auto_archive_duration=1440, type=11
                )
        except (ChatClosed, Rejected, UnknownRefusal):
            return place
        return replace(place, chat=str(thread["id"]))
