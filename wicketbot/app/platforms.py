"""The platforms that the settings turn on. Each library is loaded only if it is wanted.

A platform is found by its name. `bots.platforms.x` holds `XPlatform`, whose parameters are filled from the
settings that begin `x_`, and `home` with the data folder. Those of them that have no default, but for its
address, are its credentials.
"""

from importlib import import_module
from inspect import signature
from pkgutil import iter_modules
from typing import Any

from pydantic import SecretStr

from bots import platforms
from bots.chat import Platform
from bots.questions import resolve
from core.errors import WicketbotError
from core.identity.topics import match_topic
from storage.bot.chats import Follow
from storage.bot.place import Place
from storage.bot.preferences import Preferences
from storage.bot.store import Store
from wicketbot.app.settings import PREFIX, Settings


def _names() -> list[str]:
    return [each.name for each in iter_modules(platforms.__path__)]


def _options(settings: Settings, name: str) -> dict[str, Any]:
    return {
        field.removeprefix(f"{name}_"): value.get_secret_value() if isinstance(value, SecretStr) else value
        for field, value in settings
        if field.startswith(f"{name}_")
    }


def _is_on(settings: Settings, name: str) -> bool:
    credentials = {
        PREFIX + field.upper(): getattr(settings, field)
        for field, about in type(settings).model_fields.items()
        if field.startswith(f"{name}_") and about.default in (None, "") and not field.endswith("_url")
    }
    if not any(credentials.values()):
        return False
    if missing := [setting for setting, value in credentials.items() if not value]:
        raise WicketbotError(f"{' and '.join(missing)} must be set too")
    return True


def _adapter(settings: Settings, name: str) -> Platform:
    adapter = getattr(import_module(f"{platforms.__name__}.{name}"), f"{name.title()}Platform")
    options = {"home": settings.home} | _options(settings, name)
    platform: Platform = adapter(
        **{key: options[key] for key in options.keys() & signature(adapter).parameters}
    )
    return platform


def configured_platforms(settings: Settings) -> list[Platform]:
    return [_adapter(settings, name) for name in _names() if _is_on(settings, name)]


def follow_on_pages(settings: Settings, store: Store) -> None:
    """A platform that takes no commands, such as X, has `follow` and `alerts` among its settings instead."""
    for name in _names():
        if "follow" not in (options := _options(settings, name)):
            continue
        place, typed, preset = Place(name, "page"), options["follow"], options["alerts"]
        setting = f"{PREFIX}{name.upper()}_FOLLOW"
        if not _is_on(settings, name):
            store.chats.forget(place)
            continue
        if not typed:
            raise WicketbotError(f"{setting} must say what to post, such as IND-AUS, IPL")
        wanted = {each.topic: each for each in (_follow(setting, item, store) for item in typed)}
        with store.transaction():
            chat = store.chats.ensure(place)
            store.set_preferences(chat, Preferences(off=preset.off))
            store.chats.unfollow(
                chat.id, {each.topic for each in store.chats.follows(chat.id)} - wanted.keys()
            )
            for follow in wanted.values():
                store.chats.follow(place, follow)


def _follow(setting: str, typed: str, store: Store) -> Follow:
    if typed.isdecimal():
        return Follow(match_topic(typed), f"match {typed}")
    found = resolve(typed, (), store.states.known_teams())
    others = found.others
    if chosen := found.chosen:
        return Follow(chosen.topic, chosen.label)
    choice = (
        f"it may be {' or '.join(each.typed for each in others)}"
        if others
        else "no such team or competition is known"
    )
    raise WicketbotError(f"{setting} has {typed!r}: {choice}")
