import sqlite3
import time
from contextlib import closing
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from sqlite_utils import Database

from core.cricket.match import Format, Phase, Player, Status, Update
from core.engine.context import MatchContext
from core.engine.step import step
from core.identity.scopes import international
from storage.history import History, speed
from storage.history.figures import Measure
from storage.history.match_rows import rows_of
from storage.history.slices import EVERYTHING, Slice
from storage.history.views import TABLES
from tests.core.rig import SetClock
from tests.past import (
    AUSTRALIA,
    INDIA,
    OTHERS,
    NoForecasts,
    balls_of,
    career_runs,
    careers,
    follow,
    load,
    looks,
    opener,
    past,
    runs_of,
)

T20I = international(Format.T20, False)
MATCH = past(1)
BATTER = balls_of(MATCH)[0].batter
BOWLING_SIDE = MATCH.fixture.opponent(balls_of(MATCH)[0].team)
RIVALRY = Slice(team=INDIA.id, opponent=AUSTRALIA.id)


def bowl(state, balls, match=MATCH):
    update = Update(match.fixture, Status(Phase.LIVE), deliveries=tuple(balls), lineups=match.lineups)
    return step(MatchContext(NoForecasts()), state, update)[0]


def runs_in(balls):
    return sum(ball.bat_runs for ball in balls if ball.batter == BATTER)


def answers(history):
    with history.lookups() as lookups:
        rankings = lookups.rankings(EVERYTHING)
        return (
            [careers(lookups, each.id) for side in MATCH.lineups.values() for each in side],
            [lookups.careers.duel(BATTER.id, each.id, EVERYTHING) for each in MATCH.lineups[BOWLING_SIDE.id]],
            lookups.results(RIVALRY),
            [rankings.feats(each, 3) if each.is_feat else rankings.leaders(each, 3) for each in Measure],
            [rankings.feats(Measure.HIGHEST_STAND, 1, wicket) for wicket in range(1, 11)],
            lookups.scopes(EVERYTHING),
        )


def test_a_career_is_right_up_to_the_last_ball(history):
    load(history, past(2))
    state, balls = None, balls_of(MATCH)
    for count in range(1, 20):
        state = bowl(state, balls[count - 1 : count])
        history.record_live(state)
        assert career_runs(history, BATTER) == runs_of(BATTER, past(2)) + runs_in(balls[:count])


def test_a_corrected_ball_supersedes_and_is_not_overwritten(history, home):
    balls = balls_of(MATCH)[:9]
    state = bowl(None, balls)
    history.record_live(state)
    changed = [replace(balls[0], bat_runs=5), *balls[1:]]
    history.record_live(bowl(state, changed))
    assert career_runs(history, BATTER) == runs_in(changed)
    assert Database(home / "history.db")["log"].count == 2


def test_a_look_with_nothing_new_adds_nothing(history, home):
    state = bowl(None, balls_of(MATCH)[:9])
    history.record_live(state)
    history.record_live(state)
    assert Database(home / "history.db")["log"].count == 1


def test_a_first_load_longer_than_the_window_is_logged_whole(history):
    balls = balls_of(MATCH)[:200]
    history.record_live(bowl(None, balls), balls)
    with history.lookups() as lookups:
        assert balls_of(lookups.match(MATCH.fixture.id)) == balls


def test_live_balls_outlast_a_restart(home):
    for until in (3, None):
        with closing(History(home)) as history:
            for state, balls in list(looks(MATCH))[3 if until is None else 0 : until]:
                history.record_live(state, balls)
    with closing(History(home)) as history:
        assert history.coverage.holds(MATCH.fixture.id)
        assert career_runs(history, BATTER) == runs_of(BATTER, MATCH)


def test_a_match_with_balls_missing_is_not_whole(history):
    for state, balls in list(looks(MATCH))[6:]:
        history.record_live(state, balls)
    assert state.finished and not history.coverage.holds(MATCH.fixture.id)


