"""Finding the chats that are owed something, a page at a time so that a crowd never stalls the bot."""

import math
from collections import deque
from collections.abc import Iterator
from functools import partial

from bots.delivery.chat_queue import FIRST, QueuePosition, position
from bots.delivery.health import fell_due
from core.clock import Clock
from storage.bot.alerts import Alerts, Content, NewAlert, wants
from storage.bot.chats import PLAYER
from storage.bot.preferences import Preferences

_MOST_SEARCHES = 1000

AudiencePage = list[tuple[list[int], QueuePosition]]


class Audiences:
    """The searches under way for the chats that new alerts are owed to."""

    def __init__(self, alerts: Alerts, platform: str, clock: Clock) -> None:
        self._alerts, self._platform, self._clock = alerts, platform, clock
        self._searches: deque[Iterator[AudiencePage]] = deque()
        self.oldest = math.inf  # when the first alert was raised since a page was last read
        self.start_over()

    def __len__(self) -> int:
        return len(self._searches)

    def start_over(self) -> None:
        """Replace all searches with one for every chat that is owed anything."""
        self._searches = deque([self._behind()])

    def add(self, alerts: list[NewAlert], created: float) -> None:
        self.oldest = min(self.oldest, self._clock.monotonic())
        if len(self._searches) < _MOST_SEARCHES:
            self._searches.append(self._followers(alerts, self._clock.moment(created).monotonic))
        else:
            self.start_over()

    def next_page(self) -> AudiencePage:
        """The searches take turns, so that a small audience need not wait for a large one."""
        self.oldest = math.inf
        while self._searches:
            search = self._searches.popleft()
            if (page := next(search, None)) is not None:
                self._searches.append(search)
                return page
        return []

    def _behind(self) -> Iterator[AudiencePage]:
        for page in self._alerts.chats_behind(self._platform):
            yield [(chats, position(fell_due(since, 0, self._clock), urgent=True)) for since, chats in page]

    def _followers(self, alerts: list[NewAlert], created: float) -> Iterator[AudiencePage]:
        for topic in dict.fromkeys(topic for alert in alerts for topic in alert.topics):
            contents = [alert.content for alert in alerts if topic in alert.topics]
            # Unlike a loop, `map` keeps no page in memory while this search waits for its turn.
            pages = self._alerts.followers(self._platform, topic)
            yield from map(partial(_owed, topic, contents, created), pages)


def _owed(
    topic: str, contents: list[Content], created: float, found: list[tuple[Preferences, list[int]]]
) -> AudiencePage:
    page = []
    for preferences, chats in found:
        if chosen := [each for each in contents if topic.startswith(PLAYER) or wants(preferences, each)]:
            urgent = any(each.urgent for each in chosen)
            due = position(created + preferences.delay, urgent=urgent)
            # News of a backlog must not wait behind it.
            page.append((chats, due._replace(rank=FIRST) if chosen[0].for_operator else due))
    return page
