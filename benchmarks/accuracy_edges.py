"""The tables of docs/forecasts.md on rarer matches, super overs, small targets, the draw and the market."""

import argparse
import csv
import json
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from statistics import fmean, median

from msgspec.structs import replace

from benchmarks.accuracy import Call, brier, chases, first, unseen
from core.cricket.forecast import MatchModel
from core.cricket.match import Format
from core.cricket.played import PlayedInnings, PlayedMatch
from core.cricket.result import Outcome
from predictor.backtest import checkpoints
from predictor.files import MODEL_FILE, Fitted, read
from predictor.forecaster import match_model
from predictor.tally import MatchTally, cards
from storage.history import History
from wicketbot.app.settings import load_settings

SMALL_TARGET = 120
MARKET_OVERS = (10, 15)


def group_of(match: PlayedMatch, totals: MatchTally) -> str:
    fixture = match.fixture
    if totals.uninterrupted:
        if fixture.format is Format.HUNDRED:
            return "The Hundred"
        league = fixture.format is Format.T20 and fixture.women and not fixture.international
        return "Women's T20 leagues" if league else ""
    if match.outcome is Outcome.NO_RESULT or len(match.innings) < 2:
        return ""
    if not 0 < match.innings[1].score.ball_limit < fixture.format.ball_limit:
        return ""
    return "Chases cut by rain" if match.method else "Shortened from the start"


def with_stated_length(match: PlayedMatch) -> PlayedMatch:
    """Cricsheet gives a shortened match's length only for the chase. A live feed gives it from the start."""
    opening, *rest = match.innings
    balls = tuple(replace(each, ball_limit=rest[0].score.ball_limit) for each in opening.deliveries)
    return replace(match, innings=(PlayedInnings(opening.score, balls), *rest))


def calls_of(match: PlayedMatch, totals: MatchTally, model: MatchModel) -> list[Call]:
    calls = []
    for point in checkpoints(match, model):
        end = match.innings[point.card[-1].number - 1].score
        if point.card[-1].balls < end.balls:
            won = totals.winner == end.team if totals.winner else None
            calls.append(Call(match.fixture.id, point.over, 0, point.forecast, end, won))
    return calls


def print_groups(groups: dict[str, list[Call]]) -> None:
    print("| | Matches | `mae` | Median miss | `cover80` | `brier1` | `brier2` | Chase: stated, won |")
    for name, calls in sorted(groups.items()):
        opening, chasing = first(calls), [each for each in chases(calls) if each.won is not None]
        cells = ["", "", "", ""]
        if opening:
            cells = [
                f"{fmean(each.error for each in opening):.1f}",
                f"{median(each.made.total - each.end.runs for each in opening):+.0f}",
                f"{fmean(each.made.low <= each.end.runs <= each.made.high for each in opening):.2f}",
                f"{brier(opening):.3f}",
            ]
        stated, won = fmean(each.made.win for each in chasing), fmean(each.won for each in chasing)
        cells += [f"{brier(chasing):.3f}", f"{stated:.0%}, {won:.0%}"]
        print(f"| {name} | {len({each.match for each in calls})} |", " | ".join(cells), "|")


def super_over_errors(match: PlayedMatch, model: MatchModel) -> list[float]:
    """After each ball that left the first super over undecided."""
    opening, chase = (each.score for each in match.innings[2:4])
    chased = 0.5 if chase.runs == opening.runs else chase.runs > opening.runs
    return [
        (model.forecast(card).win - (chased if card[-1].number == 4 else 1 - chased)) ** 2
        for card in cards(match, super_overs=True)
        if card[-1].number == 3 or (card[-1].number == 4 and not card[-1].closure)
    ]


def small_target(match: PlayedMatch, model: MatchModel) -> list[tuple[float, bool]]:
    """The chance of the side that had set one, as its innings ended, and whether it won."""
    if len(match.innings) < 4 or match.innings[3].score.target > SMALL_TARGET:
        return []
    *_, card = (each for each in cards(match) if len(each) == 3)
    ended = (*card[:2], replace(card[2], closure=match.innings[2].score.closure))
    return [(model.forecast(ended).win, match.result.winner == card[2].team)]


def print_weights(fitted: Fitted, history: History, market: Path | None) -> None:
    groups, super_overs, targets, against_market = defaultdict(list), [], [], []
    rows = list(csv.DictReader(market.read_text().splitlines())) if market else []
    prices = {(each["match_id"], int(each["innings"]), int(each["over"])): each for each in rows}
    priced = {key[0] for key in prices}
    for match, totals in unseen(fitted, history):
        fixture, multi_day = match.fixture, match.fixture.format is Format.MULTI_DAY
        group = "" if multi_day else group_of(match, totals)
        if not (group or len(match.innings) > 3 or fixture.id in priced):
            continue
        model = match_model(fitted, "default", fixture, match.lineups, match.toss)
        if multi_day:
            targets += small_target(match, model)
            continue
        if len(match.innings) > 3:
            super_overs.append(super_over_errors(match, model))
        played = with_stated_length(match) if group == "Shortened from the start" else match
        calls = calls_of(played, totals, model)
        if group:
            groups[group] += chases(calls) if match.method else calls
        for call in (each for each in calls if each.over in MARKET_OVERS and each.won is not None):
            if price := prices.get((fixture.id, call.end.innings, call.over)):
                chance = float(price["p_team1"])
                chance = chance if price["team1"] in call.end.team.name else 1 - chance
                against_market.append((fixture.id, (call.made.win - call.won) ** 2, (chance - call.won) ** 2))
    print_groups(groups)
    print(f"\n{len(super_overs)} super overs: Brier {fmean(e for each in super_overs for e in each):.3f}")
    stated, defended = zip(*targets, strict=True)
    print(f"{len(targets)} targets of {SMALL_TARGET} or fewer: {fmean(stated):.1%}; {sum(defended)} defended")
    if against_market:
        matches, ours, theirs = zip(*against_market, strict=True)
        print(
            f"{len(set(matches))} priced matches: Brier {fmean(ours):.4f}; the market's {fmean(theirs):.4f}"
        )


def print_last_chances(replayed: Path, history: History) -> None:
    """The last chance of a draw that was told while each match of five days was undecided."""
    last = {}
    for line in map(json.loads, replayed.read_text().splitlines()):
        if "draw" in line and 0 < line["win"] < 1:
            last[line["match"]] = line["draw"]
    told = defaultdict(list)
    for match in history.matches():
        if match.fixture.id in last and len(match.fixture.days) >= 5:
            told["a draw" if match.outcome is Outcome.DRAW else "a result"].append(last[match.fixture.id])
    for ending, chances in sorted(told.items()):
        print(
            f"The draw's last chance before {ending} on the fifth day: {fmean(chances):.1%} in {len(chances)}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weights", type=Path, metavar="DIR", help="from `wicketbot train --before DATE`")
    parser.add_argument("--market", type=Path, metavar="CSV", help="the betting market's chances")
    parser.add_argument("--replayed", type=Path, metavar="FILE", help="`replay --json` of recorded Tests")
    options = parser.parse_args()
    with closing(History(load_settings().home)) as history:
        if options.weights:
            print_weights(read(options.weights / MODEL_FILE, Fitted), history, options.market)
        if options.replayed:
            print_last_chances(options.replayed, history)


if __name__ == "__main__":
    main()
