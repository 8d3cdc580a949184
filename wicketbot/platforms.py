"""The platforms that the settings turn on. Each library is loaded only if it is wanted."""

from pydantic import SecretStr

from bots.chat import Platform
from bots.targets import resolve
from core.errors import WicketbotError
from core.topics import match_topic
from storage.chats import Follow
from storage.place import Place
from storage.preferences import Preferences
from storage.store import Store
from wicketbot.settings import PREFIX, Settings

_X_KEYS = ("x_api_key", "x_api_secret", "x_access_token", "x_access_secret")
_FACEBOOK_KEYS = ("facebook_page", "facebook_token")


def _credentials(settings: Settings, *names: str) -> list[str]:
    """All of a platform's credentials, or none if it is off."""
    values = {name: getattr(settings, name) for name in names}
    if not any(values.values()):
        return []
    if missing := [PREFIX + name.upper() for name, value in values.items() if not value]:
        raise WicketbotError(f"{' and '.join(missing)} must be set too")
    return [each.get_secret_value() if isinstance(each, SecretStr) else each for each in values.values()]


def configured_platforms(settings: Settings) -> list[Platform]:
    platforms: list[Platform] = []
    if keys := _credentials(settings, "telegram_token"):
        from bots.platforms.telegram import TelegramPlatform

        platforms.append(
            TelegramPlatform(keys[0], settings.telegram_url, paid=settings.telegram_paid_daily > 0)
        )
    if keys := _credentials(settings, "discord_token"):
        from bots.platforms.discord import DiscordPlatform

        platforms.append(DiscordPlatform(keys[0], settings.discord_url))
    if keys := _credentials(settings, *_X_KEYS):
        from bots.platforms.x import XPlatform

        platforms.append(XPlatform(*keys, url=settings.x_url, daily=settings.x_daily_posts))
    if keys := _credentials(settings, *_FACEBOOK_KEYS):
        from bots.platforms.facebook import FacebookPlatform

        platforms.append(
            FacebookPlatform(*keys, url=settings.facebook_url, version=settings.facebook_version)
        )
    return platforms


def follow_on_pages(settings: Settings, store: Store) -> None:
    """X and Facebook take no commands, so what they follow comes from the settings."""
    for place, credentials, typed, preset in (
        (Place("x", "account"), _X_KEYS, settings.x_follow, settings.x_alerts),
        (Place("facebook", "page"), _FACEBOOK_KEYS, settings.facebook_follow, settings.facebook_alerts),
    ):
        setting = f"{PREFIX}{place.platform.upper()}_FOLLOW"
        if not _credentials(settings, *credentials):
            store.chats.forget(place)
            continue
        if not typed:
            raise WicketbotError(f"{setting} must say what to post, such as IND-AUS, IPL")
        wanted = {each.topic: each for each in (_follow(setting, name, store) for name in typed)}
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
