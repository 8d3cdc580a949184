"""A loopback stand-in for ESPN's feed, which plays `PlayedMatch` objects at a test's command.

    async with EspnStandIn() as espn:
        game = espn.add(simulate(1))            # listed as coming; `start=` moves it in time
        feed = EspnFeed(espn.url)
        game.toss()                             # the toss and the team sheets
        game.bowl(30)                           # deliveries, running on into the next innings
        game.bowl_until(lambda ball: ball.dismissals)
        game.pause("Match delayed by rain")     # or "Stumps", "Lunch" ...; `resume` or `bowl` ends it
        game.revise(target=180, overs=31)
        game.rewrite(-1, dismissals=())         # the scorer corrects a ball; running figures follow
        game.finish()                           # the rest of the balls, then the result
        game.abandon()                          # or a result here and now

Faults: `game.stale(balls)`, `game.lag`, `game.list_lag`, `game.score_only`, `game.listed`, `game.tamper`,
`espn.rewrite`, `espn.fail(...)`, `espn.hold(...)` and `espn.recover()`. Every request is logged in
`espn.requests`, and `game.served` has the time at which each delivery first left in a reply.
"""

import asyncio
import time
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from aiohttp import web
from msgspec import Raw, json
from msgspec.structs import replace

from core.cricket.match import Closure, Phase, Status
from tests.standins import espn_shapes as shapes

HTML_PAGE = b"<!DOCTYPE html><html><body>Access Denied</body></html>"


@dataclass
class Request:
    what: str  # "scorepanel", "playbyplay" or "summary"
    match: str | None
    query: Mapping[str, str]
    agent: str
    status: int = 200
    at: float = 0  # time.time() when the reply was ready


@dataclass
class _Fault:
    what: str | None
    match: str | None
    times: float
    status: int = 200
    body: bytes = b""
    retry_after: object = None
    gate: asyncio.Event | None = None

    def hits(self, request):
        return self.times > 0 and self.what in (None, request.what) and self.match in (None, request.match)


