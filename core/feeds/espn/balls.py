"""From pages of ESPN's commentary to a run of deliveries with no hole in it."""

from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from msgspec import Raw
from msgspec.structs import replace

from core.cricket.match import (
    Delivery,
    Update,
)
from core.errors import FeedError
from core.feeds.espn import commentary_schema as schema
from core.feeds.espn.deliveries import is_ball, read_deliveries
from core.feeds.espn.schema import decode

PAGE_SIZE = 25
FIRST_PAGE_SIZE = 300

Page = schema.Page[schema.Item]


class Cursor(NamedTuple):
    """How far a match's commentary has been read."""

    items: int = 0  # how many of the commentary's items have been read
    page_size: int = PAGE_SIZE
    sequence: int = 0  # of the latest ball read

    @property
    def size_to_ask(self) -> int:
        return self.page_size if self.items else FIRST_PAGE_SIZE


def read_page(body: bytes) -> Page:
    """An item that cannot be read is left blank, or it would bar the way to all later balls."""
    with suppress(FeedError):
        return decode(body, schema.PlayByPlay[schema.Item]).commentary
    page = decode(body, schema.PlayByPlay[Raw]).commentary
    items, problems = [], []
    for raw in page.items:
        try:
            items.append(decode(raw, schema.Item))
        except FeedError as error:
            items.append(schema.Item())
            problems.append(error)
    if len(problems) > max(len(items) // 2, 1):
        raise problems[0]
    return Page(tuple(items), page.count, page.page_index, page.page_size, page.page_count)


def _page_size(page: Page, number: int, asked: int) -> int:
    """The size that the server used, which need not be the one asked for, and may be left unsaid."""
    if page.page_size:
        return page.page_size
    if page.items and number < page.page_count:
        return len(page.items)
    if page.count and page.page_count and -(-page.count // asked) != page.page_count:
        return -(-page.count // page.page_count)
    return max(asked, len(page.items))


def join_pages(listed: Update, pages: dict[int, Page], cursor: Cursor) -> Update:
    """`listed` with the balls of those pages, which were read on from `cursor`."""
    pages = {page.page_index or number: page for number, page in pages.items()}
    # With no balls yet, any will do to start from.
    first = min((number for number, page in pages.items() if cursor.items or page.items), default=min(pages))
    size = _page_size(pages[first], first, cursor.size_to_ask)
    if first > 1 and size != cursor.page_size:  # these are not the pages that were meant
        return replace(listed, cursor=tuple(cursor._replace(page_size=size)))

    items: list[schema.Item] = []
    for number in range(first, first + len(pages)):
        page = pages.get(number, Page())
        items += page.items
        if len(page.items) < size:
            if not _is_only_short(page, number, size, pages.get(number + 1, Page())):
                break
            items += [schema.Item()] * (size - len(page.items))  # so that the count keeps to the pages
    skipped = (first - 1) * size
    read_before = max(cursor.items - skipped, 0)
    balls = _unbroken(
        read_deliveries(items, listed, reread=read_before, known=cursor.sequence), cursor.sequence
    )

    # A shorter answer is most often a stale one, so the cursor goes back no more than a page at a time.
    read = skipped + len(items) if any(map(is_ball, items)) else 0
    read = max(read, cursor.items - cursor.page_size, min(cursor.items, 1))
    latest = max(cursor.sequence, balls[-1].sequence if balls else 0)
    moved = Cursor(read, size if cursor.items else min(size, PAGE_SIZE), latest)
    times = {each.sequence: each.bbb_timestamp / 1000 for each in items if each.bbb_timestamp}
    return replace(listed, deliveries=balls, cursor=tuple(moved) if read else (), ball_times=times)


def _is_only_short(page: Page, number: int, size: int, following: Page) -> bool:
    """Whether a page that is not full has all that it ever will.

    If not, it is a stale copy from when it was the last page, and the balls that it lacks are worth a wait.
    """
    return bool(page.items and following.items) and (number < page.page_count or page.count > number * size)


def _unbroken(balls: list[Delivery], known: int) -> tuple[Delivery, ...]:
    """An old item can be repeated on a later page, where it would seem that the balls between were gone."""
    start = 0
    for index, (before, ball) in enumerate(pairwise(balls), 1):
        bowled = before.balls if before.innings == ball.innings else 0
        if ball.sequence <= known and ball.balls > bowled + 2:
            start = index
    return tuple(balls[start:])
