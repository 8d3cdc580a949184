"""Past seasons whose rules are not known."""

import random
from itertools import combinations

import pytest

from core.cricket.played import PlayedInnings, PlayedMatch
from core.tournaments.past import SECOND_ROUND, past_table
from tests.leagues import result


def groups_of(pairs):
    played = [
        PlayedMatch(
            fixture=each.fixture,
            toss=None,
            lineups={},
            innings=tuple(PlayedInnings(score, ()) for score in each.scores),
            result=each.status,
        )
        for each in (result(number, *pair) for number, pair in enumerate(pairs, 1))
    ]
    return [
        (group.name, {row.team.name: row.played for row in group.rows})
        for group in past_table(played, None).groups
    ]


@pytest.mark.parametrize("second_round", ["AD BE AB DE AE BD", "AB DE AD BE AE BD"])
def test_a_second_round_that_the_files_do_not_name_has_its_own_table(second_round):
    found = groups_of(f"AB DE AC DF BC EF {second_round}".split())
    assert found == [
        ("", dict.fromkeys("ABC", 2)),
        ("", dict.fromkeys("DEF", 2)),
        (SECOND_ROUND, dict.fromkeys("ABDE", 3)),
    ]


@pytest.mark.parametrize("sides", ["ABCD", "ABCDEF", "ABCDEFGH"])
def test_a_league_is_one_table_in_whatever_order_it_was_played(sides):
    pairs = list(combinations(sides, 2))
    for seed in range(30):
        random.Random(seed).shuffle(pairs)
        assert groups_of(pairs) == [("", dict.fromkeys(sides, len(sides) - 1))]
