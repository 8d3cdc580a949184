import json
import sqlite3
from contextlib import closing
from datetime import date

import pytest
from msgspec.structs import replace
from sqlite_utils import Database

from core.cricket.match import Format
from core.importers.cricsheet.files import MatchFile
from storage.history import History, batch
from storage.history.batch import Imported
from storage.history.figures import Measure
from storage.history.slices import EVERYTHING
from storage.history.views import TABLES
from tests.past import balls_of, career_runs, careers, follow, load, opener, past, runs_of
from tests.standins.cricsheet import cricsheet_file


def dump(home):
    with closing(sqlite3.connect(home / "history.db")) as db:
        return [line for line in db.iterdump() if "_sqlite_migrations" not in line]


def corrected(match, revision=2):
    return replace(past(77), fixture=match.fixture, revision=revision)


def test_matches_come_back_in_date_order_between_the_dates_given(history):
    load(history, past(3), past(1), past(4), past(2))
    assert [each.fixture.id for each in history.matches()] == ["1001", "1002", "1003", "1004"]
    since, before = past(2).fixture.start.date(), past(4).fixture.start.date()
    assert [each.fixture.id for each in history.matches(since, before)] == ["1002", "1003"]


@pytest.mark.parametrize("match_format", Format)
def test_a_career_is_the_sum_of_its_balls(history, match_format):
    matches = [past(seed, match_format=match_format) for seed in (1, 2, 3)]
    load(history, *matches)
    bowler = balls_of(matches[0])[0].bowler
    bowled = [ball for match in matches for ball in balls_of(match) if ball.bowler == bowler]
    with history.lookups() as lookups:
        (line,) = careers(lookups, bowler.id).values()
    assert (line.matches, line.runs) == (3, runs_of(bowler, *matches))
    assert line.bowled == sum(ball.legal for ball in bowled)
    assert line.wickets == sum(out.bowler is not None for ball in bowled for out in ball.dismissals)


def test_importing_again_changes_nothing_however_the_file_was_saved(history, home):
    load(history, past(1))
    before, file = dump(home), cricsheet_file(past(1))
    resaved = b"\xef\xbb\xbf" + json.dumps(json.loads(file.content), indent=4).replace("\n", "\r\n").encode()
    again = [file, file._replace(content=resaved), file._replace(id="1001 (copy)")]
    assert history.import_files(again, print) == Imported(unchanged=3)
    assert dump(home) == before


def test_a_correction_supersedes_and_both_copies_stay_in_the_log(history, home):
    first = past(1)
    load(history, first)
    assert load(history, corrected(first)) == Imported(corrected=1)
    assert career_runs(history, opener(first)) == runs_of(opener(first), past(77))
    assert (history.count(), Database(home / "history.db")["log"].count) == (1, 2)


def test_an_older_revision_does_not_undo_a_correction(history):
    first = past(1)
    load(history, corrected(first))
    assert load(history, first) == Imported(unchanged=1)
    assert next(history.matches()).revision == 2


@pytest.mark.parametrize("change", ["UPDATE log SET day = ''", "DELETE FROM log"])
def test_the_log_cannot_be_overwritten(history, home, change):
    load(history, past(1))
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        Database(home / "history.db").execute(change)


def test_a_broken_file_is_named_and_the_rest_are_kept(history):
    errors, files = [], [MatchFile("1", "bad.json", b'{"info": '), cricsheet_file(past(1))]
    assert history.import_files(files, errors.append) == Imported(added=1, broken=1)
    assert str(errors[0]).startswith("bad.json: not a Cricsheet match")


def test_an_import_by_several_processes_gives_the_same_history(tmp_path, monkeypatch):
    matches = [past(seed) for seed in range(8)]
    for folder, size in (("one", 60), ("several", 2)):
        monkeypatch.setattr("core.batches.BATCH", size)
        with closing(History(tmp_path / folder)) as history:
            load(history, *matches)
    assert dump(tmp_path / "one") == dump(tmp_path / "several")


def test_the_views_can_be_rebuilt_from_the_log_alone(history, home):
    load(history, past(1), past(2))
    follow(history, past(3))
    before = dump(home)
    for table in (*TABLES, "names"):
        Database(home / "history.db").execute(f"DELETE FROM {table}")
    assert history.rebuild() == 3
    assert dump(home) == before


def test_lookups_are_right_while_a_rebuild_runs(history, home, monkeypatch):
    monkeypatch.setattr("core.batches.BATCH", 2)
    matches, seen = [past(seed) for seed in range(8)], []
    load(history, *matches[:-1])
    follow(history, matches[-1])

    def watch(ids):
        for each in ids:
            seen.append(career_runs(history, opener(matches[0])))
            yield each

    with closing(History(home)) as other:
        other.rebuild(watch)
    assert seen == [runs_of(opener(matches[0]), *matches)] * 8


def test_an_entry_that_the_views_lack_is_caught_up(home):
    History(home).close()
    file = cricsheet_file(past(1))
    Database(home / "history.db")["log"].insert(
        {"match": file.id, "source": "cricsheet", "day": "2020-01-03", "revision": 1}
        | {"body": batch.zlib.compress(file.content)}
    )
    with closing(History(home)) as history:
        history.catch_up()
        assert career_runs(history, opener(past(1))) == runs_of(opener(past(1)), past(1))


def test_a_stand_broken_by_a_retirement_names_all_who_made_it(history):
    match = past(1, date(2020, 1, 1))
    first = match.innings[0]
    third = match.lineups[first.score.team.id][10]
    balls = (replace(first.deliveries[0], non_striker=third), *first.deliveries[1:])
    load(history, replace(match, innings=(replace(first, deliveries=balls),)))
    with history.lookups() as lookups:
        (stand,) = lookups.rankings(EVERYTHING).feats(Measure.HIGHEST_STAND, 1, wicket=1)
    assert third.card_name in [each.name for each in stand.players] and len(stand.players) == 3
