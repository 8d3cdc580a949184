"""Real replies, decoded."""

import json
from collections import Counter
from datetime import UTC, datetime

from core.cricket.match import Closure, Fixture, Format, Pause, Phase, Status, Update, sequence_of
from core.feeds.cricbuzz import schema
from core.feeds.cricbuzz.ball_text import read_ball
from core.feeds.cricbuzz.matches import read_matches
from core.identity.teams import make_team
from tests.core.feeds.failover.real_match import captured_entries, keyed
from tests.shared_data import SHARED, needs_shared

pytestmark = needs_shared
CAPTURES = SHARED / "feeds/cricbuzz/captures"


def listed():
    matches = read_matches((CAPTURES / "typeMatches_LIVE_2026-08-13.json").read_bytes())
    return {each.fixture.id: each for each in matches}


def lines(update):
    return [(each.team.id, each.runs, each.wickets, each.balls, each.closure) for each in update.scores]


def test_the_list_gives_all_of_its_matches():
    phases = Counter(each.status.phase for each in listed().values())
    assert phases == {Phase.OVER: 13, Phase.COMING: 12, Phase.LIVE: 5}


def test_a_listed_test_has_its_day_its_break_and_both_innings():
    test = listed()["cb148316"]
    assert (test.fixture.format, test.fixture.international) == (Format.MULTI_DAY, True)
    assert (test.status.pause, test.status.day) == (Pause.STUMPS, 1)
    assert lines(test) == [("australia", 198, 10, 318, Closure.ALL_OUT), ("bangladesh", 96, 1, 144, None)]


def test_a_listed_hundred_counts_in_balls_and_names_its_winner():
    match = listed()["cb145335"]
    assert (match.fixture.women, match.fixture.international) == (True, False)
    assert [each.balls for each in match.scores] == [100, 99]
    assert match.status.winner == match.fixture.teams[0]


def test_a_winner_is_found_under_a_sponsors_name():
    assert listed()["cb166913"].status.winner.name == "Madurai Panthers"


def test_a_listed_first_innings_gives_the_toss():
    toss = listed()["cb166923"].toss
    assert (toss.winner.name, toss.bats) == ("Nellai Royal Kings", False)


async def test_the_keyed_commentary_gives_balls_figures_and_status_but_not_its_advert(api):
    body = (CAPTURES / "rapidapi_comm_170703_test_LIVE-tea-rain_2026-11-12.json").read_bytes()
    api.server.canned["/mcenter/v1/170703/comm"] = body
    teams = (make_team("Pakistan"), make_team("Sri Lanka"))
    fixture = Fixture(id="cb170703", teams=teams, format=Format.MULTI_DAY, start=datetime.now(UTC))
    update = await api.feed.balls(Update(fixture, Status(Phase.LIVE)), (sequence_of(3, 21, 1), 0))

    assert (update.status.pause, update.status.day, update.toss.winner.id) == (Pause.TEA, 4, "sri-lanka")
    assert lines(update) == [
        ("pakistan", 434, 9, 639, Closure.DECLARED),
        ("sri-lanka", 446, 10, 704, Closure.ALL_OUT),
        ("pakistan", 57, 1, 128, None),
    ]
    four, single = update.deliveries
    assert (four.balls, four.bat_runs, four.boundary, four.non_striker.name) == (127, 4, True, "Azan Awais")
    stated = single.stated
    assert (stated.runs, stated.batter.runs, stated.non_striker.runs, stated.bowler.balls) == (57, 24, 22, 44)
    assert json.loads(body)["partnersstrip"]["partnername"].split()[0] not in repr(update)


def test_the_words_of_every_captured_ball_give_the_runs_that_its_numbers_do():
    entries = [*captured_entries(1), *captured_entries(2)]
    read = [(raw, read_ball(schema.convert(keyed(raw), schema.Entry), Format.T20)) for raw in entries]
    balls = [(raw, ball) for raw, ball in read if ball]
    assert len(balls) == 253
    for raw, ball in balls:
        assert ball.bat_runs == raw["legalRuns"]
        assert ball.bat_runs + ball.wides + ball.no_balls + ball.byes + ball.leg_byes == raw["totalRuns"]
        assert bool(ball.out and ball.out.figures) == ("WICKET" in raw["event"])
