"""The real `wicketbot` processes of a cluster, between stand-ins for ESPN and Discord."""

import itertools
import sqlite3
from collections import defaultdict
from contextlib import AsyncExitStack, closing
from datetime import UTC, datetime, timedelta

import msgspec

from core.engine.state import MatchState
from storage.bot.alerts import Content
from storage.bot.schema import FILE_NAME
from tests.cluster.services import PATIENCE, Service, until
from tests.process import COMMAND, environment
from tests.standins.discord import DiscordStandIn
from tests.standins.espn_series import SeriesStandIn

_IDS = itertools.count(9_000_001)  # the job's state outlives each test, so no id is used twice


class Crawler(Service):
    @property
    def leading(self):
        output = self.output
        return self.alive and output.rfind("Leading, with") > output.rfind("Standing by")


class Bot(Service):
    """A delivery node, or the single process."""

    def __init__(self, log, command, env, chat):
        super().__init__(log, command, env)
        self.chat, self._database = chat, log.with_suffix("") / FILE_NAME

    def _rows(self, sql, *values):
        with closing(sqlite3.connect(self._database, timeout=PATIENCE)) as db:
            return db.execute(sql, values).fetchall()

    def state(self, game):
        rows = self._rows(
            "SELECT state FROM states WHERE match = ? ORDER BY at DESC, id DESC LIMIT 1", game.id
        )
        return msgspec.msgpack.decode(rows[0][0], type=MatchState) if rows else None

    def has_every_ball(self, game):
        state = self.state(game)
        return bool(state) and state.window.last == (
            game.balls[game.bowled - 1].sequence if game.bowled else 0
        )

    def alerts(self):
        """The outbox: each match's keys, revisions, changes and words, in order."""
        found = defaultdict(list)
        for *named, content in self._rows("SELECT key, revision, change, content FROM alerts ORDER BY id"):
            found[named[0].partition(":")[0]].append((*named, msgspec.json.decode(content, type=Content)))
        return found

    async def ask(self, chat, text):
        interaction = await self.chat.say(chat, text)
        return (await until(lambda: interaction.original, f"a reply to {text}")).text

    async def ask_anew(self, text):
        """In a new chat, so that asking again and again is not taken for a flood."""
        return await self.ask(self.chat.private(next(_IDS)), text)

    async def look_up(self, game):
        """A reply waits only so long for the cluster, so ask until the bot has the match as it stands."""

        async def has_it():
            await self.ask_anew(f"/score match:{game.id}")
            return self.has_every_ball(game)

        await until(has_it, f"a look at {game.id}")

    def heard(self, chat):
        return "\n".join(self.chat.texts(chat))


class Deployment:
    def __init__(self, folder, *, limits=True, **settings):
        self.espn, self._folder, self._limits = SeriesStandIn(), folder, limits
        self.settings = {"poll_seconds": 0.5, "takeover_seconds": 5} | settings
        self._stack, self._services = AsyncExitStack(), []

    async def __aenter__(self):
        await self._stack.enter_async_context(self.espn)
        return self

    async def __aexit__(self, *_):
        for each in self._services:
            each.kill()
        await self._stack.aclose()

    @property
    def logs(self):
        return "\n".join(f"--- {each.log.name}\n{each.output[-6000:]}" for each in self._services)

    def add(self, match, minutes_ahead=0):
        start = datetime.now(UTC) + timedelta(minutes=minutes_ahead)
        return self.espn.add(match, id=str(next(_IDS)), start=start)

    def home(self, name):
        return self._folder / name

    def _parts(self, name, arguments, *standins):
        env = environment(self.home(name), *standins, espn_url=self.espn.url, **self.settings)
        return self._folder / f"{name}.log", (*COMMAND, *arguments), env

    async def crawler(self, name="crawler"):
        crawler = Crawler(*self._parts(name, ("cluster", "crawl"))).start()
        self._services.append(crawler)
        await until(lambda: "Standing by" in crawler.output, name)
        return crawler

    async def node(self, name="node", arguments=("cluster", "deliver")):
        chat = await self._stack.enter_async_context(DiscordStandIn(limits=self._limits))
        bot = Bot(*self._parts(name, arguments, chat), chat).start()
        self._services.append(bot)
        await until(lambda: "Discord" in bot.output and chat.commands and chat.connected, name)
        return bot

    async def single_process(self):
        return await self.node("single", ("run",))

    async def crawler_and_node(self):
        crawler = await self.crawler()
        await until(lambda: crawler.leading, "the crawler to lead")
        return crawler, await self.node()
