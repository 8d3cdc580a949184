"""The requests to ESPN."""

import asyncio
from collections.abc import Callable, Iterable
from datetime import date
from urllib.parse import quote

from core.cricket.match import Lineups, Toss, Update
from core.errors import FeedError
from core.feeds.espn.balls import Cursor, Page, join_pages, read_page
from core.feeds.espn.lineups import read_sheets
from core.feeds.espn.matches import read_matches
from core.feeds.http import Http, Query
from core.feeds.reply_notes import ReplyNotes

MAX_PAGES = 200  # a Test has about 110 of the small ones
# Each poll reads at least this many balls again, to see what the scorer has corrected.
OVERLAP = 12
_PAGES_AT_ONCE = 4


class EspnFeed:
    """ESPNcricinfo as a `Feed`."""

    def __init__(self, url: str, contact: str = "") -> None:
        self._http = Http("ESPN", url, contact)
        # Told of each reply before it is decoded: what was asked for, the query and the body.
        self.on_reply: Callable[[str, Query, bytes], None] | None = None

    async def matches(self, day: date | None = None, notes: ReplyNotes | None = None) -> list[Update]:
        body = await self._get("scorepanel", {"dates": f"{day:%Y%m%d}"} if day else {}, notes)
        if body is None:
            raise FeedError("ESPN has no match list at this address (HTTP 404)")
        return read_matches(body)

    async def balls(self, listed: Update, cursor: tuple[int, ...], notes: ReplyNotes | None = None) -> Update:
        # A longer cursor is another feed's, from before the operator changed feeds.
        position = Cursor(*cursor) if len(cursor) <= len(Cursor._fields) else Cursor()
        size = position.size_to_ask
        first, last = (
            max(each - 1, 0) // size + 1 for each in (position.items - OVERLAP + 1, position.items)
        )
        pages = await self._pages(listed, range(first, last + 1), size, notes)
        count = max(each.page_count for each in pages.values())
        if count > MAX_PAGES:
            raise FeedError(f"ESPN's commentary has {count} pages, and the limit is {MAX_PAGES}")
        for start in range(last + 1, count + 1, _PAGES_AT_ONCE):
            pages |= await self._pages(listed, range(start, count + 1)[:_PAGES_AT_ONCE], size, notes)
        return join_pages(listed, pages, position)

    async def lineups(self, listed: Update, notes: ReplyNotes | None = None) -> tuple[Toss | None, Lineups]:
        body = await self._get_for(listed, "summary", {}, notes)
        toss, lineups = (None, {}) if body is None else read_sheets(body, listed.fixture)
        return toss or listed.toss, lineups

    async def close(self) -> None:
        await self._http.close()

    async def _pages(
        self, listed: Update, numbers: Iterable[int], size: int, notes: ReplyNotes | None
    ) -> dict[int, Page]:
        asked = {
            each: self._get_for(listed, "playbyplay", {"page": each, "limit": size}, notes)
            for each in numbers
        }
        pages = {}
        for number, body in zip(
            asked, await asyncio.gather(*asked.values(), return_exceptions=True), strict=True
        ):
            if isinstance(body, BaseException):
                raise body
            pages[number] = Page() if body is None else read_page(body)
        return pages

    async def _get_for(
        self, listed: Update, what: str, query: Query, notes: ReplyNotes | None
    ) -> bytes | None:
        league = quote(listed.fixture.series_id or "0", safe="")
        return await self._get(what, {"event": listed.fixture.id, **query}, notes, f"/{league}")

    async def _get(self, what: str, query: Query, notes: ReplyNotes | None, league: str = "") -> bytes | None:
        """The reply's body, or None if there is no such thing."""
        reply = await self._http.get(f"{league}/{what}", query, notes)
        if self.on_reply and reply.status == 200:
            self.on_reply(what, query, reply.body)
        return reply.content()
