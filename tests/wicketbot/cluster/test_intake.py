import sqlite3

import pytest
from msgspec.structs import replace

from bots.delivery.outbox import Outbox
from core.clock import Clock
from core.cricket.match import Format
from core.cricket.played import updates
from core.engine.context import MatchContext
from core.engine.step import step
from core.errors import StorageError
from core.simulation.match import simulate
from predictor.load import load_forecaster
from storage.bot.schema import FILE_NAME
from storage.bot.store import Store
from wicketbot.cluster import intake
from wicketbot.cluster.messages import Origin, Progress, Stamp
from wicketbot.cluster.offsets import Offsets
from wicketbot.ops.monitor import Monitor

MATCH = simulate(1, Format.T20)
ID, NOW = MATCH.fixture.id, 2e9


class StoppedClock(Clock):
    def now(self):
        return NOW


@pytest.fixture(scope="module")
def forecaster(tmp_path_factory):
    return load_forecaster(tmp_path_factory.mktemp("home"))


@pytest.fixture(scope="module")
def stream(forecaster):
    context, state, found = MatchContext(forecaster.for_match(MATCH.fixture, {}, None)), None, []
    for serial, update in enumerate(updates(MATCH, 40), 1):
        state, events = step(context, state, update)
        found.append(Progress(ID, Stamp(1, serial), NOW, state, tuple(events)))
    return found


class Node:
    def __init__(self, home, forecaster):
        self._home, self._offset = home, 0
        self.outbox = Outbox(Store(home), StoppedClock(), forecaster.people, Monitor())
        self.restart()

    def restart(self):
        self.offsets = Offsets(self._home, NOW - 1000)
        self._intake = intake.Intake(self.outbox, self.offsets, StoppedClock(), lambda *_: None)

    async def take(self, *messages):
        for each in messages:
            await self._intake.take(each, Origin("events", 0, self._offset))
            self._offset += 1

    @property
    def alerts(self):
        return sqlite3.connect(self._home / FILE_NAME).execute("SELECT key, content FROM alerts").fetchall()


@pytest.fixture
def node(tmp_path, forecaster):
    return Node(tmp_path, forecaster)


async def test_a_replay_after_a_restart_brings_back_no_older_state_and_no_alert(node, stream):
    await node.take(*stream[:4])
    alerts = node.alerts
    node.restart()
    await node.take(*stream[1:3])
    assert node.outbox.load(ID).state == stream[3].state
    assert node.alerts == alerts != []


async def test_a_restarted_node_keeps_its_name_and_reads_on_from_where_it_was(node, stream):
    name = node.offsets.node
    await node.take(*stream[:3])
    node.restart()
    assert node.offsets.node == name
    assert node.offsets.positions("events", {0: 90, 1: 40}) == {0: 3, 1: 40}
    assert node.offsets.positions("events", {0: 95, 1: 45}) == {0: 3, 1: 40}


async def test_the_offset_waits_for_an_outbox_that_cannot_be_written(node, stream, monkeypatch):
    commit, marks = node.outbox.commit, []

    def full_twice(*arguments, **options):
        marks.append(node.offsets.positions("events", {}))
        if len(marks) < 3:
            raise StorageError("the disk is full")
        commit(*arguments, **options)

    monkeypatch.setattr(intake, "RETRY_SECONDS", 0)
    monkeypatch.setattr(node.outbox, "commit", full_twice)
    await node.take(stream[1])
    assert marks == [{}, {}, {}]
    assert node.alerts


async def test_play_from_before_the_node_first_started_gives_a_state_but_no_alerts(node, stream):
    await node.take(replace(stream[1], at=NOW - 2000))
    assert node.outbox.load(ID).state == stream[1].state
    assert node.alerts == []


async def test_alerts_that_were_held_up_on_the_way_are_marked_late(node, stream):
    await node.take(replace(stream[1], at=NOW - 600))
    assert {'"late":true' in content for _, content in node.alerts} == {True}
