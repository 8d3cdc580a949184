"""The requests to ESPN."""

import asyncio
import re
from collections.abc import Callable, Iterable
from datetime import date
from urllib.parse import quote

from core.cricket.match import Lineups, Toss, Update
from core.errors import FeedError
from core.feeds.espn.balls import Cursor, Page, join_pages, read_page
from core.feeds.espn.inspection import check_commentary, check_summary
from core.feeds.espn.lineups import read_lineups
from core.feeds.espn.matches import read_matches
from core.feeds.http import Http, Query, Reply
from core.feeds.reply_notes import ReplyNotes

MAX_PAGES = 200  # a Test has about 110 of the small ones
# Each poll reads at least this many balls again, to see what the scorer has corrected.
OVERLAP = 12
_PAGES_AT_ONCE = 4
_NOT_FOUND = re.compile(rb'"code"\s*:\s*"?2404\b')


class EspnFeed:
    """ESPNcricinfo as a `Feed`."""

    def __init__(self, url: str, contact: str = "") -> None:
        self._http = Http("ESPN", url, contact)
        # Told of each reply before it is decoded: what was asked for, the query and the body.
        self.on_reply: Callable[[str, Query, bytes], None] | None = None

    async def matches(self, day: date | None = None, notes: ReplyNotes | None = None) -> list[Update]:
        notes = notes or ReplyNotes()
        body = await self._get("scorepanel", {"dates": f"{day:%Y%m%d}"} if day else {}, notes)
        if body is None:
            raise FeedError("ESPN has no match list at this address (HTTP 404)")
        return read_matches(body, notes)

    async def balls(self, listed: Update, cursor: tuple[int, ...], notes: ReplyNotes | None = None) -> Update:
        notes = notes or ReplyNotes()
        # A longer cursor is another feed's, from before the operator changed feeds.
        position = Cursor(*cursor) if len(cursor) <= len(Cursor._fields) else Cursor()
        size = position.size_to_ask
        first, last = (
            max(each - 1, 0) // size + 1 for each in (position.items - OVERLAP + 1, position.items)
        )
        bodies = await self._pages(listed, range(first, last + 1), size, notes)
        pages = _read_pages(bodies)
        count = max(each.page_count for each in pages.values())
        if count > MAX_PAGES:
            raise FeedError(f"ESPN's commentary has {count} pages, and the limit is {MAX_PAGES}")
        for start in range(last + 1, count + 1, _PAGES_AT_ONCE):
            more = await self._pages(listed, range(start, count + 1)[:_PAGES_AT_ONCE], size, notes)
            bodies, pages = dict([*bodies.items()][-1:]) | more, pages | _read_pages(more)
        update = join_pages(listed, pages, position)
        notes.checks |= check_commentary(list(filter(None, bodies.values())), update)
        return update

    async def lineups(self, listed: Update, notes: ReplyNotes | None = None) -> tuple[Toss | None, Lineups]:
        notes = notes or ReplyNotes()
        body = await self._get_for(listed, "summary", {}, notes)
        toss, lineups = (None, {}) if body is None else read_lineups(body, listed.fixture)
        toss = toss or listed.toss
        if body is not None:
            begun = any(each.balls for each in listed.scores)
            notes.checks["summary"] = check_summary(body, has_toss=bool(toss), has_begun=begun)
        return toss, lineups

    async def close(self) -> None:
        await self._http.close()

    async def _pages(
        self, listed: Update, numbers: Iterable[int], size: int, notes: ReplyNotes
    ) -> dict[int, bytes | None]:
        asked = {
            each: self._get_for(listed, "playbyplay", {"page": each, "limit": size}, notes)
            for each in numbers
        }
        bodies = {}
        for number, body in zip(
            asked, await asyncio.gather(*asked.values(), return_exceptions=True), strict=True
        ):
            if isinstance(body, BaseException):
                raise body
            bodies[number] = body
        return bodies

    async def _get_for(self, listed: Update, what: str, query: Query, notes: ReplyNotes) -> bytes | None:
        league = quote(listed.fixture.series_id or "0", safe="")
        return await self._get(what, {"event": listed.fixture.id, **query}, notes, f"/{league}")

    async def _get(self, what: str, query: Query, notes: ReplyNotes, league: str = "") -> bytes | None:
        """The reply's body, or None if there is no such thing."""
        reply = await self._http.get(f"{league}/{what}", query, notes)
        if self.on_reply and reply.status == 200:
            self.on_reply(what, query, reply.body)
        if is_not_found(reply):
            notes.no_commentary |= what == "playbyplay"
            return None
        return reply.content()


def is_not_found(reply: Reply) -> bool:
    """ESPN's other way of saying 404."""
    return reply.status == 500 and bool(_NOT_FOUND.search(reply.body))


def _read_pages(bodies: dict[int, bytes | None]) -> dict[int, Page]:
    return {number: Page() if body is None else read_page(body) for number, body in bodies.items()}
