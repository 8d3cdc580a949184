"""The facts that the directory holds about each player."""

import re
from collections import ChainMap
from collections.abc import MutableMapping
from datetime import date

from msgspec import Struct, field

from core.cricket.match import Fixture, Player, Team
from core.cricket.played import PlayedMatch

_NAMESAKE_NUMBER = re.compile(r" \(\d+\)$")


class Profile(Struct, array_like=True, gc=False):
    """One person. Those who are only in the register, such as Gavaskar and the umpires, have no sides."""

    name: str  # as on a scorecard: "V Kohli"
    women: bool = False
    sides: dict[str, int] = field(default_factory=dict)  # matches for each team id
    country: str = ""  # the team id of their latest international
    year: int = 0  # of their latest match
    first_year: int = 0
    lately: dict[str, int] = field(default_factory=dict)  # the year of their latest match for recent sides
    other_names: tuple[str, ...] = ()
    shown: str = ""  # their name in the live feed

    @property
    def matches(self) -> int:
        return sum(self.sides.values())

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.other_names)

    def plus(self, later: "Profile") -> "Profile":
        sides = {team: self.sides.get(team, 0) + matches for team, matches in later.sides.items()}
        renamed = later.matches > 0 and later.name != self.name
        return Profile(
            name=later.name if renamed else self.name,
            women=self.women or later.women,
            sides=self.sides | sides,
            country=later.country or self.country,
            year=max(self.year, later.year),
            first_year=self.first_year or later.first_year,
            lately=self.lately | later.lately,
            other_names=tuple(dict.fromkeys((*self.other_names, *later.other_names, *[self.name] * renamed))),
            shown=later.shown or self.shown,
        )


class Roster(Struct, kw_only=True):
    """What one source, or several added together, says of the players."""

    profiles: MutableMapping[str, Profile] = field(default_factory=dict)  # by register id
    team_names: dict[str, str] = field(default_factory=dict)
    countries: set[str] = field(default_factory=set)  # the team ids that have played internationals
    through: date = date.min  # the day of the latest match counted

    def count(self, match: PlayedMatch, only: set[str] | None = None) -> None:
        """Add a match to the profiles of those who played, or `only` of some. Give matches in date order."""
        fixture = match.fixture
        self.through = fixture.start.date()
        for team in fixture.teams:
            for player in match.lineups.get(team.id, ()):
                if only is None or player.id in only:
                    self._count(player, team, fixture)

    def _count(self, player: Player, team: Team, fixture: Fixture) -> None:
        year = fixture.start.year
        profile = self.profiles.setdefault(player.id, Profile("", fixture.women, first_year=year))
        profile.name, profile.year = _NAMESAKE_NUMBER.sub("", player.name), year
        profile.lately = {side: last for side, last in profile.lately.items() if last >= year - 1}
        profile.lately[team.id] = year
        profile.sides[team.id] = profile.sides.get(team.id, 0) + 1
        self.team_names[team.id] = team.name
        if fixture.international:
            profile.country = team.id
            self.countries.add(team.id)

    def plus(self, later: "Roster") -> "Roster":
        added = {
            key: self.profiles[key].plus(profile) if key in self.profiles else profile
            for key, profile in later.profiles.items()
        }
        return Roster(
            profiles=ChainMap(added, self.profiles),
            team_names=self.team_names | later.team_names,
            countries=self.countries | later.countries,
            through=max(self.through, later.through),
        )
