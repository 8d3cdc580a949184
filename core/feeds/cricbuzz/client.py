"""The requests to Cricbuzz's keyed API. Each one counts against the quota, so lists are kept a while."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import partial
from typing import NamedTuple, TypeVar
from urllib.parse import urlsplit

from msgspec.structs import replace

from core.clock import Clock
from core.cricket.match import Fixture, Lineups, Toss, Update, innings_of, sequence_of
from core.errors import FeedError, FeedRefused
from core.feeds.backoff import FAILURES_TO_REPORT, Backoff
from core.feeds.cricbuzz import schema
from core.feeds.cricbuzz.ball_text import over_of
from core.feeds.cricbuzz.commentary import Commentary, Start
from core.feeds.cricbuzz.matches import ID_PREFIX, progress_of, read_head, read_matches
from core.feeds.cricbuzz.quota import Paced, Quota
from core.feeds.http import Http, Query
from core.feeds.reply_notes import ReplyNotes
from core.reporting import Report

LIVE_POLLS = 12  # between reads of the live list; a match that is being read brings its own score
DATED_SECONDS = {"upcoming": 6 * 3600, "recent": 1800}
MAX_PAGES = 35  # an innings of fifty overs. A match is taken up from no further back than that.
OVERLAP = 12  # balls that are given again, with whatever the scorer has corrected
SLOW_SECONDS = 1.1  # between requests, once the gateway has asked for fewer each second
_CACHE_SECONDS = 3600
_FORGET_SECONDS = 3600
_REFUSED_SECONDS = 3600

T = TypeVar("T")


class Cursor(NamedTuple):
    """Where to read a match's commentary on from."""

    sequence: int = 0  # of the latest ball read
    ball_limit: int = 0  # as last known; Cricbuzz seldom states it


@dataclass(slots=True)
class _MatchCommentary:
    commentary: Commentary
    at: float = 0
    since: int = 0  # the cursor's ball
    updated: int = 0  # when Cricbuzz made the newest reply seen
    head: Update | None = None


