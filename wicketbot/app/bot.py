"""The parts of one bot, wired together and run."""

import asyncio
import logging
import math
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bots.charts.cache import ChartCache
from bots.chat import Message, Platform, SendError, TryAgain
from bots.commands import following, history, lookups, preferences, trending
from bots.commands.context import Services
from bots.commands.dispatcher import CommandDispatcher
from bots.commands.gatekeeper import Gatekeeper
from bots.delivery.cards import LiveCards
from bots.delivery.courier import Courier
from bots.delivery.outbox import Outbox
from core.clock import Clock
from core.cricket.match import Delivery
from core.engine.state import MatchState
from core.errors import StorageError, WicketbotError
from core.feeds.feed import Feed
from core.reporting import Report
from core.tracker import Tracker
from core.tracker.live_scores import LiveScores
from core.tracker.match_poller import AfterCommit
from storage.bot.place import Place
from storage.bot.store import Store
from storage.news import News
from wicketbot.app.knowledge import Knowledge
from wicketbot.app.settings import Settings
from wicketbot.ops.monitor import Monitor

log = logging.getLogger(__name__)

COMMANDS = (
    *following.COMMANDS,
    *lookups.COMMANDS,
    *history.COMMANDS,
    *trending.COMMANDS,
    *preferences.COMMANDS,
)
DRAIN_SECONDS = 8  # Docker allows ten
_LONGEST_RECONNECT = 300
_HISTORY_WAIT = 0.01

ScoreSource = Callable[[Outbox, Report, AfterCommit], LiveScores]


def polling(feed: Feed, knowledge: Knowledge, clock: Clock, poll_seconds: float) -> ScoreSource:
    """Scores from polling a feed in this process."""
    return lambda outbox, report, after_commit: Tracker(
        feed, knowledge.context, outbox, clock, poll_seconds, report, after_commit
    )


