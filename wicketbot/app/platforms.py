"""The table of platforms, and those of them that the settings turn on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from pydantic import SecretStr

from bots.chat import Platform
from bots.questions import resolve
from bots.questions.vocabulary import formats_named
from bots.wording import following
from bots.wording.scopes import subject_label
from core.errors import WicketbotError
from core.identity.topics import in_format, match_topic
from storage.bot.chats import Follow
from storage.bot.place import Place
from storage.bot.preferences import Preferences, Preset
from storage.bot.store import Store
from wicketbot.app.settings import PREFIX, Settings


@dataclass(frozen=True, kw_only=True)
class PlatformEntry:
    """How the settings turn one platform on, and how its adapter is made."""

    name: str
    # By setting, less its prefix. Any one of them turns the platform on, and then all are needed.
    credentials: Callable[[Settings], Mapping[str, SecretStr | str | None]]
    # It imports the adapter itself, so that a library is loaded only if it is wanted.
    build: Callable[[Settings], Platform]
    # For a platform that takes no commands: what its one page follows, and which alerts it posts.
    page: Callable[[Settings], tuple[tuple[str, ...], Preset]] | None = None

    def is_on(self, settings: Settings) -> bool:
        credentials = self.credentials(settings)
        missing = [PREFIX + setting for setting, value in credentials.items() if not value]
        if 0 < len(missing) < len(credentials):
            raise WicketbotError(f"{' and '.join(missing)} must be set too")
        return not missing


def _revealed(secret: SecretStr | None) -> str:
    return secret.get_secret_value() if secret else ""


def _discord(settings: Settings) -> Platform:
    from bots.platforms.discord import DiscordPlatform

    return DiscordPlatform(_revealed(settings.discord_token), settings.discord_url)


def _facebook(settings: Settings) -> Platform:
    from bots.platforms.facebook import FacebookPlatform

    return FacebookPlatform(
        page=settings.facebook_page,
        token=_revealed(settings.facebook_token),
        url=settings.facebook_url,
        version=settings.facebook_version,
    )


def _telegram(settings: Settings) -> Platform:
    from bots.platforms.telegram import TelegramPlatform

    return TelegramPlatform(
        token=_revealed(settings.telegram_token),
        url=settings.telegram_url,
        paid_daily=settings.telegram_paid_daily,
        home=settings.home,
    )


def _x(settings: Settings) -> Platform:
    from bots.platforms.x import XPlatform

    return XPlatform(
        api_key=_revealed(settings.x_api_key),
        api_secret=_revealed(settings.x_api_secret),
        access_token=_revealed(settings.x_access_token),
        access_secret=_revealed(settings.x_access_secret),
        url=settings.x_url,
        daily_posts=settings.x_daily_posts,
    )


PLATFORMS = (
    PlatformEntry(
        name="discord",
        credentials=lambda settings: {"DISCORD_TOKEN": settings.discord_token},
        build=_discord,
    ),
    PlatformEntry(
        name="facebook",
        credentials=lambda settings: {
            "FACEBOOK_PAGE": settings.facebook_page,
            "FACEBOOK_TOKEN": settings.facebook_token,
        },
        build=_facebook,
        page=lambda settings: (settings.facebook_follow, settings.facebook_alerts),
    ),
    PlatformEntry(
        name="telegram",
        credentials=lambda settings: {"TELEGRAM_TOKEN": settings.telegram_token},
        build=_telegram,
    ),
    PlatformEntry(
        name="x",
        credentials=lambda settings: {
            "X_API_KEY": settings.x_api_key,
            "X_API_SECRET": settings.x_api_secret,
            "X_ACCESS_TOKEN": settings.x_access_token,
            "X_ACCESS_SECRET": settings.x_access_secret,
        },
        build=_x,
        page=lambda settings: (settings.x_follow, settings.x_alerts),
    ),
)


def configured_platforms(settings: Settings) -> list[Platform]:
    return [each.build(settings) for each in PLATFORMS if each.is_on(settings)]


def follow_on_pages(settings: Settings, store: Store) -> None:
    """Give each platform that takes no commands, such as X, the follows that its settings name."""
    for entry in PLATFORMS:
        if not entry.page:
            continue
        place, (typed, preset) = Place(entry.name, "page"), entry.page(settings)
        setting = f"{PREFIX}{entry.name.upper()}_FOLLOW"
        if not entry.is_on(settings):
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
        kinds = list(formats_named(typed).values())
        if not (chosen.teams and kinds):
            return Follow(chosen.topic, subject_label(chosen.subject))
        if len({each.format for each in kinds}) > 1:
            raise WicketbotError(
                f"{setting} has {typed!r}: give one format to each, as in India Tests, India ODIs"
            )
        return Follow(in_format(chosen.topic, kinds[0].format), following.in_format(chosen.subject, kinds[0]))
    choice = (
        f"it may be {' or '.join(each.typed for each in others)}"
        if others
        else "no such team or competition is known"
    )
    raise WicketbotError(f"{setting} has {typed!r}: {choice}")
