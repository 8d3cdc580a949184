"""Visiting every source once. A failure of one does not affect the others."""

import asyncio
from collections.abc import AsyncIterator, Mapping

from core.errors import FeedError
from core.news.fetcher import Fetcher
from core.news.links import clean
from core.news.model import Source, Validators, Visit
from core.news.parsing import read_page


async def crawl(fetcher: Fetcher, sources: Mapping[Source, Validators]) -> AsyncIterator[Visit]:
    """Yields each visit as soon as it ends."""
    reading = asyncio.Lock()

    async def visit(source: Source) -> Visit:
        try:
            if not (reply := await fetcher.fetch(source.url, sources[source])):
                return Visit(source, sources[source])
            url, kind = clean(str(reply.url)) or source.url, reply.headers.get("Content-Type", "")
            # Off the loop, so that a long page does not use up the others' time.
            async with reading:
                page = await asyncio.to_thread(read_page, source, url, reply.content, kind)
        except FeedError as error:
            return Visit(source, sources[source], None, str(error), getattr(error, "retry_after", 0))
        return Visit(source, reply.validators, page)

    for each in asyncio.as_completed([visit(source) for source in sources]):
        yield await each
