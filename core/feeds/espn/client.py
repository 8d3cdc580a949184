"""The requests to ESPN."""

import asyncio
import re
import time
from collections.abc import Callable, Iterable
from datetime import date
from email.utils import mktime_tz, parsedate_tz
from urllib.parse import quote

import httpx

from core import __version__
from core.errors import FeedError, FeedRefused
from core.feeds.espn import schema
from core.feeds.espn.balls import Cursor, join_pages, read_page
from core.feeds.espn.matches import read_matches
from core.feeds.espn.sheets import read_sheets
from core.match import Lineups, Toss, Update

MAX_REPLY_BYTES = 16_000_000  # the largest seen, a Test's summary, is under 2 MB
MAX_PAGES = 200  # a Test has about 110 of the small ones
TIMEOUT_SECONDS = 15
FIRST_PAGE_SIZE = 300
# Each poll reads at least this many balls again, to see what the scorer has corrected.
OVERLAP = 12
_PAGES_AT_ONCE = 4
_LONGEST_WAIT = 86_400
_REFUSALS = (401, 403, 429, 451)

Query = dict[str, str | int]


class EspnFeed:
    def __init__(self, url: str, contact: str = "") -> None:
        self._url = url.rstrip("/")
        about = "+" + quote(contact.strip(), safe=":/?#@&=%+") if contact.strip() else "cricket alerts bot"
        self._http = httpx.AsyncClient(
            headers={"User-Agent": f"wicketbot/{__version__} ({about})", "Accept": "application/json"},
            timeout=None,
            # A poll is ten seconds, and a connection that outlives it saves a handshake on every ball.
            limits=httpx.Limits(max_connections=100, keepalive_expiry=60),
        )
        # Told of each reply before it is decoded: what was asked for, the query and the body.
        self.on_reply: Callable[[str, Query, bytes], None] | None = None

    async def matches(self, day: date | None = None) -> list[Update]:
        body = await self._get("scorepanel", {"dates": f"{day:%Y%m%d}"} if day else {})
        if body is None:
            raise FeedError("ESPN has no match list at this address (HTTP 404)")
        return read_matches(body)

    async def balls(self, listed: Update, cursor: tuple[int, ...]) -> Update:
        place = Cursor(*cursor)
        size = place.page_size if place.items else FIRST_PAGE_SIZE
        first, last = (max(each - 1, 0) // size + 1 for each in (place.items - OVERLAP + 1, place.items))
        pages = await self._pages(listed, range(first, last + 1), size)
        count = max(each.page_count for each in pages.values())
        if count > MAX_PAGES:
            raise FeedError(f"ESPN's commentary has {count} pages, and the limit is {MAX_PAGES}")
        for start in range(last + 1, count + 1, _PAGES_AT_ONCE):
            pages |= await self._pages(listed, range(start, count + 1)[:_PAGES_AT_ONCE], size)
        return join_pages(listed, pages, place)

    async def team_sheets(self, listed: Update) -> tuple[Toss | None, Lineups]:
        body = await self._get_for(listed, "summary", {})
        toss, lineups = (None, {}) if body is None else read_sheets(body, listed.fixture)
        return toss or listed.toss, lineups

    async def close(self) -> None:
        await self._http.aclose()

    async def _pages(self, listed: Update, numbers: Iterable[int], size: int) -> dict[int, schema.Page]:
        asked = {each: self._get_for(listed, "playbyplay", {"page": each, "limit": size}) for each in numbers}
        pages = {}
        for number, body in zip(
            asked, await asyncio.gather(*asked.values(), return_exceptions=True), strict=True
        ):
            if isinstance(body, BaseException):
                raise body
            pages[number] = schema.Page() if body is None else read_page(body)
        return pages

    async def _get_for(self, listed: Update, what: str, query: Query) -> bytes | None:
        league = quote(listed.fixture.series_id or "0", safe="")
        return await self._get(what, {"event": listed.fixture.id, **query}, f"/{league}")

    async def _get(self, what: str, query: Query, league: str = "") -> bytes | None:
        """The reply's body, or None if there is no such thing."""
        try:
            async with (
                asyncio.timeout(TIMEOUT_SECONDS),
                self._http.stream("GET", f"{self._url}{league}/{what}", params=query) as reply,
            ):
                body = await _read(reply)
        except TimeoutError:
            raise FeedError(f"ESPN did not answer within {TIMEOUT_SECONDS} s") from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise FeedError(f"ESPN cannot be reached ({str(error) or type(error).__name__})") from None
        status = reply.status_code
        if status == 404:
            return None
        if status in _REFUSALS or (status == 503 and "Retry-After" in reply.headers):
            raise FeedRefused(f"ESPN refused the request (HTTP {status})", _retry_after(reply))
        if status != 200:
            raise FeedError(f"ESPN answered HTTP {status}")
        if self.on_reply:
            self.on_reply(what, query, body)
        if body.lstrip().startswith(b"<"):
            raise FeedError("ESPN answered with a web page instead of scores")
        return body


async def _read(reply: httpx.Response) -> bytes:
    body = bytearray()
    async for chunk in reply.aiter_bytes():
        body += chunk
        if len(body) > MAX_REPLY_BYTES:
            raise FeedError(f"ESPN's reply is over the limit of {MAX_REPLY_BYTES // 10**6} MB")
    return bytes(body)


def _retry_after(reply: httpx.Response) -> float:
    told = reply.headers.get("Retry-After", "")
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", told):
        return min(float(told), _LONGEST_WAIT)
    when = parsedate_tz(told)
    return min(max(mktime_tz(when) - time.time(), 0), _LONGEST_WAIT) if when and when[0] < 10_000 else 0
