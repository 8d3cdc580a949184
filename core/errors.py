"""The errors that the product raises on purpose."""


class WicketbotError(Exception):
    """A problem that its message explains in full, so it is shown with no traceback."""


class FeedError(WicketbotError):
    """The feed gave no usable answer."""


class UnreadableReply(FeedError):
    """The feed answered, but not in the form that it used to."""


def record_hint(match: str = "") -> str:
    command = f"wicketbot record {match or 'MATCH_ID'}"
    return f"The feed may have changed: run `{command}`, and send the file with a bug report."


class FeedRefused(FeedError):
    """The feed turned this client away, for `retry_after` seconds if it said how long."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class MatchFileError(WicketbotError):
    """A match file cannot be read."""


class StorageError(WicketbotError):
    """A write failed, as on a full disk, and changed nothing."""
