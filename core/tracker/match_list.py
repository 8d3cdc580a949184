"""The feed's lists of current and coming matches, merged into one."""

import asyncio
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta
from functools import partial
from math import inf

from msgspec.structs import replace

from core.clock import Clock, Moment
from core.cricket.match import Fixture, Phase, Update
from core.errors import FeedError
from core.feeds.backoff import LIST, Backoff
from core.feeds.feed import Feed
from core.feeds.reply_notes import FieldHistory, ReplyNotes
from core.single_flight import SingleFlightTask
from core.tracker.paced_read import PacedRead

DAYS_AHEAD = 7
# Polls between reads of a dated list.
SOON_POLLS = 90
LATER_POLLS = 1080
RETRY_POLLS = 30
BLANK_POLLS = 3  # after a list with a blank entry, the first time

_PROGRESS = {Phase.COMING: 0, Phase.LIVE: 1, Phase.OVER: 2}


def days_listing(fixture: Fixture) -> set[date]:
    """A day's list goes by a local date, which can be a day later than the start's in UTC."""
    return {fixture.start.date(), fixture.start.date() + timedelta(1)}


class MatchList:
    """Every known match's latest entry, from the current list and the lists of single days."""

    def __init__(
        self,
        feed: Feed,
        backoff: Backoff,
        clock: Clock,
        poll_seconds: float,
        least_polls: float,
        on_read: Callable[[], None],
        on_read_end: Callable[[], None],
    ) -> None:
        self._feed, self._backoff, self._clock, self._poll = feed, backoff, clock, poll_seconds
        self._on_read = on_read
        self._days: dict[date, set[str]] = {}  # the ids in each day's list
        self._due: dict[date, float] = {}
        self._sought: set[date] = set()
        self._found: set[date] = set()
        self.matches: dict[str, Update] = {}
        self.current: set[str] = set()  # the ids in the undated list
        self.unconfirmed: set[str] = set()  # matches whose change of break has been seen only once
        self.fields = FieldHistory()  # of the current list's entries
        self._incomplete: set[date] = set()
        self.answered: Moment | None = None
        self.error: FeedError | None = None  # why the last read failed, if it did
        self.reading = PacedRead(
            "the match list",
            self._read_current,
            clock,
            least_polls * poll_seconds,
            backoff.report,
            on_read_end,
        )
        self.reading_days = SingleFlightTask("the fixtures", self._read_days, backoff.report)

    def older_than(self, polls: float) -> bool:
        return not self.answered or self._clock.since(self.answered) >= polls * self._poll

    def seek(self, days: set[date]) -> None:
        """Also read these days, and afresh, for matches that the current list has dropped."""
        for day in days - self._sought:
            self._due.pop(day, None)
        self._found &= self._sought & days
        self._sought = days

    def has_read(self, days: set[date]) -> bool:
        """Whether they have all been read since they were first sought."""
        return days <= self._found

    def days_due(self) -> list[date]:
        now = self._clock.monotonic()
        return [day for day in self._wanted() if self._due.get(day, -inf) <= now]

    def lacks_days(self) -> bool:
        return any(day not in self._due for day in self._wanted())

    def _wanted(self) -> dict[date, int]:
        today = datetime.fromtimestamp(self._clock.now(), UTC).date()
        ahead = {today + timedelta(n): SOON_POLLS if n < 2 else LATER_POLLS for n in range(DAYS_AHEAD + 1)}
        return ahead | dict.fromkeys(self._sought, RETRY_POLLS)

    async def _read_current(self, notes: ReplyNotes) -> None:
        try:
            current = await self._backoff.call(LIST, partial(self._feed.matches, None, notes))
        except FeedError as error:
            self.error = error
            return
        if notes.from_cricbuzz:  # the failover has told the operator why
            notes.checks.clear()
        self.fields.take(notes)
        self.fields.keep_only(notes.checks)
        current = [self._with_known_format(each) for each in current]
        self.matches = self.matches | {each.fixture.id: each for each in self._confirmed(current)}
        self.current = {each.fixture.id for each in current}
        self.error, self.answered = None, self._clock.moment()
        self._merge()

    def _confirmed(self, current: list[Update]) -> list[Update]:
        """A break that starts or ends with no change in the score may be stale, so it must come twice."""
        earlier = {match: self.matches[match] for match in self.current}
        self.unconfirmed = {
            each.fixture.id
            for each in current
            if (was := earlier.get(each.fixture.id))
            and was.status.pause != each.status.pause
            and (was.status.phase, was.scores) == (each.status.phase, each.scores)
        } - self.unconfirmed
        return [earlier[each.fixture.id] if each.fixture.id in self.unconfirmed else each for each in current]

    async def _read_days(self) -> None:
        wanted = self._wanted()
        self._days = {day: each for day, each in self._days.items() if day in wanted}
        self._due = {day: each for day, each in self._due.items() if day in wanted}
        self._incomplete &= wanted.keys()
        await asyncio.gather(*(self._read_day(day, wanted[day]) for day in self.days_due()))
        self._merge()

    async def _read_day(self, day: date, polls: int) -> None:
        notes = ReplyNotes()
        try:
            listed = await self._backoff.call(
                "days", partial(self._feed.matches, day, notes), essential=False
            )
        except FeedError:
            polls = RETRY_POLLS
        else:
            listed = [self._with_known_format(each) for each in listed]
            # A blank entry may be a match that the last list had.
            kept = self._days.get(day, set()) if notes.incomplete else set()
            self._days[day] = kept | {each.fixture.id for each in listed}
            if notes.incomplete and day not in self._incomplete:
                polls = BLANK_POLLS
            else:
                polls = RETRY_POLLS if notes.incomplete else polls
                self._found |= {day} & self._sought
            (self._incomplete.add if notes.incomplete else self._incomplete.discard)(day)
            self.matches = self.matches | {each.fixture.id: each for each in listed if self._is_newer(each)}
        self._due[day] = self._clock.monotonic() + max(polls * self._poll, notes.max_age)

    def _with_known_format(self, listed: Update) -> Update:
        """Evidence of a format comes and goes, as the limit of overs does between innings."""
        fixture, earlier = listed.fixture, self.matches.get(listed.fixture.id, listed).fixture
        if fixture.format_known or not earlier.format_known:
            return listed
        known = replace(
            fixture, format=earlier.format, format_known=True, international=earlier.international
        )
        return replace(listed, fixture=known)

    def _is_newer(self, dated: Update) -> bool:
        """A day's list can lag, so it overrules neither the current list nor an entry in a later phase."""
        known = self.matches.get(dated.fixture.id, dated)
        behind = _PROGRESS[dated.status.phase] < _PROGRESS[known.status.phase]
        return not behind and dated.fixture.id not in self.current

    def _merge(self) -> None:
        still_listed = self.current.union(*self._days.values())
        self.matches = {match: each for match, each in self.matches.items() if match in still_listed}
        self._on_read()