class CricbuzzFeed:
    """Cricbuzz as a `Feed`, within the operator's quota."""

    def __init__(
        self,
        url: str,
        key: str,
        quota: Quota,
        clock: Clock,
        poll_seconds: float,
        report: Report,
        contact: str = "",
    ) -> None:
        headers = {"x-rapidapi-key": key, "x-rapidapi-host": urlsplit(url).netloc}
        self._http = Http("Cricbuzz", url, contact, headers)
        self._quota, self._clock = quota, clock
        self._backoff = Backoff(clock, poll_seconds, report)
        self._report, self._failures = partial(report, "cricbuzz", essential=False), 0
        self._lifetimes = DATED_SECONDS | {"live": LIVE_POLLS * poll_seconds}
        self._lists: dict[str, tuple[float, list[Update]]] = {}
        self._listing: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._readings: dict[str, _MatchCommentary] = {}
        self._slow: asyncio.Lock | None = None

    async def matches(self, day: date | None = None, notes: ReplyNotes | None = None) -> list[Update]:
        if day is None:
            listed = await self._list("live")
            return [max(self.head(each.fixture.id) or each, each, key=progress_of) for each in listed]
        past = day < datetime.fromtimestamp(self._clock.now(), UTC).date()
        listed = await self._list("recent" if past else "upcoming")
        return [each for each in listed if each.fixture.start.date() == day]

    async def balls(self, listed: Update, cursor: tuple[int, ...], notes: ReplyNotes | None = None) -> Update:
        """As any feed does, but with the reply's own status and scores. Raises `Paced` before its turn."""
        fixture, position = listed.fixture, Cursor(*cursor)
        reading = self._reading(fixture, position)
        await self._call(fixture.id, partial(self._read_on, reading, fixture, notes))
        balls = reading.commentary.deliveries()
        balls = balls[max(sum(each.sequence <= position.sequence for each in balls) - OVERLAP, 0) :]
        moved = Cursor(balls[-1].sequence, balls[-1].ball_limit) if balls else position
        return replace(reading.head or listed, deliveries=tuple(balls), cursor=tuple(max(moved, position)))

    async def lineups(self, listed: Update, notes: ReplyNotes | None = None) -> tuple[Toss | None, Lineups]:
        """The toss, at no cost. The commentary has no line-ups."""
        return (self.head(listed.fixture.id) or listed).toss or listed.toss, {}

    def head(self, match: str) -> Update | None:
        """The status and scores that came with the match's last commentary, at no cost."""
        return reading.head if (reading := self._readings.get(match)) else None

    async def check(self) -> list[Update]:
        """The live list, by one request whatever the pace."""
        return await self._fetch_list("live")

    async def close(self) -> None:
        await self._http.close()

    async def _call(self, subject: str, request: Callable[[], Awaitable[T]]) -> T:
        self._quota.wait_turn(subject)
        try:
            answer = await self._backoff.call(subject, request, essential=False)
        except FeedError as error:
            self._failures += 1
            if self._failures >= FAILURES_TO_REPORT or isinstance(error, FeedRefused):
                self._report(str(error))
            raise
        self._failures = 0
        self._report(None)
        return answer

    async def _list(self, which: str) -> list[Update]:
        async with self._listing[which]:
            kept, now = self._lists.get(which), self._clock.monotonic()
            if not kept or now - kept[0] >= self._lifetimes[which]:
                try:
                    self._lists[which] = now, await self._call(which, partial(self._fetch_list, which))
                except Paced:
                    if not kept:
                        raise
            return self._lists[which][1]

    def _reading(self, fixture: Fixture, position: Cursor) -> _MatchCommentary:
        now = self._clock.monotonic()
        for match in [key for key, each in self._readings.items() if now - each.at > _FORGET_SECONDS]:
            del self._readings[match]
            self._backoff.forget(match)
        reading = self._readings.get(fixture.id)
        if not reading or position.sequence < reading.since:
            reading = self._readings[fixture.id] = _MatchCommentary(Commentary(fixture, position.ball_limit))
        reading.at, reading.since = now, position.sequence
        reading.commentary.forget_before(position.sequence)
        return reading

    async def _read_on(self, reading: _MatchCommentary, fixture: Fixture, notes: ReplyNotes | None) -> None:
        page = await self._page(fixture, {}, notes)
        head, entries = read_head(page, fixture), page.entries()
        if entries and not head:
            raise FeedError("Cricbuzz's commentary does not say which match it is of")
        # Successive replies can come from caches of different ages. A wider gap is a wrong stamp.
        if head and not 0 < reading.updated - page.updated < _CACHE_SECONDS:
            entries, start = await self._page_back(reading, entries, fixture)
            reading.commentary.take(entries, head.scores, start)
            reading.commentary.mark(page.miniscore)
            reading.head, reading.updated = head, page.updated

    async def _fetch_list(self, which: str) -> list[Update]:
        body = await self._get(f"/matches/v1/{which}", {})
        return read_matches(body) if body else []

    async def _page_back(
        self, reading: _MatchCommentary, entries: list[schema.Entry], fixture: Fixture
    ) -> tuple[list[schema.Entry], Start]:
        """The entries, with older ones as far as those held, or as the over before the latest ball read."""
        if not entries:
            return entries, Start.INNINGS
        innings, wanted = entries[0].innings_id, reading.since // 100 * 100
        for _ in range(MAX_PAGES):
            overs = ((each.innings_id, over_of(each, fixture.format)) for each in entries)
            if reading.commentary.reaches(entries[0]) or any(
                position and sequence_of(number, position[0], 0) < wanted for number, position in overs
            ):
                return entries, Start.KNOWN_PLAY
            if not innings:  # notes from before the first ball
                return entries, Start.INNINGS
            oldest = entries[0].timestamp
            page = await self._page(fixture, {"iid": innings, "tms": oldest})
            if older := [each for each in page.entries() if each.timestamp < oldest]:
                entries = older + entries
            elif innings > max(innings_of(wanted), 1):
                innings -= 1
            else:
                first = next(filter(None, (over_of(each, fixture.format) for each in entries)), (0, 1))
                return entries, Start.INNINGS if first == (0, 1) else Start.AFTER_A_GAP
        return entries, Start.AFTER_A_GAP

    async def _page(self, fixture: Fixture, query: Query, notes: ReplyNotes | None = None) -> schema.Page:
        body = await self._get(f"/mcenter/v1/{fixture.id.removeprefix(ID_PREFIX)}/comm", query, notes)
        return schema.decode(body, schema.Page) if body else schema.Page()

    async def _get(self, path: str, query: Query, notes: ReplyNotes | None = None) -> bytes | None:
        """The reply's body, or None if Cricbuzz has nothing to say."""
        if slow := self._slow:
            async with slow:
                await asyncio.sleep(SLOW_SECONDS)
        self._quota.spend()
        reply = await self._http.get(path, query, notes)
        if reply.status == 429 and b"per second" in reply.body and not slow:
            self._slow = self._slow or asyncio.Lock()
            return await self._get(path, query, notes)
        if reply.status == 429 and b"MONTHLY" in reply.body:
            raise FeedRefused("Cricbuzz says that the plan's monthly quota is used up", _REFUSED_SECONDS)
        if reply.status in (401, 403):
            raise FeedRefused(f"Cricbuzz refused the key (HTTP {reply.status})", _REFUSED_SECONDS)
        if reply.status == 404 and path.startswith("/matches"):
            raise FeedError("Cricbuzz has no match list at this address (HTTP 404)")
        return None if reply.status == 204 else reply.content()
