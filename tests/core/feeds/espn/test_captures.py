"""Every real reply on file, through the decoders."""

import json
from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from core.cricket.match import Batting, Closure, Fixture, Format, Pause, Phase, Score, Status, Update
from core.engine.facts.play import Wicket
from core.engine.step import step
from core.feeds.espn.balls import Cursor, join_pages, read_page
from core.feeds.espn.inspection import check_commentary, check_summary
from core.feeds.espn.lineups import read_lineups
from core.feeds.espn.matches import read_matches
from core.feeds.reply_notes import ReplyNotes
from core.identity.teams import make_team
from tests.core.rig import CONTEXT, of
from tests.shared_data import SHARED, needs_shared, real_match

pytestmark = needs_shared
CAPTURES = SHARED / "feeds" / "espn" / "captures"


def captures(pattern):
    return [pytest.param(each.read_bytes(), id=each.name) for each in sorted(CAPTURES.glob(pattern))]


def capture(pattern):
    return next(CAPTURES.glob(pattern)).read_bytes()


def listed(match_id):
    everything = (each for path in CAPTURES.glob("score*") for each in read_matches(path.read_bytes()))
    return next(each for each in everything if each.fixture.id == str(match_id))


def between(*names):
    teams = tuple(map(make_team, names))
    fixture = Fixture(
        id="1", teams=teams, format=Format.T20, start=datetime.now(UTC), women="Women" in names[0]
    )
    return Update(
        fixture, Status(Phase.LIVE), tuple(Score(innings=n, team=team) for n, team in enumerate(teams, 1))
    )


def balls(body, match):
    page = read_page(body)
    return join_pages(match, {page.page_index: page}, Cursor())


@pytest.mark.parametrize("body", captures("score*"))
def test_every_listed_match_is_read(body):
    raw = json.loads(body)
    events = [each for group in raw.get("scores", [raw]) for each in group["events"]]
    matches = read_matches(body)
    assert [each.fixture.id for each in matches] == [each["id"] for each in events]
    for each in matches:
        assert [score.innings for score in each.scores] == list(range(1, len(each.scores) + 1))
        assert bool(each.scores) == (each.status.phase is not Phase.COMING)
        assert bool(each.status.winner) == (each.status.phase is Phase.OVER and "won" in each.status.summary)


@pytest.mark.parametrize("body", captures("summary*"))
def test_every_team_sheet_is_read(body):
    rosters = json.loads(body)["rosters"]
    _, lineups = read_lineups(body, between(*(each["team"]["displayName"] for each in rosters)).fixture)
    expected = [[f"cricinfo:{each['athlete']['id']}" for each in side["roster"]] for side in rosters]
    assert [[each.id for each in side] for side in lineups.values()] == [each for each in expected if each]


@pytest.mark.parametrize("body", captures("playbyplay*"))
def test_every_ball_is_read(body):
    items = json.loads(body)["commentary"]["items"]
    deliveries = balls(body, between("One", "Another")).deliveries
    assert [each.runs for each in deliveries] == [each["scoreValue"] for each in items]


def test_a_live_chase_is_read_whole():
    match = listed(1529233)
    fixture, (india, west_indies) = match.fixture, match.fixture.teams
    assert (india.id, west_indies.short, fixture.format) == ("india", "WI", Format.T20)
    assert (fixture.title, fixture.series_id, fixture.city) == ("4th T20I", "24289", "Hyderabad")
    assert (fixture.start, fixture.international) == (datetime(2026, 10, 14, 13, 30, tzinfo=UTC), True)
    assert match.scores == (
        Score(innings=1, team=west_indies, runs=247, wickets=3, balls=120, closure=Closure.COMPLETE),
        Score(innings=2, team=india, runs=97, wickets=3, balls=50, target=248, ball_limit=120),
    )


