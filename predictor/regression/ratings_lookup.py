"""Looking one match up in the ratings."""

from collections.abc import Iterable
from math import log

import numpy as np
from msgspec.structs import replace

from core.cricket.match import Fixture, Lineups, Player, Team
from core.identity.players import Identify
from core.identity.teams import make_team
from predictor.ratings import margins, skills
from predictor.ratings.appearances import Identities, own_id
from predictor.ratings.ratings import Ratings
from predictor.regression.matchup import (
    Effect,
    MatchRatings,
    Matchup,
    RatedPlayer,
    RatedSide,
    combined,
    usual_place,
    weighted,
)
from predictor.tally import PHASE_STARTS

# Roughly how an innings' balls are shared down the order.
_SHARES = np.array([16, 16, 16, 14, 12, 9, 7, 4.5, 3, 1.7, 0.8]) / 100
_FEWEST_LISTED = 7  # a shorter lineup is no guide to the side
_ROLES = ("batter", "bowler")
# Cricsheet withholds Afghanistan's matches, so a side of like strength stands in rather than a newcomer.
_STAND_INS = {"afghanistan": make_team("Bangladesh")}


class RatingsLookup:
    """Reads one match's ratings out of all of them."""

    def __init__(
        self, ratings: Ratings, fixture: Fixture, lineups: Lineups, identify: Identify = own_id
    ) -> None:
        self._ratings, self._fixture, self._format = ratings, fixture, fixture.format
        self.identities = Identities(ratings.appearances, lineups, identify)
        self._day = fixture.start.toordinal()
        first, second = (self._rated_as(team) for team in fixture.teams)
        rated = replace(fixture, teams=(first, second))
        self._conditions = conditions = ratings.conditions(rated)
        self._players: dict[str, RatedPlayer] = {}  # by register id
        self._on_the_card: dict[str, RatedPlayer] = {}  # by the id that this match gives them

        ground = combined(*self._effects(conditions.place))
        level = np.sum([*self._effects(conditions.times), ground], axis=0)
        phases = self._effects(
            [conditions.phase(number) for number in range(len(PHASE_STARTS[self._format]))]
        )
        rates = skills.RATES[self._format] * np.exp(phases + level)

        elevens = [self._eleven(team, lineups.get(team.id, ())) for team in rated.teams]
        amounts = margins.effects(rated, [[each.id for each in side if each.id] for side in elevens])
        strength = margins.expect(ratings.strengths, amounts, self._format, self._day)
        standing = ratings.national[fixture.women].expect(rated) if fixture.international else 0.0
        home = ratings.grounds.home_edge(fixture)
        ours, theirs = (
            self._side(team, eleven, (sign * home, sign * strength, sign * standing))
            for team, eleven, sign in zip(fixture.teams, elevens, (1, -1), strict=True)
        )
        self._found = MatchRatings((ours, theirs), ground, rates.tolist(), self._rated(""), {})

    @property
    def matchup(self) -> Matchup:
        """For use here, where each player can be looked up as they come on."""
        return Matchup(self._fixture, self._found, self._player)

    def of(self, players: Iterable[tuple[Player, Team]]) -> MatchRatings:
        """For use elsewhere, on cards that name only these players."""
        return replace(self._found, players={each.id: self._player(each, team) for each, team in players})

    def _player(self, player: Player, team: Team) -> RatedPlayer:
        if not (rated := self._on_the_card.get(player.id)):
            rated = self._on_the_card[player.id] = self._rated(self.identities.of(player, team) or "")
        return rated

    def _rated_as(self, team: Team) -> Team:
        stand_in = _STAND_INS.get(team.id)
        if not stand_in or team.id in self._ratings.appearances.team_names:
            return team
        # A side cannot be rated against itself; against its stand-in, it borrows from the next nearest.
        return make_team("Sri Lanka") if self._fixture.opponent(team).id == stand_in.id else stand_in

    def _eleven(self, team: Team, lineup: tuple[Player, ...]) -> list[RatedPlayer]:
        """In the order of their usual places, since a file's lineup gives away the order on the day."""
        keys = [self.identities.of(player, team) or "" for player in lineup]
        if len(keys) < _FEWEST_LISTED or not any(keys):
            keys = self._ratings.roles.last_eleven(team, self._format)
            if not keys and not lineup and not self._fixture.international:
                # A new club signs established players, so until it names them it is its opponent's equal.
                keys = self._ratings.roles.last_eleven(self._fixture.opponent(team), self._format)
        players = [self._rated(key) for key in keys + [""] * (11 - len(keys))]
        return sorted(players, key=usual_place)

    def _rated(self, key: str) -> RatedPlayer:
        if key not in self._players:
            effects = self._effects([name for role in _ROLES for name in self._conditions.player(key, role)])
            batting, bowling = combined(*effects[:2]), combined(*effects[2:])
            role = self._ratings.roles.of(key, self._format)
            self._players[key] = RatedPlayer(key, batting, bowling, role.position / 10, role.bowling / 1000)
        return self._players[key]

    def _side(self, team: Team, order: list[RatedPlayer], edges: tuple[float, float, float]) -> RatedSide:
        batting, bowling = (
            weighted(self._effects(list(amounts)), amounts.values(), 1)
            for amounts in (self._conditions.side(self._rated_as(team), role) for role in _ROLES)
        )
        batters = weighted((each.batting for each in order), _SHARES.tolist(), 1)
        shares = [each.share + 0.002 for each in order]
        bowlers = weighted((each.bowling for each in order), shares, sum(shares))
        finish = combined(*self._effects(self._conditions.finish(self._rated_as(team))))
        experience = sum(log(2 + self._ratings.appearances.matches_of(each.id)) for each in order) / len(
            order
        )
        return RatedSide(team, order, batting, bowling, batters, bowlers, finish, experience, *edges)

    def _effects(self, names: list[str]) -> list[Effect]:
        return [Effect(*each) for each in self._ratings.rates.expect(names, self._format, self._day).tolist()]
