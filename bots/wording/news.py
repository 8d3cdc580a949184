"""Stories in words. Each link has a line to itself, so that every platform makes it clickable."""

from collections.abc import Sequence

from bots.chat import Command
from bots.wording.figures import dotted, together
from bots.wording.language import N_, _, ngettext
from bots.wording.times import ago, in_days, in_hours, in_minutes
from core.news.model import DAY, HOUR, Story

_FORECAST_FROM = 3  # outlets; the model never saw a story die on fewer than five, so it overrates small ones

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
    """ "7 outlets · first: Wisden, 3 h ago · ▲ rising"."""
    trend = _("▲ rising") if story.is_rising(now) else _("▼ fading")
    if story.is_rising(now) and story.forecast > story.outlets >= _FORECAST_FROM:
        trend = _("▲ rising, heading for {outlets}").format(outlets=story.forecast)
    return dotted(_outlets(story), _first(story, now), trend)


def trending_lines(stories: Sequence[Story], now: float) -> tuple[str, ...]:
    blocks = (
        ("", f"{rank}. {each.headline}", spread_line(each, now), each.url)
        for rank, each in enumerate(stories, 1)
    )
    return tuple(line for block in blocks for line in block)


def breaking_lines(story: Story, now: float) -> tuple[str, ...]:
    return f"📰 {story.headline}", dotted(_outlets(story), _first(story, now)), story.url


def _outlets(story: Story) -> str:
    return ngettext("{count} outlet", "{count} outlets", story.outlets).format(count=f"{story.outlets:,}")


def _first(story: Story, now: float) -> str:
    # Pages give no times, so sites that one crawl found it on cannot be told apart.
    firsts = [each.site for each in story.arrivals if each.at == story.first.at]
    who, others = together(firsts), len(firsts) - 1
    if others > 1:
        text = ngettext("{outlet} and {count} other", "{outlet} and {count} others", others)
        who = text.format(outlet=firsts[0], count=others)
    return _("first: {outlets}, {when}").format(outlets=who, when=_ago(now - story.first.at))


def _ago(seconds: float) -> str:
    if seconds < 60:
        return _("just now")
    if seconds < HOUR:
        return ago(in_minutes(int(seconds // 60)))
    return ago(in_hours(int(seconds // HOUR)) if seconds < 2 * DAY else in_days(int(seconds // DAY)))
