"""The settings that only a cluster has."""

import re
from pathlib import Path

from pydantic import Field, field_validator

from wicketbot.app.settings import Settings


def _address(typed: str, port: int) -> str:
    found = re.fullmatch(r"(?:\w+://)?([\w.-]+|\[[\da-fA-F:]+\])(?::(\d{1,5}))?/?", typed)
    if not found or int(found[2] or port) > 65535:
        raise ValueError(f"{typed!r} is not an address such as 127.0.0.1:{port}")
    return f"{found[1]}:{found[2] or port}"


class ClusterSettings(Settings):
    """The bot's settings, with those for Kafka and Flink."""

    kafka_servers: str = "127.0.0.1:9092"
    kafka_prefix: str = Field(default="wicketbot", pattern=r"^[A-Za-z0-9._-]{1,200}$")
    takeover_seconds: float = Field(default=10, ge=1, le=3600)
    flink_address: str = "127.0.0.1:8081"
    flink_connector: Path | None = None

    @field_validator("kafka_servers")
    @classmethod
    def _brokers(cls, typed: str) -> str:
        return ",".join(_address(each, 9092) for each in re.split(r"[,;\s]+", typed.strip(",; ")))

    @field_validator("flink_address")
    @classmethod
    def _job_manager(cls, typed: str) -> str:
        return _address(typed, 8081)
