"""The operator's settings, from the environment or a `.env` file."""

import os
import re
from pathlib import Path
from typing import Annotated, Literal, TypeVar
from urllib.parse import urlsplit

from dotenv.parser import parse_stream
from platformdirs import user_data_path
from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict
from rapidfuzz.distance import OSA

from core.errors import WicketbotError
from storage.bot.preferences import Preset

PREFIX = "WICKETBOT_"
ENV_FILE, ENV_ENCODING = ".env", "utf-8-sig"

_QUOTED = re.compile(r"""\A["'“”‘’]([^"“”]*)["'“”‘’]\Z""")


def _url(typed: str) -> str:
    if not re.fullmatch(r"https?://[^/\s]\S*", typed, re.IGNORECASE):
        raise ValueError("it must be an address that begins with https:// or http://")
    if urlsplit(typed).port == 0:  # any other bad port raises by itself
        raise ValueError("its port cannot be 0")
    return typed


def _items(typed: object) -> object:
    return (
        [each.strip() for each in re.split("[,;]", typed) if each.strip()]
        if isinstance(typed, str)
        else typed
    )


def _chat_ids(typed: object) -> object:
    if not isinstance(typed, str):
        return typed
    ids = re.split(r"[,;\s]+", re.sub(r"\s*:\s*", ":", typed.casefold()).strip(",; "))
    if wrong := next((each for each in ids if not re.fullmatch(r"((telegram|discord):)?-?\d+", each)), None):
        raise ValueError(f"{wrong!r} is not a chat id such as telegram:-100123")
    return ids


Url = Annotated[str, AfterValidator(_url)]
Names = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_items)]
ChatIds = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_chat_ids)]
AnyCasePreset = Annotated[
    Preset, BeforeValidator(lambda typed: str(typed).casefold().strip().partition(" ")[0])
]


class Settings(BaseSettings):
    """Every WICKETBOT_ setting of a bot, checked."""

    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_file=ENV_FILE,
        env_file_encoding=ENV_ENCODING,
        env_ignore_empty=True,
        extra="ignore",
        str_strip_whitespace=True,
    )

    home: Path = Field(default_factory=lambda: user_data_path("wicketbot"))

    espn_url: Url = "https://site.web.api.espn.com/apis/site/v2/sports/cricket"
    contact_url: str = ""
    poll_seconds: float = Field(default=10, gt=0, le=3600)

    cricbuzz_key: SecretStr | None = None
    cricbuzz_url: Url = "https://cricbuzz-cricket.p.rapidapi.com"
    cricbuzz_monthly_quota: int | None = Field(default=None, gt=0)
    first_feed: Annotated[
        Literal["espn", "cricbuzz"], BeforeValidator(lambda typed: typed.strip().lower())
    ] = "espn"

    telegram_token: SecretStr | None = None
    telegram_url: Url = "https://api.telegram.org"
    discord_token: SecretStr | None = None
    discord_url: Url | None = None
    telegram_paid_daily: int = Field(default=0, ge=0)

    x_api_key: SecretStr | None = None
    x_api_secret: SecretStr | None = None
    x_access_token: SecretStr | None = None
    x_access_secret: SecretStr | None = None
    x_url: Url = "https://api.x.com"
    x_follow: Names = ()
    x_alerts: AnyCasePreset = Preset.KEY_MOMENTS
    x_daily_posts: int = Field(default=50, gt=0)

    facebook_page: str = ""
    facebook_token: SecretStr | None = None
    facebook_url: Url = "https://graph.facebook.com"
    facebook_version: str = "v26.0"
    facebook_follow: Names = ()
    facebook_alerts: AnyCasePreset = Preset.KEY_MOMENTS

    operator_chat: str = ""
    allowed_chats: ChatIds = ()
    banned_chats: ChatIds = ()
    health_port: int = Field(default=9470, ge=0, le=65535)

    news_sync: bool = True
    news_defaults: bool = True
    news_encoder: bool = True
    history_sync: bool = True
    cricsheet_url: Url = "https://cricsheet.org"

    @field_validator("*", mode="before")
    @classmethod
    def _unquote(cls, typed: object) -> object:
        """Docker's --env-file and Windows' `set` keep a value's quotes, and editors curl them."""
        return _QUOTED.sub(r"\1", typed.strip()) if isinstance(typed, str) else typed

    @field_validator("home")
    @classmethod
    def _expand(cls, home: Path) -> Path:
        if not str(home).isprintable():  # as "C:\new" comes out, with a line break in it
            raise ValueError("a backslash in double quotes is an escape, so write the path with no quotes")
        try:
            return home.expanduser()
        except RuntimeError:
            raise ValueError(f"there is no home folder {home.parts[0]}") from None

    @field_validator("operator_chat")
    @classmethod
    def _one_chat(cls, typed: str) -> str:
        chat = typed.casefold().replace(" ", "")
        if chat and not re.fullmatch(r"(telegram|discord):-?\d+", chat):
            raise ValueError("write it as telegram:CHAT_ID or discord:CHANNEL_ID")
        return chat

    @property
    def secrets(self) -> list[str]:
        return [value.get_secret_value() for _, value in self if isinstance(value, SecretStr)]


