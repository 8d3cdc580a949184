"""The health check that polls are happening."""

from core.reporting import Report

_POLLS_LATE = 6
_LEAST_SECONDS = 60  # more than a slow request takes to time out


def check_polling(overdue: float, poll_seconds: float, report: Report) -> None:
    """`overdue` is by how many seconds the latest poll is late."""
    has_stalled = overdue > max(_POLLS_LATE * poll_seconds, _LEAST_SECONDS)
    report("polling", f"a poll of the feed is {overdue:.0f} s overdue" if has_stalled else None)
