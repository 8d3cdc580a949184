"""A match seen live, as the sum of its log entries."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from core.cricket.match import Delivery, Fixture, Lineups, Phase, Player, Score, Status, Team
from core.cricket.played import PlayedInnings, PlayedMatch
from storage.history.live_format import (
    Ball,
    Ending,
    Heading,
    LiveEntry,
    Person,
    Reader,
    Total,
    ball_of,
    heading_of,
    total_of,
)


class Observation(NamedTuple):
    """What a feed has just said. Its balls supersede those logged from the first of them on."""

    fixture: Fixture
    lineups: Lineups
    scores: Sequence[Score]
    deliveries: Sequence[Delivery]
    result: Status | None

    def players(self) -> Iterator[tuple[Player, Team, bool]]:
        """Everyone named, with their side, and whether it is a team sheet that names them."""
        for team in self.fixture.teams:
            for player in self.lineups.get(team.id, ()):
                yield player, team, True
        for ball in self.deliveries:
            yield ball.bowler, self.fixture.opponent(ball.team), False
            for batter in (ball.batter, ball.non_striker, *(out.player for out in ball.dismissals)):
                if batter:
                    yield batter, ball.team, False


class LiveMatch(NamedTuple):
    """A live match as the log holds it."""

    heading: Heading | None = None
    people: dict[str, Person] = {}  # noqa: RUF012
    totals: tuple[Total, ...] = ()
    balls: tuple[Ball, ...] = ()
    ending: Ending | None = None

    def after(self, entries: Iterable[LiveEntry]) -> "LiveMatch":
        heading, people, totals, balls, ending = (
            self.heading,
            self.people,
            self.totals,
            [*self.balls],
            self.ending,
        )
        for entry in entries:
            heading, totals, ending = entry.heading or heading, entry.totals, entry.ending
            people = people | entry.people if entry.people else people
            balls[entry.kept :] = entry.balls
        return LiveMatch(heading, people, totals, tuple(balls), ending)

    def seen(self, observation: Observation) -> "LiveMatch":
        people, balls, result = self.people.copy(), self.balls, observation.result
        for player, team, picked in observation.players():
            if picked or player.id not in people:
                people[player.id] = Person(player.name, player.short, player.card_name, picked, team.name)
        if observation.deliveries:
            kept = bisect_left(balls, observation.deliveries[0].sequence, key=attrgetter("sequence"))
            balls = balls[:kept] + tuple(map(ball_of, observation.deliveries))
        ending = Ending(result.summary, result.winner.name if result.winner else "") if result else None
        return LiveMatch(
            heading_of(observation.fixture), people, tuple(map(total_of, observation.scores)), balls, ending
        )

    def entry_from(self, logged: "LiveMatch") -> LiveEntry:
        """The entry that takes the log from `logged` to this."""
        pairs = enumerate(zip(self.balls, logged.balls, strict=False))
        common = min(len(self.balls), len(logged.balls))
        kept = next((index for index, (new, old) in pairs if new is not old and new != old), common)
        return LiveEntry(
            self.totals,
            kept,
            self.balls[kept:],
            self.heading if self.heading != logged.heading else None,
            {key: each for key, each in self.people.items() if logged.people.get(key) != each},
            self.ending,
        )

    def played(self, match: str) -> PlayedMatch | None:
        """The match so far, in the engine's terms; None before its first entry."""
        if not self.heading:
            return None
        reader = Reader(match, self.heading, self.people)
        bowled = {number: tuple(balls) for number, balls in groupby(self.balls, attrgetter("innings"))}
        innings = tuple(
            PlayedInnings(
                score, tuple(reader.delivery(ball, score.team) for ball in bowled.get(score.innings, ()))
            )
            for score in map(reader.score, self.totals)
        )
        lineups: Lineups = {}
        for key, person in self.people.items():
            if person.picked:
                side = reader.team(person.team).id
                lineups[side] = (*lineups.get(side, ()), reader.players[key])
        if not (ending := self.ending):
            return PlayedMatch(
                fixture=reader.fixture, toss=None, lineups=lineups, innings=innings, result=Status(Phase.LIVE)
            )
        winner = reader.team(ending.winner) if ending.winner else None
        result = Status(Phase.OVER, ending.summary, winner=winner)
        return PlayedMatch(fixture=reader.fixture, toss=None, lineups=lineups, innings=innings, result=result)