def test_a_match_with_ids_made_up_from_names_is_not_whole(history):
    first, second = MATCH.innings
    stranger = replace(second.deliveries[0], bowler=Player("elsewhere:name:bowler-1", "Bowler 1", "Bowler 1"))
    follow(
        history,
        replace(MATCH, innings=(first, replace(second, deliveries=(stranger, *second.deliveries[1:])))),
    )
    assert not history.coverage.holds(MATCH.fixture.id)


def test_balls_wait_in_memory_while_another_process_writes(history, home):
    balls = balls_of(MATCH)[:20]
    with closing(sqlite3.connect(home / "history.db")) as importer:
        importer.execute("BEGIN IMMEDIATE")
        history.record_live(state := bowl(None, balls[:10]))
        assert career_runs(history, BATTER) == runs_in(balls[:10])
    history.record_live(bowl(state, balls[10:]))
    with closing(History(home)) as other:
        assert career_runs(other, BATTER) == runs_in(balls)


def test_logging_never_raises_into_the_bot(home, caplog):
    history = History(home)
    history.close()
    history.record_live(bowl(None, balls_of(MATCH)[:3]))
    assert "Could not log the balls" in caplog.text


def test_cricsheets_copy_replaces_the_live_one_whichever_comes_first(tmp_path):
    copy = replace(past(77), fixture=MATCH.fixture)
    for name, order in (("live", (follow, load)), ("cricsheet", (load, follow))):
        with closing(History(tmp_path / name)) as history:
            for put in order:
                put(history, MATCH if put is follow else copy)
            assert career_runs(history, BATTER) == runs_of(BATTER, copy)


def test_a_copy_under_cricsheets_own_id_is_not_counted_beside_the_live_one(history):
    follow(history, MATCH)
    load(history, past(1, id="wi_201706"))
    assert career_runs(history, BATTER) == runs_of(BATTER, MATCH)
    history.rebuild()
    assert career_runs(history, BATTER) == runs_of(BATTER, MATCH)


def test_a_delayed_look_leaves_out_the_latest_balls_even_of_a_finished_match(home):
    clock = SetClock()
    with closing(History(home, clock)) as history:
        early = bowl(None, balls_of(MATCH)[:4])
        history.record_live(early)
        then, clock.time = clock.time, clock.time + 60
        follow(history, MATCH)
        with history.lookups(then) as lookups:
            assert lookups.results(RIVALRY) == []
            assert len(balls_of(lookups.match(MATCH.fixture.id))) == 4
        with history.lookups(then - 1) as lookups:
            assert lookups.is_empty()
        with history.lookups() as lookups:
            assert lookups.results(RIVALRY)[0].matches == 1


def test_a_match_that_never_ends_moves_on_to_the_views_and_can_still_resume(home):
    clock = SetClock()
    with closing(History(home, clock)) as history:
        follow(history, MATCH, until=3)
        before = career_runs(history, BATTER)
        clock.time += 7 * 3600
        follow(history, past(2, teams=OTHERS), until=3)
        assert [row["match"] for row in Database(home / "history.db")["pending"].rows] == ["1002"]
        assert career_runs(history, BATTER) == before
        follow(history, MATCH)
        assert career_runs(history, BATTER) == runs_of(BATTER, MATCH)


def test_an_entry_in_the_first_format_can_always_be_read(history, home):
    body = b"""{"totals": [{"innings": 1, "team": "India", "runs": 4, "wickets": 1, "balls": 2}], "kept": 0,
        "heading": {"teams": ["India", "Australia"], "shorts": ["IND", "AUS"], "format": "t20",
            "start": "2020-01-01T09:00:00Z", "international": true},
        "people": {"a": {"name": "Opener 1", "short": "O1", "picked": true, "team": "India"},
            "b": {"name": "Opener 2", "short": "O2"}, "c": {"name": "Bowler 1", "short": "B1"}},
        "balls": [
            {"sequence": 100001, "innings": 1, "team": "India", "balls": 1, "batter": "a", "partner": "b",
                "bowler": "c", "runs": 4, "boundary": true, "running": {"runs": 4, "batter": [4, 1, 1, 0]}},
            {"sequence": 100002, "innings": 1, "team": "India", "balls": 2, "batter": "a", "partner": "b",
                "bowler": "c", "outs": [{"player": "a", "kind": "bowled", "bowler": "c"}]}],
        "ending": {"summary": "No result"}}"""
    entry = {
        "match": "7",
        "source": "live",
        "day": "2020-01-01",
        "revision": 0,
        "body": body,
        "at": time.time(),
    }
    Database(home / "history.db")["log"].insert(entry)
    with history.lookups() as lookups:
        batter, bowler = careers(lookups, "a")[T20I], careers(lookups, "c")[T20I]
    assert (batter.runs, batter.balls, batter.outs, bowler.wickets) == (4, 2, 1, 1)


