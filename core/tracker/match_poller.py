"""Polling one match: read its balls, step the engine, commit."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import inf

from msgspec.structs import replace

from core.clock import Clock
from core.cricket.match import Delivery, Pause, Phase, Update
from core.engine.context import MatchContext
from core.engine.state import MatchState
from core.engine.step import PATIENCE, step
from core.errors import FeedError, StorageError
from core.feeds.backoff import Backoff
from core.feeds.feed import Feed
from core.feeds.reply_notes import Fault, FieldHistory, Harm, ReplyNotes
from core.tracker.context_cache import ContextCache
from core.tracker.journal import Journal, Saved
from core.tracker.match_lineups import MatchLineups
from core.tracker.match_list import MatchList
from core.tracker.paced_read import PacedRead
from core.tracker.rhythm import LONGEST_WAIT, After, Rhythm, believable_times
from core.tracker.watchdog import MatchWatchdog

log = logging.getLogger(__name__)

NEAR_SECONDS = 3600  # the toss is half an hour before the start
# A gap with no good read is an outage once it is longer than both of these.
LATE_SECONDS = 300
LATE_POLLS = 30
# Polls between reads.
BREAK_POLLS = 6
STUMPS_POLLS = 18

AfterCommit = Callable[[MatchState, tuple[Delivery, ...]], None]
# An update, its context, whether it is late, and whether its events are kept from chats.
OnStep = Callable[[Update, MatchContext, bool, bool], None]


@dataclass(frozen=True, slots=True, kw_only=True)
class PollerServices:
    """What all the matches' pollers share."""

    feed: Feed
    backoff: Backoff
    match_list: MatchList
    contexts: ContextCache
    journal: Journal
    clock: Clock
    poll_seconds: float
    rhythm: Rhythm
    after_commit: AfterCommit | None
    on_step: OnStep | None
    on_read_end: Callable[[], None]


def is_on(listed: Update, now: float) -> bool:
    """Whether it is in play or about to be."""
    if listed.status.phase is Phase.COMING:
        return bool(listed.toss) or listed.fixture.start.timestamp() - now < NEAR_SECONDS
    return listed.status.phase is Phase.LIVE


def _list_only_facts(listed: Update) -> object:
    """What the list says that the balls do not, so that a change in it is worth a read at once."""
    terms = [(each.target, each.ball_limit, each.closure) for each in listed.scores]
    return listed.status.phase, listed.status.pause, listed.toss, terms


def _closed(state: MatchState | None) -> int:
    return sum(each.closure is not None for each in state.card) if state else 0


