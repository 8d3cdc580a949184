"""The parts of one bot, wired together and run."""

import asyncio
import logging
import math
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bots.charts.cache import ChartCache
from bots.chat import Message, Platform, SendError, TryAgain
from bots.commands.context import Services
from bots.commands.dispatcher import CommandDispatcher
from bots.commands.gatekeeper import Gatekeeper
from bots.commands.registry import COMMANDS
from bots.delivery.cards import LiveCards
from bots.delivery.courier import Courier
from bots.delivery.outbox import Outbox
from bots.delivery.previews import Previews
from bots.delivery.remarks import RemarkSources
from bots.game.host import GameHost
from bots.game.picks_messages import PicksMessages
from bots.tournaments import Tournaments
from core.clock import Clock, Timer
from core.cricket.match import Delivery, Update
from core.engine.state import MatchState
from core.errors import StorageError, WicketbotError
from core.feeds.espn.series import EspnSeries
from core.feeds.feed import Feed
from core.reporting import Report
from core.tournaments.season import SeasonSource
from core.tracker import Tracker
from core.tracker.live_scores import LiveScores
from core.tracker.match_poller import AfterCommit
from core.tracker.seasons import SeasonReader
from storage.bot.place import Place
from storage.bot.store import Store
from storage.news import News
from wicketbot.app.knowledge import Knowledge
from wicketbot.app.ownership import WrongBot, check_owner, claim
from wicketbot.app.settings import Settings
from wicketbot.ops.monitor import Monitor
from wicketbot.ops.polling import check_polling

log = logging.getLogger(__name__)

DRAIN_SECONDS = 8  # Docker allows ten
HEALTH_SECONDS = 5
_LONGEST_RECONNECT = 300
_HISTORY_WAIT = 0.01

ScoreSource = Callable[[Outbox, Report, AfterCommit], LiveScores]
SeasonsFactory = Callable[[LiveScores, Report], SeasonSource]


def polling(feed: Feed, knowledge: Knowledge, clock: Clock, poll_seconds: float) -> ScoreSource:
    """Scores from polling a feed in this process."""
    return lambda outbox, report, after_commit: Tracker(
        feed, knowledge.context, outbox, clock, poll_seconds, report, after_commit
    )


