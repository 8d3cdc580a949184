"""Choosing which provider to read one match from."""

from contextlib import suppress
from math import inf

from msgspec.structs import replace

from core.clock import Clock
from core.cricket.match import Phase, Update
from core.errors import FeedError
from core.feeds.cricbuzz import Paced
from core.feeds.cricbuzz.client import Cursor
from core.feeds.failover.handover import BallPosition, HandoverState, furthest_position
from core.feeds.failover.link import Provider
from core.feeds.failover.provider_reader import ProviderReader, Unlisted
from core.feeds.failover.stall import FeedHealth, StallTimer
from core.feeds.reply_notes import ReplyNotes
from core.single_flight import SingleFlightTask

LAG_BALLS = 3  # by which a feed that is keeping up may trail the other


class MatchFailover:
    """Reads a match from the first provider, or from the second while the first fails or lags."""

    def __init__(
        self, reader: ProviderReader, first: Provider, clock: Clock, poll_seconds: float, listed: Update
    ) -> None:
        self._reader, self._first, self._second, self._clock = reader, first, first.other, clock
        self.listed, self._handover = listed, HandoverState()
        self.health, self._stall = FeedHealth(), StallTimer(poll_seconds)
        self._notes = ReplyNotes()  # of the read that is under way
        self._poll_seconds, self._probe_at = poll_seconds, -inf
        self.used = clock.monotonic()
        # In the background, so that a first feed that hangs holds up no alert.
        self.probing = SingleFlightTask(f"{first.title} for match {listed.fixture.id}", self._probe)
        # How far a probe of ESPN has read, and its cursor.
        self._espn: tuple[BallPosition, tuple[int, ...]] = BallPosition(), ()
        self._probed = BallPosition()
        self._is_first_read = True
        # True until a ball is handed on. After a restart, Cricbuzz's earlier balls come without their running
        # figures, so they must not be handed on again.
        self._resumed = True

    @property
    def on_cricbuzz(self) -> bool:
        return self._handover.provider is Provider.CRICBUZZ or (
            self.health.replaced and self._second is Provider.CRICBUZZ
        )

    async def read(self, listed: Update, handover: HandoverState, notes: ReplyNotes) -> Update:
        self._notes = notes
        self.listed, self._handover, self.used = listed, handover, self._clock.monotonic()
        if self._first is Provider.CRICBUZZ and not handover.cursor:
            with suppress(FeedError):  # catching up on Cricbuzz would cost a request for every few overs
                if (update := await self._ask(Provider.ESPN)).deliveries:
                    return self._handed_on(Provider.ESPN, update)
        if self.health.problem:
            return await self._read_while_failing()
        try:
            update = await self._ask(self._first)
        except (Paced, Unlisted):
            return await self._from_second()
        except FeedError as error:
            self.health.failed(error)
            if not self.health.problem:
                raise
            return await self._read_while_failing(error)
        self.health.answered()
        return await self._unless_stale(update)

    async def _unless_stale(self, update: Update) -> Update:
        latest, reached = self._handover.latest.position, furthest_position(update.deliveries)
        # After a restart in the middle of a takeover there is no need to wait and see.
        left_behind = self._is_first_read and self._handover.provider is self._second and reached < latest
        self._is_first_read = False
        suspect = self._stall.is_suspect(self.listed, max(latest, reached), self._clock.monotonic())
        if suspect or left_behind:
            with suppress(FeedError):
                other = await self._ask(self._second)
                ended = other.status.phase is Phase.OVER and self.listed.status.phase is not Phase.OVER
                if furthest_position(other.deliveries) > reached or ended:
                    sides = " v ".join(each.name for each in self.listed.fixture.teams)
                    self.health.fell_behind(f"{self._first.title} has fallen behind on {sides}")
                    self.health.replaced, self._probed = True, reached
                    return self._handed_on(self._second, other)
        return self._handed_on(self._first, update)

    async def _read_while_failing(self, failure: FeedError | None = None) -> Update:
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
            self._check_recovery(update)
            return self._handed_on(self._first, update)
        self.health.replaced = True
        if not failure and self.used >= self._probe_at:
            self.probing.start()
        return update

    async def _from_second(self) -> Update:
        try:
            return self._handed_on(self._second, await self._ask(self._second))
        except Paced:
            self._notes.from_cricbuzz = True
            return replace(self.listed, cursor=self._handover.cursor)

    async def _probe(self) -> None:
        started, notes = self.used, ReplyNotes()
        try:
            self._check_recovery(await self._ask(self._first, notes))
        except Paced:
            pass
        except FeedError as error:
            self.health.failed(error)
        self._probe_at = max(started + self._poll_seconds, self._clock.monotonic() + notes.max_age)

    def _check_recovery(self, update: Update) -> None:
        latest, reached = self._handover.latest.position, furthest_position(update.deliveries)
        close = reached.innings == latest.innings and reached.balls >= latest.balls - LAG_BALLS
        if reached[:2] >= latest[:2] or (close and reached > self._probed):
            self.health.answered()
        elif not close:
            self.health.fell_behind(self.health.problem)
        self._probed = reached
        if self._first is Provider.ESPN and reached <= latest:
            self._espn = reached, update.cursor

    async def _ask(self, provider: Provider, notes: ReplyNotes | None = None) -> Update:
        handover, notes = self._handover, notes or self._notes
        if provider is Provider.ESPN:
            probed = self._espn[1] if self._espn[0] <= handover.latest.position else ()
            return await self._reader.balls(provider, self.listed, probed or handover.espn, notes)
        if handover.espn and not handover.latest.sequence:
            raise Unlisted("Cricbuzz cannot take up a match from a ball that only ESPN knows")
        return await self._reader.balls(
            provider, self.listed, Cursor(handover.latest.sequence, handover.ball_limit), notes
        )

    def _handed_on(self, provider: Provider, update: Update) -> Update:
        restart = self._resumed and provider is Provider.CRICBUZZ
        handover, balls = self._handover.spliced(provider, update.deliveries, restart=restart)
        self._resumed = self._resumed and not balls
        self._notes.from_cricbuzz = provider is Provider.CRICBUZZ
        if provider is Provider.ESPN:
            handover, self._espn = handover._replace(espn=update.cursor), (BallPosition(), ())
        self._handover = handover
        return replace(self.listed, deliveries=balls, cursor=handover.cursor, ball_times=update.ball_times)
