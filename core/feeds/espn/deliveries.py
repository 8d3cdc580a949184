"""From the items of ESPN's commentary to deliveries. No ball is dropped for a field that it lacks."""

import re
from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from core.cricket.match import (
    BOWLERS_WICKETS,
    NOT_OUT,
    UNKNOWN_PLAYER,
    Batting,
    Bowling,
    Delivery,
    Dismissal,
    Format,
    Player,
    Stated,
    Team,
    Update,
)
from core.feeds.decoding import balls_in, plain, side_named
from core.feeds.espn import commentary_schema as schema
from core.feeds.espn.item_players import NAME_ONLY, ItemPlayers
from core.feeds.espn.placing import Position, counted_position, innings_number, labelled_position

_PLACEHOLDER = "999999999999999"
# Ids of `playType`.
_BOUNDARIES = ("3", "4")
_NO_BALL, _WIDE, _BYE, _LEG_BYE = "5", "6", "7", "8"
_KINDS = {"leg before wicket": "lbw", "retired not out (hurt)": "retired hurt", "": "out"}
_FIELDER = re.compile(r" (?:c|st) (.+?) b | run out \((.+?)\) \d")
_FIGURES = re.compile(r" (\d{1,3}) \((?:\d+m )?(\d{1,4})b (\d\d?)x4 (\d\d?)x6\)")
_OVER_ITEMS = 12  # enough to span an over
_FIGURES_SLACK = 2  # balls by which a dismissal's text and the running figures can differ

_side = lru_cache(maxsize=256)(side_named)


def is_ball(item: schema.Item) -> bool:
    """Whether it is neither a placeholder nor a greeting."""
    told = item.short_text or item.over.overs or (item.score_value and item.over.ball)
    return bool(told and (item.over.number or _is_given(item.batsman))) and str(item.id) != _PLACEHOLDER


def read_deliveries(
    items: Sequence[schema.Item], listed: Update, *, reread: int, known: int
) -> list[Delivery]:
    """The balls in order, from items in the order served.

    The first `reread` items were read before, as far as the ball numbered `known`.
    """
    match_format, players = listed.fixture.format, ItemPlayers(items)
    teams = {each.innings: each.team for each in listed.scores}
    balls: dict[int, Delivery] = {}
    counted: set[schema.Item] = set()
    previous = 0
    for index, item in enumerate(items):
        if index == reread:
            previous = previous or known
        if not is_ball(item) or not (innings := innings_number(item, previous)):
            continue
        if not (team := _side(listed.fixture, item.team.title) or teams.get(innings)):
            continue
        teams[innings], extras = team, _extras(item)
        legal = not (extras[0] or extras[1])
        position = labelled_position(item, innings, match_format, legal=legal)
        if not position:
            # With no ball before it to go by, it could be numbered otherwise than it was the first time.
            untimed = replace(item, bbb_timestamp=None)
            if untimed in counted or (index < reread and not previous):
                continue
            counted.add(untimed)
            position = counted_position(item, innings, match_format, previous, legal=legal)
            if not position or position.sequence in balls:
                continue
        balls[position.sequence] = ball = _delivery(
            item, innings, position, team, extras, players, match_format
        )
        previous = max(previous, ball.sequence)
        is_old = index < reread and ball.sequence <= known
        if is_old and _may_have_been_fuller(item, ball, near_the_start=index < min(_OVER_ITEMS, reread - 1)):
            # It must not replace a fuller copy. The run has no gaps, so it starts after this ball.
            balls = {key: each for key, each in balls.items() if key > ball.sequence}
    return [balls[each] for each in sorted(balls)]


def _may_have_been_fuller(item: schema.Item, ball: Delivery, *, near_the_start: bool) -> bool:
    """Whether the feed has dropped part of it, or the item that named its players is no longer read."""
    players = (ball.batter, ball.bowler)
    if UNKNOWN_PLAYER in players:
        return near_the_start or item.batsman.total_runs is None or item.bowler.conceded is None
    return item.dismissal is None or any(each.id.startswith(NAME_ONLY) for each in players)


def _extras(item: schema.Item) -> tuple[int, int, int, int]:
    """Wides, no-balls, byes and leg byes. Where the over is blank, the ball's label still has one kind."""
    over, runs = item.over, item.score_value
    stated = over.wide, over.no_ball, over.byes, over.leg_byes
    if any(stated) or not runs:
        return stated
    kind = str(item.play_type.id)
    return runs * (kind == _WIDE), int(kind == _NO_BALL), runs * (kind == _BYE), runs * (kind == _LEG_BYE)


