import json
from contextlib import asynccontextmanager
from datetime import date

import pytest

from core.feeds.espn.matches import read_matches
from core.feeds.espn.series import ChangedShape, EspnSeries, read_calendar, read_standings
from core.tournaments.proof import Verdict, verdicts
from core.tournaments.season import RECENT, DayList, Season
from core.tournaments.standings import live_table
from tests.shared_data import SHARED, needs_shared
from tests.standins.espn_series import SeriesStandIn

ESPN = SHARED / "feeds" / "espn"


@asynccontextmanager
async def opened(url):
    feed = EspnSeries(url)
    yield feed
    await feed.close()


def captured(league, scoreboard):
    calendar = json.loads((ESPN / "series" / f"league_calendar_{league}_2026-06-15.trimmed.json").read_text())
    days = read_calendar(json.dumps({"leagues": [calendar]}).encode())
    matches = read_matches((ESPN / "captures" / f"scoreboard_{league}_{scoreboard}.events.json").read_bytes())
    season = Season(
        league=league,
        calendar=days,
        days_read=dict.fromkeys(days, DayList(1, ())),
        matches=tuple(sorted(matches, key=lambda each: each.fixture.start)),
        standings=read_standings(
            (ESPN / "series" / f"standings_{league}_2026-06-15.trimmed.json").read_bytes()
        ),
    )
    return season, live_table(season, {})


@needs_shared
def test_a_finished_league():
    season, table = captured("8048", "ipl_post")
    (group,) = table.groups
    assert (season.first_day, len(group.rows), table.added, len(table.knockouts)) == (
        date(2026, 3, 28),
        10,
        (),
        4,
    )
    assert all(each.rates and each.played == 14 for each in group.rows)
    through = [team for team, each in verdicts(table, group).items() if each is Verdict.THROUGH]
    assert through == [each.team.id for each in group.rows if each.qualified]


@needs_shared
def test_two_groups_of_women():
    _, table = captured("8634", "wt20i_pre_and_post")
    assert [(len(each.rows), len(each.results), each.stage.places) for each in table.groups] == [
        (6, 3, 2)
    ] * 2
    assert not table.added
    assert not any(each.whole for each in table.groups)  # the capture has one fixture of those to come


@needs_shared
def test_a_championship_with_draws_and_bonus_points():
    _, table = captured("8052", "firstclass_LIVE_and_post")
    (group,) = table.groups
    assert (table.points, table.rules, len(group.rows)) == (None, None, 10)
    assert any(each.drawn for each in group.rows)
    assert all(each.net_run_rate is None for each in group.rows)


def standings(**changes):
    stats = {
        "matchesPlayed": 7,
        "matchesWon": 4,
        "matchesLost": 3,
        "matchPoints": 8,
        "netrr": "-0.5",
    } | changes
    entry = {
        "team": {"displayName": "Mumbai Indians"},
        "stats": [{"name": k, "displayValue": v} for k, v in stats.items()],
    }
    return json.dumps({"children": [{"standings": {"entries": [entry]}}]}).encode()


def test_a_figure_may_be_text_with_a_star():
    (row,) = read_standings(standings(matchPoints="7*"))[0].rows
    assert (row.points, row.net_run_rate, row.rates) == (7, -0.5, None)


@pytest.mark.parametrize(
    "body",
    [
        standings(matchPoints="n/a"),
        standings(matchesWon=9),
        standings(matchesPlayed="1e999"),
        standings(matchesWon=True),
        standings(matchesWon=3.5),
        standings().replace(b'"stats": [', b'"stats": [null, '),
        standings(matchesLost=2, **{"": 1}),
        standings(matchesLost=2, noresult="-"),
        standings().replace(b'"entries": [', b'"entries": [null, '),
        standings().replace(b'"children": [', b'"children": [null, '),
        b'{"children": [{"table": []}]}',
        b'{"children": [{"standings": {"entries": [{"stats": {}}]}}]}',
        b"[1",
    ],
)
def test_standings_of_another_shape_are_refused_whole(body):
    with pytest.raises(ChangedShape):
        read_standings(body)


def test_a_blank_column_is_nought_if_the_others_explain_every_match():
    (row,) = read_standings(standings(noresult="-", qualified="Y"))[0].rows
    assert (row.no_result, row.qualified) == (0, True)


def test_a_leader_whose_rank_is_lost_is_not_put_last():
    lines = (
        standings(matchPoints=6, rank=2),
        standings(rank="-").replace(b"Mumbai Indians", b"Punjab Kings"),
    )
    entries = [json.loads(each)["children"][0]["standings"]["entries"][0] for each in lines]
    (group,) = read_standings(json.dumps({"children": [{"standings": {"entries": entries}}]}).encode())
    assert [each.points for each in group.rows] == [8, 6]


@pytest.mark.parametrize("days", [["0001-01-01"], ["9999-12-31"], ["2026-04-01", "2199-12-31"]])
def test_a_calendar_with_a_placeholder_for_a_day_is_refused(days):
    with pytest.raises(ChangedShape, match="no season"):
        read_calendar(json.dumps({"leagues": [{"calendar": days}]}).encode())


async def test_the_standings_have_a_base_of_their_own():
    espn = SeriesStandIn()
    espn.routes = ("/apis/v2/sports/cricket/{league}/{what:standings}",)
    async with espn, opened(espn.url.replace("/cricket", "/apis/site/v2/sports/cricket")) as feed:
        espn.last_week()
        assert len((await feed.standings("8048"))[0].rows) == 6


@pytest.mark.parametrize(
    ("league", "blank"),
    [
        ("8048", b'{"events": [{}]}'),
        ("8048", b'{"events": [null]}'),
        (RECENT, b'{"scores": [{"events": [{}]}]}'),
    ],
)
async def test_a_day_with_a_blank_match_is_asked_for_again(league, blank):
    async with SeriesStandIn() as espn, opened(espn.url) as feed:
        first = espn.last_week()[1]
        espn.fail(200, times=1, body=blank)
        assert [each.fixture.id for each in await feed.day(league, first.match.fixture.start.date())] == [
            first.id
        ]
