"""From a Cricsheet file to a finished match in the product's own terms."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, time

import msgspec
from msgspec.structs import replace

from core.cricket.match import (
    BOWLERS_WICKETS,
    NOT_OUT,
    Closure,
    Delivery,
    Dismissal,
    Fixture,
    Format,
    Phase,
    Player,
    Score,
    Status,
    Team,
    Toss,
    sequence_of,
)
from core.cricket.played import PlayedInnings, PlayedMatch
from core.cricket.result import MatchResult, Method, Outcome, Tiebreak
from core.cricket.scorecard import WICKETS
from core.errors import MatchFileError
from core.identity.short_names import NameOf, known_as, told_apart
from core.identity.teams import make_team, slug
from core.importers.cricsheet import schema
from core.importers.cricsheet.files import MatchFile

MAX_PLAYERS = 100
MAX_DISMISSALS = 50  # in an innings, with retirements
MAX_VALUES = 500_000  # each costs memory once decoded; the longest Test has about 20,000

_FORMATS = {
    "T20": Format.T20,
    "IT20": Format.T20,
    "ODI": Format.ONE_DAY,
    "ODM": Format.ONE_DAY,
    "TEST": Format.MULTI_DAY,
    "MDM": Format.MULTI_DAY,
}
_METHODS = {
    "D/L": Method.DLS,
    "VJD": Method.VJD,
    "Awarded": Method.AWARDED,
    "Lost fewer wickets": Method.FEWER_WICKETS,
}
_UNDECIDED = {"tie": Outcome.TIE, "draw": Outcome.DRAW}
_INITIALS = re.compile(r"^[A-Z]+ (?=\S)| \(\d+\)$")
_DECODER = msgspec.json.Decoder(schema.Match)


def read_match(file: MatchFile, name_of: NameOf | None = None) -> PlayedMatch:
    """With `name_of`, players have the names that fans know; `card_name` is always the file's spelling."""
    if len(file.content) > MAX_VALUES and file.content.count(b",") > MAX_VALUES:
        raise MatchFileError(f"{file.origin}: over the limit of {MAX_VALUES:,} values for a match")
    try:
        return _Reader(file.id, _DECODER.decode(file.content.decode("utf-8-sig")), name_of).match()
    except UnicodeDecodeError:
        raise MatchFileError(f"{file.origin}: not UTF-8 text; if it is JSON, save it as UTF-8") from None
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise MatchFileError(f"{file.origin}: not a Cricsheet match ({error})") from None


def _short(name: str) -> str:
    return _INITIALS.sub("", name)


def _tiebreak(raw: schema.Outcome, innings: list[PlayedInnings]) -> Tiebreak | None:
    if not raw.eliminator:
        return Tiebreak.BOWL_OUT if raw.bowl_out else None
    # Until late 2019 a tied super over went to the side with more boundaries, which a file does not say.
    level = len(innings) == 4 and innings[2].score.runs == innings[3].score.runs
    return Tiebreak.BOUNDARY_COUNT if level else Tiebreak.SUPER_OVER


def _result(raw: schema.Outcome, tiebreak: Tiebreak | None) -> MatchResult:
    undecided = _UNDECIDED.get(raw.result, Outcome.TIE if tiebreak and not raw.result else Outcome.NO_RESULT)
    return MatchResult(
        outcome=Outcome.WON if raw.winner and not raw.result else undecided,
        by_runs=raw.by.runs,
        by_wickets=raw.by.wickets,
        by_innings=bool(raw.by.innings),
        method=_METHODS.get(raw.method, Method.OTHER) if raw.method else None,
        tiebreak=tiebreak,
    )


def _with_extras(ball: Delivery, extras: schema.Extras) -> Delivery:
    # Set apart because a call with more than 15 keywords is several times slower, and few balls have extras.
    return replace(
        ball,
        wides=extras.wides,
        no_balls=extras.noballs,
        byes=extras.byes,
        leg_byes=extras.legbyes,
        penalty=extras.penalty,
    )


def _nobody_left(raw: schema.Innings, balls: list[Delivery], wickets: int) -> bool:
    """Whether the side was all out, counting those who were absent, or retired and did not come back."""
    if wickets + len(raw.absent_hurt) >= WICKETS:
        return True
    if not (balls and balls[-1].dismissals) or 0 < balls[-1].ball_limit <= balls[-1].balls:
        return False
    # One who came back was either out later, or was at the crease at the end.
    last = balls[-1]
    gone = {out.player for ball in balls[:-1] for out in ball.dismissals} - {last.batter, last.non_striker}
    return len(gone | {out.player for out in last.dismissals}) + len(raw.absent_hurt) >= WICKETS


