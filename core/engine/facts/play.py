"""The start, and what batters and bowlers do: arrivals, wickets and milestones."""

from core.cricket.match import Batting, Bowling, Dismissal, Player
from core.engine.facts.fact import Fact


class Started(Fact, frozen=True, tag="Started"):
    """The first ball has been bowled."""

    kind = "start"
    of_ball = False


class SuperOver(Fact, frozen=True, tag="SuperOver"):
    """A super over has begun."""

    kind = "status"
    of_ball = False
    number: int


class Arrival(Fact, frozen=True, tag="Arrival"):
    """A batter has come in."""

    kind = "arrival"
    player: Player

    @property
    def players(self) -> tuple[Player, ...]:
        return (self.player,)

    @property
    def routine(self) -> bool:
        return True


class Wicket(Fact, frozen=True, tag="Wicket"):
    """A wicket has fallen. It has no dismissal, batting or stand when only the total showed it."""

    kind = "wicket"
    correctable = True
    number: int
    dismissal: Dismissal | None = None
    batting: Batting | None = None
    stand: int = 0
    lead: int | None = None  # in a multi-day match, while the innings goes on
    moved_match: bool = False  # it took enough off its side's chance to be a highlight

    @property
    def players(self) -> tuple[Player, ...]:
        out = self.dismissal
        return tuple(filter(None, (out.player, out.bowler))) if out else ()

    @property
    def value(self) -> int | None:
        return self.batting.runs if self.batting else None


class BatterMilestone(Fact, frozen=True, tag="BatterMilestone"):
    """A batter has reached 50, 100, 150 and so on."""

    kind = "batter_milestone"
    correctable = True
    mark: int
    batting: Batting

    @property
    def players(self) -> tuple[Player, ...]:
        return (self.batting.player,)

    @property
    def value(self) -> int:
        return self.mark


class _BowlingFeat(Fact, frozen=True):
    correctable = True
    wickets: int
    bowling: Bowling

    @property
    def players(self) -> tuple[Player, ...]:
        return (self.bowling.player,)

    @property
    def value(self) -> int:
        return self.wickets


class FiveWickets(_BowlingFeat, frozen=True, tag="FiveWickets"):
    """A bowler has five wickets in the innings."""

    kind = "five_wickets"


class HatTrick(_BowlingFeat, frozen=True, tag="HatTrick"):
    """Three in three, and each further wicket of the same run."""

    kind = "hat_trick"
