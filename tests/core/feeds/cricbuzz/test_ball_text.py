import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.cricket.match import Format
from core.feeds.cricbuzz import schema
from core.feeds.cricbuzz.ball_text import Out, read_ball
from tests.standins.cricbuzz_shapes import entry

OPENING = "Seamer 9 to Opener 1, "


def ball(text, *bold):
    return read_ball(
        schema.convert(entry(1, text, *bold, overnum=10.3, ballnbr=63), schema.Entry), Format.T20
    )


@pytest.mark.parametrize(
    ("outcome", "runs"),
    [
        ("no run, wide of off, four men up", {}),
        ("no run, out comes the sweep!!", {}),
        ("1 run, outside edge", {"bat_runs": 1}),
        ("4 runs, overthrows", {"bat_runs": 4}),
        ("FOUR, wide and short", {"bat_runs": 4, "boundary": True}),
        ("133.7kph, 1 run, on a length", {"bat_runs": 1}),
        ("SIX", {"bat_runs": 6, "boundary": True}),
        ("wide, four feet outside off", {"wides": 1}),
        ("wide. Far too wide", {"wides": 1}),
        ("5 wides!", {"wides": 5}),
        ("5 wides, away it goes", {"wides": 5}),
        ("leg byes, 1 run, off the pad", {"leg_byes": 1}),
        ("byes, FOUR", {"byes": 4}),
        ("no ball, wide of the crease", {"no_balls": 1}),
        ("no ball, FOUR, and a free hit", {"no_balls": 1, "bat_runs": 4, "boundary": True}),
    ],
)
def test_only_the_opening_clauses_give_the_runs(outcome, runs):
    said = ball(OPENING + outcome)._asdict()
    assert {key: value for key, value in list(said.items())[4:] if value} == runs


@pytest.mark.parametrize(
    ("closing", "out"),
    [
        ("Opener 1 b Seamer 9 28(16) [4s-4 6s-1]", Out("Opener 1", "bowled", (), (28, 16, 4, 1))),
        (
            "Opener 1 c (sub)Batter 3 b Seamer 9 6(2) [6s-1]",
            Out("Opener 1", "caught", ("Batter 3",), (6, 2, 0, 1)),
        ),
        ("Opener 1 c and b Seamer 9 2(3)", Out("Opener 1", "caught and bowled", (), (2, 3, 0, 0))),
        ("Opener 1 hit wkt b Seamer 9 0(1)", Out("Opener 1", "hit wicket", (), (0, 1, 0, 0))),
        (
            "Opener 2 run out (Batter 3/Keeper 6) 0(0)",
            Out("Opener 2", "run out", ("Batter 3", "Keeper 6"), (0, 0, 0, 0)),
        ),
    ],
)
def test_the_closing_span_says_who_is_out_and_how(closing, out):
    assert ball(OPENING + "B0$ Gone!! B1$", "out", closing).out == out


def test_with_no_closing_span_a_catch_is_the_strikers_and_a_run_out_is_nobodys():
    assert ball(OPENING + "B0$ Caught by Batter 3!!", "out").out == Out("Opener 1", "caught")
    assert ball(OPENING + "B0$ Run Out!!", "out").out is None


@pytest.mark.parametrize("text", [" to , out Bowled!!", "Go to http://advert.example/, FOUR free bets", ""])
def test_an_entry_with_no_proper_names_is_no_ball(text):
    assert ball(text) is None


@settings(derandomize=True, deadline=None)
@given(st.text(), st.text())
def test_no_prose_changes_what_a_ball_was(prose, bold):
    assert ball(f"{OPENING}2 runs, {prose}", bold) == ball(f"{OPENING}2 runs")


def test_a_wicket_needs_only_one_exclamation_mark():
    assert ball(OPENING + "B0$ Caught by Keeper 6! A fine take", "out").out == Out("Opener 1", "caught")
