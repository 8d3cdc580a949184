"""Polling one match and writing its raw replies as a recording."""

import asyncio
import gzip
import time
from collections.abc import AsyncIterator
from datetime import UTC, datetime
from typing import BinaryIO

import msgspec

from core import __version__
from core.cricket.match import Fixture, Format, Phase, Status, Update
from core.engine.step import PATIENCE
from core.errors import FeedError, FeedRefused
from core.feeds.espn import EspnFeed
from core.feeds.http import Query
from core.feeds.recording import Header, Poll, RecordedReply
from core.feeds.reply_notes import ReplyNotes
from core.identity.teams import make_team

LIST_POLLS = 3
LINEUPS_POLLS = 6
LONGEST_WAIT = 32  # polls


def unreadable_listing(match: str) -> Update:
    """Enough of an entry to ask for the balls of a match whose own entry cannot be read."""
    sides = make_team("First side"), make_team("Second side")
    fixture = Fixture(
        id=match, teams=sides, format=Format.MULTI_DAY, format_known=False, start=datetime.now(UTC)
    )
    return Update(fixture, Status(Phase.LIVE))


class Recorder:
    """Polls one match, and writes every reply to a file."""

    def __init__(self, feed: EspnFeed, listed: Update, file: BinaryIO) -> None:
        self._feed, self._listed, self._file = feed, listed, file
        self._replies: list[RecordedReply] = []
        self._bodies: dict[str, int] = {}  # a hash of the last reply to each request
        self._cursor: tuple[int, ...] = ()
        self._has_lineups = self._dropped = False
        feed.on_reply = self._keep

    async def run(self, poll_seconds: float) -> AsyncIterator[Update | FeedError]:
        """Record until the match is over or is no longer listed, yielding what each poll gave."""
        self._write(Header(1, self._listed.fixture.id, __version__))
        polls = failures = ending = 0
        while ending <= PATIENCE:
            wait, notes = poll_seconds, ReplyNotes()
            try:
                update = await self._poll(polls, notes)
            except FeedError as error:
                self._save(str(error))
                yield error
                failures += 1
                asked = error.retry_after if isinstance(error, FeedRefused) else 0
                wait = max(asked, poll_seconds * min(2**failures, LONGEST_WAIT))
            else:
                self._save()
                yield update
                if update.status.phase is Phase.OVER and _has_last_ball(update):
                    return
                polls, failures = polls + 1, 0
                ending = ending + 1 if self._dropped or update.status.phase is Phase.OVER else 0
            await asyncio.sleep(max(wait, notes.max_age))

    async def _poll(self, number: int, notes: ReplyNotes) -> Update:
        if number % LIST_POLLS == 0:
            match = self._listed.fixture.id
            found = [each for each in await self._feed.matches(None, notes) if each.fixture.id == match]
            self._listed, self._dropped = found[0] if found else self._listed, not found
        if number % LINEUPS_POLLS == 0 and not self._has_lineups:
            try:
                toss, lineups = await self._feed.lineups(self._listed, notes)
                self._has_lineups = bool(toss and lineups)
            except FeedRefused:
                raise
            except FeedError:
                pass  # the balls matter more
        update = await self._feed.balls(self._listed, self._cursor, notes)
        self._cursor = update.cursor
        return update

    def _keep(self, what: str, query: Query, body: bytes) -> None:
        reply = RecordedReply(what, query)
        if self._bodies.get(reply.request) != hash(body):
            self._bodies[reply.request] = hash(body)
            reply = RecordedReply(what, query, body.decode(errors="replace"))
        self._replies.append(reply)

    def _save(self, error: str = "") -> None:
        self._write(Poll(time.time(), tuple(self._replies), error))
        self._replies.clear()

    def _write(self, line: Header | Poll) -> None:
        # Each line is a gzip member of its own, so the file is whole however the recording ends.
        self._file.write(gzip.compress(msgspec.json.encode(line) + b"\n", compresslevel=6))
        self._file.flush()


def _has_last_ball(update: Update) -> bool:
    if not (update.deliveries and update.scores):
        return not update.cursor
    ball, score = update.deliveries[-1], update.scores[-1]
    return (ball.innings, ball.balls) >= (score.innings, score.balls)
