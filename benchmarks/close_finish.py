"""How often real chases are called close, and how many messages a T20 comes to with the default settings."""

import argparse
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.costs import HISTORY
from benchmarks.figures import percentile, scratch, size
from core.cricket.match import NOT_OUT, Format
from core.cricket.played import PlayedMatch, updates
from core.engine.facts.finish import CloseFinish
from core.importers.cricsheet.files import find_matches
from core.importers.cricsheet.reader import read_match
from wicketbot.app.knowledge import Knowledge
from wicketbot.app.replay import alerts_by_ball


class Heard(NamedTuple):
    """What a chat with the default settings hears of one match."""

    match_format: Format
    tight: bool
    rout: bool
    called: bool
    in_time: bool  # with an over or more to go
    messages: int


def is_tight(match: PlayedMatch) -> bool:
    """Whether the chase reached its last over needing 5 to 12, with three wickets left or more."""
    runs = down = 0
    for ball in match.innings[1].deliveries:
        runs += ball.runs
        down += sum(each.kind not in NOT_OUT for each in ball.dismissals)
        if ball.ball_limit - ball.balls == match.fixture.format.balls_per_over:
            return 5 <= ball.target - runs <= 12 and down <= 7
    return False


def is_rout(match: PlayedMatch) -> bool:
    """Whether it was won by 50 runs, or by six wickets with four overs to spare."""
    chase, winner = match.innings[1].score, match.result.winner
    if not winner:
        return False
    if winner.id != chase.team.id:
        return bool(chase.closure) and chase.target - 1 - chase.runs >= 50
    spare = chase.ball_limit - chase.balls
    return (
        chase.runs >= chase.target and chase.wickets <= 4 and spare >= 4 * match.fixture.format.balls_per_over
    )


def heard_of(match: PlayedMatch, knowledge: Knowledge) -> Heard:
    match_format, contexts = match.fixture.format, partial(knowledge.context, match_type=match.match_type)
    messages = list(alerts_by_ball(updates(match, 60), contexts))
    calls = [
        it.event.fact for message in messages for it in message if isinstance(it.event.fact, CloseFinish)
    ]
    limited = match_format is not Format.MULTI_DAY
    return Heard(
        match_format=match_format,
        tight=limited and is_tight(match),
        rout=limited and is_rout(match),
        called=bool(calls),
        in_time=any((each.balls_left or 0) >= match_format.balls_per_over for each in calls),
        messages=len(messages),
    )


def survey(paths: list[Path], home: Path, every: int) -> list[Heard]:
    knowledge = Knowledge(home)
    matches = map(read_match, islice(find_matches(paths), 0, None, every))
    return [heard_of(each, knowledge) for each in matches if len(each.innings) > 1]


def _share(flags: list[bool]) -> str:
    return f"{sum(flags)} of {len(flags)} ({sum(flags) / max(len(flags), 1):.1%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=sorted(HISTORY.glob("*.zip")))
    parser.add_argument("--home", type=Path, help="a data folder with history, so that records are counted")
    parser.add_argument("--every", type=int, default=size(10, full=1), help="take one match in so many")
    options = parser.parse_args()
    with scratch() as empty:
        heard = survey(options.paths, options.home or empty, options.every)
    print(f"close finish: tight chases called in time, {_share([it.in_time for it in heard if it.tight])}")
    print(f"close finish: routs called, {_share([it.called for it in heard if it.rout])}")
    for each in Format:
        print(
            f"close finish: {each} called, {_share([it.called for it in heard if it.match_format is each])}"
        )
    t20s = [each for each in heard if each.match_format is Format.T20]
    for name, group in (("T20s", t20s), ("close T20s", [each for each in t20s if each.called])):
        if counts := [each.messages for each in group]:
            print(
                f"close finish: messages in {len(counts)} {name}: median {median(counts):g}, "
                f"p99 {percentile(counts, 0.99)}, most {max(counts)}"
            )


if __name__ == "__main__":
    main()
