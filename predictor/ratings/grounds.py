"""Where a match is played, and who is at home there. Feeds' own word on that is unreliable."""

import re

from msgspec import Struct, field

from core.cricket.match import Fixture, Team
from core.identity.teams import slug

# Names that several towns' grounds share.
_COMMON_NAMES = re.compile(r"county-|national-|nehru-|jawaharlal-|university-|gymkhana-")
_HOST = re.compile(r"\b(?:tour of|in) ([^,]+)")
_REGULAR = 3  # matches at a ground before its regulars are known


def ground_of(fixture: Fixture) -> str:
    """A key for the ground that holds whether or not its town follows its name."""
    name = slug(fixture.venue.partition(",")[0]).removeprefix("the-")
    return f"{name}/{slug(fixture.city)}" if _COMMON_NAMES.match(name) else name


class Grounds(Struct):
    """Each ground's town, and the sides that play there."""

    towns: dict[str, str] = field(default_factory=dict)  # by ground
    visits: dict[str, dict[str, int]] = field(default_factory=dict)  # each side's matches in a town

    def learn(self, fixture: Fixture) -> None:
        if ground := ground_of(fixture):
            self.towns.setdefault(ground, slug(fixture.city) or ground)
            visits = self.visits.setdefault(self._place(fixture), {})
            for team in fixture.teams:
                visits[_side(team)] = visits.get(_side(team), 0) + 1

    def town_of(self, fixture: Fixture) -> str:
        """The town as history spells it, where it knows the ground."""
        ground = ground_of(fixture)
        return self.towns.get(ground) or slug(fixture.city) or ground

    def home_edge(self, fixture: Fixture) -> float:
        """From 1 if the fixture's first side is at home, to -1 if the second is."""
        first, second = map(_side, fixture.teams)
        toured = _HOST.search(fixture.series) if fixture.international else None
        host = f"{slug(toured[1])}-" if toured else ""
        if edge := host.startswith(f"{first}-") - host.startswith(f"{second}-"):
            return edge
        visits = self.visits.get(self._place(fixture), {})
        if not visits:
            country = slug(fixture.country)
            return (country == first) - (country == second)
        return (visits.get(first, 0) - visits.get(second, 0)) / max(*visits.values(), _REGULAR)

    def _place(self, fixture: Fixture) -> str:
        return self.town_of(fixture) + ("" if fixture.international else "/clubs")


def _side(team: Team) -> str:
    return team.id.removesuffix("-women")