class Bot:
    """One running bot: its store, its source of scores, and a courier for each platform."""

    def __init__(
        self,
        settings: Settings,
        source: ScoreSource,
        platforms: Sequence[Platform],
        knowledge: Knowledge,
        clock: Clock,
        monitor: Monitor | None = None,
    ) -> None:
        self._settings, self._knowledge, self._clock = settings, knowledge, clock
        self.monitor = monitor = monitor or Monitor(settings.secrets)
        self.store = store = Store(settings.home)
        self.outbox = outbox = Outbox(store, clock, knowledge.people, monitor)
        self.tracker = source(outbox, monitor.report, self._after_commit)
        self._charts, self._news = ChartCache(store.states), News(settings.home)
        operator = [settings.operator_chat] if settings.operator_chat and settings.allowed_chats else []
        gatekeeper = Gatekeeper([*settings.allowed_chats, *operator], settings.banned_chats)
        self._cards: dict[str, LiveCards] = {}
        for platform in platforms:
            courier = outbox.couriers[platform.name] = Courier(
                platform,
                store,
                clock,
                monitor,
                self._charts.latest,
                gatekeeper.admits,
                settings.telegram_paid_daily,
            )
            self._cards[platform.name] = LiveCards(
                courier, store, clock, self.tracker.context, max(settings.poll_seconds, 1)
            )
            monitor.backlog.labels(platform.name).set_function(courier.backlog)
        services = Services(
            store,
            self.tracker,
            outbox,
            knowledge.people,
            knowledge.history,
            self._news,
            self._charts,
            self._cards,
            clock,
        )
        self.dispatcher = CommandDispatcher(services, COMMANDS, gatekeeper, monitor)
        monitor.tell_operator = self._tell_operator
        monitor.feed_age.set_function(lambda: math.nan if (age := self.tracker.list_age) is None else age)
        monitor.matches.set_function(lambda: self.tracker.tracked)
        monitor.follows.set_function(store.chats.count_follows)
        self._tasks: set[asyncio.Task[None]] = set()
        self.connected: set[str] = set()
        self._refused: list[WicketbotError] = []
        self.failure: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    def start(self, scheduler: AsyncIOScheduler) -> None:
        """Begin to poll and to connect. `failure` gets an error if the bot cannot go on."""
        self.tracker.start()
        every = partial(
            scheduler.add_job, trigger="interval", timezone=UTC, misfire_grace_time=None, max_instances=9
        )
        every(self._act_on_match_list, seconds=3 * self._settings.poll_seconds)
        every(self._prune, hours=1, next_run_time=datetime.now(UTC) + timedelta(minutes=1))
        for courier in self.outbox.couriers.values():
            self._spawn(self._serve(courier))

    async def stop(self) -> None:
        await self.tracker.stop()
        await asyncio.sleep(2 * _HISTORY_WAIT)
        couriers = self.outbox.couriers
        await asyncio.gather(*(couriers[name].drain(DRAIN_SECONDS) for name in self.connected))
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(
            *self._tasks, *(each.platform.stop() for each in couriers.values()), return_exceptions=True
        )
        self._charts.close()
        self.store.close()
        self._news.close()
        self._knowledge.close()

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._ended)

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()) and not self.failure.done():
            self.failure.set_exception(error)

    async def _serve(self, courier: Courier) -> None:
        name = courier.platform.name
        try:
            greeting = await self._connect(courier.platform)
        except WicketbotError as error:
            self._refused.append(error)
            if len(self._refused) == len(self.outbox.couriers):
                raise
            self.monitor.report(name, str(error))
            return
        print(greeting, flush=True)
        self.connected.add(name)
        self.monitor.report(name, None)
        await asyncio.gather(self._keep_running(name, courier), self._keep_running(name, self._cards[name]))

    async def _connect(self, platform: Platform) -> str:
        wait = 1.0
        while True:
            try:
                return await platform.start(self.dispatcher)
            except TryAgain as error:
                self.monitor.report(platform.name, str(error))
            await asyncio.sleep(wait)
            wait = min(wait * 2, _LONGEST_RECONNECT)

    async def _keep_running(self, name: str, worker: Courier | LiveCards) -> None:
        """A fault in one platform's delivery must not stop another's."""
        while True:
            try:
                await worker.run()
            except Exception as error:
                log.exception("Delivery on %s failed, and starts again", name)
                self.monitor.report(name, f"delivery failed: {error!r}")
                await asyncio.sleep(1)

    def _after_commit(self, state: MatchState, deliveries: tuple[Delivery, ...]) -> None:
        if len(state.card) > 1 and self.outbox.is_followed(state.fixture, state.lineups):
            self._charts.warm_up()
        # A moment later, so that the first alerts are on their way before history is written.
        asyncio.get_running_loop().call_later(_HISTORY_WAIT, self._knowledge.learn, state, deliveries)

    async def _act_on_match_list(self) -> None:
        listed = self.tracker.listed
        with suppress(StorageError):  # tried again next time
            self.outbox.remind(listed)
            self.store.states.add_teams({team for each in listed for team in each.fixture.teams})
            if "storage" in self.monitor.problems:  # between matches, nothing else writes
                self.store.try_writing()
                self.monitor.report("storage", None)

    async def _prune(self) -> None:
        with suppress(StorageError):
            for _ in self.store.prune(self._clock.now()):
                await asyncio.sleep(0.01)

    def _tell_operator(self, text: str) -> None:
        platform, _, chat = self._settings.operator_chat.partition(":")
        if courier := self.outbox.couriers.get(platform):
            self._spawn(self._notify(courier, Place(platform, chat, group=chat.startswith("-")), text))

    async def _notify(self, courier: Courier, place: Place, text: str) -> None:
        try:
            self.outbox.tell_operator(place, text)
        except StorageError:
            # The outbox cannot carry the news of its own failure.
            nonce = f"notice{int(self._clock.now() * 1000)}"
            with suppress(SendError):
                await courier.pacer.first(place, lambda: courier.platform.send(place, Message(text), nonce))
