"""What is working and what is not: for the log, the operator's chat, /healthz and /metrics."""

import logging
from collections.abc import Callable, Iterable

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from wicketbot.ops.logs import redacted

log = logging.getLogger(__name__)

_LAG_BUCKETS = (0.025, 0.1, 0.25, 1, 2.5, 10, 30, 60, 180, 420, 900)


class Monitor:
    """The failing parts and the metrics of one process."""

    def __init__(self, secrets: Iterable[str] = ()) -> None:
        self.problems: dict[str, str] = {}  # by part
        self.inessential: set[str] = set()  # the failing parts without which fans are still served
        self.tell_operator: Callable[[str], None] = lambda text: None
        self._secrets = tuple(secrets)
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self._lag = Histogram(
            "wicketbot_delivery_lag_seconds",
            "From an alert falling due to the platform accepting it",
            ["platform"],
            buckets=_LAG_BUCKETS,
            registry=self.registry,
        )
        self._errors = Counter(
            "wicketbot_errors",
            "Failed sends, by platform and cause",
            ["platform", "error"],
            registry=self.registry,
        )
        self._failing = self._gauge("failing", "1 while that part is failing", "part")
        self.backlog = self._gauge("backlog_chats", "Chats that are owed a message", "platform")
        self.feed_age = self._gauge("feed_age_seconds", "Since the feed last gave its match list")
        self.matches = self._gauge("followed_matches", "Matches being polled")
        self.follows = self._gauge("follows", "Subscriptions")

    def _gauge(self, name: str, meaning: str, *labels: str) -> Gauge:
        return Gauge(f"wicketbot_{name}", meaning, labels, registry=self.registry)

    @property
    def is_healthy(self) -> bool:
        return self.problems.keys() <= self.inessential

    def report(self, part: str, problem: str | None, /, *, essential: bool = True) -> None:
        """Meets `Report`. The operator hears when a part fails, turns out to be essential, or recovers."""
        if problem is None:
            self._recovered(part)
            return
        is_news = part not in self.problems or (essential and part in self.inessential)
        self.problems[part] = problem = redacted(problem, self._secrets)
        (self.inessential.discard if essential else self.inessential.add)(part)
        if is_news:
            self._failing.labels(part).set(1)
            log.warning("%s is failing: %s", part, problem)
            self.tell_operator(f"⚠️ {part.capitalize()} is failing: {problem}")

    def _recovered(self, part: str) -> None:
        if self.problems.pop(part, None) is not None:
            self.inessential.discard(part)
            self._failing.labels(part).set(0)
            log.info("%s works again", part)
            self.tell_operator(f"✅ {part.capitalize()} works again.")

    def delivered(self, platform: str, lag: float) -> None:
        self._lag.labels(platform).observe(lag)

    def failed(self, platform: str, error: str) -> None:
        self._errors.labels(platform, error).inc()
