import pytest

from wicketbot.ops.monitor import Monitor


@pytest.fixture
def monitor():
    monitor = Monitor(["secret"])
    monitor.told = []
    monitor.tell_operator = monitor.told.append
    return monitor


@pytest.mark.parametrize("part", ["feed", "history", "anything"])
@pytest.mark.parametrize("essential", [True, False])
def test_health_goes_by_what_a_part_says_and_not_by_its_label(monitor, part, essential):
    monitor.report(part, "down", essential=essential)
    assert (monitor.is_healthy, monitor.problems) == (not essential, {part: "down"})
    monitor.report(part, None)
    assert (monitor.is_healthy, monitor.problems) == (True, {})


def test_the_operator_hears_once_and_health_shows_the_latest_problem(monitor):
    monitor.report("feed", "HTTP 502")
    monitor.report("feed", "HTTP 403 for secret")
    assert monitor.problems == {"feed": "HTTP 403 for [token]"}
    monitor.report("feed", None)
    monitor.report("feed", None)
    assert monitor.told == ["⚠️ Feed is failing: HTTP 502", "✅ Feed works again."]


def test_the_operator_hears_again_when_a_failure_begins_to_cost_alerts(monitor):
    monitor.report("x", "one post was refused", essential=False)
    monitor.report("x", "every post is refused")
    assert (len(monitor.told), monitor.is_healthy) == (2, False)
