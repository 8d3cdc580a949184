"""From pages of ESPN's commentary to a run of deliveries with no hole in it."""

import re
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from msgspec import Raw
from msgspec.structs import replace

from core.cricket.match import (
    BOWLERS_WICKETS,
    Batting,
    Bowling,
    Delivery,
    Dismissal,
    Format,
    Player,
    Stated,
    Team,
    Update,
    innings_of,
    sequence_of,
)
from core.errors import FeedError
from core.feeds.decoding import balls_in, plain, side_named
from core.feeds.espn import commentary_schema as schema
from core.feeds.espn.schema import Athlete, decode

PAGE_SIZE = 25
FIRST_PAGE_SIZE = 300
_PLACEHOLDER = "999999999999999"
_MOST_INNINGS = 20
_BOUNDARIES = ("3", "4")
_KINDS = {"leg before wicket": "lbw", "retired not out (hurt)": "retired hurt", "": "out"}
_FIELDER = re.compile(r" (?:c|st) (.+?) b | run out \((.+?)\) \d")

Page = schema.Page[schema.Item]

_player = lru_cache(maxsize=2048)(Athlete.player)
_side = lru_cache(maxsize=256)(side_named)


class Cursor(NamedTuple):
    """How far a match's commentary has been read."""

    items: int = 0  # how many of the commentary's items have been read
    page_size: int = PAGE_SIZE
    sequence: int = 0  # of the latest ball read

    @property
    def size_to_ask(self) -> int:
        return self.page_size if self.items else FIRST_PAGE_SIZE


