"""Short matches written ball by ball: runs as digits, "." for none, "W" caught, "R" retired hurt."""

from datetime import UTC, datetime

from core.cricket.match import (
    Closure,
    Delivery,
    Dismissal,
    Fixture,
    Format,
    Phase,
    Player,
    Score,
    Status,
    Toss,
    sequence_of,
)
from core.cricket.played import PlayedInnings, PlayedMatch
from core.identity.teams import make_team

INDIA, AUSTRALIA = make_team("India", short="IND"), make_team("Australia", short="AUS")
FIFTY = "6 6 6 6 6 1 6 6 2 1 . . 4"  # the first opener goes from 46 to 50 on the last of these


def side(team):
    names = [f"{team.short} Player {number}" for number in range(1, 12)]
    return tuple(Player(name.lower().replace(" ", "-"), name, name, name) for name in names)


def scripted(*scripts, match_format=Format.T20, result="India won", winner=INDIA, declared=()):
    """India bat first. In a super over, the side that batted last goes again."""
    fixture = Fixture(
        id="7",
        teams=(INDIA, AUSTRALIA),
        format=match_format,
        start=datetime(2020, 1, 1, 9, tzinfo=UTC),
        series="A series",
    )
    played = []
    for number, script in enumerate(scripts, 1):
        limited = match_format is not Format.MULTI_DAY
        team = fixture.teams[number // 2 % 2 if limited else (number + 1) % 2]
        target = played[-1].score.runs + 1 if limited and number % 2 == 0 else 0
        limit = 6 if match_format.is_super_over(number) else match_format.ball_limit
        balls = tuple(_balls(script, number, team, fixture.opponent(team), target, limit))
        runs, wickets = sum(each.runs for each in balls), script.count("W")
        closure = Closure.ALL_OUT if wickets == 10 else Closure.DECLARED if number in declared else None
        played.append(
            PlayedInnings(
                Score(
                    innings=number,
                    team=team,
                    runs=runs,
                    wickets=wickets,
                    balls=len(balls),
                    target=target,
                    ball_limit=limit,
                    closure=closure,
                ),
                balls,
            )
        )
    lineups = {team.id: side(team) for team in fixture.teams}
    return PlayedMatch(
        fixture=fixture,
        toss=Toss(INDIA, True),
        lineups=lineups,
        innings=tuple(played),
        result=Status(Phase.OVER, result, winner=winner),
    )


def _balls(script, number, team, opponent, target, limit):
    striker, partner, *waiting = side(team)
    for index, mark in enumerate(script.split()):
        over, ball = divmod(index, 6)
        bowler, runs = side(opponent)[-1 - over % 2], int(mark) if mark.isdigit() else 0
        ways = {
            "W": Dismissal(striker, "caught", bowler, ("Fielder",)),
            "R": Dismissal(striker, "retired hurt"),
        }
        out = (ways[mark],) if mark in ways else ()
        yield Delivery(
            sequence=sequence_of(number, over, ball + 1),
            innings=number,
            team=team,
            balls=index + 1,
            batter=striker,
            non_striker=partner,
            bowler=bowler,
            bat_runs=runs,
            target=target,
            ball_limit=limit,
            boundary=runs >= 4,
            dismissals=out,
        )
        if out and waiting:
            striker = waiting.pop(0)
        if runs % 2 != (ball == 5):
            striker, partner = partner, striker


async def playing(rig, *innings, balls=None, **fixture):
    """A followed match, polled once after so many balls: by default, all of the first innings' script."""
    game = await rig.follow(scripted(*innings), **fixture)
    game.bowl(len(innings[0].split()) if balls is None else balls)
    await rig.poll(3)
    return game
