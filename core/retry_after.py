"""HTTP's Retry-After header."""

import re
import time
from datetime import UTC
from email.utils import parsedate_to_datetime

LONGEST_WAIT = 86_400


def retry_after_seconds(header: str | None, default: float = 0) -> float:
    """The wait that it gives in seconds or as a date, up to a day. `default` if it cannot be read."""
    stated = (header or "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", stated):
        return min(float(stated), LONGEST_WAIT)
    try:
        until = parsedate_to_datetime(stated)
        # HTTP's dates are in GMT, even in the old form that names no zone.
        seconds = until.replace(tzinfo=until.tzinfo or UTC).timestamp() - time.time()
    except (ValueError, OverflowError):
        return default
    return min(max(seconds, 0), LONGEST_WAIT)
