"""Reading headlines from a CSV file, gzipped or not, as programs and spreadsheets save it."""

import csv
import gzip
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from io import StringIO
from itertools import islice
from pathlib import Path

from dateutil import parser as dates

from core.errors import WicketbotError
from core.identity.teams import name_key
from core.news.links import clean, host_of
from core.news.model import Item
from core.news.text import MAX_NAME, one_line, tidy_headline

MAX_BYTES = 200_000_000
_HEADER_WITHIN = 30  # rows
_COLUMNS = {
    "outlet": ("outlet", "site", "source", "publisher"),
    "headline": ("headline", "title"),
    "url": ("url", "link", "address"),
    "published": ("published", "publishedat", "pubdate", "date", "time"),
    "first_seen": ("firstseen", "seen"),
}
_COLUMN_OF = {spelling: column for column, spellings in _COLUMNS.items() for spelling in spellings}
_BLANK = frozenset({"", "-", "n/a", "na", "#n/a", "null", "none", "nan"})
_SERIAL_DAY_0 = datetime(1899, 12, 30, tzinfo=UTC)
_DEFAULTS = (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 2, tzinfo=UTC))
_YEARS = range(1990, 2200)


def read_headlines(path: Path) -> list[Item]:
    """Each has its outlet and its time: `published` where it is given, else `first_seen`."""
    items = []
    try:
        for line, cells in _rows(path):
            try:
                items.append(_item(cells))
            except ValueError as error:
                raise WicketbotError(f"{path}, line {line}: {error}") from None
    except csv.Error as error:
        raise WicketbotError(f"{path}: not a CSV file ({error})") from None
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
        return _SERIAL_DAY_0 + timedelta(days=float(text.replace(",", ".")))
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


def _rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line number, and its filled cells by column."""
    text = _text(path)
    for separator in ",;\t|":
        reader = csv.reader(StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        headers = (
            each for each in islice(reader, _HEADER_WITHIN) if {"headline", "url"} <= {*_columns(each)}
        )
        if header := next(headers, None):
            break
    else:
        raise WicketbotError(f"{path}: no header row names a headline column and a url column")
    columns = _columns(header)
    if twice := next((each for each in columns if each and columns.count(each) > 1), None):
        raise WicketbotError(f"{path}: two columns give the {twice}; keep one of them")
    for row in reader:
        cells = [each.strip() for each in row]
        if any(cells[len(columns) :]):
            raise WicketbotError(
                f"{path}, line {reader.line_num}: has more cells than the header; put the headline in quotes"
            )
        filled = {key: cell for key, cell in zip(columns, cells, strict=False) if cell.lower() not in _BLANK}
        filled.pop("", None)
        if len(filled) > 1 and row != header:  # a lone cell is a note
            yield reader.line_num, filled


def _columns(header: list[str]) -> list[str]:
    return [_COLUMN_OF.get(name_key(re.sub(r"\(.*\)", "", each[:100])), "") for each in header]


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            zipped = file.peek(2).startswith(b"\x1f\x8b")
            content = (gzip.GzipFile(fileobj=file) if zipped else file).read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise WicketbotError(f"{path}: larger than the {MAX_BYTES // 10**6} MB limit; split it")
        return content.decode("utf-8-sig")
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise WicketbotError(f"{path}: its compression is damaged or cut short") from None
    except OSError as error:
        raise WicketbotError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise WicketbotError(f"{path}: not UTF-8 text; save it as CSV UTF-8") from None
