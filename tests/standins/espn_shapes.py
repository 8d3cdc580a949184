"""A played match in the JSON shapes of ESPN's feed. It keeps its own figures, apart from the engine."""

import json
import zlib
from collections import Counter, defaultdict

from core.cricket.match import NOT_OUT, Closure, Format, Phase, Score

_EVENT_TYPES = {Format.T20: "T20", Format.HUNDRED: "T20", Format.ONE_DAY: "ODI", Format.MULTI_DAY: "Test"}
_CLASS_IDS = {Format.T20: "3", Format.HUNDRED: "3", Format.ONE_DAY: "2", Format.MULTI_DAY: "1"}
_STATES = {Phase.COMING: "pre", Phase.LIVE: "in", Phase.OVER: "post"}
_TYPES = {"lbw": "leg before wicket", "caught and bowled": "caught", "retired hurt": "retired not out (hurt)"}
_PROSE = "<b>Good length</b>, outside off, and the batter has a long look at it. " * 4


def espn_id(own_id):
    """The number that the stand-in gives a player, team or series. A live player is "cricinfo:" plus this."""
    return str(zlib.crc32(own_id.encode()) % 10**7)


def league_id(fixture):
    return "19601" if fixture.format is Format.HUNDRED else fixture.series_id or espn_id(fixture.series)


def overs(balls, match_format):
    whole, rest = divmod(balls, match_format.balls_per_over)
    return whole + rest / 10


def side(team):
    return {"id": espn_id(team.id), "name": team.name, "displayName": team.name, "abbreviation": team.short}


def athlete(player):
    if not player:
        return {}
    return {"id": espn_id(player.id), "displayName": player.name, "shortName": player.short}


class Scorer:
    """Turns deliveries, in order, into commentary items with running figures."""

    def __init__(self, fixture):
        self._fixture = fixture
        self._figures = defaultdict(Counter)
        self.scores = {}

    def item(self, ball):
        match_format = self._fixture.format
        total, batter, bowler = (self._of(ball, each) for each in ("total", ball.batter.id, ball.bowler.id))
        total.update(runs=ball.runs, wickets=sum(each.kind not in NOT_OUT for each in ball.dismissals))
        batter.update(totalRuns=ball.bat_runs, faced=int(not ball.wides))
        batter.update(fours=int(ball.boundary and ball.bat_runs == 4))
        batter.update(sixes=int(ball.boundary and ball.bat_runs == 6))
        bowler.update(balls=int(ball.legal), conceded=ball.bat_runs + ball.wides + ball.no_balls)
        bowler.update(wickets=sum(each.bowler is not None for each in ball.dismissals))
        self.scores[ball.innings] = Score(
            innings=ball.innings,
            team=ball.team,
            runs=total["runs"],
            wickets=total["wickets"],
            balls=ball.balls,
            target=ball.target,
            ball_limit=ball.ball_limit,
        )
        over, delivery = divmod(ball.sequence % 100_000, 100)
        return {
            "id": f"{ball.innings}{over}0{delivery}0",
            "sequence": ball.sequence,
            "period": ball.innings,
            "team": side(ball.team),
            "playType": {"id": _play_type(ball)},
            "shortText": f"{ball.bowler.short} to {ball.batter.short}",
            "text": _PROSE,
            "scoreValue": ball.runs,
            "batsman": self._batsman(ball, ball.batter) | {"runs": ball.bat_runs},
            "otherBatsman": self._batsman(ball, ball.non_striker),
            "bowler": {"athlete": athlete(ball.bowler)}
            | {key: bowler[key] for key in ("balls", "conceded", "wickets")},
            "otherBowler": {"athlete": {}},
            "innings": {
                "number": ball.innings,
                "runs": total["runs"],
                "totalRuns": ball.runs,
                "wickets": total["wickets"],
                "balls": ball.balls,
                "ballLimit": ball.ball_limit,
                "target": ball.target,
                "day": ball.day,
                "session": ball.session,
            },
            "over": {
                "number": over + 1,
                "ball": delivery,
                "overs": over + (ball.balls - over * match_format.balls_per_over) / 10,
                "limit": overs(ball.ball_limit, match_format),
                "wide": ball.wides,
                "noBall": ball.no_balls,
                "byes": ball.byes,
                "legByes": ball.leg_byes,
            },
            "dismissal": _dismissal(ball),
            "bbbTimestamp": 0,
        }

    def _of(self, ball, who):
        return self._figures[ball.innings, who]

    def _batsman(self, ball, player):
        figures = self._of(ball, player.id if player else "")
        return {"athlete": athlete(player)} | {
            key: figures[key] for key in ("totalRuns", "faced", "fours", "sixes")
        }


