"""The connection to Discord, and the events that come over it."""

import asyncio
from functools import lru_cache

import discord
from discord import InteractionType
from discord.gateway import DiscordWebSocket
from discord.http import Ratelimit, Route
from yarl import URL

from bots.chat import Dispatcher, SendError
from bots.platforms.discord.errors import translated, without_retries
from bots.platforms.discord.interactions import InteractionHandler, discord_place
from bots.platforms.proxy import proxy_for

PART = "discord commands"
SPARE_LOGINS = 100  # Discord resets the token of a bot that uses up its 1,000 a day
GRACE_SECONDS = 30  # Discord drops every connection now and then, and it is soon resumed
RECENT_BUCKETS = 1024  # twenty seconds' worth at full speed; the pacer keeps to each channel's rate too
LONGEST_SLEEP = 30  # the least that discord.py allows

_ANSWERED = (InteractionType.application_command, InteractionType.autocomplete, InteractionType.component)


class Gateway(discord.Client):
    """The discord.py client: it holds the connection, and hands events to the dispatcher."""

    _dispatcher: Dispatcher

    def __init__(self, timeout: float) -> None:
        # Otherwise every start warns that voice will not work.
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        super().__init__(
            intents=discord.Intents(guilds=True),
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

    async def listen(self, dispatcher: Dispatcher, *, ask_address: bool) -> None:
        """Hand events to the dispatcher until the connection fails in a way that discord.py cannot mend."""
        self._dispatcher = dispatcher
        try:
            await self._wait_for_a_login(ask_address)
        except SendError:
            if ask_address:
                raise
        try:
            await self.connect()
        finally:
            self._cancel_alarm()

    async def _wait_for_a_login(self, ask_address: bool) -> None:
        async with translated(self._timeout):
            _, address, logins = await self.http.get_bot_gateway()
        if ask_address:
            DiscordWebSocket.DEFAULT_GATEWAY = URL(address)
        if logins["remaining"] < SPARE_LOGINS:
            seconds = logins["reset_after"] / 1000
            self._dispatcher.report(
                PART,
                f"the bot has restarted so often that Discord may reset its token; alerts go on, "
                f"and commands return in {seconds / 3600:.1f} h",
            )
            await asyncio.sleep(seconds)

    def _cancel_alarm(self) -> None:
        if self._alarm:
            self._alarm.cancel()
            self._alarm = None

    async def on_connect(self) -> None:
        await self.on_resumed()
        # A new session lists the bot's servers, which is the only sign of a kick made while it was away.
        self._dispatcher.servers_listed("discord", lambda server: not self.get_guild(int(server)))

    async def on_resumed(self) -> None:
        self._cancel_alarm()
        self._dispatcher.report(PART, None)

    async def on_disconnect(self) -> None:
        if not self._alarm and not self.is_closed():
            problem = "the connection to Discord is down"
            self._alarm = self.loop.call_later(GRACE_SECONDS, self._dispatcher.report, PART, problem)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type in _ANSWERED:
            await InteractionHandler(interaction, self._dispatcher, self._timeout).run()

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        self._dispatcher.chat_gone(discord_place(channel.id, channel.guild.id))

    async def on_raw_thread_delete(self, deleted: discord.RawThreadDeleteEvent) -> None:
        self._dispatcher.chat_gone(discord_place(deleted.thread_id, deleted.guild_id))

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        self._dispatcher.server_gone("discord", str(guild.id))
