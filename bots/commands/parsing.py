"""Lengths of time, hours of the day, time zones and totals, as people type them."""

import re
from functools import cache
from zoneinfo import available_timezones

from rapidfuzz import fuzz, process

from core.identity.teams import slug

OFF = frozenset({"off", "none", "no", "stop", "0"})
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_UNIT = r"s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?"
_AMOUNT = rf"(\d{{1,9}}(?:[.,]\d{{1,3}})?)(?!\d) ?({_UNIT})?"
_HOUR = r"(\d{1,2})(?:[:.h]?(\d\d))? ?(am|pm)?"
_IN_PART_OF_DAY = re.compile(r"(morning|afternoon|evening|night) (1[0-2]|0?[1-9])([:.]\d\d)?(?![\d:.])")
_OFFSET = re.compile(r"(?:utc|gmt)? ?([+-]) ?(\d{1,2})(?:[:.]?([0-5]\d))?")
_TOTAL = re.compile(
    r"(?:(?P<before>\D.*?) )??(?:around |about |roughly |approx\.? |maybe |~ ?)?"
    r"(?:(?:\d|10)(?: ?[/-] ?| for )(?=[1-9]\d\d|[2-9]\d|1[1-9]))?"  # Australians give the wickets first
    r"(?P<runs>\d{1,6})(?: ?runs?| ?-?ish)?"
    r"(?:(?: ?[/-] ?| for )(?:10|\d)(?: wickets?| wkts?)?| all ?out)?(?: ?d| declared)?"
    r"(?: ?\([\d.]+(?: ?ov\w*)?\)| (?:in |off )?[\d.]+ ?ov(?:ers?)?)?"
    r"[.!]?(?: (?:for |in )?(?P<after>\D.*))?",
    re.IGNORECASE,
)
# Cricket's cities and countries that the time zone database does not name.
_ZONES = {
    "Asia/Kolkata": "india ist delhi new-delhi mumbai chennai bengaluru bangalore hyderabad ahmedabad pune",
    "Asia/Karachi": "pakistan pkt lahore islamabad",
    "Asia/Dhaka": "bangladesh",
    "Asia/Colombo": "sri-lanka",
    "Asia/Kathmandu": "nepal",
    "Asia/Kabul": "afghanistan",
    "Asia/Dubai": "uae",
    "Europe/London": "uk england bst",
    "Europe/Dublin": "ireland",
    "Australia/Sydney": "aest aedt",
    "Pacific/Auckland": "nz new-zealand wellington nzst nzdt",
    "Africa/Johannesburg": "south-africa sast cape-town durban",
    "America/New_York": "est edt",
    "America/Los_Angeles": "pst pdt",
    "UTC": "gmt",
}


def seconds_in(typed: str, bare_unit: str) -> float | None:
    """ "90", "2h", "1 h 30", "1.5 hours". A bare number is in `bare_unit`, or the next unit down."""
    text = re.sub(r"^an? ", "1 ", typed.casefold().removeprefix("for ").replace(" and ", " "))
    if clock := re.fullmatch(r"(\d\d?):([0-5]\d)", text):
        text = f"{clock[1]}{'m' if bare_unit == 's' else 'h'}{clock[2]}"
    if not re.fullmatch(rf"(?:{_AMOUNT} ?){{1,3}}", text):
        return None
    total, units = 0.0, list(_UNITS)
    for amount, unit in re.findall(_AMOUNT, text):
        initial = unit[:1] or bare_unit
        total += float(amount.replace(",", ".")) * _UNITS[initial]
        bare_unit = units[max(units.index(initial) - 1, 0)]
    return total


def hours_in(typed: str) -> tuple[int, int] | None:
    """ "23:00-07:00", "23-7", "11pm to 7am", as minutes of the day."""
    found = re.fullmatch(rf"(?:from )?{_HOUR} ?(?:-|–|—|to|until| ) ?{_HOUR}", _with_am_or_pm(typed))
    if not found:
        return None
    start, end = _minute(*found.groups()[:3]), _minute(*found.groups()[3:])
    if start is None or end is None or start == end:
        return None
    # "11-7" is the night, not twenty hours from the morning.
    if end < start < 13 * 60 and not (found[3] or found[1].startswith("0")):
        start = (start + 12 * 60) % 1440
    return None if start == end else (start, end)


def minute_in(typed: str) -> int | None:
    """ "08:00", "8", "7.30pm", as a minute of the day."""
    found = re.fullmatch(rf"(?:at )?{_HOUR}", _with_am_or_pm(typed))
    return _minute(*found.groups()) if found else None


def _with_am_or_pm(typed: str) -> str:
    """ "evening 7:30", as Hindi puts it, is "7:30pm"."""

    def marked(found: re.Match[str]) -> str:
        early = found[1] == "morning" or (found[1] == "night" and int(found[2]) % 12 < 6)
        return f"{found[2]}{found[3] or ''}{'am' if early else 'pm'}"

    return _IN_PART_OF_DAY.sub(marked, re.sub(r"([ap])\.m\.?", r"\1m", typed.casefold()))


def _minute(hour: str, minute: str | None, half: str | None) -> int | None:
    hours, minutes = int(hour), int(minute or 0)
    if minutes > 59 or hours > (12 if half else 24):
        return None
    return ((hours % 12 + 12 * (half == "pm") if half else hours) * 60 + minutes) % 1440


@cache
def _zone_names() -> dict[str, str]:
    zones = sorted(each for each in available_timezones() if "/" in each and not each.startswith("Etc/"))
    names = {slug(each.rpartition("/")[2]): each for each in zones} | {slug(each): each for each in zones}
    return names | {name: zone for zone, also in _ZONES.items() for name in (slug(zone), *also.split())}


def zone_in(typed: str) -> str | int | None:
    """ "Asia/Kolkata", "sydney" or "IST" as a zone's name; "UTC+5:30" as minutes east."""
    if offset := _OFFSET.fullmatch(re.sub(r"\.5$", ":30", typed.casefold().replace("−", "-"))):
        minutes = int(offset[2]) * 60 + int(offset[3] or 0)
        return (minutes if offset[1] == "+" else -minutes) if minutes <= 14 * 60 else None
    found = process.extractOne(slug(typed), _zone_names().keys(), scorer=fuzz.ratio, score_cutoff=83)
    return _zone_names()[found[0]] if found else None


def zones_like(typed: str) -> list[str]:
    wanted = slug(typed)
    found = (zone for name, zone in _zone_names().items() if wanted in name) if wanted else _ZONES
    return list(dict.fromkeys(found))[:25]


def total_in(typed: str) -> tuple[int, str] | None:
    """ "185", "IND 185/4 (20)", "about 4/185": the runs, and any words before or after the score."""
    if not (found := _TOTAL.fullmatch(typed)):
        return None
    return int(found["runs"]), " ".join(filter(None, (found["before"], found["after"])))
