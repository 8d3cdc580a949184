"""Telling the operator that the feed answers, but no longer as it should."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from math import inf

from core.clock import Clock
from core.errors import record_hint
from core.feeds.reply_notes import Fault, Harm
from core.reporting import Report
from core.tracker.match_poller import MatchPoller
from core.tracker.watchdog import Alarm

FORMAT, PLAY = "feed format", "live play"
CLEAR_POLLS = 6  # for how long a fault must be gone, since caches can serve the old and the new in turn
LINGER_SECONDS = 86_400  # for how long a finished match's faults stand, if no other match is read soundly
MOST_NAMED = 4


def list_alarms(faults: Mapping[str, frozenset[Fault]], followed: Collection[str]) -> Iterator[Alarm]:
    """From each entry's faults. Minor matches are untidy, so a few that can still be read are let pass."""
    counts = Counter(fault for each in faults.values() for fault in each)
    for match, each in faults.items():
        for fault in sorted(each):
            general = fault.harm > Harm.DETAIL and counts[fault] * 2 > len(faults)
            if match in followed or general or fault.harm is Harm.MATCH:
                essential = fault.harm > Harm.DETAIL and (match in followed or general)
                yield Alarm(fault.text, essential, match if match.isdecimal() else "")


def summary(alarms: Iterable[Alarm]) -> str:
    """The worst few in one line, with what to do."""
    worst = sorted(alarms, key=lambda each: not each.essential)
    texts = list(dict.fromkeys(each.text for each in worst))
    more = [f"and {len(texts) - MOST_NAMED} more"] * (len(texts) > MOST_NAMED)
    match = next((each.match for each in worst if each.match), "")
    return f"{'; '.join(texts[:MOST_NAMED] + more)}. {record_hint(match)}"


class FeedAlarms:
    """Reports the faults in the feed's fields as one part, and the followed matches gone quiet as another."""

    def __init__(self, clock: Clock, poll_seconds: float, report: Report) -> None:
        self._clock, self._poll, self._report = clock, poll_seconds, report
        self._reported: dict[str, list[Alarm]] = {}
        self._lingering: list[Alarm] = []
        self._commentary_fault_at = self._format_fault_at = -inf

    def update(self, list_faults: Mapping[str, frozenset[Fault]], followed: Sequence[MatchPoller]) -> None:
        now = self._clock.monotonic()
        fields = [*list_alarms(list_faults, {each.id for each in followed}), *self._commentary(followed, now)]
        if fields:
            self._format_fault_at = now
        if fields or now - self._format_fault_at >= CLEAR_POLLS * self._poll:
            self._tell(FORMAT, fields)
        self._tell(PLAY, [each.watchdog.alarm for each in followed if each.watchdog.alarm])

    def _commentary(self, followed: Sequence[MatchPoller], now: float) -> list[Alarm]:
        """A match's end does not mend the feed, so its faults stand until another's balls are sound."""
        alarms = [
            Alarm(fault.text, fault.harm > Harm.DETAIL and not each.on_cricbuzz, each.id)
            for each in followed
            for fault in sorted(each.faults)
        ]
        if alarms:
            self._lingering = [Alarm(each.text, False) for each in alarms]
            self._commentary_fault_at = now
        elif now - self._commentary_fault_at > LINGER_SECONDS or any(
            each.state and each.state.window.latest for each in followed
        ):
            self._lingering = []
        return alarms or self._lingering

    def _tell(self, part: str, alarms: list[Alarm]) -> None:
        if alarms != self._reported.get(part, []):
            self._reported[part] = alarms
            essential = any(each.essential for each in alarms)
            self._report(part, summary(alarms) if alarms else None, essential=essential)
