"""The real tracker, feed client and engine against the ESPN stand-in, moved on one poll at a time."""

import asyncio
import time
from collections import Counter
from contextlib import asynccontextmanager
from types import SimpleNamespace

from msgspec import msgpack
from msgspec.structs import replace

from core.clock import Clock
from core.cricket.forecast import Forecast
from core.cricket.played import updates
from core.engine.context import MatchContext
from core.engine.events import Change
from core.engine.facts.finish import LastOver
from core.engine.state import MatchState
from core.engine.step import step
from core.errors import StorageError
from core.feeds.espn import EspnFeed
from core.tracker import Tracker
from core.tracker.journal import Saved
from core.tracker.rhythm import STEADY
from tests.standins.espn import EspnStandIn

POLL = 10


class RunRateModel:
    """Its forecast shows the terms that it was given."""

    def forecast(self, card, brief=False):
        if not card:
            return Forecast(0.5)
        now = card[-1]
        return Forecast(0.5, now.runs * now.ball_limit // max(now.balls, 1), now.target, now.ball_limit)

    def similar(self, card):
        return ()


CONTEXT = MatchContext(RunRateModel())


class SetClock(Clock):
    wall_offset = 0

    def __init__(self):
        self.time, self._timers = float(int(time.time())), []

    def now(self):
        return self.time + self.wall_offset

    def monotonic(self):
        return self.time

    def call_later(self, seconds, callback):
        timer = SimpleNamespace(at=self.time + seconds, callback=callback)
        timer.cancel = lambda: setattr(timer, "callback", None)
        self._timers.append(timer)
        return timer

    @property
    def next_timer(self):
        self._timers = [each for each in self._timers if each.callback]
        return min((each.at for each in self._timers), default=float("inf"))

    def fire_timers(self):
        """Those that are due. True if there were any."""
        due = [each for each in self._timers if each.callback and each.at <= self.time]
        for timer in due:
            callback, timer.callback = timer.callback, None
            if callback:
                callback()
        self._timers = [each for each in self._timers if each.callback]
        return bool(due)


class MemoryJournal:
    def __init__(self, clock):
        self._clock, self._saved = clock, {}
        self.follows, self.players = set(), set()
        self.commits = []
        self.full = False
        self.checkpoint = None

    def has_follows(self):
        return bool(self.follows or self.players)

    def follows_players(self):
        return bool(self.players)

    def is_followed(self, fixture, lineups):
        playing = {player.name for side in lineups.values() for player in side}
        return fixture.id in self.follows or bool(playing & self.players)

    def wants_result(self, fixture):
        return self.is_followed(fixture, {})

    def load_checkpoint(self):
        return self.checkpoint

    def save_checkpoint(self, checkpoint):
        self.checkpoint = checkpoint

    def load(self, match):
        if match not in self._saved:
            return None
        packed, at = self._saved[match]
        return Saved(msgpack.decode(packed, type=MatchState), at)

    def unfinished(self):
        return [each for each in map(self.load, self._saved) if not each.state.finished]

    def commit(self, state, events, *, late):
        if self.full:
            raise StorageError("the disk is full")
        self._saved[state.fixture.id] = msgpack.encode(state), self._clock.now()
        self.commits.append(SimpleNamespace(state=state, events=list(events), late=late, at=self._clock.time))


class Rig:
    def __init__(self, espn, feed, rhythm=STEADY):
        self._rhythm = rhythm
        self.espn, self.feed, self.clock = espn, feed, SetClock()
        self.journal = MemoryJournal(self.clock)
        self.reports, self.contexts, self.handed_on, self.steps = [], [], [], []
        self.problems = {}  # each part's text, and whether it is essential
        self._start()

    def _report(self, part, text, essential=True):
        self.reports.append(text)
        self.problems[part] = text, essential
        if text is None:
            del self.problems[part]

    def _start(self):
        self.tracker = Tracker(
            self.feed,
            lambda *known: self.contexts.append(known) or CONTEXT,
            self.journal,
            self.clock,
            POLL,
            self._report,
            lambda _, balls: self.handed_on.extend(balls),
            lambda *step: self.steps.append(step),
            self._rhythm,
        )
        self.tracker.start()

    async def restart(self, after=0):
        await self.tracker.stop()
        self.clock.time += after
        self._start()

    async def follow(self, match, **fixture):
        """List the match and follow it from before the toss."""
        game = self.espn.add(match, **fixture)
        self.journal.follows.add(game.id)
        self.clock.time += 30 * POLL
        await self.poll()
        return game

    async def tick(self):
        self.clock.time += POLL
        self.clock.fire_timers()

    async def settle(self):
        """Wait for the reads under way, and for any that they bring on at once."""
        while True:
            fired = self.clock.fire_timers()
            reads = [each for each in asyncio.all_tasks() if "SingleFlight" in each.get_coro().__qualname__]
            if reads:
                await asyncio.wait(reads)
            elif not fired:
                return

    async def run_for(self, seconds):
        """Let time pass, with each read made at the very moment that it is due."""
        end = self.clock.time + seconds
        await self.settle()
        while self.clock.next_timer <= end:
            self.clock.time = max(self.clock.next_timer, self.clock.time)
            await self.settle()
        self.clock.time = end

    async def poll(self, times=1):
        """Poll, and wait for all that each poll starts. Returns the events that they raised."""
        mark = len(self.journal.commits)
        for _ in range(times):
            await self.tick()
            await self.settle()
        return [event for commit in self.journal.commits[mark:] for event in commit.events]

    @property
    def events(self):
        return [event for commit in self.journal.commits for event in commit.events]

    def state(self, game):
        return self.journal.load(game.id).state


@asynccontextmanager
async def running(rhythm=STEADY):
    async with EspnStandIn() as espn:
        feed = EspnFeed(espn.url)
        rig = Rig(espn, feed, rhythm)
        yield rig
        await rig.tracker.stop()
        await feed.close()


def of(events, *facts):
    return [each for each in events if isinstance(each.fact, facts)]


def changes(events, *facts):
    return [each.change for each in of(events, *facts)]


def standing(events):
    latest = {each.key: each for each in events}
    return {key: each for key, each in latest.items() if each.change is not Change.RETRACT}


def assert_never_twice(events):
    """Each key's revisions count up from 1, and it is raised only when it does not stand."""
    last = {}
    for event in events:
        before = last.get(event.key)
        assert event.revision == (before.revision + 1 if before else 1), event
        assert (event.change is Change.RAISE) == (not before or before.change is Change.RETRACT), event
        last[event.key] = event


def as_edited(events):
    """With each last over where it was raised, in its final form, as a chat that scrolls back sees it."""
    final = {each.key: each for each in of(events, LastOver)}
    return [
        replace(final[each.key], revision=1, change=Change.RAISE) if each.key in final else each
        for each in events
        if each.key not in final or each.change is Change.RAISE
    ]


def replayed(match):
    """The events of the match, played ball by ball with no feed."""
    state, events = None, []
    for update in updates(match):
        state, raised = step(CONTEXT, state, update)
        events += raised
    return as_edited(events)


def gist(events):
    """What stands, in terms that do not depend on a source's ids or on when a target came to be known."""
    return Counter(
        (
            each.fact.kind,
            tuple(player.name for player in each.fact.players),
            each.fact.value,
            each.score and (each.score.innings, each.score.runs, each.score.wickets, each.score.balls),
        )
        for each in standing(events).values()
        if each.fact.kind != "status"
    )
