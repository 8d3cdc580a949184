"""Filling the gap between Cricsheet and today from ESPN, gently: one list or match at a time."""

import asyncio
from dataclasses import dataclass
from datetime import date, timedelta

from msgspec.structs import replace

from core.cricket.match import Phase, Update
from core.errors import FeedError, FeedRefused
from core.feeds.feed import Feed
from core.feeds.reply_notes import ReplyNotes
from storage.history import History
from storage.history.coverage import ARCHIVE_THROUGH, BROKEN_ON
from wicketbot.jobs.history_sync.cricsheet import PUBLISHING_LAG
from wicketbot.jobs.history_sync.display import Display

LONGEST_GAP = timedelta(days=730)
# What one run asks for at most. The next carries on, further back.
MAX_DAYS = 120
MAX_MATCHES = 60
MAX_FAILURES_IN_A_ROW = 3


@dataclass
class Filled:
    """What one run did, and what it left for the next."""

    fetched: int = 0
    missing: int = 0  # finished, and still not held whole
    days_left: int = 0


def first_day(history: History, today: date) -> date:
    """From when the lists are needed: Cricsheet's last sure day, or an official total's if earlier."""
    coverage = history.coverage
    if coverage.noted(ARCHIVE_THROUGH) or coverage.noted(BROKEN_ON):
        sure = coverage.leagues_through()
    else:
        sure = (history.latest_day() or today) - PUBLISHING_LAG
    return max(min(sure, history.earliest_total() or today), today - LONGEST_GAP)


class GapFiller:
    """Stores the finished matches that ESPN lists and history lacks."""

    def __init__(self, history: History, feed: Feed, pause: float, display: Display) -> None:
        self._history, self._feed, self._pause = history, feed, pause
        self._display, self._failures = display, 0

    async def fill(self, today: date) -> Filled:
        coverage = self._history.coverage
        unread = coverage.days_to_read(first_day(self._history, today), today)
        days = unread[:MAX_DAYS]
        finished: dict[str, Update] = {}
        for day in self._display.track(days, "Reading ESPN's daily lists", len(days)):
            try:
                listed, complete = await self._read_day(day)
            except FeedError as error:
                await self._failed(error)
                continue
            coverage.take_list(day, listed, today, complete=complete)
            finished |= {each.fixture.id: each for each in listed if each.status.phase is Phase.OVER}
            await self._succeeded()
        wanted = coverage.wanted()
        lacking = [each for key, each in finished.items() if key in wanted]
        # Internationals go first, since official totals wait on them and Cricsheet omits some.
        asked = sorted(lacking, key=lambda each: not each.fixture.international)[:MAX_MATCHES]
        for each in self._display.track(asked, "Fetching finished matches", len(asked)):
            await self._fetch(each)
        missing = sum(not coverage.holds(each.fixture.id) for each in lacking)
        return Filled(len(lacking) - missing, missing, len(unread) - len(days))

    async def _read_day(self, day: date) -> tuple[list[Update], bool]:
        """The matches that history can hold, and whether that is all. A second request fills most blanks."""
        listed = await self._feed.matches(day, notes := ReplyNotes())
        if notes.incomplete:
            await asyncio.sleep(max(self._pause, notes.max_age))
            listed = await self._feed.matches(day, notes := ReplyNotes())
        return [each for each in listed if each.fixture.format_known], not notes.incomplete

    async def _fetch(self, listed: Update) -> None:
        try:
            update = await self._feed.balls(listed, ())
            await asyncio.sleep(self._pause)
            if update.deliveries:
                update = replace(update, lineups=(await self._feed.lineups(listed))[1])
        except FeedError as error:
            await self._failed(error, listed.fixture.id)
            return
        self._history.record_finished(update)
        self._history.coverage.tried(listed.fixture.id)
        await self._succeeded()

    async def _succeeded(self) -> None:
        self._failures = 0
        await asyncio.sleep(self._pause)

    async def _failed(self, error: FeedError, match: str = "") -> None:
        self._failures += 1
        if isinstance(error, FeedRefused):
            raise error
        if match:
            self._history.coverage.tried(match)
        if self._failures >= MAX_FAILURES_IN_A_ROW:
            raise error
        await asyncio.sleep(self._pause * 2**self._failures)