def test_a_live_wicket_has_its_own_figures():
    _, events = step(CONTEXT, None, balls(capture("playbyplay_t20i*"), listed(1529233)))
    wicket = of(events, Wicket)[-1]
    out = wicket.fact.dismissal
    assert (out.kind, out.fielders, out.bowler.short) == ("caught", ("Andrew",), "Springer")
    assert wicket.fact.batting == Batting(player=out.player, runs=16, balls=11, fours=2, sixes=0)
    assert wicket.score == listed(1529233).scores[-1]


def test_the_toss_is_read_from_the_list():
    toss = listed(1551869).toss
    assert (toss.winner.name, toss.bats) == ("Knights", False)


def test_multi_day_statuses_are_read():
    assert (listed(1544871).status.pause, listed(1544871).status.day) == (Pause.STUMPS, 2)
    assert listed(1513359).status.summary == "Sussex won by an innings and 98 runs"
    follow_on = listed(1513358).scores
    assert (follow_on[1].team, [each.target for each in follow_on]) == (follow_on[2].team, [0, 0, 0, 215])


def test_womens_sides_are_their_own():
    fixture = listed(1490682).fixture
    assert fixture.women
    assert [each.id for each in fixture.teams] == ["india-women", "pakistan-women"]


def test_a_summary_agrees_with_cricsheet():
    match = real_match(1381212)
    toss, lineups = read_lineups(capture("summary_test*"), match.fixture)
    assert (toss.winner.id, toss.bats) == (match.toss.winner.id, match.toss.bats)
    names = [
        {each.card_name for side in sheet.values() for each in side} for sheet in (lineups, match.lineups)
    ]
    assert len(names[0] & names[1]) >= 20


@pytest.mark.parametrize("page", [1, 3])
def test_a_tests_balls_agree_with_cricsheet(page):
    match = real_match(1031439)
    read = balls(capture(f"playbyplay_test*page{page}*"), Update(match.fixture, match.result)).deliveries

    def plain(ball):
        return ball.sequence, ball.balls, ball.bat_runs, ball.runs, ball.boundary, len(ball.dismissals)

    assert list(map(plain, read)) == list(map(plain, match.innings[0].deliveries[page * 25 - 25 : page * 25]))


def test_a_whole_match_with_no_running_figures_is_summed():
    update = balls(capture("playbyplay_t20_*"), between("Galle Gallants", "Colombo Kaps"))
    state, events = step(CONTEXT, None, replace(update, scores=()))
    assert [(each.wickets, each.balls) for each in state.card] == [(6, 120), (10, 118)]
    wickets = [each.fact for each in of(events, Wicket)]
    assert [(each.batting.runs, each.batting.balls) for each in wickets[:6]] == [
        (4, 2), (28, 16), (20, 21), (2, 3), (43, 29), (58, 37),
    ]  # fmt: skip
    assert [(each.dismissal.kind, each.dismissal.fielders) for each in wickets[3:5]] == [
        ("caught and bowled", ()),
        ("stumped", ("Samarawickrama",)),
    ]
    assert wickets[-1].dismissal.player.name == "Ripon Mondol"


@pytest.mark.parametrize("body", captures("score*"))
def test_no_real_list_has_a_fault(body):
    listed = read_matches(body, notes := ReplyNotes())
    assert all(each.fixture.format_known for each in listed)
    assert (notes.faults, notes.incomplete) == (set(), False)


@pytest.mark.parametrize("body", captures("playbyplay_test*") + captures("playbyplay*LIVE*"))
def test_no_real_page_of_balls_has_a_fault(body):
    sides = {item["team"]["displayName"] for item in json.loads(body)["commentary"]["items"]}
    update = join_pages(
        between(*sides, "Another side"), {1: replace(read_page(body), page_index=1)}, Cursor()
    )
    checks = check_commentary([body], update)
    assert "balls" in checks
    assert ReplyNotes(checks=checks).faults == set()


@pytest.mark.parametrize("body", captures("summary*"))
def test_no_real_summary_has_a_fault(body):
    assert check_summary(body, has_toss=True, has_begun=True).faults == set()


def test_the_player_of_the_match_is_read_and_the_player_of_the_series_is_not():
    assert [each.name for each in listed(1535465).status.players_of_match] == ["Virat Kohli"]