def _play_type(ball):
    if ball.boundary:
        return "3" if ball.bat_runs == 4 else "4"
    labels = {"6": ball.wides, "5": ball.no_balls, "7": ball.byes, "8": ball.leg_byes, "1": ball.runs}
    return next((key for key, applies in labels.items() if applies), "9" if ball.dismissals else "2")


def _dismissal(ball):
    if not ball.dismissals:
        return {"dismissal": False, "type": "", "text": "", "batsman": {"athlete": athlete(ball.batter)}}
    out = ball.dismissals[0]  # an item has room for one
    fielders, bowler = "/".join(out.fielders), ball.bowler.short
    how = {
        "caught": f"c {fielders} b {bowler}" if fielders else "caught",
        "stumped": f"st &dagger;{fielders} b {bowler}" if fielders else "stumped",
        "caught and bowled": f"c &amp; b {bowler}",
        "run out": f"run out ({fielders})" if fielders else "run out",
        "bowled": f" b {bowler}",
    }.get(out.kind, out.kind)
    return {
        "dismissal": True,
        "bowled": out.bowler is not None,
        "type": _TYPES.get(out.kind, out.kind),
        "batsman": {"athlete": athlete(out.player)},
        "text": f"{out.player.card_name or out.player.name} {how} 0 (0b 0x4 0x6) SR: 0",
    }


def event(fixture, status, description, scores):
    """One match as the list has it."""
    women = "Women's " if fixture.women else ""
    state = {
        "period": len(scores),
        "session": f"Day {status.day}" if status.day else "",
        "summary": status.summary.replace("&", "&amp;"),
        "featuredAthletes": [
            {"name": "playerOfTheMatch", "athlete": athlete(each)} for each in status.players_of_match
        ],
        "type": {"id": "0", "state": _STATES[status.phase], "description": description, "detail": "Live"},
    }
    contest = {
        "description": fixture.title,
        "playByPlayAvailable": False,
        "class": {
            "eventType": _EVENT_TYPES[fixture.format],
            "internationalClassId": _CLASS_IDS[fixture.format] if fixture.international else "0",
            "name": f"{women}{_EVENT_TYPES[fixture.format]} matches",
        },
        "venue": {"fullName": fixture.venue, "address": {"city": fixture.city, "country": fixture.country}},
        "competitors": [_competitor(team, status, scores, fixture.format) for team in fixture.teams],
        "status": state,
    }
    return {
        "id": fixture.id,
        "leagueId": league_id(fixture),
        "date": f"{fixture.start:%Y-%m-%dT%H:%MZ}",
        "name": " v ".join(each.name for each in fixture.teams),
        "competitions": [contest],
        "status": state,
    }


def _competitor(team, status, scores, match_format):
    lines = [
        {
            "period": each.innings,
            "runs": each.runs if each.team == team else 0,
            "wickets": each.wickets if each.team == team else 0,
            "overs": overs(each.balls, match_format),
            "isBatting": each.team == team,
            "isCurrent": int(each is scores[-1]),
            "description": each.closure or "",
        }
        for each in scores
    ]
    return {
        "id": espn_id(team.id),
        "team": side(team),
        "winner": json.dumps(status.winner == team),
        "score": " & ".join(_score_text(each, match_format) for each in scores if each.team == team),
        "linescores": lines,
    }


def _score_text(score, match_format):
    wickets = "" if score.closure is Closure.ALL_OUT else f"/{score.wickets}"
    limit = f"/{overs(score.ball_limit, match_format):g}" if score.balls < score.ball_limit else ""
    target = f", target {score.target}" if score.target else ""
    declared = "d" if score.closure is Closure.DECLARED else ""
    return f"{score.runs}{wickets}{declared} ({overs(score.balls, match_format):g}{limit} ov{target})"


def summary(match, tossed):
    toss = match.toss if tossed else None
    choice = toss and f"{toss.winner.name} , elected to {'bat' if toss.bats else 'field'} first"
    return {
        "notes": [{"type": "toss", "text": choice}] if toss else [],
        "rosters": [
            {
                "team": side(team),
                "roster": [
                    {"athlete": athlete(each) | {"battingName": each.card_name}}
                    for each in (match.lineups.get(team.id, ()) if tossed else ())
                ],
            }
            for team in match.fixture.teams
        ],
    }
