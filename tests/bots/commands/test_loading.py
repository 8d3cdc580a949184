"""While the first import is under way, nothing that a fan reads rests on a part of the history."""

from contextlib import closing
from datetime import date

import pytest

from core.cricket.records import EMPTY
from core.importers.cricsheet.files import count_matches, find_matches
from storage.history import History
from storage.history.coverage import SYNCED_ON
from tests.past import load, past
from tests.standins.cricsheet import archive, cricsheet_file

LOADING = "still loading"
NEED_THE_HISTORY = (
    *("/stats Kohli", "/records T20", "/top runs", "/h2h IND-AUS", "/table IPL 2020", "/table IND AUS 2020"),
    *("/scorecard IND", "/scorecard ind aus 2020", "/scorecard gabba 2021", "/scorecard match:77"),
    *("/results India", "/results India 2020", "/matches india 2020", "/summary ind aus 2020", "/xi IND"),
    *(
        "kohli v starc",
        "who won ind aus 2020",
        "did india win",
        "/score ind aus yesterday",
        "/follow zzyzx qq",
    ),
)
FILES = [cricsheet_file(past(seed)) for seed in range(1, 6)]


class Crash(Exception):
    pass


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr("core.batches.BATCH", 2)
    monkeypatch.setattr("storage.history.record_book.MIN_MATCHES", 1)


def interrupt(home):
    """Another process's import, which dies once it has stored four of five matches."""

    def files():
        yield from FILES[:4]
        raise Crash

    with closing(History(home, workers=0)) as history, pytest.raises(Crash):
        history.import_files(files(), print, len(FILES))


async def test_every_lookup_says_how_far_it_has_got_also_after_a_restart(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    interrupt(rig.settings.home)
    await rig.stop()
    await rig.start()
    replies = {typed: (await rig.ask(chat, typed)).text for typed in NEED_THE_HISTORY}
    assert {
        typed: text for typed, text in replies.items() if "loading.\n4 of 5 matches are in (80%)" not in text
    } == {}
    with closing(History(rig.settings.home, workers=0)) as history:
        history.import_files(FILES, print, len(FILES))
    assert "5 T20Is" in (await rig.ask(chat, "/h2h IND-AUS")).text


async def test_it_is_loading_from_the_start_if_a_sync_is_to_come(on_telegram):
    on_telegram.bot._knowledge.history.expects_sync = True
    text = (await on_telegram.ask(on_telegram.chat.private(1), "/stats Kohli")).text
    assert LOADING in text and "download" in text


async def test_listed_matches_are_answered_meanwhile(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    interrupt(rig.settings.home)
    game = rig.list_match(4)
    game.bowl(9)
    for typed in ("/score IND", "/scorecard IND", "/scorecard match:4", "/summary IND"):
        assert LOADING not in (await rig.ask(chat, typed)).text
    game.finish()
    rig.skip(60)
    for typed in ("did india win", "/results India"):
        text = (await rig.ask(chat, typed)).text
        assert " won " in text and "2020" not in text


def test_no_record_or_career_comes_from_a_part_of_the_history(home):
    tonight = past(9)
    interrupt(home)
    with closing(History(home, workers=0)) as history:
        assert history.record_book(tonight.fixture, tonight.lineups) == EMPTY
        history.import_files(FILES, print, len(FILES))
        assert history.record_book(tonight.fixture, tonight.lineups).records


def test_a_small_import_does_not_end_a_larger_one(home):
    def files():
        yield from FILES[:2]
        raise Crash

    with closing(History(home, workers=0)) as history:
        with pytest.raises(Crash):
            history.import_files(files(), print, 100)
        history.import_files(FILES[2:], print, 3)
        load(history, past(2))
        assert history.loading() == (2, 100)


def test_a_history_that_has_been_synced_stays_in_use_while_more_is_added(home):
    with closing(History(home, workers=0)) as history:
        history.coverage.note(SYNCED_ON, date(2025, 1, 1))
        interrupt(home)
        assert history.is_whole()


def test_the_total_is_that_of_the_files_to_come(tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner" / "all.zip").write_bytes(archive(FILES))
    for name in ("1.json", "broken.zip", "notes.txt", ".hidden.json"):
        (tmp_path / name).write_text("{}")
    paths = [tmp_path, tmp_path / "absent.json"]
    assert count_matches(paths) == len(list(find_matches(paths))) == 8
