"""The one real match that both providers' captures cover, each provider's account from its own capture."""

import json
from datetime import UTC, datetime

from msgspec.structs import replace

from core.cricket.match import Closure, Fixture, Format, Phase, Score, Status, Toss, Update
from core.cricket.played import PlayedInnings, PlayedMatch
from core.feeds.espn.balls import Cursor, join_pages, read_page
from core.feeds.espn.lineups import read_lineups
from core.identity.teams import make_team
from tests.shared_data import SHARED
from tests.standins.cricbuzz_shapes import Step, entry

CRICBUZZ_ID = 157138
GALLE, COLOMBO = make_team("Galle Gallants"), make_team("Colombo Kaps")


def espn_account():
    """The capture has lost its running figures, which the stand-in then works out from its balls."""
    captures = SHARED / "feeds/espn/captures"
    fixture = Fixture(
        id="1537349", teams=(GALLE, COLOMBO), format=Format.T20, start=datetime.now(UTC), title="19th Match"
    )
    scores = (
        Score(
            innings=1,
            team=GALLE,
            runs=201,
            wickets=6,
            balls=120,
            target=0,
            ball_limit=120,
            closure=Closure.COMPLETE,
        ),
        Score(
            innings=2,
            team=COLOMBO,
            runs=188,
            wickets=10,
            balls=118,
            target=202,
            ball_limit=120,
            closure=Closure.ALL_OUT,
        ),
    )
    page = read_page((captures / "playbyplay_t20_1537349_whole_match_253balls.trimmed.json").read_bytes())
    balls = join_pages(Update(fixture, Status(Phase.LIVE), scores), {1: page}, Cursor()).deliveries
    innings = tuple(
        PlayedInnings(
            score, tuple(replace(b, target=score.target) for b in balls if b.innings == score.innings)
        )
        for score in scores
    )
    _, lineups = read_lineups((captures / "summary_t20_1537349_post.trimmed.json").read_bytes(), fixture)
    result = Status(Phase.OVER, "Galle Gallants won by 13 runs", winner=GALLE)
    return PlayedMatch(
        fixture=fixture, toss=Toss(COLOMBO, bats=False), lineups=lineups, innings=innings, result=result
    )


def captured_entries(innings):
    name = f"cb_full-commentary_{CRICBUZZ_ID}_t20_inn{innings}_complete_2026-08.json"
    capture = json.loads((SHARED / "feeds/cricbuzz/captures" / name).read_bytes())
    return capture["commentary"][0]["commentaryList"][::-1]


def keyed(raw):
    """A captured entry as the keyed API gives it: its words, and no runs or ids."""
    said = entry(
        raw["inningsId"],
        raw["commText"],
        overnum=raw.get("overNumber", 0),
        ballnbr=raw["ballNbr"],
        event=raw["event"],
    )
    said["commentaryformats"] = [
        {"type": kind, "value": [{"id": key, "value": value} for key, value in zip(*spans, strict=True)]}
        for kind, style in raw.get("commentaryFormats", {}).items()
        if (spans := (style["formatId"], style["formatValue"]))
    ]
    if end := raw.get("overSeparator"):
        said["oversep"] = {"score": end["score"], "wickets": end["wickets"]}
    return said


def cricbuzz_account():
    return [*_steps(1, GALLE), *_steps(2, COLOMBO)]


def _steps(innings, team):
    entries, steps, notes, batting, wickets = captured_entries(innings), [], [], {}, 0
    balls = [each for each in entries if each.get("overNumber")]
    for raw in entries:
        if not raw.get("overNumber"):
            is_next_balls = not steps or "B0$" not in raw["commText"][:3]
            (notes if is_next_balls else steps[-1].after).append(keyed(raw))
            continue
        bat, bowl = raw["batsmanStriker"], raw["bowlerStriker"]
        batting[bat["batId"]] = {
            key.lower(): bat.get(f"bat{key}", 0) for key in ("Name", "Runs", "Balls", "Fours", "Sixes")
        }
        if "WICKET" in raw["event"]:
            wickets += 1
            del batting[bat["batId"]]
        wide = any(later["ballNbr"] == raw["ballNbr"] for later in balls[len(steps) + 1 :])
        line = {"inningsid": innings, "team": team.id, "runs": raw["batTeamScore"], "wickets": wickets}
        bowler = {"name": bowl["bowlName"], "overs": str(bowl["bowlOvs"]), "runs": bowl["bowlRuns"]}
        steps.append(
            Step(
                notes,
                keyed(raw),
                [],
                line | {"balls": raw["ballNbr"] - wide},
                list(batting.values()),
                bowler | {"wickets": bowl["bowlWkts"]},
            )
        )
        notes = []
    return steps
