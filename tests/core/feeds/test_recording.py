import asyncio
import gzip

import pytest
import typer
from typer.testing import CliRunner

from core.cricket.match import Format
from core.engine.step import step
from core.errors import FeedError, MatchFileError, WicketbotError
from core.feeds.recorder import Recorder
from core.feeds.recording import is_recording, recorded_updates
from core.simulation.match import simulate
from tests.core.rig import CONTEXT, gist, replayed
from tests.core.tracker.following import until
from tests.core.tracker.mutations import changing, renamed
from wicketbot.cli.record import record

MATCH = simulate(3, Format.T20)


@pytest.fixture
async def recording(rig, tmp_path):
    """A match recorded through a stale reply and two failures, and what the client made of each poll."""
    game, path, polled = rig.espn.add(MATCH), tmp_path / "match.gz", []
    game.toss()
    with path.open("wb") as file:
        async for each in Recorder(rig.feed, (await rig.feed.matches())[0], file).run(0.0001):
            polled.append(each)
            game.bowl(9) if game.left else game.finish()
            if len(polled) == 4:
                game.stale(20)
            if len(polled) in (7, 11):
                rig.espn.fail(200 if len(polled) == 7 else 502, times=1)
    return path, polled


@pytest.fixture
def run_record(rig, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WICKETBOT_ESPN_URL", rig.espn.url)
    rig.espn.add(MATCH, id="1384439").finish()
    app = typer.Typer()
    app.command()(record)
    return lambda *arguments: asyncio.to_thread(CliRunner().invoke, app, arguments)


def test_playback_gives_what_the_client_read(recording):
    path, polled = recording
    live = [each for each in polled if not isinstance(each, FeedError)]
    assert len(polled) - len(live) == 2
    assert is_recording(path)
    assert [(each.status, each.scores, each.deliveries) for each in recorded_updates(path)] == [
        (each.status, each.scores, each.deliveries) for each in live
    ]


def test_a_recording_raises_the_matchs_events(recording):
    state, events = None, []
    for update in recorded_updates(recording[0]):
        state, raised = step(CONTEXT, state, update)
        events += raised
    assert gist(events) == gist(replayed(MATCH))


def test_a_recording_cut_short_plays_as_far_as_it_goes(recording):
    path, _ = recording
    whole = list(recorded_updates(path))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    part = list(recorded_updates(path))
    assert part
    assert part == whole[: len(part)]


def test_an_unpacked_recording_plays_the_same(recording, tmp_path):
    path, _ = recording
    (unpacked := tmp_path / "match.recording").write_bytes(gzip.decompress(path.read_bytes()))
    assert is_recording(unpacked)
    assert list(recorded_updates(unpacked)) == list(recorded_updates(path))


@pytest.mark.parametrize("content", [b"", b'{"info": {}}', gzip.compress(b'{"match": "1"}\n', mtime=0)])
def test_other_files_are_not_recordings(tmp_path, content):
    (path := tmp_path / "file").write_bytes(content)
    assert not any(map(is_recording, (path, tmp_path, tmp_path / "absent")))
    with pytest.raises(MatchFileError, match="not a whole recording"):
        list(recorded_updates(path))


@pytest.mark.parametrize("typed", [" 1384439", "https://example.org/series/cup-1367856/final-1384439/live"])
async def test_record_takes_an_id_or_an_address(run_record, tmp_path, typed):
    result = await run_record(typed)
    assert "wicketbot replay 1384439.recording.gz" in result.output
    (update,) = recorded_updates(tmp_path / "1384439.recording.gz")
    assert update.status.summary == MATCH.result.summary


async def test_record_never_overwrites_a_file(run_record, tmp_path):
    (path := tmp_path / "notes").write_text("mine")
    result = await run_record("1384439", "--out", str(path))
    assert isinstance(result.exception, WicketbotError)
    assert path.read_text() == "mine"


async def test_record_lists_the_matches_when_the_id_is_wrong(run_record, tmp_path):
    result = await run_record("IND-AUS")
    assert "1384439  India v Australia" in result.output
    assert "not one of the feed's current matches" in str(result.exception)
    assert list(tmp_path.iterdir()) == []


async def test_a_list_that_cannot_be_read_can_still_be_recorded(rig, run_record, tmp_path, monkeypatch):
    monkeypatch.setenv("WICKETBOT_POLL_SECONDS", "0.001")
    rig.espn.rewrite = changing("scores[].events", renamed)
    recording = asyncio.create_task(run_record("1384439"))
    await until(lambda: len(rig.espn.asked("scorepanel")) > 2)
    rig.espn.rewrite = None
    assert (await recording).exit_code == 0
    assert b"eventsV2" in gzip.decompress((tmp_path / "1384439.recording.gz").read_bytes())
