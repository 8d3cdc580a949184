import json
import time
from datetime import date
from email.utils import formatdate

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from core import __version__
from core.engine import step
from core.errors import FeedError, FeedRefused
from core.feeds import http
from core.feeds.espn import EspnFeed
from core.feeds.espn.balls import Cursor, join_pages, read_page
from core.feeds.espn.matches import read_matches
from core.feeds.espn.sheets import toss_in
from core.match import Format, Pause, Toss
from core.simulation import simulate
from core.teams import make_team
from tests.core.rig import CONTEXT
from tests.core.scripts import AUSTRALIA, INDIA, scripted
from tests.standins.espn import EspnStandIn, Game
from tests.standins.espn_shapes import Scorer

MATCH = scripted("1 1 W " + "1 " * 117, "1 " * 100)


def event(balls=3, match=MATCH):
    game = Game(match)
    game.bowl(balls)
    return game.event()


def read(*events):
    return read_matches(json.dumps({"scores": [{"events": events}]}).encode())


def item(index=2):
    scorer = Scorer(MATCH.fixture)
    return [scorer.item(each) for each in MATCH.innings[0].deliveries[: index + 1]][-1]


def delivery(raw):
    page = read_page(json.dumps({"commentary": {"items": [raw]}}).encode())
    return join_pages(read(event())[0], {1: page}, Cursor())


async def loaded(rig, balls, match=MATCH):
    game = rig.espn.add(match)
    game.bowl(balls)
    (listed,) = await rig.feed.matches()
    update = await rig.feed.balls(listed, ())
    rig.espn.requests.clear()
    return game, update


def pages(rig):
    return sorted(int(each.query["page"]) for each in rig.espn.asked("playbyplay"))


@pytest.mark.parametrize(
    ("contact", "about"),
    [("", "cricket alerts bot"), (" https://example.org/é (1)\n", "+https://example.org/%C3%A9%20%281%29")],
)
async def test_the_user_agent_is_truthful(contact, about):
    async with EspnStandIn() as espn:
        feed = EspnFeed(espn.url + "/", contact)
        assert await feed.matches(date(2027, 1, 2)) == []
        await feed.close()
    assert espn.requests[0].agent == f"wicketbot/{__version__} ({about})"
    assert espn.requests[0].query == {"dates": "20270102"}


@pytest.mark.parametrize(
    "body", [b"<html>", b"", b"{}", b"[]", b'{"scores": null}', b'{"scores": [7]}', b"\xff", b"[" * 100_000]
)
async def test_a_reply_with_no_list_is_an_error(rig, body):
    rig.espn.fail(200, body=body)
    with pytest.raises(FeedError):
        await rig.feed.matches()


@pytest.mark.parametrize("status", [302, 404, 500])
async def test_other_statuses_are_errors_but_not_refusals(rig, status):
    rig.espn.fail(status)
    with pytest.raises(FeedError, match=f"HTTP {status}") as caught:
        await rig.feed.matches()
    assert not isinstance(caught.value, FeedRefused)


@pytest.mark.parametrize(("header", "seconds"), [(None, 0), (120, 120), ("soon", 0), ("9" * 30, 86_400)])
async def test_a_refusal_says_how_long_to_wait(rig, header, seconds):
    rig.espn.fail(403, retry_after=header)
    with pytest.raises(FeedRefused) as caught:
        await rig.feed.matches()
    assert caught.value.retry_after == seconds


async def test_retry_after_may_be_a_date(rig):
    rig.espn.fail(503, retry_after=formatdate(time.time() + 7200, usegmt=True))
    with pytest.raises(FeedRefused) as caught:
        await rig.feed.matches()
    assert 3600 < caught.value.retry_after <= 7200


async def test_an_endless_reply_is_refused(rig):
    rig.espn.fail(200, body=b" " * (http.MAX_REPLY_BYTES + 1))
    with pytest.raises(FeedError, match="16 MB"):
        await rig.feed.matches()


