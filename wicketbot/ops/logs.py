"""Logging, with every token struck from every line and traceback."""

import logging
from collections.abc import Iterable
from urllib.parse import quote

_CHATTY = ("httpx", "httpcore", "apscheduler", "telegram", "discord", "aiohttp", "matplotlib")


class RedactingFormatter(logging.Formatter):
    """A log formatter that replaces each secret with a placeholder."""

    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S")
        self._secrets = tuple(secrets)

    def format(self, record: logging.LogRecord) -> str:
        return redacted(super().format(record), self._secrets)


def redacted(text: str, secrets: Iterable[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, "[token]").replace(quote(secret, safe=""), "[token]")
    return text


def start_logging(secrets: Iterable[str], level: int = logging.INFO) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(RedactingFormatter(secrets))
    logging.basicConfig(level=level, handlers=[handler], force=True)
    logging.captureWarnings(True)
    for name in _CHATTY:
        logging.getLogger(name).setLevel(logging.WARNING)
