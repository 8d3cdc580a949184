"""The real tracker and engine on the feed that `run` opens, against stand-ins for both providers."""

from collections import Counter
from contextlib import asynccontextmanager
from datetime import UTC, datetime

from core.cricket.match import Format
from core.engine.events import Change
from core.feeds.failover.handover import HandoverState
from core.simulation.match import simulate
from tests.core.rig import POLL, Rig, as_edited, standing
from tests.standins.cricbuzz import KEY, CricbuzzStandIn
from tests.standins.espn import EspnStandIn
from wicketbot.app.feeds import open_feed
from wicketbot.app.settings import Settings

ESPN_ID = "1400001"
T20 = simulate(1, Format.T20)
BALLS = [ball for innings in T20.innings for ball in innings.deliveries]
WICKETS = [index for index, ball in enumerate(BALLS, 1) if ball.dismissals]  # deliveries bowled at each
TAKEN_OVER = ("first feed", "ESPN answered HTTP 502. Cricbuzz has taken over.")
HANDED_BACK = ("first feed", None)


class Both:
    """One match, played on both providers at once."""

    def __init__(self, espn, cricbuzz):
        self.espn, self.cricbuzz, self.id = espn, cricbuzz, espn.id

    @property
    def left(self):
        return len(self.cricbuzz.steps) - self.cricbuzz.bowled

    def toss(self):
        self.espn.toss()
        self.cricbuzz.toss()

    def bowl(self, count=1):
        self.espn.bowl(count)
        self.cricbuzz.bowl(count)

    def finish(self):
        self.espn.finish()
        self.cricbuzz.finish()


class TwoFeedRig(Rig):
    def __init__(self, espn, cricbuzz, home, settings):
        self.cricbuzz, self.notices = cricbuzz, []
        self.settings = {
            "home": home,
            "espn_url": espn.url,
            "cricbuzz_url": cricbuzz.url,
            "cricbuzz_key": KEY,
            "cricbuzz_monthly_quota": 20_000,
            "first_feed": "espn",
            "poll_seconds": POLL,
        } | settings
        super().__init__(espn, None)

    def _start(self):
        settings = Settings(_env_file=None, **self.settings)
        self.feed = open_feed(settings, self._note, self.clock)
        super()._start()

    def _note(self, part, problem, essential=True):
        """Only a change is kept, as by the monitor."""
        if bool(problem) != bool(dict(self.notices).get(part)):
            self.notices.append((part, problem))

    async def restart(self, after=0, **settings):
        """As a new process would: nothing is left but the journal and the data folder."""
        await self.tracker.stop()
        await self.feed.close()
        self.settings |= settings
        await super().restart(after)

    def add(self, match, **coverage):
        start = datetime.fromtimestamp(self.clock.now() // 60 * 60, UTC)
        number = match.fixture.id if match.fixture.id.isdigit() else str(int(ESPN_ID) + len(self.espn.games))
        return Both(
            self.espn.add(match, id=number, start=start), self.cricbuzz.add(match, start=start, **coverage)
        )

    async def begin(self, match, **coverage):
        """Follow a match from before the toss, up to its first ball."""
        game = self.add(match, **coverage)
        self.journal.follows.add(game.id)
        await self.poll()
        game.toss()
        await self.poll(4)
        return game

    async def play(self, game, balls, each=1):
        events = []
        for _ in range(0, min(balls, game.left), each):
            game.bowl(each)
            events += await self.poll()
        return events

    async def end(self, game):
        game.finish()
        await self.poll(16)

    async def switch_at_random(self, game, luck):
        """Play the match out, with the first feed failing and coming back, and with restarts."""
        first = self.espn if self.settings["first_feed"] == "espn" else self.cricbuzz
        spell, down, switches, source = max(game.left // 8, 20), False, 0, None
        while game.left:
            for _ in range(luck.randint(4, spell) if down else luck.randint(18, spell + 18)):
                await self.play(game, 1, each=luck.choice((1, 1, 1, 2, 5)))
                if luck.random() < 0.02:
                    await self.restart()
                was, source = source, self.state(game).cursor[:1]
                switches += bool(was) and was != source
            down = not down
            if not down:
                first.recover()
            elif first is self.espn:
                first.fail(what=luck.choice((None, "playbyplay")))
            else:
                first.fail()
        await self.end(game)
        return switches

    @property
    def source(self):
        """The provider of the latest ball that was committed."""
        return HandoverState.read(self.journal.commits[-1].state.cursor).provider.title


@asynccontextmanager
async def running(home, **settings):
    async with EspnStandIn() as espn, CricbuzzStandIn() as cricbuzz:
        rig = TwoFeedRig(espn, cricbuzz, home, settings)
        yield rig
        await rig.tracker.stop()
        await rig.feed.close()


async def under_way(rig, balls=20):
    game = await rig.begin(T20)
    game.bowl(balls)
    await rig.poll(3)
    return game


async def taken_over(rig, balls=20):
    game = await under_way(rig, balls)
    rig.espn.fail()
    await rig.play(game, 6)
    assert rig.source == "Cricbuzz"
    return game


async def on_espn_alone(home, match):
    """The events of the match when nothing fails."""
    async with running(home / "alone", cricbuzz_key=None) as rig:
        game = await rig.begin(match)
        await rig.play(game, game.left, each=6)
        await rig.end(game)
        return rig.events


def told(events):
    """Each alert's key, with the score that it came at. A chase's target may ride on the innings' end."""
    return {
        key: each.score and (each.score.runs, each.score.wickets, each.score.balls)
        for key, each in standing(events).items()
        if each.fact.kind not in ("status", "arrival")
    }


def assert_each_once(events):
    """Nothing was raised twice, edited or taken back."""
    assert [each for each in as_edited(events) if each.change is not Change.RAISE] == []
    assert [key for key, count in Counter(each.key for each in as_edited(events)).items() if count > 1] == []
