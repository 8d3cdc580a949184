from datetime import UTC, datetime, timedelta

import pytest
from msgspec import json

from core.cricket.match import Format, Pause
from core.errors import FeedError, FeedRefused
from core.feeds.cricbuzz import client
from core.simulation.match import simulate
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
    assert (len(await api.feed.matches()), any(api.notices)) == (1, False)


async def test_the_gateways_own_monthly_limit_stops_the_requests(api):
    api.server.fail(429, "You have exceeded the MONTHLY quota for Requests on your current plan")
    with pytest.raises(FeedRefused):
        await api.feed.matches()
    api.clock.time += 1800
    with pytest.raises(FeedError):
        await api.feed.matches()
    assert len(api.server.requests) == 1
    assert set(api.notices) == {"Cricbuzz says that the plan's monthly quota is used up"}


async def test_a_batter_whose_middle_name_comes_and_goes_is_one_player(api):
    game, listed = await under_way(api, 1)
    for batter in game.steps[0].batters:
        batter["name"] = batter["name"].replace(" ", " Middle ")
    cursor = (await api.feed.balls(listed, ())).cursor
    game.bowl()
    balls = (await api.feed.balls(listed, cursor)).deliveries
    assert len({player.id for ball in balls for player in (ball.batter, ball.non_striker)}) == 2


@pytest.mark.parametrize("stamp", [lambda seconds: seconds * 1000, lambda seconds: seconds + 10**9])
async def test_one_reply_with_an_odd_stamp_does_not_freeze_the_match(api, stamp):
    game, listed = await under_way(api, 5)
    game.tamper = lambda reply: reply | {"responselastupdated": stamp(reply["responselastupdated"])}
    cursor = (await api.feed.balls(listed, ())).cursor
    game.tamper = None
    game.bowl(2)
    assert play((await api.feed.balls(listed, cursor)).deliveries) == play(BALLS[:7])


async def test_an_unreadable_entry_or_a_blank_number_holds_up_no_ball(api):
    game, listed = await under_way(api, 5)
    note = {"commentary": entry(1, "A note", overnum="soon")}
    game.tamper = lambda reply: (
        reply | {"comwrapper": [note, *reply["comwrapper"]], "miniscore": reply["miniscore"] | {"target": ""}}
    )
    assert play((await api.feed.balls(listed, ())).deliveries) == play(BALLS[:5])


async def test_commentary_that_is_mostly_unreadable_is_a_feed_error(api):
    game, listed = await under_way(api, 5)
    game.tamper = lambda reply: reply | {"comwrapper": [{"commentary": {"overnum": "soon"}}] * 5}
    with pytest.raises(FeedError, match="cannot be read"):
        await api.feed.balls(listed, ())


@pytest.mark.parametrize(("series", "balls"), [("Desert T10", 60), ("Harbour Sixes", 36), ("Big Cup", 120)])
async def test_a_shorter_game_listed_as_a_t20_is_known_by_its_series(api, series, balls):
    api.server.add(T20, series=series).bowl(3)
    (listed,) = await api.feed.matches()
    assert (await api.feed.balls(listed, ())).deliveries[-1].ball_limit == balls


async def test_the_winner_of_the_toss_has_not_won_an_abandoned_match(api):
    match = api.server.add(T20).listing()
    match["matchInfo"] |= {"state": "Abandon", "status": f"{T20.fixture.teams[0].name} won the toss"}
    groups = [{"seriesMatches": [{"seriesAdWrapper": {"matches": [match]}}]}]
    api.server.canned["/matches/v1/live"] = json.encode({"typeMatches": groups})
    assert (await api.feed.matches())[0].status.winner is None


@pytest.mark.parametrize(
    "damage",
    [
        {"startDate": "9999-12-31T23:59Z"},
        {"startDate": "0"},
        {"startDate": "9" * 30},
        {"team1": {"teamName": "-"}},
    ],
)
async def test_a_match_with_a_placeholder_for_its_start_or_a_side_is_left_out(api, damage):
    good, bad = (api.server.add(T20).listing() for _ in range(2))
    bad["matchInfo"] |= damage
    groups = [{"seriesMatches": [{"seriesAdWrapper": {"matches": [bad, good]}}]}]
    api.server.canned["/matches/v1/live"] = json.encode({"typeMatches": groups})
    assert len(await api.feed.matches()) == 1


async def test_a_reply_of_too_many_values_is_refused_before_it_is_decoded(api):
    api.server.canned["/matches/v1/live"] = b'{"typeMatches": [' + b"{}," * 600_000 + b"{}]}"
    with pytest.raises(FeedError, match="500,000 values"):
        await api.feed.matches()


async def test_openers_whom_the_first_note_names_by_surname_are_one_player_each(api):
    game = api.server.add(T20)
    surnames = (each.name.split()[-1] for each in (BALLS[0].batter, BALLS[0].non_striker))
    game.steps[0].before[:] = [entry(1, "B0$", " and ".join(surnames) + " are at the crease.")]
    cursor, batters = (), set()
    for _ in range(6):
        game.bowl(2)
        update = await api.feed.balls((await api.feed.matches())[0], cursor)
        cursor = update.cursor
        batters |= {each for ball in update.deliveries for each in (ball.batter, ball.non_striker)}
    assert len(batters) == len({each for ball in BALLS[:12] for each in (ball.batter, ball.non_striker)})
