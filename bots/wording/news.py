"""Stories in words. Each link has a line to itself, so that every platform makes it clickable."""

from collections.abc import Sequence

from bots.chat import Command
from bots.wording.figures import dotted, together
from bots.wording.language import N_, _
from bots.wording.times import ago, in_days, in_hours, in_minutes
from core.news.model import DAY, HOUR, Story

TRENDING = Command(
    "trending",
    N_("The stories that are spreading"),
    "team",
    N_("A team or a player; by default, all"),
    lookup=True,
)


def trending_headline(subject: str = "") -> str:
    return "📰 " + (_("Trending: {subject}").format(subject=subject) if subject else _("Trending in cricket"))


def nothing_trending() -> tuple[str, str]:
    return _("No story is spreading just now."), _("I list those that two outlets or more have run.")


def nothing_about(subject: str) -> str:
    return _("No story about {subject} is spreading just now.").format(subject=subject)


def all_stories() -> str:
    return _("All stories")


def spread_line(story: Story, now: float) -> str:
    """ "seen at Wisden, 3 h ago · ▲ rising". The grouping's count of outlets is too often wrong to show."""
    return dotted(_first(story, now), _("▲ rising") if story.is_rising(now) else _("▼ fading"))


def trending_lines(stories: Sequence[Story], now: float) -> tuple[str, ...]:
    blocks = (
        ("", f"{rank}. {each.headline}", spread_line(each, now), each.url)
        for rank, each in enumerate(stories, 1)
    )
    return tuple(line for block in blocks for line in block)


def breaking_lines(story: Story, now: float) -> tuple[str, ...]:
    return f"📰 {story.headline}", _first(story, now), story.url


def _first(story: Story, now: float) -> str:
    """Not worded as "first": the grouping misses the true first outlet of one story in four."""
    # Pages give no times, so sites that one crawl found it on cannot be told apart.
    firsts = [each.site for each in story.arrivals if each.at == story.first.at]
    who = together(firsts) if len(firsts) <= 2 else _("{outlet} and others").format(outlet=firsts[0])
    return _("seen at {outlets}, {when}").format(outlets=who, when=_ago(now - story.first.at))


def _ago(seconds: float) -> str:
    if seconds < 60:
        return _("just now")
    if seconds < HOUR:
        return ago(in_minutes(int(seconds // 60)))
    return ago(in_hours(int(seconds // HOUR)) if seconds < 2 * DAY else in_days(int(seconds // DAY)))
