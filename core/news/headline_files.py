"""Reading headlines from a CSV file, gzipped or not, as programs and spreadsheets save it."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from dateutil import parser as dates

from core.errors import WicketbotError
from core.importers.spreadsheet import Layout, from_serial_day, read_rows
from core.news.links import clean, host_of
from core.news.model import Item
from core.news.text import MAX_NAME, one_line, tidy_headline

MAX_BYTES = 200_000_000
_COLUMNS = {
    "outlet": ("outlet", "site", "source", "publisher"),
    "headline": ("headline", "title"),
    "url": ("url", "link", "address"),
    "published": ("published", "publishedat", "pubdate", "date", "time"),
    "first_seen": ("firstseen", "seen"),
}
_LAYOUT = Layout(columns=_COLUMNS, required=(("headline",), ("url",)), needs_quotes="the headline")
# Parsed once with each, a date that lacks a part or could be read two ways gives two answers.
_DEFAULTS = (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 2, tzinfo=UTC))
_YEARS = range(1990, 2200)


def read_headlines(path: Path) -> list[Item]:
    """Each has its outlet and its time: `published` where it is given, else `first_seen`."""
    items = []
    for row in read_rows(path, _LAYOUT, MAX_BYTES):
        if len(row.values) > 1:  # a lone cell is a note
            try:
                items.append(_item(row.values))
            except ValueError as error:
                raise WicketbotError(f"{row.where}: {error}") from None
    if not items:
        raise WicketbotError(f"{path}: has no headlines below its header")
    return items


def read_time(text: str) -> float:
    """Seconds since the epoch. A time with no zone is in UTC. Raises a `ValueError` that says why not."""
    moment = _moment(text.strip())
    if not moment or moment.year not in _YEARS:
        raise ValueError(f"{text[:40]!r} is not a time such as 2026-07-04 15:30")
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def _moment(text: str) -> datetime | None:
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):
        return from_serial_day(float(text.replace(",", ".")))
    if re.fullmatch(r"\d{10}(\d{3}|\.\d+)?", text):
        return datetime.fromtimestamp(int(text[:10]), UTC)
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    year_first = bool(re.match(r"\d{4}\D", text))
    try:
        one, other = (
            dates.parse(text[:80], default=default, dayfirst=day_first and not year_first, tzinfos=_zone)
            for default, day_first in zip(_DEFAULTS, (False, True), strict=True)
        )
    except (ValueError, OverflowError):
        return None
    if one != other:
        raise ValueError(f"{text[:40]!r} could be more than one day; write it as 2026-07-04 15:30")
    return one


def _zone(name: str | None, offset: int | None) -> int:
    """A name such as IST or BST stands for several zones, so it needs its offset."""
    if name and offset is None:
        raise ValueError(name)
    return offset or 0


def _item(cells: dict[str, str]) -> Item:
    if "headline" not in cells:
        raise ValueError("has no headline")
    if not (url := clean(cells.get("url", ""))):
        raise ValueError(f"the url {cells.get('url', '')[:40]!r} is not a web address")
    if not (when := cells.get("published") or cells.get("first_seen")):
        raise ValueError("has no time under published or first_seen")
    outlet = one_line(cells.get("outlet", ""), MAX_NAME) or host_of(url)
    return Item(tidy_headline(cells["headline"], url, outlet), url, read_time(when), outlet)
