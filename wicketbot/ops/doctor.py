"""`wicketbot doctor`: try each thing that the bot depends on."""

import asyncio
import shutil
import sqlite3
from collections.abc import Awaitable
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from bots.chat import Platform, TryAgain
from bots.platforms.post_only import PostOnlyPlatform
from core.errors import WicketbotError
from core.news import encoder
from storage.bot.store import Store
from storage.database import check_whole, reading
from storage.history import History
from storage.news import News
from wicketbot.app.feeds import check_cricbuzz
from wicketbot.app.ownership import check_owner
from wicketbot.app.platforms import configured_platforms, follow_on_pages
from wicketbot.app.settings import Settings
from wicketbot.ops.feed_check import check_feed
from wicketbot.ops.home import databases

_LEAST_FREE_MB = 100
_LONGEST_CHECK = 120


class Finding(NamedTuple):
    """One line of the doctor's report."""

    part: str
    well: bool
    remark: str
    proven: bool = True  # if not, nothing was found wrong, but the check shows little

    @property
    def mark(self) -> str:
        return "FAIL" if not self.well else "ok" if self.proven else "?"


async def examine(settings: Settings) -> list[Finding]:
    platforms = configured_platforms(settings)
    findings = await asyncio.gather(
        _finding("data folder", _data_folder(settings)),
        _finding("feed", check_feed(settings)),
        *([_finding("second feed", check_cricbuzz(settings))] if settings.cricbuzz_key else []),
        *(_platform(each, settings) for each in platforms),
    )
    if settings.news_sync:
        findings.append(Finding("news", True, _news_grouping(settings)))
    try:
        _check_settings(settings, platforms)
    except WicketbotError as error:
        findings.append(Finding("settings", False, str(error)))
    if platforms:
        return findings
    advice = "none is set, so `run` chats in the terminal. docs/setup.md shows how to get one."
    return [*findings, Finding("tokens", True, advice)]


async def _finding(part: str, check: Awaitable[str]) -> Finding:
    try:
        async with asyncio.timeout(_LONGEST_CHECK):
            return Finding(part, True, await check)
    except TimeoutError:
        return Finding(part, False, f"no answer in {_LONGEST_CHECK} s. Check the network, then try again.")
    except WicketbotError as error:
        return Finding(part, False, str(error))


async def _data_folder(settings: Settings) -> str:
    with closing(Store(settings.home)) as store:
        for path in databases(settings.home):
            with reading(path) as connection:
                check_whole(connection)
        for opened in (History, News):
            opened(settings.home).close()
        store.try_writing()
        follows = store.chats.count_follows()
    free = shutil.disk_usage(settings.home).free // 10**6
    if free < _LEAST_FREE_MB:
        raise WicketbotError(
            f"only {free} MB is free under {settings.home}. Make room, or move WICKETBOT_HOME."
        )
    return f"{settings.home}, with {follows:,} follows and {free:,} MB free"


def _news_grouping(settings: Settings) -> str:
    if settings.news_encoder and encoder.is_installed():
        return "headlines are grouped with the `encoder` extra"
    return "headlines are grouped by their words, with no model to download"


def _check_settings(settings: Settings, platforms: list[Platform]) -> None:
    """Find the settings that are valid alone, but do not fit the platforms or name no known team."""
    operator = settings.operator_chat.partition(":")[0]
    if operator and operator not in {each.name for each in platforms}:
        raise WicketbotError(f"WICKETBOT_OPERATOR_CHAT is on {operator}, which has no token")
    with TemporaryDirectory() as folder, closing(Store(Path(folder))) as trial:
        with suppress(WicketbotError, sqlite3.Error), closing(Store(settings.home)) as store:
            trial.states.add_teams(set(store.states.known_teams()))
        follow_on_pages(settings, trial)


async def _platform(platform: Platform, settings: Settings) -> Finding:
    """Nothing is posted, so the right to post is never proved. Where no fan would notice, that is marked."""
    signed_in = await _finding(platform.name, _sign_in(platform, settings))
    if not signed_in.well:
        return signed_in
    takes_commands = not isinstance(platform, PostOnlyPlatform)
    advice = "try /help in a chat" if takes_commands else "watch `wicketbot health` at the first alert"
    remark = f"signs in as {signed_in.remark}. That cannot prove that it may post: {advice}."
    return signed_in._replace(remark=remark, proven=takes_commands)


async def _sign_in(platform: Platform, settings: Settings) -> str:
    try:
        name, bot = await platform.check(), await platform.identify()
    except TryAgain as error:
        raise WicketbotError(f"{error}. Check the network, then try again.") from None
    finally:
        await platform.stop()
    try:
        store = Store(settings.home)
    except WicketbotError:  # the check of the data folder says why
        return name
    with closing(store):
        check_owner(store, settings.home, platform.name, bot)
    return name
