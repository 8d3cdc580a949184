"""Odd and damaged replies, through the decoders."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from core.cricket.match import Format, Pause, Toss
from core.engine.step import step
from core.errors import FeedError
from core.feeds.espn.balls import Cursor, join_pages, read_page
from core.feeds.espn.lineups import toss_in
from core.feeds.espn.matches import read_matches
from core.identity.teams import make_team
from tests.core.rig import CONTEXT
from tests.core.scripts import AUSTRALIA, scripted
from tests.standins.espn import Game
from tests.standins.espn_shapes import Scorer

MATCH = scripted("1 1 W " + "1 " * 117, "1 " * 100)


def event(balls=3, match=MATCH):
    game = Game(match)
    game.bowl(balls)
    return game.event()


def read(*events):
    return read_matches(json.dumps({"scores": [{"events": events}]}).encode())


def item(index=2):
    scorer = Scorer(MATCH.fixture)
    return [scorer.item(each) for each in MATCH.innings[0].deliveries[: index + 1]][-1]


def delivery(raw):
    page = read_page(json.dumps({"commentary": {"items": [raw]}}).encode())
    return join_pages(read(event())[0], {1: page}, Cursor())


def test_one_unreadable_match_does_not_lose_the_others():
    assert len(read({"id": "1"}, event() | {"date": "soon"}, event(), None, 7)) == 1


def test_a_fixture_with_no_teams_yet_is_left_out():
    unknown = make_team("TBA")
    assert read(event(0, replace(MATCH, fixture=replace(MATCH.fixture, teams=(unknown, unknown))))) == []


@pytest.mark.parametrize(
    ("description", "pause"),
    [
        ("Live", None),
        ("Match delayed by rain", Pause.RAIN),
        ("Match delayed by a wet outfield", Pause.WET_OUTFIELD),
        ("Bad Light", Pause.BAD_LIGHT),
        ("TEA", Pause.TEA),
        ("Innings break", Pause.INNINGS_BREAK),
        ("Strategic Timeout", Pause.DRINKS),
        ("Bahrain team held up", Pause.DELAY),
    ],
)
def test_any_description_but_live_is_a_pause(description, pause):
    raw = event()
    raw["status"]["type"]["description"] = description
    assert read(raw)[0].status.pause is pause


@pytest.mark.parametrize("state", ["pre", "post"])
def test_a_match_described_as_postponed_is_so_in_any_state(state):
    raw = event(0)
    raw["status"]["type"] |= {"state": state, "description": "Postponed"}
    assert read(raw)[0].status.result.postponed


@pytest.mark.parametrize(
    ("start", "stated", "days"),
    [
        ("2026-10-31T21:30Z", "Nov 1 2026", [1]),
        ("2026-10-29T23:30Z", "Oct 30-Nov 2 2026", [30, 31, 1, 2]),
        ("2026-12-30T08:00Z", "Dec 30 2026-Jan 1 2027", [30, 31, 1]),
        ("2026-06-12T10:00Z", "Mar 3 2026", [12]),
    ],
)
def test_the_days_at_the_ground_come_from_the_description(start, stated, days):
    (listed,) = read(event() | {"date": start, "description": f"8th Match, A Shield at Hobart, {stated}"})
    assert [each.day for each in listed.fixture.days] == days


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("98 (15.5/17 ov, target 180)", (180, 102)),
        ("160/7 (20 ov, target 176)", (176, 0)),
        ("23/0 (2.4/18.3 ov)", (0, 111)),
        ("23/0 (16/85 balls, target 90)", (90, 85)),
        ("247/3", (0, 0)),
    ],
)
def test_the_terms_come_from_the_scores_text(text, terms):
    raw = event()
    raw["competitions"][0]["competitors"][0]["score"] = text
    (score,) = read(raw)[0].scores
    assert (score.target, score.ball_limit) == terms


def test_a_chase_not_yet_begun_takes_its_target_from_the_summary():
    chase = read(event(120))[0].scores[-1]
    assert (chase.innings, chase.team, chase.target) == (2, AUSTRALIA, 120)


@pytest.mark.parametrize(("card", "match_format"), [("Women T20", Format.T20), ("List A", Format.ONE_DAY)])
def test_a_blank_event_type_falls_back_on_the_class(card, match_format):
    raw = event()
    raw["competitions"][0]["class"] = {"eventType": "", "generalClassCard": card}
    fixture = read(raw)[0].fixture
    assert (fixture.format, fixture.women) == (match_format, "Women" in card)


@pytest.mark.parametrize(
    ("text", "winner", "bats"),
    [
        ("IND Women won toss & batted", 0, True),
        ("India A Women won the toss and elected to bowl", 1, False),
        ("India Women , elected to field first", 0, False),
        ("Women won toss & batted", None, None),
        ("India Women won by 5 wkts", None, None),
    ],
)
def test_the_toss_names_one_side_or_none(text, winner, bats):
    teams = (make_team("India Women", short="IND-W"), make_team("India A Women", short="INA-W"))
    toss = toss_in(text, replace(MATCH.fixture, teams=teams, women=True))
    assert toss == (None if winner is None else Toss(teams[winner], bats))


def test_a_no_ball_with_byes_is_summed_from_its_extras():
    raw = item(0)
    raw["batsman"]["runs"], raw["scoreValue"] = 0, 1
    raw["over"] |= {"noBall": 1, "byes": 4}
    (ball,) = delivery(raw).deliveries
    assert (ball.runs, ball.legal) == (5, False)


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        ("caught", "A Opener c sub (O&#39;Fielder) b Bowler 4", ("caught", ("sub (O'Fielder)",), True)),
        ("leg before wicket", "A Opener lbw b Bowler 4", ("lbw", (), True)),
        ("run out", "A Opener run out (Cover/&dagger;Keeper) 4", ("run out", ("Cover", "Keeper"), False)),
        ("run out", "A Opener run out 5 (5m 4b 1x4 0x6)", ("run out", (), False)),
        ("retired not out (hurt)", "", ("retired hurt", (), False)),
        ("retired out", "", ("retired out", (), False)),
    ],
)
def test_dismissals_are_put_in_cricsheets_words(kind, text, expected):
    raw = item()
    raw["dismissal"] |= {"type": kind, "text": text}
    (out,) = delivery(raw).deliveries[0].dismissals
    assert (out.kind, out.fielders, out.bowler is not None) == expected


def places(value):
    for key in range(len(value)) if isinstance(value, list) else value:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def test_a_null_is_read_as_a_missing_key():
    for index in range(len(list(places(item())))):
        nulled, missing = item(), item()
        (parent, key), (other, _) = list(places(nulled))[index], list(places(missing))[index]
        parent[key] = None
        del other[key]
        assert delivery(nulled) == delivery(missing)


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(
    st.booleans(),
    st.integers(0, 500),
    st.sampled_from([None, "", "x", "7", -1, 0, 1e300, 10**30, [], {}, True]),
)
def test_any_value_anywhere_is_read_or_is_a_feed_error(in_list, index, value):
    raw = event(130) if in_list else item()
    spots = list(places(raw))
    parent, key = spots[index % len(spots)]
    parent[key] = value
    try:
        updates = read(raw) if in_list else [delivery(raw)]
    except FeedError as error:
        assert "cannot be read" in str(error)
    else:
        assert [step(CONTEXT, None, each)[0].fixture for each in updates] == [
            each.fixture for each in updates
        ]


@pytest.mark.parametrize("date", ["0001-01-01T00:00Z", "9999-12-31T23:59Z"])
def test_a_match_with_a_placeholder_for_its_start_is_left_out(date):
    assert len(read(event() | {"date": date}, event())) == 1


def test_a_match_whose_side_has_only_a_dash_for_a_name_is_left_out():
    raw = event()
    raw["competitions"][0]["competitors"][0]["team"]["displayName"] = "-"
    assert len(read(raw, event())) == 1


@pytest.mark.parametrize("damage", [{"period": 4}, {"sequence": 200_003}])
def test_a_ball_that_is_put_in_two_innings_at_once_goes_where_most_of_its_fields_say(damage):
    assert delivery(item() | damage) == delivery(item())


@pytest.mark.parametrize("sequence", [0, 7, -1, 10**15])
def test_a_ball_with_a_senseless_sequence_is_numbered_from_its_over(sequence):
    assert delivery(item() | {"sequence": sequence}) == delivery(item())


@pytest.mark.parametrize(("opening", "closing"), [(b"[", b"]"), (b'{"a":', b"}")])
def test_nested_values_count_towards_the_limit(opening, closing):
    nests = [opening * 100 + b"0" + closing * 100] * 6000
    with pytest.raises(FeedError, match="500,000 values"):
        read_matches(b'{"scores": [' + b",".join(nests) + b"]}")


def test_a_greeting_that_names_the_openers_is_no_ball():
    raw = item(0) | {"shortText": ""}
    raw["over"] |= {"ball": 0, "overs": 0}
    assert not delivery(raw).deliveries


@pytest.mark.parametrize(
    ("short", "full"),
    [
        ("won by 1 wkt (1b rem)", "won by 1 wicket (1 ball left)"),
        ("won by 6 wkts (31b rem) (DLS)", "won by 6 wickets (31 balls left) (DLS)"),
        ("won by an inns &amp; 7 runs", "won by an innings and 7 runs"),
    ],
)
def test_a_results_shorthand_is_spelt_out(short, full):
    raw = event()
    raw["status"] |= {"summary": f"Side 1 {short}", "type": {"state": "post"}}
    assert read(raw)[0].status.summary == f"Side 1 {full}"
