"""ESPN and Cricbuzz as one feed, each standing in when the other fails."""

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
from core.feeds.failover.provider_reader import ProviderReader
from core.feeds.failover.stall import FeedHealth
from core.feeds.feed import Feed
from core.feeds.reply_notes import ReplyNotes
from core.reporting import Report

IDLE_POLLS = 60  # after which a match that nobody asks for is let go


class _ShownPause(NamedTuple):
    provider: Provider
    progress: object
    said: Pause | None  # by the provider
    shown: Pause | None


class FailoverFeed:
    """A `Feed` over both providers. It prefers ESPN's list, which is free and has Cricsheet's ids."""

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
        self._reader = ProviderReader(espn, cricbuzz, links, clock, poll_seconds)
        self._first, self._links, self._clock, self._on_close = first, links, clock, on_close
        self._poll_seconds, self._idle_seconds = poll_seconds, IDLE_POLLS * poll_seconds
        self._report = report
        self._list, self._has_listed = FeedHealth(), False
        self._failovers: dict[str, MatchFailover] = {}
        self._shown: dict[str, _ShownPause] = {}
        self._adopted: dict[tuple[str, tuple[int, ...]], HandoverState] = {}

    def adopt(self, state: MatchState) -> None:
        """Learn of a match that was followed with ESPN alone, or by another crawler, to go on with it."""
        link, handover = self._links.of(state.fixture), HandoverState.read(state.cursor)
        link.lineups(state.fixture, state.toss, state.lineups)
        link.deliveries(state.fixture, state.window.balls)
        if not handover.latest.sequence:
            self._adopted[state.fixture.id, state.cursor], _ = handover.spliced(
                Provider.ESPN, state.window.balls
            )

    async def matches(self, day: date | None = None, notes: ReplyNotes | None = None) -> list[Update]:
        notes = notes or ReplyNotes()
        await self._release()
        provider, listed = await (self._day_list(day, notes) if day else self._current_list(notes))
        sourced = {each.fixture.id: (provider, each) for each in listed}
        for match, failover in self._failovers.items():
            head, entry = self._reader.head(self._links.of(failover.listed.fixture)), sourced.get(match)
            if head and (
                progress_of(head) > progress_of(entry[1]) if entry else not day and failover.on_cricbuzz
            ):
                sourced[match] = Provider.CRICBUZZ, head
        listed = [self._with_stable_pause(*each, current=not day) for each in sourced.values()]
        self._links.save()
        return listed

    async def balls(self, listed: Update, cursor: tuple[int, ...], notes: ReplyNotes | None = None) -> Update:
        match = listed.fixture.id
        if match not in self._failovers:
            self._failovers[match] = MatchFailover(
                self._reader, self._first, self._clock, self._poll_seconds, listed
            )
        try:
            return await self._failovers[match].read(
                listed,
                self._adopted.get((match, cursor)) or HandoverState.read(cursor),
                notes or ReplyNotes(),
            )
        finally:
            self._update_report()

    async def lineups(self, listed: Update, notes: ReplyNotes | None = None) -> tuple[Toss | None, Lineups]:
        try:
            return await self._reader.lineups(listed, notes or ReplyNotes())
        except FeedError as error:
            head = self._reader.head(self._links.of(listed.fixture))
            if head and head.toss:
                return head.toss, {}
            raise FeedError(str(error)) from None  # a `FeedRefused` would make the tracker pause Cricbuzz too

    async def close(self) -> None:
        await asyncio.gather(*(each.probing.stop() for each in self._failovers.values()))
        await self._reader.close()
        self._links.save()
        self._on_close()

    async def _current_list(self, notes: ReplyNotes) -> tuple[Provider, list[Update]]:
        try:
            listed = await self._reader.matches(Provider.ESPN, None, notes)
        except FeedError as error:
            self._list.failed(error)
            if not self._has_listed:  # somebody is waiting, and there is no older list to give them
                self._list.fell_behind(str(error))
            answer = await self._cricbuzz_list(None, error, notes)
            self._list.replaced = notes.from_cricbuzz = True
        else:
            self._list.answered()
            answer = Provider.ESPN, listed
        self._has_listed = True
        self._update_report()
        return answer

    async def _day_list(self, day: date, notes: ReplyNotes) -> tuple[Provider, list[Update]]:
        try:
            return Provider.ESPN, await self._reader.matches(Provider.ESPN, day, notes)
        except FeedError as error:
            return await self._cricbuzz_list(day, error, notes)

    async def _cricbuzz_list(
        self, day: date | None, failure: FeedError, notes: ReplyNotes
    ) -> tuple[Provider, list[Update]]:
        if not self._list.problem:
            raise FeedError(str(failure))
        try:
            return Provider.CRICBUZZ, await self._reader.matches(Provider.CRICBUZZ, day, notes)
        except FeedError as error:
            raise FeedError(f"{failure}, and {error}") from None

    def _with_stable_pause(self, provider: Provider, listed: Update, *, current: bool) -> Update:
        """Keep a break's name across a switch, or it would be told again under the other's name for it."""
        match, pause = listed.fixture.id, listed.status.pause
        listed = self._links.of(listed.fixture).settled(provider, listed)
        if not current or match not in self._failovers:
            return listed
        last, progress, shown = self._shown.get(match), progress_of(listed), pause
        if last and last.shown and last.progress == progress and pause is not Pause.STUMPS:
            shown = last.shown if provider is not last.provider or pause is last.said else pause
        self._shown[match] = _ShownPause(provider, progress, pause, shown)
        return replace(listed, status=replace(listed.status, pause=shown))

    async def _release(self) -> None:
        now = self._clock.monotonic()
        for match in [key for key, each in self._failovers.items() if now - each.used > self._idle_seconds]:
            self._shown.pop(match, None)
            self._reader.forget(match)
            if failover := self._failovers.pop(match, None):
                await failover.probing.stop()

    def _update_report(self) -> None:
        healths = [each.health for each in self._failovers.values()]
        healths += [self._list] if self._first is Provider.ESPN else []
        problem = next((each.problem for each in healths if each.problem and each.replaced), None)
        self._report(
            "first feed", problem and f"{problem}. {self._first.other.title} has taken over.", essential=False
        )
