"""A seeded soak of delivery on a simulated clock, so that hours of faults take seconds.

The store, the outbox, the courier, the monitor, the Telegram adapter and its library are the real ones. Only
the network is played: it refuses, fails and hangs, while the disk fills, the clock steps and the bot
is killed.
"""

import asyncio
import html
import itertools
import json
import random
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from telegram.error import TimedOut

from bots.platforms.telegram import TelegramPlatform
from core.cricket.match import Format
from core.cricket.played import updates
from core.engine.context import MatchContext
from core.engine.step import step
from core.errors import StorageError, WicketbotError
from core.simulation.match import simulate
from storage.bot.chats import NEWS
from tests.delivery_rig import DeliveryRig, LoopClock, SteadyForecaster
from tests.standins.telegram import BOT
from wicketbot.app.bot import HEALTH_SECONDS

CHATS = 12
DELAYS = {"0": 90, "1": 30}
STUCK = 300 + CHATS / 30  # five minutes, and what the rate limit explains
STARTING = 25  # a new process has this long, from starting and from connecting, to find out how it is
CALM = 900  # this long after the last fault, all must be well

# A hang takes in every request ("all"), those that name a chat ("chats", "one"), or only accepted posts.
# What is "slow" or "unanswered" is carried out, and what is "swallowed" is not.
HANGS = (
    *("all slow", "chats slow", "posts slow"),
    *("chats unanswered", "posts unanswered"),
    *("all swallowed", "chats swallowed", "one swallowed"),
)
EPISODES = ("all refused", "one refused", "errors", "full disk", *HANGS)
FAULTS = (*EPISODES, "kill", "kill", "clock step")


@dataclass(kw_only=True)
class Fault:
    kind: str
    start: float
    end: float
    chat: str
    slowness: float


@dataclass
class Verdict:
    owed: int = 0
    lost: int = 0
    repeated: int = 0
    too_often: int = 0  # alerts that came more than twice for each fault that they met
    with_errors: int = 0  # the same, if errors during a hang are not counted as a fault
    most_copies: int = 1
    reordered: int = 0
    stuck_checks: int = 0  # health checks at which an alert was stuck
    green_while_stuck: int = 0
    red_while_calm: int = 0
    faults: Counter = field(default_factory=Counter)


def now():
    return asyncio.get_running_loop().time()


class Network:
    """Telegram, as its library's transport would meet it."""

    def __init__(self):
        self.faults, self.timeout = [], 0
        self.posts = defaultdict(lambda: defaultdict(list))  # chat -> line -> when it was posted
        self._ids = itertools.count(1)

    def active(self, kind):
        return [each for each in self.faults if each.kind == kind and each.start <= now() < each.end]

    def _meets(self, kind, chat):
        return any(each.chat == chat for each in self.active(kind))

    def _hangs(self, how, chat, is_post=False):
        scopes = ["all", *["chats"] * bool(chat), *["posts"] * is_post]
        return [each for scope in scopes for each in self.active(f"{scope} {how}")]

    async def do_request(self, url, method, request_data=None, read_timeout=None, **_):
        fields = request_data.json_parameters if request_data else {}
        chat = fields.get("chat_id")
        try:
            async with asyncio.timeout(self.timeout + (read_timeout if isinstance(read_timeout, int) else 0)):
                is_swallowed = self._hangs("swallowed", chat) or self._meets("one swallowed", chat)
                await asyncio.sleep(1e6 if is_swallowed else 0.05)
                status, body = self._answer(fields)
                is_post = "text" in fields and status == 200
                slowness = max([0.05, *(each.slowness for each in self._hangs("slow", chat, is_post))])
                await asyncio.sleep(1e6 if self._hangs("unanswered", chat, is_post) else slowness)
        except TimeoutError:
            raise TimedOut from None
        return status, json.dumps(body).encode()

    def _answer(self, fields):
        chat = fields.get("chat_id")
        if self.active("errors"):
            return 502, {"ok": False, "description": "Bad Gateway"}
        if not chat:
            return 200, {"ok": True, "result": BOT}
        if self.active("all refused") or self._meets("one refused", chat):
            return 400, {"ok": False, "description": "Bad Request: SOMETHING_NEW"}
        if "text" in fields and "message_id" not in fields:
            for line in html.unescape(re.sub("<.*?>", "", fields["text"])).split("\n"):
                self.posts[chat][line].append(now())
        return 200, {"ok": True, "result": {"message_id": next(self._ids)}}


