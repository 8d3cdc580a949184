"""One match's ratings, looked up once: the conditions, and each side's batting and bowling."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from core.cricket.match import Fixture, Player, Team, Value
from core.cricket.scorecard import Innings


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


def usual_place(member: Member) -> tuple[float, str]:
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


class MatchRatings(Value, frozen=True):
    """All that the default model knows of a match beyond its card. In a cluster, it travels through Kafka."""

    sides: tuple[Side, Side]  # in the fixture's order
    ground: Effect
    rates: list[tuple[float, float]]  # runs and wickets a ball in each phase, between two ordinary sides
    debutant: Member
    players: dict[str, Member]  # by the id that this match gives them

    def member(self, player: Player, team: Team) -> Member:
        return self.players.get(player.id, self.debutant)


class Matchup:
    def __init__(
        self, fixture: Fixture, ratings: MatchRatings, member: Callable[[Player, Team], Member] | None = None
    ) -> None:
        self.fixture, self.match_format, self.member = fixture, fixture.format, member or ratings.member
        self.ground, self.rates = ratings.ground, ratings.rates
        self._sides, self._debutant = ratings.sides, ratings.debutant

    def sides(self, batting: Team) -> tuple[Side, Side]:
        """The batting side, then the bowling side."""
        second = batting.id != self.fixture.teams[0].id
        return self._sides[second], self._sides[not second]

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
        waiting = ([self._debutant] * to_come + waiting)[len(waiting) :]
        return batted, sorted((batted[key] for key in innings.crease), key=usual_place) + waiting
