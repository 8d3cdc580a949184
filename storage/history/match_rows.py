"""One match boiled down to its rows in the views. Imported and live matches go through the same sums."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, timedelta
from enum import StrEnum
from typing import NamedTuple

from msgspec import json
from msgspec.structs import replace

from core.cricket.match import Fixture, Format, Phase, Player
from core.cricket.played import PlayedInnings, PlayedMatch
from core.cricket.records import HOLDERS_APART, Feat
from core.cricket.scorecard import Innings, Scorecard
from core.cricket.scoring import record_ball, record_score
from core.identity.grounds import ground_of, town_of
from core.identity.players import CRICINFO
from core.identity.scopes import has_records, scopes_of
from core.identity.stages import VOID_MATCHES, stage_key
from core.identity.teams import name_key
from core.identity.topics import series_of
from storage.history.cards import BallByBall, Turn, pack, partnerships, read_balls, turns_of
from storage.history.slices import VOID

Row = tuple[object, ...]
# Which copy of a match counts: Cricsheet's under Cricinfo's id, Cricsheet's under another, or the live one.
LIVE_COPY, RENAMED_COPY, CRICSHEET_COPY = range(3)
# A feed's start is in UTC. Within this of midnight there, the date at the ground may be another.
LOCAL_DAY_SLACK = timedelta(hours=5)
_BOWLING_BASE = 1000


class Likeness(NamedTuple):
    """What tells two copies of one match, under different ids, from two matches."""

    match: str
    trust: int
    text: str  # the same for both copies
    day: str


class NameKind(StrEnum):
    """What a name in the history is of."""

    TEAM = "team"
    GROUND = "ground"
    TOWN = "town"
    SERIES = "series"


class Name(NamedTuple):
    """A name that a question may use, and the key that a slice knows it by."""

    kind: NameKind
    key: str
    name: str


class MatchRows(NamedTuple):
    """All that one match adds to the views."""

    likeness: Likeness
    tables: tuple[list[Row], ...]  # in the order of `views.TABLES`
    names: list[Name]


def score_rank(runs: int, not_out: bool) -> int:
    return runs * 2 + not_out


def bowling_rank(wickets: int, runs: int) -> int:
    """One number that sorts figures as scorers do."""
    return (wickets + 1) * _BOWLING_BASE - 1 - min(runs, _BOWLING_BASE - 1)


def bowling_figures(rank: int) -> tuple[int, int]:
    wickets, spare = divmod(rank, _BOWLING_BASE)
    return wickets, _BOWLING_BASE - 1 - spare


def scorecard(match: PlayedMatch) -> Scorecard:
    """The card from the balls, with each innings ending on its stated total."""
    match_format, card = match.fixture.format, []
    for played in match.innings:
        score = played.score
        bowled: Scorecard = (Innings(number=score.innings, team=score.team),)
        for ball in played.deliveries:
            bowled = record_ball(bowled, ball, match_format)
        innings = bowled[-1]
        if (innings.runs, innings.wickets) != (score.runs, score.wickets):
            innings = record_score(innings, score, match_format)
        card.append(replace(innings, closure=score.closure or innings.closure, absent=played.absent))
    return tuple(card)


def rows_of(match: PlayedMatch, *, live: bool) -> MatchRows:
    fixture = match.fixture
    played = [each for each in match.innings if not fixture.format.is_super_over(each.score.innings)]
    card = [
        (innings, read_balls(innings, each)) for innings, each in zip(scorecard(match), played, strict=False)
    ]
    teams, day = sorted(team.id for team in fixture.teams), fixture.start.astimezone(UTC).date().isoformat()
    trust = LIVE_COPY if live else CRICSHEET_COPY if fixture.id.isdigit() else RENAMED_COPY
    text = f"{teams[0]} {teams[1]} {fixture.format} {card[0][0].runs if card else ''}"
    likeness, scopes = Likeness(fixture.id, trust, text, day), scopes_of(fixture, match.match_type)
    whole = not live or (match.result.phase is Phase.OVER and all(map(_adds_up, played)))
    names = _names(fixture)
    about = _about(match, likeness, whole, {each.kind: each.key for each in names})
    matches: list[Row] = [(fixture.id, each.id, each is scopes[0], *about) for each in scopes]
    if fixture.id in VOID_MATCHES:
        return MatchRows(likeness, (matches, [], [], [], []), names)
    players, turns = turns_of(match, card)
    figures, packed = list(_figures(players, turns)), pack(match, card, turns)
    feats = [(innings.number, each) for innings, seen in card for each in _feats(innings, seen)]
    tables: tuple[list[Row], ...] = (
        matches,
        [(player, each.id, day, fixture.id, *rest) for each in scopes for player, *rest in figures],
        [
            (each.id, *feat[:3], day, fixture.id, number, *feat[3:])
            for each in filter(has_records, scopes)
            for number, feat in feats
        ],
        [(fixture.id, packed.players, packed.turns, packed.totals, packed.stands)],
        [(fixture.id, packed.duels)],
    )
    return MatchRows(likeness, tables, names)


def _names(fixture: Fixture) -> list[Name]:
    ground, town, series = ground_of(fixture), town_of(fixture).name, series_of(fixture)
    names = [
        *(Name(NameKind.TEAM, team.id, team.name) for team in fixture.teams),
        Name(NameKind.GROUND, name_key(ground), ground),
        Name(NameKind.TOWN, name_key(town), town),
        *([Name(NameKind.SERIES, series.id, series.name)] if series else []),
    ]
    return [each for each in names if each.key]


def _about(match: PlayedMatch, likeness: Likeness, whole: bool, keys: dict[NameKind, str]) -> Row:
    """The columns of `matches` that are the same in each of the match's scopes."""
    fixture, start, result = match.fixture, match.fixture.start.astimezone(UTC), match.result
    slack = LOCAL_DAY_SLACK * (likeness.trust == LIVE_COPY)
    length = timedelta(days=4 * (fixture.format is Format.MULTI_DAY))
    return (
        *(likeness.day, start.isoformat(), (start - slack).date().isoformat()),
        *((start + slack + length).date().isoformat(), likeness.trust, whole, match.match_type),
        *sorted(team.id for team in fixture.teams),
        *(team.name for team in fixture.teams),
        result.winner.id if result.winner else "",
        VOID if fixture.id in VOID_MATCHES else match.outcome or "",
        *(result.summary, keys.get(NameKind.GROUND, ""), likeness.text),
        *(fixture.days[-1].isoformat(), fixture.format.value, fixture.women, keys.get(NameKind.SERIES, "")),
        *(fixture.season, stage_key(fixture.stage), fixture.number),
        *(keys.get(NameKind.TOWN, ""), town_of(fixture).host),
        match.innings[0].score.team.id if match.innings else "",
        json.encode(result.result) if result.result else None,
    )


