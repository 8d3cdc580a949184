"""Input that is past a limit, or that no honest source would give."""

import gzip
import json
import tracemalloc
import zipfile
from contextlib import asynccontextmanager, contextmanager

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from core.cricket.match import Format, Score
from core.cricket.scorecard import Innings
from core.cricket.scoring import record_score
from core.errors import FeedError, MatchFileError
from core.feeds import decoding, http, recording
from core.feeds.espn import EspnFeed
from core.feeds.espn.balls import read_page
from core.feeds.espn.matches import read_matches
from core.importers.cricsheet import files, reader
from core.importers.cricsheet.files import MatchFile, find_matches
from tests.core.scripts import INDIA

MB = 1_000_000
BOMB = 100 * MB
HEADER = b'{"wicketbot_recording": 1, "match": "1", "version": "1"}\n'


@contextmanager
def within(megabytes):
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < megabytes * MB
    finally:
        tracemalloc.stop()


@pytest.fixture(scope="module")
def bomb():
    return gzip.compress(b" " * BOMB)


@asynccontextmanager
async def serving(body, encoding):
    async def answer(_):
        return web.Response(body=body, headers={"Content-Encoding": encoding})

    async with RawTestServer(answer) as server:
        feed = EspnFeed(str(server.make_url("")))
        yield feed
        await feed.close()


async def test_a_gzipped_reply_is_read():
    async with serving(gzip.compress(b'{"scores": []}'), "gzip") as feed:
        assert await feed.matches() == []


async def test_a_reply_that_is_not_the_gzip_it_claims_is_an_error():
    async with serving(b'{"scores": []}', "gzip") as feed:
        with pytest.raises(FeedError):
            await feed.matches()


async def test_a_compression_bomb_in_a_reply_is_refused_at_the_limit(bomb):
    async with serving(bomb, "gzip") as feed:
        with within(3 * http.MAX_REPLY_BYTES / MB), pytest.raises(FeedError, match="16 MB"):
            await feed.matches()


async def test_a_reply_packed_twice_is_not_unpacked(bomb):
    async with serving(gzip.compress(bomb), "gzip, gzip") as feed:
        with within(10), pytest.raises(FeedError):
            await feed.matches()


def test_a_reply_of_millions_of_empty_items_is_refused_before_it_is_decoded():
    body = b'{"commentary": {"items": [' + b"{}," * 5 * MB + b"{}]}}"
    with within(1), pytest.raises(FeedError, match="500,000 values"):
        read_page(body)


def test_a_list_of_too_many_matches_is_refused():
    with pytest.raises(FeedError, match="1000"):
        read_matches(json.dumps({"events": [{}] * (decoding.MAX_LISTED + 1)}).encode())


def test_a_character_reference_of_thousands_of_digits_is_only_text():
    assert decoding.plain(f"India &#{'9' * 5000};").startswith("India")


def test_a_score_with_more_runs_from_fewer_balls_leaves_no_more_overs_than_were_bowled():
    innings = record_score(
        Innings(number=1, team=INDIA),
        Score(innings=1, team=INDIA, runs=40, wickets=1, balls=30),
        Format.HUNDRED,
    )
    innings = record_score(innings, Score(innings=1, team=INDIA, runs=44, wickets=1, balls=6), Format.HUNDRED)
    assert (innings.runs, innings.balls, len(innings.overs)) == (44, 30, 6)


def refusal(path):
    (error,) = find_matches([path])
    assert isinstance(error, MatchFileError)
    return str(error)


def zipped(tmp_path, content, packing=zipfile.ZIP_DEFLATED, count=1):
    with zipfile.ZipFile(path := tmp_path / "matches.zip", "w", packing) as archive:
        for number in range(count):
            archive.writestr(f"{number}.json", content)
    return path


def test_a_huge_match_file_is_read_no_further_than_the_limit(tmp_path):
    with (path := tmp_path / "1.json").open("wb") as file:
        file.truncate(5 * BOMB)
    with within(files.MAX_FILE_BYTES / MB + 1):
        assert "20 MB" in refusal(path)


def test_a_compression_bomb_in_a_zip_is_not_unpacked(tmp_path):
    path = zipped(tmp_path, b" " * BOMB)
    with within(1):
        assert "20 MB" in refusal(path)


@pytest.mark.parametrize(
    ("packing", "cause", "megabytes"),
    [(zipfile.ZIP_DEFLATED, "cannot be unpacked", 50), (zipfile.ZIP_BZIP2, "unzip it first", 1)],
)
def test_a_bomb_that_lies_about_its_size_is_refused(tmp_path, packing, cause, megabytes):
    path = zipped(tmp_path, b" " * BOMB, packing)
    path.write_bytes(path.read_bytes().replace(BOMB.to_bytes(4, "little"), MB.to_bytes(4, "little")))
    with within(megabytes):
        assert cause in refusal(path)


@pytest.mark.parametrize("limit", ["MAX_ARCHIVE_FILES", "MAX_ARCHIVE_BYTES"])
def test_an_archive_past_a_limit_is_refused_whole(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(files, limit, 2)
    assert "limit for an archive" in refusal(zipped(tmp_path, b"{}", count=3))


def test_a_match_of_millions_of_values_is_refused_before_it_is_decoded():
    file = MatchFile("1", "1.json", b'{"innings": [' + b"{}," * 5 * MB + b"{}]}")
    with within(1), pytest.raises(MatchFileError, match="500,000 values"):
        reader.read_match(file)


def test_a_match_with_hundreds_of_players_is_refused():
    info = {"teams": ["India", "Australia"], "dates": ["2024-01-01"], "match_type": "T20", "outcome": {}}
    info["players"] = {"India": [f"Opener {number}" for number in range(500)]}
    with pytest.raises(MatchFileError, match="more than 100 players"):
        reader.read_match(MatchFile("1", "1.json", json.dumps({"info": info}).encode()))


def test_a_compression_bomb_in_a_recording_is_refused_at_the_limit(tmp_path, monkeypatch, bomb):
    monkeypatch.setattr(recording, "MAX_LINE_BYTES", MB)
    (path := tmp_path / "1.recording.gz").write_bytes(gzip.compress(HEADER) + bomb)
    with within(5), pytest.raises(MatchFileError, match="limit of 1 MB"):
        list(recording.recorded_updates(path))


def test_a_recording_of_endless_distinct_pages_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(recording, "MAX_HELD_BYTES", MB)
    replies = ({"what": "playbyplay", "query": {"page": page}, "body": " " * MB} for page in range(3))
    polls = "".join(json.dumps({"at": 0, "replies": [each]}) + "\n" for each in replies)
    (path := tmp_path / "1.recording.gz").write_bytes(gzip.compress(HEADER + polls.encode()))
    with pytest.raises(MatchFileError, match="limit of 1 MB"):
        list(recording.recorded_updates(path))
