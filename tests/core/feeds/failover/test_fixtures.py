from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.cricket.match import Fixture, Format
from core.feeds.failover import Links, Provider
from core.feeds.failover.fixtures import distance, paired
from core.feeds.failover.handover import HandoverState
from core.identity.teams import make_team
from core.simulation.match import simulate
from storage.bot.feeds import FeedStore
from tests.core.rig import SetClock

NOW = datetime.now(UTC)


def fixture(sides, hours=0, key="1", title="", match_format=Format.T20):
    teams = tuple(map(make_team, sides.split(" v ")))
    return Fixture(
        id=key,
        teams=teams,
        format=match_format,
        start=NOW + timedelta(hours=hours),
        women="Women" in sides,
        title=title,
    )


@pytest.mark.parametrize(
    ("espn", "cricbuzz", "hours"),
    [
        ("India v Australia", "Australia v India", 0),
        ("India v Australia", "India v Australia", 6),
        ("Salem Spartans v Tiruppur Tamizhans", "SKM Salem Spartans v IDream Tiruppur Tamizhans", 1),
        ("Hong Kong v Uganda", "Hong Kong, China v Uganda", 1),
        ("India Under-19s v England Under-19s", "India U19 v England U19", 1),
        ("PCC XI v Pakistan", "Professional County Club Select XI v Pakistan", 0),
    ],
)
def test_one_match_is_known_under_either_providers_names(espn, cricbuzz, hours):
    assert distance(fixture(espn), fixture(cricbuzz, hours)).gap == timedelta(hours=hours)


@pytest.mark.parametrize(
    "other",
    [
        fixture("India Women v Australia Women"),
        fixture("India A v Australia A"),
        fixture("India v Australia", 24),
        fixture("India v Australia", match_format=Format.ONE_DAY),
        fixture("India v Australia", 4, title="2nd T20I"),
        fixture("India v Austria", 4),
    ],
)
def test_another_match_is_not_taken_for_it(other):
    assert distance(fixture("India v Australia", title="1st T20I"), other) is None


def test_sides_are_paired_whatever_their_order():
    pairs = paired(fixture("SKM Salem Spartans v Side 2"), fixture("Side 2 v Salem Spartans"))
    assert [each.name for each in pairs.values()] == ["Salem Spartans", "Side 2"]


def test_each_match_of_a_double_header_finds_its_own(tmp_path):
    links = Links(FeedStore(tmp_path), SetClock())
    links.join(Provider.ESPN, [fixture("Spain v Finland", 0, "1"), fixture("Spain v Finland", 4, "2")])
    joined = links.join(
        Provider.CRICBUZZ, [fixture("Spain v Finland", 3, "cb2"), fixture("Spain v Finland", 0, "cb1")]
    )
    assert {key: each.fixture.id for key, each in joined.items()} == {"cb1": "1", "cb2": "2"}


def joined(tmp_path, espn, cricbuzz):
    links = Links(FeedStore(tmp_path), SetClock())
    links.join(Provider.ESPN, espn)
    return {key: each.fixture.id for key, each in links.join(Provider.CRICBUZZ, cricbuzz).items()}


def test_a_match_that_fits_two_equally_well_is_joined_to_neither_and_not_listed(tmp_path):
    espn = [fixture("Spain v Finland", 0, "1"), fixture("Spain v Finland", 4, "2")]
    assert joined(tmp_path, espn, [fixture("Spain v Finland", 2, "cb1")]) == {}


def test_two_matches_that_fit_one_equally_well_are_not_joined_to_it(tmp_path):
    cricbuzz = [fixture("Spain v Finland", 0, "cb1"), fixture("Spain v Finland", 4, "cb2")]
    assert joined(tmp_path, [fixture("Spain v Finland", 2)], cricbuzz) == {}


@pytest.mark.parametrize(
    "rival",
    [
        fixture("Spain v Finland", 0, title="1st T20I"),
        fixture("Spain v Finland Invitation XI", 0, title="2nd T20I"),
        fixture("Spain v Portugal", 1, title="2nd T20I"),
    ],
)
def test_the_number_and_the_sides_settle_which_of_two_matches_it_is(tmp_path, rival):
    espn = [rival, fixture("Spain v Finland", 2, "2", "2nd T20I")]
    assert joined(tmp_path, espn, [fixture("Spain v Finland", 1, "cb2", "2nd T20I")]) == {"cb2": "2"}


def test_a_link_outlives_a_restart_and_is_forgotten_a_month_on(tmp_path):
    clock = SetClock()
    links = Links(FeedStore(tmp_path), clock)
    links.join(Provider.CRICBUZZ, [fixture("Spain v Finland", key="cb1")])
    links.save()
    links = Links(FeedStore(tmp_path), clock)
    assert links.join(Provider.ESPN, [fixture("Finland v Spain")])["1"].fixture.id == "cb1"
    clock.time += 31 * 86_400
    links.join(Provider.ESPN, [fixture("Spain v Finland", 31 * 24, "2")])
    links.save()
    assert [each.fixture.id for each in FeedStore(tmp_path).load()] == ["2"]


BALLS = [ball for innings in simulate(2, Format.T20).innings for ball in innings.deliveries]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(Provider), st.integers(-6, 20), st.integers(12, 40)), max_size=30))
def test_however_replies_alternate_each_ball_is_handed_on_from_one_provider_only(replies):
    handover, sources = HandoverState(), {}
    for provider, ahead, overlap in replies:
        reply = BALLS[max(len(sources) - overlap, 0) : max(len(sources) + ahead, 0)]
        handover, balls = HandoverState.read(handover.cursor).spliced(provider, reply)
        assert all(sources.setdefault(each, provider) is provider for each in balls)
    assert list(sources) == BALLS[: len(sources)]