_WHICH = st.integers(0, 2)
_STEPS = st.one_of(
    st.tuples(st.just("bowl"), _WHICH, st.integers(1, 150)),
    st.tuples(st.just("correct"), _WHICH, st.integers(1, 40)),
    st.tuples(st.just("import"), _WHICH, st.integers(1, 3)),
    st.tuples(st.sampled_from(["catch up", "ask", "restart"]), _WHICH, st.just(0)),
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(_STEPS, min_size=3, max_size=14))
@pytest.mark.slow
def test_views_plus_live_balls_equal_a_full_rebuild_wherever_the_split_falls(steps):
    matches = [past(seed, date(2020, 1, 1 + 3 * seed)) for seed in (1, 2, 3)]
    balls, bowled, states, imported = [*map(balls_of, matches)], [0] * 3, [None] * 3, {}
    with TemporaryDirectory() as folder:
        history = History(Path(folder))
        for action, n, size in steps:
            if action == "correct" and bowled[n] >= size:
                ball = balls[n][bowled[n] - size]
                balls[n][bowled[n] - size] = replace(ball, bat_runs=(ball.bat_runs + 1) % 4, boundary=False)
            if action in ("bowl", "correct"):
                start, bowled[n] = max(bowled[n] - 40, 0), min(bowled[n] + size, len(balls[n]))
                states[n] = bowl(states[n], reply := balls[n][start : bowled[n]], matches[n])
                history.record_live(states[n], reply)
            elif action == "import":
                copy = replace(past(10 * size + n), fixture=matches[n].fixture, revision=size)
                load(history, copy)
                imported[n] = max(copy, imported.get(n, copy), key=lambda each: each.revision)
            elif action == "restart":
                history.close()
                history = History(Path(folder))
            else:
                history.catch_up() if action == "catch up" else answers(history)
        merged = answers(history)
        cards = [state.card for n, state in enumerate(states) if state and n not in imported]
        for player in map(opener, matches, (INDIA, AUSTRALIA)):
            live = sum(
                each.batters[player.id].runs for card in cards for each in card if player.id in each.batters
            )
            assert career_runs(history, player) == live + runs_of(player, *imported.values())
        history.close()
        for table in TABLES:
            Database(Path(folder) / "history.db").execute(f"DELETE FROM {table}")
        with closing(History(Path(folder))) as rebuilt:
            rebuilt.rebuild()
            assert answers(rebuilt) == merged


def test_looks_with_different_delays_sum_each_moment_of_a_match_once(home, monkeypatch):
    clock, balls, state, summed = SetClock(), balls_of(MATCH), None, []
    monkeypatch.setattr(speed, "rows_of", lambda *args, **how: summed.append(1) or rows_of(*args, **how))
    with closing(History(home, clock)) as history:
        began = clock.time
        for count in range(10):
            clock.time = began + 30 * count
            history.record_live(state := bowl(state, balls[count : count + 1]))
        for count in [*range(10)] * 3:
            assert career_runs(history, BATTER, began + 30 * count + 1) == runs_in(balls[: count + 1])
            assert career_runs(history, BATTER) == runs_in(balls[:10])
        assert len(summed) == 10
        clock.time += 3600
        assert career_runs(history, BATTER) == runs_in(balls[:10])
        assert history._views.query("SELECT count(*) FROM versions_of_cards") == [(1,)]


def test_a_finished_match_that_a_lookup_reads_is_not_kept_in_memory(history):
    follow(history, MATCH)
    with history.lookups() as lookups:
        assert lookups.match(MATCH.fixture.id).result.winner == MATCH.result.winner
    assert not history._speed._timelines
