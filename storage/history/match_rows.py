"""One match boiled down to its rows in the views. Imported and live matches go through the same sums."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, timedelta
from typing import NamedTuple

from msgspec.structs import replace

from core.cricket.match import NOT_OUT, Closure, Format, Phase, Player
from core.cricket.played import PlayedInnings, PlayedMatch
from core.cricket.records import Feat
from core.cricket.scorecard import Innings, Scorecard, record_ball, record_score
from core.identity.grounds import ground_of
from core.identity.players import CRICINFO
from core.identity.scopes import has_records, scopes_of
from core.identity.teams import name_key

Row = tuple[object, ...]
# Which copy of a match counts: Cricsheet's under Cricinfo's id, Cricsheet's under another, or the live one.
LIVE_COPY, RENAMED_COPY, CRICSHEET_COPY = range(3)
# A feed's start is in UTC. Within this of midnight there, the date at the ground may be another.
LOCAL_DAY_SLACK = timedelta(hours=5)
_BOWLING_BASE = 1000


class MatchRows(NamedTuple):
    match: str
    trust: int
    likeness: str  # the same for two copies of a match, whatever their ids
    day: str
    matches: list[Row]
    figures: list[Row]
    feats: list[Row]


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
        card.append(replace(innings, closure=score.closure or innings.closure))
    return tuple(card)


def rows_of(match: PlayedMatch, *, live: bool) -> MatchRows:
    fixture, match_format = match.fixture, match.fixture.format
    scopes, start = scopes_of(fixture, match.match_type), fixture.start.astimezone(UTC)
    day, ground = start.date().isoformat(), ground_of(fixture)
    played = [each for each in match.innings if not match_format.is_super_over(each.score.innings)]
    card = scorecard(match)[: len(played)]
    trust = LIVE_COPY if live else CRICSHEET_COPY if fixture.id.isdigit() else RENAMED_COPY
    teams = sorted(team.id for team in fixture.teams)
    likeness = f"{teams[0]} {teams[1]} {match_format} {card[0].runs if card else ''}"
    slack, length = LOCAL_DAY_SLACK * live, timedelta(days=4 * (match_format is Format.MULTI_DAY))
    about = (
        *(day, start.isoformat(), (start - slack).date().isoformat()),
        (start + slack + length).date().isoformat(),
        trust,
        not live or (match.result.phase is Phase.OVER and all(map(_adds_up, played))),
        *(match.match_type, *teams, *(team.name for team in fixture.teams)),
        match.result.winner.id if match.result.winner else "",
        *(match.outcome or "", match.result.summary, name_key(ground), ground, likeness),
    )
    figures = list(_figures(match, card))
    feats = [
        (feat, wicket, rank, day, fixture.id, innings.number, *rest, side.id, fixture.opponent(side).name)
        for innings, each in zip(card, played, strict=True)
        for feat, wicket, rank, *rest in _feats(innings, each)
        for side in (fixture.opponent(innings.team) if feat is Feat.BOWLING else innings.team,)
    ]
    return MatchRows(
        fixture.id,
        trust,
        likeness,
        day,
        [(fixture.id, each.id, each.name, "", each is scopes[0], *about) for each in scopes],
        [(player, each.id, day, fixture.id, *rest) for each in scopes for player, *rest in figures],
        [(each.id, *feat, name_key(ground)) for each in scopes if has_records(each) for feat in feats],
    )


def _adds_up(innings: PlayedInnings) -> bool:
    """Whether the balls that are held account for the innings' total, under ids that can be joined."""
    balls = innings.deliveries
    ids = {each.id for ball in balls for each in (ball.batter, ball.bowler)}
    if any(":" in each and not each.startswith(CRICINFO) for each in ids):
        return False
    out = {each.player.id for ball in balls for each in ball.dismissals if each.kind not in NOT_OUT}
    return (sum(ball.runs for ball in balls), len(out)) == (innings.score.runs, innings.score.wickets)


def _name(player: Player) -> str:
    return player.card_name or player.name


def _figures(match: PlayedMatch, card: Scorecard) -> Iterator[Row]:
    players = {player.id: player for side in match.lineups.values() for player in side}
    scores: dict[str, list[tuple[int, int, bool]]] = {}
    spells: dict[str, list[tuple[int, int, int]]] = {}
    for innings in card:
        out = {fall.dismissal.player.id for fall in innings.falls if fall.dismissal}
        for key, batting in innings.batters.items():
            players.setdefault(key, batting.player)
            scores.setdefault(key, []).append((batting.runs, batting.balls, key in out))
        for key, bowling in innings.bowlers.items():
            players.setdefault(key, bowling.player)
            spells.setdefault(key, []).append((bowling.balls, bowling.runs, bowling.wickets))
    for key, player in players.items():
        batted, bowled = scores.get(key, ()), spells.get(key, ())
        yield (
            *(key, _name(player), len(batted), sum(out for _, _, out in batted)),
            *(sum(runs for runs, _, _ in batted), sum(balls for _, balls, _ in batted)),
            *(sum(50 <= runs < 100 for runs, _, _ in batted), sum(runs >= 100 for runs, _, _ in batted)),
            max((score_rank(runs, not out) for runs, _, out in batted), default=None),
            *(sum(balls for balls, _, _ in bowled), sum(runs for _, runs, _ in bowled)),
            *(sum(taken for _, _, taken in bowled), sum(taken >= 5 for _, _, taken in bowled)),
            max((bowling_rank(taken, runs) for _, runs, taken in bowled), default=None),
        )


def _feats(innings: Innings, played: PlayedInnings) -> Iterator[tuple[Feat, int, int, int, int, bool, str]]:
    """Each as its kind, wicket, rank, value and cost, whether it was unbeaten, and its holder."""
    if not (innings.runs or innings.balls):
        return
    standing = innings.closure is not Closure.ALL_OUT
    yield Feat.TOTAL, 0, innings.runs, innings.runs, innings.wickets, standing, innings.team.name
    if not innings.batters:
        return
    top = max(innings.batters.values(), key=lambda each: each.runs)
    not_out = not innings.dismissal_of(top.player.id)
    yield Feat.SCORE, 0, score_rank(top.runs, not_out), top.runs, 0, not_out, _name(top.player)
    best = max(innings.bowlers.values(), key=lambda each: bowling_rank(each.wickets, each.runs))
    rank = bowling_rank(best.wickets, best.runs)
    yield Feat.BOWLING, 0, rank, best.wickets, best.runs, False, _name(best.player)
    if all(fall.dismissal for fall in innings.falls):
        ends = [0, *(fall.runs for fall in innings.falls), innings.runs]
        for wicket, names in _partners(innings, played).items():
            runs, unbroken = ends[wicket] - ends[wicket - 1], wicket > innings.wickets
            yield Feat.STAND, wicket, score_rank(runs, unbroken), runs, 0, unbroken, names


def _partners(innings: Innings, played: PlayedInnings) -> dict[int, str]:
    """Who made the runs for each wicket, in batting order: two, or more where a batter retired."""
    shared: dict[int, set[str]] = defaultdict(set)
    numbers = {fall.dismissal: number for number, fall in enumerate(innings.falls, 1)}
    wicket = 1
    for ball in played.deliveries:
        shared[wicket].update((ball.batter.id, (ball.non_striker or ball.batter).id))
        if ball.dismissals:
            wicket = max(wicket, *(numbers.get(each, 0) + 1 for each in ball.dismissals))
    partners = {}
    for wicket, keys in shared.items():
        names = [_name(each.player) for key, each in innings.batters.items() if key in keys]
        partners[wicket] = " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))
    return partners
