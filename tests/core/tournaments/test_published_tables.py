"""Real seasons against their published tables."""

from datetime import date

import pytest
from msgspec.structs import replace

from benchmarks.coin_tosses import count_coin_tosses
from core.cricket.match import Phase, Status, Update
from core.identity.teams import make_team
from core.tournaments.margin import Task, margins
from core.tournaments.past import as_listed, past_table
from core.tournaments.rules import rules_of
from core.tournaments.season import counts, is_knockout
from tests.leagues import COMPETITIONS, published, real_season, washout
from tests.shared_data import needs_shared

pytestmark = [needs_shared, pytest.mark.slow]

FINAL = {
    key: rows
    for key, rows in published("tables.csv").items()
    if rows[0]["from_history"] in ("exact", "washouts missing")
}
# The BBL's is left out: it counts a match that was played after its date, and not another of the same day.
MIDSEASON = {
    key: rows for key, rows in published("tables_midseason.csv").items() if key[0] in ("IPL", "WPL", "PSL")
}


def table_of(competition, year, before=date.max):
    matches = [each for each in real_season(competition, year) if each.fixture.days[0] < before]
    return past_table(matches, rules_of(COMPETITIONS[competition][0], year))


@pytest.mark.parametrize("key", FINAL, ids=" ".join)
def test_a_final_table(key):
    competition, season, label = key
    table = table_of(competition, int(season[:4]))
    (group,) = (each for each in table.groups if each.label == label)
    for line in FINAL[key]:
        place = group.position(make_team(line["team"]).id)
        assert place, line["team"]
        row = group.rows[place - 1]
        assert row.net_run_rate == pytest.approx(float(line["nrr"]), abs=0.00051), line["team"]
        if line["from_history"] == "exact":
            ours = (place, row.played, row.won, row.lost, row.no_result, row.points)
            columns = ("position", "played", "won", "lost", "no_result", "points")
            assert ours == tuple(int(line[each]) for each in columns), line["team"]
    assert group.whole or table.missing


@pytest.mark.parametrize("key", MIDSEASON, ids=" ".join)
def test_the_rates_of_a_table_in_mid_season(key):
    competition, season, after = key
    next_day = date.fromordinal(date.fromisoformat(after).toordinal() + 1)
    (group,) = table_of(competition, int(season[:4]), next_day).groups
    ours = {row.team.id: row.net_run_rate for row in group.rows}
    for line in MIDSEASON[key]:
        team = make_team(line["team"], women=competition == "WPL")
        assert ours[team.id] == pytest.approx(float(line["nrr"]), abs=0.0011), line["team"]


@pytest.mark.parametrize(
    ("competition", "year"),
    [
        (competition, year)
        for competition, first in {"IPL": 2008, "BBL": 2011, "PSL": 2016, "WPL": 2023, "SA20": 2023}.items()
        for year in range(first, 2025 if competition == "BBL" else 2026)
    ],
)
def test_the_sides_above_the_line_are_those_that_played_off(competition, year):
    table = table_of(competition, year)
    (group,) = table.groups
    played_off = {team.id for each in table.knockouts for team in each.fixture.teams}
    assert len(played_off) == group.stage.places
    assert not group.whole or {row.team.id for row in group.rows[: group.stage.places]} == played_off


def on_the_morning(year, day, washouts):
    """The IPL's table with the washouts that the history lacks, and the matches from that day on."""
    table = table_of("IPL", year, day)
    rows = [
        replace(row, played=row.played + count, no_result=row.no_result + count, points=row.points + count)
        for row in table.groups[0].rows
        for count in [washouts.split().count(row.team.short)]
    ]
    later = (as_listed(each) for each in real_season("IPL", year) if each.fixture.days[0] >= day)
    remaining = [
        Update(each.fixture, Status(Phase.COMING)) for each in later if counts(each) and not is_knockout(each)
    ]
    return replace(
        table, groups=(replace(table.groups[0], rows=tuple(rows), remaining=tuple(remaining), whole=True),)
    )


def test_coin_tosses_give_the_times_of_indias_figures_for_2025():
    (group,) = on_the_morning(2025, date(2025, 5, 17), "").groups
    rained_off = washout(58, "Royal Challengers Bengaluru", "Kolkata Knight Riders")  # still to come that day
    group = replace(group, remaining=(*group.remaining, rained_off))
    assert len(group.remaining) == 13
    sides = {row.team.short: row.team.id for row in group.rows}
    for places, printed in {
        4: (99.7, 99.3, 90.2, 62.0, 58.2, 8.6, 2.1),
        2: (76.1, 74.7, 44.5, 15.9, 14.8, 0.1, 0.0),
    }.items():
        tossed = count_coin_tosses(group, places)
        names = ("RCB", "GT", "PBKS", "MI", "DC", "LSG", "KKR")
        assert tuple(round(100 * tossed[sides[each]].in_or_level, 1) for each in names) == printed
        assert sum(each.ties_shared for each in tossed.values()) == pytest.approx(places)


def test_rcb_had_to_hold_csk_to_200_on_18_may_2024():
    table = on_the_morning(2024, date(2024, 5, 18), "GT KKR GT SRH")
    (group,) = table.groups
    played = next(
        each for each in real_season("IPL", 2024) if each.fixture.id == group.remaining[0].fixture.id
    )
    found = margins(table, group, group.remaining[0], [played.innings[0].score])
    assert [(each.side.short, each.rival.short, each.task, each.figure) for each in found] == [
        ("RCB", "CSK", Task.HOLD_TO, 200)
    ]
