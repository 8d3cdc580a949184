import json
import re
import subprocess
import zipfile
from collections import Counter

import pytest

from core.cricket.match import Format
from tests.past import past
from tests.process import COMMAND, environment, wicketbot
from tests.shared_data import SHARED, match_file, needs_shared
from tests.standins.cricsheet import cricsheet_file

BOWLERS = {"bowled", "caught", "caught and bowled", "lbw", "stumped", "hit wicket"}
COUNTED = {"wicket", "batter_milestone", "five_wickets", "result"}


def tiny_match():
    """One over a side, in Cricsheet's format."""

    def ball(batter, runs, **more):
        named = {"batter": batter, "non_striker": f"Partner of {batter}", "bowler": "Bowler 1"}
        return named | {"runs": {"batter": runs, "extras": 0, "total": runs}} | more

    out = {"wickets": [{"player_out": "Opener 1", "kind": "caught", "fielders": [{"name": "Keeper"}]}]}
    first = [ball("Opener 1", 6) for _ in range(9)] + [ball("Opener 1", 0, **out)]
    info = {"teams": ["India", "Australia"], "dates": ["2024-01-05"], "match_type": "T20"}
    info |= {
        "outcome": {"winner": "India", "by": {"runs": 53}},
        "toss": {"winner": "India", "decision": "bat"},
    }
    innings = [
        {
            "team": "India",
            "overs": [{"over": 0, "deliveries": first[:6]}, {"over": 1, "deliveries": first[6:]}],
        },
        {"team": "Australia", "overs": [{"over": 0, "deliveries": [ball("Opener 2", 1)]}]},
    ]
    return json.dumps({"info": info, "innings": innings})


def counted_from_the_file(match_id, raw):
    """What a match must raise, worked out with none of the product's code."""
    yield match_id, "result", None, None, None
    for number, innings in enumerate(raw["innings"], 1):
        runs, wickets = Counter(), Counter()
        for ball in (ball for over in innings.get("overs", ()) for ball in over["deliveries"]):
            runs[ball["batter"]] += ball["runs"]["batter"]
            for out in ball.get("wickets", ()):
                wickets[ball["bowler"]] += out["kind"] in BOWLERS
                if out["kind"] not in ("retired hurt", "retired not out"):
                    yield match_id, "wicket", number, out["player_out"], None
        for batter, made in runs.items():
            yield from (
                (match_id, "batter_milestone", number, batter, mark) for mark in range(50, made + 1, 50)
            )
        yield from ((match_id, "five_wickets", number, name, None) for name, n in wickets.items() if n >= 5)


def as_counted(event):
    kind = event["kind"]
    value = event["value"] if kind == "batter_milestone" else None
    return event["match"], kind, event.get("innings"), event.get("player"), value


def test_json_has_one_event_a_line_with_the_public_fields(home, tmp_path):
    (tmp_path / "77.json").write_text(tiny_match())
    events = [json.loads(line) for line in wicketbot(home, "replay", "77.json", "--json").stdout.splitlines()]
    kinds = [each["kind"] for each in events]
    assert kinds == ["toss", "start", "batter_milestone", "wicket", "innings_end", "result"]
    assert len({each["key"] for each in events}) == len(events)
    assert 0 < events[3].pop("win") < 1
    assert events[3] | {"key": ""} == {
        "match": "77",
        "key": "",
        "revision": 1,
        "change": "raise",
        "kind": "wicket",
        "text": "🔴 WICKET · Opener 1 c Keeper b Bowler 1 54 (10)\nIND 54/1 (1.4) · stand of 54 ends",
        "innings": 1,
        "player": "Opener 1",
        "value": 54,
    }
    assert [each["kind"] for each in events if "win" in each] == ["start", "batter_milestone", "innings_end"]
    # The chase is of 55 from 20 overs, as the file states, and not from the ten balls that India had.
    assert events[4]["win"] < 0.05 and "draw" not in events[4]


def test_json_gives_the_draw_in_a_multi_day_match(home, tmp_path):
    (tmp_path / "78.json").write_bytes(cricsheet_file(past(0, match_format=Format.MULTI_DAY)).content)
    events = [json.loads(line) for line in wicketbot(home, "replay", "78.json", "--json").stdout.splitlines()]
    scores = [each for each in events[:60] if each["kind"] in ("score", "wicket")]
    assert len(scores) > 8
    assert all(each["win"] > 0 and each["draw"] > 0 and each["win"] + each["draw"] < 1 for each in scores)


