"""The rules that read the record book, and those for the turns of a match, with their words."""

from msgspec.structs import replace

from bots.wording.events import describe
from core.cricket.forecast import Forecast
from core.cricket.match import Format, Phase, Stated, Status, Update
from core.cricket.played import updates
from core.cricket.records import Best, Career, RecordBook, Records, Scope
from core.engine.context import MatchContext
from core.engine.events import Change
from core.engine.step import CONFIRMATIONS, step
from tests.core.scripts import AUSTRALIA, INDIA, scripted, side
from tests.past import NoForecasts, balls_of

CUP = Scope("cup", "Cup")
OPENER, BOWLER = side(INDIA)[0], side(AUSTRALIA)[-1]
KINDS = ("record", "career_milestone", "partnership", "collapse", "swing")
ALL_OUT = " W" * 10


def records(*, whole=False, **bests):
    return RecordBook((Records(CUP, 265, whole, **bests),))


def career(player, **figures):
    return RecordBook(careers={player.id: (Career(CUP, **figures),)})


def former(value, cost=0):
    return Best(value, cost, "Holder", 2013)


def told(book, match, replies=None, model=None, kinds=KINDS):
    """The first line of each alert, with the number of the ball that it came on."""
    context, state, lines = MatchContext(model or NoForecasts(), book), None, []
    live = (Update(match.fixture, Status(Phase.LIVE), deliveries=tuple(each)) for each in replies or ())
    for update in live if replies else updates(match):
        state, events = step(context, state, update)
        for event in events:
            if event.fact.kind in kinds and event.change is not Change.AMEND:
                text = describe(event, match.fixture).lines[0].partition(" ")[2]
                lines.append((event.score.balls, text))
    return lines


def rewritten(match, index, **changes):
    """The balls, and then the balls as the scorer has corrected them, often enough to be believed."""
    balls = balls_of(match)
    fixed = [replace(ball, **changes) if at == index else ball for at, ball in enumerate(balls)]
    return [balls, *[fixed] * CONFIRMATIONS]


def test_a_career_mark_comes_on_the_ball_that_passes_it():
    assert told(career(OPENER, runs=4991), scripted("4 4 . 2 6")) == [(4, "5,000 Cup runs for IND Player 1")]


def test_a_career_that_is_not_known_to_be_whole_has_no_mark():
    assert told(career(OPENER, wickets=49), scripted("4 4 . 2 6")) == []


def test_a_career_mark_counts_both_innings_of_a_test():
    match = scripted("4 4" + ALL_OUT, "." + ALL_OUT, "2 2", match_format=Format.MULTI_DAY)
    assert told(career(OPENER, runs=989), match, kinds=["career_milestone"]) == [
        (2, "1,000 Cup runs for IND Player 1")
    ]


def test_a_super_over_counts_towards_nothing():
    book = RecordBook(records(score=former(7)).records, career(OPENER, runs=995).careers)
    assert told(book, scripted("2", "2", "6 6", "6 6")) == []


def test_every_fiftieth_wicket_is_a_mark():
    assert told(career(BOWLER, wickets=148), scripted("W . W W")) == [
        (3, "150 Cup wickets for AUS Player 11")
    ]


def test_a_career_mark_is_taken_back_with_its_runs():
    match = scripted("4 4 4")
    replies = rewritten(match, 2, bat_runs=0, byes=4, boundary=False)
    assert told(career(OPENER, runs=990), match, replies)[1:] == [
        (3, "Correction: IND Player 1 has not reached 1,000 Cup runs. IND 12/0 (0.3)")
    ]


def test_a_wicket_mark_is_taken_back_when_the_reprieve_shows_on_another_bowlers_ball():
    match = scripted(". . . . . W .")
    *balls, last = balls_of(match)
    reprieve = replace(last, non_striker=OPENER, stated=Stated(runs=0, wickets=0))
    lines = told(career(BOWLER, wickets=49), match, [balls, [reprieve]])
    assert "AUS Player 11 has not reached 50 Cup wickets" in lines[1][1]


