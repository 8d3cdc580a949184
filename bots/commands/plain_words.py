"""Answering a message that is no command. It only ever looks things up: a guess changes nothing."""

import re
from contextlib import suppress
from dataclasses import replace

from bots.chat import Button, Message
from bots.commands import history, lookups, story, table, trending
from bots.commands.asking import Asked, is_a_known_player, sources_for
from bots.commands.context import CommandContext, Refusal
from bots.commands.either_day import both_days
from bots.commands.history.past_matches import is_about_the_past, results
from bots.commands.language import language_named
from bots.commands.loading import loading_note
from bots.commands.match_lookup import listed_for, listed_if_possible, listed_matches
from bots.questions.question import Cue, Part, Preposition
from bots.wording import questions as words
from bots.wording import replies
from core.cricket.match import Phase
from core.identity.topics import rivals_for

_LOOKUPS = {
    each.command.name: each.run
    for each in (*lookups.COMMANDS, *story.COMMANDS, *table.COMMANDS, *history.COMMANDS, *trending.COMMANDS)
    if each.command.lookup
}
# What a cue asks for, the most telling first.
_ASKS_FOR = {
    Cue.TABLE: "table",
    Cue.SCORECARD: "scorecard",
    Cue.PREDICT: "predict",
    Cue.CHART: "chart",
    Cue.XI: "xi",
}
_RESULTS = "results"
_CHANGE = re.compile(r"(?<= )(?:un)?follow\b")


async def answer(context: CommandContext) -> Message | None:
    """None if it is no question about cricket, or may be a command without its slash."""
    past, to_come = both_days(context.argument)
    context = replace(context, request=replace(context.request, argument=past))
    asked = Asked(context, sources_for(context))
    question = asked.question
    strays = [each for each in question.players if not is_a_known_player(each)]
    about_figures = question.measure or Cue.STATS in question.cues
    if change := _CHANGE.search(question.text):  # offered, and never done unasked
        raise _offer(question.text[change.start() :])
    if question.unknown or (strays and not about_figures):
        if language := language_named(context.argument):
            raise _offer(f"language {language}")
        first = question.text.partition(" ")[0]
        if first in (*question.unknown, *(each.typed for each in strays if not _is_a_misspelt_star(asked))):
            return None
        if question.unknown or not _is_a_misspelt_star(asked):
            unknown = question.unknown or [each.typed for each in strays]
            raise Refusal(
                words.not_understood(unknown, context.argument),
                words.plain_examples(),
                *loading_note(context),
            )
    if not (command := await _command(asked)):
        return None
    if command == _RESULTS and past != to_come:
        raise Refusal(words.which_day(), buttons=words.day_buttons(f"matches {past}", f"matches {to_come}"))
    names_only = command == "trending" or (command == "score" and question.players and question.measure)
    request = replace(
        context.request,
        command="matches" if command == _RESULTS else command,
        argument=_names(asked) if names_only else context.argument,
    )
    asked.context = context = replace(context, request=request)
    return await (results(context, asked) if command == _RESULTS else _LOOKUPS[command](context))


def _offer(command: str) -> Refusal:
    return Refusal(replies.did_you_mean(command), buttons=[Button(f"/{command}", command)])


def _names(asked: Asked) -> str:
    typed = [each.typed for each in asked.question.sides] + [each.typed for each in asked.question.players]
    return " ".join(typed)


def _is_a_misspelt_star(asked: Asked) -> bool:
    """Among other words of a question. Alone, it is as likely a misspelt command."""
    question = asked.question
    return len(question.typed) > 1 and all(
        it.found.sure and it.found.people[0].well_known for it in question.players
    )


async def _command(asked: Asked) -> str | None:
    question, cues = asked.question, asked.question.cues
    if command := next((command for cue, command in _ASKS_FOR.items() if cue in cues), None):
        return command
    if Cue.NEWS in cues:
        return "trending"
    if question.next or (Cue.WHEN in cues and not is_about_the_past(asked) and not question.measure):
        return "matches"
    if question.players:
        return await _about_a_player(asked)
    if question.has(Part.MEASURE, Part.COUNT) or Cue.TOP in cues:
        return "top"
    counts_wins = Cue.RESULT in cues and "how many" in question.text
    if len(question.sides) == 2 and (counts_wins or cues.keys() & {Cue.RECORDS, Cue.STATS, Cue.COMPARE}):
        return "h2h"
    if counts_wins and Cue.MATCHES not in cues and question.competition:  # titles, which are not counted
        raise Refusal(words.cannot_use("how many"), words.plain_examples())
    if Cue.HEAD_TO_HEAD in cues or counts_wins:
        return "stats" if len(question.sides) == 1 and not question.host else "h2h"
    if Cue.RECORDS in cues or Cue.STATS in cues:
        return "records" if Cue.RECORDS in cues else "stats"
    return await _about_matches(asked)


async def _about_a_player(asked: Asked) -> str:
    question = asked.question
    # "Is Kohli batting?"
    now = question.live or (
        question.text.startswith("is ") and len(question.typed) == 1 and Cue.TOP not in question.cues
    )
    now = now or bool(question.period and question.period.first == asked.today)
    linked = any(each.link in (Preposition.VERSUS, Preposition.AND) for each in question.players)
    if not linked and (now or (Cue.SCORE in question.cues and len(question.typed) == 1)):
        with suppress(Refusal):  # one who is in no listed match has a career all the same
            listed = await listed_matches(asked.context)
            if question.measure:  # "Kohli's runs today" are on the card before they are in the history
                asked = Asked(asked.context, sources_for(asked.context), _names(asked))
                found = (await listed_for(asked, listed))[1]
                now = any(each.status.phase is Phase.LIVE for each in found)
                return "score" if now else "stats"
            if (await listed_for(asked, listed))[1] or now:
                return "score"
    return "stats"


async def _about_matches(asked: Asked) -> str | None:
    question, cues, period = asked.question, asked.question.cues, asked.question.period
    if is_about_the_past(asked):
        one_match = question.has(Part.STAGE, Part.NUMBER, Part.PLACE) or Cue.SCORE in cues
        if Cue.RESULT not in cues and one_match:
            return "scorecard"
        rivalry = len(question.sides) == 2 or any(map(rivals_for, asked.competitions))
        long_ago = period and (period.last - period.first).days > 31
        if Cue.RESULT not in cues and long_ago and (rivalry or question.competition):
            return "h2h" if rivalry else "records"
        return _RESULTS
    if Cue.RESULT in cues or Cue.SCORE in cues:
        return "score"
    if Cue.MATCHES in cues or (period and period.first > asked.today):
        return "matches"
    if question.sides or question.has(Part.STAGE, Part.NUMBER):
        if period or question.live or asked.fits_any(await listed_if_possible(asked.context) or []):
            return "score"
        if question.has(Part.STAGE, Part.NUMBER):
            return "scorecard"
        return "h2h" if len(question.sides) == 2 else _RESULTS
    return "matches" if question.typed or Cue.MATCH in cues else None
