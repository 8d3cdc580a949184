"""Stories in words. Each link has a line to itself, so that every platform makes it clickable."""

from collections.abc import Sequence

from bots.wording.figures import counted, dotted
from core.news.model import DAY, HOUR, Story

_FORECAST_FROM = 3  # outlets; the model never saw a story die on fewer than five, so it overrates small ones


def spread_line(story: Story, now: float) -> str:
    """ "7 outlets · first: Wisden, 3 h ago · ▲ rising"."""
    trend = "▲ rising" if story.is_rising(now) else "▼ fading"
    if story.is_rising(now) and story.forecast > story.outlets >= _FORECAST_FROM:
        trend += f", heading for {story.forecast}"
    return dotted(counted(story.outlets, "outlet"), _first(story, now), trend)


def trending_lines(stories: Sequence[Story], now: float) -> tuple[str, ...]:
    blocks = (
        ("", f"{rank}. {each.headline}", spread_line(each, now), each.url)
        for rank, each in enumerate(stories, 1)
    )
    return tuple(line for block in blocks for line in block)


def breaking_lines(story: Story, now: float) -> tuple[str, ...]:
    return f"📰 {story.headline}", dotted(counted(story.outlets, "outlet"), _first(story, now)), story.url


def _first(story: Story, now: float) -> str:
    # Pages give no times, so sites that one crawl found it on cannot be told apart.
    firsts = [each.site for each in story.arrivals if each.at == story.first.at]
    who = " and ".join(firsts) if len(firsts) < 3 else f"{firsts[0]} and {len(firsts) - 1} others"
    return f"first: {who}, {_ago(now - story.first.at)}"


def _ago(seconds: float) -> str:
    if seconds < 60:
        return "just now"
    if seconds < HOUR:
        return f"{seconds // 60:.0f} min ago"
    return f"{seconds // HOUR:.0f} h ago" if seconds < 2 * DAY else f"{seconds // DAY:.0f} days ago"
