"""Everything that moves on as history grows."""

from collections.abc import Iterable, Iterator
from datetime import date
from functools import cache
from itertools import groupby
from math import log1p

from msgspec import Struct, field

from core.cricket.match import Fixture
from core.cricket.played import PlayedMatch
from predictor.digest import Digest, day_of, digest
from predictor.ratings import margins, skills
from predictor.ratings.appearances import Appearances
from predictor.ratings.beliefs import Beliefs
from predictor.ratings.grounds import Grounds, ground_of
from predictor.ratings.ladder import Ladder
from predictor.ratings.past_records import Records
from predictor.ratings.roles import Roles
from predictor.ratings.skills import Setting


class Ratings(Struct):
    through: date = date.min  # the day of the latest match learned
    matches: int = 0
    appearances: Appearances = field(default_factory=Appearances, name="register")
    grounds: Grounds = field(default_factory=Grounds)
    records: Records = field(default_factory=Records)
    roles: Roles = field(default_factory=Roles)
    rates: Beliefs = field(default_factory=lambda: Beliefs.of(skills.KINDS))
    strengths: Beliefs = field(default_factory=lambda: Beliefs.of(margins.KINDS))
    ladders: tuple[Ladder, Ladder] = field(default_factory=lambda: (Ladder(), Ladder()))  # men, women

    def setting(self, fixture: Fixture) -> Setting:
        edge, (first, second) = self.grounds.home_edge(fixture), fixture.teams
        level = {first.id: 0.0, second.id: 0.0}
        return Setting(
            fixture,
            self.roles.league_of(fixture),
            self.grounds.town_of(fixture),
            ground_of(fixture),
            {first.id: edge, second.id: -edge},
            self.ladders[fixture.women].classes(fixture) if fixture.international else level,
            cache(self._seasoning),
        )

    def learn(self, match: Digest) -> None:
        fixture, day, setting = match.fixture, match.day.toordinal(), self.setting(match.fixture)
        skills.learn(self.rates, match, setting)
        if (margin := margins.margin(match, setting.home)) is not None:
            elevens = [[each.id for each in match.lineups.get(team.id, ())] for team in fixture.teams]
            margins.learn(self.strengths, margins.effects(fixture, elevens), fixture.format, day, margin)
            if fixture.international:
                self.ladders[fixture.women].learn(fixture, day, margin)
        self.roles.learn(match)
        self.appearances.learn(match)
        self.grounds.learn(fixture)
        self.records.learn(match)
        self.through, self.matches = match.day, self.matches + 1

    def _seasoning(self, player: str) -> int:
        """The bands end at 2, 8, 26 and 80 matches."""
        return min(int(log1p(self.appearances.matches_of(player)) / 1.1), 4)


def walk_forward(ratings: Ratings, matches: Iterable[PlayedMatch]) -> Iterator[tuple[PlayedMatch, Digest]]:
    """Each match, in date order, while `ratings` know only the days before it."""
    for _, todays in groupby(matches, key=day_of):
        summaries = []
        for match in todays:
            summaries.append(digest(match))
            yield match, summaries[-1]
        for summary in summaries:
            ratings.learn(summary)
