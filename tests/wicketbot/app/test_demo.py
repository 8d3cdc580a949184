from core.cricket.played import updates
from core.simulation.match import DEMO_SEED, simulate
from wicketbot.app.demo import pauses


def test_by_default_the_demo_waits_under_a_minute_in_all_and_lingers_on_the_last_over():
    waits = pauses(len(list(updates(simulate(DEMO_SEED)))), None)
    assert sum(waits) < 50
    assert min(waits[-8:-1]) > 10 * waits[0]


def test_a_speed_that_is_given_holds_throughout():
    assert (pauses(3, 4), pauses(3, 0)) == ([0.25] * 3, [0] * 3)
