import math

import pytest

from core.news.model import DAY, Item
from storage.news.pruning import KEPT_FOR

RETIRES = "Opener One retires from Test cricket after hamstring surgery"
LONE = "Board raises ticket prices"


@pytest.fixture(autouse=True)
def _past_the_first_crawl(pipeline, sites):
    sites[3].post("Groundsman wins award")
    pipeline.crawl()


def held(pipeline):
    return sorted(
        each.headline for each in pipeline.news.mentions.between(0, math.inf) if each.site != "Outlet 4"
    )


def crawl_after(pipeline, seconds):
    pipeline.crawl()
    pipeline.clock.skipped += seconds
    return pipeline.crawl()


@pytest.mark.parametrize(("age", "left"), [(KEPT_FOR - DAY, [LONE]), (KEPT_FOR + DAY, [])])
def test_a_story_that_no_other_site_took_up_goes_in_the_end(pipeline, sites, age, left):
    sites[0].post(LONE, pipeline.clock.now())
    crawl_after(pipeline, age)
    assert held(pipeline) == left


def test_a_story_that_spread_stays_for_the_analyses(pipeline, sites):
    for each in sites[:2]:
        each.post(RETIRES, pipeline.clock.now())
    crawl_after(pipeline, 2 * KEPT_FOR)
    assert held(pipeline) == [RETIRES, RETIRES]
    assert [each.outlets for each in pipeline.news.stories.shared()] == [2]


def test_an_import_stays_even_if_the_crawler_had_it_first(pipeline, sites):
    article = sites[0].post(LONE, pipeline.clock.now())
    pipeline.crawl()
    pipeline.import_items(
        [Item(LONE, article, None, "Outlet 1"), Item(RETIRES, "https://b.example/1", None, "Outlet 2")]
    )
    crawl_after(pipeline, 2 * KEPT_FOR)
    assert held(pipeline) == [LONE, RETIRES]


def test_what_a_page_has_shown_since_its_first_crawl_never_becomes_news(pipeline, sites):
    crawl_after(pipeline, 2 * KEPT_FOR)
    sites[3].post(RETIRES)
    assert pipeline.crawl().headlines == 1


def test_a_pruned_headline_that_its_feed_still_lists_is_not_taken_again(pipeline, sites):
    sites[0].post(LONE, pipeline.clock.now())
    crawl_after(pipeline, 2 * KEPT_FOR)
    sites[0].post(RETIRES, pipeline.clock.now())
    assert pipeline.crawl().headlines == 1


def test_one_old_link_is_kept_for_the_hot_sources(pipeline, sites):
    sites[1].post(LONE, pipeline.clock.now(), *(f"{sites[0].url}/an-old-article-{each}" for each in range(3)))
    crawl_after(pipeline, 2 * KEPT_FOR)
    assert pipeline.news.db["links"].count == 1
    assert pipeline.news.sites.linked_by() == {"Outlet 1": 1}
