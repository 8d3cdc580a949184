from datetime import date

import msgspec
import pytest

from core.cricket.match import Format, Phase, Status
from core.cricket.result import MatchResult, Method, Outcome, Tiebreak, read_result
from core.engine.facts.match import Result
from core.feeds import labels
from core.simulation.match import simulate

WON, TIE, DRAW, NO_RESULT = Outcome


@pytest.mark.parametrize(
    ("summary", "has_winner", "outcome", "details"),
    [
        ("India won by 1 wicket (3 balls left)", True, WON, {"by_wickets": 1}),
        ("RCB won by 5 wkts", False, WON, {"by_wickets": 5}),
        ("Sussex won by an inns & 98 runs", True, WON, {"by_runs": 98, "by_innings": True}),
        ("Kent won by 18 runs (D/L method)", True, WON, {"by_runs": 18, "method": Method.DLS}),
        ("India won by 5 runs, and the series is drawn", True, WON, {"by_runs": 5}),
        ("Match awarded to Nepal", True, WON, {"method": Method.AWARDED}),
        ("Match tied (VJD method)", False, TIE, {"method": Method.VJD}),
        ("Match tied (super over in progress)", False, TIE, {}),
        ("Match tied (KKR won the one-over eliminator)", True, TIE, {"tiebreak": Tiebreak.SUPER_OVER}),
        ("India won the Super Over", True, TIE, {"tiebreak": Tiebreak.SUPER_OVER}),
        ("Match tied; India won the bowl-out", True, TIE, {"tiebreak": Tiebreak.BOWL_OUT}),
        ("Match tied (England won the boundary count)", True, TIE, {"tiebreak": Tiebreak.BOUNDARY_COUNT}),
        ("Match drawn (Mumbai won on 1st innings)", False, DRAW, {}),
        ("Kent won the toss; match abandoned", False, NO_RESULT, {}),
        ("Match postponed", False, NO_RESULT, {"postponed": True}),
        ("Kent won by 1 run (rescheduled match)", True, WON, {"by_runs": 1}),
        ("No result", False, NO_RESULT, {}),
    ],
)
def test_a_result_is_read_from_its_words(summary, has_winner, outcome, details):
    assert read_result(summary, has_winner=has_winner) == MatchResult(outcome=outcome, **details)


def test_a_status_or_a_fact_stored_with_only_a_summary_has_its_outcome():
    status = msgspec.json.decode(b'{"phase":"over","summary":"Match drawn"}', type=Status)
    stored = b'{"type":"Result","summary":"Match tied","winner":null,"scores":[]}'
    assert (status.outcome, msgspec.json.decode(stored, type=Result).result.outcome) == (DRAW, TIE)


def test_a_stated_result_outlives_storage_whatever_the_summary_says():
    fact = Result(summary="Match tied", winner=None, scores=(), result=MatchResult(outcome=NO_RESULT))
    assert msgspec.json.decode(msgspec.json.encode(fact), type=Result) == fact


def test_a_match_in_play_has_no_outcome():
    assert Status(Phase.LIVE, "Scores are tied").outcome is None


@pytest.mark.parametrize("match_format", Format)
def test_a_simulated_result_agrees_with_its_words(match_format):
    for seed in range(3):
        status = simulate(seed, match_format).result
        assert status.result == read_result(status.summary, has_winner=bool(status.winner))


@pytest.mark.parametrize(
    ("series", "competition", "season"),
    [
        ("West Indies tour of India 2026/27", "West Indies tour of India", "2026/27"),
        ("ICC CWC Challenge League B, 2024-26", "ICC CWC Challenge League B", "2024/26"),
        ("SA20", "SA20", ""),
    ],
)
def test_a_series_name_gives_the_competition_and_season(series, competition, season):
    assert (labels.competition_in(series), labels.season_in(series)) == (competition, season)


@pytest.mark.parametrize(
    ("title", "stage", "group"),
    [
        ("2nd ODI (ICC Championship Match)", "", ""),
        ("Pool A", "", "A"),
        ("North Group (N)", "", "North"),
        ("41st Match, Super Eights, Group 2", "Super Eights", "2"),
        ("Qualifier 1 (N)", "Qualifier 1", ""),
    ],
)
def test_a_title_gives_the_stage_and_group(title, stage, group):
    assert (labels.stage_in(title), labels.group_in(title)) == (stage, group)


def test_a_title_gives_the_number_in_the_series():
    titles = ("2nd ODI", "41st Match, Super Eights", "Match 7", "2nd Semi-Final", "Final")
    assert list(map(labels.number_in, titles)) == [2, 41, 7, 0, 0]


def test_a_test_with_no_stated_dates_spans_five_days():
    fixture = simulate(1, Format.MULTI_DAY).fixture
    assert (len(fixture.days), fixture.days[0]) == (5, fixture.start.date())
    assert labels.days_between(date(2026, 1, 1), date(2026, 3, 1)) == ()
