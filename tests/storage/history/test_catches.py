"""A dismissal names its fielder, and the history has to tell who that is."""

import json

import pytest

from core.cricket.match import Dismissal, Player
from core.importers.cricsheet.reader import read_match
from storage.history.catches import _catcher, catches_in
from storage.history.match_rows import scorecard
from tests.past import past
from tests.standins.cricsheet import cricsheet_file

SIDE = ROHIT, ISHANT, KOHLI = [
    Player(f"cricinfo:{number}", name, name.split()[-1])
    for number, name in enumerate(("Rohit Sharma", "Ishant Sharma", "Virat Kohli"))
]


@pytest.mark.parametrize(
    ("kind", "fielders", "catcher"),
    [
        ("caught", ("Kohli",), KOHLI),
        ("caught", ("R Sharma",), ROHIT),
        ("caught", ("Ishant",), ISHANT),
        ("caught", ("Rohit Sharma",), ROHIT),
        ("caught", ("Sharma",), None),
        ("caught", ("sub (Kohli)",), None),
        ("caught", (), None),
        ("caught and bowled", (), ISHANT),
        ("stumped", ("Kohli",), None),
        ("run out", ("Kohli",), None),
    ],
)
def test_a_catch_goes_to_the_one_player_whom_the_name_fits(kind, fielders, catcher):
    assert _catcher(Dismissal(Player("b", "Batter", "Batter"), kind, ISHANT, fielders), SIDE) == catcher


def test_cricsheets_namesakes_keep_their_own_catches():
    file = cricsheet_file(past(1))
    raw = json.loads(file.content)
    first = raw["innings"][0]
    (fielding,) = (side for team, side in raw["info"]["players"].items() if team != first["team"])
    fielding += ["AB Namesake", "AC Namesake"]
    wickets = [it for over in first["overs"] for ball in over["deliveries"] for it in ball["wickets"]]
    for each in wickets:
        each.update(kind="caught", fielders=[{"name": "AC Namesake"}])
    match = read_match(file._replace(content=json.dumps(raw).encode()))
    innings = scorecard(match)[0]
    caught = catches_in(innings, match.lineups[match.fixture.opponent(innings.team).id])
    assert {each.name: count for each, count in caught.items()} == {"AC Namesake": len(wickets)}
