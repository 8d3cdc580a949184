import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.context import MatchContext
from core.engine import step
from core.match import Format
from core.played import updates
from core.records import Best, RecordBook, Records, Scope
from core.simulation import simulate
from predictor.load import load_forecaster
from wicketbot.cluster.messages import Answer, DeadLetter, Origin, Progress, Reading, Stamp, Topic
from wicketbot.cluster.processor import Processor

MATCH = simulate(1, Format.T20)
ID, UPDATES = MATCH.fixture.id, list(updates(MATCH, 6))
ORIGIN = Origin("updates", 3, 7)


@pytest.fixture(scope="module")
def forecaster(tmp_path_factory):
    return load_forecaster(tmp_path_factory.mktemp("home"))


class Job:
    """Stands where Flink does, keeping one match's state."""

    def __init__(self, forecaster):
        self._processor, self.held = Processor(forecaster), None

    def take(self, value, key=ID):
        outcome = self._processor.process(key, value, ORIGIN, self.held)
        self.held = outcome.held or self.held
        kind = Progress if outcome.topic is Topic.EVENTS else DeadLetter
        return outcome.message and msgspec.json.decode(outcome.message, type=kind)

    def read(self, epoch, serial, update=None, key=ID, **more):
        return self.take(msgspec.json.encode(Reading(ID, Stamp(epoch, serial), 0, update, **more)), key)


@pytest.fixture
def job(forecaster):
    return Job(forecaster)


def test_the_events_and_states_are_those_of_step_with_the_same_forecaster_and_book(job, forecaster):
    book = RecordBook(
        (Records(Scope("t20i", "T20I", "T20Is"), 900, True, total=Best(60, 0, "A side", 2020)),)
    )
    context = MatchContext(forecaster.for_match(MATCH.fixture, MATCH.lineups, MATCH.toss), book)
    state, kinds = None, set()
    for serial, update in enumerate(UPDATES, 1):
        update = msgspec.structs.replace(update, lineups=MATCH.lineups)
        state, events = step(context, state, update)
        progress = job.read(1, serial, update, book=book)
        assert (progress.state, list(progress.events)) == (state, events)
        kinds |= {each.fact.kind for each in events}
    assert {"forecast", "record", "result"} <= kinds


def test_a_relieved_crawler_is_ignored_once_its_successor_is_heard(job):
    job.read(1, 50, UPDATES[0])
    job.read(2, 1, UPDATES[1])
    held = job.held
    assert job.read(1, 51, UPDATES[2]) is None
    assert job.held == held


def test_a_repeated_reading_is_not_stepped_again(job):
    assert job.read(1, 1, UPDATES[1])
    assert job.read(1, 1, UPDATES[2]) is None


def test_a_reading_that_changes_nothing_gives_no_message_but_still_fences(job):
    job.read(1, 1, UPDATES[1])
    assert job.read(2, 1, UPDATES[1]) is None
    assert job.read(1, 2, UPDATES[2]) is None


def test_an_ask_is_answered_with_the_state_and_no_events(job):
    state = job.read(1, 1, UPDATES[1]).state
    progress = job.read(1, 2, answer=Answer("a"))
    assert (progress.state, progress.events, progress.answer) == (state, (), Answer("a"))


def test_a_match_that_ended_unheard_raises_nothing(job):
    progress = job.read(1, 1, UPDATES[-1], silent=True)
    assert progress.state.finished
    assert progress.events == ()


def test_balls_travel_on_only_when_the_state_cannot_hold_them_all(job, forecaster):
    assert job.read(1, 1, UPDATES[1]).deliveries == ()
    whole = list(updates(simulate(1), 1000))[1]
    assert Job(forecaster).read(1, 1, whole).deliveries == whole.deliveries


def test_a_reading_under_another_key_is_a_dead_letter(job):
    assert "not the id of the match" in job.read(1, 1, UPDATES[1], key="other").error


def test_a_dead_letter_of_a_huge_message_is_small(job):
    assert len(job.take(b"x" * 10**7).excerpt) < 10**5


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.binary() | st.sampled_from([b'{"schema": "reading.v2"}', b"[" * 10**5, b"null"]))
def test_anything_unreadable_is_a_dead_letter_and_leaves_the_state_alone(forecaster, value):
    job = Job(forecaster)
    letter = job.take(value)
    assert (letter.topic, letter.partition, letter.offset) == ORIGIN
    assert value.startswith(letter.excerpt)
    assert job.held is None
