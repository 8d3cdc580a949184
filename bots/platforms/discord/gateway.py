"""One connection to Discord, and the events that come over it."""

import asyncio
import logging
from collections.abc import Coroutine
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import discord
from discord import InteractionType
from discord.http import Ratelimit, Route

from bots.chat import Dispatcher
from bots.platforms.discord.crowd import Crowd
from bots.platforms.discord.errors import without_retries
from bots.platforms.discord.interactions import InteractionHandler, discord_place
from bots.platforms.discord.messages import Send, plain_request
from bots.platforms.proxy import proxy_for

log = logging.getLogger(__name__)

PART = "discord commands"
GRACE_SECONDS = 30  # Discord drops every connection now and then, and it is soon resumed
RECENT_BUCKETS = 1024  # twenty seconds' worth at full speed; the pacer keeps to each channel's rate too
LONGEST_SLEEP = 30  # the least that discord.py allows

_ANSWERED = {
    each.value
    for each in (InteractionType.application_command, InteractionType.autocomplete, InteractionType.component)
}


class Listening(NamedTuple):
    """What all the shards share."""

    dispatcher: Dispatcher
    send: Send
    crowd: Crowd
    answering: set[asyncio.Task[None]]  # the requests in hand


class Gateway(discord.Client):
    """The discord.py client: it holds one shard's connection, and hands its events to the dispatcher."""

    _listening: Listening
    _dispatcher: Dispatcher

    def __init__(self, timeout: float) -> None:
        # Otherwise every start warns that voice will not work.
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        super().__init__(
            intents=discord.Intents(guilds=True, guild_messages=True, dm_messages=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            max_ratelimit_timeout=LONGEST_SLEEP,
            proxy=proxy_for(Route.BASE),
            http_trace=without_retries(),
        )
        self._timeout = timeout
        self._alarm: asyncio.TimerHandle | None = None
        # discord.py keeps a channel's rate bucket for five minutes, and scans them all for each new one.
        bucket = lru_cache(RECENT_BUCKETS)(lambda key: Ratelimit(LONGEST_SLEEP))
        self.http.get_ratelimit = bucket  # type: ignore[method-assign]
        # These are read as plain JSON, since building the library's objects is slow: every message in every
        # server comes here, and interactions come in thousands.
        self._connection.parsers.update(
            INTERACTION_CREATE=self._read_interaction,
            MESSAGE_CREATE=self._read_message,
            MESSAGE_UPDATE=lambda raw: None,
        )

    async def listen(self, listening: Listening, shard: int, shards: int) -> None:
        """Hand events to the dispatcher until the connection fails in a way that discord.py cannot mend."""
        self._listening, self._dispatcher = listening, listening.dispatcher
        self.shard_id, self.shard_count = (shard, shards) if shards > 1 else (None, None)
        self._connection.shard_count = self.shard_count
        self._part = f"{PART} (shard {shard})" if shard else PART
        await self.on_disconnect()  # a connection that never opens is down too
        try:
            await self.connect()
        finally:
            self._cancel_alarm()
            if shard:  # the failure is reported for them all, and next time there may be fewer
                self._dispatcher.report(self._part, None)

    def _cancel_alarm(self) -> None:
        if self._alarm:
            self._alarm.cancel()
            self._alarm = None

    async def on_connect(self) -> None:
        await self.on_resumed()
        # A new session lists the bot's servers, which is the only sign of a kick made while it was away.
        self._dispatcher.servers_listed("discord", self._has_left)

    def _has_left(self, server: str) -> bool:
        is_ours = (int(server) >> 22) % (self.shard_count or 1) == (self.shard_id or 0)
        return is_ours and not self.get_guild(int(server))

    async def on_resumed(self) -> None:
        self._cancel_alarm()
        self._dispatcher.report(self._part, None)

    async def on_disconnect(self) -> None:
        if not self._alarm and not self.is_closed():
            problem = "the connection to Discord is down"
            self._alarm = self.loop.call_later(GRACE_SECONDS, self._dispatcher.report, self._part, problem)

    def _read_interaction(self, raw: dict[str, Any]) -> None:
        if raw.get("type") in _ANSWERED:
            self._answer(self._handle_interaction(raw))

    async def _handle_interaction(self, raw: dict[str, Any]) -> None:
        await InteractionHandler(raw, self, self._dispatcher, self._listening.crowd, self._timeout).run()

    def _read_message(self, raw: dict[str, Any]) -> None:
        if self.user and (request := plain_request(raw, self.user.id, self._listening.send)):
            guild = self.get_guild(int(request.place.server or 0))
            if thread := guild and guild.get_thread(int(request.place.chat)):
                channel = discord_place(thread.parent_id, request.place.server)
                request = replace(request, place=self._dispatcher.applies_to(request.place, channel, ""))
            self._answer(self._dispatcher.handle(request))

    def _answer(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._listening.answering.add(task)
        task.add_done_callback(self._answered)

    def _answered(self, task: asyncio.Task[None]) -> None:
        self._listening.answering.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("A Discord request failed", exc_info=error)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        self._dispatcher.chat_gone(discord_place(channel.id, channel.guild.id))

    async def on_raw_thread_delete(self, deleted: discord.RawThreadDeleteEvent) -> None:
        self._dispatcher.chat_gone(discord_place(deleted.thread_id, deleted.guild_id))

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        self._dispatcher.server_gone("discord", str(guild.id))
