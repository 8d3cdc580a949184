"""The paper's features for one match, the same in training as in play."""

from core.cricket.match import Fixture
from core.cricket.scorecard import Innings
from predictor.ratings.appearances import Identities
from predictor.ratings.past_records import Style
from predictor.ratings.ratings import Ratings


class KnnFeatures:
    """Turns an innings of one match into the paper's features."""

    def __init__(self, ratings: Ratings, fixture: Fixture, identities: Identities) -> None:
        self._records, self._fixture, self._identities = ratings.records, fixture, identities
        self._home = ratings.grounds.home_edge(fixture)

    def setting(self, innings: Innings) -> list[float]:
        """The target, home or away, and both teams' records."""
        fixture, batting = self._fixture, innings.team
        return [
            innings.target,
            round(self._home if batting.id == fixture.teams[0].id else -self._home),
            *self._records.averages(fixture, batting.id),
            *self._records.averages(fixture, fixture.opponent(batting).id),
        ]

    def styles(self, innings: Innings) -> list[Style]:
        """Of the two batters; a newcomer's stands in for one who is not known."""
        known = [self._identities.of(innings.batters[key].player, innings.team) for key in innings.crease]
        return [self._records.style(self._fixture.format, each) for each in (*known, None, None)[:2]]
