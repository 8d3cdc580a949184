"""`wicketbot doctor`: try each thing that the bot depends on."""

import asyncio
import shutil
from collections.abc import Awaitable
from typing import NamedTuple

from bots.chat import Platform, TryAgain
from core.errors import FeedError, FeedRefused, WicketbotError
from core.feeds.espn import EspnFeed
from core.match import Phase
from storage.store import Store
from wicketbot.feeds import check_cricbuzz
from wicketbot.platforms import configured_platforms
from wicketbot.settings import Settings

_LEAST_FREE_MB = 100


class Finding(NamedTuple):
    part: str
    well: bool
    remark: str


async def examine(settings: Settings) -> list[Finding]:
    platforms = configured_platforms(settings)
    findings = await asyncio.gather(
        _finding("data folder", _data_folder(settings)),
        _finding("feed", _feed(settings)),
        *([_finding("second feed", check_cricbuzz(settings))] if settings.cricbuzz_key else []),
        *(_finding(each.name, _platform(each)) for each in platforms),
    )
    if platforms:
        return findings
    advice = "none is set, so `run` chats in the terminal. docs/setup.md shows how to get one."
    return [*findings, Finding("tokens", True, advice)]


async def _finding(part: str, check: Awaitable[str]) -> Finding:
    try:
        return Finding(part, True, await check)
    except WicketbotError as error:
        return Finding(part, False, str(error))


async def _data_folder(settings: Settings) -> str:
    store = Store(settings.home)
    try:
        store.try_writing()
        follows = store.chats.count_follows()
    finally:
        store.close()
    free = shutil.disk_usage(settings.home).free // 10**6
    if free < _LEAST_FREE_MB:
        raise WicketbotError(
            f"only {free} MB is free under {settings.home}. Make room, or move WICKETBOT_HOME."
        )
    return f"{settings.home}, with {follows:,} follows and {free:,} MB free"


async def _feed(settings: Settings) -> str:
    feed = EspnFeed(settings.espn_url, settings.contact_url)
    try:
        listed = await feed.matches()
        live = [each for each in listed if each.status.phase is Phase.LIVE]
        remark = f"{len(listed)} matches listed, {len(live)} live"
        if live:
            sample = max(live, key=lambda each: each.fixture.international)
            remark += (
                f"; read {len((await feed.balls(sample, ())).deliveries)} balls of match {sample.fixture.id}"
            )
        return remark
    except FeedRefused as error:
        advice = "Wait, or run the bot from another network; WICKETBOT_CONTACT_URL tells ESPN who is asking."
        raise WicketbotError(f"{error}. {advice}") from None
    except FeedError as error:
        raise WicketbotError(f"{error}. Check the network and WICKETBOT_ESPN_URL, then try again.") from None
    finally:
        await feed.close()


async def _platform(platform: Platform) -> str:
    try:
        return await platform.check()
    except TryAgain as error:
        raise WicketbotError(f"{error}. Check the network, then try again.") from None
    finally:
        await platform.stop()
