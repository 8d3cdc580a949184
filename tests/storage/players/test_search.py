"""Names as fans type them. The cases are model-written."""

import random

import pytest

from core.identity.players import Fit, Gap
from core.identity.teams import make_team
from storage.players import PlayerDirectory
from storage.players.card_names import split, words_of
from storage.players.packing import shipped
from storage.players.spelling import is_short_form, likeness
from storage.players.well_known import listed
from tests.shared_data import SHARED, needs_shared

DIRECTORY = PlayerDirectory()
SHARED_NICKNAMES = ("Polly",)
STARS = {
    "Lasith Malinga": ("Lasith Malinga", "malinga", "SL Malinga"),
    "Ross Taylor": ("Ross Taylor", "LRPL Taylor"),
    "Wanindu Hasaranga": ("Hasaranga", "Wanindu"),
    "Suryakumar Yadav": ("Suryakumar", "SKY", "surya kumar yadav"),
    "Shreyas Iyer": ("Shreyas", "iyer"),
    "Ravindra Jadeja": ("Jaddu", "Sir Jadeja", "Ravi Jadeja"),
    "Virat Kohli": ("Virat", "kholi", "  virat   KHOLI ", "v. kohli", "King Kohli", "viratkohli"),
    "Rohit Sharma": ("Rohit", "Rohit S", "Hitman", "hit man", "Rohit Gurunath Sharma"),
    "MS Dhoni": ("Thala", "MSD", "M.S. Dhoni", "Dhoni MS", "Mahendra Singh Dhoni"),
    "Varun Chakravarthy": ("Varun Chakravarthy", "Varun Chakravarty"),
    "Chamari Athapaththu": ("Chamari Athapaththu", "Chamari Atapattu", "Chamari"),
    "Mohammed Shami": ("Mohd Shami", "Muhammad Shami"),
    "Quinton de Kock": ("de kock", "dekock", "QDK"),
    "Nat Sciver-Brunt": ("Sciver", "natalie sciver brunt"),
    "Mitchell Starc": ("Mitch Starc", "Stark"),
    "Rahul Dravid": ("The Wall", "dravid"),
    "Shubman Gill": ("Shubham Gill", "S Gill"),
    "Stafanie Taylor": ("Stephanie Taylor",),
    "Mohit Sharma": ("Mohit Sharma",),
    "Craig Overton": ("Craig Overton",),
    "James Anderson": ("Anderson", "Jimmy Anderson"),
    "Sune Luus": ("Suné Luus",),
}


def taken(typed, **options):
    found = DIRECTORY.find(typed, **options)
    return found.people[0] if found.sure else None


@pytest.mark.parametrize(("typed", "name"), [(each, name) for name, forms in STARS.items() for each in forms])
def test_a_star_is_taken_at_once(typed, name):
    assert taken(typed).name == name


@pytest.mark.parametrize(
    "typed",
    [
        "Khan",
        "Akmal",
        "Atapattu",
        "Vijay Kohli",
        "Rohan Sharma",
        "Sachin Sharma",
        "Joe Smith",
        "test",
        "India",
    ],
)
def test_a_close_or_loose_fit_is_asked_about(typed):
    found = DIRECTORY.find(typed)
    assert found.people and not found.sure


@pytest.mark.parametrize("typed", ["", "?!", "xyzzyqq", "z" * 100_000, "Virat Kohli ipl", "player:nobody"])
def test_a_word_that_is_no_part_of_the_name_finds_nobody(typed):
    assert not DIRECTORY.find(typed).people


@pytest.mark.parametrize(
    ("typed", "fit"),
    [("Virat Kohli", Fit.WHOLE), ("SKY", Fit.WHOLE), ("Kohli", Fit.PART), ("Kholi", Fit.LOOSE)],
)
def test_it_says_how_well_the_words_fit(typed, fit):
    assert DIRECTORY.find(typed).fit is fit


@pytest.mark.parametrize(
    ("typed", "card_name"),
    [
        ("Adithya Ashok", "A Ashok"),
        ("Lyndon James", "LW James"),
        ("David Langford-Smith", "D Langford-Smith"),
    ],
)
def test_a_surname_is_not_taken_for_a_better_known_players_given_name(typed, card_name):
    assert DIRECTORY.find(typed).people[0].card_name == card_name