class Game:
    """One match as the feed tells it."""

    def __init__(self, match):
        self.match, self.id = match, match.fixture.id
        self.balls = [ball for innings in match.innings for ball in innings.deliveries]
        self.bowled = 0
        self.served = {}  # by index in `balls`
        self.day = 0
        self.score_only = False  # the commentary is empty
        self.listed = True  # if not, only its day's list has it
        self.lag = 0  # deliveries by which the commentary trails play
        self.list_lag = 0  # and by which the list does
        self.tamper = None  # a function from the commentary's items, as dicts, to those to serve
        self._tossed, self._pause, self._result = False, "", None
        self._stale = []
        self._rescore()

    @property
    def left(self):
        return len(self.balls) - self.bowled

    def toss(self):
        self._tossed = True

    def bowl(self, count=1):
        """Bowl so many deliveries, wides and no-balls included, and return them."""
        balls = self.balls[self.bowled : self.bowled + count]
        self.bowled += len(balls)
        self._tossed, self._pause = True, ""
        return balls

    def bowl_until(self, wanted):
        """Bowl up to and including the next delivery that `wanted` accepts, and return that one."""
        count = next(n for n, ball in enumerate(self.balls[self.bowled :], 1) if wanted(ball))
        return self.bowl(count)[-1]

    def pause(self, description="Match delayed by rain"):
        self._pause = description

    def resume(self):
        """Play is on again, even after a result."""
        self._pause, self._result = "", None

    def revise(self, target=0, overs=0):
        """New terms for the innings of the next delivery. The list has them at once."""
        number = self.balls[self.bowled].innings
        for index, ball in enumerate(self.balls[self.bowled :], self.bowled):
            if ball.innings == number:
                limit = overs * self.match.fixture.format.balls_per_over or ball.ball_limit
                self.balls[index] = replace(ball, target=target or ball.target, ball_limit=limit)
        self._rescore()

    def rewrite(self, index, **changes):
        """Change fields of a delivery. A negative index counts back from the last one bowled."""
        index += self.bowled if index < 0 else 0
        self.balls[index] = replace(self.balls[index], **changes)
        self._rescore()

    def stale(self, balls, times=1):
        """The next replies of the commentary lack its latest deliveries."""
        self._stale += [balls] * times

    def finish(self):
        self.bowl(self.left)
        self._result = self.match.result

    def award(self, player):
        """Name the player of a match that is over."""
        self._result = replace(self._result, players_of_match=(player,))

    def abandon(self, summary="No result", winner=None):
        self._result = Status(Phase.OVER, summary, winner=winner)

    def _rescore(self):
        self._scorer, self._items, self._scores = shapes.Scorer(self.match.fixture), [], []

    def _score_up_to(self, count):
        for ball in self.balls[len(self._items) : count]:
            self._items.append(Raw(json.encode(self._scorer.item(ball))))
            self._scores.append(dict(self._scorer.scores))

    def _listed_scores(self, shown):
        self._score_up_to(shown)
        scores = dict(self._scores[shown - 1]) if shown else {}
        coming = self.balls[shown] if shown < len(self.balls) else None
        for innings in self.match.innings:
            final, number = innings.score, innings.score.innings
            if coming and number == coming.innings and number in scores:
                scores[number] = replace(scores[number], target=coming.target, ball_limit=coming.ball_limit)
            elif shown and (not coming or number < coming.innings):
                score = scores.get(number, final)
                reached = Closure.TARGET_REACHED if 0 < score.target <= score.runs else None
                used_up = Closure.COMPLETE if 0 < score.ball_limit <= score.balls else None
                scores[number] = replace(score, closure=final.closure or reached or used_up)
        return [scores[number] for number in sorted(scores)], coming

    def event(self):
        shown, toss = max(self.bowled - self.list_lag, 0), self.match.toss
        scores, coming = self._listed_scores(shown)
        if self._result and not self.list_lag:
            return shapes.event(self.match.fixture, self._result, "Result", scores)
        summary = "Starts at 14:00 local time"
        if shown and coming and coming.target:
            made = scores[-1].runs if scores[-1].innings == coming.innings else 0
            summary = f"{coming.team.name} require {coming.target - made} runs"
        elif self._tossed and toss:
            summary = f"{toss.winner.name} won toss & {'batted' if toss.bats else 'fielded'}"
        live = self._tossed or self._pause
        status = Status(Phase.LIVE if live else Phase.COMING, summary, day=self.day)
        description = self._pause or ("Live" if live else "Scheduled")
        return shapes.event(self.match.fixture, status, description, scores)

    def is_current(self):
        soon = self.match.fixture.start < datetime.now(UTC) + timedelta(hours=12)
        return self.listed and bool(soon or self._tossed or self._pause or self._result)

    def commentary(self, page, size):
        behind = self.lag + (self._stale.pop() if self._stale else 0)
        shown = 0 if self.score_only else max(self.bowled - behind, 0)
        self._score_up_to(shown)
        items = self._items[:shown]
        if self.tamper:
            items = self.tamper([json.decode(each) for each in items])
        first, now = (page - 1) * size, time.time()
        for index in range(first, min(first + size, shown)):
            self.served.setdefault(index, now)
        counts = {
            "count": len(items),
            "pageIndex": page,
            "pageSize": size,
            "pageCount": -(-len(items) // size),
        }
        return {"commentary": counts | {"items": items[first : first + size]}}

    def summary(self):
        return shapes.summary(self.match, self._tossed)


class EspnStandIn:
    routes = ("/cricket/{what:scorepanel}", "/cricket/{league}/{what:playbyplay|summary}")

    def __init__(self):
        self.url = ""
        self.games = {}
        self.requests = []
        self.largest_page = 1000
        self.headers = {}  # sent with every good reply
        self.rewrite = None  # a function of what was asked for and the reply, which changes it in place
        self._faults = []

    async def __aenter__(self):
        app = web.Application()
        app.add_routes(web.get(each, self._answer) for each in self.routes)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}/cricket"
        return self

    async def __aexit__(self, *_):
        self.recover()
        await self._runner.cleanup()

    def add(self, match, **fixture):
        """List a match, with any of its fixture's fields changed, such as `id` or `start`."""
        game = Game(replace(match, fixture=replace(match.fixture, **fixture)))
        self.games[game.id] = game
        return game

    def fail(
        self, status=502, *, what=None, match=None, times=float("inf"), body=HTML_PAGE, retry_after=None
    ):
        """Answer so to all requests, or to those of one kind or match. With 200, the body is the fault."""
        self._faults.append(_Fault(what, match, times, status, body, retry_after))

    def hold(self, *, what=None, match=None):
        """Leave requests unanswered until `recover`."""
        self._faults.append(_Fault(what, match, float("inf"), gate=asyncio.Event()))

    def recover(self):
        for fault in self._faults:
            if fault.gate:
                fault.gate.set()
        self._faults.clear()

    def asked(self, what=None, match=None):
        return [each for each in self.requests if what in (None, each.what) and match in (None, each.match)]

    async def _answer(self, http):
        query = dict(http.query)
        request = Request(http.match_info["what"], query.get("event"), query, http.headers["User-Agent"])
        fault = next((each for each in self._faults if each.hits(request)), None)
        if fault and fault.gate:
            await fault.gate.wait()
        if fault and not fault.gate:
            fault.times -= 1
            headers = {} if fault.retry_after is None else {"Retry-After": str(fault.retry_after)}
            reply = web.Response(status=fault.status, body=fault.body, headers=headers)
        elif (body := self.body(request, http.match_info.get("league"))) is None:
            reply = web.Response(status=404)
        else:
            reply = web.Response(
                body=json.encode(body), content_type="application/json", headers=self.headers
            )
        request.status, request.at = reply.status, time.time()
        self.requests.append(request)
        return reply

    def body(self, request, league):
        body = self._sound_body(request, league)
        if body and self.rewrite:
            self.rewrite(request.what, body := json.decode(json.encode(body)))
        return body

    def _sound_body(self, request, league):
        query, game = request.query, self.games.get(request.match)
        if request.what == "scorepanel":
            return self._panel(query.get("dates"))
        if game and request.what == "playbyplay":
            return game.commentary(
                int(query.get("page", 1)), min(int(query.get("limit", 25)), self.largest_page)
            )
        return game.summary() if game and league == shapes.league_id(game.match.fixture) else None

    def _panel(self, day):
        groups = {}
        for game in self.games.values():
            fixture = game.match.fixture
            if f"{fixture.start:%Y%m%d}" == day if day else game.is_current():
                league = {"id": shapes.league_id(fixture), "name": fixture.series}
                group = groups.setdefault(league["id"], {"leagues": [league], "events": []})
                group["events"].append(game.event())
        return {"scores": list(groups.values())}
