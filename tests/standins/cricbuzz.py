"""A loopback stand-in for Cricbuzz's keyed API, which plays `PlayedMatch` objects at a test's command.

    async with CricbuzzStandIn() as cricbuzz:   # at `cricbuzz.url`, for the key `KEY`
        game = cricbuzz.add(simulate(1))        # with ids, spellings and an order of sides of its own
        game.toss()
        game.bowl(30)
        game.pause("Rain")                      # any of Cricbuzz's states; `bowl` ends it
        game.rewrite(-1, dismissals=())         # the scorer corrects a ball
        game.finish()

Faults: `game.score_lag`, `game.tamper`, `cricbuzz.fail(...)` and `cricbuzz.recover()`. Every reply carries
an advert, and every request's path is logged in `cricbuzz.requests`.
"""

import math

from aiohttp import web
from msgspec import json
from msgspec.structs import replace

from core.cricket.match import Closure, Format
from tests.standins import cricbuzz_shapes as shapes

KEY = "made-up-cricbuzz-key-0123456789"
PAGE_SIZE = 14
_EPOCH = 1_800_000_000_000


class Coverage:
    """One match as Cricbuzz tells it."""

    def __init__(self, match, number, steps=None):
        self.match, self.number, self.steps = match, number, steps or shapes.steps_of(match)
        self.id = f"cb{number}"
        self.names = {each.id: each.name for each in match.fixture.teams}
        self.bowled = 0
        self.score_lag = 0  # deliveries by which the live score trails the commentary
        self.tamper = None  # a function from a commentary reply, as a dict, to the one to serve
        self.state = "Preview"
        self._team_ids = {each.id: 900 + n for n, each in enumerate(match.fixture.teams)}

    def toss(self):
        self.state = "Toss"

    def bowl(self, count=1):
        self.bowled = min(self.bowled + count, len(self.steps))
        last, *coming = self.steps[self.bowled - 1 : self.bowled + 1]
        between = coming and coming[0].line["inningsid"] != last.line["inningsid"]
        self.state = "Innings Break" if between else "In Progress"

    def pause(self, state="Rain"):
        self.state = state

    def finish(self):
        self.bowled, self.state = len(self.steps), "Complete"

    def rewrite(self, index, **changes):
        """Change fields of a delivery. A negative index counts back from the last one bowled."""
        balls = [ball for innings in self.match.innings for ball in innings.deliveries]
        wrong = balls[index + (self.bowled if index < 0 else 0)]
        right = replace(wrong, **changes)
        innings = tuple(
            replace(each, deliveries=tuple(right if ball is wrong else ball for ball in each.deliveries))
            for each in self.match.innings
        )
        self.match = replace(self.match, innings=innings)
        self.steps = shapes.steps_of(self.match)

    def listing(self):
        fixture, lines = self.match.fixture, self._lines(self.bowled)
        sides = fixture.teams[::-1]
        info = {
            "matchId": self.number,
            "seriesId": 77,
            "seriesName": f"{fixture.series}, {fixture.start.year}",
            "matchDesc": fixture.title.title(),
            "matchFormat": shapes.FORMATS[fixture.format],
            "startDate": str(int(fixture.start.timestamp() * 1000)),
            "state": self.state,
            "status": self._status(lines),
            "venueInfo": {"ground": "Ground 1", "city": "City 1"},
        }
        for key, team in zip(("team1", "team2"), sides, strict=True):
            info[key] = self._side(team, ("teamId", "teamName", "teamSName"))
        scores = {
            f"team{place}Score": {
                f"inngs{n}": {"inningsId": line["inningsid"], "runs": line["runs"], "overs": line["overs"]}
                | ({"wickets": line["wickets"]} if line["wickets"] else {})
                for n, line in enumerate((each for each in lines if each["team"] == team.id), 1)
            }
            for place, team in enumerate(sides, 1)
        }
        return {"matchInfo": info} | ({"matchScore": scores} if lines else {})

    def commentary(self, innings=None, before=math.inf):
        entries = []
        for index in range(self.bowled - 1, -1, -1):
            step = self.steps[index]
            innings = innings or step.line["inningsid"]
            if step.line["inningsid"] == innings and _stamp(index, -9) < before:
                said = enumerate([*step.before, step.ball, *step.after], -len(step.before))
                stamped = [each | {"timestamp": _stamp(index, n)} for n, each in said]
                entries += [each for each in reversed(stamped) if each["timestamp"] < before]
            if len(entries) >= PAGE_SIZE:
                break
        reply = {
            "comwrapper": [{"commentary": each} for each in entries[:PAGE_SIZE]],
            "miniscore": self._miniscore(max(self.bowled - self.score_lag, 0)),
            "matchheaders": self._headers(),
            "responselastupdated": _stamp(self.bowled, 0) // 1000,
            "partnersstrip": shapes.ADVERT,
        }
        return self.tamper(reply) if self.tamper else reply

    def _side(self, team, keys):
        name = self.names[team.id]
        return dict(zip(keys, (self._team_ids[team.id], name, name[:4].upper()), strict=True))

    def _final(self, innings):
        return self.match.innings[innings - 1].score

    def _lines(self, bowled):
        lines = {step.line["inningsid"]: step.line for step in self.steps[:bowled]}
        hundred = self.match.fixture.format is Format.HUNDRED
        return [
            line
            | {
                "batteamid": self._team_ids[line["team"]],
                # Twenty overs are written 19.6.
                "overs": line["balls"] if hundred else round(float(shapes.overs(line["balls"] - 1)) + 0.1, 1),
                "isdeclared": self._final(number).closure is Closure.DECLARED
                and line["balls"] == self._final(number).balls,
            }
            if line["balls"]
            else line | {"batteamid": self._team_ids[line["team"]], "overs": 0}
            for number, line in lines.items()
        ]

    def _miniscore(self, bowled):
        if not bowled:
            return None
        step = self.steps[bowled - 1]
        striker, non_striker, *_ = (*step.batters[::-1], {"id": 0, "name": ""}, {"id": 0, "name": ""})
        over_ended = "oversep" in step.ball
        return {
            "inningsid": step.line["inningsid"],
            "inningsscores": {"inningsscore": self._lines(bowled)[::-1]},
            "batsmanstriker": striker,
            "batsmannonstriker": non_striker,
            "bowlernonstriker" if over_ended else "bowlerstriker": step.bowler,
            "target": self._final(step.line["inningsid"]).target,
            "timestamp": _stamp(bowled - 1, 0),
        }

    def _headers(self):
        teams, toss, winner = self.match.fixture.teams, self.match.toss, self.match.result.winner
        keys = ("teamid", "teamname", "teamsname")
        tossed = {
            "tosswinnerid": self._team_ids[toss.winner.id],
            "decision": "Batting" if toss.bats else "Bowling",
        }
        return {
            "state": self.state,
            "status": self._status(self._lines(self.bowled)),
            "team1": self._side(teams[1], keys),
            "team2": self._side(teams[0], keys),
            "tossresults": {} if self.state == "Preview" else tossed,
            "winningteamid": self._team_ids[winner.id] if winner and self.state == "Complete" else 0,
            "revisedtarget": 0,
        }

    def _status(self, lines):
        if self.state == "Preview":
            return "Match starts at 14:00 GMT"
        if self.state == "Complete":
            winner, summary = self.match.result.winner, self.match.result.summary.replace("wicket", "wkt")
            return summary.replace(winner.name, self.names[winner.id]) + "!" if winner else summary
        number = lines[-1]["inningsid"] + (self.state == "Innings Break") if lines else 1
        chase = self._final(number)
        if not chase.target:
            return (
                f"{self.names[self.match.toss.winner.id]} opt to {'bat' if self.match.toss.bats else 'bowl'}"
            )
        made = lines[-1] if lines[-1]["inningsid"] == number else {"runs": 0, "balls": 0}
        left = f" in {chase.ball_limit - made['balls']} balls" if chase.ball_limit else ""
        return f"{self.names[chase.team.id]} need {chase.target - made['runs']} runs{left}"


