"""Deciding that a story has broken widely enough for an alert."""

import math

from core.news.model import DAY, HOUR, Story
from core.news.ranking import FRESH, alike
from storage.news import News

MOST_A_DAY = 3
NEW_FOR = 12 * HOUR
_CANDIDATES = 20


def breaking_threshold(sites: int) -> int:
    """The sites that a story must reach: 3 of 4, 5 of 10, 10 of 40."""
    return max(3, round(1.6 * math.sqrt(sites)))


def mark_breaking_story(news: News, now: float) -> None:
    """Mark the best story that is due an alert, if there is one, for the bot to send."""
    earlier = news.stories.announced(now - FRESH)
    if sum(now - at < DAY for _, at, _ in earlier) >= MOST_A_DAY:
        return
    needed = breaking_threshold(news.mentions.count_sites(now - FRESH, now))
    for story in news.stories.top(now, _CANDIDATES):
        if (
            story.outlets >= needed
            and now - story.first.at <= NEW_FOR
            and _was_seen_to_spread(news, story)
            and not news.stories.was_announced(story)
            and not any(alike(story, told) for *_, told in earlier)
        ):
            news.stories.announce(story, now)
            return


def _was_seen_to_spread(news: News, story: Story) -> bool:
    """Whether most of its sites took it up between two crawls, not in a file or before a first crawl."""
    backlog = {each.site for each in news.mentions.of_story(story.id) if each.backlog}
    return 2 * len(backlog) < story.outlets
