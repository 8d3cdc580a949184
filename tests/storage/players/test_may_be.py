import random

from core.cricket.match import Player, Team
from storage.players import PlayerDirectory
from storage.players.packing import shipped

DIRECTORY = PlayerDirectory()
KOHLI = "ba607b88"


def test_the_quick_test_passes_whoever_is_identified_and_not_a_stranger():
    profiles, joined = shipped().roster.profiles, 0
    for key in random.Random(1).sample(sorted(profiles), 300):
        profile, may_be = profiles[key], DIRECTORY.may_be({key})
        assert not may_be(Player("cricbuzz:1", "Zorawar Quellan", "Quellan"))
        assert may_be(Player(key, "Zorawar Quellan", "Quellan"))
        for side in profile.sides:
            team = Team(side, side, side)
            for name in (*profile.names, DIRECTORY.name_of(key, "")):
                for player in (Player("cricbuzz:1", name, name), Player("cricbuzz:1", "Cheeku", "", name)):
                    if DIRECTORY.identify(player, team) == key:
                        joined += 1
                        assert may_be(player), player
    assert joined > 300
    assert DIRECTORY.may_be({KOHLI})(Player("cricinfo:253802", "Cheeku", "Cheeku"))
