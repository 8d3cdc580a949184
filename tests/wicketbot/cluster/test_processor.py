from contextlib import closing

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.cricket.match import Format
from core.cricket.played import updates
from core.cricket.records import Best, RecordBook, Records, Scope
from core.engine.context import MatchContext
from core.engine.step import step
from core.simulation.match import simulate
from predictor.load import best_fitted
from tests.predictor.positions import move_ratings_on, shipped, simulated
from wicketbot.app.knowledge import Knowledge
from wicketbot.cluster.messages import (
    DeadLetter,
    LazyProgress,
    Origin,
    Progress,
    Reading,
    RefreshAnswer,
    Stamp,
    Topic,
)
from wicketbot.cluster.processor import Processor, initial_state

MATCH = simulate(1, Format.T20)
ID, UPDATES = MATCH.fixture.id, list(updates(MATCH, 6))
ORIGIN = Origin("updates", 3, 7)


@pytest.fixture(scope="module")
def parameters(tmp_path_factory):
    return best_fitted(tmp_path_factory.mktemp("empty")).parameters


@pytest.fixture(scope="module")
def knowledge(tmp_path_factory):
    """A crawler's, whose ratings are no longer the shipped ones."""
    home = tmp_path_factory.mktemp("home")
    move_ratings_on(home)
    with closing(Knowledge(home)) as knowledge:
        yield knowledge


class Job:
    """Stands where Flink does, keeping one match's state."""

    def __init__(self, parameters, initial_states=None):
        self._processor, self.stored = Processor(parameters, initial_states or {}), None

    def take(self, value, key=ID):
        outcome = self._processor.process(key, value, ORIGIN, self.stored)
        self.stored = outcome.stored or self.stored
        kind = Progress if outcome.topic is Topic.EVENTS else DeadLetter
        return outcome.message and msgspec.json.decode(outcome.message, type=kind)

    def read(self, epoch, serial, update=None, key=None, **more):
        match = update.fixture.id if update else ID
        reading = Reading(match, Stamp(epoch, serial), 0, update, **more)
        return self.take(msgspec.json.encode(reading), key or match)


@pytest.fixture
def job(parameters):
    return Job(parameters)


def forecasts(events):
    return [made for each in events if (made := getattr(each.fact, "forecast", None))]


@pytest.mark.parametrize("given", ["whole", "none", "one short"])
@pytest.mark.parametrize("match_format", [Format.T20, Format.MULTI_DAY])
def test_the_job_forecasts_as_one_process_does_after_history_has_moved_the_ratings_on(
    job, knowledge, match_format, given
):
    match = simulated(1, match_format)
    lineups = {team: side[given == "one short" :] for team, side in match.lineups.items() if given != "none"}
    context = knowledge.context(match.fixture, lineups, match.toss)
    unmoved = MatchContext(shipped().for_match(match.fixture, lineups, match.toss))
    state, moved = None, []
    for serial, update in enumerate(updates(match, 50), 1):
        update = msgspec.structs.replace(update, lineups=lineups)
        progress = job.read(1, serial, update, ratings=knowledge.ratings(state, update))
        otherwise = forecasts(step(unmoved, state, update)[1])
        state, events = step(context, state, update)
        assert (progress.state, list(progress.events)) == (state, events)
        moved += [forecasts(events) != otherwise] if otherwise else []
    assert sum(moved) >= 4


def test_the_records_to_beat_come_with_the_reading(job):
    book = RecordBook((Records(Scope("t20i", "T20I"), 900, True, total=Best(60, 0, "A side", 2020)),))
    sent = [job.read(1, serial, update, book=book) for serial, update in enumerate(UPDATES, 1)]
    assert "record" in {event.fact.kind for each in sent for event in each.events}


def test_a_new_job_goes_on_from_the_last_message_of_the_old(job, parameters):
    last = [job.read(1, serial, UPDATES[serial]) for serial in range(1, 10)][-1]
    next_job = Job(
        parameters, {ID: initial_state(msgspec.json.decode(msgspec.json.encode(last), type=LazyProgress))}
    )
    assert next_job.read(1, 8, UPDATES[8]) is None
    for serial in range(10, len(UPDATES)):
        assert next_job.read(1, serial, UPDATES[serial]) == job.read(1, serial, UPDATES[serial]) is not None


def test_a_relieved_crawler_is_ignored_once_its_successor_is_heard(job):
    job.read(1, 50, UPDATES[0])
    job.read(2, 1, UPDATES[1])
    stored = job.stored
    assert job.read(1, 51, UPDATES[2]) is None
    assert job.stored == stored


def test_a_repeated_reading_is_not_stepped_again(job):
    assert job.read(1, 1, UPDATES[1])
    assert job.read(1, 1, UPDATES[2]) is None


def test_a_reading_that_changes_nothing_gives_no_message(job):
    job.read(1, 1, UPDATES[1])
    assert job.read(1, 2, UPDATES[1]) is None


def test_a_new_epoch_is_passed_on_even_with_no_news_so_that_the_next_job_fences_too(job):
    job.read(1, 1, UPDATES[1])
    progress = job.read(2, 1, UPDATES[1])
    assert (progress.stamp, progress.events) == ((2, 1), ())
    assert job.read(1, 2, UPDATES[2]) is None


def test_an_ask_is_answered_with_the_state_and_no_events(job):
    state = job.read(1, 1, UPDATES[1]).state
    progress = job.read(1, 2, answer=RefreshAnswer("a"))
    assert (progress.state, progress.events, progress.answer) == (state, (), RefreshAnswer("a"))


def test_a_match_that_ended_unheard_raises_nothing(job):
    progress = job.read(1, 1, UPDATES[-1], silent=True)
    assert progress.state.finished
    assert progress.events == ()


def test_balls_travel_on_only_when_the_state_cannot_hold_them_all(job, parameters):
    assert job.read(1, 1, UPDATES[1]).deliveries == ()
    whole = list(updates(simulate(1), 1000))[1]
    assert Job(parameters).read(1, 1, whole).deliveries == whole.deliveries


def test_a_reading_under_another_key_is_a_dead_letter(job):
    assert "not the id of the match" in job.read(1, 1, UPDATES[1], key="other").error


def test_a_dead_letter_of_a_huge_message_is_small(job):
    assert len(job.take(b"x" * 10**7).excerpt) < 10**5


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.binary() | st.sampled_from([b'{"schema": "reading.v2"}', b"[" * 10**5, b"null"]))
def test_anything_unreadable_is_a_dead_letter_and_leaves_the_state_alone(parameters, value):
    job = Job(parameters)
    letter = job.take(value)
    assert (letter.topic, letter.partition, letter.offset) == ORIGIN
    assert value.startswith(letter.excerpt)
    assert job.stored is None
