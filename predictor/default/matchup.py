"""One match's ratings, looked up once: the conditions, and each side's batting and bowling."""

from collections.abc import Iterable
from math import log
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from core.match import Fixture, Lineups, Player, Team
from core.scorecard import Innings
from core.teams import make_team
from predictor.digest import PHASE_STARTS
from predictor.ratings import margins, skills
from predictor.ratings.book import Ratings
from predictor.ratings.register import Identities

# Roughly how an innings' balls are shared down the order.
_SHARES = np.array([16, 16, 16, 14, 12, 9, 7, 4.5, 3, 1.7, 0.8]) / 100
_FEWEST_LISTED = 7  # a shorter lineup is no guide to the side
_ROLES = ("batter", "bowler")
# Cricsheet withholds Afghanistan's matches, so a side of like strength stands in rather than a newcomer.
_STAND_INS = {"afghanistan": make_team("Bangladesh")}


class Effect(NamedTuple):
    """On the rates of runs and of wickets, as logs: 0 is no effect."""

    runs: float
    wickets: float


def combined(*effects: Effect) -> Effect:
    return Effect(*map(sum, zip(*effects, strict=True)))


def weighted(effects: Iterable[Effect], weights: Iterable[float], total: float) -> Effect:
    runs = wickets = 0.0
    for effect, weight in zip(effects, weights, strict=False):
        runs += weight * effect.runs
        wickets += weight * effect.wickets
    return Effect(runs / total, wickets / total)


class Member(NamedTuple):
    id: str  # in the register; empty for someone unknown
    batting: Effect
    bowling: Effect
    position: float  # where they usually bat, from 0
    share: float  # of the side's bowling


def _usual_place(member: Member) -> tuple[float, str]:
    return member.position, member.id


class Side(NamedTuple):
    team: Team
    order: list[Member]  # as they are likely to bat
    batting: Effect  # of the side itself, beyond its players
    bowling: Effect
    batters: Effect  # of its players together
    bowlers: Effect
    finish: Effect
    experience: float
    home: float  # this and the rest are over the opponent
    strength: float
    standing: float  # on the ladder of national sides

    def against(self, opponent: "Side") -> Effect:
        """When it bats."""
        return combined(self.batting, self.batters, opponent.bowling, opponent.bowlers)


class Matchup:
    def __init__(self, ratings: Ratings, fixture: Fixture, lineups: Lineups, identities: Identities) -> None:
        self.fixture, self.shape = fixture, fixture.format
        self._ratings, self._identities, self._day = ratings, identities, fixture.start.toordinal()
        first, second = (self._rated_as(team) for team in fixture.teams)
        rated = replace(fixture, teams=(first, second))
        self._setting = setting = ratings.setting(rated)
        self._members: dict[str, Member] = {}
        self.debutant = self._member("")

        self.ground = combined(*self._effects(setting.place))
        conditions = np.sum([*self._effects(setting.times), self.ground], axis=0)
        phases = self._effects([setting.phase(number) for number in range(len(PHASE_STARTS[self.shape]))])
        # Runs and wickets a ball in each phase, between two ordinary sides.
        self.rates = skills.RATES[self.shape] * np.exp(phases + conditions)

        elevens = [self._eleven(team, lineups.get(team.id, ())) for team in rated.teams]
        amounts = margins.effects(rated, [[each.id for each in side if each.id] for side in elevens])
        strength = margins.expect(ratings.strengths, amounts, self.shape, self._day)
        standing = ratings.ladders[fixture.women].expect(rated) if fixture.international else 0.0
        home = ratings.grounds.home_edge(fixture)
        self._sides = [
            self._side(team, eleven, (sign * home, sign * strength, sign * standing))
            for team, eleven, sign in zip(fixture.teams, elevens, (1, -1), strict=True)
        ]

    def sides(self, batting: Team) -> tuple[Side, Side]:
        """The batting side, then the bowling side."""
        second = batting.id != self.fixture.teams[0].id
        return self._sides[second], self._sides[not second]

    def member(self, player: Player, team: Team) -> Member:
        return self._member(self._identities.of(player, team) or "")

    def batters(self, innings: Innings) -> tuple[dict[str, Member], list[Member]]:
        """Those who have batted, by their id on the card; and those not out, with the crease first."""
        waiting, batted = self.sides(innings.team)[0].order[:11], {}
        for key, batting in innings.batters.items():
            member = self.member(batting.player, innings.team)
            if member in waiting:
                waiting.remove(member)
            elif waiting and not member.id:
                member = waiting.pop(0)  # the eleven was a guess, so take it for the next one due
            batted[key] = member
        to_come = max(11 - innings.wickets - len(innings.crease), 0)
        waiting = ([self.debutant] * to_come + waiting)[len(waiting) :]
        return batted, sorted((batted[key] for key in innings.crease), key=_usual_place) + waiting

    def _rated_as(self, team: Team) -> Team:
        stand_in = _STAND_INS.get(team.id)
        if not stand_in or team.id in self._ratings.register.team_names:
            return team
        # A side cannot be rated against itself; against its stand-in, it borrows from the next nearest.
        return make_team("Sri Lanka") if self.fixture.opponent(team).id == stand_in.id else stand_in

    def _eleven(self, team: Team, lineup: tuple[Player, ...]) -> list[Member]:
        """In the order of their usual places, since a file's lineup gives away the order on the day."""
        keys = [self._identities.of(player, team) or "" for player in lineup]
        if len(keys) < _FEWEST_LISTED or not any(keys):
            keys = self._ratings.roles.last_eleven(team, self.shape)
        members = [self._member(key) for key in keys + [""] * (11 - len(keys))]
        return sorted(members, key=_usual_place)

    def _member(self, key: str) -> Member:
        if key not in self._members:
            effects = self._effects([name for role in _ROLES for name in self._setting.player(key, role)])
            batting, bowling = combined(*effects[:2]), combined(*effects[2:])
            role = self._ratings.roles.of(key, self.shape)
            self._members[key] = Member(key, batting, bowling, role.position / 10, role.bowling / 1000)
        return self._members[key]

    def _side(self, team: Team, order: list[Member], edges: tuple[float, float, float]) -> Side:
        batting, bowling = (
            weighted(self._effects(list(amounts)), amounts.values(), 1)
            for amounts in (self._setting.side(self._rated_as(team), role) for role in _ROLES)
        )
        batters = weighted((each.batting for each in order), _SHARES.tolist(), 1)
        shares = [each.share + 0.002 for each in order]
        bowlers = weighted((each.bowling for each in order), shares, sum(shares))
        finish = combined(*self._effects(self._setting.finish(self._rated_as(team))))
        experience = sum(log(2 + self._ratings.register.matches_of(each.id)) for each in order) / len(order)
        return Side(team, order, batting, bowling, batters, bowlers, finish, experience, *edges)

    def _effects(self, names: list[str]) -> list[Effect]:
        return [Effect(*each) for each in self._ratings.rates.expect(names, self.shape, self._day).tolist()]
