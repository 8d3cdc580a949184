from itertools import product
from random import Random

import pytest

from core.cricket.match import Closure, Score
from core.tournaments.margin import Task, margins
from core.tournaments.proof import Verdict, verdicts, wins_to_be_sure
from core.tournaments.rules import Bonus, Points
from tests.leagues import league, row, side


def settled(table):
    return {team.upper(): str(each) for team, each in verdicts(table, table.groups[0]).items()}


def by_trying_everything(table):
    (group,), points = table.groups, table.points
    wins = {
        None: [(0, 0)],
        Bonus.RUN_RATE: [(0, 0), (1, 0)],
        Bonus.HALFWAY_LEAD: [(1, 0), (0, 1), (0.5, 0.5)],
    }
    ends = [((points.win + ours, 1), (theirs, 0)) for ours, theirs in wins[points.bonus]]
    ends += [*(each[::-1] for each in ends), ((points.shared, 0),) * 2]
    ids = [each.team.id for each in group.rows]
    idle = {each for each in ids if not group.left_for(each)}
    can_miss, can_make = set(), set()
    for results in product(ends, repeat=len(group.remaining)):
        merit = {each.team.id: [each.points, each.won * table.wins_first] for each in group.rows}
        for match, gains in zip(group.remaining, results, strict=True):
            for team, (gained, won) in zip(match.fixture.teams, gains, strict=True):
                merit[team.id] = [merit[team.id][0] + gained, merit[team.id][1] + won * table.wins_first]
        for us in ids:
            level = [each for each in ids if each != us and merit[each] == merit[us]]
            known = [each for each in level if {us, each} <= idle]
            above = sum(merit[each] > merit[us] for each in ids)
            above += sum(ids.index(each) < ids.index(us) for each in known)
            can_make |= {us} if above < group.stage.places else set()
            can_miss |= {us} if above + len(level) - len(known) >= group.stage.places else set()
    return dict.fromkeys(set(ids) - can_miss, Verdict.THROUGH) | dict.fromkeys(
        set(ids) - can_make, Verdict.OUT
    )


@pytest.mark.parametrize("points", [Points(), Points(4, 2, Bonus.RUN_RATE), Points(3, 2, Bonus.HALFWAY_LEAD)])
def test_it_says_just_what_trying_every_result_says(points):
    random, claims = Random(1), 0
    for _ in range(60):
        rows = []
        for name in "ABCDE":
            won, shared = random.randint(0, 4), random.randint(0, 2)
            earned = won * points.win + shared * points.shared
            rows.append(row(name, won, 5 - won, shared, random.randint(-50, 50), points=earned))
        fixtures = " ".join(
            "-".join(random.sample("ABCDE", 2)) for _ in range(random.randint(0, 3 if points.bonus else 5))
        )
        table = league(rows, fixtures, random.randint(1, 3), points=points, wins_first=random.random() < 0.5)
        expected = by_trying_everything(table)
        assert verdicts(table, table.groups[0]) == expected, table
        claims += len(expected)
    assert claims > 60


def test_rivals_who_must_play_each_other_cannot_both_catch_up():
    assert settled(league([row("A", 3), row("B", 2), row("C", 2), row("D")], "B-C")) == {
        "A": "through",
        "D": "out",
    }


def test_a_washout_can_lift_two_rivals_at_once():
    rows = [row("A", 2, 0, 1), row("B", 2), row("C", 2), row("D")]
    assert "A" not in settled(league(rows, "B-C"))


def test_no_lead_in_net_run_rate_is_proof_while_a_side_has_a_match_left():
    assert settled(league([row("A", 3, lead=400), row("B", 2, lead=-400)], "B-A", places=1)) == {}


def test_the_wins_that_make_sure():
    table = league([row("A", 2), row("B", 2), row("C", 1), row("D")], "A-C A-D B-D B-C")
    assert wins_to_be_sure(table, table.groups[0], "a") == 2
    assert wins_to_be_sure(table, table.groups[0], "d") is None


def margins_in(rows, batting, fixtures="A-B", places=1):
    table = league(rows, fixtures, places)
    first = Score(innings=1, team=side(batting), runs=180, balls=120, closure=Closure.COMPLETE)
    found = margins(table, table.groups[0], table.groups[0].remaining[0], [first])
    return [(each.side.short, each.rival.short, each.task, each.figure) for each in found]


def test_the_margin_to_overtake_the_opponent():
    rows = [row("A", 2, 2), row("B", 3, 1, lead=31), row("C", 0, 4)]
    assert margins_in(rows, "A") == [("A", "B", Task.HOLD_TO, 164)]  # 16 runs make a swing of 32
    assert margins_in(rows, "B") == [("A", "B", Task.WIN_WITHIN, 109)]


def test_the_margin_of_a_defeat_against_a_side_that_has_finished():
    rows = [row("A", 3, 1, lead=30), row("B", 0, 4), row("C", 3, 2)]
    assert ("A", "C", Task.REACH, 151) in margins_in(rows, "B")


def test_no_margin_is_given_where_no_place_hangs_on_it_or_more_is_to_come():
    rows = [row("A", 2, 2), row("B", 3, 1, lead=31), row("C", 0, 4)]
    assert margins_in(rows, "A", places=2) == []
    assert margins_in(rows, "A", "A-B B-C") == []
