"""What `doctor` makes of the feed: the running bot's checks, on one reading of a live or recent match."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta

from core.clock import Clock
from core.cricket.match import Phase, Update
from core.errors import FeedError, FeedRefused, UnreadableReply, WicketbotError, record_hint
from core.feeds.espn import EspnFeed
from core.feeds.reply_notes import ReplyNotes
from core.identity.topics import topics_of
from core.tracker.feed_alarms import list_alarms, summary
from core.tracker.journal import Saved
from core.tracker.match_list import days_listing
from core.tracker.watchdog import (
    ESSENTIAL_SECONDS,
    FAR_AHEAD,
    Alarm,
    balls_behind,
    can_vanish,
    missing_balls,
    polls_allowed_still,
    stood_still,
    vanished,
)
from storage.bot.store import Store
from wicketbot.app.settings import Settings

MOST_TRIED = 3  # matches, until one has commentary


async def check_feed(settings: Settings) -> str:
    feed = EspnFeed(settings.espn_url, settings.contact_url)
    try:
        return await _check(feed, settings)
    except FeedRefused as error:
        advice = "Wait, or run the bot from another network; WICKETBOT_CONTACT_URL tells ESPN who is asking."
        raise WicketbotError(f"{error}. {advice}") from None
    except UnreadableReply as error:
        raise WicketbotError(f"{error}. {record_hint()}") from None
    except FeedError as error:
        raise WicketbotError(f"{error}. Check the network and WICKETBOT_ESPN_URL, then try again.") from None
    finally:
        await feed.close()


async def _check(feed: EspnFeed, settings: Settings) -> str:
    notes = ReplyNotes()
    listed = await feed.matches(None, notes)
    live = sum(each.status.phase is Phase.LIVE for each in listed)
    remark, alarms, tried = "no live or recent match has balls to check", [], set()
    yesterday = datetime.now(UTC).date() - timedelta(days=1)
    if not (samples := _samples(listed)):
        samples = _samples(await feed.matches(yesterday, earlier := ReplyNotes()))
        notes.checks |= earlier.checks
    for sample in samples:
        tried.add(sample.fixture.id)
        balls, found = await _read(feed, sample)
        alarms += found
        if balls:
            remark = f"read {balls} balls of match {sample.fixture.id}"
            break
    alarms += list_alarms({part: each.faults for part, each in notes.checks.items()}, tried)
    for saved in _followed_live(settings):
        alarms += await _since_saved(feed, saved, listed, settings.poll_seconds)
    if alarms:
        raise WicketbotError(summary(alarms))
    return f"{len(listed)} matches listed, {live} live; {remark}"


def _samples(listed: list[Update]) -> list[Update]:
    """The live before the finished, those with a score first, and internationals first among those."""
    begun = [each for each in listed if each.status.phase is not Phase.COMING]
    begun.sort(
        key=lambda each: (
            each.status.phase is not Phase.LIVE,
            not each.scores,
            not each.fixture.international,
        )
    )
    return begun[:MOST_TRIED]


async def _read(feed: EspnFeed, listed: Update) -> tuple[int, list[Alarm]]:
    notes = ReplyNotes()
    balls = (await feed.balls(listed, (), notes)).deliveries
    with suppress(FeedError):  # as in the bot, alerts go on without the line-ups
        await feed.lineups(listed, notes)
    alarms = [Alarm(each.text, True, listed.fixture.id) for each in sorted(notes.faults)]
    # The bot waits to see whether the balls catch up. With one look, only a wider gap is sure.
    behind = balls_behind(listed.scores, balls[-1] if balls else None)
    if behind >= 2 * FAR_AHEAD and (listed.status.phase is Phase.LIVE or not balls):
        alarms += filter(None, [missing_balls(listed.fixture, bool(balls), notes.no_commentary)])
    return len(balls), alarms


def _followed_live(settings: Settings) -> Iterator[Saved]:
    # A data folder that cannot be read has a finding of its own.
    with suppress(WicketbotError, sqlite3.Error), closing(Store(settings.home)) as store:
        for saved in store.states.unfinished():
            topics = topics_of(saved.state.fixture)
            if saved.state.status.phase is Phase.LIVE and store.chats.anyone_follows(topics):
                yield saved


async def _since_saved(feed: EspnFeed, saved: Saved, listed: list[Update], poll: float) -> list[Alarm]:
    """One look cannot show that a match has stood still or vanished, but the bot's last state of it can."""
    state, polls = saved.state, (Clock().now() - saved.at) / poll
    fixture = state.fixture
    if entry := next((each for each in listed if each.fixture.id == fixture.id), None):
        unmoved = (entry.status, entry.scores) == (state.status, state.scores)
        return [stood_still(fixture)] if unmoved and polls >= polls_allowed_still(state) else []
    if not can_vanish(state) or polls * poll >= ESSENTIAL_SECONDS:
        return []
    for day in days_listing(fixture):
        if any(each.fixture.id == fixture.id for each in await feed.matches(day)):
            return []
    return [vanished(fixture)]
