"""One match's commentary, gathered page by page, and the deliveries that it comes to.

An entry names no non-striker and has no running figures. Those come from the notes between the balls, and
from the live score of each reply, which is kept with the ball that it followed.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import dropwhile, groupby

from msgspec.structs import replace

from core.cricket.match import (
    BOWLERS_WICKETS,
    Batting,
    Bowling,
    Delivery,
    Dismissal,
    Fixture,
    Format,
    Player,
    Score,
    Stated,
    Team,
    sequence_of,
)
from core.feeds.cricbuzz import schema
from core.feeds.cricbuzz.ball_text import Ball, read_arrivals, read_ball
from core.feeds.decoding import balls_in, plain
from core.identity.player_matcher import PlayerMatcher
from core.identity.teams import slug

KEPT_BALLS = 60
_SHORT_GAMES = {"t10": 60, "sixes": 36}
# A player has two names: the commentary's "M Tharupathi", and in notes and scores "Malsha Tharupathi".
# The note that opens an innings has either, so it counts as a source of its own.
_CALLED, _NAMED, _OPENER = "cricbuzz:call", "cricbuzz:name", "cricbuzz:opener"


class Start(Enum):
    """Where a run of entries begins."""

    INNINGS = auto()
    KNOWN_PLAY = auto()
    AFTER_A_GAP = auto()


@dataclass(slots=True)
class _Line:
    entry: schema.Entry
    ball: Ball | None
    arrivals: tuple[str, ...]
    terms: tuple[int, int]  # the target and the ball limit, as they stood when it was first read
    stated: Stated = field(default_factory=Stated)
    pair: tuple[Player, ...] = ()  # at the crease after it, where a live score has shown them


class Commentary:
    """The recent entries of one match, from which its deliveries are worked out."""

    def __init__(self, fixture: Fixture, ball_limit: int) -> None:
        self._format = fixture.format
        self._fixture, self._ball_limit = fixture, ball_limit or _scheduled_balls(fixture)
        self._lines: list[_Line] = []
        self._start = Start.INNINGS
        self._scores: dict[int, Score] = {}
        self._matchers = {each.id: PlayerMatcher() for each in fixture.teams}

    def reaches(self, entry: schema.Entry) -> bool:
        """Whether nothing is missing between what is held and that entry."""
        return bool(self._lines) and entry.timestamp <= self._lines[-1].entry.timestamp

    def take(self, entries: list[schema.Entry], scores: tuple[Score, ...], start: Start) -> None:
        """Take in the latest entries, oldest first. They replace any held from the same stretch of time."""
        for score in scores:
            target = score.target or self._scores.get(score.innings, score).target
            self._scores[score.innings] = replace(score, target=target)
            self._ball_limit = score.ball_limit or self._ball_limit
        if not entries:
            return
        if not self.reaches(entries[0]):
            self._start = start
        held = {each.entry.timestamp: each for each in self._lines}
        lines = [each for each in self._lines if each.entry.timestamp < entries[0].timestamp]
        lines = lines if self.reaches(entries[0]) else []
        rescored = False
        for entry in entries:
            ball, was = read_ball(entry, self._format), held.get(entry.timestamp)
            line = _Line(entry, ball, () if ball else read_arrivals(entry), self._terms(entry.innings_id))
            # Figures that were taken before the scorer changed a ball no longer hold after it.
            rescored |= ball != (was.ball if was else None) and self.reaches(entry)
            if was:
                line.terms = was.terms
                if not rescored:
                    line.stated, line.pair = was.stated, was.pair
            lines.append(line)
        self._lines = lines

    def mark(self, miniscore: schema.Miniscore) -> None:
        """Keep the live score with the ball that it followed. It can be a ball or two from the latest."""
        score = self._scores.get(miniscore.innings_id)
        if not score:
            return
        lines = [each for each in self._lines if each.ball and each.entry.innings_id == score.innings]
        line = next((each for each in lines if each.entry.timestamp == miniscore.timestamp), None)
        if not (line and line.ball) or self._balls_after(line.ball) != score.balls:
            return
        fielding = self._fixture.opponent(score.team)
        named = [each for each in (miniscore.batsman_striker, miniscore.batsman_non_striker) if each.name]
        batters = [
            Batting(
                player=self._player(each.name, _NAMED, score.team),
                runs=each.runs,
                balls=each.balls,
                fours=each.fours,
                sixes=each.sixes,
            )
            for each in named
        ]
        striker = self._player(line.ball.batter, _CALLED, score.team)
        line.pair = tuple(each.player for each in batters)
        line.stated = Stated(
            runs=score.runs,
            wickets=score.wickets,
            batter=next((each for each in batters if each.player == striker), None),
            non_striker=next((each for each in batters if each.player != striker), None),
            bowler=self._bowling(miniscore, self._player(line.ball.bowler, _CALLED, fielding), fielding),
        )

    def deliveries(self) -> list[Delivery]:
        """A run with no gap."""
        balls = [
            ball
            for number, lines in groupby(self._lines, lambda each: each.entry.innings_id)
            if number in self._scores
            for ball in _with_partners(list(self._innings(list(lines), self._scores[number])))
        ]
        balls = sorted({each.sequence: each for each in balls}.values(), key=lambda each: each.sequence)
        if self._start is Start.INNINGS:
            return balls
        # An over whose start is not held cannot be numbered.
        balls = [each for each in balls if each.sequence // 100 > balls[0].sequence // 100]
        if self._start is Start.KNOWN_PLAY:
            return balls
        return list(dropwhile(lambda each: not (each.stated and each.stated.runs), balls))

    def forget_before(self, sequence: int) -> None:
        """Keep only a few overs from before that ball."""
        read = [
            index
            for index, line in enumerate(self._lines)
            if line.ball and sequence_of(line.entry.innings_id, line.ball.over, 0) < sequence
        ]
        if len(read) > KEPT_BALLS:
            self._lines, self._start = self._lines[read[-KEPT_BALLS] :], Start.KNOWN_PLAY

    def _terms(self, innings: int) -> tuple[int, int]:
        score, match_format = self._scores.get(innings), self._format
        if match_format.is_super_over(innings):
            return score.target if score else 0, match_format.balls_per_over
        return (score.target, score.ball_limit or self._ball_limit) if score else (0, self._ball_limit)

    def _balls_after(self, ball: Ball) -> int:
        per_over = self._format.balls_per_over
        return ball.over * per_over + min(ball.number - (not ball.legal), per_over)

    def _player(self, name: str, source: str, team: Team) -> Player:
        name, matcher = plain(name), self._matchers[team.id]
        words = name.split()
        # Middle names come and go from one live score to the next.
        key = slug(f"{words[0]} {words[-1]}" if source == _NAMED and len(words) > 2 else name)
        player = Player(f"{source}:{key}", name, name)
        matcher.enrol([player])
        return matcher.first_seen(player)

    def _opener(self, name: str, team: Team) -> Player:
        # As a name of its own, "Ravindra" would fit Ravindra Jadeja, whom the commentary calls "Jadeja".
        known = (each for member in self._matchers[team.id].members for each in member.names.values())
        is_a_first_name = any(each.startswith(f"{name} ") for each in known)
        return self._player(name, _CALLED if is_a_first_name else _OPENER, team)

    def _bowling(self, miniscore: schema.Miniscore, bowler: Player, team: Team) -> Bowling | None:
        # At an over's end the two have already changed places.
        for each in (miniscore.bowler_striker, miniscore.bowler_non_striker):
            if each.name and self._player(each.name, _NAMED, team) == bowler:
                with suppress(ValueError, OverflowError):
                    balls = balls_in(float(each.overs), self._format.balls_per_over)
                    return Bowling(player=bowler, balls=balls, runs=each.runs, wickets=each.wickets)
        return None

    def _innings(self, lines: list[_Line], score: Score) -> Iterator[Delivery]:
        team, fielding = score.team, self._fixture.opponent(score.team)
        crease: list[Player] = []
        bowled: Counter[int] = Counter()
        for line, ball in _once_each(lines):
            opening = len(line.arrivals) == 2
            arrived = [
                self._opener(each, team) if opening else self._player(each, _NAMED, team)
                for each in line.arrivals
            ]
            batter = self._player(ball.batter, _CALLED, team) if ball else None
            for player in [batter] if batter else arrived:
                if player not in crease:  # if two are in, one has retired, and nothing says which
                    crease = [*crease, player] if len(crease) < 2 else [player]
            if not (ball and batter):
                continue
            bowler = self._player(ball.bowler, _CALLED, fielding)
            stated = line.stated
            dismissals: tuple[Dismissal, ...] = ()
            if line.entry.over_sep.score is not None:
                stated = replace(stated, runs=line.entry.over_sep.score, wickets=line.entry.over_sep.wickets)
            if out := ball.out:
                credited = out.kind in BOWLERS_WICKETS
                gone = batter if credited else self._player(out.name, _CALLED, team)
                dismissals = (Dismissal(gone, out.kind, bowler if credited else None, out.fielders),)
                figures = Batting(player=gone, **out.figures._asdict()) if out.figures else None
                if gone == batter:
                    stated = replace(stated, batter=figures)
                else:
                    crease, stated = [batter, gone], replace(stated, non_striker=figures)
            elif batter in line.pair and len(line.pair) == 2:
                crease = list(line.pair)
            partner = next((each for each in crease if each != batter), None)
            if stated.non_striker and stated.non_striker.player != partner:
                stated = replace(stated, non_striker=None)
            bowled[ball.over] += 1
            yield Delivery(
                sequence=sequence_of(score.innings, ball.over, bowled[ball.over]),
                innings=score.innings,
                team=team,
                balls=self._balls_after(ball),
                batter=batter,
                non_striker=partner,
                bowler=bowler,
                bat_runs=ball.bat_runs,
                target=line.terms[0],
                ball_limit=line.terms[1],
                boundary=ball.boundary,
                wides=ball.wides,
                no_balls=ball.no_balls,
                byes=ball.byes,
                leg_byes=ball.leg_byes,
                dismissals=dismissals,
                stated=stated,
            )
            crease = [each for each in crease if each not in (gone.player for gone in dismissals)]


def _scheduled_balls(fixture: Fixture) -> int:
    """Shorter games are listed as T20s too, and only the series' name tells."""
    words = set(slug(fixture.series).split("-")) if fixture.format is Format.T20 else set()
    return next((balls for word, balls in _SHORT_GAMES.items() if word in words), fixture.format.ball_limit)


def _once_each(lines: list[_Line]) -> Iterator[tuple[_Line, Ball | None]]:
    """Two legal balls cannot share a number: the scorer has entered the ball again, as after a review."""
    last = {(each.ball.over, each.ball.number): each.ball for each in lines if each.ball and each.ball.legal}
    for line in lines:
        ball = line.ball
        again = last[ball.over, ball.number] if ball and ball.legal else ball
        if again is ball:
            yield line, ball
        elif ball and again and ball.out and ball.out.kind == "stumped" and again.batter != ball.batter:
            yield line, ball._replace(wides=1)


def _with_partners(balls: list[Delivery]) -> list[Delivery]:
    """Where no note has named the non-striker, the next ball may."""
    for index in range(len(balls) - 2, -1, -1):
        ball, following = balls[index : index + 2]
        pair = {following.batter, following.non_striker}
        if not (ball.non_striker or ball.dismissals) and ball.batter in pair:
            balls[index] = replace(ball, non_striker=(pair - {ball.batter}).pop())
    return balls