S = TypeVar("S", bound=Settings)


def load_settings() -> Settings:
    return load(Settings)


def load(kind: type[S]) -> S:
    try:
        _refuse_misspelt(_names_in_file(), kind)
        return kind()
    except OSError as error:
        raise WicketbotError(f"cannot read {ENV_FILE}: {error.strerror}") from None
    except UnicodeError:
        raise WicketbotError(f"{ENV_FILE} is not UTF-8 text; save it as UTF-8") from None
    except ValidationError as error:
        problems = (
            f"{PREFIX}{str(each['loc'][0]).upper()}: {each['msg'].removeprefix('Value error, ')}"
            for each in error.errors()
        )
        raise WicketbotError("; ".join(problems)) from None


def _names_in_file() -> set[str]:
    """The library passes over a line that it cannot read, which would leave a setting at its default."""
    if not Path(ENV_FILE).is_file():
        if Path(f"{ENV_FILE}.txt").exists():  # Notepad adds the ending, and Windows hides it
            raise WicketbotError(f"{ENV_FILE}.txt is not read; rename it to {ENV_FILE}")
        return set()
    with Path(ENV_FILE).open(encoding=ENV_ENCODING) as file:
        lines = list(parse_stream(file))
    for key, value, (text, start), error in lines:
        if "\0" in text:
            raise UnicodeError
        is_whole = not error and (key is None or (value is not None and key.isidentifier()))
        if not is_whole and PREFIX in text.upper():
            number = start + text[: text.upper().index(PREFIX)].count("\n")
            raise WicketbotError(f"{ENV_FILE}, line {number}: write it as {PREFIX}NAME=value")
    return {each.key.upper() for each in lines if each.key}


def _refuse_misspelt(in_file: set[str], kind: type[Settings]) -> None:
    """Only near misses are refused, since Kubernetes and the like set WICKETBOT_ names of their own."""
    known = [PREFIX + field.upper() for field in kind.model_fields]
    names = in_file | {each.upper() for each in os.environ}
    for name in sorted(names.difference(known)):
        words = set(name.split("_"))
        likely = [meant for meant in known if OSA.distance(name, meant) <= 2]
        likely += [meant for meant in known if meant.count("_") > 1 and set(meant.split("_")) <= words]
        if name in in_file and name.startswith(PREFIX):  # such as WICKETBOT_TOKEN
            likely += [meant for meant in known if words < set(meant.split("_"))]
        elif name in in_file and "_" in name and PREFIX + name not in names:  # else it is another program's
            likely += [meant for meant in known if meant == PREFIX + name]
        if likely:
            choices = " or ".join(list(dict.fromkeys(likely))[:2])
            raise WicketbotError(f"there is no setting {name}; did you mean {choices}?")
