from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from core.cricket.match import Format, Phase, Status
from core.cricket.played import PlayedInnings
from predictor.backtest import checkpoints
from predictor.situation import is_spent
from tests.predictor.positions import bare, bowled, course, model_of, simulated

thorough = settings(max_examples=300, derandomize=True, deadline=None)
LIMITED = st.sampled_from([Format.T20, Format.HUNDRED, Format.ONE_DAY])


@st.composite
def balls(draw):
    """Any ball of a match, but more often one that ends an innings."""
    match_format = draw(st.sampled_from(list(Format)))
    model, played = course(draw(st.integers(0, 3)), match_format)
    last = [
        n for n, (_, ball) in enumerate(played) if played[(n + 1) % len(played)][1].innings != ball.innings
    ]
    return model, match_format, *played[draw(st.integers(0, len(played) - 1) | st.sampled_from(last))]


@st.composite
def scores(draw):
    """A model, and a way to make a score-only card with so many more runs or wickets."""
    match = simulated(0, draw(LIMITED))
    limit = draw(st.just(0) | st.integers(30, match.fixture.format.ball_limit))
    gone = draw(st.integers(1, limit or match.fixture.format.ball_limit))
    runs, wickets = draw(st.integers(0, 3 * gone)), draw(st.integers(0, 9))
    target = draw(st.just(0) | st.integers(runs + 1, runs + 400))

    def card(more_runs=0, more_wickets=0):
        score = (runs + more_runs, wickets + more_wickets, gone)
        return (bare(match.fixture, 2 if target else 1, *score, target=target, limit=limit),)

    return course(0, match.fixture.format)[0], card


def assert_no_better(model, worse, better):
    low, high = model.forecast(worse), model.forecast(better)
    assert low.win <= high.win
    if worse[-1].number == 1:
        assert low.total <= high.total
        assert low.low <= high.low and low.high <= high.high


@thorough
@given(balls(), st.integers(0, 6))
def test_one_more_run_never_lowers_the_chance_or_the_total(moment, runs):
    model, match_format, card, ball = moment
    assert_no_better(
        model, bowled(card, ball, match_format, runs=runs), bowled(card, ball, match_format, runs=runs + 1)
    )


@thorough
@given(balls(), st.booleans())
def test_one_more_wicket_never_raises_them(moment, striker):
    model, match_format, card, ball = moment
    out = ball.batter if striker else ball.non_striker
    assert_no_better(model, bowled(card, ball, match_format, out=out), bowled(card, ball, match_format))


@thorough
@given(scores())
def test_both_hold_for_a_bare_score(moment):
    model, card = moment
    assert_no_better(model, card(), card(more_runs=1))
    assert_no_better(model, card(more_wickets=1), card())


@thorough
@given(balls())
def test_the_total_is_never_below_the_score_and_lies_in_its_range(moment):
    model, match_format, card, ball = moment
    card = bowled(card, ball, match_format, runs=4)
    made = model.forecast(card)
    assert card[-1].runs <= made.total
    assert not made.high or card[-1].runs <= made.low <= made.total <= made.high
    assert made.draw >= 0 and made.win + made.draw <= 1


@thorough
@given(scores())
def test_the_chance_is_certain_only_when_the_match_is_decided(moment):
    model, card = moment
    (innings,) = card(more_runs=1)
    won = 0 < innings.target <= innings.runs
    lost = innings.runs < innings.target - 1 and is_spent(innings, model.match_format)
    win = model.forecast((innings,)).win
    assert (win == 1, win == 0) == (won, lost)


@settings(max_examples=12, derandomize=True, deadline=None)
@given(LIMITED, st.integers(35, 90), st.sampled_from(["default", "knn"]))
def test_nothing_after_a_ball_changes_the_forecast_at_that_ball(match_format, kept, name):
    match = simulated(1, match_format)
    first = match.innings[0]
    washed_out = replace(
        match,
        innings=(PlayedInnings(first.score, first.deliveries[:kept]),),
        result=Status(Phase.OVER, "No result"),
    )
    early = [each.forecast for each in checkpoints(washed_out, model_of(washed_out, name))]
    model = model_of(match, name)
    list(checkpoints(match, model))  # so that it has seen the end too
    assert early and early == [each.forecast for each in checkpoints(match, model)][: len(early)]
