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
from predictor.guard import GuardedModel
from predictor.parameters import Parameters
from predictor.regression.matchup import Matchup
from wicketbot.cluster.messages import LazyProgress, Origin, Progress, Reading, Stamp, Topic


class KeyedState(Value, frozen=True):
    """What Flink stores for one match."""

    stamp: Stamp
    at: float = 0
    state: MatchState | None = None


class Processed(NamedTuple):
    """What came of one message: state to store, and a message to send."""

    stored: bytes | None = None  # to keep in place of the last, if it changed
    topic: Topic = Topic.EVENTS
    message: bytes | None = None


_READING = msgspec.json.Decoder(Reading)
_KEYED_STATE = msgspec.msgpack.Decoder(KeyedState)


class Processor:
    """Steps a match with each reading, dropping repeats."""

    def __init__(self, parameters: Parameters, initial_states: dict[str, bytes]) -> None:
        """`initial_states` has each match's last state under earlier jobs, as `initial_state` packs it."""
        self._parameters, self._initial_states = parameters, initial_states

    def process(self, key: str, value: bytes, origin: Origin, stored: bytes | None) -> Processed:
        """It never raises: Flink would restart, meet the same message, and so hold up every match."""
        try:
            reading = _READING.decode(value)
            if reading.match != key or (reading.update and reading.update.fixture.id != key):
                raise ValueError(f"the key {key!r} is not the id of the match")
            if not stored and key in self._initial_states:
                stored = zlib.decompress(self._initial_states[key])
            return self._advance(reading, _KEYED_STATE.decode(stored) if stored else KeyedState(Stamp(0, 0)))
        except Exception as error:
            return Processed(None, Topic.DEAD_LETTERS, msgspec.json.encode(origin.dead_letter(value, error)))

    def _advance(self, reading: Reading, stored: KeyedState) -> Processed:
        if reading.stamp <= stored.stamp:
            return Processed()  # a repeat, or from a crawler that no longer leads
        state, at, update = stored.state, stored.at, reading.update
        events: list[Event] = []
        if update:
            model: MatchModel = NoForecasts()
            if reading.ratings:
                toss = update.toss or (state.toss if state else None)
                model = default_model(self._parameters, Matchup(update.fixture, reading.ratings), toss)
            state, events = step(MatchContext(GuardedModel(model), reading.book), state, update)
            at = reading.at
        if state == stored.state and not reading.answer and reading.stamp.epoch == stored.stamp.epoch:
            return Processed()  # as most polls are, and writing the state is most of the cost
        kept = msgspec.msgpack.encode(KeyedState(reading.stamp, at, state))
        balls = update.deliveries if update else ()
        progress = Progress(
            match=reading.match,
            stamp=reading.stamp,
            at=at,
            state=state,
            events=() if reading.silent else tuple(events),
            deliveries=balls if balls and state and balls[0].sequence < state.window.first else (),
            late=reading.late,
            answer=reading.answer,
        )
        return Processed(kept, Topic.EVENTS, msgspec.json.encode(progress))


def initial_state(last: LazyProgress) -> bytes:
    """The keyed state for a new job to start from, rebuilt from the match's last `Progress`.

    It is compressed because it is shipped to Flink inside the job.
    """
    state = msgspec.json.decode(last.state, type=MatchState)
    return zlib.compress(msgspec.msgpack.encode(KeyedState(last.stamp, last.at, state)))
