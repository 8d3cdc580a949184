from datetime import UTC, datetime

import pytest

from core.cricket.match import Fixture, Format
from core.identity.teams import make_team
from core.identity.topics import Competition, competition_of, series_of, topics_of
from tests.shared_data import needs_shared, real_match


def fixture(series, sides=("India", "Australia"), women=False, match_format=Format.T20, title=""):
    teams = tuple(make_team(each, women=women) for each in sides)
    return Fixture(
        id="7",
        teams=teams,
        format=match_format,
        start=datetime(2026, 3, 1, tzinfo=UTC),
        women=women,
        title=title,
        series=series,
    )


def test_a_fixture_belongs_to_its_match_pair_teams_and_series():
    assert topics_of(fixture("Asia Cup 2025")) == (
        "match:7",
        "pair:australia|india/t20",
        "team:india/t20",
        "team:australia/t20",
        "pair:australia|india",
        "team:india",
        "team:australia",
        "series:asia-cup",
    )


def test_a_fixture_with_no_series_has_no_series_topic():
    assert topics_of(fixture(""))[-1] == "team:australia"


@pytest.mark.parametrize(
    ("series", "women", "expected"),
    [
        ("World Cup", False, "world-cup"),
        ("ICC World Cup", False, "world-cup"),
        ("ICC Men's Cricket World Cup 2027", False, "world-cup"),
        ("ICC Women's World Cup", True, "world-cup-women"),
        ("ICC World Twenty20", False, "t20-world-cup"),
        ("Women's World T20", True, "t20-world-cup-women"),
        ("Indian Premier League", False, "ipl"),
        ("Women's Premier League", True, "wpl"),
        ("Big Bash League 2026-27", False, "bbl"),
        ("Women's Big Bash League", True, "wbbl"),
        ("The Hundred Men's Competition", False, "hundred"),
        ("The Hundred Women's Competition", True, "hundred-women"),
        ("County Championship Division Two", False, "county-championship"),
    ],
)
def test_a_competition_has_one_id_across_its_names(series, women, expected):
    assert competition_of(fixture(series, women=women)).id == expected


@pytest.mark.parametrize(
    "series",
    [
        "ICC Cricket World Cup Qualifier",
        "ICC Men's Cricket World Cup League 2",
        "ICC Men's Cricket World Cup Super League",
        "ICC Cricket World Cup Warm-up Matches",
        "ICC Men's T20 World Cup Europe Region Final",
        "ICC Under-19 World Cup",
        "Asia Pacific Cricket Champions Trophy",
        "East Asia Cup",
        "Premier League",
    ],
)
def test_a_qualifier_or_a_namesake_is_not_the_competition_itself(series):
    big = {"world-cup", "t20-world-cup", "champions-trophy", "asia-cup", "ipl", "wpl"}
    assert not {f"series:{each}" for each in big} & set(topics_of(fixture(series)))


@pytest.mark.parametrize("season", ["", " 2026", " 2026/27", " 2026-27", ", 2026-2027"])
def test_another_series_is_known_by_its_name_without_the_season(season):
    tour = fixture(f"Australia tour of India{season}")
    assert competition_of(tour) is None
    assert series_of(tour) == Competition("australia-tour-of-india", "Australia tour of India")


def test_mens_and_womens_series_of_one_name_are_apart():
    assert series_of(fixture("Valletta Cup", women=True)).id != series_of(fixture("Valletta Cup")).id


def test_a_test_between_england_and_australia_is_the_ashes_whatever_the_feed_calls_it():
    test = fixture(
        "England tour of Australia 2025/26", ("Australia", "England"), match_format=Format.MULTI_DAY
    )
    assert topics_of(test)[-3:-1] == ("series:ashes", "series:england-tour-of-australia")


def test_a_test_championship_final_is_not_for_a_trophy():
    final = fixture("ICC World Test Championship", match_format=Format.MULTI_DAY, title="Final")
    assert competition_of(final).id == "world-test-championship"


@needs_shared
@pytest.mark.parametrize(("match", "expected"), [(1384439, "world-cup"), (1175356, "ipl")])
def test_real_matches_are_placed_in_their_competitions(match, expected):
    assert competition_of(real_match(match).fixture).id == expected
