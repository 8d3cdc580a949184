"""One match, passed from feed to feed."""

from contextlib import suppress

from msgspec.structs import replace

from core.clock import Clock
from core.cricket.match import Phase, Update
from core.errors import FeedError
from core.feeds.cricbuzz import Paced
from core.feeds.cricbuzz.client import Cursor
from core.feeds.failover.handover import BallPosition, HandoverState, reach
from core.feeds.failover.link import Provider
from core.feeds.failover.sources import Sources, Unlisted
from core.feeds.failover.stall import FeedHealth, StallTimer
from core.single_flight import SingleFlightTask

LAG_BALLS = 3  # by which a feed that is keeping up may trail the other


class MatchFailover:
    def __init__(self, sources: Sources, first: Provider, clock: Clock, listed: Update) -> None:
        self._sources, self._first, self._second, self._clock = sources, first, first.other, clock
        self.listed, self._place = listed, HandoverState()
        self.health, self._stillness = FeedHealth(), StallTimer()
        self.used = clock.monotonic()
        # In the background, so that a first feed that hangs holds up no alert.
        self.probing = SingleFlightTask(f"{first.title} for match {listed.fixture.id}", self._probe)
        self._espn: tuple[BallPosition, tuple[int, ...]] = (
            BallPosition(),
            (),
        )  # how far a probe has read, and its cursor
        self._probed = BallPosition()
        self._is_first_read = True
        # Until a ball is handed on. The figures that Cricbuzz gave with earlier ones cannot be had again.
        self._resumed = True

    @property
    def on_cricbuzz(self) -> bool:
        return self._place.provider is Provider.CRICBUZZ or (
            self.health.covered and self._second is Provider.CRICBUZZ
        )

    async def read(self, listed: Update, place: HandoverState) -> Update:
        self.listed, self._place, self.used = listed, place, self._clock.monotonic()
        if self._first is Provider.CRICBUZZ and not place.cursor:
            with suppress(FeedError):  # catching up would cost a request for every few overs
                if (update := await self._ask(Provider.ESPN)).deliveries:
                    return self._handed_on(Provider.ESPN, update)
        if self.health.trouble:
            return await self._cover()
        try:
            update = await self._ask(self._first)
        except (Paced, Unlisted):
            return await self._from_second()
        except FeedError as error:
            self.health.failed(error)
            if not self.health.trouble:
                raise
            return await self._cover(error)
        self.health.answered()
        return await self._unless_stale(update)

    async def _unless_stale(self, update: Update) -> Update:
        told, reached = self._place.told.mark, reach(update.deliveries)
        # After a restart in the middle of a takeover there is no need to wait and see.
        left_behind = self._is_first_read and self._place.provider is self._second and reached < told
        self._is_first_read = False
        suspect = self._stillness.is_suspect(self.listed, max(told, reached), self._clock.monotonic())
        if suspect or left_behind:
            with suppress(FeedError):
                other = await self._ask(self._second)
                ended = other.status.phase is Phase.OVER and self.listed.status.phase is not Phase.OVER
                if reach(other.deliveries) > reached or ended:
                    sides = " v ".join(each.name for each in self.listed.fixture.teams)
                    self.health.fell_behind(f"{self._first.title} has fallen behind on {sides}")
                    self.health.covered, self._probed = True, reached
                    return self._handed_on(self._second, other)
        return self._handed_on(self._first, update)

    async def _cover(self, failure: FeedError | None = None) -> Update:
        try:
            update = await self._from_second()
        except FeedError as second:
            try:
                if failure:
                    raise failure from None
                update = await self._ask(self._first)
            except FeedError as first:
                self.health.failed(first)
                raise FeedError(f"{first}, and {second}") from None
            self._judge(update)
            return self._handed_on(self._first, update)
        self.health.covered = True
        if not failure:
            self.probing.start()
        return update

    async def _from_second(self) -> Update:
        try:
            return self._handed_on(self._second, await self._ask(self._second))
        except Paced:
            return replace(self.listed, cursor=self._place.cursor)

    async def _probe(self) -> None:
        try:
            self._judge(await self._ask(self._first))
        except Paced:
            pass
        except FeedError as error:
            self.health.failed(error)

    def _judge(self, update: Update) -> None:
        told, reached = self._place.told.mark, reach(update.deliveries)
        close = reached.innings == told.innings and reached.balls >= told.balls - LAG_BALLS
        if reached[:2] >= told[:2] or (close and reached > self._probed):
            self.health.answered()
        elif not close:
            self.health.fell_behind(self.health.trouble)
        self._probed = reached
        if self._first is Provider.ESPN and reached <= told:
            self._espn = reached, update.cursor

    async def _ask(self, provider: Provider) -> Update:
        place = self._place
        if provider is Provider.ESPN:
            probed = self._espn[1] if self._espn[0] <= place.told.mark else ()
            return await self._sources.balls(provider, self.listed, probed or place.espn)
        if place.espn and not place.told.sequence:
            raise Unlisted("Cricbuzz cannot take up a match from a ball that only ESPN knows")
        return await self._sources.balls(provider, self.listed, Cursor(place.told.sequence, place.ball_limit))

    def _handed_on(self, provider: Provider, update: Update) -> Update:
        afresh = self._resumed and provider is Provider.CRICBUZZ
        place, balls = self._place.spliced(provider, update.deliveries, afresh=afresh)
        self._resumed = self._resumed and not balls
        if provider is Provider.ESPN:
            place, self._espn = place._replace(espn=update.cursor), (BallPosition(), ())
        self._place = place
        return replace(self.listed, deliveries=balls, cursor=place.cursor)
