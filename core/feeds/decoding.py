"""What the decoders of every provider's replies share."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from html import unescape
from typing import Annotated, Any

from msgspec import Meta

from core.cricket.match import Fixture, Team
from core.errors import FeedError
from core.identity.teams import make_team, slug
from core.text import visible

# Each value costs memory once decoded, however few bytes it took. A Test's summary has under 100,000.
MAX_VALUES = 500_000
MAX_LISTED = 1000  # series in a list, or matches in a series
MAX_TEXT = 2000  # characters of a name or a line

Count = Annotated[int, Meta(ge=0, le=5000)]
Wickets = Annotated[int, Meta(ge=0, le=20)]
Overs = Annotated[float, Meta(ge=0, lt=1000)]
Period = Annotated[int, Meta(ge=0, le=20)]

YEARS = range(1971, 2200)
_SHORTHAND = {
    r"\bwkt(?=s?\b)": "wicket",
    r"\binns (&|and) ": "innings and ",
    r" ?\(1b rem\)": " (1 ball left)",
    r" ?\((\d+)b rem\)": r" (\1 balls left)",
}


def refuse_if_vast(body: bytes, provider: str) -> None:
    if len(body) > MAX_VALUES and sum(map(body.count, b",[{")) > MAX_VALUES:
        raise FeedError(f"{provider}'s reply is over the limit of {MAX_VALUES:,} values")


def without_blanks(value: Any, key_of: Callable[[str], str] = str) -> Any:
    """A null or "" means what a missing key does."""
    if isinstance(value, dict):
        kept = ((key, each) for key, each in value.items() if each not in (None, ""))
        return {key_of(key): without_blanks(each, key_of) for key, each in kept}
    if isinstance(value, list):
        return [without_blanks(each, key_of) for each in value if each is not None]
    return value


def plain(text: str) -> str:
    return visible(unescape(text[:MAX_TEXT]))


def spelt_out(result: str) -> str:
    for short, full in _SHORTHAND.items():
        result = re.sub(short, full, result)
    return result


def balls_in(overs: float, per_over: int = 6) -> int:
    """8.2 overs is 50 balls. An over that the umpire let run on still counts as one over."""
    whole, balls = divmod(round(overs * 10), 10)
    return whole * per_over + min(balls, per_over)


def start_time(stated: str) -> datetime:
    """From ISO text or epoch milliseconds. Raises `ValueError`, as for a placeholder such as the year 1."""
    if stated.isdecimal():
        start = datetime.fromtimestamp(int(stated[:14]) / 1000, UTC)
    else:
        start = datetime.fromisoformat(stated)
    if start.year not in YEARS:
        raise ValueError(f"a match starts in the year {start.year}")
    return start.astimezone(UTC) if start.tzinfo else start.replace(tzinfo=UTC)


def listed_team(name: str, short: str, *, women: bool) -> Team:
    """Raises `ValueError` for a name, such as "-", that would give the side no id."""
    if not slug(name):
        raise ValueError("a side has no name")
    return make_team(name, women=women, short=plain(short))


def side_named(fixture: Fixture, name: str) -> Team | None:
    """Which of the two sides "India", "IND Women" or "Scorchers" is, if only one fits."""
    if not name:
        return None
    whole, words = make_team(name, women=fixture.women).id, set(slug(name).split("-"))
    fits = [each for each in fixture.teams if each.id == whole] or [
        each for each in fixture.teams if words <= set(slug(f"{each.name} {each.short}").split("-"))
    ]
    return fits[0] if len(fits) == 1 else None
