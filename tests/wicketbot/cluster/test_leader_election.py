from core.clock import Clock
from wicketbot.cluster.leader_election import LeaderElection
from wicketbot.cluster.messages import Heartbeat


class SetClock(Clock):
    time = 1000.0

    def now(self):
        return self.time

    monotonic = now


def crawlers():
    clock = SetClock()
    return clock, LeaderElection(clock, 10), LeaderElection(clock, 10)


def broadcast(sender, *hearers, **more):
    heartbeat = Heartbeat(sender.claimed, **more)
    for each in hearers:
        each.hear(heartbeat)


def one_leading():
    clock, first, second = crawlers()
    first.claim_if_vacant()
    broadcast(first, first, second)
    return clock, first, second


def test_a_claim_counts_only_once_kafka_has_given_it_back():
    _, first, _ = crawlers()
    first.claim_if_vacant()
    assert not first.epoch
    broadcast(first, first)
    assert first.epoch


def test_a_standby_waits_while_it_hears_heartbeats():
    clock, first, second = one_leading()
    for _ in range(5):
        clock.time += 9
        second.claim_if_vacant()
        broadcast(first, first, second)
    assert first.epoch
    assert not second.claimed


def test_after_a_silence_the_standby_takes_over_and_the_other_stands_down():
    clock, first, second = one_leading()
    old = first.epoch
    clock.time += 11
    second.claim_if_vacant()
    broadcast(second, first, second)
    second.hear(Heartbeat(old))
    assert second.epoch > old
    assert not first.epoch


def test_a_crawler_that_leaves_is_relieved_at_once_even_by_one_whose_clock_is_behind():
    clock, first, second = one_leading()
    clock.time -= 500
    broadcast(first, second, leaving=True)
    second.claim_if_vacant()
    assert second.claimed > first.epoch


def test_of_two_claims_at_once_only_the_higher_stands():
    _, first, second = crawlers()
    first.claimed, second.claimed = 7, 5
    for heartbeat in (Heartbeat(5), Heartbeat(7), Heartbeat(5)):
        first.hear(heartbeat)
        second.hear(heartbeat)
    assert (first.epoch, second.epoch) == (7, 0)
