import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bots.questions import MAX_TYPED, Resolution, resolve
from bots.wording.scopes import competition_name, subject_label
from core.cricket.match import Phase
from core.errors import WicketbotError
from core.identity import well_known
from core.identity.teams import make_team
from core.identity.topics import edition, pair_topic, series_topic, team_topic
from tests.bots.questions.listings import BUSY_DAY, listing

quick = settings(derandomize=True, deadline=None, max_examples=200)
ACTIVE = [each for each in well_known.sides() if each.circuit != well_known.DEFUNCT]


def topic(typed, listed=(), known=()):
    chosen = resolve(typed, listed, known).chosen
    return chosen and chosen.topic


def labels(targets):
    return [subject_label(each.subject) for each in targets]


@pytest.mark.parametrize(
    "typed",
    [
        *("IND-AUS", "ind v aus", "India vs. Australia", "AUS-IND", "ind aus", "IND–AUS", "IND — AUS"),
        *("indvaus", "#INDvsAUS", "indaus", "  india   VERSUS australia ", "ind/aus", "ind v/s aus"),
        *(
            "Inida v Austrlia",
            "India v Australia (men)",
            "ind vs aus odi",
            "ＩＮＤ－ＡＵＳ",
            "Bharat v Aussies",
        ),
    ],
)
def test_a_pair_is_understood_however_it_is_typed_and_before_it_is_listed(typed):
    assert topic(typed) == "pair:australia|india"


@pytest.mark.parametrize(
    "typed",
    ["IND-W v AUS-W", "IND-W-AUS-W", "India v Australia women", "women's India v Australia", "INDWvAUSW"],
)
def test_a_word_of_gender_holds_for_both_sides(typed):
    assert topic(typed) == "pair:australia-women|india-women"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("India A v Australia A", "pair:australia-a|india-a"),
        ("India v Australia A", "pair:australia-a|india"),
        ("England Lions v India A", "pair:england-a|india-a"),
        ("ind v aus u19", "pair:australia-u19|india-u19"),
        ("ind v sa", "pair:india|south-africa"),
        ("sa v nsw", "pair:new-south-wales|south-australia"),
        ("Mumbai v Chennai", "pair:chennai-super-kings|mumbai-indians"),
        ("new zealand sri lanka", "pair:new-zealand|sri-lanka"),
        ("India v Kent", "pair:india|kent"),
        ("IND", "team:india"),
        ("india cricket team", "team:india"),
        ("pakisthan", "team:pakistan"),
        ("new zeland", "team:new-zealand"),
        ("afghan", "team:afghanistan"),
        ("South Australia", "team:south-australia"),
        ("rcb", "team:royal-challengers-bengaluru"),
        ("Banglore", "team:royal-challengers-bengaluru"),
        ("RCB women", "team:royal-challengers-bengaluru-women"),
        ("Kings XI Punjab", "team:punjab-kings"),
        ("UPW", "team:up-warriorz-women"),
        ("White Ferns", "team:new-zealand-women"),
        ("India Under 19", "team:india-u19"),
        ("IND-A", "team:india-a"),
        ("IPL", "series:ipl"),
        ("ipl 2027", "series:ipl"),
        ("indian premeir league", "series:ipl"),
        ("WPL", "series:wpl"),
        ("women's big bash", "series:wbbl"),
        ("the hundred", "series:hundred"),
        ("Hundred women", "series:hundred-women"),
        ("womens t20 world cup", "series:t20-world-cup-women"),
        ("SA20", "series:sa20"),
        ("ashes", "series:ashes"),
    ],
)
def test_teams_pairs_and_competitions_are_told_apart(typed, expected):
    assert topic(typed) == expected


def test_when_four_india_sides_play_australias_the_senior_men_are_meant_and_the_others_offered():
    found = resolve("IND-AUS", BUSY_DAY)
    assert (found.chosen.topic, subject_label(found.chosen.subject)) == (
        "pair:australia|india",
        "India v Australia (men)",
    )
    assert sorted(labels(found.others)) == [
        "Australia v India (women)",
        "India A v Australia A (men)",
        "India Under-19s v Australia Under-19s (men)",
    ]


def test_the_men_are_still_meant_when_only_the_women_play():
    found = resolve("IND-AUS", [listing("India", "Australia", women=True)])
    assert found.chosen.topic == "pair:australia|india"
    assert labels(found.others) == ["India v Australia (women)"]


@pytest.mark.parametrize(
    ("typed", "playing", "opponent"),
    [
        ("SA", "South Africa", "India"),
        ("SA", "South Australia", "Victoria"),
        ("MI", "Mumbai Indians", "Gujarat Titans"),
        ("MI", "MI Cape Town", "Paarl Royals"),
        ("WI", "West Indies", "India"),
        ("WI", "Windward Islands", "Guyana"),
    ],
)
def test_an_abbreviation_that_fits_two_teams_means_the_one_playing(typed, playing, opponent):
    assert topic(typed, [listing(playing, opponent)]) == team_topic(make_team(playing))


