"""Days, months, years and seasons, as fans type them."""

import re
from calendar import monthrange
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from enum import Enum, auto
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from core.dates import spans_in

NUMBERS = dict(
    zip("one two three four five six seven eight nine ten".split(), range(1, 11), strict=True)  # noqa: SIM905
) | {"twelve": 12, "fifteen": 15, "twenty": 20}
COUNT = rf"([1-9]\d{{0,2}}|{'|'.join(NUMBERS)})"

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DAY, _YEAR = r"\d\d?(?:st|nd|rd|th)?", r"(?:1[89]|20)\d\d"
_DAY_AND_MONTH = rf"(?:{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY})"
_DATE = re.compile(
    rf"{_YEAR}[-/.]\d\d?(?:[-/.]\d\d?)?|\d\d?[-/.]\d\d?[-/.]\d{{2,4}}|\d\d?[-/.]{_YEAR}|{_YEAR}[01]\d[0-3]\d"
    rf"|(?:{_DAY_AND_MONTH}|{_MONTH})(?: ,)? {_YEAR}|{_YEAR} (?:{_DAY_AND_MONTH}|{_MONTH})"
)
_YEARLESS = re.compile(rf"{_DAY_AND_MONTH}|(?:in|this|last) ({_MONTH})")
_TWO_YEARS = re.compile(rf"(?:from |between )?({_YEAR})([-/]| to | and | till | until | )({_YEAR}|\d\d)")
_OPEN_ENDED = re.compile(r"(since|from|after|post|before|pre|until|till|up to) (.+)|(.+) (onwards?)")
_DECADE = re.compile(r"(20[0-9]0)s")
_TRAILING = re.compile(rf"(last|past|next) (?:{COUNT} )?(day|week|month|year)s?")
_RELATIVE = re.compile(r"(this|current|last|previous|next|coming) (week|weekend|month|year|season|edition)")
_WEEKDAY = re.compile(rf"(?:(this|last|next) )?({'|'.join(_WEEKDAYS)})")
_STEPS = {"this": 0, "current": 0, "last": -1, "previous": -1, "next": 1, "coming": 1}
_DAYS_AWAY = {
    name: days
    for days, names in {
        -2: "day before yesterday",
        -1: "yesterday,yesterdays,yday,yesterdy,yesteday,yestarday,ystrdy,last night,last nights",
        0: "today,todays,tonight,tonights,tonite,2day,this morning,this afternoon,this evening",
        1: "tomorrow,tomorrows,tmrw,tmr,tmrow,tomorow,tommorow,tommorrow,tomoro,tomorrow night",
        2: "day after tomorrow",
    }.items()
    for name in names.split(",")
}


class PeriodKind(Enum):
    """What kind of stretch a period is, which decides how it is put in words."""

    DAYS = auto()
    MONTH = auto()
    YEARS = auto()
    SEASON = auto()  # by its label
    LATEST_SEASON = auto()  # of a competition; with none, the period's dates hold
    LAST_SEASON = auto()


class Period(NamedTuple):
    """From the first day to the last. An open end is `date.min` or `date.max`."""

    span: PeriodKind
    first: date
    last: date
    season: str = ""  # "2023/24"
    or_day: date | None = None  # the other day that "01/02/2024" may be


def count_in(word: str) -> int:
    return NUMBERS.get(word) or int(word)


def years(first: int, last: int) -> Period:
    return Period(PeriodKind.YEARS, date(first, 1, 1), date(last, 12, 31))


def one_day(day: date) -> Period:
    return Period(PeriodKind.DAYS, day, day)


def looks_like_a_date(text: str) -> bool:
    return bool(_DATE.fullmatch(text))


def is_a_month(word: str) -> bool:
    return bool(re.fullmatch(_MONTH, word))


def period_in(text: str, today: date, *, ahead: bool) -> Period | None:
    """What the whole text means. With `ahead`, "friday" and "19 nov" are the next, and not the last."""
    return next(_readings(text, today, ahead), None)