def test_a_file_a_folder_and_a_zip_give_the_same_alerts(home, tmp_path):
    (tmp_path / "matches").mkdir()
    (tmp_path / "matches" / "77.json").write_text(tiny_match(), encoding="utf-8-sig")
    with zipfile.ZipFile(tmp_path / "matches.zip", "w") as archive:
        archive.writestr("77.json", tiny_match())
        archive.writestr("README.txt", "About these matches")
    (text,) = {
        wicketbot(home, "replay", path).stdout for path in ("matches/77.json", "matches", "matches.zip")
    }
    assert "🏆 India won by 53 runs" in text


def test_a_broken_file_is_named_and_skipped_and_the_exit_status_says_so(home, tmp_path):
    for name, content in (("1", tiny_match()[:200]), ("2", tiny_match()), ("3", "[]")):
        (tmp_path / f"{name}.json").write_text(content)
    result = wicketbot(home, "replay", "1.json", "2.json", "3.json", "missing.json")
    assert result.returncode == 1
    assert result.stdout.count("🏆") == 1
    assert [line.split()[2] for line in result.stderr.splitlines()] == ["1.json:", "3.json:", "missing.json:"]


def test_control_characters_in_a_name_do_not_reach_the_terminal(home, tmp_path):
    (tmp_path / "77.json").write_text(tiny_match().replace("Keeper", r"Kee\u001b\u0007per"))
    assert "c Keeper b" in wicketbot(home, "replay", "77.json").stdout


def test_the_demo_plays_a_simulated_match_to_its_result_and_answers_commands(home):
    result = wicketbot(home, "demo", "--speed", "0", typed="/help\n/following\n")
    assert (result.returncode, result.stderr) == (0, "")
    for part in (
        "is simulated",
        "Following India v Australia",
        "/predict – ",
        "This chat follows",
        "💯",
        "🏆",
    ):
        assert part in result.stdout
    assert result.stdout.count("📈") == 18
    assert not home.exists()


def test_the_demo_plays_a_cricsheet_file(home, tmp_path):
    (tmp_path / "77.json").write_text(tiny_match())
    result = wicketbot(home, "demo", "--speed", "0", "--match", "77.json")
    assert "simulated" not in result.stdout
    assert "WICKET · Opener 1" in result.stdout
    assert "India won by 53 runs" in result.stdout


@needs_shared
@pytest.mark.parametrize("match_id", [1485939, 1410315, 1472512, 1471035])
@pytest.mark.slow
def test_the_demo_and_replay_tell_an_odd_match_alike(home, tmp_path, match_id):
    (tmp_path / "odd.json").write_bytes(match_file(match_id).content)
    demo = wicketbot(home, "demo", "--speed", "0", "--match", "odd.json").stdout
    replayed = wicketbot(home, "replay", "odd.json").stdout
    # A super over's running score edits itself in the demo, while a replay prints only its last form.
    told = re.compile(r"^(?:🔴|🏏|🏆|🤝|⚡ .*over!).*", re.MULTILINE)
    assert told.findall(replayed) == told.findall(demo) != []


@needs_shared
@pytest.mark.parametrize("archive", ["club_t20s", "tests", "odis", "odms", "t20s", "mdms"])
@pytest.mark.slow
def test_all_of_history_raises_each_wicket_fifty_five_for_and_result_exactly_once(home, archive):
    path = SHARED / "history" / f"{archive}_json.zip"
    command = [*COMMAND, "replay", path, "--json"]
    raised, keys = Counter(), Counter()
    with subprocess.Popen(command, env=environment(home), cwd=home.parent, stdout=subprocess.PIPE) as replay:
        for event in map(json.loads, replay.stdout):
            if event["kind"] in COUNTED:
                raised[as_counted(event)] += 1
                keys[event["key"]] += 1
    assert replay.returncode == 0
    with zipfile.ZipFile(path) as files:
        names = [name for name in files.namelist() if name.endswith(".json")]
        expected = Counter(
            each for name in names for each in counted_from_the_file(name[:-5], json.loads(files.read(name)))
        )
    assert (list(raised - expected)[:5], list(expected - raised)[:5]) == ([], [])
    assert set(keys.values()) == {1}
