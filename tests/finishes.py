"""Short matches that end as a test says, for the tests of a close finish."""

from msgspec.structs import replace

from core.cricket.forecast import Forecast
from core.cricket.match import Closure, Delivery, Dismissal, Format, Phase, Player, Score, Status, sequence_of
from core.cricket.played import PlayedInnings
from core.simulation.match import simulate

BOWLER = Player("bowler", "Bowler", "Bowler")


class EquationModel:
    """A chase is even at a run and a half a ball, and each run either way is worth 4%."""

    def forecast(self, card, brief=False):
        if not card or not card[-1].target:
            return Forecast(0.5)
        now = card[-1]
        spare = 1.5 * (now.ball_limit - now.balls) - (now.target - now.runs)
        return Forecast(min(max(0.5 + 0.04 * spare, 0.01), 0.99))

    def similar(self, card):
        return ()


def innings(number, team, balls, *, target=0, limit=120):
    """Each character is a ball: its runs, W for a wicket, or w for a wide."""
    deliveries, legal, in_over, down = [], 0, 0, 0
    for each in balls:
        batter = Player(f"{number}-{down}", f"Batter {down + 1}", f"Batter{down + 1}")
        in_over += 1
        sequence = sequence_of(number, legal // 6, in_over)
        legal, down = legal + (each != "w"), down + (each == "W")
        in_over *= each == "w" or legal % 6 > 0
        deliveries.append(
            Delivery(
                sequence=sequence,
                innings=number,
                team=team,
                balls=legal,
                batter=batter,
                non_striker=Player(f"{number}-partner", "Partner", "Partner"),
                bowler=BOWLER,
                bat_runs=int(each) if each.isdigit() else 0,
                boundary=each in "46",
                wides=int(each == "w"),
                dismissals=(Dismissal(batter, "bowled", BOWLER),) if each == "W" else (),
                target=target,
                ball_limit=limit,
            )
        )
    runs = sum(each.runs for each in deliveries)
    closure = Closure.TARGET_REACHED if 0 < target <= runs else Closure.COMPLETE
    score = Score(
        innings=number, team=team, runs=runs, wickets=down, balls=legal, target=target, ball_limit=limit
    )
    return PlayedInnings(replace(score, closure=closure), tuple(deliveries))


def chase(ending, *, super_over=(), **fixture):
    """A T20 in which Australia, chasing 129, need 27 with three overs left. `ending` is the rest."""
    match = simulate(1, Format.T20)
    india, australia = match.fixture.teams
    played = [innings(1, india, "2" * 8 + "1" * 112), innings(2, australia, "1" * 102 + ending, target=129)]
    if super_over:
        played.append(innings(3, australia, super_over[0], limit=6))
        played.append(innings(4, india, super_over[1], target=played[2].score.runs + 1, limit=6))
    last = played[-1].score
    winner = last.team if last.runs >= last.target else match.fixture.opponent(last.team)
    result = Status(Phase.OVER, f"{winner.name} won", winner=winner)
    lineups = {}
    for each in played:
        batters = (player for ball in each.deliveries for player in (ball.batter, ball.non_striker))
        lineups[each.score.team.id] = tuple(dict.fromkeys((*lineups.get(each.score.team.id, ()), *batters)))
    lineups[india.id] += (BOWLER,)
    return replace(
        match,
        fixture=replace(match.fixture, **fixture),
        lineups=lineups,
        innings=tuple(played),
        result=result,
    )


THRILLER = chase("111121" + "111112" + "0w1164")
TIE = chase("111121" + "111112" + "222222", super_over=("1W4121", "64"))
