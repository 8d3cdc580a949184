"""The list of well-known players, read from the TOML file beside this one."""

import tomllib
from functools import cache
from pathlib import Path

from msgspec import Struct, convert

from core.cricket.match import Team
from core.identity.teams import make_team, slug

_NO_COUNTRY = "uncapped"


class WellKnownPlayer(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """A well-known player."""

    name: str  # as fans know them
    country: str  # the table that they are listed under
    id: str = ""  # in the register, if it has them
    stars: int = 0  # fame beyond what a count of matches shows, from 0 to 3
    spelt: tuple[str, ...] = ()  # other forms of the name, whose words may be typed singly
    called: tuple[str, ...] = ()  # nicknames, and any one word by which fans mean them above all others

    @property
    def team(self) -> Team | None:
        return None if self.country == _NO_COUNTRY else make_team(self.country)


@cache
def listed() -> dict[str, WellKnownPlayer]:
    """By register id. Someone whom the register lacks gets an id made from their name."""
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    players = (
        convert(
            {"name": name, "country": country} | ({"id": it} if isinstance(it, str) else it), WellKnownPlayer
        )
        for country, members in tables.items()
        for name, it in members.items()
    )
    return {each.id or f"listed-{slug(each.name)}": each for each in players}