def _adds_up(innings: PlayedInnings) -> bool:
    """Whether the balls that are held account for the innings' total, under ids that can be joined."""
    balls = innings.deliveries
    ids = {each.id for ball in balls for each in (ball.batter, ball.bowler)}
    if any(":" in each and not each.startswith(CRICINFO) for each in ids):
        return False
    return innings.adds_up


def _name(player: Player) -> str:
    return player.card_name or player.name


def _figures(players: dict[str, Player], turns: dict[tuple[str, int], Turn]) -> Iterator[Row]:
    """What the record book needs of each player: runs, wickets, and the ranks of their best of each."""
    theirs: dict[str, list[Turn]] = defaultdict(list)
    for (key, _), turn in turns.items():
        theirs[key].append(turn)
    for key, own in theirs.items():
        yield (
            *(
                key,
                _name(players[key]),
                sum([each.runs for each in own]),
                sum([each.wickets for each in own]),
            ),
            max([score_rank(each.runs, not each.out) for each in own if each.batted], default=None),
            max([bowling_rank(each.wickets, each.conceded) for each in own if each.had_a_bowl], default=None),
        )


def _feats(innings: Innings, seen: BallByBall) -> Iterator[tuple[Feat, int, int, int, int, str, str]]:
    """Each as its kind, wicket, rank, value and cost, and the names and ids of its holders."""
    if not (innings.runs or innings.balls):
        return
    yield Feat.TOTAL, 0, innings.runs, innings.runs, innings.wickets, innings.team.name, ""
    if not innings.batters:
        return
    top = max(innings.batters.values(), key=lambda each: each.runs)
    not_out = not innings.dismissal_of(top.player.id)
    yield Feat.SCORE, 0, score_rank(top.runs, not_out), top.runs, 0, *_holders([top.player])
    best = max(innings.bowlers.values(), key=lambda each: bowling_rank(each.wickets, each.runs))
    rank = bowling_rank(best.wickets, best.runs)
    yield Feat.BOWLING, 0, rank, best.wickets, best.runs, *_holders([best.player])
    for each in partnerships(innings, seen):
        yield (
            Feat.STAND,
            each.wicket,
            score_rank(each.runs, each.unbroken),
            each.runs,
            0,
            *_holders(each.batters),
        )


def _holders(players: list[Player]) -> tuple[str, str]:
    return HOLDERS_APART.join(map(_name, players)), HOLDERS_APART.join(each.id for each in players)
