"""Each of a match's charts, drawn once for each state and language, and never on the event loop."""

import asyncio
import logging
import zlib
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial

import msgspec

from bots.charts.process import ChartProcess
from bots.chat import Picture
from bots.wording.charts import ChartKind, description
from bots.wording.fixed_width import chart_language
from bots.wording.language import current_language, in_language
from core.engine.state import MatchState
from core.errors import WicketbotError
from core.reporting import Report
from storage.bot.states import States

log = logging.getLogger(__name__)

_KEPT = 64  # more than there are matches at once, or a backlog would draw each again and again
_IDLE_SECONDS = 900


def has_failed(drawing: asyncio.Future[Picture | None]) -> bool:
    return drawing.done() and bool(drawing.cancelled() or drawing.exception() or not drawing.result())


class ChartCache:
    """The latest charts, each a future that all who want it share. One that failed is drawn afresh."""

    def __init__(self, states: States, report: Report) -> None:
        self._states = states
        self._report = partial(report, "chart drawing", essential=False)
        self._process, self._thread = ChartProcess(), ThreadPoolExecutor(1, "chart")
        self._drawn: dict[tuple[str, str], asyncio.Future[Picture | None]] = {}
        self._latest = lru_cache(_KEPT)(self._of_stored)
        # The key and PNG last drawn. A language whose letters the font lacks reuses the English one.
        self._last = "", b""
        self._closing: asyncio.TimerHandle | None = None

    def warm_up(self) -> None:
        """Load the drawing code during play, so that the result need not wait for it."""
        self._thread.submit(self._process.open)
        if self._closing:
            self._closing.cancel()
        self._closing = asyncio.get_running_loop().call_later(
            _IDLE_SECONDS, self._thread.submit, self._process.close
        )

    def _draw(self, state: MatchState, kind: ChartKind, key: str, language: str) -> Picture | None:
        try:
            if self._last[0] != key:
                with in_language(language):
                    self._last = key, self._process.draw(state, kind, chart_language())
        except (WicketbotError, OSError) as error:
            log.warning("cannot draw the chart of match %s: %s", state.fixture.id, error)
            return None
        with in_language(language):
            return Picture(key, self._last[1], description(state.fixture, kind))

    def of(self, state: MatchState, kind: ChartKind = ChartKind.FORECASTS) -> asyncio.Future[Picture | None]:
        """The chart in the current language."""
        language = current_language()
        scores = [each.score for each in state.card]
        shown = (scores, state.finished and state.status.summary, kind, chart_language())
        key = f"{state.fixture.id}-{zlib.crc32(msgspec.msgpack.encode(shown)):08x}"
        if not (drawing := self._drawn.pop((key, language), None)) or has_failed(drawing):
            self.warm_up()
            drawing = asyncio.wrap_future(self._thread.submit(self._draw, state, kind, key, language))
            drawing.add_done_callback(self._tell_operator)
        self._drawn[key, language] = drawing
        for old in list(self._drawn)[:-_KEPT]:
            if self._drawn[old].done():  # were an unfinished one dropped, its waiters would ask without end
                del self._drawn[old]
        return self._drawn[key, language]

    def latest(self, match: str) -> asyncio.Future[Picture | None] | None:
        key = (match, self._states.version(match), current_language())
        if (drawing := self._latest(*key)) and has_failed(drawing):
            self._latest.cache_clear()
        return self._latest(*key)

    def _tell_operator(self, drawing: asyncio.Future[Picture | None]) -> None:
        if not drawing.cancelled():
            self._report(
                "a chart could not be drawn. The log has the details." if has_failed(drawing) else None
            )

    def _of_stored(self, match: str, *_cache_key: object) -> asyncio.Future[Picture | None] | None:
        saved = self._states.as_of(match)
        return self.of(saved.state) if saved else None

    def close(self) -> None:
        for drawing in self._drawn.values():
            drawing.cancel()
        if self._closing:
            self._closing.cancel()
        self._thread.shutdown(wait=False, cancel_futures=True)
        self._process.close()
        self._thread.shutdown()
        self._process.close()  # the thread may have been opening it
