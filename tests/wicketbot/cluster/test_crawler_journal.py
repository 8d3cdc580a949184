import msgspec

from core.clock import Clock
from core.engine.state import MatchState
from core.simulation.match import simulate
from wicketbot.cluster.crawler_journal import GONE_SECONDS, CrawlerJournal
from wicketbot.cluster.messages import Progress, Skimmed, Stamp, Wants

FIXTURE = simulate(1).fixture


def progress(serial, state):
    sent = msgspec.json.encode(Progress(FIXTURE.id, Stamp(1, serial), Clock().now(), state))
    return msgspec.json.decode(sent, type=Skimmed)


def at(cursor):
    return MatchState(FIXTURE, cursor=(cursor,))


def test_a_crawler_takes_over_from_the_newest_state_that_flink_gave():
    logbook = CrawlerJournal(Clock())
    logbook.want(Wants("node", Clock().now(), True, matches=frozenset({FIXTURE.id})))
    for each in (progress(2, at(2)), progress(1, at(1)), progress(3, None)):
        logbook.note(each)
    assert [each.state for each in logbook.unfinished()] == [at(2)]


def test_its_own_state_counts_only_until_it_is_relieved():
    logbook = CrawlerJournal(Clock())
    logbook.note(progress(1, at(1)))
    logbook.commit(at(5), (), late=False)
    assert logbook.load(FIXTURE.id).state == at(5)
    logbook.forget_own()
    assert logbook.load(FIXTURE.id).state == at(1)


def test_a_match_is_followed_while_any_node_wants_it():
    logbook, now = CrawlerJournal(Clock()), Clock().now()
    for node in ("one", "two"):
        logbook.want(Wants(node, now, True, matches=frozenset({FIXTURE.id})))
    logbook.want(Wants("one", now))
    assert logbook.is_followed(FIXTURE, {})
    logbook.want(Wants("two", now))
    assert not logbook.is_followed(FIXTURE, {})


def test_a_node_that_has_been_gone_for_a_day_is_forgotten():
    logbook = CrawlerJournal(Clock())
    logbook.want(Wants("node", Clock().now() - GONE_SECONDS - 1, True))
    logbook.prune()
    assert not logbook.has_follows()
