"""The full card, and /score's lines for an innings in play."""

import re
from collections import Counter
from itertools import groupby

import pytest
from msgspec.structs import replace

from bots.chat import Table, plain
from bots.wording.in_play import in_play_lines
from bots.wording.scorecard import WIDTH, match_card
from core.cricket.match import Format, Player
from core.identity.short_names import known_as, told_apart
from core.importers.cricsheet.reader import read_match
from core.simulation.match import simulate
from storage.history.match_rows import scorecard
from storage.players import PlayerDirectory
from tests.past import looks
from tests.shared_data import match_file, needs_shared
from wicketbot.app.replay import replayed


def card_of(match):
    return match_card(match.fixture, match.lineups, scorecard(match), finished=True)


def text_of(lines):
    return re.sub(" +", " ", "\n".join(map(plain, lines)))


def real_card(match_id):
    return text_of(card_of(read_match(match_file(match_id), PlayerDirectory().name_of)))


def state_after(match, balls):
    return next(state for count, (state, _) in enumerate(looks(match, 1)) if count == balls)


@pytest.mark.parametrize("match_format", Format)
def test_every_figure_agrees_with_a_count_of_the_balls_and_fits_a_phone(match_format):
    match = simulate(5, match_format)
    tables = [each.text for each in card_of(match) if isinstance(each, Table)]
    assert max(len(row) for each in tables for row in each.split("\n")) <= WIDTH
    for innings, table in zip(match.innings, tables, strict=True):
        batting, bowling = text_of([table]).split("\n\n")
        balls, per_over = innings.deliveries, match_format.balls_per_over
        for batter in {ball.batter for ball in balls}:
            faced = [ball for ball in balls if ball.batter == batter and not ball.wides]
            runs, hits = (
                sum(each.bat_runs for each in faced),
                Counter(each.bat_runs for each in faced if each.boundary),
            )
            rate = (200 * runs + len(faced)) // (2 * len(faced)) if faced else "-"
            assert re.search(
                rf"{batter.name.split()[-1]} {runs}\*? {len(faced)} {hits[4]} {hits[6]} {rate}$",
                batting,
                re.M,
            )
        overs = [list(over) for _, over in groupby(balls, lambda ball: ball.sequence // 100)]
        for bowler in {ball.bowler for ball in balls}:
            theirs = [over for over in overs if over[0].bowler == bowler]
            costs = [sum(ball.bat_runs + ball.wides + ball.no_balls for ball in over) for over in theirs]
            maidens = sum(
                not cost and len(over) == per_over for cost, over in zip(costs, theirs, strict=True)
            )
            row = re.search(
                rf"{bowler.name.split()[-1]} [\d.]+ {maidens} {sum(costs)} \d+ ([\d.]+)$", bowling, re.M
            )
            legal = sum(ball.legal for over in theirs for ball in over)
            per = 1 if match_format is Format.HUNDRED else 6
            assert float(row[1]) == pytest.approx(sum(costs) * per / legal, abs=0.051)


def test_a_card_in_play_says_who_fell_when_and_who_is_yet_to_bat():
    match = simulate(5, Format.T20)
    at, ball = next((n, each) for n, each in enumerate(match.innings[0].deliveries, 1) if each.dismissals)
    state = state_after(match, at + 1)
    text = text_of(match_card(state.fixture, state.lineups, state.card, finished=False))
    assert f"Fall of wickets: {state.card[0].falls[0].runs}/1 ({ball.dismissals[0].player.short}, " in text
    assert f"Yet to bat: {', '.join(each.name for each in match.lineups[ball.team.id][3:])}" in text


def test_score_gives_the_rates_the_stand_the_last_wicket_and_the_last_overs():
    match = simulate(5, Format.T20)
    first, chase = (each.deliveries for each in match.innings[:2])
    at, wicket = next((n, each) for n, each in enumerate(chase, 1) if each.dismissals)
    state, since = state_after(match, len(first) + at + 2), chase[at : at + 2]
    innings = state.card[-1]
    _, rates, last_wicket, last_balls = in_play_lines(state, innings)
    required = (innings.target - innings.runs) * 6 / (120 - innings.balls)
    stand = f"{sum(each.runs for each in since)} ({sum(each.legal for each in since)})"
    assert (
        rates == f"Run rate {innings.runs * 6 / innings.balls:.2f} · required {required:.2f} · stand {stand}"
    )
    assert last_wicket.startswith(f"Last wicket: {wicket.dismissals[0].player.short} ")
    assert [each for each in last_balls.split() if each != "|"][-3] == "W"


def test_namesakes_in_a_live_side_are_told_apart_on_its_card():
    state = state_after(simulate(5, Format.T20), 3)
    side = state.card[0].team.id
    one, other, *rest = state.lineups[side]
    brothers = (
        replace(one, name="Hardikkumar Himanshu Pandya", short="Pandya"),
        replace(other, name="Krunalkumar Himanshu Pandya", short="Pandya"),
    )
    text = text_of(match_card(state.fixture, {side: (*brothers, *rest)}, state.card, finished=False))
    assert "\nH Pandya " in text and "\nK Pandya " in text


def test_namesakes_with_one_initial_get_their_full_names():
    side = [Player(name, name, "Mendis") for name in ("Kusal Mendis", "Kamindu Mendis", "Ajantha Mendis")]
    assert [each.short for each in told_apart(side).values()] == [
        "Kusal Mendis",
        "Kamindu Mendis",
        "A Mendis",
    ]


@pytest.mark.parametrize(
    ("card_name", "short", "name", "shown"),
    [
        ("AB de Villiers", "de Villiers", "AB de Villiers", "de Villiers"),
        ("PWH de Silva", "de Silva", "Wanindu Hasaranga", "Hasaranga"),
        ("Liton Das", "Liton Das", "Litton Das", "Litton Das"),
    ],
)
def test_the_short_name_goes_with_the_name_that_fans_know(card_name, short, name, shown):
    assert known_as(Player("1", card_name, short, card_name), name) == Player("1", name, shown, card_name)


@needs_shared
def test_the_pandyas_are_told_apart():
    text = real_card(1216517)
    assert "\nKrunal Pandya 34 30 4 1 113\n" in text and "\nHardik Pandya 8 4 0 1 200\n" in text
    assert "(K Pandya, " in text and "(H Pandya, " in text


@needs_shared
def test_a_miscounted_over_is_one_over():
    assert not re.search(r" 4\.\d \d+ \d+ \d+ [\d.]+$", real_card(1472524), re.M)


@needs_shared
def test_an_absent_batter_is_on_the_card():
    assert re.search(r"\n[\w ]+ -\n absent hurt\n", real_card(1448356))


@needs_shared
def test_alerts_have_the_fans_names_and_a_star_for_a_top_scorer_not_out(tmp_path):
    (path := tmp_path / "1336043.json").write_bytes(match_file(1336043).content)
    told = "".join(replayed([path], tmp_path, json=True))
    assert "Root 118* (152)" in told
    assert re.search(r'"text":"💯 Joe Root [^\n]*"player":"JE Root"', told)
