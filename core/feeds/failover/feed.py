"""The feed that the tracker sees."""

import asyncio
from collections.abc import Callable
from datetime import date
from typing import NamedTuple

from msgspec.structs import replace

from core.clock import Clock
from core.cricket.match import Lineups, Pause, Toss, Update
from core.engine.state import MatchState
from core.errors import FeedError
from core.feeds.cricbuzz import CricbuzzFeed
from core.feeds.cricbuzz.matches import progress_of
from core.feeds.failover.handover import HandoverState
from core.feeds.failover.link import Provider
from core.feeds.failover.links import Links
from core.feeds.failover.match_failover import MatchFailover
from core.feeds.failover.sources import Sources
from core.feeds.failover.stall import FeedHealth
from core.feeds.feed import Feed
from core.reporting import Report

IDLE_POLLS = 60  # after which a match that nobody asks for is let go


class _Shown(NamedTuple):
    provider: Provider
    progress: object
    said: Pause | None  # by the provider
    shown: Pause | None


class FailoverFeed:
    """The match list is ESPN's whenever ESPN answers, since it is free and its ids are Cricsheet's too."""

    def __init__(
        self,
        espn: Feed,
        cricbuzz: CricbuzzFeed,
        first: Provider,
        links: Links,
        clock: Clock,
        poll_seconds: float,
        report: Report,
        on_close: Callable[[], None],
    ) -> None:
        self._sources = Sources(espn, cricbuzz, links, clock, poll_seconds)
        self._first, self._links, self._clock, self._on_close = first, links, clock, on_close
        self._idle_seconds = IDLE_POLLS * poll_seconds
        self._report = report
        self._list, self._has_listed = FeedHealth(), False
        self._relays: dict[str, MatchFailover] = {}
        self._shown: dict[str, _Shown] = {}
        self._adopted: dict[tuple[str, tuple[int, ...]], HandoverState] = {}

    def adopt(self, state: MatchState) -> None:
        """Learn of a match that was followed with ESPN alone, or by another crawler, to go on with it."""
        link, place = self._links.of(state.fixture), HandoverState.read(state.cursor)
        link.sheets(state.fixture, state.toss, state.lineups)
        link.deliveries(state.fixture, state.window.balls)
        if not place.told.sequence:
            self._adopted[state.fixture.id, state.cursor], _ = place.spliced(
                Provider.ESPN, state.window.balls
            )

    async def matches(self, day: date | None = None) -> list[Update]:
        await self._release()
        provider, listed = await (self._day_list(day) if day else self._current_list())
        sourced = {each.fixture.id: (provider, each) for each in listed}
        for match, relay in self._relays.items():
            head, entry = self._sources.head(self._links.of(relay.listed.fixture)), sourced.get(match)
            if head and (
                progress_of(head) > progress_of(entry[1]) if entry else not day and relay.on_cricbuzz
            ):
                sourced[match] = Provider.CRICBUZZ, head
        listed = [self._steady(*each, current=not day) for each in sourced.values()]
        self._links.save()
        return listed

    async def balls(self, listed: Update, cursor: tuple[int, ...]) -> Update:
        match = listed.fixture.id
        if match not in self._relays:
            self._relays[match] = MatchFailover(self._sources, self._first, self._clock, listed)
        try:
            return await self._relays[match].read(
                listed, self._adopted.get((match, cursor)) or HandoverState.read(cursor)
            )
        finally:
            self._tell()

    async def team_sheets(self, listed: Update) -> tuple[Toss | None, Lineups]:
        try:
            return await self._sources.team_sheets(listed)
        except FeedError as error:
            head = self._sources.head(self._links.of(listed.fixture))
            if head and head.toss:
                return head.toss, {}
            raise FeedError(str(error)) from None  # as a refusal, it would hold up Cricbuzz too

    async def close(self) -> None:
        await asyncio.gather(*(each.probing.stop() for each in self._relays.values()))
        await self._sources.close()
        self._links.save()
        self._on_close()

    async def _current_list(self) -> tuple[Provider, list[Update]]:
        try:
            listed = await self._sources.matches(Provider.ESPN, None)
        except FeedError as error:
            self._list.failed(error)
            if not self._has_listed:  # somebody is waiting, and there is no older list to give them
                self._list.fell_behind(str(error))
            answer = await self._cricbuzz_list(None, error)
            self._list.covered = True
        else:
            self._list.answered()
            answer = Provider.ESPN, listed
        self._has_listed = True
        self._tell()
        return answer

    async def _day_list(self, day: date) -> tuple[Provider, list[Update]]:
        try:
            return Provider.ESPN, await self._sources.matches(Provider.ESPN, day)
        except FeedError as error:
            return await self._cricbuzz_list(day, error)

    async def _cricbuzz_list(self, day: date | None, failure: FeedError) -> tuple[Provider, list[Update]]:
        if not self._list.trouble:
            raise FeedError(str(failure))
        try:
            return Provider.CRICBUZZ, await self._sources.matches(Provider.CRICBUZZ, day)
        except FeedError as error:
            raise FeedError(f"{failure}, and {error}") from None

    def _steady(self, provider: Provider, listed: Update, *, current: bool) -> Update:
        """A break is not told again because the other provider has another name for it."""
        match, pause = listed.fixture.id, listed.status.pause
        listed = self._links.of(listed.fixture).settled(provider, listed)
        if not current or match not in self._relays:
            return listed
        last, progress, shown = self._shown.get(match), progress_of(listed), pause
        if last and last.shown and last.progress == progress and pause is not Pause.STUMPS:
            shown = last.shown if provider is not last.provider or pause is last.said else pause
        self._shown[match] = _Shown(provider, progress, pause, shown)
        return replace(listed, status=replace(listed.status, pause=shown))

    async def _release(self) -> None:
        now = self._clock.monotonic()
        for match in [key for key, each in self._relays.items() if now - each.used > self._idle_seconds]:
            self._shown.pop(match, None)
            self._sources.forget(match)
            if relay := self._relays.pop(match, None):
                await relay.probing.stop()

    def _tell(self) -> None:
        healths = [each.health for each in self._relays.values()]
        healths += [self._list] if self._first is Provider.ESPN else []
        trouble = next((each.trouble for each in healths if each.trouble and each.covered), None)
        self._report(
            "first feed", trouble and f"{trouble}. {self._first.other.title} has taken over.", essential=False
        )
