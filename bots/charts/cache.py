"""Each match's chart, drawn once for each state and language, and never on the event loop."""

import asyncio
import logging
import zlib
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache

import msgspec

from bots.charts.process import ChartProcess
from bots.chat import Picture
from bots.wording.charts import description
from bots.wording.language import current_language, in_language
from core.engine.state import MatchState
from core.errors import WicketbotError
from storage.bot.states import States

log = logging.getLogger(__name__)

_KEPT = 64  # more than there are matches at once, or a backlog would draw each again and again
_IDLE_SECONDS = 900


class ChartCache:
    def __init__(self, states: States) -> None:
        self._states = states
        self._process, self._thread = ChartProcess(), ThreadPoolExecutor(1, "chart")
        self._drawn: dict[str, asyncio.Future[Picture | None]] = {}
        self._latest = lru_cache(_KEPT)(self._of_stored)
        self._closing: asyncio.TimerHandle | None = None

    def warm_up(self) -> None:
        """Load the drawing code during play, so that the result need not wait for it."""
        self._thread.submit(self._process.open)
        if self._closing:
            self._closing.cancel()
        self._closing = asyncio.get_running_loop().call_later(
            _IDLE_SECONDS, self._thread.submit, self._process.close
        )

    def _draw(self, state: MatchState, key: str, language: str) -> Picture | None:
        try:
            png = self._process.draw(state, language)
        except (WicketbotError, OSError) as error:
            log.warning("cannot draw the chart of match %s: %s", state.fixture.id, error)
            return None
        with in_language(language):
            return Picture(key, png, description(state.fixture))

    def of(self, state: MatchState) -> asyncio.Future[Picture | None]:
        """The chart in the current language."""
        language = current_language()
        shown = ([each.score for each in state.card], state.finished and state.status.summary, language)
        key = f"{state.fixture.id}-{zlib.crc32(msgspec.msgpack.encode(shown)):08x}"
        if not (drawing := self._drawn.pop(key, None)):
            self.warm_up()
            drawing = asyncio.wrap_future(self._thread.submit(self._draw, state, key, language))
        self._drawn[key] = drawing
        for old in list(self._drawn)[:-_KEPT]:
            if self._drawn[old].done():  # or those who wait for it would ask again, for ever
                del self._drawn[old]
        return self._drawn[key]

    def latest(self, match: str) -> asyncio.Future[Picture | None] | None:
        return self._latest(match, self._states.version(match), current_language())

    def _of_stored(self, match: str, *_cache_key: object) -> asyncio.Future[Picture | None] | None:
        saved = self._states.as_of(match)
        return self.of(saved.state) if saved else None

    def close(self) -> None:
        if self._closing:
            self._closing.cancel()
        self._thread.shutdown(wait=False, cancel_futures=True)
        self._process.close()
        self._thread.shutdown()
        self._process.close()  # the thread may have been opening it
