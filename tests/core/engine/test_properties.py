"""However a match reaches the engine, the same things are said about it, once."""

from functools import cache
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import msgpack
from msgspec.structs import replace

from core.cricket.match import Format, Phase, Status, Update
from core.cricket.played import updates
from core.engine.events import Change
from core.engine.facts.match import InningsEnd, InningsTerms, Result
from core.engine.facts.play import Wicket
from core.engine.state import MatchState
from core.engine.step import step
from core.simulation.match import simulate
from tests.core.rig import CONTEXT, as_edited, assert_never_twice, gist, of, replayed, standing

SHAPES = st.sampled_from([Format.T20, Format.HUNDRED, Format.ONE_DAY])
seeded = settings(derandomize=True, deadline=None, max_examples=25, database=None)
match_of = cache(simulate)


def windows(match, luck):
    """Updates as a feed gives them: each has some new balls, and repeats some old ones."""
    singles = list(updates(match))
    balls = [each.deliveries for each in singles]
    sent, index = [], 0
    while index < len(singles):
        recent = balls[max(index - luck.randint(24, 60), 0) : index + 1]
        sent.append(replace(singles[index], deliveries=tuple(ball for each in recent for ball in each)))
        yield sent[-1]
        if luck.random() < 0.3:
            yield luck.choice(sent[-6:])
        index = min(index + luck.randint(1, 24), len(singles) - 1) if index < len(singles) - 1 else index + 1


def play(all_updates, between=lambda state: state):
    state, events = None, []
    for update in all_updates:
        state, raised = step(CONTEXT, state, update)
        state = between(state)
        events += raised
    return state, events


def facts(events):
    return {key: (each.fact, each.score) for key, each in standing(events).items()}


@seeded
@given(st.integers(0, 20), SHAPES, st.integers(2, 400))
def test_the_size_of_the_batches_changes_nothing(seed, match_format, balls_each):
    match = match_of(seed, match_format)
    state, events = play(updates(match, balls_each))
    assert as_edited(events) == replayed(match)
    assert state.chances == play(updates(match))[0].chances


@seeded
@given(st.integers(0, 20), SHAPES, st.integers())
def test_overlapping_and_stale_replies_raise_nothing_twice(seed, match_format, luck):
    match = match_of(seed, match_format)
    _, events = play(windows(match, Random(luck)))
    assert {each.change for each in as_edited(events)} == {Change.RAISE}
    assert_never_twice(events)
    assert gist(events) == gist(replayed(match))


@seeded
@given(st.integers(0, 20), SHAPES, st.integers())
def test_a_state_that_was_stored_goes_on_as_one_that_was_not(seed, match_format, luck):
    sent = list(windows(match_of(seed, match_format), Random(luck)))
    stored = play(sent, lambda state: msgpack.decode(msgpack.encode(state), type=MatchState))
    assert stored == play(sent)


@seeded
@given(st.integers(0, 20), st.integers())
def test_wrong_balls_that_the_scorer_puts_right_leave_no_trace(seed, luck):
    match, luck = match_of(seed, Format.T20), Random(luck)
    wicket = next(ball for each in match.innings for ball in each.deliveries if ball.dismissals).dismissals[0]

    def with_slips():
        for update in windows(match, luck):
            if len(update.deliveries) > 1 and luck.random() < 0.5:
                *good, last = update.deliveries[:-1]
                out = () if last.dismissals else (replace(wicket, player=last.batter, bowler=last.bowler),)
                slip = luck.choice([replace(last, dismissals=out), replace(last, bat_runs=6 - last.bat_runs)])
                yield Update(match.fixture, Status(Phase.LIVE), deliveries=(*good, slip))
            yield update

    state, events = play(with_slips())
    assert_never_twice(events)
    assert [each.score for each in state.card] == [each.score for each in play(updates(match))[0].card]
    expected = {key: each for key, each in facts(replayed(match)).items() if each[0].correctable}
    assert {key: each for key, each in facts(events).items() if each[0].correctable} == expected


def test_a_test_match_keeps_a_small_state():
    match, sizes = match_of(1, Format.MULTI_DAY), []
    play(updates(match, 50), lambda state: sizes.append(len(msgpack.encode(state))) or state)
    assert sum(len(each.deliveries) for each in match.innings) > 1500
    assert max(sizes) < 200_000


@pytest.mark.parametrize("seed", range(12))
async def test_an_unruly_feed_and_restarts_agree_with_a_replay(rig, seed):
    luck = Random(seed)
    match = match_of(seed, list(Format)[seed % 4])
    game = await rig.follow(match)
    game.toss()
    await rig.poll(3)
    game.bowl(12)
    await rig.poll()
    most = 90 if match.fixture.format is Format.MULTI_DAY else 14
    while game.left:
        game.bowl(luck.randint(0, most))
        game.lag, game.list_lag = luck.choice([0, 0, 2, 5]), luck.choice([0, 0, 3, 9])
        if luck.random() < 0.2:
            game.stale(luck.randint(1, 40), times=luck.randint(1, 3))
        if luck.random() < 0.1:
            rig.espn.fail(502, times=luck.randint(1, 3))
        if luck.random() < 0.1:
            await rig.restart()
        await rig.poll()
    game.lag = game.list_lag = 0
    game.finish()
    await rig.poll(30)
    assert_never_twice(rig.events)
    assert Change.RETRACT not in {each.change for each in rig.events}
    assert gist(rig.events) == gist(replayed(match))
    assert not any(each.fact.revised for each in of(rig.events, InningsTerms))
    order = [each.at for each in of(rig.events, Wicket, InningsEnd, Result) if each.change is Change.RAISE]
    assert order == sorted(order)