async def test_a_silent_server_times_out(rig, monkeypatch):
    monkeypatch.setattr(http, "TIMEOUT_SECONDS", 0.01)
    rig.espn.hold()
    with pytest.raises(FeedError, match="did not answer"):
        await rig.feed.matches()


async def test_a_whole_test_loads_in_a_few_requests(rig):
    game = rig.espn.add(simulate(1, Format.MULTI_DAY))
    game.finish()
    update = await rig.feed.balls((await rig.feed.matches())[0], ())
    assert [each.sequence for each in update.deliveries] == [each.sequence for each in game.balls]
    assert pages(rig) == list(range(1, len(game.balls) // 300 + 2))


@pytest.mark.parametrize(
    ("known", "new", "asked"),
    [(40, 1, [2]), (30, 1, [1, 2]), (50, 0, [2]), (50, 1, [2, 3]), (70, 60, [3, 4, 5, 6])],
)
async def test_a_poll_reads_only_the_latest_pages(rig, known, new, asked):
    game, update = await loaded(rig, known)
    game.bowl(new)
    update = await rig.feed.balls(update, update.cursor)
    assert pages(rig) == asked
    assert [each.sequence for each in update.deliveries] == [
        each.sequence for each in game.balls[asked[0] * 25 - 25 : known + new]
    ]


async def test_a_server_with_its_own_page_size_loses_no_ball(rig):
    game, update = await loaded(rig, 60)
    rig.espn.largest_page = 10
    game.bowl(7)
    for _ in range(2):
        update = await rig.feed.balls(replace(update, deliveries=()), update.cursor)
    assert [each.sequence for each in update.deliveries] == [each.sequence for each in game.balls[40:67]]


async def test_commentary_that_shrinks_for_good_is_found_again(rig):
    game, update = await loaded(rig, 110)
    game.tamper = lambda items: items[70:]
    for _ in range(5):
        update = await rig.feed.balls(update, update.cursor)
    assert update.deliveries[-1].sequence == game.balls[109].sequence


async def test_team_sheets_have_card_names_and_live_ids(rig):
    _, update = await loaded(rig, 1)
    toss, lineups = await rig.feed.team_sheets(update)
    assert toss == Toss(INDIA, bats=True)
    opener = lineups["india"][0]
    assert (opener.id, opener.card_name) == (update.deliveries[0].batter.id, "IND Player 1")
    assert opener.id.startswith("cricinfo:")


def test_one_unreadable_match_does_not_lose_the_others():
    assert len(read({"id": "1"}, event() | {"date": "soon"}, event(), None, 7)) == 1


def test_a_fixture_with_no_teams_yet_is_left_out():
    unknown = make_team("TBA")
    assert read(event(0, replace(MATCH, fixture=replace(MATCH.fixture, teams=(unknown, unknown))))) == []


@pytest.mark.parametrize(
    ("description", "pause"),
    [
        ("Live", None),
        ("Match delayed by rain", Pause.RAIN),
        ("Match delayed by a wet outfield", Pause.WET_OUTFIELD),
        ("Bad Light", Pause.BAD_LIGHT),
        ("TEA", Pause.TEA),
        ("Innings break", Pause.INNINGS_BREAK),
        ("Strategic Timeout", Pause.DRINKS),
        ("Bahrain team held up", Pause.DELAY),
    ],
)
def test_any_description_but_live_is_a_pause(description, pause):
    raw = event()
    raw["status"]["type"]["description"] = description
    assert read(raw)[0].status.pause is pause


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("98 (15.5/17 ov, target 180)", (180, 102)),
        ("160/7 (20 ov, target 176)", (176, 0)),
        ("23/0 (2.4/18.3 ov)", (0, 111)),
        ("23/0 (16/85 balls, target 90)", (90, 85)),
        ("247/3", (0, 0)),
    ],
)
def test_the_terms_come_from_the_scores_text(text, terms):
    raw = event()
    raw["competitions"][0]["competitors"][0]["score"] = text
    (score,) = read(raw)[0].scores
    assert (score.target, score.ball_limit) == terms