@pytest.mark.parametrize(
    "listed",
    [
        [],
        [listing("South Africa", "India"), listing("South Australia", "Victoria")],
        [listing("South Australia", "Victoria", Phase.OVER)],
    ],
)
def test_an_abbreviation_that_is_still_unclear_is_asked_about(listed):
    found = resolve("SA", listed)
    assert found.chosen is None
    assert labels(found.others) == ["South Africa (men)", "South Australia (men)"]


def test_a_live_team_wins_over_a_namesake_that_plays_later_which_is_offered():
    listed = [listing("South Australia", "Victoria", Phase.COMING), listing("South Africa", "India")]
    found = resolve("SA", listed)
    assert (found.chosen.topic, labels(found.others)) == ("team:south-africa", ["South Australia (men)"])


def test_a_side_outside_the_directory_is_known_while_listed_and_after():
    assert topic("Easterns") is None
    assert topic("eastn", BUSY_DAY) == topic("Eastrens", BUSY_DAY) == "team:easterns"
    assert topic("Easterns", known=[make_team("Easterns")]) == "team:easterns"


def test_a_side_seen_only_as_a_womens_team_needs_no_word_of_gender():
    assert (
        topic("Western Storm", known=[make_team("Western Storm", women=True)]) == "team:western-storm-women"
    )


def test_a_side_seen_once_does_not_muddle_a_well_known_name():
    known = [make_team("Indore", short="IND"), make_team("Kent 2nd XI")]
    assert (topic("IND", known=known), topic("Kent", known=known)) == ("team:india", "team:kent")


def test_a_listed_series_is_followed_by_its_name_without_the_season():
    assert topic("australia tour of india", BUSY_DAY) == "series:australia-tour-of-india"


def test_a_tour_not_yet_listed_is_its_pair():
    assert topic("England tour of India") == "pair:england|india"


@pytest.mark.parametrize(
    "typed",
    [
        *("Kohli", "Root", "Smith", "Head", "Gill", "Virat Kohli", "Pant", "Knight", "Malinga", "Sami"),
        *("Malik", "Imran", "Pretorius", "Brandon King", "A Nehra", "A Wellington", "Rana", "Green"),
        *("", " ", "-", "v", "women", "asdfgh", "all", "1384439", "ind v xyz", "ind v ind", "premier league"),
    ],
)
def test_a_player_or_nonsense_is_no_team(typed):
    assert resolve(typed, BUSY_DAY) == Resolution(None, ())


def test_text_past_the_limit_is_refused():
    assert topic("IND".ljust(MAX_TYPED)) == "team:india"
    with pytest.raises(WicketbotError, match="200 characters"):
        resolve("IND".ljust(MAX_TYPED + 1), [])


@pytest.mark.parametrize("listed", [[], BUSY_DAY])
def test_every_side_in_the_directory_is_reached_by_its_name_and_its_abbreviation(listed):
    for side in ACTIVE:
        wanted = team_topic(make_team(side.name, women=side.women))
        for typed in (side.name, side.short, *side.was, *side.called):
            found = resolve(typed, [])
            target = next(each for each in (found.chosen, *found.others) if each and each.topic == wanted)
            assert topic(target.typed, listed) == wanted


def test_every_competition_is_reached_by_its_name():
    for contest in well_known.contests():
        for women in (False, True):
            competition = edition(contest, women)
            assert topic(competition_name(competition)) == series_topic(competition)


@quick
@given(st.data())
def test_a_listed_pair_is_reached_by_its_names_with_a_text_that_fits_a_button(data):
    circuit = data.draw(st.sampled_from(ACTIVE)).circuit
    names = [each.name for each in ACTIVE if each.circuit == circuit and not each.women]
    one, other = data.draw(st.lists(st.sampled_from(names), min_size=2, max_size=2, unique=True))
    level = data.draw(st.sampled_from(["", " A", " Under-19s"] if circuit == "associates" else [""]))
    update = listing(one + level, other + level, women=data.draw(st.booleans()))
    chosen = resolve(" v ".join(team.name for team in update.fixture.teams), [update]).chosen
    assert chosen.topic == pair_topic(*update.fixture.teams) == topic(chosen.typed)
    assert len(f"follow {chosen.typed}".encode()) <= 64


FRAGMENTS = [
    "ind",
    "AUS",
    "sa",
    "mi",
    "v",
    "-",
    " ",
    " ",
    "w",
    "a",
    "u19",
    "women",
    "kings",
    "cup",
    '"',
    "world",
]


@quick
@given(st.text(max_size=MAX_TYPED) | st.lists(st.sampled_from(FRAGMENTS), max_size=7).map("".join))
def test_whatever_is_typed_each_target_offered_resolves_to_itself(typed):
    found = resolve(typed, BUSY_DAY)
    assert found.chosen or len(found.others) != 1
    for target in filter(None, (found.chosen, *found.others)):
        assert topic(target.typed, BUSY_DAY) == target.topic
