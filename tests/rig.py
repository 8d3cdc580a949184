"""A whole bot in the test's own process, between stand-ins for ESPN, Telegram and Discord."""

import asyncio
from contextlib import AsyncExitStack
from datetime import UTC, datetime, timedelta
from math import inf
from unittest.mock import patch

from apscheduler.schedulers.asyncio import AsyncIOScheduler
from msgspec.structs import replace

from bots.platforms.discord import DiscordPlatform
from bots.platforms.telegram import TelegramPlatform
from core.clock import Clock
from core.cricket.match import Format
from core.feeds.espn import EspnFeed
from core.simulation.match import simulate
from tests.standins.discord import DiscordStandIn
from tests.standins.espn import EspnStandIn
from tests.standins.telegram import TelegramStandIn
from wicketbot.app.bot import Bot, polling, reading_seasons
from wicketbot.app.knowledge import Knowledge
from wicketbot.app.settings import Settings

POLL = 0.02


class SkippingClock(Clock):
    skipped = 0
    set_back = 0  # only the system clock can be: the monotonic one starts near 0 when the machine boots

    def now(self):
        return super().now() + self.skipped - self.set_back

    def monotonic(self):
        return super().monotonic() + self.skipped


class Rig:
    """Rate limits are off on both sides, so a conversation takes no time. `chat` is the stand-in.

    A poll is so short that a test's every pause would look like a frozen feed, so that check is off unless
    `minds_a_frozen_feed` is set before the rig is entered.
    """

    minds_a_frozen_feed = False

    def __init__(self, home, platform="telegram", **settings):
        self.settings = Settings.model_construct(home=home, poll_seconds=POLL, **settings)
        self.clock = SkippingClock()
        self.espn = EspnStandIn()
        self.chat = {"telegram": TelegramStandIn, "discord": DiscordStandIn}[platform](limits=False)
        self.bot = None

    async def __aenter__(self):
        self._stack = AsyncExitStack()
        if not self.minds_a_frozen_feed:
            self._stack.enter_context(patch("core.tracker.watchdog.polls_allowed_still", lambda _: inf))
        await self._stack.enter_async_context(self.espn)
        await self._stack.enter_async_context(self.chat)
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.stop()
        await self._stack.aclose()
        assert not self.chat.violations, self.chat.violations

    async def start(self):
        adapter = TelegramPlatform if self.chat.name == "telegram" else DiscordPlatform
        platform = adapter(self.chat.token, self.chat.url)
        platform.limits = replace(platform.limits, overall=(), chat=(), group=())
        self._feed, knowledge = EspnFeed(self.espn.url), Knowledge(self.settings.home, self.clock)
        source = polling(self._feed, knowledge, self.clock, POLL)
        seasons = reading_seasons(self.settings.model_copy(update={"espn_url": self.espn.url}), self.clock)
        self.bot = Bot(self.settings, source, [platform], knowledge, self.clock, seasons=seasons)
        self._scheduler = AsyncIOScheduler(timezone=UTC)
        self.bot.start(self._scheduler)
        self._scheduler.start()
        await self.chat.until(lambda: self.bot.connected)

    async def stop(self):
        if self.bot:
            self._scheduler.shutdown(wait=False)
            await self.bot.stop()
            await self._feed.close()
            self.bot = None

    def list_match(self, seed=1, match_format=Format.T20, *, teams=None, hours_ahead=0, **fixture):
        start = datetime.fromtimestamp(self.clock.now(), UTC) + timedelta(hours=hours_ahead)
        game = self.espn.add(
            simulate(seed, match_format, teams), **{"id": str(seed), "start": start} | fixture
        )
        self.skip(1)  # so that no list read before now is still fresh
        return game

    def skip(self, seconds):
        self.clock.skipped += seconds
        for courier in self.bot.outbox.couriers.values() if self.bot else ():
            courier.announce([], self.clock.now())

    async def ask(self, chat, text, **how):
        self.skip(0.1)
        return await self.chat.ask(chat, text, **how)

    async def press(self, message, label, **how):
        """Press a button, and return the new message or the one that it changed."""
        seen, edits = len(self.chat.messages[message.chat]), len(message.edits)
        await self.chat.press(message, label, **how)
        await self.chat.until(lambda: self.chat.messages[message.chat][seen:] or message.edits[edits:])
        return (self.chat.messages[message.chat][seen:] or [message])[0]

    async def tap(self, message, label, **how):
        """Press a button, and return the words that only the presser sees."""

        def private():
            if self.chat.name == "telegram":
                return self.chat.toasts
            return [each.text for each in self.chat.received if each.private]

        seen = len(private())
        await self.chat.press(message, label, **how)
        return (await self.chat.until(lambda: private()[seen:]))[0]

    async def caught_up(self, game, *, finished=False):
        """Wait until the bot has seen all that was bowled, and sent all that is due."""

        def seen():
            saved = self.bot.outbox.load(game.id)
            last = game.balls[game.bowled - 1].sequence if game.bowled else 0
            return saved and saved.state.window.last == last and saved.state.finished >= finished

        await self.chat.until(seen)
        await self.idle()

    async def idle(self):
        await asyncio.sleep(0)
        await self.chat.until(lambda: not any(each.is_busy for each in self.bot.outbox.couriers.values()))

    async def wicket(self, game):
        """Play on to the next wicket, and return its delivery."""
        ball = game.bowl_until(lambda each: each.dismissals)
        await self.caught_up(game)
        return ball

    def heard(self, chat, words):
        """The lines with those words, in all that the chat was sent."""
        return [line for text in self.chat.texts(chat) for line in text.split("\n") if words in line]