def test_a_chase_not_yet_begun_takes_its_target_from_the_summary():
    chase = read(event(120))[0].scores[-1]
    assert (chase.innings, chase.team, chase.target) == (2, AUSTRALIA, 120)


@pytest.mark.parametrize(("card", "shape"), [("Women T20", Format.T20), ("List A", Format.ONE_DAY)])
def test_a_blank_event_type_falls_back_on_the_class(card, shape):
    raw = event()
    raw["competitions"][0]["class"] = {"eventType": "", "generalClassCard": card}
    fixture = read(raw)[0].fixture
    assert (fixture.format, fixture.women) == (shape, "Women" in card)


@pytest.mark.parametrize(
    ("text", "winner", "bats"),
    [
        ("IND Women won toss & batted", 0, True),
        ("India A Women won the toss and elected to bowl", 1, False),
        ("India Women , elected to field first", 0, False),
        ("Women won toss & batted", None, None),
        ("India Women won by 5 wkts", None, None),
    ],
)
def test_the_toss_names_one_side_or_none(text, winner, bats):
    teams = (make_team("India Women", short="IND-W"), make_team("India A Women", short="INA-W"))
    toss = toss_in(text, replace(MATCH.fixture, teams=teams, women=True))
    assert toss == (None if winner is None else Toss(teams[winner], bats))


def test_a_no_ball_with_byes_is_summed_from_its_extras():
    raw = item(0)
    raw["batsman"]["runs"], raw["scoreValue"] = 0, 1
    raw["over"] |= {"noBall": 1, "byes": 4}
    (ball,) = delivery(raw).deliveries
    assert (ball.runs, ball.legal) == (5, False)


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        ("caught", "A Opener c sub (O&#39;Fielder) b Bowler 4", ("caught", ("sub (O'Fielder)",), True)),
        ("leg before wicket", "A Opener lbw b Bowler 4", ("lbw", (), True)),
        ("run out", "A Opener run out (Cover/&dagger;Keeper) 4", ("run out", ("Cover", "Keeper"), False)),
        ("run out", "A Opener run out 5 (5m 4b 1x4 0x6)", ("run out", (), False)),
        ("retired not out (hurt)", "", ("retired hurt", (), False)),
        ("retired out", "", ("retired out", (), False)),
    ],
)
def test_dismissals_are_put_in_cricsheets_words(kind, text, expected):
    raw = item()
    raw["dismissal"] |= {"type": kind, "text": text}
    (out,) = delivery(raw).deliveries[0].dismissals
    assert (out.kind, out.fielders, out.bowler is not None) == expected


def places(value):
    for key in range(len(value)) if isinstance(value, list) else value:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def test_a_null_is_read_as_a_missing_key():
    for index in range(len(list(places(item())))):
        nulled, missing = item(), item()
        (parent, key), (other, _) = list(places(nulled))[index], list(places(missing))[index]
        parent[key] = None
        del other[key]
        assert delivery(nulled) == delivery(missing)


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(
    st.booleans(),
    st.integers(0, 500),
    st.sampled_from([None, "", "x", "7", -1, 0, 1e300, 10**30, [], {}, True]),
)
def test_any_value_anywhere_is_read_or_is_a_feed_error(in_list, index, value):
    raw = event(130) if in_list else item()
    spots = list(places(raw))
    parent, key = spots[index % len(spots)]
    parent[key] = value
    try:
        updates = read(raw) if in_list else [delivery(raw)]
    except FeedError as error:
        assert "cannot be read" in str(error)
    else:
        assert [step(CONTEXT, None, each)[0].fixture for each in updates] == [
            each.fixture for each in updates
        ]