def test_a_career_best_score_is_told_once():
    lines = told(career(OPENER, score=Best(80)), scripted("6 6 6 6 6 1 " * 4))
    assert lines[0] == (16, "A personal Cup best for IND Player 1: 86, beating 80")
    assert sum("best" in text for _, text in lines) == 1


def test_a_modest_career_best_is_no_news():
    assert told(career(OPENER, score=Best(10)), scripted("6 6 6")) == []


def test_equal_wickets_for_fewer_runs_is_a_best_only_when_the_innings_ends():
    match = scripted("W W W W W 2 W W W W W")
    assert told(career(BOWLER, bowling=Best(5, 20)), match, kinds=["record"]) == [
        (11, "A personal Cup best for AUS Player 11: 5/2, beating 5/20")
    ]


def test_a_record_stand_is_told_as_it_passes_and_as_it_ends():
    pair, basis = "IND Player 1 and IND Player 2", "highest 1st-wicket stand in the 265 Cup matches on record"
    assert told(records(stands={1: former(60)}), scripted("6 " * 13 + "W 6")) == [
        (11, f"{pair} have added 66, the {basis}"),
        (14, f"{pair} put on 78, the {basis}"),
    ]


def test_a_stand_with_a_retirement_in_it_is_nobodys():
    assert told(records(stands={1: former(60)}), scripted("6 6 R " + "6 " * 17)) == []


def test_a_record_of_a_whole_competition_needs_no_caveat():
    assert told(records(whole=True, total=former(10)), scripted("6 4 1")) == [
        (3, "India reach 11, the highest total in Cup history")
    ]


def test_a_record_set_earlier_in_the_match_is_the_one_to_beat():
    match = scripted("6 6 6" + ALL_OUT, "6 6 4 4", match_format=Format.MULTI_DAY)
    lines = told(records(whole=True, total=former(10), score=former(10)), match, kinds=["record"])
    assert [(ball, text.split(",")[0]) for ball, text in lines if "AUS" in text or "Australia" in text] == [
        (4, "AUS Player 1 reaches 20"),
        (4, "Australia reach 20"),
    ]


def test_best_bowling_is_told_with_the_extra_wicket_and_with_the_final_figures():
    lines = told(records(whole=True, bowling=former(5, 9)), scripted(ALL_OUT), kinds=["record"])
    assert lines == [
        (6, "AUS Player 11 has 6/0, the best bowling in Cup history"),
        (10, "AUS Player 11 finishes with 6/0, the best bowling in Cup history"),
    ]


def test_a_record_is_taken_back_with_its_ball():
    match = scripted("6 6")
    lines = told(records(score=former(11)), match, rewritten(match, 1, bat_runs=4))
    assert lines[1][1].startswith("Correction: the record of 11 by Holder in 2013 has not been passed")


def test_each_hundred_of_a_stand_is_told_with_no_history():
    lines = told(RecordBook(), scripted("4 W " + "6 " * 34))
    assert [ball for ball, _ in lines] == [19, 36]
    assert lines[1][1] == "200 stand for the 2nd wicket: IND Player 2 and IND Player 3"


def test_a_collapse_is_told_once():
    assert told(RecordBook(), scripted("6 6 W 4 W W 1 W W W")) == [
        (8, "India have lost 4 wickets for 5 runs")
    ]


def test_wickets_in_the_slog_are_no_collapse():
    assert told(RecordBook(), scripted(". " * 105 + "W W W W")) == []


def test_a_big_swing_needs_a_new_favourite():
    class Swinging:
        def forecast(self, card, brief=False):
            return Forecast({30: 0.02, 60: 0.45, 90: 0.9}.get(card[-1].balls if card else 0, 0.5))

    lines = told(RecordBook(), scripted(". " * 91), model=Swinging())
    assert lines == [(90, "Big swing: India are now the favourites")]
