"""Three whole matches of Cricbuzz's own words, read a ball at a time, beside Cricsheet's scorecards."""

import json
import re
import tarfile

import pytest
from msgspec.structs import replace

from core.cricket.match import Phase, Status, Update
from core.engine.facts.play import Wicket
from core.engine.step import step
from core.feeds.cricbuzz import schema
from core.feeds.cricbuzz.commentary import Commentary, Start
from tests.core.feeds.espn.real_rows import from_cricsheet
from tests.core.rig import CONTEXT, of
from tests.shared_data import SHARED, needs_shared, real_match
from tests.standins.cricbuzz_shapes import entry

pytestmark = needs_shared


def read(*paths):
    with tarfile.open(SHARED / "feeds/cricbuzz/earlier/ipl2024_commentary.tar.gz") as archive:
        return [json.load(archive.extractfile(each)) for each in paths]


def as_served(raw, innings):
    """The capture has HTML where the API has a placeholder for each bold span, and 1.0 overs for 0.6."""
    overs = raw["overs"] - 0.4 if raw["overs"] and not raw["overs"] % 1 else raw["overs"]
    bold = []
    text = re.sub("<b>(.*?)</b>", lambda span: bold.append(span[1]) or f"B{len(bold) - 1}$", raw["commText"])
    served = entry(innings, re.sub("</?p>", "", text), *bold, overnum=overs, ballnbr=raw["ballNbr"])
    return schema.convert(served | {"timestamp": raw["timestamp"]}, schema.Entry)


def figures(card):
    return [
        (
            each.runs,
            each.wickets,
            [(it.runs, it.balls) for it in each.batters.values()],
            [(it.balls, it.runs, it.wickets) for it in each.bowlers.values()],
        )
        for each in card
    ]


@pytest.mark.parametrize(("cricbuzz_id", "match_id"), [(89654, 1422119), (89689, 1422125), (91686, 1426303)])
def test_the_card_is_cricsheets_and_each_wicket_is_told_once_by_name(cricbuzz_id, match_id):
    match, folder = real_match(match_id), f"series/7607/matches/{cricbuzz_id}/commentary"
    names, *both = read("players/index.json", f"{folder}/1.json", f"{folder}/2.json")
    commentary, held, state, events = Commentary(match.fixture, 0), [], None, []
    for number, lines in enumerate(both, 1):
        for raw in lines:
            held.append(as_served(raw, number))
            if not raw["overs"]:
                continue
            over, ball = divmod(round(raw["overs"] * 10), 10)
            score = match.innings[number - 1].score
            fallen = sum(
                "WICKET" in each["events"] for each in lines if each["timestamp"] <= raw["timestamp"]
            )
            score = replace(
                score, runs=raw["batTeamScore"], wickets=fallen, balls=over * 6 + ball, closure=None
            )
            commentary.take(held[-20:], (score,), Start.INNINGS)
            striker = raw["batsmanStriker"]
            batsman = schema.Batsman(
                names[str(striker["id"])]["name"], *(striker[key] for key in ("batRuns", "ballsPlayed"))
            )
            spell = raw["bowlerStriker"]
            bowler = schema.Bowler(
                names[str(spell["id"])]["name"],
                *(spell[key] for key in ("bowlOvers", "bowlRuns", "bowlWickets")),
            )
            commentary.mark(
                schema.Miniscore(
                    number, batsman_striker=batsman, bowler_striker=bowler, timestamp=raw["timestamp"]
                )
            )
            balls = commentary.deliveries()[-12:]
            commentary.forget_before(balls[0].sequence)
            state, raised = step(CONTEXT, state, Update(match.fixture, Status(Phase.LIVE), (), tuple(balls)))
            events += raised
    assert figures(state.card) == figures(from_cricsheet(match_id).state.card)
    told = of(events, Wicket)
    assert len(told) == sum(each.wickets for each in state.card)
    assert all(each.fact.dismissal for each in told)
