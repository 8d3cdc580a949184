"""What the operator is shown of the news: the top stories, the sources and the patterns."""

from collections.abc import Iterator
from datetime import UTC, datetime

from tabulate import tabulate

from core.news.model import Story
from core.news.ranking import best
from core.news.stories import summarise
from predictor.news.hot import rank_sources
from predictor.news.patterns import FEWEST_STORIES, Patterns
from predictor.news.popularity import HORIZON
from predictor.news.traits import FOLDS, as_numbers, cross_validate
from storage.news import News
from storage.news.sources import SourceState
from wicketbot.jobs.news_sync.forecasts import with_forecasts
from wicketbot.jobs.news_sync.pipeline import NewsPipeline


def stamp(at: float) -> str:
    return f"{datetime.fromtimestamp(at, UTC):%Y-%m-%d %H:%M} UTC"


def top_at(pipeline: NewsPipeline, moment: float, count: int) -> list[Story]:
    """The list as it stood then: the week before is grouped afresh, so nothing later shows through."""
    news = pipeline.news
    stories = map(summarise, pipeline.group(news.mentions.between(moment - HORIZON, moment)))
    return with_forecasts(news, best(stories, moment, count), moment)


def story_fields(story: Story, now: float) -> dict[str, object]:
    return {
        "headline": story.headline,
        "url": story.url,
        "outlets": story.outlets,
        "first": story.first.site,
        "first_at": datetime.fromtimestamp(round(story.first.at), UTC).isoformat(),
        "trend": "rising" if story.is_rising(now) else "fading",
        "forecast": story.forecast or story.outlets,
        "sites": [each.site for each in story.arrivals],
    }


def address_lines(listed: list[SourceState]) -> Iterator[str]:
    yield f"{len(listed):,} source{'' if len(listed) == 1 else 's'} to crawl" + (":" if listed else ".")
    for each in listed:
        state = each.problem or (f"read {stamp(each.visited)}" if each.visited else "not crawled yet")
        yield "  " + "  ".join(filter(None, (each.site or each.source.name, each.source.url, f"({state})")))


def hot_lines(news: News) -> Iterator[str]:
    ranking = rank_sources([each.arrivals for each in news.stories.shared()], news.sites.linked_by())
    if not any(each.carried for each in ranking.records):
        yield f"Too little data to rank the sites: no story has reached {ranking.wide} of them yet."
        return
    yield f"Sites, by the stories on {ranking.wide} or more that they carried on the first day"
    yield tabulate(
        [(*each[:-1], "hot" if each.hot else "") for each in ranking.records],
        ("Site", "Carried", "On day 1", "First", "Linked by", ""),
    )
    if ranking.links_needed:
        yield f"A hot site must also be linked to by {ranking.links_needed} of the others."
    else:
        yield "These sites seldom link to each other, so links do not count."
    yield ""
    yield from _classifier_lines(news, {each.site for each in ranking.records if each.hot})


def _classifier_lines(news: News, hot: set[str]) -> Iterator[str]:
    traits = as_numbers(news.sites.traits())
    if not (found := cross_validate(traits, hot)):
        crawled = len(hot & traits.keys())
        yield (
            f"Too little data to tell hot sites by their pages: that takes {FOLDS} hot crawled sites and "
            f"{FOLDS} others, and there are {crawled} and {len(traits) - crawled}."
        )
        return
    yield (
        f"Telling hot sites by their pages, in {FOLDS}-fold cross-validation: {found.hot_found} of "
        f"{found.hot} hot sites and {found.others_passed} of {found.others} others called right. "
        f"Balanced accuracy {found.balanced_accuracy:.2f}; chance gives 0.50."
    )
    yield "Weights: " + ", ".join(f"{name} {weight:+.2f}" for name, weight in found.weights.items())


def pattern_lines(patterns: Patterns) -> Iterator[str]:
    held = f"on {patterns.wide} sites or more and two days old: {patterns.stories:,}"
    if not patterns.found:
        yield f"Too little data for patterns, which take {FEWEST_STORIES} stories. Stories {held}."
        return
    yield f"Stories {held}. The share of a story's sites that took it up on each day:"
    rows = (
        (
            each.name,
            f"{each.stories:,} ({each.stories / patterns.stories:.0%})",
            *(f"{share:.0%}" for share in (*each.shares[:3], sum(each.shares[3:]))),
        )
        for each in patterns.found
    )
    headers = ("Pattern", "Stories", "Day 1", "Day 2", "Day 3", "Later")
    yield tabulate(rows, headers, colalign=("left", *["right"] * 5))
