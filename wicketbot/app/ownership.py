"""Tying a data folder to its bots. Another bot would be told that every stored chat is gone."""

import shutil
from pathlib import Path

from core.errors import WicketbotError
from storage.bot.store import Store
from wicketbot.app.settings import PREFIX


class WrongBot(WicketbotError):
    """The token is not of the bot whose chats the data folder holds."""


def _owners(store: Store, home: Path, platform: str) -> list[str]:
    if (stored := store.owners.get(platform)) is not None:
        return [stored] if stored else []
    # Release 0.1.0 stored no id, but named Telegram's inbox folder after it.
    return sorted(each.name for each in home.glob(f"{platform}/[0-9]*"))


def check_owner(store: Store, home: Path, platform: str, bot: str) -> None:
    owners = _owners(store, home, platform)
    if bot and owners and bot not in owners and store.chats.exist(platform):
        raise WrongBot(
            f"the chats in {home} belong to {platform.title()} bot {owners[0]}, but "
            f"{PREFIX}{platform.upper()}_TOKEN is the token of bot {bot}. Nothing was changed. Put the first "
            f"bot's token back, or give this one a {PREFIX}HOME of its own, or hand it the chats with "
            f"`wicketbot change-bot {platform}`."
        )


def claim(store: Store, home: Path, platform: str, bot: str) -> bool:
    """Store a bot that passed `check_owner` as the owner or, if that is not yet proved, return False."""
    is_proved = _owners(store, home, platform) == [bot] or not store.owners.has_unproven(platform)
    # An empty id is stored too, or the inbox that this bot makes would later be taken for evidence.
    if store.owners.get(platform) != (owner := bot if is_proved else ""):
        store.owners.set(platform, owner)
    return is_proved


def release(store: Store, home: Path, platform: str) -> None:
    """Let the next bot that runs on the platform have its chats."""
    store.owners.release(platform)
    shutil.rmtree(home / platform, ignore_errors=True)  # commands that only the old bot can answer
