import json
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.identity import well_known
from core.identity.teams import make_team, name_key, senior_id, slug
from tests.shared_data import SHARED, needs_shared


@pytest.mark.parametrize(
    ("name", "women", "expected"),
    [
        ("India", False, ("india", "India", "IND")),
        ("India", True, ("india-women", "India Women", "IND-W")),
        ("India Women", False, ("india-women", "India Women", "IND-W")),
        ("South Africa", False, ("south-africa", "South Africa", "SA")),
        ("India A", False, ("india-a", "India A", "IND-A")),
        ("England Lions", False, ("england-a", "England Lions", "ENG-A")),
        ("India Under-19s", False, ("india-u19", "India Under-19s", "IND-U19")),
        ("India U19", True, ("india-u19-women", "India U19 Women", "IND-U19-W")),
        ("India Women Under-19s", False, ("india-u19-women", "India Women Under-19s", "IND-U19-W")),
        ("Oval Invincibles (Men)", False, ("oval-invincibles", "Oval Invincibles", "OVI")),
        ("MI London (Women)", False, ("oval-invincibles-women", "MI London Women", "MIL-W")),
        ("Kings XI Punjab", False, ("punjab-kings", "Kings XI Punjab", "KXIP")),
        ("Isle of Man", False, ("isle-of-man", "Isle of Man", "IOM")),
        ("Hyderabad Kingsmen", False, ("hyderabad-kingsmen", "Hyderabad Kingsmen", "HYK")),
        ("Moors Sports Club", False, ("moors-sports-club", "Moors Sports Club", "MSC")),
    ],
)
def test_a_side_has_a_settled_id_its_sources_name_and_its_usual_short_form(name, women, expected):
    team = make_team(name, women=women)
    assert (team.id, team.name, team.short) == expected


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Royal Challengers Bangalore Women", "Royal Challengers Bengaluru Women"),
        ("Delhi Daredevils", "Delhi Capitals"),
        ("U.S.A.", "United States of America"),
        ("Jammu & Kashmir", "Jammu and Kashmir"),
        ("Birmingham Bears", "Warwickshire"),
    ],
)
def test_a_side_keeps_its_id_across_renames_and_spellings(one, other):
    assert make_team(one).id == make_team(other).id


def test_a_feeds_own_short_form_is_kept():
    assert make_team("Netherlands Women", short="NL-W").short == "NL-W"


def test_a_countrys_teams_share_a_senior_id():
    names = ("England", "England Women", "England Lions", "England Women Under-19s")
    assert {senior_id(make_team(name)) for name in names} == {"england"}


def test_no_two_sides_in_the_directory_share_a_name_or_an_id():
    sides = well_known.sides()
    names = Counter(key for it in sides for key in set(map(name_key, (it.name, *it.spelt, *it.was))))
    assert [key for key, count in names.items() if count > 1] == []
    assert len({make_team(each.name).id for each in sides}) == len(sides)


@settings(derandomize=True, deadline=None)
@given(st.text(max_size=40), st.booleans())
def test_any_name_makes_an_id_that_cannot_break_a_topic(name, women):
    assert not set(make_team(name, women=women).id) & set(":| ")


def test_a_slug_has_no_accents_or_punctuation():
    assert slug("  Côte d’Ivoire (XI) ") == "cote-divoire-xi"


def _teams_in(node):
    if isinstance(node, dict) and {"displayName", "abbreviation"} <= node.get("team", {}).keys():
        yield node["team"]
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from _teams_in(child)


@needs_shared
def test_the_sides_in_espns_captures_are_in_the_directory():
    captures = (SHARED / "feeds/espn/captures").glob("*.json")
    names = {team["displayName"] for path in captures for team in _teams_in(json.loads(path.read_bytes()))}
    known = {make_team(each.name).id for each in well_known.sides()}
    assert len(names) > 40
    assert {name for name in names if senior_id(make_team(name)) not in known} == {"Easterns"}
