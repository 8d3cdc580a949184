"""Everything that moves on as history grows."""

from collections.abc import Iterable, Iterator
from datetime import date
from itertools import groupby

from msgspec import Struct, field

from core.played import PlayedMatch
from predictor.digest import Digest, day_of, digest
from predictor.paper.records import Records
from predictor.ratings.grounds import Grounds
from predictor.ratings.register import Register


class Ratings(Struct):
    through: date = date.min  # the day of the latest match learned
    matches: int = 0
    register: Register = field(default_factory=Register)
    grounds: Grounds = field(default_factory=Grounds)
    records: Records = field(default_factory=Records)

    def learn(self, match: Digest) -> None:
        self.register.learn(match)
        self.grounds.learn(match.fixture)
        self.records.learn(match)
        self.through, self.matches = match.day, self.matches + 1


def walk_forward(ratings: Ratings, matches: Iterable[PlayedMatch]) -> Iterator[tuple[PlayedMatch, Digest]]:
    """Each match, in date order, while `ratings` know only the days before it."""
    for _, todays in groupby(matches, key=day_of):
        summaries = []
        for match in todays:
            summaries.append(digest(match))
            yield match, summaries[-1]
        for summary in summaries:
            ratings.learn(summary)
