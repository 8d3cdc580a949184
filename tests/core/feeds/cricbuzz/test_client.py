from datetime import UTC, datetime, timedelta

import pytest
from msgspec import json

from core.errors import FeedError, FeedRefused
from core.feeds.cricbuzz import client
from core.match import Format, Pause
from core.simulation import simulate
from tests.standins.cricbuzz_shapes import entry

T20 = simulate(1, Format.T20)
BALLS = [ball for innings in T20.innings for ball in innings.deliveries]


async def under_way(api, balls, match=T20):
    game = api.server.add(match)
    game.bowl(balls)
    return game, (await api.feed.matches())[0]


def play(balls):
    return [
        (b.sequence, b.balls, b.runs, b.bat_runs, b.target, b.ball_limit, len(b.dismissals)) for b in balls
    ]


async def test_a_first_read_pages_back_through_both_innings(api):
    _, listed = await under_way(api, 130)
    first, second = (await api.feed.balls(listed, ())).deliveries, BALLS[:130]
    assert play(first) == play(second)


async def test_a_later_read_costs_one_request_and_gives_a_few_balls_again(api):
    game, listed = await under_way(api, 40)
    cursor = (await api.feed.balls(listed, ())).cursor
    api.server.requests.clear()
    game.bowl(3)
    assert play((await api.feed.balls(listed, cursor)).deliveries) == play(BALLS[28:43])
    assert len(api.server.requests) == 1


async def test_more_new_balls_than_a_page_holds_leave_no_hole(api):
    game, listed = await under_way(api, 20)
    cursor = (await api.feed.balls(listed, ())).cursor
    game.bowl(45)
    assert play((await api.feed.balls(listed, cursor)).deliveries) == play(BALLS[8:65])


async def test_a_long_match_is_taken_up_from_a_ball_that_states_the_total(api):
    _, listed = await under_way(api, 900, simulate(5, Format.MULTI_DAY))
    first = (await api.feed.balls(listed, ())).deliveries[0]
    assert first.stated.runs and len(api.server.requests) == 2 + client.MAX_PAGES


async def test_a_reply_from_an_older_cache_is_ignored(api):
    game, listed = await under_way(api, 20)
    update = await api.feed.balls(listed, ())
    game.bowled = 15
    again = await api.feed.balls(listed, update.cursor)
    assert (again.scores, again.deliveries[-1]) == (update.scores, update.deliveries[-1])


async def test_a_ball_entered_twice_and_a_blank_twin_count_once(api):
    game, listed = await under_way(api, 3)

    def twins(reply):
        if reply["comwrapper"]:
            latest = reply["comwrapper"][0]["commentary"]
            blank = entry(1, " to , no run", overnum=latest["overnum"])
            for later, twin in enumerate((latest, blank), 1):
                reply["comwrapper"].insert(
                    0, {"commentary": twin | {"timestamp": latest["timestamp"] + later}}
                )
        return reply

    game.tamper = twins
    assert play((await api.feed.balls(listed, ())).deliveries) == play(BALLS[:3])


async def test_the_target_and_length_of_a_chase_are_read_from_the_text_between_innings(api):
    _, listed = await under_way(api, len(T20.innings[0].deliveries))
    chase = listed.scores[-1]
    assert (chase.innings, chase.target, chase.ball_limit) == (2, T20.innings[1].score.target, 120)


@pytest.mark.parametrize(
    ("state", "pause"),
    [("Rain", Pause.RAIN), ("Wet Outfield", Pause.WET_OUTFIELD), ("Bees", Pause.DELAY), ("Toss", None)],
)
async def test_any_state_but_play_is_a_pause(api, state, pause):
    api.server.add(T20).pause(state)
    assert (await api.feed.matches())[0].status.pause is pause


async def test_a_week_of_fixtures_costs_one_request(api):
    today = datetime.fromtimestamp(api.clock.now(), UTC)
    api.server.add(T20, start=today + timedelta(2))
    days = [len(await api.feed.matches(today.date() + timedelta(n))) for n in range(7)]
    assert (days, api.server.requests) == ([0, 0, 1, 0, 0, 0, 0], ["/matches/v1/upcoming"])


async def test_a_match_that_cannot_be_read_spoils_no_other(api):
    matches = [{"matchInfo": {"matchId": "x"}}, api.server.add(T20).listing()]
    groups = [{"seriesMatches": [{"seriesAdWrapper": {"matches": matches}}]}]
    api.server.canned["/matches/v1/live"] = json.encode({"typeMatches": groups})
    assert len(await api.feed.matches()) == 1


@pytest.mark.parametrize("body", [b"<html>", b"[", b"[]", b"\xff", b'{"message": "Endpoint is disabled"}'])
async def test_a_reply_that_is_no_list_is_a_feed_error(api, body):
    api.server.canned["/matches/v1/live"] = body
    with pytest.raises(FeedError, match="Cricbuzz"):
        await api.feed.matches()


async def test_a_limit_on_each_second_slows_the_requests_and_fails_none(api, monkeypatch):
    monkeypatch.setattr(client, "SLOW_SECONDS", 0)
    api.server.add(T20)
    api.server.fail(429, "You have exceeded the rate limit per second for your plan", times=1)
    assert (len(await api.feed.matches()), api.notices) == (1, [])


async def test_the_gateways_own_monthly_limit_stops_the_requests(api):
    api.server.fail(429, "You have exceeded the MONTHLY quota for Requests on your current plan")
    with pytest.raises(FeedRefused):
        await api.feed.matches()
    api.clock.time += 1800
    with pytest.raises(FeedError):
        await api.feed.matches()
    assert len(api.server.requests) == 1
    assert api.notices == ["Cricbuzz says that the plan's monthly quota is used up"]


async def test_a_batter_whose_middle_name_comes_and_goes_is_one_player(api):
    game, listed = await under_way(api, 1)
    for batter in game.steps[0].batters:
        batter["name"] = batter["name"].replace(" ", " Middle ")
    cursor = (await api.feed.balls(listed, ())).cursor
    game.bowl()
    balls = (await api.feed.balls(listed, cursor)).deliveries
    assert len({player.id for ball in balls for player in (ball.batter, ball.non_striker)}) == 2
