"""`wicketbot demo`: the real bot, with a finished match for its feed and the terminal for its chat."""

import asyncio
from collections.abc import Callable
from datetime import UTC, date, datetime
from pathlib import Path

from apscheduler.schedulers.asyncio import AsyncIOScheduler
from msgspec.structs import replace
from platformdirs import user_cache_path

from bots.platforms.terminal import TerminalPlatform
from core.clock import Clock, Timer
from core.cricket.match import Delivery, Lineups, Phase, Status, Toss, Update
from core.cricket.played import PlayedMatch, updates
from core.feeds.reply_notes import ReplyNotes
from core.identity.topics import match_topic
from storage.bot.game_rounds import Round
from storage.bot.place import TERMINAL
from wicketbot.app.bot import Bot, polling
from wicketbot.app.knowledge import Knowledge
from wicketbot.app.serve import stop_signal
from wicketbot.app.settings import Settings

# So short that the tracker never answers from its cache. The scheduler is not run: the demo sets the pace.
_POLL_SECONDS = 1e-9
# By default a one-day match takes under a minute, and its last two overs are slow enough to read.
_USUAL_SPEED, _FINISH_SPEED, _FINISH_BALLS = 18, 1.2, 13
_PICK_SECONDS = 60  # for so long the first ball waits for a pick, since nobody may be at the keyboard


class UntimedClock(Clock):
    """A clock whose timers never fire, so that the tracker reads only when the demo asks."""

    def call_later(self, seconds: float, callback: Callable[[], None]) -> Timer:
        return super().call_later(0, lambda: None)


class StagedFeed:
    """A feed that shows as much of a match as it has been given."""

    def __init__(self, match: PlayedMatch) -> None:
        self._shown = Update(match.fixture, Status(Phase.COMING))
        self._balls: list[Delivery] = []

    def show(self, update: Update) -> None:
        self._balls += update.deliveries
        shown = self._shown
        self._shown = replace(
            update, deliveries=(), toss=update.toss or shown.toss, lineups=update.lineups or shown.lineups
        )

    async def matches(self, day: date | None = None, notes: ReplyNotes | None = None) -> list[Update]:
        return [] if day else [self._shown]

    async def balls(self, listed: Update, cursor: tuple[int, ...], notes: ReplyNotes | None = None) -> Update:
        start = cursor[0] if cursor else 0
        return replace(listed, deliveries=tuple(self._balls[start:]), cursor=(len(self._balls),))

    async def lineups(self, listed: Update, notes: ReplyNotes | None = None) -> tuple[Toss | None, Lineups]:
        return self._shown.toss, self._shown.lineups

    async def close(self) -> None:
        """It holds nothing open."""


async def _offer_the_game(bot: Bot, terminal: TerminalPlatform, match: str) -> None:
    await terminal.type("/game on")
    while not _round(bot, match):
        await bot.tracker.look(match)
        await asyncio.sleep(0.05)
    await _until_sent(bot)


async def _until_picked(bot: Bot, match: str, stopped: asyncio.Future[None]) -> None:
    for _ in range(10 * _PICK_SECONDS):
        if stopped.done() or bot.store.game_picks.split(_round(bot, match)):
            return
        await asyncio.sleep(0.1)


def _round(bot: Bot, match: str) -> Round | None:
    chat = bot.store.chats.find(TERMINAL)
    return bot.store.game_rounds.get(chat.id, match) if chat else None


async def _until_sent(bot: Bot) -> None:
    while bot.outbox.couriers[TERMINAL.platform].is_busy:  # noqa: ASYNC110
        await asyncio.sleep(0.001)


def pauses(count: int, balls_a_second: float | None) -> list[float]:
    """The seconds to wait after each of a match's updates."""
    if balls_a_second is not None:
        return [balls_a_second and 1 / balls_a_second] * count
    return [1 / (_FINISH_SPEED if 0 < left <= _FINISH_BALLS else _USUAL_SPEED) for left in range(count)[::-1]]


async def play_demo(
    match: PlayedMatch, balls_a_second: float | None, home: Path, *, game: bool = False
) -> None:
    match = replace(match, fixture=replace(match.fixture, start=datetime.now(UTC)))
    feed, terminal = StagedFeed(match), TerminalPlatform(user_cache_path("wicketbot"))
    # The operator's own settings and data have no part in it.
    settings = Settings.model_construct(home=home, poll_seconds=_POLL_SECONDS)
    knowledge, clock = Knowledge(home), UntimedClock()
    bot = Bot(settings, polling(feed, knowledge, clock, _POLL_SECONDS), [terminal], knowledge, clock)
    bot.store.stop_syncing()
    stopped, match_id = stop_signal(), match.fixture.id
    bot.start(AsyncIOScheduler(timezone=UTC))
    try:
        await asyncio.sleep(0)
        pair = "-".join(team.short for team in match.fixture.teams)
        await terminal.type(f"/follow {pair}")
        if not bot.outbox.is_followed(match.fixture, {}):  # the short names of little-known sides can clash
            await terminal.type(f"/follow {match_topic(match.fixture.id)}")
        if game:
            await _offer_the_game(bot, terminal, match_id)
        terminal.read_keyboard()
        if game:
            await _until_picked(bot, match_id, stopped)
            await terminal.answered()
        every = list(updates(match))
        for update, pause in zip(every, pauses(len(every), balls_a_second), strict=True):
            feed.show(update)
            await bot.tracker.look(match_id)
            await _until_sent(bot)
            await terminal.answered()
            if (await asyncio.wait([stopped], timeout=pause))[0]:
                return
        await bot.game.review()
        await _until_sent(bot)
        if _round(bot, match_id):
            await terminal.type("/leaderboard")
    finally:
        await bot.stop()
