"""What a feed notices about its replies, besides the cricket in them."""

from dataclasses import dataclass


@dataclass(slots=True)
class ReplyNotes:
    """Passed to a call of a feed, which fills it in even if the call then fails."""

    max_age: float = 0  # seconds for which asking again would only get the same reply from a cache
