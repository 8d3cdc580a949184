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
    runs = wickets = 0.0
    for more_runs, more_wickets in effects:
        runs += more_runs
        wickets += more_wickets
    return Effect(runs, wickets)


def weighted(effects: Iterable[Effect], weights: Iterable[float], total: float) -> Effect:
    runs = wickets = 0.0
    for (its_runs, its_wickets), weight in zip(effects, weights, strict=False):
        runs += weight * its_runs
        wickets += weight * its_wickets
    return Effect(runs / total, wickets / total)


class RatedPlayer(NamedTuple):
    """One player's ratings."""

    id: str  # in the register; empty for someone unknown
    batting: Effect
    bowling: Effect
    position: float  # where they usually bat, from 0
    share: float  # of the side's bowling


def usual_place(player: RatedPlayer) -> tuple[float, str]:
    return player.position, player.id


class RatedSide(NamedTuple):
    """One side's ratings in one match."""

    team: Team
    order: list[RatedPlayer]  # as they are likely to bat
    batting: Effect  # of the side itself, beyond its players
    bowling: Effect
    batters: Effect  # of its players together
    bowlers: Effect
    finish: Effect
    experience: float
    home: float  # this and the rest are over the opponent
    strength: float
    standing: float  # among national sides

    def against(self, opponent: "RatedSide") -> Effect:
        """When it bats."""
        return combined(self.batting, self.batters, opponent.bowling, opponent.bowlers)


class MatchRatings(Value, frozen=True):
    """All that the default model knows of a match beyond its card. In a cluster, it travels through Kafka."""

    sides: tuple[RatedSide, RatedSide]  # in the fixture's order
    ground: Effect
    rates: list[tuple[float, float]]  # runs and wickets a ball in each phase, between two ordinary sides
    debutant: RatedPlayer
    players: dict[str, RatedPlayer]  # by the id that this match gives them

    def player(self, player: Player, team: Team) -> RatedPlayer:
        return self.players.get(player.id, self.debutant)


class Matchup:
    """A fixture with its ratings, and the way to rate any player on its card."""

    def __init__(
        self,
        fixture: Fixture,
        ratings: MatchRatings,
        lookup: Callable[[Player, Team], RatedPlayer] | None = None,
    ) -> None:
        self.fixture, self.match_format, self.player = fixture, fixture.format, lookup or ratings.player
        self.ground, self.rates = ratings.ground, ratings.rates
        self._ratings = ratings
        self._sides, self._debutant = ratings.sides, ratings.debutant

    def at(self, fixture: Fixture) -> "Matchup":
        """The same ratings, with another account of the fixture."""
        return Matchup(fixture, self._ratings, self.player)

    def sides(self, batting: Team) -> tuple[RatedSide, RatedSide]:
        """The batting side, then the bowling side."""
        second = batting.id != self.fixture.teams[0].id
        return self._sides[second], self._sides[not second]

    def batters(self, innings: Innings) -> tuple[dict[str, RatedPlayer], list[RatedPlayer]]:
        """Those who have batted, by their id on the card; and those not out, with the crease first."""
        waiting, batted = self.sides(innings.team)[0].order[:11], {}
        for key, batting in innings.batters.items():
            player = self.player(batting.player, innings.team)
            if player in waiting:
                waiting.remove(player)
            elif waiting and not player.id:
                player = waiting.pop(0)  # the eleven was a guess, so take it for the next one due
            batted[key] = player
        to_come = max(11 - innings.wickets - len(innings.crease), 0)
        waiting = ([self._debutant] * to_come + waiting)[len(waiting) :]
        return batted, sorted((batted[key] for key in innings.crease), key=usual_place) + waiting
