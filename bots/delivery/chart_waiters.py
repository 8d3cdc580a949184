"""Where chats wait for the chart that goes with their message."""

import asyncio
from collections import defaultdict
from collections.abc import Callable

from msgspec.structs import replace

from bots.chat import Picture
from bots.delivery.planner import Envelope
from bots.wording.language import in_language

Chart = asyncio.Future[Picture | None]
ChartSource = Callable[[str], Chart | None]


class ChartWaiters:
    """The chats that are out of the queue while their chart is being drawn."""

    def __init__(self, charts: ChartSource, release: Callable[[list[int], float], None]) -> None:
        self._charts, self._release = charts, release
        self._waiting: dict[Chart, defaultdict[float, list[int]]] = {}

    def __len__(self) -> int:
        return len(self._waiting)

    def illustrated(self, envelope: Envelope, chat: int, rank: float) -> Envelope | None:
        """The envelope with its chart, or None while that is drawn. The chat then rejoins the queue."""
        with in_language(envelope.language):
            chart = self._charts(envelope.chart) if envelope.chart else None
        if chart and not chart.done():
            if chart not in self._waiting:
                self._waiting[chart] = defaultdict(list)
                chart.add_done_callback(self._drawn)
            self._waiting[chart][rank].append(chat)
            return None
        if not chart or chart.cancelled() or chart.exception():
            return envelope
        return replace(envelope, message=replace(envelope.message, picture=chart.result()))

    def _drawn(self, chart: Chart) -> None:
        for rank, chats in self._waiting.pop(chart).items():
            self._release(chats, rank)
