import json
import zipfile

import pytest

from core.batches import BATCH_BYTES, in_batches
from core.cricket.match import Closure, Format
from core.cricket.scoring import record_ball
from core.errors import MatchFileError
from core.importers.cricsheet import files
from core.importers.cricsheet.files import MatchFile, find_matches
from core.importers.cricsheet.reader import read_match
from tests.shared_data import needs_shared, real_match


def ball(runs=1, **more):
    return {
        "batter": "A Opener",
        "non_striker": "B Opener",
        "bowler": "C Seamer",
        "runs": {"batter": runs},
    } | more


def document(*overs, chase=None, **info):
    innings = [{"team": "India", "overs": [{"over": n, "deliveries": each} for n, each in enumerate(overs)]}]
    basics = {"teams": ["India", "Australia"], "dates": ["2024-01-01"], "match_type": "T20", "outcome": {}}
    return {"info": basics | info, "innings": innings + ([{"team": "Australia"} | chase] if chase else [])}


def read(raw, encoding="utf-8"):
    return read_match(MatchFile("1", "1.json", json.dumps(raw).encode(encoding)))


def test_an_over_ends_on_its_last_ball_however_it_was_counted():
    match = read(document([ball()] * 7, [ball()] * 5, [ball(0, extras={"wides": 1}), ball()]))
    assert [each.balls for each in match.innings[0].deliveries] == [
        1,
        2,
        3,
        4,
        5,
        5,
        6,
        7,
        8,
        9,
        10,
        12,
        12,
        13,
    ]


@pytest.mark.parametrize(("target", "terms"), [({}, (5, 120)), ({"runs": 9, "overs": 6.4}, (9, 40))])
def test_a_chase_has_the_stated_terms_or_the_plain_ones(target, terms):
    score = read(document([ball(4)], chase={"target": target})).innings[1].score
    assert (score.target, score.ball_limit) == terms


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (document(dates=["9999-12-31"]), "dated 9999-12-31"),
        (document() | {"meta": {"revision": 2**63}}, "revision"),
        (document([ball(0, wickets=[{"player_out": "A Opener", "kind": "bowled"}] * 51)]), "50 dismissals"),
    ],
)
def test_what_no_match_could_hold_is_refused(raw, cause):
    with pytest.raises(MatchFileError, match=cause):
        read(raw)


def test_a_batch_of_large_files_is_cut_short():
    large = MatchFile("1", "1.json", bytes(BATCH_BYTES // 2))
    assert list(in_batches(len, iter([large] * 3))) == [2, 1]


def test_a_womens_hundred_is_known_by_its_gender_and_its_sets():
    fixture = read(document(gender="female", balls_per_over=5)).fixture
    assert (fixture.format, fixture.teams[0].id) == (Format.HUNDRED, "india-women")


@pytest.mark.parametrize(
    ("outcome", "summary"),
    [
        ({"winner": "India", "by": {"runs": 1}, "method": "D/L"}, "India won by 1 run (DLS)"),
        ({"winner": "India", "by": {"innings": 1, "runs": 5}}, "India won by an innings and 5 runs"),
        ({"result": "tie", "eliminator": "Australia"}, "Match tied; Australia won the super over"),
        ({"result": "draw"}, "Match drawn"),
        ({"result": "no result"}, "No result"),
    ],
)
def test_the_result_is_put_in_words(outcome, summary):
    assert read(document(outcome=outcome)).result.summary == summary


def test_a_byte_order_mark_and_unknown_keys_are_passed_over():
    assert read(document([ball(4, actual_delivery="0.1")]), "utf-8-sig").innings[0].score.runs == 4


@pytest.mark.parametrize(
    ("raw", "encoding", "cause"),
    [
        (document(), "utf-16", "not UTF-8"),
        ({}, "utf-8", "missing required field `info`"),
        (document(match_type="Chess"), "utf-8", "unknown match_type"),
        (document(outcome={"winner": "England"}), "utf-8", "not one of its two teams"),
        (document(teams=["India", "India"]), "utf-8", "same team"),
        (document([ball(-1)]), "utf-8", "runs.batter"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(raw, encoding, cause):
    with pytest.raises(MatchFileError, match=f"1.json: .*{cause}"):
        read(raw, encoding)


def test_matches_are_found_in_files_folders_and_zips(tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner" / "1.JSON").write_text("{}")
    with zipfile.ZipFile(tmp_path / "more.zip", "w") as archive:
        for name in ("all/2.json", "README.txt", "__MACOSX/._2.json"):
            archive.writestr(name, "{}")
    assert [each.id for each in find_matches([tmp_path])] == ["1", "2"]


def test_what_cannot_be_opened_is_named_and_the_rest_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 5)
    (tmp_path / "empty").mkdir()
    for name, text in {"cut.zip": "PK", "big.json": "{     }", "1.json": "{}"}.items():
        (tmp_path / name).write_text(text)
    names = ["absent.json", "empty", "cut.zip", "big.json"]
    *errors, found = find_matches(tmp_path / each for each in (*names, "1.json"))
    assert [str(each).split(": ")[0] for each in errors] == [str(tmp_path / each) for each in names]
    assert found.content == b"{}"


@pytest.mark.parametrize(
    "name",
    ["77 (1).json", "77(2).JSON", "77 - Copy (2).json", "77 copy 3.json", "Copy of 77.json", "77.json.txt"],
)
def test_a_copy_of_a_file_is_the_same_match(tmp_path, name):
    (tmp_path / name).write_text("{}")
    assert [each.id for each in find_matches([tmp_path / name])] == ["77"]


def test_a_zip_that_parts_its_folders_with_backslashes_keeps_its_ids(tmp_path):
    with zipfile.ZipFile(tmp_path / "matches.zip", "w") as archive:
        archive.writestr("matches\\77.json", "{}")
    assert [each.id for each in find_matches([tmp_path / "matches.zip"])] == ["77"]


def bowled(match):
    """The balls in each bowler's figures, in each innings."""
    card = ()
    for each in (each for innings in match.innings for each in innings.deliveries):
        card = record_ball(card, each, match.fixture.format)
    return [[spell.balls for spell in innings.bowlers.values()] for innings in card]


def test_a_miscounted_over_is_one_over_in_its_bowlers_figures():
    match = read(document([ball()] * 7, [ball(bowler="D Spinner")] * 5, [ball()] * 2))
    assert bowled(match) == [[8, 6]]


@needs_shared
def test_nobody_bowls_more_than_four_overs_in_a_real_t20_with_a_seven_ball_over():
    assert max(max(each) for each in bowled(real_match(1472524))) == 24


@pytest.mark.parametrize(("comes_back", "closure"), [(False, Closure.ALL_OUT), (True, None)])
def test_nine_down_is_all_out_if_a_batter_retired_and_did_not_come_back(comes_back, closure):
    def leaves(name, kind):
        return [ball(0, batter=name, wickets=[{"player_out": name, "kind": kind}])]

    out = [leaves(f"Batter {number}", "bowled") for number in range(1 - comes_back, 10 - comes_back)]
    assert read(document(leaves("Batter 0", "retired hurt"), *out)).innings[0].score.closure is closure


@needs_shared
def test_india_were_all_out_for_36_with_a_batter_retired_hurt():
    match = real_match(1223869)
    score, fixture = match.innings[2].score, match.fixture
    assert (score.runs, score.wickets, score.closure) == (36, 9, Closure.ALL_OUT)
    assert (fixture.season, fixture.number, [each.day for each in fixture.days]) == (
        "2020/21",
        1,
        [17, 18, 19],
    )