def _stamp(index, offset):
    return _EPOCH + index * 30_000 + offset


class CricbuzzStandIn:
    def __init__(self):
        self.url = ""
        self.games = {}
        self.requests = []
        self.canned = {}  # bodies to serve as they are, by path
        self._fault = None

    async def __aenter__(self):
        app = web.Application()
        app.router.add_get("/matches/v1/{list:live|upcoming|recent}", self._answer)
        app.router.add_get("/mcenter/v1/{match}/comm", self._answer)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    def add(self, match, *, number=None, steps=None, **fixture):
        """List a match, with any of its fixture's fields changed. `steps` replace the made-up commentary."""
        match = replace(match, fixture=replace(match.fixture, **fixture))
        game = Coverage(match, number or 5000 + len(self.games), steps)
        self.games[str(game.number)] = game
        return game

    def fail(self, status=502, message="Bad gateway", times=math.inf):
        self._fault = [times, status, message]

    def recover(self):
        self._fault = None

    async def _answer(self, http):
        self.requests.append(http.path_qs)
        if http.headers.get("x-rapidapi-key") != KEY or http.headers.get("x-rapidapi-host") != http.host:
            return web.json_response({"message": "You are not subscribed to this API."}, status=403)
        if self._fault and self._fault[0] > 0:
            self._fault[0] -= 1
            return web.json_response({"message": self._fault[2]}, status=self._fault[1])
        if http.path in self.canned:
            return web.Response(body=self.canned[http.path])
        if which := http.match_info.get("list"):
            return web.Response(body=json.encode(self._list(which)))
        if not (game := self.games.get(http.match_info["match"])):
            return web.Response(status=204)
        paging = (int(http.query["iid"]), int(http.query["tms"])) if http.query else ()
        return web.Response(body=json.encode(game.commentary(*paging)))

    def _list(self, which):
        states = {"upcoming": ("Preview",), "recent": ("Complete",)}.get(which)
        games = [each for each in self.games.values() if not states or each.state in states]
        return {
            "typeMatches": [
                {
                    "matchType": "International" if game.match.fixture.international else "League",
                    "seriesMatches": [
                        {"adDetail": shapes.ADVERT},
                        {"seriesAdWrapper": {"matches": [game.listing()]}},
                    ],
                }
                for game in games
            ]
        }
