import msgspec
import pytest

from core.clock import Clock
from core.engine.state import MatchState
from core.simulation.match import simulate
from core.tracker import Tracker
from tests.core.rig import CONTEXT, POLL, running
from wicketbot.cluster.crawler_journal import GONE_SECONDS, CrawlerJournal
from wicketbot.cluster.messages import (
    Heartbeat,
    LazyProgress,
    MatchListSnapshot,
    NodeFollows,
    Progress,
    Stamp,
)

FIXTURE = simulate(1).fixture


@pytest.fixture
async def rig():
    async with running() as each:
        yield each


def progress(serial, state):
    sent = msgspec.json.encode(Progress(FIXTURE.id, Stamp(1, serial), Clock().now(), state))
    return msgspec.json.decode(sent, type=LazyProgress)


def at(cursor):
    return MatchState(fixture=FIXTURE, cursor=(cursor,))


def test_a_crawler_takes_over_from_the_newest_state_that_flink_gave():
    journal = CrawlerJournal(Clock())
    journal.set_follows(NodeFollows("node", Clock().now(), True, matches=frozenset({FIXTURE.id})))
    for each in (progress(2, at(2)), progress(1, at(1)), progress(3, None)):
        journal.note(each)
    assert [each.state for each in journal.unfinished()] == [at(2)]


def test_its_own_state_counts_only_until_it_is_relieved():
    journal = CrawlerJournal(Clock())
    journal.note(progress(1, at(1)))
    journal.commit(at(5), (), late=False)
    assert journal.load(FIXTURE.id).state == at(5)
    journal.forget_own()
    assert journal.load(FIXTURE.id).state == at(1)


def test_a_match_is_followed_while_any_node_wants_it():
    journal, now = CrawlerJournal(Clock()), Clock().now()
    for node in ("one", "two"):
        journal.set_follows(NodeFollows(node, now, True, matches=frozenset({FIXTURE.id})))
    journal.set_follows(NodeFollows("one", now))
    assert journal.is_followed(FIXTURE, {})
    journal.set_follows(NodeFollows("two", now))
    assert not journal.is_followed(FIXTURE, {})


def test_a_node_that_has_been_gone_for_a_day_is_forgotten():
    journal = CrawlerJournal(Clock())
    journal.set_follows(NodeFollows("node", Clock().now() - GONE_SECONDS - 1, True))
    journal.prune()
    assert not journal.has_follows()


async def test_a_new_leader_publishes_the_result_of_a_match_that_no_crawler_saw(rig):
    now, steps = rig.clock.now(), []
    seen, missed = (rig.espn.add(simulate(1), id=each) for each in ("seen", "missed"))
    seen.finish()
    journal = CrawlerJournal(rig.clock)
    journal.set_follows(NodeFollows("node", now, anything=True))
    journal.note_board(MatchListSnapshot(1, tuple(await rig.feed.matches())))
    journal.note_board(Heartbeat(1, listed_at=now))
    missed.finish()
    rig.clock.time += 5 * 3600
    tracker = Tracker(
        rig.feed,
        lambda *_: CONTEXT,
        journal,
        rig.clock,
        POLL,
        lambda *_, **__: None,
        on_step=lambda *each: steps.append(each),
    )
    tracker.start()
    await rig.poll(5)
    await tracker.stop()
    assert [(update.fixture.id, late, silent) for update, _, late, silent in steps] == [
        ("missed", True, False)
    ]