def _readings(text: str, today: date, ahead: bool) -> Iterator[Period]:
    if text in _DAYS_AWAY:
        yield one_day(today + timedelta(days=_DAYS_AWAY[text]))
    if re.fullmatch(_YEAR, text):
        yield years(int(text), int(text))
    if found := _DECADE.fullmatch(text):
        yield years(int(found[1]), int(found[1]) + 9)
    if found := _TWO_YEARS.fullmatch(text):
        yield from _two_years(int(found[1]), found[2].strip(), found[3])
    if looks_like_a_date(text):
        yield from _dated(text)
    if found := _YEARLESS.fullmatch(text):
        yield from _nearest(found[1] or text, today, ahead)
    if found := _RELATIVE.fullmatch(text):
        yield from _relative(_STEPS[found[1]], found[2], today)
    if found := _TRAILING.fullmatch(text):
        length = relativedelta(**{f"{found[3]}s": count_in(found[2] or "1")})  # type: ignore[arg-type]
        yield Period(
            PeriodKind.DAYS, *((today, today + length) if found[1] == "next" else (today - length, today))
        )
    if text == "weekend":
        yield from _relative(0 if ahead or today.weekday() > 4 else -1, text, today)
    if found := _WEEKDAY.fullmatch(text):
        days = (_WEEKDAYS.index(found[2]) - today.weekday()) % 7
        past = found[1] == "last" or (not found[1] and not ahead and days > 0)
        yield one_day(today + timedelta(days=days - 7 if past else days or 7 * (found[1] == "next")))
    if (found := _OPEN_ENDED.fullmatch(text)) and (
        edge := period_in(found[2] or found[3], today, ahead=False)
    ):
        yield from _open_ended(found[1] or "since", edge)


def _two_years(first: int, between: str, second: str) -> Iterator[Period]:
    last = int(second) if len(second) == 4 else first // 100 * 100 + int(second)
    if last == first + 1 and (between == "/" or (between == "-" and len(second) == 2)):
        # A southern season. Its label decides what is in it, and these dates only bound it.
        yield Period(PeriodKind.SEASON, date(first, 1, 1), date(last, 12, 31), f"{first}/{last % 100:02}")
    elif last == first + 1 or (last > first and between not in ("", "/")):
        yield years(first, last)


def _dated(text: str) -> Iterator[Period]:
    spans = spans_in(text)
    # A day comes before its month, unless the text cannot be read that way.
    spans.sort(key=lambda span: not text.lstrip("0").startswith(str(span[0].day)))
    for first, last in spans[:1]:
        other = spans[1][0] if len(spans) > 1 else None
        yield Period(PeriodKind.DAYS if first == last else PeriodKind.MONTH, first, last, or_day=other)


def _nearest(text: str, today: date, ahead: bool) -> Iterator[Period]:
    for year in (today.year, today.year + (1 if ahead else -1)):
        yield from (
            each
            for each in _dated(f"{text} {year}")
            if (each.last >= today if ahead else each.first <= today)
        )


def _relative(step: int, unit: str, today: date) -> Iterator[Period]:
    if unit in ("week", "weekend"):
        monday = today + timedelta(days=7 * step - today.weekday())
        yield Period(
            PeriodKind.DAYS, monday + timedelta(days=5 * (unit == "weekend")), monday + timedelta(days=6)
        )
    elif unit == "month":
        first = today.replace(day=1) + relativedelta(months=step)
        yield Period(PeriodKind.MONTH, first, first.replace(day=monthrange(first.year, first.month)[1]))
    elif unit == "year":
        yield years(today.year + step, today.year + step)
    elif step <= 0:
        span = PeriodKind.LAST_SEASON if step else PeriodKind.LATEST_SEASON
        yield years(today.year + step, today.year + step)._replace(span=span)


def _open_ended(word: str, edge: Period) -> Iterator[Period]:
    day = timedelta(days=1)
    if edge.span not in (PeriodKind.DAYS, PeriodKind.MONTH, PeriodKind.YEARS):
        return
    with suppress(OverflowError):  # the edge was open itself
        if word in ("since", "after", "post") or (word == "from" and edge.span is PeriodKind.YEARS):
            yield Period(edge.span, edge.last + day if word in ("after", "post") else edge.first, date.max)
        elif word != "from":
            yield Period(edge.span, date.min, edge.first - day if word in ("before", "pre") else edge.last)
