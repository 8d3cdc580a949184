"""The feed that the settings ask for: ESPN alone, or ESPN and Cricbuzz as one."""

import re
from contextlib import closing

from core.clock import Clock
from core.cricket.match import Phase
from core.errors import FeedError, FeedRefused, WicketbotError
from core.feeds.cricbuzz import CricbuzzFeed, Quota
from core.feeds.espn import EspnFeed
from core.feeds.failover import FailoverFeed, Links, Provider
from core.feeds.feed import Feed
from core.reporting import Report
from storage.bot.feeds import FeedStore
from storage.bot.schema import FILE_NAME
from storage.bot.store import Store
from wicketbot.app.settings import Settings


def open_feed(settings: Settings, report: Report, clock: Clock | None = None) -> Feed:
    if not settings.cricbuzz_key and settings.first_feed == "espn":
        return EspnFeed(settings.espn_url, settings.contact_url)
    (key, monthly), clock = _plan(settings), clock or Clock()
    store = FeedStore(settings.home)
    feed = FailoverFeed(
        EspnFeed(settings.espn_url, settings.contact_url),
        _cricbuzz(settings, key, Quota(monthly, store, clock), clock, report),
        Provider[settings.first_feed.upper()],
        Links(store, clock),
        clock,
        settings.poll_seconds,
        report,
        store.close,
    )
    # A key is most often set when ESPN has just broken, in the middle of a match.
    if (settings.home / FILE_NAME).exists():
        with closing(Store(settings.home)) as bot:
            for saved in bot.states.unfinished():
                feed.adopt(saved.state)
    return feed


async def check_cricbuzz(settings: Settings) -> str:
    """What `doctor` says of the key, at the cost of one request."""
    (key, monthly), clock = _plan(settings), Clock()
    with closing(FeedStore(settings.home)) as store:
        quota = Quota(monthly, store, clock)
        feed = _cricbuzz(settings, key, quota, clock, lambda part, problem, essential=True: None)
        try:
            listed = await feed.check()
        except FeedRefused as error:
            advice = (
                "Check WICKETBOT_CRICBUZZ_KEY, WICKETBOT_CRICBUZZ_MONTHLY_QUOTA and the plan on RapidAPI."
            )
            raise WicketbotError(f"{error}. {advice}") from None
        except FeedError as error:
            raise WicketbotError(f"{error}. Check the network and WICKETBOT_CRICBUZZ_URL.") from None
        finally:
            await feed.close()
        live = sum(each.status.phase is Phase.LIVE for each in listed)
        left = f"{quota.left:,} of {monthly:,} requests left"
        return f"Cricbuzz answers, with {live} live; {left}"


def _plan(settings: Settings) -> tuple[str, int]:
    if not settings.cricbuzz_key:
        raise WicketbotError("WICKETBOT_FIRST_FEED is cricbuzz, which needs WICKETBOT_CRICBUZZ_KEY")
    key = settings.cricbuzz_key.get_secret_value().strip()
    # Or the HTTP library would refuse it, with an error that quotes it.
    if not re.fullmatch(r"[!-~]+", key):
        raise WicketbotError("WICKETBOT_CRICBUZZ_KEY has a space or an odd character; copy it again")
    if not settings.cricbuzz_monthly_quota:
        raise WicketbotError(
            "WICKETBOT_CRICBUZZ_KEY needs WICKETBOT_CRICBUZZ_MONTHLY_QUOTA: the requests a month that "
            "your plan allows, such as 200 on the free one"
        )
    return key, settings.cricbuzz_monthly_quota


def _cricbuzz(settings: Settings, key: str, quota: Quota, clock: Clock, report: Report) -> CricbuzzFeed:
    return CricbuzzFeed(
        settings.cricbuzz_url, key, quota, clock, settings.poll_seconds, report, settings.contact_url
    )
