import pytest

from core.cricket.match import Player
from core.identity.player_matcher import PlayerMatcher

SHEET = (
    *("Kusal Mendis", "Kamindu Mendis", "Milan Rathnayaka", "Malsha Tharupathi", "Sachindu Colombage"),
    *("Thomas Rogers", "Mohammed Shami", "Mohammed Siraj", "KL Rahul", "Rahul Tripathi", "Opener 1"),
)


def player(source, name):
    return Player(f"{source}:{name}", name, name)


def joined(known, name, *, picked):
    matcher, newcomer = PlayerMatcher(), player("cricbuzz", name)
    matcher.enrol((player("cricinfo", each) for each in known), picked=picked)
    matcher.enrol([newcomer])
    return None if matcher.first_seen(newcomer) is newcomer else matcher.first_seen(newcomer).name


@pytest.mark.parametrize(
    ("spelt", "meant"),
    [
        ("Kamindu Mendis", "Kamindu Mendis"),
        ("Milan Priyanath Rathnayake", "Milan Rathnayaka"),
        ("M Tharupathi", "Malsha Tharupathi"),
        ("Colombage", "Sachindu Colombage"),
        ("Sachindu", "Sachindu Colombage"),
        ("Tom Rogers", "Thomas Rogers"),
        ("Mohammad Shami", "Mohammed Shami"),
        ("Rahul", "KL Rahul"),
        ("K Mendis", None),
        ("Mohammad Nabi", None),
        ("Opener 10", None),
        ("", None),
    ],
)
def test_a_name_is_joined_to_the_one_player_whom_it_fits(spelt, meant):
    assert joined(SHEET, spelt, picked=True) == meant


def test_a_shared_surname_and_initial_are_too_little_without_a_team_sheet():
    assert joined(["Kusal Mendis"], "Kamindu Mendis", picked=False) is None


def test_the_surest_name_takes_its_player_first_and_leaves_the_other():
    matcher, vague = PlayerMatcher(), player("cricbuzz", "K Mendis")
    matcher.enrol(player("cricinfo", each) for each in SHEET)
    matcher.enrol([vague, player("cricbuzz", "Kusal Mendis")])
    assert matcher.first_seen(vague).name == "Kamindu Mendis"


def test_two_players_of_one_source_are_never_merged():
    matcher = PlayerMatcher()
    matcher.enrol([player("cricbuzz", "Rahul")])
    matcher.enrol([player("cricbuzz", "Rahul Tripathi")])
    assert len(matcher.members) == 2
