import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bots.questions import complete, resolve
from bots.wording.scopes import subject_label
from core.cricket.match import Phase
from tests.bots.questions.listings import BUSY_DAY, listing


def labels(typed, listed=()):
    return [subject_label(each.subject) for each in complete(typed, listed)]


def test_with_no_text_live_matches_come_first_then_coming_ones():
    listed = [
        listing("Kent", "Essex", Phase.OVER),
        listing("Nepal", "Oman", Phase.COMING),
        listing("India", "Australia", series="Asia Cup"),
    ]
    assert labels("", listed)[:3] == ["India v Australia (men)", "Nepal v Oman (men)", "Asia Cup"]
    assert "Kent v Essex (men)" not in labels("", listed)


def test_with_no_text_and_no_matches_the_full_members_are_offered():
    assert "India (men)" in labels("")


def test_a_beginning_offers_the_live_match_before_the_teams():
    found = labels("aus", [listing("India", "Australia")])
    assert found[:3] == ["India v Australia (men)", "Australia (men)", "Austria (men)"]


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("ind v e", "India v England (men)"),
        ("IND-W v AU", "India v Australia (women)"),
        ("ip", "Indian Premier League"),
        ("women's big", "Women's Big Bash League"),
        ("chenn", "Chennai Super Kings (men)"),
        ("Pakisthan", "Pakistan (men)"),
    ],
)
def test_half_a_name_is_completed(typed, first):
    assert labels(typed)[0] == first


@pytest.mark.parametrize("typed", ["kohli", "i" * 201])
def test_nothing_is_offered_for_what_is_no_team(typed):
    assert complete(typed, BUSY_DAY) == []


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.text("aimsuvw -", max_size=8) | st.text(max_size=30))
def test_there_are_at_most_25_and_each_resolves_to_itself(typed):
    found = complete(typed, BUSY_DAY)
    assert len({each.topic for each in found}) == len(found) <= 25
    for target in found:
        assert resolve(target.typed, BUSY_DAY).chosen.topic == target.topic


@pytest.mark.parametrize("typed", ["Mumbai Indians-GUJ", "GLA-B", "UPW men"])
def test_a_side_with_no_men_is_never_offered_as_a_mens_team(typed):
    offered = complete(typed, [])
    assert offered
    assert [resolve(each.typed, []).chosen for each in offered] == offered
