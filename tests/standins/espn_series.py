"""ESPN's stand-in with the routes of a whole series: its calendar, each day's matches, and standings.

async with SeriesStandIn() as espn:
    games = espn.last_week()        # a league of six with four matches left, by their numbers
    games[12].abandon()
    espn.count()                    # only now do the standings have that result
"""

from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import count

from core.cricket.match import Format
from core.cricket.result import Outcome
from core.identity.teams import make_team
from core.simulation.match import simulate
from tests.standins import espn_shapes as shapes
from tests.standins.espn import EspnStandIn

SIDES = {
    "CSK": "Chennai Super Kings",
    "MI": "Mumbai Indians",
    "RCB": "Royal Challengers Bengaluru",
    "KKR": "Kolkata Knight Riders",
    "RR": "Rajasthan Royals",
    "DC": "Delhi Capitals",
    "GT": "Gujarat Titans",
    "LSG": "Lucknow Super Giants",
    "PBKS": "Punjab Kings",
    "SRH": "Sunrisers Hyderabad",
    "IND": "India",
    "AUS": "Australia",
}
IPL = {"series": "Indian Premier League", "series_id": "8048", "international": False}
# Each winner first. They leave CSK on 8 points, MI on 6, KKR on 4, RCB and RR on 2, and DC on none.
PLAYED = "CSK-MI CSK-RCB CSK-KKR CSK-DC MI-RCB MI-KKR MI-RR RCB-RR KKR-RR KKR-DC RR-DC"
TO_COME = "RCB-KKR MI-DC CSK-RR RCB-DC"


@cache
def won_by(winner, loser, first_seed=0, match_format=Format.T20):
    teams = make_team(SIDES[winner]), make_team(SIDES[loser])
    made = (simulate(seed, match_format, teams) for seed in count(first_seed))
    return next(each for each in made if each.outcome is Outcome.WON and each.result.winner == teams[0])


class SeriesStandIn(EspnStandIn):
    routes = (*EspnStandIn.routes, "/cricket/{league}/{what:scoreboard|standings}")

    def __init__(self):
        super().__init__()
        self.counted = set()  # the ids of the results that the standings have
        self.docked = Counter()  # points, by short name

    def fixture(self, number, pair, start, *, title="Match", match_format=Format.T20, **fields):
        """The first of the pair will win it. One that began over a day ago is finished."""
        ending = {1: "st", 2: "nd", 3: "rd"}.get(number if number < 20 else number % 10, "th")
        match = won_by(*pair.split("-"), 100 * number, match_format)
        key = f"{fields['series_id']}{number:02}"
        game = self.add(match, id=key, start=start, title=f"{number}{ending} {title}", dates=(), **fields)
        if start < datetime.now(UTC) - timedelta(days=1):
            game.finish()
            game.listed = False
        return game

    def last_week(self, played=PLAYED, to_come=TO_COME, minutes_ahead=50, **fields):
        first, done = datetime.now(UTC) + timedelta(minutes=minutes_ahead), len(played.split())
        games = {}
        for number, pair in enumerate(f"{played} {to_come}".split(), 1):
            days = number - done - (3 if number <= done else 1)
            games[number] = self.fixture(number, pair, first + timedelta(days=days), **IPL | fields)
        self.count()
        return games

    def count(self):
        self.counted = {key for key, game in self.games.items() if game._result}

    def _sound_body(self, request, league):
        if request.what not in ("scoreboard", "standings"):
            return super()._sound_body(request, league)
        games = [each for each in self.games.values() if shapes.league_id(each.match.fixture) == league]
        if not games:
            return None
        if request.what == "standings":
            return self._standings(games)
        days = sorted({f"{each.match.fixture.start:%Y-%m-%d}T00:00:00Z" for each in games})
        events = [
            each.event()
            for each in games
            if f"{each.match.fixture.start:%Y%m%d}" == request.query.get("dates")
        ]
        return {
            "leagues": [{"id": league, "name": games[0].match.fixture.series, "calendar": days}],
            "events": events,
        }

    def _standings(self, games):
        """By sums of its own, which know nothing of rain."""
        lines = defaultdict(Counter)
        for game in games:
            for team in game.match.fixture.teams:
                line = lines[team]
                if game.id in self.counted:
                    winner = game._result.winner
                    line.update(
                        [
                            "matchesPlayed",
                            "matchesWon" if winner == team else "matchesLost" if winner else "noresult",
                        ]
                    )
                    for score in (each.score for each in game.match.innings if winner):
                        which = "for" if score.team == team else "against"
                        balls = score.balls if score.innings == 2 and score.team == winner else 120
                        line.update({which: score.runs, f"{which} balls": balls})
        if len(lines) == 2:
            return None
        entries = [self._entry(team, line) for team, line in lines.items()]
        entries.sort(key=lambda each: each[0], reverse=True)
        for rank, (_, entry) in enumerate(entries, 1):
            entry["stats"].append({"name": "rank", "value": rank, "displayValue": str(rank)})
        return {"children": [{"name": "", "standings": {"entries": [entry for _, entry in entries]}}]}

    def _entry(self, team, line):
        rate = 6 * (line["for"] / (line["for balls"] or 1) - line["against"] / (line["against balls"] or 1))
        points = 2 * line["matchesWon"] + line["noresult"] - self.docked[team.short]
        values = {name: line[name] for name in ("matchesPlayed", "matchesWon", "matchesLost", "noresult")}
        values |= {"matchPoints": points, "netrr": round(rate, 3)}
        stats = [{"name": name, "value": value, "displayValue": str(value)} for name, value in values.items()]
        for which in ("for", "against"):
            overs, balls = divmod(line[f"{which} balls"], 6)
            stats.append({"name": which, "value": 0, "displayValue": f"{line[which]}/{overs}.{balls}"})
        return (points, line["matchesWon"], rate), {"team": shapes.side(team), "stats": stats}
