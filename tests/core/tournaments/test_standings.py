from itertools import combinations
from random import Random

import pytest
from msgspec.structs import replace

from core.cricket.match import Format, Phase, Status, Update
from core.tournaments.rules import Bonus, Points, rules_fitting, rules_of
from core.tournaments.run_rate import RunRates
from core.tournaments.season import DayList, Season, as_in_play
from core.tournaments.series import series_scores
from core.tournaments.standings import live_table, played_before
from core.tournaments.table import Group, TableRow, plays_in, ranked, with_result
from tests.leagues import coming, result, row, side, washout

NAMES = "ABCDEF"


def published(counted, names=NAMES, name=""):
    rows = [TableRow(team=side(each), rates=RunRates(), net_run_rate=0.0) for each in names]
    for match in counted:
        rows = [
            with_result(each, match, Points()) if plays_in(each.team.id, match) else each for each in rows
        ]
    return Group(name=name, rows=ranked(rows, wins_first=True))


def season(matches, *groups):
    days = tuple(sorted({each.fixture.start.date() for each in matches}))
    read = dict.fromkeys(days, DayList(1, ()))
    return Season(league="1", calendar=days, days_read=read, matches=tuple(matches), standings=groups)


def round_robin(seed, over):
    random, pairs = Random(seed), list(combinations(NAMES, 2))
    random.shuffle(pairs)
    ends = (lambda *it: result(*it, by=random.randint(1, 90)),) * 4 + (washout,)
    return [
        (random.choice(ends) if number < over else coming)(number + 1, *random.sample(pair, 2))
        for number, pair in enumerate(pairs)
    ]


def lines(group):
    return {replace(each, provisional=False) for each in group.rows}


@pytest.mark.parametrize("seed", range(20))
def test_each_result_counts_once_however_far_the_standings_lag_or_a_chat_is_behind(seed):
    matches = round_robin(seed, 12)
    for counted in range(13):
        known = season(matches, published(matches[:counted]))
        table = live_table(known, {})
        assert lines(table.groups[0]) == lines(published(matches[:12]))
        assert table.added == tuple(matches[counted:12])
        assert table.groups[0].whole
        (behind,) = live_table(known, {}, {"11", "12"}).groups
        assert [each.played for each in behind.rows] == [
            sum(plays_in(each.team.id, it) for it in matches[:10]) for each in behind.rows
        ]
        assert len(behind.remaining) == 5


def test_a_result_is_added_though_the_earlier_ones_are_not_listed():
    earlier, later = (
        round_robin(1, 12),
        result(13, *(each.short for each in round_robin(1, 12)[12].fixture.teams)),
    )
    standings = published(earlier[:12])
    marks = played_before(live_table(season(earlier[12:], standings), {}), {})
    assert live_table(season([later, *earlier[13:]], standings), marks).added == (later,)
    assert live_table(season([later, *earlier[13:]], published([*earlier[:12], later])), marks).added == ()


def test_standings_that_are_ahead_of_the_list_leave_the_match_out_of_those_to_come():
    matches = round_robin(2, 12)
    known = season([*matches[:11], as_in_play(matches[11]), *matches[12:]], published(matches[:12]))
    table = live_table(known, {})
    assert (len(table.groups[0].remaining), table.groups[0].whole, table.spoils) == (3, True, False)
    assert live_table(known, {}, {"12"}).spoils


def test_docked_points_and_the_published_order_stand():
    rows = (row("A", 2, 1, lead=-5), row("B", 2, 1, lead=50), row("C", 2, 1, points=3), row("D", 0, 3))
    table = live_table(season([coming(9, "A", "B")], Group(rows=rows)), {})
    assert (table.groups[0].rows, table.points) == (rows, Points())


def test_a_match_that_never_counted_does_not_double_a_later_washout():
    matches = [washout(1, "A", "B"), result(2, "A", "B"), washout(3, "A", "C")]
    table = live_table(season(matches, published(matches[1:])), {})
    assert lines(table.groups[0]) == lines(published(matches[1:]))


def test_a_postponed_match_and_a_tie_before_its_super_over_earn_nothing():
    matches = [washout(1, "A", "B", "Match postponed"), washout(2, "C", "D", "Match tied")]
    (group,) = live_table(season(matches, published([])), {}).groups
    assert not any(each.points for each in group.rows)
    assert [each.fixture.id for each in group.remaining] == ["2"]


def test_part_of_a_fixture_list_is_not_taken_for_the_season():
    assert not live_table(season(round_robin(1, 5)[:-1], published([])), {}).groups[0].whole
    ten = "ABCDEFGHIJ"
    once_each = [coming(n, *pair) for n, pair in enumerate(combinations(ten, 2))]
    assert not live_table(season(once_each, published([], ten)), {}).groups[0].whole  # the IPL has 14 each


def test_last_seasons_standings_are_not_added_to():
    ten = "ABCDEFGHIJ"
    fixtures = [coming(n, *pair) for n, pair in enumerate([*combinations(ten, 2)] * 2)]
    assert live_table(season(fixtures, Group(rows=tuple(row(each, 7, 7) for each in ten))), {}) is None


def test_points_are_read_off_the_standings_and_where_they_cannot_be_nothing_is_added():
    matches = [result(1, "A", "B"), result(2, "A", "C")]
    four = Group(rows=(row("A", 1, points=4), row("C"), row("B", 0, 1)))
    assert live_table(season(matches, four), {}).groups[0].rows[0].points == 8
    table = live_table(season(matches, replace(four, rows=(row("A", 1, points=17), *four.rows[1:]))), {})
    assert (table.points, table.left_out, table.groups[0].rows[0].points) == (None, (matches[1],), 17)


def test_a_second_round_counts_only_its_own_matches():
    first, again = result(1, "A", "B", group="A"), result(2, "B", "A", stage="Super Eights", group="1")
    groups = published([], "ABEF", "Super Eights, Group 1"), published([first], "ABCD", "Group A")
    table = live_table(season([first, again], *groups), {})
    assert [(each.rows[0].team.short, each.rows[0].played) for each in table.groups] == [("A", 1), ("B", 1)]


def test_rules_go_by_season():
    assert rules_of("ipl", 2007) is rules_of("county-championship", 2026) is None
    assert [rules_of("bbl", year).stages[0].places for year in (2018, 2019, 2023)] == [4, 5, 4]
    assert [rules_of("bbl", year).points.bonus for year in (2021, 2022)] == [Bonus.HALFWAY_LEAD, None]
    assert rules_of("world-cup", 2027) is rules_fitting("world-cup", 2027, [3]) is None
    assert rules_fitting("champions-trophy", 2029, [4, 4]).stages[0].places == 2


def test_a_tour_has_a_score_for_each_format():
    odi = {"format": Format.ONE_DAY}
    drawn = Update(coming(1, "A", "B", format=Format.MULTI_DAY).fixture, Status(Phase.OVER, "Match drawn"))
    matches = [drawn, result(1, "B", "A", **odi), result(2, "B", "A", **odi), coming(3, "A", "B", **odi)]
    tests, odis = series_scores(matches, all_known=True)
    assert (tests.wins, tests.left, tests.decided) == ((0, 0), 0, False)
    assert (odis.teams[0].short, odis.wins, odis.left, odis.decided) == ("B", (2, 0), 1, True)
    (partial,) = series_scores(matches[2:], all_known=False)
    assert (partial.missing, partial.left, partial.decided) == (1, None, False)
