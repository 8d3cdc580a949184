"""/h2h, and /scorecard of a past match."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta

from bots.chat import Button, Line, Message
from bots.commands.context import CommandContext, Refusal, rows
from bots.commands.history.arguments import delay_note, history_for, require_matches
from bots.commands.match_lookup import listed_matches, meant_target, on_topics
from bots.questions import Followable
from bots.wording import figures as fig
from bots.wording.history import meeting_line, rivalry_line
from bots.wording.scorecard import innings_card
from bots.wording.state import title
from core.cricket.match import Phase
from core.cricket.played import PlayedMatch
from core.dates import spans_in
from core.identity.topics import match_topic
from storage.bot.chats import MATCH
from storage.history.lookups import Lookups, Meeting
from storage.history.match_rows import scorecard

_LATEST = 3
_OFFERED = 10
_EVER = (date.min, date.max)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_WHEN = re.compile(
    rf"\s(?:on |in )?(last|yesterday|\d{{4}}-\d\d?(?:-\d\d?)?|\d\d?[-/.]\d\d?[-/.]\d{{2,4}}"
    rf"|(?:(?:{_DAY} )?{_MONTH},? (?:{_DAY},? )?)?(?:19|20)\d\d)$",
    re.IGNORECASE,
)


async def head_to_head(context: CommandContext) -> Message:
    target = meant_target(context, context.argument) if context.argument else None
    if not target or len(teams := target.teams) != 2:
        raise Refusal("Name two teams, as in /h2h IND-AUS.")
    with history_for(context) as lookups:
        require_matches(lookups)
        rivalries = lookups.head_to_head(teams[0].id, teams[1].id)
        latest = _meetings(lookups, target, _EVER, _LATEST)
    if not latest:
        raise Refusal(f"I have no match on record for {target.label}.")
    body = [rivalry_line(each, teams) for each in rivalries if each.widest]
    if among := [rivalry_line(each, teams) for each in rivalries if not each.widest]:
        body += ["", "Among them:", *among]
    body += ["", "Latest:", *map(meeting_line, latest)]
    buttons = (Button(fig.day(each.day), _command(each)) for each in latest)
    headline = f"⚔️ {target.label}, in the matches on record"
    return Message(headline, (*body, *delay_note(context)), rows(buttons, _LATEST))


async def past_scorecard(context: CommandContext) -> Message | None:
    """None if the match list should answer: the argument names no time, and a match is listed."""
    typed = context.argument
    if typed.startswith(MATCH) or typed.isdecimal():
        unfinished = (each for each in context.services.tracker.listed if each.status.phase is not Phase.OVER)
        if any(each.fixture.id == typed.removeprefix(MATCH) for each in unfinished):
            return None
        with history_for(context) as lookups:
            match = lookups.match(typed.removeprefix(MATCH))
        return _card(match) if match and match.result.phase is Phase.OVER else None
    when = _WHEN.search(typed)
    sides, time = (typed[: when.start()], when[1]) if when else (typed, "")
    if not (target := meant_target(context, sides, time) if sides else None):
        return None
    if not when:
        with suppress(Refusal):  # while the feed is down, the last match on record is the best there is
            if on_topics(await listed_matches(context), [target.topic]):
                return None
    if time.casefold() == "yesterday":
        time = str(datetime.fromtimestamp(context.now, context.preferences.tz).date() - timedelta(days=1))
    dated = time[-1:].isdigit()
    if dated and not spans_in(time):
        raise Refusal(f"“{time}” is not a date. Try /scorecard IND-AUS 19 Nov 2023.")
    with history_for(context) as lookups:
        spans = spans_in(time) if dated else [_EVER]
        found = [
            each for span in spans for each in _meetings(lookups, target, span, _OFFERED) if each.summary
        ]
        if found and (len(found) == 1 or not dated) and (match := lookups.match(found[0].match)):
            return _card(match)
    if not when:
        return None
    if not found:
        raise Refusal(f"I have no match on record for {target.label}" + f", {time}" * dated + ".")
    hint = ("These are the latest. Give a month or a day for others.",) * (len(found) >= _OFFERED)
    raise Refusal("Which match?", *hint, buttons=map(_button, found))


def _meetings(lookups: Lookups, target: Followable, span: tuple[date, date], limit: int) -> list[Meeting]:
    return lookups.meetings(
        tuple(each.id for each in target.teams),
        target.competition.id if target.competition else "",
        *span,
        limit,
    )


def _command(meeting: Meeting) -> str:
    return f"scorecard {match_topic(meeting.match)}"


def _button(meeting: Meeting) -> Button:
    sides = " v ".join(team.short for team in meeting.teams)
    return Button(fig.dotted(sides, fig.day(meeting.day)), _command(meeting))


def _card(match: PlayedMatch) -> Message:
    fixture = match.fixture
    body: list[Line] = [fig.dotted(fig.day(fixture.start), match.result.summary)]
    for innings in scorecard(match):
        if innings.at or innings.closure:
            body += ["", *innings_card(innings, fixture.format)]
    return Message(title(fixture), tuple(body))
