"""Each match's chart, drawn once for each state of the match and never on the event loop."""

import asyncio
import logging
import zlib
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

import msgspec

from bots.chat import Picture
from bots.wording.figures import versus
from core.state import MatchState
from storage.states import States

log = logging.getLogger(__name__)

_KEPT = 128  # more than there are matches at once, or a backlog would draw each again and again


def _draw(state: MatchState, key: str) -> Picture | None:
    try:
        from bots.chart import draw  # matplotlib takes a second and tens of MB to load

        return Picture(key, draw(state), f"{versus(state.fixture)}: runs scored against the forecasts")
    except Exception:
        log.exception("cannot draw the chart of match %s", state.fixture.id)
        return None


class Charts:
    def __init__(self, states: States) -> None:
        self._states = states
        self._studio = ThreadPoolExecutor(1, "chart")
        self._drawn: dict[str, asyncio.Future[Picture | None]] = {}

    def warm_up(self) -> None:
        """Load the drawing code during a break, so that the result need not wait for it."""
        self._studio.submit(import_module, "bots.chart")

    def of(self, state: MatchState) -> asyncio.Future[Picture | None]:
        shown = ([each.score for each in state.card], state.finished and state.status.summary)
        key = f"{state.fixture.id}-{zlib.crc32(msgspec.msgpack.encode(shown)):08x}"
        drawing = self._drawn.pop(key, None)
        self._drawn[key] = drawing or asyncio.wrap_future(self._studio.submit(_draw, state, key))
        if len(self._drawn) > _KEPT:
            del self._drawn[next(iter(self._drawn))]
        return self._drawn[key]

    def latest(self, match: str) -> asyncio.Future[Picture | None] | None:
        saved = self._states.as_of(match)
        return self.of(saved.state) if saved else None

    def close(self) -> None:
        self._studio.shutdown(wait=False, cancel_futures=True)