class MatchPoller:
    """Keeps one match's state up with the feed."""

    def __init__(self, services: PollerServices, listed: Update, saved: Saved | None) -> None:
        self._services = services
        self.id, self.listed = listed.fixture.id, listed
        self.state = saved.state if saved else None
        self.answered = services.clock.moment(saved.at) if saved else None
        self.changed = saved.at if saved else services.clock.now()
        self.followed = False
        self._behind = False  # the last read failed, was not saved, or did not end in time for a lookup
        self.stepped: Update | None = None  # the list entry that the state was last stepped with
        self.reading = PacedRead(
            f"match {self.id}",
            self._read,
            services.clock,
            services.rhythm.least * services.poll_seconds,
            services.backoff.report,
            services.on_read_end,
        )
        self.lineups = MatchLineups(
            services.feed, services.backoff, services.clock, services.poll_seconds, self.state
        )
        self._read_at = -inf
        self._misses = 0
        self._fields = FieldHistory()
        self.on_cricbuzz = False
        self.watchdog = MatchWatchdog(
            services.poll_seconds, self.state, services.clock.moment(self.changed).monotonic
        )
        self._asked_at = -inf  # when the last read that the feed answered began
        self._ball_at: float | None = None  # about when the latest ball reached the feed, if that is known
        self._unsaved: MatchState | None = None  # the last state that could not be committed
        self._last_update: Update | None = None
        self._repeat_at = -inf  # when that update may next be stepped again

    @property
    def done(self) -> bool:
        """Whether the result is in, and the list has had nothing to add."""
        return (
            bool(self.state and self.state.finished and not self.state.doubts) and self.stepped == self.listed
        )

    @property
    def distant(self) -> bool:
        """Whether it is too early for the feed to have anything but its entry in the list."""
        return self.listed.status.phase is Phase.COMING and not is_on(self.listed, self._services.clock.now())

    @property
    def stale(self) -> bool:
        """Whether the state may be behind play."""
        unsound = not self.on_cricbuzz and any(each.harm > Harm.DETAIL for each in self.faults)
        return (
            self._failing
            or unsound
            or self.watchdog.is_still
            or bool(self.watchdog.alarm and self.watchdog.alarm.essential)
        )

    @property
    def age(self) -> float | None:
        """Seconds since the state was last known to be right. If in doubt, since it last moved."""
        clock = self._services.clock
        if self.answered is None:
            return None
        doubted = self.watchdog.is_still or (self.stale and not self._failing)
        return max(clock.since(self.answered), (clock.monotonic() - self.watchdog.moved_at) * doubted)

    @property
    def faults(self) -> set[Fault]:
        return {fault for each in self._fields.faults.values() for fault in each}

    @property
    def _failing(self) -> bool:
        return self._behind or self.reading.task.failing

    @property
    def due_at(self) -> float:
        polls = self._pace() if self.followed and not self.done else inf
        return self.reading.due_at(polls * self._services.poll_seconds)

    def _pace(self) -> float:
        """Polls from the start of the last read to the next."""
        state, status = self.state, self.listed.status
        if not state or state.doubts or self._failing:
            return 1
        in_play = status.phase is Phase.LIVE and status.pause in (None, Pause.DRINKS)
        if in_play and (ball := state.window.latest) and self._ball_at and not state.card[-1].closure:
            elapsed = (self.reading.started_at - self._ball_at) / self._services.poll_seconds
            return self._services.rhythm.tempos[After.of(ball, state.fixture.format)].wait(elapsed)
        if self.stepped != self.listed or 0 < state.waited < PATIENCE:
            return 1
        if status.pause is Pause.STUMPS:
            return STUMPS_POLLS
        resting = self.distant or state.score_only or status.pause not in (None, Pause.DRINKS)
        return BREAK_POLLS if resting else 1

    def older_than(self, polls: float) -> bool:
        return self._services.clock.monotonic() - self._read_at >= polls * self._services.poll_seconds

    async def look(self, seconds: float) -> MatchState | None:
        """The state, read again if it is old. If there is an older one, wait only so long for better."""
        # While play goes on, a followed match is read whenever a ball is likely, so no lookup need wait.
        if not self.done and self.older_than(LONGEST_WAIT + 1 if self.followed else 1):
            ended = await self.reading.run(seconds if self.state else None)
            self._behind |= not ended
        return self.state or self._unsaved

    def relist(self, listed: Update) -> None:
        earlier, self.listed = self.listed, listed
        if self.followed and listed != earlier:
            by_score = self.state is not None and self.state.score_only
            if by_score or _list_only_facts(listed) != _list_only_facts(earlier):
                self.reading.request()

    def release(self) -> None:
        self.reading.retire()
        self._services.contexts.forget(self.id)
        self._services.backoff.forget(self.id)
        self._services.backoff.forget(f"lineups {self.id}")

    async def _read(self, notes: ReplyNotes) -> None:
        # The listing is taken first: one newer than the balls would seem to show play that they lack.
        listed, state, match_list = self.listed, self.state, self._services.match_list
        update = await self._balls(listed, notes)
        self._fields.take(notes)
        self.on_cricbuzz = notes.from_cricbuzz
        if update is None:
            # The list's scores stand in for failing balls, but one failure must not mean score-only.
            self._misses, self._behind = self._misses + 1, True
            if match_list.error or not ((state and state.card) or self._misses >= PATIENCE):
                return
        else:
            self._misses = 0
        deliveries, cursor = (update.deliveries, update.cursor) if update else ((), ())
        unwatched = self.older_than(LATE_POLLS)
        times = believable_times(update, self._services.clock.now()) if update and unwatched else {}
        moved = bool(deliveries) and deliveries[-1].sequence > (state.window.last if state else 0)
        if update:
            self._time_ball(moved)
        if moved and state and state.pause and listed.status.pause:
            await match_list.reading.run()  # so that "play resumes" comes before the play
            listed = self.listed
        if not self.distant and self.lineups.is_due(listed, state, has_new_ball=moved):
            self._fields.take(await self.lineups.read(listed))
        toss = self.lineups.toss or listed.toss
        update = replace(
            listed,
            deliveries=deliveries,
            cursor=cursor,
            toss=toss,
            lineups=self.lineups.by_team,
            ball_times=times,
        )
        if self._is_worth_a_step(update):
            self._step(listed, update)
        self._read_at = self._services.clock.monotonic()
        if self.state and not self._behind:
            self.watchdog.see_state(self.state, self._read_at, no_commentary=notes.no_commentary)

    def _time_ball(self, is_new: bool) -> None:
        """A new ball came between this read and the last, which dates it if those were close."""
        earlier, self._asked_at = self._asked_at, self.reading.started_at
        if is_new:
            close = self._asked_at - earlier <= (LONGEST_WAIT + 1) * self._services.poll_seconds
            self._ball_at = (earlier + self._asked_at) / 2 if close else None

    def _is_worth_a_step(self, update: Update) -> bool:
        """The engine measures its patience in updates, so it is given the same one only once a poll."""
        now, poll = self.reading.started_at, self._services.poll_seconds
        if update != self._last_update or self._behind:
            self._repeat_at = now + poll
        elif now >= self._repeat_at:
            self._repeat_at = max(self._repeat_at + poll, now)
        else:
            return False
        return True

    async def _balls(self, listed: Update, notes: ReplyNotes) -> Update | None:
        state, services = self.state, self._services
        if listed.status.phase is Phase.COMING and not (
            listed.toss or self.lineups.toss or (state and state.card)
        ):
            return listed
        request = partial(services.feed.balls, listed, state.cursor if state else (), notes)
        try:
            return await services.backoff.call(self.id, request)
        except FeedError:
            return None

    def _step(self, listed: Update, update: Update) -> None:
        services, before = self._services, self.state
        context = services.contexts(
            update.fixture, update.lineups, update.toss or (before.toss if before else None)
        )
        state, events = step(context, before, update)
        now = services.clock.moment()
        late, changed = self._is_late(state), state != before
        # No alerts are owed for a match that nobody followed while it was on.
        silent = listed.status.phase is Phase.OVER and not (self.followed or (before and before.finished))
        try:
            if services.on_step:
                services.on_step(update, context, late, silent)
            if changed:
                services.journal.commit(state, [] if silent else events, late=late)
                self.changed = now.wall
        except StorageError as error:
            log.warning("Match %s was not saved, and will be read again: %s", self.id, error)
            self._behind, self._unsaved = True, state
            return
        self._behind = self._misses > 0
        self.state, self.stepped, self._last_update = state, listed, update
        if update.deliveries:
            self.answered = now
        elif not 0 < state.waited < PATIENCE or self.answered is None:
            known = filter(None, (self.answered, services.match_list.answered))
            self.answered = min(known, key=services.clock.since, default=now)
        if before and _closed(state) > _closed(before) and not state.finished:
            services.match_list.reading.request()  # only the list has the target, or the result
        if services.after_commit and changed:
            services.after_commit(state, update.deliveries)

    def _is_late(self, state: MatchState) -> bool:
        if self.answered is None:
            return state.finished or bool(state.card and state.card[0].overs)
        if self.state and self.state.score_only and len(state.window.spans) > 1:
            return True  # the commentary has turned up at last, with all that it had missed
        gap = self._services.clock.since(self.answered)
        return gap > max(LATE_SECONDS, LATE_POLLS * self._services.poll_seconds)