def read_page(body: bytes) -> Page:
    """An item that cannot be read is left blank, or it would bar the way to all later balls."""
    with suppress(FeedError):
        return decode(body, schema.PlayByPlay[schema.Item]).commentary
    page = decode(body, schema.PlayByPlay[Raw]).commentary
    items, problems = [], []
    for raw in page.items:
        try:
            items.append(decode(raw, schema.Item))
        except FeedError as error:
            items.append(schema.Item())
            problems.append(error)
    if len(problems) > max(len(items) // 2, 1):
        raise problems[0]
    return Page(tuple(items), page.count, page.page_index, page.page_size, page.page_count)


def _page_size(page: Page, number: int, asked: int) -> int:
    """The size that the server used, which need not be the one asked for, and may be left unsaid."""
    if page.page_size:
        return page.page_size
    if page.items and number < page.page_count:
        return len(page.items)
    if page.count and page.page_count and -(-page.count // asked) != page.page_count:
        return -(-page.count // page.page_count)
    return max(asked, len(page.items))


def join_pages(listed: Update, pages: dict[int, Page], cursor: Cursor) -> Update:
    """`listed` with the balls of those pages, which were read on from `cursor`."""
    pages = {page.page_index or number: page for number, page in pages.items()}
    # With no balls yet, any will do to start from.
    first = min((number for number, page in pages.items() if cursor.items or page.items), default=min(pages))
    size = _page_size(pages[first], first, cursor.size_to_ask)
    if first > 1 and size != cursor.page_size:  # these are not the pages that were meant
        return replace(listed, cursor=tuple(cursor._replace(page_size=size)))

    items: list[schema.Item] = []
    for number in range(first, first + len(pages)):
        page = pages.get(number, Page())
        items += page.items
        if len(page.items) < size:  # if a later page has balls, this one is stale and lacks some between
            break
    by_sequence = {ball.sequence: ball for item in items if (ball := _delivery(item, listed))}
    balls = _unbroken([by_sequence[each] for each in sorted(by_sequence)], cursor.sequence)

    # A shorter answer is most often a stale one, so the cursor goes back no more than a page at a time.
    read = (first - 1) * size + len(items) if balls else 0
    read = max(read, cursor.items - cursor.page_size, min(cursor.items, 1))
    latest = max(cursor.sequence, balls[-1].sequence if balls else 0)
    moved = Cursor(read, size if cursor.items else min(size, PAGE_SIZE), latest)
    return replace(listed, deliveries=balls, cursor=tuple(moved) if read else ())


def _unbroken(balls: list[Delivery], known: int) -> tuple[Delivery, ...]:
    """An old item can be repeated on a later page, where it would seem that the balls between were gone."""
    start = 0
    for index, (before, ball) in enumerate(pairwise(balls), 1):
        bowled = before.balls if before.innings == ball.innings else 0
        if ball.sequence <= known and ball.balls > bowled + 2:
            start = index
    return tuple(balls[start:])


def _delivery(item: schema.Item, listed: Update) -> Delivery | None:
    over, innings, match_format = item.over, item.innings, listed.fixture.format
    is_greeting = not (item.short_text or over.overs) or str(item.id) == _PLACEHOLDER
    if is_greeting or not (over.number and item.period):
        return None
    numbered = 0 < innings_of(item.sequence) <= _MOST_INNINGS
    sequence = item.sequence if numbered else sequence_of(item.period, over.number - 1, over.ball)
    if innings_of(sequence) != item.period:  # it could carry the match into the wrong innings
        return None
    batter, bowler = _player(item.batsman.athlete), _player(item.bowler.athlete)
    team = _batting_side(item, listed)
    if not (batter and bowler and team):
        return None
    partner = _player(item.other_batsman.athlete)
    extras = over.wide + over.no_ball + over.byes + over.leg_byes
    counted = innings.balls if match_format is Format.HUNDRED else None
    figures, timed = item.bowler, match_format is Format.MULTI_DAY
    return Delivery(
        sequence=sequence,
        innings=item.period,
        team=team,
        balls=balls_in(over.overs, match_format.balls_per_over) if counted is None else counted,
        batter=batter,
        non_striker=partner,
        bowler=bowler,
        bat_runs=max(item.score_value - extras, 0) if item.batsman.runs is None else item.batsman.runs,
        target=innings.target,
        ball_limit=innings.ball_limit
        or min(balls_in(over.limit, match_format.balls_per_over), match_format.ball_limit),
        boundary=str(item.play_type.id) in _BOUNDARIES,
        wides=over.wide,
        no_balls=over.no_ball,
        byes=over.byes,
        leg_byes=over.leg_byes,
        day=innings.day if timed else 0,
        session=innings.session if timed else 0,
        dismissals=_dismissals(item.dismissal, batter, bowler) if item.dismissal.dismissal else (),
        stated=Stated(
            runs=innings.runs,
            wickets=innings.wickets,
            batter=_batting(batter, item.batsman),
            non_striker=_batting(partner, item.other_batsman),
            bowler=None
            if figures.conceded is None
            else Bowling(player=bowler, balls=figures.balls, runs=figures.conceded, wickets=figures.wickets),
        ),
    )


def _batting_side(item: schema.Item, listed: Update) -> Team | None:
    named = _side(listed.fixture, item.team.title)
    return named or next((each.team for each in listed.scores if each.innings == item.period), None)


def _batting(player: Player | None, raw: schema.Batsman) -> Batting | None:
    if player is None or raw.total_runs is None:
        return None
    return Batting(player=player, runs=raw.total_runs, balls=raw.faced, fours=raw.fours, sixes=raw.sixes)


def _dismissals(raw: schema.Dismissal, striker: Player, bowler: Player) -> tuple[Dismissal, ...]:
    kind, text = plain(raw.type).lower(), plain(raw.text).replace("†", "")
    kind = _KINDS.get(kind, kind)
    if kind.startswith("retired") and kind not in ("retired out", "retired not out"):
        kind = "retired hurt"
    credited = kind in BOWLERS_WICKETS
    # Only a bowler's wicket is surely the striker's. Any other that names nobody is left to the total.
    player = _player(raw.batsman.athlete) or (striker if credited else None)
    if not player:
        return ()
    fielder, written = _player(raw.fielder.athlete), _FIELDER.search(text)
    fielders: tuple[str, ...] = ()
    if kind == "caught" and (" c & b " in text or (fielder and fielder.id == bowler.id)):
        kind = "caught and bowled"
    elif written:
        fielders = tuple((written[1] or written[2]).split("/"))
    elif fielder and kind in ("caught", "stumped", "run out"):
        fielders = (fielder.short,)
    return (Dismissal(player, kind, bowler if credited else None, fielders),)
