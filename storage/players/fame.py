"""How likely a fan is to mean a player, before any name is typed. The unit is about one recent cap."""

import math
from functools import cache, lru_cache

from core.identity import well_known
from core.identity.teams import make_team
from storage.players.roster import Profile
from storage.players.well_known import WellKnownPlayer

# What a match counts for, by the circuit of the side.
_CIRCUITS = {well_known.FULL_MEMBERS: 1.0, "ipl": 0.8, well_known.ASSOCIATES: 0.08} | dict.fromkeys(
    ("bbl", "psl", "sa20", "cpl", "hundred"), 0.15
)
_OTHER_MATCH = 0.04
_WOMENS_MATCH = 0.8
_BY_STARS = (30, 150, 600, 2500)
# For someone with no match on record. Those whose given names the register has are mostly old Test players,
# and the rest mostly umpires.
_UNPLAYED_NAMED, _UNPLAYED = 1.5, 0.02
_HALF_LIFE_YEARS, _NEVER_BELOW = 6, 0.35


def fame(profile: Profile, listed: WellKnownPlayer | None, this_year: int) -> float:
    matches = sum(count * _weight(team) for team, count in profile.sides.items())
    faded = math.exp2(min(profile.year - this_year, 0) / _HALF_LIFE_YEARS)
    recency = _NEVER_BELOW + (1 - _NEVER_BELOW) * faded
    least = _UNPLAYED_NAMED if profile.other_names and not profile.sides else _UNPLAYED
    return least + matches * recency + (_BY_STARS[listed.stars] if listed else 0)


@lru_cache(maxsize=4096)
def _weight(team_id: str) -> float:
    mens = team_id.removesuffix("-women")
    return _side_weights().get(mens, _OTHER_MATCH) * (1 if mens == team_id else _WOMENS_MATCH)


@cache
def _side_weights() -> dict[str, float]:
    return {make_team(side.name).id: _CIRCUITS.get(side.circuit, _OTHER_MATCH) for side in well_known.sides()}
