"""The outbox and a courier on a simulated clock, with a platform that enforces its limits to the letter."""

import asyncio
import functools
import random
import selectors
from collections import defaultdict, deque
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass

from msgspec.structs import replace

from bots.chat import Message, PlatformLimits, Rate, Wait
from bots.delivery.cards import LiveCards
from bots.delivery.courier import Courier
from bots.delivery.outbox import Outbox
from core.clock import Clock
from core.cricket.forecast import Forecast
from core.cricket.match import Format, Phase, Status, Update
from core.cricket.played import updates
from core.engine.context import MatchContext
from core.engine.step import step
from core.identity.teams import make_team
from core.simulation.match import simulate
from storage.bot.chats import Follow
from storage.bot.place import Place
from storage.bot.store import Store
from wicketbot.ops.monitor import Monitor

EPOCH = 1_800_000_000
TELEGRAM = PlatformLimits(overall=(Rate(30, 1),), chat=(Rate(1, 1),), group=(Rate(20, 60),), length=4096)
OTHERS = (make_team("England"), make_team("Pakistan"))


class _LeapingSelector(selectors.DefaultSelector):
    now = 0.0

    def select(self, timeout=None):
        assert timeout is not None, "everything is waiting, and nothing will wake"
        self.now += timeout
        return []


class SimulatedLoop(asyncio.SelectorEventLoop):
    """Leaps to the next timer instead of waiting for it."""

    def __init__(self):
        self._leaping = _LeapingSelector()
        super().__init__(self._leaping)

    def time(self):
        return self._leaping.now


def simulated(work):
    random.seed(2)  # the queue breaks ties by chance
    with asyncio.Runner(loop_factory=SimulatedLoop) as runner:
        return runner.run(work)


def on_a_simulated_clock(test):
    @functools.wraps(test)
    def run(*arguments, **named):
        simulated(test(*arguments, **named))

    return run


class LoopClock(Clock):
    jumped = 0  # by how much the system clock has been set forward

    def now(self):
        return EPOCH + self.monotonic() + self.jumped


@dataclass(slots=True)
class Sent:
    chat: str
    message: Message
    nonce: str
    at: float
    paid: bool


class StrictPlatform:
    name = "strict"

    def __init__(self, limits, latency=0.1, jitter=0.0, stragglers=0.0):
        self.limits, self._latency, self._jitter = limits, latency, jitter
        self.sent, self.by_chat = [], defaultdict(list)
        self._stragglers = stragglers  # the share of sends that take a second longer to arrive
        self.refused = 0
        self.faults = deque()  # errors for the next sends to raise
        self.down = None  # an error for every send to raise
        self.refuse = lambda chat, message, paid: None  # gives an error for that send to raise
        self.broken = {}  # by chat: an error for its every send to raise, and after how long
        self.attempts, self.edits, self.threads = [], [], []
        self._spent = defaultdict(deque)
        self._random = random.Random(1)

    async def send(self, place, message, nonce, *, paid=False):
        late = self._random.uniform(0, self._jitter) + (self._random.random() < self._stragglers)
        await asyncio.sleep(self._latency / 2 + late)
        now = asyncio.get_running_loop().time()
        if self.down or self.faults:
            self.attempts.append(Sent(place.chat, message, nonce, now, paid))
            raise self.down or self.faults.popleft()
        if error := self.refuse(place.chat, message, paid):
            self.attempts.append(Sent(place.chat, message, nonce, now, paid))
            raise error
        if place.chat in self.broken:
            error, seconds = self.broken[place.chat]
            await asyncio.sleep(seconds)
            raise error
        self._spend(place, paid, now)
        sent = Sent(place.chat, message, nonce, now, paid)
        self.sent.append(sent)
        self.by_chat[place.chat].append(sent)
        number = len(self.sent)
        await asyncio.sleep(self._latency / 2)
        return str(number)

    async def edit(self, place, message_id, message):
        await asyncio.sleep(self._latency / 2)
        now = asyncio.get_running_loop().time()
        self._spend(place, False, now, edit=True)
        self.edits.append(Sent(place.chat, message, "", now, False))
        self.sent[int(message_id) - 1].message = message
        await asyncio.sleep(self._latency / 2)

    async def probe(self):
        await asyncio.sleep(self._latency)

    async def probe_chat(self, place):
        await asyncio.sleep(self._latency)
        if error := self.down or self.broken.get(place.chat, (None,))[0]:
            raise error

    async def pin(self, place, message_id, *, pinned=True):
        pass

    async def open_thread(self, place, title):
        self.threads.append(title)
        await asyncio.sleep(self._latency)
        return replace(place, chat=f"thread {len(self.threads)}")

    def _spend(self, place, paid, now, edit=False):
        limits = self.limits
        rates = [(None, each) for each in ((limits.paid,) if paid else limits.overall)]
        rates += [(place.chat, each) for each in limits.chat + (limits.group if place.group else ())]
        for key in rates:
            spent, rate = self._spent[key], key[1]
            while spent and spent[0] <= now - rate.seconds:
                spent.popleft()
            if len(spent) >= rate.count:
                self.refused += 1
                raise Wait(1, everywhere=key[0] is None)
        for key in rates:
            if not (edit and key[1].count == 1):  # the one burst that it lets pass: a send just after an edit
                self._spent[key].append(now)

    def texts(self, chat="1"):
        return [each.message.text for each in self.by_chat[chat]]

    def wickets(self, chat="1"):
        return wicket_lines(self.texts(chat))


