import pytest
from msgspec.structs import replace

from bots.charts.chart_data import chart_data_of
from core.cricket.match import Format, Phase, Score, Status, Update
from core.engine.context import MatchContext
from core.engine.step import PATIENCE, step
from core.simulation.match import DEMO_SEED, simulate
from tests.bots.charts.states import context_of, state_of
from tests.finishes import THRILLER, TIE, EquationModel
from tests.shared_data import needs_shared, real_match

MATCH = simulate(DEMO_SEED)


@pytest.fixture(scope="module")
def whole():
    return chart_data_of(state_of(MATCH))


def test_the_result_is_the_headline(whole):
    assert whole.headline == MATCH.result.summary


def test_each_innings_runs_from_nought_to_its_total_through_its_wickets(whole):
    for span, innings in zip(whole.spans, MATCH.innings, strict=True):
        assert span.worm[0] == (0, 0)
        assert span.worm[-1] == (innings.score.balls, innings.score.runs)
        assert len(span.wickets) == innings.score.wickets
        assert set(span.wickets) <= set(span.worm)


def test_there_is_a_forecast_after_every_five_overs_of_both_innings(whole):
    for span in whole.spans:
        assert [balls for balls, _ in span.totals] == list(range(30, 300, 30))


def test_the_win_chance_is_always_the_first_sides_and_ends_in_the_result(whole):
    assert whole.spans[0].score.team == MATCH.fixture.teams[1]
    first_innings, chase = (each.totals[0][1].win for each in whole.spans)
    line = {each.at: each.first for each in whole.chances}
    assert [line[0], line[30], line[whole.spans[1].start + 30]] == [0.6, 1 - first_innings, chase]
    assert whole.chances[-1].first == 1
    assert [each.at for each in whole.chances] == sorted(each.at for each in whole.chances)


def test_there_is_a_chance_after_every_over(whole):
    assert {each.at for each in whole.chances} >= set(range(0, whole.spans[0].score.balls, 6))


def test_the_runs_off_each_over_add_up(whole):
    assert [sum(each.over_runs) for each in whole.spans] == [each.score.runs for each in MATCH.innings]


def test_a_close_finish_is_shown_ball_by_ball_for_the_first_side():
    finish = chart_data_of(state_of(THRILLER, context=MatchContext(EquationModel()))).finish
    assert "".join(each.label for each in finish) == "111121111112·11164"
    assert [round(each.first, 2) for each in finish[-3:-1]] == [0.72, 0.54]


def test_the_finish_runs_on_into_the_super_over():
    finish = chart_data_of(state_of(TIE, context=MatchContext(EquationModel()))).finish
    assert "".join(each.label for each in finish if each.innings > 2) == "1W412164"


def test_mid_innings_there_is_room_for_the_overs_to_come_and_the_chance_says_how_old_it_is():
    chart = chart_data_of(state_of(MATCH, 100))
    assert [(each.width, each.ended) for each in chart.spans] == [(300, False)]
    assert chart.chance_note.startswith("As it stood at AUS")
    assert chart.chance_note.endswith("(15)")


def test_before_a_ball_there_is_only_the_chance_at_the_toss():
    chart = chart_data_of(state_of(MATCH, 0))
    assert (chart.spans, chart.chance_title) == ([], "Win chance IND 60%")


def test_a_washout_has_no_real_total_and_no_winner():
    washout = Update(MATCH.fixture, Status(Phase.OVER, "No result"))
    chart = chart_data_of(step(context_of(MATCH), state_of(MATCH, 100), washout)[0])
    assert chart.headline == "No result"
    assert not chart.spans[0].ended
    assert all(0 < each.first < 1 for each in chart.chances)


def test_a_drawn_test_ends_as_a_certain_draw():
    played = (simulate(seed, Format.MULTI_DAY) for seed in range(50))
    chart = chart_data_of(state_of(next(each for each in played if each.outcome == "draw")))
    assert [each.draw for each in chart.chances[-2:]] == [0.25, 1]
    assert chart.spans[0].totals[0][0] == 90


def test_overs_that_were_never_seen_are_not_shown_as_maidens():
    score = Score(innings=1, team=MATCH.fixture.teams[0], runs=150, wickets=4, balls=182, ball_limit=300)
    state, _ = step(context_of(MATCH), None, Update(MATCH.fixture, Status(Phase.LIVE), (score,)))
    chart = chart_data_of(state)
    assert chart.spans[0].worm == [(0, 0), (180, 150), (182, 150)]
    assert chart.spans[0].over_runs == [None] * 30 + [0]
    assert "scores alone" in chart.notes[-1]


def test_an_innings_of_a_few_balls_still_has_room_for_its_title():
    match = simulate(1, Format.MULTI_DAY)
    first, second = chart_data_of(state_of(match, len(match.innings[0].deliveries) + 1)).spans
    assert second.width > first.width / 5


def test_a_super_over_is_a_note_and_no_innings():
    played = (simulate(seed, Format.T20) for seed in range(200))
    tie = next(each for each in played if each.outcome == "tie")
    chased, set_it = (each.score.team for each in reversed(tie.innings))
    scores = (
        *(each.score for each in tie.innings),
        Score(innings=3, team=chased, runs=9, wickets=1, balls=6),
        Score(innings=4, team=set_it, runs=10, wickets=0, balls=4, target=10),
    )
    decided = Update(tie.fixture, replace(tie.result, winner=set_it), scores)
    state = state_of(tie)
    for _ in range(PATIENCE):  # the engine first waits for the balls
        state, _ = step(context_of(tie), state, decided)
    chart = chart_data_of(state)
    assert len(chart.spans) == 2
    assert f"Super over: {chased.short} 9/1 · {set_it.short} 10/0" in chart.notes
    assert 0 < chart.chances[-1].first < 1


@needs_shared
def test_a_revised_target_is_the_one_shown():
    assert chart_data_of(state_of(real_match(1389389))).spans[1].score.target == 317