def test_a_side_that_plays_today_settles_a_close_call():
    assert not taken("Nitish")
    assert (
        taken("Nitish", playing=frozenset({make_team("Sunrisers Hyderabad").id})).name == "Nitish Kumar Reddy"
    )


@pytest.mark.parametrize(
    ("typed", "on_record", "gap"),
    [
        ("Sunil Gavaskar", False, Gap.BEFORE_RECORD),
        ("Bradman", False, Gap.BEFORE_RECORD),
        ("Tendulkar", True, Gap.BEFORE_RECORD),
        ("Rashid Khan", True, Gap.AFGHANISTAN),
        ("Rahmat Shah", False, Gap.AFGHANISTAN),
        ("Kohli", True, None),
    ],
)
def test_it_knows_whose_career_the_record_cannot_hold(typed, on_record, gap):
    assert (bool(taken(typed).matches), taken(typed).gap) == (on_record, gap)


@pytest.mark.parametrize("typed", ["player:ba607b88", "player:ba607b88 V Kohli", "player:cricinfo:253802"])
def test_a_button_names_a_player_by_id(typed):
    assert taken(typed).name == "Virat Kohli"


@pytest.mark.parametrize(
    ("typed", "name"), [("v", "Virat Kohli"), ("virat k", "Virat Kohli"), ("mandh", "Smriti Mandhana")]
)
def test_a_half_typed_name_is_completed(typed, name):
    assert DIRECTORY.complete(typed)[0].name == name


def test_every_listed_name_and_nickname_finds_its_player():
    missed = [
        typed
        for key, entry in listed().items()
        for typed in (entry.name, *entry.spelt, *entry.called)
        if getattr(taken(typed), "id", None) != key and typed not in SHARED_NICKNAMES
    ]
    assert missed == []


def test_a_nickname_that_two_stars_share_is_asked_about():
    assert not any(map(taken, SHARED_NICKNAMES))


def test_a_slip_in_a_stars_full_name_never_gives_a_stranger():
    dice, right = random.Random(1), 0
    stars = dice.sample([(key, each.name) for key, each in listed().items() if each.stars], 200)
    for key, name in stars:
        at = dice.randrange(1, len(name) - 1)
        typed = dice.choice(
            (name[:at] + name[at + 1 :], name[:at] + name[at + 1] + name[at] + name[at + 2 :])
        )
        person = taken(typed)
        assert not person or person.id == key or DIRECTORY.find(typed).fit is Fit.WHOLE, typed
        right += bool(person)
    assert right >= 180


def test_every_listed_id_is_in_the_register_under_a_name_or_initial_of_theirs():
    for entry in filter(lambda each: each.id, listed().values()):
        theirs = {word for each in shipped().roster.profiles[entry.id].names for word in split(each)[1]}
        ours = {word for each in (entry.name, *entry.spelt) for word in words_of(each)}
        assert any(likeness(one, other) for one in ours for other in theirs) or entry.name in OTHER_SURNAME


INFORMAL = {
    "Gus Atkinson",
    "Issy Wong",
    "Tash Farrant",
    "Em Arlott",
    "Loots Bosman",
    "Izzy Gaze",
    "Rusty Theron",
    "Assad Vala",
    "Frank Nsubuga",
    "Len Hutton",
}
OTHER_SURNAME = {"Inoshi Priyadharshani"}  # SIP Fernando in the register


@needs_shared
def test_every_listed_given_name_agrees_with_the_players_legal_name():
    rows = (SHARED / "history/register/full_names.csv").read_text(encoding="utf-8").splitlines()
    legal = {key: words_of(name) for key, name, *_ in (row.split(",") for row in rows)}
    unlike = [
        entry.name
        for key, entry in listed().items()
        if legal.get(key)
        and not any(
            likeness(given, word) or is_short_form(given, word)
            for name in (entry.name, *entry.spelt)
            for given in words_of(name)[:1]
            for word in legal[key]
        )
        and words_of(entry.name) not in map(words_of, shipped().roster.profiles[key].names)
    ]
    assert set(unlike) <= INFORMAL
