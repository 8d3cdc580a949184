"""A loopback stand-in for cricsheet.org, and made-up matches written in Cricsheet's format.

with CricsheetStandIn() as site:
    site.publish(match, recent=False)
    site.register["4012"] = "ba607b88"                  # Cricinfo's id, and the register's
    site.spoil = lambda body: body[:-99]                # what is sent in place of an archive
    site.cut_short = True                               # the connection drops half way
"""

import io
import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import groupby

from core.cricket.match import Closure
from core.importers.cricsheet.files import MatchFile

EVERYTHING, RECENT = "/downloads/all_json.zip", "/downloads/recently_added_30_json.zip"
REGISTER, NAMES = "/register/people.csv", "/register/names.csv"


def _name(player):
    return player.card_name or player.name


def _ball(ball):
    extras = {"wides": ball.wides, "noballs": ball.no_balls, "byes": ball.byes, "legbyes": ball.leg_byes}
    return {
        "batter": _name(ball.batter),
        "non_striker": _name(ball.non_striker),
        "bowler": _name(ball.bowler),
        "runs": {"batter": ball.bat_runs, "total": ball.runs, "non_boundary": not ball.boundary},
        "extras": extras | {"penalty": ball.penalty},
        "wickets": [
            {
                "player_out": _name(out.player),
                "kind": out.kind,
                "fielders": [{"name": n} for n in out.fielders],
            }
            for out in ball.dismissals
        ],
    }


def _innings(innings):
    overs = groupby(innings.deliveries, lambda ball: ball.sequence // 100 % 1000)
    return {
        "team": innings.score.team.name,
        "declared": innings.score.closure is Closure.DECLARED,
        "overs": [{"over": over, "deliveries": [*map(_ball, balls)]} for over, balls in overs],
    }


def cricsheet_file(match):
    fixture, winner = match.fixture, match.result.winner
    sides = {team.name: match.lineups.get(team.id, ()) for team in fixture.teams}
    number = fixture.title.removeprefix("Match ")
    info = {
        "teams": list(sides),
        "dates": [each.isoformat() for each in fixture.dates or [fixture.start.date()]],
        "season": fixture.season,
        "match_type": match.match_type,
        "gender": "female" if fixture.women else "male",
        "team_type": "international" if fixture.international else "club",
        "balls_per_over": fixture.format.balls_per_over,
        "event": {"name": fixture.series, "stage": fixture.stage}
        | ({"match_number": int(number)} if number.isdigit() else {}),
        "venue": fixture.venue,
        "outcome": {"winner": winner.name} if match.outcome == "won" else {"result": match.outcome},
        "players": {name: [*map(_name, side)] for name, side in sides.items()},
        "registry": {"people": {_name(each): each.id for side in sides.values() for each in side}},
    }
    whole = {"meta": {"revision": match.revision}, "info": info, "innings": [*map(_innings, match.innings)]}
    return MatchFile(fixture.id, f"{fixture.id}.json", json.dumps(whole).encode())


def archive(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr("README.txt", "Matches")
        for file in files:
            zipped.writestr(f"{file.id}.json", file.content)
    return content.getvalue()


class CricsheetStandIn:
    def __init__(self):
        self.files = {EVERYTHING: {}, RECENT: {}}
        self.register = {"0": "00000000"}
        self.names = "identifier,name\n00000000,Another Name"
        self.requests = []
        self.status, self.spoil, self.cut_short = 200, None, False
        self.answering = threading.Event()
        self.answering.set()

    def publish(self, match, *, recent=True):
        file = match if isinstance(match, MatchFile) else cricsheet_file(match)
        for path in (EVERYTHING, RECENT) if recent else (EVERYTHING,):
            self.files[path][file.id] = file

    def _body(self, path):
        if path == NAMES:
            return self.names.encode()
        if path == REGISTER:
            rows = (f"{person},Name,{key},," for key, person in self.register.items())
            return "\n".join(("identifier,name,key_cricinfo,key_cricinfo_2,key_cricinfo_3", *rows)).encode()
        return (self.spoil or bytes)(archive(self.files[path].values()))

    def __enter__(self):
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                site.requests.append(self.path)
                site.answering.wait()
                body = site._body(self.path)
                self.send_response(site.status)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body[: len(body) // 2] if site.cut_short else body)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None  # a client that was stopped
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.answering.set()
        self._server.shutdown()
        self._server.server_close()
