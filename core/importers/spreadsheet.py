"""Reading a CSV file as programs and spreadsheets save it.

It may be gzipped, use any usual separator, have titles above its header, and spell a column in several ways.
"""

import csv
import gzip
import re
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from core.errors import WicketbotError
from core.identity.teams import name_key

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 30  # rows
_BLANK = frozenset({"", "-", "–", "—", "n/a", "na", "#n/a", "null", "none", "nan"})
_SERIAL_DAY_0 = datetime(1899, 12, 30, tzinfo=UTC)


@dataclass(frozen=True, kw_only=True)
class Layout:
    """The columns of one kind of file."""

    columns: Mapping[str, Sequence[str]]  # each column's accepted headings, as `name_key` spells them
    required: Sequence[Sequence[str]]  # the header must have one column from each of these groups
    needs_quotes: str  # what is likely to hold a separator, for the message about a row with too many cells
    is_split: Callable[[list[str]], bool] = lambda _: False  # whether empty spare cells hide a split value

    def columns_of(self, row: list[str]) -> list[str]:
        """The column that each cell would head, or "". A unit in brackets is ignored."""
        return [self._by_heading.get(name_key(re.sub(r"\(.*\)", "", cell[:100])), "") for cell in row]

    @cached_property
    def _by_heading(self) -> dict[str, str]:
        return {heading: column for column, headings in self.columns.items() for heading in headings}


class Row(NamedTuple):
    """A row below the header that has something in a known column."""

    where: str  # "totals.csv, line 3"
    values: dict[str, str]  # by column; blank cells are left out
    cells: list[str]  # all of them, in the file's order


def read_rows(path: Path, layout: Layout, max_bytes: int) -> Iterator[Row]:
    """Raises `WicketbotError`, naming the file and the cause. `max_bytes` is of the unpacked text."""
    try:
        columns, rows = _table(path, _text(path, max_bytes), layout)
        if twice := next((each for each in columns if each and columns.count(each) > 1), None):
            raise WicketbotError(f"{path}: two columns give {twice.replace('_', ' ')}; keep one of them")
        first = next(place for place, column in enumerate(columns) if column)
        for line, cells in rows:
            where, paired = f"{path}, line {line}", zip(columns, cells, strict=False)
            values = {column: cell for column, cell in paired if column and cell.lower() not in _BLANK}
            # Files that were joined repeat the header. One cell is tried first, as a file may be long.
            heads = layout.columns_of(cells[first : first + 1]) == [columns[first]]
            if not values or (heads and layout.columns_of(cells) == columns):
                continue
            if len(cells) > len(columns) and (any(cells[len(columns) :]) or layout.is_split(cells)):
                raise WicketbotError(
                    f"{where}: has more cells than the header; put {layout.needs_quotes} in quotes"
                )
            yield Row(where, values, cells)
    except csv.Error as error:
        raise WicketbotError(f"{path}: not a CSV file ({error})") from None


def from_serial_day(days: float) -> datetime:
    """A spreadsheet saves a date as a count of days when its cell has lost its format."""
    return _SERIAL_DAY_0 + timedelta(seconds=round(days * 86_400))


def _table(path: Path, text: str, layout: Layout) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    """The columns, and the numbered rows below them, by the first separator that reveals a header."""
    for separator in _SEPARATORS:
        rows = _split(text, separator)
        for _, cells in islice(rows, _HEADER_WITHIN):
            columns = layout.columns_of(cells)
            if all({*group} & {*columns} for group in layout.required):
                return columns, rows
    wanted = " and ".join(f"a {' or '.join(group)} column" for group in layout.required)
    raise WicketbotError(f"{path}: no header row names {wanted}")


def _split(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    return ((reader.line_num, [" ".join(cell.split()) for cell in row]) for row in reader)


def _text(path: Path, max_bytes: int) -> str:
    try:
        with path.open("rb") as file:
            zipped = file.peek(2).startswith(b"\x1f\x8b")
            content = (gzip.GzipFile(fileobj=file) if zipped else file).read(max_bytes + 1)
        if len(content) > max_bytes:
            raise WicketbotError(f"{path}: larger than the {max_bytes // 10**6} MB limit; split it")
        return content.decode("utf-8-sig")
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise WicketbotError(f"{path}: its compression is damaged or cut short") from None
    except OSError as error:
        raise WicketbotError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise WicketbotError(f"{path}: not UTF-8 text; save it as CSV UTF-8") from None