class Soak:
    def __init__(self, home, seed, verdict):
        self._home, self._seed, self._verdict = home, seed, verdict
        self._chance, self._clock, self._network = random.Random(seed), LoopClock(), Network()
        self._owed = {}  # each line that every chat must get, and when it was committed
        self._start()
        chats = [str(number) for number in range(CHATS)]
        for topic in ("team:india", NEWS):
            self._rig.follow(chats, topic)
        for chat, delay in DELAYS.items():
            self._rig.prefer(chat, delay=delay)

    def _start(self):
        platform = TelegramPlatform("1:token", "http://127.0.0.1:9")
        self._network.timeout = platform._transport.read_timeout
        platform._transport.do_request = self._network.do_request
        self._rig, self._started = DeliveryRig(self._home, platform, clock=self._clock), now()
        self._rig.store._db.execute("PRAGMA synchronous = OFF")
        self._connected, self._running = False, asyncio.create_task(self._serve(self._rig))

    async def _serve(self, rig):
        while not self._connected:  # as the bot does: nothing is sent until the platform has answered
            try:
                await rig.platform.probe()
                self._connected, self._started = True, now()
            except WicketbotError as error:
                rig.monitor.report("telegram", str(error))
                await asyncio.sleep(5)
        rig.monitor.report("telegram", None)
        await rig.courier.run()

    def _kill(self):
        assert not self._running.done(), self._running.exception()
        for task in (self._running, *self._rig.courier._tasks):
            task.cancel()
        self._rig.store.close()

    def _inject(self):
        chance = self._chance
        kind = chance.choice(FAULTS)
        seconds = chance.choice([3, 20, 60, 200, 500, 900]) if kind in EPISODES else 0
        chat, slowness = str(chance.randrange(CHATS)), chance.choice([16, 25, 60])
        self._network.faults.append(
            Fault(kind=kind, start=now(), end=now() + seconds, chat=chat, slowness=slowness)
        )
        self._verdict.faults[kind] += 1
        if kind == "kill":
            self._kill()
            self._start()
        elif kind == "clock step":
            self._clock.jumped += chance.choice([-3600, -45, 45, 3600])

    async def _pass(self, seconds, faults_an_hour):
        """Let time pass, with faults starting at any moment, and health checked as the bot checks it."""
        for _ in range(seconds // HEALTH_SECONDS):
            first = self._chance.choice([0.08, self._chance.uniform(0, HEALTH_SECONDS)])  # often in mid-send
            await asyncio.sleep(first)
            if self._chance.random() < faults_an_hour * HEALTH_SECONDS / 3600:
                self._inject()
            is_full = bool(self._network.active("full disk"))
            self._rig.store._db.execute(f"PRAGMA query_only = {is_full}")
            if not is_full:
                self._rig.monitor.report("storage", None)
            await asyncio.sleep(HEALTH_SECONDS - first)
            if self._connected:
                self._rig.courier.check_health()
            self._judge_health()

    def _judge_health(self):
        verdict, posts, is_healthy = self._verdict, self._network.posts, self._rig.monitor.is_healthy
        is_stuck = any(
            now() > at + DELAYS.get(chat, 0) + STUCK and line not in posts[chat]
            for chat in map(str, range(CHATS))
            for line, at in self._owed.items()
        )
        if is_stuck and now() > self._started + STARTING:
            verdict.stuck_checks += 1
            verdict.green_while_stuck += is_healthy
        if all(now() > each.end + CALM for each in self._network.faults):
            verdict.red_while_calm += not is_healthy

    def _commit(self, number, state, events):
        """Each ball brings a line of news too, so that there is always something to lose."""
        rig = self._rig
        rig.outbox.commit(state, events, late=False)
        for event in events:
            if event.fact.kind == "wicket":
                self._owed[rig.store.alerts.latest_content(event.key).lines[0]] = now()
        rig.outbox.announce_news(str(number), lambda: [f"Story {number}"])
        self._owed[f"Story {number}"] = now()

    async def run(self, faults_an_hour):
        state, context = None, MatchContext(SteadyForecaster())
        for number, update in enumerate(updates(simulate(self._seed, Format.T20))):
            state, events = step(context, state, update)
            while True:
                try:
                    self._commit(number, state, events)
                    break
                except StorageError:  # the tracker would read the ball again
                    await self._pass(10, faults_an_hour)
            await self._pass(35, faults_an_hour)
        await self._pass(900 + CALM + 60, 0)
        self._kill()
        self._judge_posts()

    def _judge_posts(self):
        verdict = self._verdict
        for chat in map(str, range(CHATS)):
            posts = self._network.posts[chat]
            heard = [line for line in posts if line in self._owed]
            verdict.owed += len(self._owed)
            verdict.lost += len(self._owed) - len(heard)
            verdict.reordered += heard != [line for line in self._owed if line in posts]
            for times in (posts[line] for line in heard if len(posts[line]) > 1):
                verdict.most_copies = max(verdict.most_copies, len(times))
                met = sum(
                    each.kind in (*HANGS, "kill") and each.start <= times[-1] and each.end >= times[0] - 1
                    for each in self._network.faults
                    if each.kind != "one swallowed" or each.chat == chat
                )
                verdict.repeated += 1
                # Errors in the midst of a hang fail the probes, so the bot must take them for a second fault.
                errors = any(
                    each.kind == "errors" and each.start <= times[-1] and each.end >= times[0]
                    for each in self._network.faults
                )
                verdict.too_often += len(times) > 2 * (met + (met and errors))
                verdict.with_errors += len(times) > 2 * met


async def soak(folder, seeds, faults_an_hour=8):
    """One T20 for each seed, of about three hours with the calm that follows it."""
    verdict = Verdict()
    for seed in seeds:
        await Soak(folder / str(seed), seed, verdict).run(faults_an_hour)
    return verdict
