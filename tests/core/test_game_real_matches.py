"""The game's answers for real matches, against a separate reading of their files."""

import json
import random
import zipfile

import pytest

from core.cricket.played import updates
from core.engine.step import step
from core.game import DRAW, answers_for, terms_for
from tests.bots.charts.states import context_of
from tests.shared_data import SHARED, needs_shared, real_match

pytestmark = [needs_shared, pytest.mark.slow]

OVERS = {"t20s_json.zip": 20, "odis_json.zip": 50, "tests_json.zip": None}


def sample(archive):
    """A few of each kind of outcome."""
    kinds = {}
    with zipfile.ZipFile(SHARED / "history" / archive) as files:
        names = sorted(each for each in files.namelist() if each.endswith(".json"))
        for name in random.Random(1).sample(names, min(len(names), 500)):
            raw = json.loads(files.read(name))
            outcome = raw["info"]["outcome"]
            kind = (outcome.get("result"), outcome.get("method"), "eliminator" in outcome)
            if len(kinds.setdefault(kind, [])) < 12:
                kinds[kind].append((name.removesuffix(".json"), raw))
    return [each for found in kinds.values() for each in found]


@pytest.mark.parametrize("archive", OVERS)
def test_the_right_pick_and_the_first_innings_total(archive):
    for match_id, raw in sample(archive):
        match, state, outcome = real_match(match_id), None, raw["info"]["outcome"]
        context = context_of(match)
        for update in updates(match, 1000):
            state, _ = step(context, state, update)
        answers = answers_for(terms_for(match.fixture, None), state)
        winner = outcome.get("winner") or outcome.get("eliminator") or outcome.get("bowl_out")
        drawn = DRAW if outcome.get("result") == "draw" else None
        assert answers.right == (raw["info"]["teams"].index(winner) if winner else drawn), match_id
        if outcome.get("result") == "no result" or not raw["innings"]:
            assert answers.total is None, match_id
            continue
        first, allowed = raw["innings"][0], OVERS[archive]
        balls = [ball for over in first["overs"] for ball in over["deliveries"]]
        runs = sum(each["runs"]["total"] for each in balls) + sum(first.get("penalty_runs", {}).values())
        wickets = sum(len(each.get("wickets", ())) for each in balls)
        if not allowed or len(first["overs"]) == allowed:
            assert answers.total == runs or (not allowed and len(raw["innings"]) == 1), match_id
        else:
            assert answers.total in ((None, runs) if wickets >= 9 else (None,)), match_id
