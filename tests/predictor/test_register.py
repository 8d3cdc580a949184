from datetime import date

import pytest

from core.cricket.match import Player
from core.identity.teams import make_team
from predictor.digest import digest
from predictor.ratings.register import Register
from tests.past import AUSTRALIA, INDIA, past
from tests.predictor.positions import shipped

CLUB = make_team("Mumbai Indians")


def live(name, card_name=""):
    return Player("cricinfo:1", name, name.split()[-1], card_name)


def found(player, team):
    key = shipped().people.identify(player, team)
    return key and next(each.name for each in shipped().people.search(player.short) if each.id == key)


@pytest.mark.parametrize(
    ("player", "team", "name"),
    [
        (live("Virat Kohli", "V Kohli"), INDIA, "V Kohli"),
        (live("Virat Kohli"), INDIA, "V Kohli"),
        (live("Steven Smith"), AUSTRALIA, "SPD Smith"),
        (live("Shubman Gill"), INDIA, "Shubman Gill"),
        (live("Pat Cummins", "PJ Cummins"), CLUB, "PJ Cummins"),
        (live("Rahmanullah Gurbaz", "Rahmanullah Gurbaz"), make_team("Afghanistan"), "Rahmanullah Gurbaz"),
        (live("Smriti Mandhana", "S Mandhana"), make_team("India Women"), "S Mandhana"),
    ],
)
def test_a_live_player_is_joined_to_history(player, team, name):
    assert found(player, team) == name


@pytest.mark.parametrize(
    ("player", "team"),
    [
        (live("Opener 1", "Opener 1"), INDIA),
        (live("Virat Kohli", "V Kohli"), AUSTRALIA),
        (live("Virat Kohli", "VZ Kohli"), AUSTRALIA),
        (live("Virat Kohli", "V Kohli"), make_team("Mumbai Indians Women")),
        (Player("0000abcd", "V Kohli", "Kohli", "V Kohli"), INDIA),
    ],
)
def test_a_debutant_is_not_taken_for_a_namesake(player, team):
    assert shipped().people.identify(player, team) is None


def test_two_of_one_name_in_a_side_are_left_in_doubt():
    match, register = digest(past(0, date(2020, 1, 1))), Register()
    match.lineups = {INDIA.id: (Player("a", "A Opener", "Opener"), Player("b", "A Opener (2)", "Opener"))}
    register.learn(match)
    assert register.identify(live("An Opener", "A Opener"), INDIA) is None


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Kohli", "V Kohli"),
        ("  virat   KHOLI ", "V Kohli"),
        ("v. kohli", "V Kohli"),
        ("rohit sharma", "RG Sharma"),
        ("ab de villiers", "AB de Villiers"),
        ("babar", "Babar Azam"),
        ("bumra", "JJ Bumrah"),
    ],
)
def test_a_search_puts_the_likeliest_first(typed, name):
    assert shipped().people.search(typed)[0].name == name


def test_a_player_is_known_for_their_country():
    assert shipped().people.search("MS Dhoni")[0].team == "India"


@pytest.mark.parametrize("typed", ["", "?!", "xyzzyqq", "z" * 100_000])
def test_nonsense_finds_nobody(typed):
    assert shipped().people.search(typed) == []