async def to_the_first_wicket(rig):
    match = rig.play()
    match.until("wicket")
    await rig.settled()
    return match


def wicket_lines(texts):
    return [line for text in texts for line in text.split("\n") if "WICKET" in line]


class SteadyForecaster:
    def forecast(self, card, brief=False):
        return Forecast(0.6, 400, 380, 420)

    def squad(self, team):
        return []

    def identify(self, player, team):
        return None

    def identify_side(self, side, team):
        return (None,) * len(side)


class Playing:
    """A match that a test moves on by hand."""

    def __init__(self, outbox, match, model=None):
        self._context = MatchContext(model or SteadyForecaster())
        self.outbox, self._updates, self.state, self.match = outbox, updates(match), None, match
        self.events = []

    def ball(self):
        """Commit the next update, and return its events; None once the match is over."""
        update = next(self._updates, None)
        return None if update is None else self.take(update)

    def take(self, update):
        self.state, events = step(self._context, self.state, update)
        self.outbox.commit(self.state, events, late=False)
        self.events += events
        return events

    def until(self, kind, count=1):
        for _ in range(count):
            while not any(each.fact.kind == kind for each in self.ball()):
                pass
        return next(each for each in reversed(self.events) if each.fact.kind == kind)

    def overturn(self):
        """Take back the wicket that has just fallen."""
        reprieved = replace(self.state.window.balls[-1], dismissals=())
        following = replace(reprieved, sequence=reprieved.sequence + 1)
        self.take(Update(self.state.fixture, Status(Phase.LIVE), (), (reprieved, following)))


class DeliveryRig:
    def __init__(self, home, platform, paid_daily=0, clock=None):
        self.platform, self.clock, self.monitor = platform, clock or LoopClock(), Monitor()
        self.worst_lag, self.monitor.delivered = 0, self._delivered
        self.store = Store(home)
        self.outbox = Outbox(self.store, self.clock, SteadyForecaster(), self.monitor)
        self.banned, self.chart = set(), None
        self.courier = self.outbox.couriers[platform.name] = Courier(
            platform,
            self.store,
            self.clock,
            self.monitor,
            lambda match: self.chart,
            lambda place: place.chat not in self.banned,
            paid_daily,
        )
        self.cards = LiveCards(
            self.courier, self.store, self.clock, lambda state: MatchContext(SteadyForecaster()), 5
        )

    def _delivered(self, platform, lag):
        self.worst_lag = max(self.worst_lag, lag)

    def follow(self, chats, topic="team:india", *, group=False):
        with self.store.transaction():
            for chat in chats:
                self.store.chats.follow(
                    Place(self.platform.name, str(chat), group=group), Follow(topic, topic)
                )

    def chat(self, chat):
        return self.store.chats.find(Place(self.platform.name, str(chat)))

    def wickets(self, match):
        """The headline of each wicket that has fallen."""
        fallen = (each for each in match.events if each.fact.kind == "wicket")
        return [self.store.alerts.latest_content(each.key).lines[0] for each in fallen]

    @contextmanager
    def full_disk(self):
        self.store._db.execute("PRAGMA query_only = ON")
        yield
        self.store._db.execute("PRAGMA query_only = OFF")

    def at_a_wicket(self):
        """A match at its first wicket, which is all that the chats so far are owed."""
        match = self.play()
        while not any(each.fact.kind == "wicket" for each in match.ball()):
            self.store._db.execute("UPDATE chats SET served = (SELECT coalesce(max(id), 0) FROM alerts)")
        return match

    def prefer(self, chat, **changes):
        """Change a chat's settings, as a command does."""
        found = self.chat(chat)
        self.store.set_preferences(found, replace(found.preferences, **changes))
        self.courier.recheck(found.id)

    def play(self, seed=1, match_format=Format.T20, teams=None):
        return Playing(self.outbox, simulate(seed, match_format, teams))

    async def watch(self, seconds):
        """Let time pass with health checked as the bot does, and say whether it was always healthy."""
        healthy = True
        for _ in range(seconds // 5):
            await asyncio.sleep(5)
            self.courier.check_health()
            healthy &= self.monitor.is_healthy
        return healthy

    async def settled(self, step=0.05):
        await asyncio.sleep(step)
        async with asyncio.timeout(100_000 * step):
            while self.courier.backlog() or self.courier.is_busy:  # noqa: ASYNC110
                await asyncio.sleep(step)


@asynccontextmanager
async def delivery_rig(
    home, limits=TELEGRAM, *, platform=None, paid_daily=0, clock=None, durable=False, cards=False, **timing
):
    rig = DeliveryRig(home, platform or StrictPlatform(limits, **timing), paid_daily, clock)
    if not durable:
        rig.store._db.execute("PRAGMA synchronous = OFF")
    workers = (rig.courier, rig.cards) if cards else (rig.courier,)
    rig.running = [asyncio.create_task(each.run()) for each in workers]
    try:
        yield rig
    finally:
        for each in rig.running:
            if not each.cancel():
                each.result()
        rig.store.close()