class _Players(dict[str, Player]):
    def __init__(self, info: schema.Info, name_of: NameOf | None) -> None:
        self._registry, self._name_of = info.registry.people, name_of
        self._shorts = Counter(_short(name) for side in info.players.values() for name in side)
        for side in info.players.values() if name_of else ():
            self.update({each.card_name: each for each in told_apart(self[name] for name in side).values()})

    def short(self, name: str) -> str:
        if self._name_of and name:
            return self[name].short
        return name if self._shorts[_short(name)] > 1 else _short(name)

    def __missing__(self, name: str) -> Player:
        if len(self) == MAX_PLAYERS:
            raise ValueError(f"it names more than {MAX_PLAYERS} players")
        player = Player(self._registry.get(name) or slug(name), name, _short(name), name)
        self[name] = known_as(player, self._name_of(player.id, name)) if self._name_of else player
        return self[name]


class _Reader:
    def __init__(self, match_id: str, raw: schema.Match, name_of: NameOf | None) -> None:
        info = raw.info
        if info.match_type.upper() not in _FORMATS:
            raise ValueError(f"unknown match_type {info.match_type!r}")
        if info.teams[0] == info.teams[1]:
            raise ValueError("it names the same team twice")
        if not 1700 < info.dates[0].year < 2200:
            raise ValueError(f"it is dated {info.dates[0]}")
        self._id, self._raw, self._info = match_id, raw, info
        self._format = Format.HUNDRED if info.balls_per_over == 5 else _FORMATS[info.match_type.upper()]
        self._women = info.gender.lower() == "female"
        self._players = _Players(info, name_of)

    def match(self) -> PlayedMatch:
        info = self._info
        fixture = Fixture(
            id=self._id,
            teams=(self._team(info.teams[0]), self._team(info.teams[1])),
            format=self._format,
            start=datetime.combine(info.dates[0], time(), UTC),
            women=self._women,
            international=info.team_type == "international",
            title=info.event.stage or (f"Match {info.event.match_number}" if info.event.match_number else ""),
            series=info.event.name,
            venue=info.venue,
            city=info.city,
            competition=info.event.name,
            season=str(info.season),
            stage=info.event.stage,
            group=str(info.event.group),
            dates=info.dates,
            number=info.event.match_number,
        )
        innings: list[PlayedInnings] = []
        for number, each in enumerate(self._raw.innings, 1):
            innings.append(self._innings(number, each, [done.score for done in innings]))
        outcome, tiebreak = info.outcome, _tiebreak(info.outcome, innings)
        winner = outcome.winner or outcome.eliminator or outcome.bowl_out
        return PlayedMatch(
            fixture=fixture,
            toss=Toss(self._team(info.toss.winner), info.toss.decision == "bat") if info.toss else None,
            lineups={
                self._team(side).id: tuple(self._players[name] for name in names)
                for side, names in info.players.items()
            },
            innings=tuple(innings),
            result=Status(
                Phase.OVER,
                self._summary(tiebreak),
                winner=self._team(winner) if winner else None,
                result=_result(outcome, tiebreak),
                players_of_match=tuple(self._players[name] for name in info.players_of_match),
            ),
            match_type=info.match_type,
            revision=self._raw.meta.revision,
        )

    def _team(self, name: str) -> Team:
        if name not in self._info.teams:
            raise ValueError(f"{name!r} is not one of its two teams")
        return make_team(name, women=self._women)

    def _innings(self, number: int, raw: schema.Innings, earlier: list[Score]) -> PlayedInnings:
        team = self._team(raw.team)
        target, limit = self._terms(number, raw, team, earlier)
        balls = list(self._deliveries(number, raw, team, target, limit))
        dismissals = [out for ball in balls for out in ball.dismissals]
        if len(dismissals) > MAX_DISMISSALS:
            raise ValueError(f"innings {number} has more than {MAX_DISMISSALS} dismissals")
        for index, penalty in ((0, raw.penalty_runs.pre), (-1, raw.penalty_runs.post)):
            if penalty and balls:
                balls[index] = replace(balls[index], penalty=balls[index].penalty + penalty)
        runs = sum(ball.runs for ball in balls)
        wickets = sum(out.kind not in NOT_OUT for out in dismissals)
        closure = None
        if raw.forfeited or raw.declared:
            closure = Closure.FORFEITED if raw.forfeited else Closure.DECLARED
        elif _nobody_left(raw, balls, wickets) and not 0 < target <= runs:
            closure = Closure.ALL_OUT
        elif number < len(self._raw.innings):
            closure = Closure.COMPLETE
        bowled = balls[-1].balls if balls else 0
        return PlayedInnings(
            Score(
                innings=number,
                team=team,
                runs=runs,
                wickets=wickets,
                balls=bowled,
                target=target,
                ball_limit=limit,
                closure=closure,
            ),
            tuple(balls),
            tuple(self._players[name] for name in raw.absent_hurt),
        )

    def _terms(self, number: int, raw: schema.Innings, team: Team, earlier: list[Score]) -> tuple[int, int]:
        match_format, per_over = self._format, self._format.balls_per_over
        if match_format is Format.MULTI_DAY:
            behind = sum(-each.runs if each.team == team else each.runs for each in earlier)
            return (max(behind + 1, 1) if number == 4 else 0), 0
        overs, odd_balls = divmod(round(raw.target.overs * 10), 10)
        limit = overs * per_over + odd_balls or (per_over if number > 2 else match_format.ball_limit)
        # A file states every revised target, so where it states none the plain one held.
        return raw.target.runs or (0 if number % 2 else earlier[-1].runs + 1), limit

    def _deliveries(
        self, number: int, raw: schema.Innings, team: Team, target: int, limit: int
    ) -> Iterator[Delivery]:
        players, per_over = self._players, self._format.balls_per_over
        previous = -1
        for over in raw.overs:
            if over.over <= previous:
                raise ValueError(f"over {over.over} of innings {number} is out of order")
            previous, legal = over.over, 0
            for index, ball in enumerate(over.deliveries, 1):
                extras, runs = ball.extras, ball.runs
                legal += not (extras and (extras.wides or extras.noballs))
                # Umpires miscount, so an over ends on its last ball, be that the fifth or the seventh.
                if index < len(over.deliveries):
                    gone = min(legal, per_over - 1)
                else:
                    gone = min(legal, per_over) if over is raw.overs[-1] else per_over
                delivery = Delivery(
                    sequence=sequence_of(number, over.over, index),
                    innings=number,
                    team=team,
                    balls=over.over * per_over + gone,
                    batter=players[ball.batter],
                    non_striker=players[ball.non_striker],
                    bowler=players[ball.bowler],
                    bat_runs=runs.batter,
                    target=target,
                    ball_limit=limit,
                    boundary=runs.batter in (4, 6) and not runs.non_boundary,
                    dismissals=tuple(self._dismissal(each, ball) for each in ball.wickets)
                    if ball.wickets
                    else (),
                )
                yield _with_extras(delivery, extras) if extras else delivery

    def _dismissal(self, wicket: schema.Wicket, ball: schema.Ball) -> Dismissal:
        short = self._players.short
        fielders = tuple(
            (f"sub ({short(each.name)})" if each.name else "sub") if each.substitute else short(each.name)
            for each in wicket.fielders
        )
        bowler = self._players[ball.bowler] if wicket.kind in BOWLERS_WICKETS else None
        return Dismissal(self._players[wicket.player_out], wicket.kind, bowler, fielders)

    def _summary(self, tiebreak: Tiebreak | None) -> str:
        outcome, by = self._info.outcome, self._info.outcome.by
        method = _METHODS.get(outcome.method, outcome.method)
        note = f" ({method})" if method else ""
        if decider := outcome.eliminator or outcome.bowl_out:
            how = "the super over" if outcome.eliminator else "the bowl-out"
            how = "on boundary count" if tiebreak is Tiebreak.BOUNDARY_COUNT else how
            return f"Match tied{note}; {self._team(decider).name} won {how}"
        if not outcome.winner:
            return {"tie": "Match tied", "draw": "Match drawn"}.get(outcome.result, "No result") + note
        count, unit = (by.wickets, "wicket") if by.wickets else (by.runs, "run")
        margin = f" by {'an innings and ' * by.innings}{count} {unit}{'s' * (count != 1)}" if count else ""
        return f"{self._team(outcome.winner).name} won{margin}{note}"
