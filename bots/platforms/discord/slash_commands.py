"""The slash commands as Discord lists them, in each language that it and the bot share."""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import discord

from bots.chat import Command, Rejected, UnknownRefusal, language_of
from bots.platforms.discord.errors import translated
from bots.wording import menus
from bots.wording.language import in_language, other_languages
from bots.wording.platforms import channel_hint
from storage.bot.preferences import ENGLISH

log = logging.getLogger(__name__)

TAKE_A_CHANNEL = ("follow", "unfollow")
STRING, CHANNEL = 3, 7
THREADS = (10, 11, 12)
INSTALLED_IN_SERVER, _INSTALLED_BY_USER = 0, 1
_IN_SERVER, _IN_OWN_DM, IN_OTHER_DM = 0, 1, 2

_TEXT_CHANNELS = (0, 5, *THREADS)
_DESCRIPTION_LENGTH = 100


async def register(client: discord.Client, commands: Sequence[Command], seconds: float) -> None:
    """Raises `SendError`, which leaves the commands as they were."""

    async def put(*, user_install: bool) -> None:
        listed: list[Any] = [_slash_command(each, user_install=user_install) for each in commands]
        async with translated(seconds):
            await client.http.bulk_upsert_global_commands(client.application_id or 0, listed)

    try:
        await put(user_install=True)
    except (Rejected, UnknownRefusal) as error:
        await put(user_install=False)
        log.warning("Discord's commands work only in servers. Is User Install allowed? %s", error)


def _slash_command(command: Command, *, user_install: bool) -> dict[str, Any]:
    options: list[dict[str, Any]] = []
    if command.argument:
        name, hint = "-".join(command.argument.lower().split()), _described(partial(menus.hint, command))
        options.append({"type": STRING, "name": name, "autocomplete": True} | hint)
    if command.name in TAKE_A_CHANNEL:
        hint = _described(channel_hint)
        options.append({"type": CHANNEL, "name": "channel", "channel_types": _TEXT_CHANNELS} | hint)
    anywhere = user_install and command.works_anywhere
    return {
        "type": 1,
        "name": command.name,
        **_described(partial(menus.summary, command)),
        "options": options,
        "integration_types": [INSTALLED_IN_SERVER, *[_INSTALLED_BY_USER] * anywhere],
        "contexts": [_IN_SERVER, _IN_OWN_DM, *[IN_OTHER_DM] * anywhere],
    }


def _described(words: Callable[[], str]) -> dict[str, Any]:
    english, others = localised(words, _DESCRIPTION_LENGTH)
    return {"description": english, "description_localizations": others}


def localised(words: Callable[[], str], length: int) -> tuple[str, dict[str, str]]:
    """The words in English, and by Discord's locales in the other languages."""

    def worded(language: str) -> str:
        with in_language(language):
            return words()[:length]

    locales = (each.value for each in discord.Locale if language_of(each.value) in other_languages())
    return worded(ENGLISH), {each: worded(language_of(each)) for each in locales}
