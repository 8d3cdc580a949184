import time
from datetime import date
from email.utils import formatdate

import pytest
from msgspec.structs import replace

from core import __version__
from core.cricket.match import Format, Toss
from core.errors import FeedError, FeedRefused
from core.feeds import http
from core.feeds.espn import EspnFeed
from core.feeds.reply_notes import ReplyNotes
from core.simulation.match import simulate
from tests.core.scripts import INDIA, scripted
from tests.standins.espn import EspnStandIn

MATCH = scripted("1 1 W " + "1 " * 117, "1 " * 100)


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


@pytest.mark.parametrize(
    ("header", "seconds"),
    [(None, 0), (120, 120), ("soon", 0), ("9" * 30, 86_400), (f"1 Jan 2030 {10**400}:00 GMT", 0)],
)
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


@pytest.mark.parametrize("size", [10, 25, 50, 1000])
async def test_a_server_that_ignores_the_limit_and_hides_its_page_size_is_kept_up_with(rig, size):
    game, update = await loaded(rig, 1)
    whole = game.commentary
    game.commentary = lambda page, _: {"commentary": whole(page, size)["commentary"] | {"pageSize": None}}
    behind = 0
    for _ in range(100):
        (ball,) = game.bowl()
        update = await rig.feed.balls(replace(update, deliveries=()), update.cursor)
        behind += ball.sequence not in [each.sequence for each in update.deliveries]
    assert behind <= 2


@pytest.mark.parametrize("others", ["the same", "empty"])
async def test_commentary_of_which_only_the_last_page_can_be_had_is_followed_from_there(rig, others):
    game = rig.espn.add(MATCH)
    whole, empty = game.commentary, {"commentary": {"pageSize": 25, "pageCount": 3}}
    game.commentary = lambda page, _: whole(3, 25) if page == 3 or others == "the same" else empty
    game.bowl(65)
    update = await rig.feed.balls((await rig.feed.matches())[0], ())
    game.bowl()
    update = await rig.feed.balls(update, update.cursor)
    assert [each.sequence for each in update.deliveries] == [each.sequence for each in game.balls[50:66]]


async def test_one_unreadable_ball_does_not_bar_the_way_to_later_ones(rig):
    game, update = await loaded(rig, 10)
    game.tamper = lambda items: [*items[:4], items[4] | {"scoreValue": -1}, *items[5:]]
    (ball,) = game.bowl()
    update = await rig.feed.balls(update, update.cursor)
    assert update.deliveries[-1].sequence == ball.sequence


async def test_a_page_of_unreadable_balls_names_the_field(rig):
    game, update = await loaded(rig, 10)
    game.tamper = lambda items: [each | {"over": "first"} for each in items]
    await rig.feed.balls(update, update.cursor, notes := ReplyNotes())
    assert {each.text for each in notes.faults} == {"commentary.items[].over is of the wrong type"}


async def test_commentary_that_shrinks_for_good_is_found_again(rig):
    game, update = await loaded(rig, 110)
    game.tamper = lambda items: items[70:]
    for _ in range(5):
        update = await rig.feed.balls(update, update.cursor)
    assert update.deliveries[-1].sequence == game.balls[109].sequence


async def test_lineups_have_card_names_and_live_ids(rig):
    _, update = await loaded(rig, 1)
    toss, lineups = await rig.feed.lineups(update)
    assert toss == Toss(INDIA, bats=True)
    opener = lineups["india"][0]
    assert (opener.id, opener.card_name) == (update.deliveries[0].batter.id, "IND Player 1")
    assert opener.id.startswith("cricinfo:")
