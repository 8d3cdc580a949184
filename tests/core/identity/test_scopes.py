import pytest

from bots.wording.scopes import scope_name
from core.cricket.match import Format
from core.identity.grounds import ground_of
from core.identity.scopes import scopes_of
from core.identity.teams import make_team
from tests.past import past

WOMEN = (make_team("India", women=True), make_team("Australia", women=True))


@pytest.mark.parametrize(
    ("match", "names"),
    [
        (past(1, match_format=Format.ONE_DAY, series="ICC Cricket World Cup"), ["ODI", "World Cup"]),
        (past(1, match_format=Format.ONE_DAY, series="ICC Cricket World Cup Qualifier"), ["ODI"]),
        (past(1, teams=WOMEN, series="ICC Women's T20 World Cup"), ["women's T20I", "Women's T20 World Cup"]),
        (past(1, series="Asia Cup"), ["T20I", "T20 Asia Cup"]),
        (past(1, international=False, series="Indian Premier League"), ["IPL"]),
        (past(1, international=False), ["other T20"]),
    ],
)
def test_a_match_counts_towards_its_format_and_its_competition(match, names):
    assert [scope_name(each) for each in scopes_of(match.fixture)] == names


def test_a_renamed_ground_is_one_ground():
    old, new = past(1, venue="Feroz Shah Kotla"), past(1, venue="Arun Jaitley Stadium, Delhi")
    assert ground_of(old.fixture) == ground_of(new.fixture)


def test_grounds_that_share_a_name_are_told_apart_by_their_towns():
    live, filed = past(1, venue="County Ground, Hove"), past(1, venue="County Ground", city="Derby")
    assert [ground_of(each.fixture) for each in (live, filed)] == [
        "County Ground, Hove",
        "County Ground, Derby",
    ]
