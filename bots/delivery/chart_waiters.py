"""Where chats wait for the chart that goes with their message."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from bots.charts.cache import has_failed
from bots.chat import Picture
from bots.delivery.planner import Envelope
from bots.wording.language import in_language
from core.clock import Clock

Chart = asyncio.Future[Picture | None]
ChartSource = Callable[[str], Chart | None]


LONGEST_WAIT = 8.0
_REDRAW_SECONDS = 30.0  # so that a fan-out does not start one drawing after another


class ChartWaiters:
    """The chats that are out of the queue while their chart is being drawn.

    Once a chart has failed or come late, nobody waits for it again: until it is there, the words go alone.
    """

    def __init__(
        self, charts: ChartSource, release: Callable[[list[int], float], None], clock: Clock
    ) -> None:
        self._charts, self._release, self._clock = charts, release, clock
        self._waiting: dict[Chart, defaultdict[float, list[int]]] = {}
        # By match and language: the chart that is not waited for, and when it was asked for.
        self._overdue: dict[tuple[str, str], tuple[Chart, float]] = {}

    def __len__(self) -> int:
        return len(self._waiting)

    def illustrated(self, envelope: Envelope, chat: int, rank: float) -> Envelope | None:
        """The envelope with its chart, or None while that is drawn. The chat then rejoins the queue."""
        key = (envelope.chart, envelope.language)
        if not (envelope.chart and (chart := self._chart(key))):
            return envelope
        if chart.done() and not has_failed(chart):
            self._overdue.pop(key, None)
            return replace(envelope, message=replace(envelope.message, picture=chart.result()))
        if chart.done() or key in self._overdue:
            return envelope
        if chart not in self._waiting:
            self._waiting[chart] = defaultdict(list)
            chart.add_done_callback(partial(self._stop_waiting, key))
            asyncio.get_running_loop().call_later(LONGEST_WAIT, self._stop_waiting, key, chart)
        self._waiting[chart][rank].append(chat)
        return None

    def _chart(self, key: tuple[str, str]) -> Chart | None:
        now, overdue = self._clock.monotonic(), self._overdue.get(key)
        if overdue and now < overdue[1] + _REDRAW_SECONDS:
            return overdue[0]
        with in_language(key[1]):
            chart = self._charts(key[0])
        if chart and overdue:
            self._overdue[key] = (chart, now)
        return chart

    def _stop_waiting(self, key: tuple[str, str], chart: Chart) -> None:
        if (waiting := self._waiting.pop(chart, None)) is None:
            return
        if not chart.done() or has_failed(chart):
            self._overdue[key] = (chart, self._clock.monotonic())
        for rank, chats in waiting.items():
            self._release(chats, rank)
