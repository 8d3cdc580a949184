"""Whether two providers' fixtures are one match."""

import re
from datetime import timedelta
from typing import NamedTuple

from rapidfuzz.distance import Indel

from core.cricket.match import Fixture, Format, Team
from core.identity.teams import slug, take_apart

_TOGETHER = timedelta(minutes=30)
_CLOSE = timedelta(hours=2)
# One provider may have the start as it was planned, and the other as rain left it.
_FURTHEST = timedelta(hours=18)
_FURTHEST_MULTI_DAY = timedelta(days=2)
_IDENTICAL = 2


class Distance(NamedTuple):
    """How far two fixtures are from being one. Of several, the least is the best fit."""

    renamed: bool  # a side's names have nothing in common
    gap: timedelta  # between their starts
    renumbered: bool  # "1st T20I" and "2nd T20I"
    respelt: int  # sides whose names differ at all


def distance(one: Fixture, other: Fixture) -> Distance | None:
    """None if they cannot be one match."""
    gap = abs(one.start - other.start)
    furthest = _FURTHEST_MULTI_DAY if one.format is Format.MULTI_DAY else _FURTHEST
    if gap > furthest or (one.format, one.women) != (other.format, other.women):
        return None
    numbers = [re.findall(r"\d+", each.title)[:1] for each in (one, other)]
    renumbered = all(numbers) and numbers[0] != numbers[1]
    if gap > _CLOSE and renumbered:
        return None  # the same sides, twice in a day
    likeness = [_likeness(*pair) for pair in paired(one, other).items()]
    # A side plays one match at a time, whatever a sponsor has renamed its opponent.
    if not (all(likeness) or (_IDENTICAL in likeness and gap <= _TOGETHER)):
        return None
    return Distance(not all(likeness), gap, renumbered, sum(each < _IDENTICAL for each in likeness))


def paired(one: Fixture, other: Fixture) -> dict[Team, Team]:
    """Each side of the first fixture, mapped to the same side in the second."""
    ways = (dict(zip(one.teams, teams, strict=True)) for teams in (other.teams, other.teams[::-1]))
    return max(ways, key=lambda way: sum(_likeness(*pair) for pair in way.items()))


def _likeness(one: Team, other: Team) -> int:
    if one.id == other.id:
        return _IDENTICAL
    parts = take_apart(one.name), take_apart(other.name)
    names = [slug(each.senior) for each in parts]
    fewer, more = sorted((set(each.split("-")) for each in names), key=len)
    alike = fewer <= more or Indel.normalized_similarity(names[0], names[1]) >= 0.9
    return int(alike and parts[0].level is parts[1].level)
