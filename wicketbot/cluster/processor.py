"""What the Flink job does with one message. It needs no Flink, so it can be tested without."""

import zlib
from typing import NamedTuple

import msgspec

from core.cricket.forecast import MatchModel
from core.cricket.match import Value
from core.engine.context import MatchContext
from core.engine.events import Event
from core.engine.state import MatchState
from core.engine.step import step
from predictor.forecaster import NoForecasts, default_model
from predictor.guard import Guarded
from predictor.regression.matchup import Matchup
from predictor.regression.position import Weights
from wicketbot.cluster.messages import Origin, Progress, Reading, Skimmed, Stamp, Topic


class Held(Value, frozen=True):
    """One match's keyed state."""

    stamp: Stamp
    at: float = 0
    state: MatchState | None = None


class Outcome(NamedTuple):
    held: bytes | None = None  # to keep in place of the last, if it changed
    topic: Topic = Topic.EVENTS
    message: bytes | None = None


_READING = msgspec.json.Decoder(Reading)
_HELD = msgspec.msgpack.Decoder(Held)


class Processor:
    def __init__(self, weights: dict[str, Weights], inherited: dict[str, bytes]) -> None:
        """`inherited` is what earlier jobs held, by match, as `bequest` gives it."""
        self._weights, self._inherited = weights, inherited

    def process(self, key: str, value: bytes, origin: Origin, held: bytes | None) -> Outcome:
        """It never raises: Flink would restart, meet the same message, and so hold up every match."""
        try:
            reading = _READING.decode(value)
            if reading.match != key or (reading.update and reading.update.fixture.id != key):
                raise ValueError(f"the key {key!r} is not the id of the match")
            if not held and key in self._inherited:
                held = zlib.decompress(self._inherited[key])
            return self._advance(reading, _HELD.decode(held) if held else Held(Stamp(0, 0)))
        except Exception as error:
            return Outcome(None, Topic.DEAD_LETTERS, msgspec.json.encode(origin.dead_letter(value, error)))

    def _advance(self, reading: Reading, held: Held) -> Outcome:
        if reading.stamp <= held.stamp:
            return Outcome()  # a repeat, or from a crawler that has since been relieved
        state, at, update = held.state, held.at, reading.update
        events: list[Event] = []
        if update:
            model: MatchModel = NoForecasts()
            if reading.ratings:
                toss = update.toss or (state.toss if state else None)
                model = default_model(self._weights, Matchup(update.fixture, reading.ratings), toss)
            state, events = step(MatchContext(Guarded(model), reading.book), state, update)
            at = reading.at
        if state == held.state and not reading.answer and reading.stamp.epoch == held.stamp.epoch:
            return Outcome()  # as most polls are, and writing the state is most of the cost
        kept = msgspec.msgpack.encode(Held(reading.stamp, at, state))
        balls = update.deliveries if update else ()
        progress = Progress(
            reading.match,
            reading.stamp,
            at,
            state,
            () if reading.silent else tuple(events),
            balls if balls and state and balls[0].sequence < state.window.first else (),
            reading.late,
            reading.answer,
        )
        return Outcome(kept, Topic.EVENTS, msgspec.json.encode(progress))


def bequest(last: Skimmed) -> bytes:
    """What a job held when it sent that, since it sends every change. It goes inside the next job."""
    state = msgspec.json.decode(last.state, type=MatchState)
    return zlib.compress(msgspec.msgpack.encode(Held(last.stamp, last.at, state)))
