import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.news.model import DAY, HOUR, SiteArrival
from predictor.news.cascades import wide_threshold
from predictor.news.hot import rank_sources
from predictor.news.patterns import find_patterns
from predictor.news.popularity import HORIZON, Reputations, fit_own, load_popularity
from predictor.news.traits import cross_validate
from tests import news_data as data
from tests.shared_data import needs_shared

NOBODY = Reputations([], 0)


def cascade(*days, start=0, sites="abcdefghij"):
    return tuple(SiteArrival((start + day) * DAY, site) for day, site in zip(days, sites, strict=False))


def test_the_threshold_grows_with_the_sites_up_to_the_papers():
    assert [wide_threshold(each) for each in (2, 10, 40, 40_000)] == [3, 3, 6, 21]


def test_four_planted_shapes_are_found_and_named():
    shapes = {
        "One-day spike": cascade(*[0] * 10),
        "Spike with a tail": cascade(*[0] * 7, 1, 2, 3),
        "Second-day peak": cascade(0, 0, *[1] * 7, 2),
        "Sustained interest": cascade(*range(10)),
    }
    cascades = [
        each for copies, each in zip((9, 7, 5, 3), shapes.values(), strict=True) for _ in range(copies)
    ]
    found = find_patterns(cascades, math.inf).found
    assert [(each.name, each.stories) for each in found] == list(zip(shapes, (9, 7, 5, 3), strict=True))


def test_stories_that_have_only_begun_make_no_pattern():
    assert find_patterns([cascade(0, 0, 0)] * 50, DAY).stories == 0


def hot(linked_by=None):
    cascades = [cascade(0, 0.1, 0.2, 0.3, *[2] * 6), cascade(0, 0.1, *[2] * 8), cascade(0, 0.1, 0.2, 0.3)]
    return [each.site for each in rank_sources(cascades, linked_by).records if each.hot]


def test_hot_sites_are_the_early_ones():
    assert hot() == ["a", "b"]


def test_where_sites_link_a_hot_one_must_be_linked_to():
    assert hot({"b": 2, "c": 1, "j": 5}) == ["b", "c"]


def test_one_stray_link_decides_nothing():
    assert hot({"j": 1}) == ["a", "b"]


def sites_with(signal):
    chance = random.Random(1)
    return {str(each): [chance.gauss(signal * (each < 30), 1) for _ in range(5)] for each in range(1000)}


def test_rare_hot_sites_are_found_by_their_traits():
    validation = cross_validate(sites_with(signal=1), set(map(str, range(30))))
    assert validation.hot_found >= 22
    assert validation.balanced_accuracy > 0.8


def test_traits_that_say_nothing_score_as_chance():
    validation = cross_validate(sites_with(signal=0), set(map(str, range(30))))
    assert validation.balanced_accuracy == pytest.approx(0.5, abs=0.12)


def test_a_story_still_being_taken_up_is_forecast_further_than_one_that_stopped():
    busy, stopped = cascade(0, *[0.9] * 9), cascade(*[0] * 10)
    model = load_popularity()
    assert model.forecast(busy, DAY, NOBODY) > model.forecast(stopped, DAY, NOBODY) + 1


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.floats(0, 1), min_size=1, max_size=9), st.floats(0, HORIZON - 1))
def test_a_forecast_is_never_below_the_count_so_far(shares, age):
    so_far = cascade(0, *sorted(each * age / DAY for each in shares))
    assert len(so_far) <= load_popularity().forecast(so_far, age, NOBODY) < 500


def test_a_crawls_own_model_learns_which_kind_of_page_starts_big_stories():
    traits, cascades = {}, []
    for index in range(800):
        big, first = index % 2, f"new {index}"
        traits[first] = (float(big),)
        days = (0, 0.1, *[2] * 6 * big)
        cascades.append(cascade(*days, start=index * 2 * HOUR / DAY, sites=(first, *"abcdefg")))
    now = 80 * DAY
    model, known = fit_own(cascades, now, traits), Reputations(cascades, now, traits | {"x": (0,), "y": (1,)})
    forecasts = [model.forecast(cascade(0, 0.1, sites=each), DAY, known) for each in ("xa", "ya")]
    assert forecasts == pytest.approx([2, 8], rel=0.2)


def test_a_small_crawl_keeps_the_shipped_model():
    assert fit_own([cascade(0, 1, start=each) for each in range(60)], 99 * DAY, {}) is None


@needs_shared
def test_the_shipped_forecast_meets_its_target_on_later_cascades():
    assert len(data.later_cascades()) == 3534
    assert load_popularity().error(data.later_cascades(), Reputations(data.memetracker(), data.CUT)) <= 0.2


@needs_shared
def test_sites_that_were_hot_are_early_later_far_more_often():
    hot_rate, other_rate = (early / sites for sites, _, _, early in data.earliness_after_the_cut())
    assert hot_rate > 10 * other_rate