def _delivery(
    item: schema.Item,
    number: int,
    position: Position,
    team: Team,
    extras: tuple[int, int, int, int],
    players: ItemPlayers,
    match_format: Format,
) -> Delivery:
    innings, figures, timed = item.innings, item.bowler, match_format is Format.MULTI_DAY
    batter, bowler = players.batter(item), players.bowler(item)
    partner = players.named(item.other_batsman.athlete)
    if partner and partner.id == batter.id:
        partner = None
    batting, at_other_end = _batting(batter, item.batsman), _batting(partner, item.other_batsman)
    dismissals: tuple[Dismissal, ...] = ()
    if (
        (raw := item.dismissal)
        and (raw.dismissal or raw.type)
        and (out := _dismissal(raw, batter, bowler, players))
    ):
        if out.kind not in NOT_OUT:
            out, batting, at_other_end = _as_written(out, raw.text, batting, at_other_end)
        dismissals = () if out.player is UNKNOWN_PLAYER else (out,)  # then it is left to the total
    bowling = None
    if figures.conceded is not None and _is_given(figures):
        bowling = Bowling(player=bowler, balls=figures.balls, runs=figures.conceded, wickets=figures.wickets)
    return Delivery(
        sequence=position.sequence,
        innings=number,
        team=team,
        balls=position.balls,
        batter=batter,
        non_striker=partner,
        bowler=bowler,
        bat_runs=max(item.score_value - sum(extras), 0) if item.batsman.runs is None else item.batsman.runs,
        target=innings.target,
        ball_limit=innings.ball_limit
        or min(balls_in(item.over.limit, match_format.balls_per_over), match_format.ball_limit),
        boundary=str(item.play_type.id) in _BOUNDARIES,
        wides=extras[0],
        no_balls=extras[1],
        byes=extras[2],
        leg_byes=extras[3],
        day=innings.day if timed else 0,
        session=innings.session if timed else 0,
        dismissals=dismissals,
        stated=Stated(
            runs=innings.runs,
            wickets=innings.wickets,
            batter=batting,
            non_striker=at_other_end,
            bowler=bowling,
            maidens=figures.maidens if bowling else 0,
        ),
    )


def _is_given(role: schema.Batsman | schema.Bowler) -> bool:
    """The figures of a player who is left blank are zeros, and mean nothing."""
    return bool(role.athlete.id or role.athlete.display_name)


def _batting(player: Player | None, raw: schema.Batsman) -> Batting | None:
    if player is None or raw.total_runs is None or not _is_given(raw):
        return None
    return Batting(player=player, runs=raw.total_runs, balls=raw.faced, fours=raw.fours, sixes=raw.sixes)


def _as_written(
    out: Dismissal, text: str, striker: Batting | None, partner: Batting | None
) -> tuple[Dismissal, Batting | None, Batting | None]:
    """Goes by the scorecard's figures in a dismissal's text.

    The running figures can be a ball out, and of two namesakes the wrong one can be marked as out.
    """
    if not (written := _FIGURES.search(plain(text))):
        return out, striker, partner
    runs, balls, fours, sixes = map(int, written.groups())

    pair = [each for each in (striker, partner) if each]
    near = (
        each for each in pair if each.player.id == out.player.id and abs(each.balls - balls) <= _FIGURES_SLACK
    )
    exact = [each for each in pair if (each.runs, each.balls) == (runs, balls) and not out.bowler]
    if not (balls and (gone := exact[0] if len(exact) == 1 else next(near, None))):
        return out, striker, partner
    final = (
        gone
        if gone.balls == balls
        else Batting(player=gone.player, runs=runs, balls=balls, fours=fours, sixes=sixes)
    )
    out = replace(out, player=gone.player)
    return (out, final, partner) if gone is striker else (out, striker, final)


def _dismissal(
    raw: schema.Dismissal, striker: Player, bowler: Player, players: ItemPlayers
) -> Dismissal | None:
    kind, text = plain(raw.type).lower(), plain(raw.text).replace("†", "")
    kind = _KINDS.get(kind, kind)
    if kind.startswith("retired") and kind not in ("retired out", "retired not out"):
        kind = "retired hurt"
    if raw.dismissal is False and kind not in NOT_OUT:  # the flag is false for a retirement
        return None
    credited = kind in BOWLERS_WICKETS
    # Only a bowler's wicket is surely the striker's.
    player = players.named(raw.batsman.athlete) or (striker if credited else UNKNOWN_PLAYER)
    fielder, written = players.named(raw.fielder.athlete), _FIELDER.search(text)
    fielders: tuple[str, ...] = ()
    if kind == "caught" and (" c & b " in text or (fielder and fielder.id == bowler.id)):
        kind = "caught and bowled"
    elif written:
        fielders = tuple((written[1] or written[2]).split("/"))
    elif fielder and kind in ("caught", "stumped", "run out"):
        fielders = (fielder.short,)
    return Dismissal(player, kind, bowler if credited and bowler is not UNKNOWN_PLAYER else None, fielders)
