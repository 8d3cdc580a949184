"""/h2h: how a side's matches have gone, against one opponent or all."""

from dataclasses import replace

from bots.chat import Button, Message
from bots.commands.asking import OF_A_MATCH, Asked
from bots.commands.context import Refusal, rows
from bots.commands.history.slicing import nothing_on_record, settle
from bots.commands.history.stats import SITUATIONS
from bots.questions.question import Cue, Part
from bots.questions.sides import Prominence, prominence
from bots.questions.understood import Understood
from bots.wording import figures as fig
from bots.wording import history as words
from bots.wording.questions import described
from bots.wording.scopes import subject_label
from core.identity.teams import make_team
from core.identity.topics import match_topic, rivals_for
from storage.history.lookups import Lookups

_LATEST, _MOST_LATEST = 3, 10


def head_to_head(asked: Asked, lookups: Lookups, *, needs_two: bool) -> Message:
    asked.only(*OF_A_MATCH, *SITUATIONS, Part.LATEST, example=words.h2h_example())
    asked.without_cues(Cue.PREDICT, Cue.TOP, example=words.h2h_example())
    understood = _with_both_sides(settle(asked, lookups))
    team, opponent, latest = understood.team, understood.opponent, understood.latest
    if not team or (needs_two and not opponent):
        raise Refusal(words.name_two_teams())
    within = understood.slice()
    meetings = lookups.meetings(within, latest.how_many if latest else _LATEST)
    if not meetings:
        raise nothing_on_record(understood)
    results = lookups.results(replace(within, first=meetings[-1].day) if latest else within)
    body = [words.results_line(each, team, opponent) for each in results if each.widest]
    if among := [words.results_line(each, team, opponent) for each in results if not each.widest]:
        body += ["", words.among_them(), *among]
    body += ["", words.latest(), *map(words.meeting_line, meetings[:_MOST_LATEST])]
    if not all(lookups.is_whole(each.scope, within.last) for each in results):
        body += ["", *words.why_short(understood, of_nations=prominence(team) <= Prominence.ASSOCIATE)]
    buttons = [
        Button(fig.day(each.day), f"scorecard {match_topic(each.match)}") for each in meetings[:_LATEST]
    ]
    if not opponent:
        asked.rivals.append(Button(words.records_button(subject_label((team,))), f"records team:{team.id}"))
    headline = words.rivalry_headline(described(understood))
    return Message(headline, tuple(body), (*rows(buttons, _LATEST), *rows(asked.rivals[:4])))


def _with_both_sides(understood: Understood) -> Understood:
    """The Ashes has its own two sides, and "India in England" has the host for the second."""
    named = [each for each in (understood.team, understood.opponent) if each]
    implied = list(rivals_for(understood.competition)) if understood.competition else []
    if understood.host and named:
        implied.append(make_team(understood.host.name, women=bool(understood.women)))
    teams = list({each.id: each for each in (*named, *implied)}.values())[:2]
    if len(teams) == 2:
        whose = (understood.home, understood.won, understood.chasing) != (None,) * 3
        return replace(understood, team=teams[0], opponent=teams[1], both_sides=not whose)
    return replace(understood, team=teams[0], opponent=None) if teams else understood