def reading_seasons(settings: Settings, clock: Clock) -> SeasonsFactory:
    """Seasons from asking ESPN in this process."""
    return lambda scores, report: SeasonReader(
        EspnSeries(settings.espn_url, settings.contact_url), scores, clock, settings.poll_seconds, report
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
        seasons: SeasonsFactory | None = None,
    ) -> None:
        self._settings, self._knowledge, self._clock = settings, knowledge, clock
        self.monitor = monitor = monitor or Monitor(settings.secrets)
        self.store = store = Store(settings.home)
        self.outbox = outbox = Outbox(store, clock, knowledge.people, monitor)
        self.tracker = source(outbox, monitor.report, self._after_commit)
        self.tournaments = Tournaments(
            source=seasons(self.tracker, monitor.report) if seasons else None,
            model=knowledge.seasons,
            scores=self.tracker,
            store=store,
            outbox=outbox,
            clock=clock,
            poll_seconds=settings.poll_seconds,
            report=monitor.report,
        )
        outbox.remarks = RemarkSources(self.tournaments, Previews(knowledge.history))
        self.game = GameHost(
            store, self.tracker, outbox, self.tournaments.spoilers, clock, settings.poll_seconds
        )
        self._charts, self._news = ChartCache(store.states, monitor.report), News(settings.home)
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
            self.tournaments,
            self.game,
        )
        self.dispatcher = CommandDispatcher(services, COMMANDS, gatekeeper, monitor)
        monitor.tell_operator = self._tell_operator
        monitor.feed_age.set_function(lambda: math.nan if (age := self.tracker.list_age) is None else age)
        monitor.matches.set_function(lambda: self.tracker.tracked)
        monitor.follows.set_function(store.chats.count_follows)
        self._tasks: set[asyncio.Task[None]] = set()
        self._timers: dict[Callable[[], None], Timer] = {}
        self._unproven: dict[str, str] = {}  # by platform: a bot's id that is not yet stored
        self.connected: set[str] = set()
        self._refused: list[WicketbotError] = []
        self.failure: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    def start(self, scheduler: AsyncIOScheduler) -> None:
        """Begin to poll and to connect. `failure` gets an error if the bot cannot go on."""
        self.tracker.start()
        first = datetime.now(UTC) + timedelta(minutes=1)
        scheduler.add_job(self._prune, "interval", hours=1, next_run_time=first, misfire_grace_time=None)
        self._repeat(self._act_on_match_list, 3 * self._settings.poll_seconds)
        self._repeat(self._check_health, HEALTH_SECONDS)
        self._spawn(self._keep_running("the prediction game", self.game.run, essential=False))
        for courier in self.outbox.couriers.values():
            self._spawn(self._serve(courier))

    async def stop(self) -> None:
        for timer in self._timers.values():
            timer.cancel()
        await self.game.deadlines.stop()
        await self.tracker.stop()
        await self.tournaments.stop()
        await asyncio.sleep(2 * _HISTORY_WAIT)
        couriers = self.outbox.couriers
        await asyncio.gather(*(couriers[name].drain(DRAIN_SECONDS) for name in self.connected))
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(
            *self._tasks, *(each.platform.stop() for each in couriers.values()), return_exceptions=True
        )
        self._tie_to_bots()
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

    def _repeat(self, job: Callable[[], None], seconds: float) -> None:
        """By the monotonic clock. The scheduler goes by the time of day, and stalls if that is set back."""

        def run() -> None:
            self._repeat(job, seconds)  # first, so that one failure is not the last run
            job()

        self._timers[job] = self._clock.call_later(seconds, run)

    async def _serve(self, courier: Courier) -> None:
        name = courier.platform.name
        try:
            greeting = await self._connect(courier.platform)
        except WicketbotError as error:
            self._refused.append(error)
            if isinstance(error, WrongBot) or len(self._refused) == len(self.outbox.couriers):
                raise
            self.monitor.report(name, str(error))
            return
        with suppress(BrokenPipeError):
            print(greeting, flush=True)
        self.connected.add(name)
        self.monitor.report(name, None)
        picks = PicksMessages(courier, self.store, self._clock, max(self._settings.poll_seconds, 1))
        await asyncio.gather(
            self._keep_running(f"{name} picks editing", picks.run, essential=False),
            self._keep_running(f"{name} delivery", courier.run, essential=True),
            self._keep_running(f"{name} scorecard editing", self._cards[name].run, essential=False),
        )

    async def _connect(self, platform: Platform) -> str:
        wait = 1.0
        while True:
            try:
                bot = await platform.identify()
                check_owner(self.store, self._settings.home, platform.name, bot)
                if bot:
                    self._unproven[platform.name] = bot
                    self._tie_to_bots()
                return await platform.start(self.dispatcher)
            except TryAgain as error:
                self.monitor.report(platform.name, str(error))
            await asyncio.sleep(wait)
            wait = min(wait * 2, _LONGEST_RECONNECT)

    def _tie_to_bots(self) -> None:
        for name, bot in list(self._unproven.items()):
            with suppress(StorageError):  # tried again with the next health check
                if claim(self.store, self._settings.home, name, bot):
                    del self._unproven[name]

    async def _keep_running(self, part: str, run: Callable[[], Awaitable[None]], *, essential: bool) -> None:
        """A fault in one platform's delivery must not stop another's."""
        while True:
            recovery = self._clock.call_later(HEALTH_SECONDS, partial(self.monitor.report, part, None))
            try:
                await run()
            except Exception as error:
                log.exception("%s failed, and starts again", part)
                self.monitor.report(part, repr(error), essential=essential)
            finally:
                recovery.cancel()
            await asyncio.sleep(1)

    def _check_health(self) -> None:
        check_polling(self.tracker.overdue, self._settings.poll_seconds, self.monitor.report)
        for name in self.connected:
            self.outbox.couriers[name].check_health()
        self._tie_to_bots()

    def _after_commit(self, state: MatchState, deliveries: tuple[Delivery, ...]) -> None:
        if len(state.card) > 1 and self.outbox.is_followed(state.fixture, state.lineups):
            self._charts.warm_up()
        self.tournaments.spoilers.note([Update(state.fixture, state.status)])
        if state.finished:
            self.tournaments.review()
        # A moment later, so that the first alerts are on their way before history is written.
        asyncio.get_running_loop().call_later(_HISTORY_WAIT, self._knowledge.learn, state, deliveries)

    def _act_on_match_list(self) -> None:
        listed = self.tracker.listed
        self.tournaments.review()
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
