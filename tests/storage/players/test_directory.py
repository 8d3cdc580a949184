import lzma
import sqlite3
from contextlib import closing
from datetime import date
from weakref import ref

import pytest
from msgspec.structs import replace

from core.cricket.match import Player
from core.identity.teams import make_team
from storage.history import History
from storage.players import PlayerDirectory
from storage.players.build import build
from storage.players.name_join import NameJoin
from storage.players.packing import SHIPPED, shipped
from storage.players.roster import Roster
from storage.players.snapshot import Snapshot
from tests.past import AUSTRALIA, INDIA, OTHERS, load, past
from tests.shared_data import SHARED, needs_shared

DIRECTORY = PlayerDirectory()
KOHLI, ROHIT = "ba607b88", "740742ef"
CLUB = make_team("Mumbai Indians")


def live(name, card_name=""):
    return Player("cricinfo:1", name, name.split()[-1], card_name)


def found(player, team):
    return shipped().roster.profiles[DIRECTORY.identify(player, team)].name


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
    ],
)
def test_a_debutant_is_not_taken_for_a_namesake(player, team):
    assert DIRECTORY.identify(player, team) is None


def test_a_register_id_is_never_overruled_by_a_name():
    assert DIRECTORY.identify(Player("0000abcd", "V Kohli", "Kohli", "V Kohli"), INDIA) == "0000abcd"


def test_a_new_install_knows_players_by_their_cricinfo_ids_whatever_the_feed_calls_them():
    assert DIRECTORY.identify(Player("cricinfo:253802", "Cheeku", "Cheeku"), AUSTRALIA) == KOHLI
    assert DIRECTORY.person("cricbuzz:253802") is None


def test_a_running_bot_goes_by_the_register_that_another_process_downloads(home):
    with closing(History(home)) as bot, closing(History(home)) as sync:
        assert bot.players.identify(live("Virat Kohli"), INDIA) == KOHLI
        sync.players.load_people(f"identifier,key_cricinfo\n{ROHIT},1\n".encode())
        assert bot.players.identify(live("Virat Kohli"), INDIA) == ROHIT


def test_two_of_one_name_in_a_side_are_left_in_doubt():
    roster, twins = Roster(), (Player("a", "A Opener", "Opener"), Player("b", "A Opener (2)", "Opener"))
    roster.count(replace(past(0), lineups={INDIA.id: twins}))
    assert NameJoin(Snapshot(roster, Roster())).find(live("An Opener", "A Opener"), INDIA) is None


@pytest.mark.parametrize("day", [date(2010, 1, 1), date(2031, 1, 1)])
def test_a_player_in_an_imported_match_is_found_whatever_its_date(home, day):
    with closing(History(home)) as bot, closing(History(home)) as importer:
        assert not bot.players.search("Seamer 9")
        for _ in range(2):
            load(importer, *(past(seed, day, teams=OTHERS) for seed in range(3)))
        assert bot.players.search("Seamer 9")[0].matches == 3


def test_a_history_from_before_the_directory_teaches_it_on_opening(home):
    with closing(History(home)) as history:
        load(history, past(0, teams=OTHERS))
    with closing(sqlite3.connect(home / "history.db")) as db, db:
        db.execute("DELETE FROM rosters")
    with closing(History(home)) as history:
        assert history.players.search("Seamer 9")


def test_a_new_team_sheet_keeps_the_index_and_frees_what_it_replaces_at_once():
    players = PlayerDirectory()
    assert players.find("kohli").sure
    earlier, index = ref(players._snapshot()), players._snapshot().index
    players.meet(past(0).fixture, {INDIA.id: (Player("cricinfo:99999991", "Zorawar Quellan", "Quellan"),)})
    assert players.find("zorawar quellan").sure
    assert earlier() is None
    assert players._snapshot().index is index


def test_a_debutant_is_known_by_the_feeds_name_and_keeps_it_once_registered(home):
    match, debutant = past(0), Player("cricinfo:99999991", "Zorawar Quellan", "Quellan", "ZS Quellan")
    with closing(History(home)) as history:
        players = history.players
        assert not players.find("Zorawar").people
        players.meet(match.fixture, {INDIA.id: (debutant,)})
        found = players.find("zorawar quellan")
        assert found.sure and (found.people[0].id, found.people[0].team) == (debutant.id, "India")
        players.load_people(b"identifier,name,key_cricinfo\n0000abcd,ZS Quellan,99999991\n")
        assert [(each.id, each.name) for each in players.find("Zorawar").people] == [
            ("0000abcd", debutant.name)
        ]


@pytest.mark.parametrize("name", ["Wanindu Hasaranga", "Rahmat Shah"])
def test_a_feed_with_no_usable_ids_is_joined_by_the_names_that_fans_know(name):
    (person, *_), player = DIRECTORY.find(name).people, Player("cricbuzz:1", name, name)
    assert DIRECTORY.identify(player, make_team(person.team)) == person.id


def test_the_shipped_file_is_small():
    assert SHIPPED.stat().st_size < 700_000


@needs_shared
@pytest.mark.slow
def test_the_shipped_file_is_what_its_command_builds():
    history = SHARED / "history"
    register = (history / "register" / name for name in ("people.csv", "names.csv"))
    assert lzma.decompress(build(*register, sorted(history.glob("*.zip")))) == lzma.decompress(
        SHIPPED.read_bytes()
    )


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
    assert DIRECTORY.search(typed)[0].card_name == name


def test_a_player_is_known_for_their_country():
    assert DIRECTORY.search("MS Dhoni")[0].team == "India"


@pytest.mark.parametrize("typed", ["", "?!", "xyzzyqq", "z" * 100_000])
def test_nonsense_finds_nobody(typed):
    assert DIRECTORY.search(typed) == []
