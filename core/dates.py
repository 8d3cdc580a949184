"""Dates as people write them."""

import re
from datetime import UTC, date, datetime

from dateutil import parser

_YEAR_FIRST = re.compile(r"\d{4}\D|\d{8}$")
_YEAR_START, _YEAR_END = datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 12, 31, tzinfo=UTC)


def spans_in(text: str) -> list[tuple[date, date]]:
    """The first and last day of each thing that it may mean: two for "01/02/2024", none with no year."""
    spans = set()
    for day_first in (False,) if _YEAR_FIRST.match(text) else (True, False):
        try:
            first, last = (
                parser.parse(text, default=default, dayfirst=day_first, ignoretz=True).date()
                for default in (_YEAR_START, _YEAR_END)
            )
        except (ValueError, ArithmeticError):
            continue
        if first.year == last.year:
            spans.add((first, last))
    return sorted(spans)
