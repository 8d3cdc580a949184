"""All the ratings, and how they are moved on one match at a time."""

from collections.abc import Iterable, Iterator
from datetime import date
from functools import cache
from itertools import groupby
from math import log1p

from msgspec import Struct, field

from core.cricket.match import Fixture
from core.cricket.played import PlayedMatch
from predictor.ratings import margins, skills
from predictor.ratings.appearances import Appearances
from predictor.ratings.effect_filter import EffectFilter
from predictor.ratings.grounds import Grounds, ground_of
from predictor.ratings.national_sides import NationalStrengths
from predictor.ratings.past_records import PastRecords
from predictor.ratings.roles import Roles
from predictor.ratings.skills import Conditions
from predictor.tally import MatchTally, day_of, tally


class Ratings(Struct):
    """What history says of every player, side and ground, up to a day."""

    through: date = date.min  # the day of the latest match learned
    matches: int = 0
    appearances: Appearances = field(default_factory=Appearances, name="register")
    grounds: Grounds = field(default_factory=Grounds)
    records: PastRecords = field(default_factory=PastRecords)
    roles: Roles = field(default_factory=Roles)
    rates: EffectFilter = field(default_factory=lambda: EffectFilter.of(skills.KINDS))
    strengths: EffectFilter = field(default_factory=lambda: EffectFilter.of(margins.KINDS))
    # The men's, then the women's.
    national: tuple[NationalStrengths, NationalStrengths] = field(
        name="ladders", default_factory=lambda: (NationalStrengths(), NationalStrengths())
    )

    def conditions(self, fixture: Fixture) -> Conditions:
        edge, (first, second) = self.grounds.home_edge(fixture), fixture.teams
        level = {first.id: 0.0, second.id: 0.0}
        return Conditions(
            fixture,
            self.roles.league_of(fixture),
            self.grounds.town_of(fixture),
            ground_of(fixture),
            {first.id: edge, second.id: -edge},
            self.national[fixture.women].classes(fixture) if fixture.international else level,
            cache(self._experience_band),
        )

    def learn(self, match: MatchTally) -> None:
        fixture, day, conditions = match.fixture, match.day.toordinal(), self.conditions(match.fixture)
        skills.learn(self.rates, match, conditions)
        if (margin := margins.margin(match, conditions.home)) is not None:
            elevens = [[each.id for each in match.lineups.get(team.id, ())] for team in fixture.teams]
            margins.learn(self.strengths, margins.effects(fixture, elevens), fixture.format, day, margin)
            if fixture.international:
                self.national[fixture.women].learn(fixture, day, margin)
        self.roles.learn(match)
        self.appearances.learn(match)
        self.grounds.learn(fixture)
        self.records.learn(match)
        self.through, self.matches = match.day, self.matches + 1

    def _experience_band(self, player: str) -> int:
        """The bands end at 2, 8, 26 and 80 matches."""
        return min(int(log1p(self.appearances.matches_of(player)) / 1.1), 4)


def walk_forward(
    ratings: Ratings, matches: Iterable[PlayedMatch]
) -> Iterator[tuple[PlayedMatch, MatchTally]]:
    """Each match, in date order, while `ratings` know only the days before it."""
    for _, todays in groupby(matches, key=day_of):
        tallies = []
        for match in todays:
            tallies.append(tally(match))
            yield match, tallies[-1]
        for each in tallies:
            ratings.learn(each)
