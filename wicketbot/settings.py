"""The operator's settings, from the environment or a `.env` file."""

from pathlib import Path
from typing import Annotated

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from core.errors import WicketbotError

PREFIX = "WICKETBOT_"
Url = Annotated[str, Field(pattern=r"^https?://[^/\s]\S*$")]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        str_strip_whitespace=True,
    )

    home: Path = Field(default_factory=lambda: user_data_path("wicketbot"))

    espn_url: Url = "https://site.web.api.espn.com/apis/site/v2/sports/cricket"
    contact_url: str = ""
    poll_seconds: float = Field(default=10, gt=0, le=3600)

    telegram_token: SecretStr | None = None
    telegram_url: Url = "https://api.telegram.org"
    discord_token: SecretStr | None = None
    discord_url: Url | None = None

    @field_validator("home")
    @classmethod
    def _expand(cls, home: Path) -> Path:
        return home.expanduser()


def load_settings() -> Settings:
    try:
        return Settings()
    except UnicodeDecodeError:
        raise WicketbotError(".env is not UTF-8 text; save it as UTF-8") from None
    except ValidationError as error:
        problems = (f"{PREFIX}{str(each['loc'][0]).upper()}: {each['msg']}" for each in error.errors())
        raise WicketbotError("; ".join(problems)) from None
