"""/scorecard of a past match, and who won."""

from dataclasses import replace
from datetime import date
from typing import NamedTuple

from bots.chat import Button, Line, Message
from bots.commands.asking import OF_A_MATCH, Asked, sources_for
from bots.commands.context import CommandContext, Refusal, rows
from bots.commands.history.access import delay_note, history_for
from bots.commands.history.rivalries import head_to_head
from bots.commands.history.slicing import nothing_on_record, settle
from bots.commands.loading import require_whole_history
from bots.commands.match_lookup import in_phase, listed_if_possible
from bots.commands.seasons import hidden_from
from bots.questions.periods import PeriodKind, one_day
from bots.questions.question import Cue, Part, StageFilter
from bots.questions.understood import Understood
from bots.wording import figures as fig
from bots.wording import history as words
from bots.wording import replies
from bots.wording.names import short_name
from bots.wording.questions import described
from bots.wording.result import status_words
from bots.wording.scorecard import match_card
from core.cricket.match import Format, Phase, Update
from core.cricket.played import PlayedMatch
from core.identity.scopes import ScopeKind, international, parts_of, scopes_of
from core.identity.stages import FINAL
from core.identity.topics import match_topic, rivals_for
from storage.bot.chats import MATCH
from storage.history.lookups import Lookups, Meeting
from storage.history.match_rows import scorecard

_OFFERED, _CONSIDERED, _OTHERS = 10, 60, 4
_PARTS = (*OF_A_MATCH, Part.SCOPE, Part.LATEST)


class _Found(NamedTuple):
    """The finished matches that a question means, the latest first."""

    understood: Understood
    meetings: list[Meeting]


def is_about_the_past(asked: Asked) -> bool:
    period = asked.question.period
    return bool(asked.question.latest or (period and period.last < asked.today))


class PastMatch(NamedTuple):
    """A finished match from the history, with buttons for the cards of others that may have been meant."""

    match: PlayedMatch
    others: list[Button]


async def past_scorecard(context: CommandContext) -> Message | str | None:
    """As `past_match`, with the match as its card."""
    found = await past_match(context)
    return _card(*found) if isinstance(found, PastMatch) else found


async def past_match(context: CommandContext) -> PastMatch | str | None:
    """The match; or the id of a listed match that is meant; or None, for the match list to settle it."""
    typed = context.argument
    if typed.startswith(MATCH) or (typed.isdecimal() and len(typed) != len("2024")):
        return await _by_id(context, typed.removeprefix(MATCH))
    asked = Asked(context, sources_for(context))
    question = asked.question
    if (
        not question.typed
        or question.has(Part.LIVE, Part.NEXT)
        or (question.players and not is_about_the_past(asked))
    ):
        return None
    _refuse_what_cannot_be_answered(asked)
    listed = await listed_if_possible(context) or []
    async with history_for(context) as lookups:
        understood, meetings = _find(asked, lookups, listed)
        on_now = [each for each in listed if understood.fits(each.fixture, context.preferences.tz)]
        today = understood.period == one_day(asked.today)
        if on_now and not is_about_the_past(asked) and (not meetings or today or not understood.period):
            return None
        if not meetings:
            require_whole_history(context)
            raise nothing_on_record(understood)
        chosen, others = _chosen(understood, meetings, context.request.command)
        match = lookups.match(chosen.match)
    if not match or match.result.phase is not Phase.OVER:
        return chosen.match  # nobody followed it, so only the feed has its balls
    return PastMatch(match, [*asked.rivals, *map(_button, others)])


async def _by_id(context: CommandContext, key: str) -> PastMatch | None:
    unfinished = (each for each in context.services.tracker.listed if each.status.phase is not Phase.OVER)
    if any(each.fixture.id == key for each in unfinished):
        return None
    async with history_for(context) as lookups:
        match = lookups.match(key)
    if not match and context.services.history.loading():
        listed = await listed_if_possible(context) or []
        if all(each.fixture.id != key for each in listed):
            require_whole_history(context)
    return PastMatch(match, []) if match and match.result.phase is Phase.OVER else None


def _chosen(understood: Understood, meetings: list[Meeting], command: str) -> tuple[Meeting, list[Meeting]]:
    """The one to show and others to offer. If the words leave it open, buttons ask."""
    latest = understood.latest
    if len(meetings) == 1 or (latest.how_many == 1 if latest else not understood.period):
        return meetings[0], meetings[1 : _OTHERS + 1] if understood.stage or understood.place else []
    big = [each for each in meetings if _weight(each) == 0]
    big = [each for each in big if each.scope == international(Format.MULTI_DAY, False)] or big
    if understood.place and not understood.team and 0 < len(big) <= 2:  # "Gabba 2021" is a Test there
        return big[-1], [each for each in sorted(meetings, key=_weight) if each != big[-1]][:_OTHERS]
    offered = meetings[: latest.how_many] if latest else sorted(meetings, key=_weight)
    hint = [words.only_the_latest()] if len(offered) > _OFFERED else []
    raise Refusal(
        fig.dotted(replies.which_match(), described(understood)),
        *hint,
        buttons=(_button(each, command) for each in offered[:_OFFERED]),
    )


async def past_result(context: CommandContext) -> Message | None:
    """None unless the argument asks about matches that are over."""
    if not context.argument or context.argument.startswith(MATCH):
        return None
    asked = Asked(context, sources_for(context))
    if is_about_the_past(asked):
        return await results(context, asked)
    if Cue.RESULT not in asked.question.cues or asked.question.players:
        return None
    # "Did India win?" of a match that is still on is answered by its score.
    live = in_phase(await listed_if_possible(context) or [], Phase.LIVE)
    return None if not asked.question.period and asked.fits_any(live) else await results(context, asked)


async def results(context: CommandContext, asked: Asked) -> Message:
    """Who won, in as many matches as the words mean."""
    _refuse_what_cannot_be_answered(asked)
    listed, question = await listed_if_possible(context) or [], asked.question
    period = question.period
    of_a_season = not period or period.span not in (PeriodKind.DAYS, PeriodKind.MONTH)
    one_match = Cue.MATCH in question.cues or question.has(Part.STAGE, Part.NUMBER, Part.PLACE)
    async with history_for(context) as lookups:
        if asked.competitions and of_a_season and not one_match and "results" not in question.text:
            require_whole_history(context)
            if rivals_for(asked.competitions[0]):  # a trophy has no final
                return head_to_head(asked, lookups, needs_two=True)
            if not question.sides and (period or question.latest):
                question.stage, question.latest = StageFilter((FINAL,)), None
        understood, meetings = _find(asked, lookups, listed)
    if not meetings:
        require_whole_history(context)
        raise nothing_on_record(understood)
    particular = question.has(Part.SIDES, Part.COMPETITION, Part.STAGE) and Cue.MATCHES not in question.cues
    count = understood.latest.how_many if understood.latest else 1 if particular and not period else _OFFERED
    if count > 1:
        require_whole_history(context)
    shown = (sorted(meetings, key=_weight) if period else meetings)[: min(count, _OFFERED)]
    more = (
        [words.only_the_latest()] if period and len(meetings) > len(shown) and not understood.latest else []
    )
    return Message(
        words.results_headline(described(understood), shown),
        (*words.result_lines(shown), *more, *delay_note(context)),
        rows([*asked.rivals, *map(_button, shown)]),
    )


def _refuse_what_cannot_be_answered(asked: Asked) -> None:
    if is_about_the_past(asked):
        require_whole_history(asked.context)
    asked.only(*_PARTS, example=words.scorecard_example())


def _find(asked: Asked, lookups: Lookups, listed: list[Update]) -> _Found:
    understood, context = settle(asked, lookups, any_day=True), asked.context
    period = understood.period
    any_day = bool(period and period.span in (PeriodKind.DAYS, PeriodKind.MONTH))
    readings = [
        understood,
        *([replace(understood, period=one_day(period.or_day))] if period and period.or_day else []),
    ]
    found = {
        each.match: each
        for it in (readings if context.services.history.is_whole() else ())  # or else only listed matches
        for each in lookups.meetings(it.slice(any_day=any_day), _CONSIDERED)
    }
    if understood.women is None and (understood.stage or understood.place or understood.kind) and not any_day:
        found = {key: each for key, each in found.items() if not each.teams[0].id.endswith("-women")} or found
    found = {key: each for key, each in found.items() if each.status.phase is Phase.OVER}
    hidden = hidden_from(context, listed)
    for each in in_phase(listed, Phase.OVER):
        if each.fixture.id not in hidden and understood.fits(each.fixture, context.preferences.tz):
            found.setdefault(each.fixture.id, _meeting(each))
    return _Found(understood, sorted(found.values(), key=lambda each: (each.day, each.start), reverse=True))


def _meeting(listed: Update) -> Meeting:
    fixture = listed.fixture
    day: date = fixture.days[0]
    return Meeting(
        day=day,
        start=fixture.start.isoformat(),
        match=fixture.id,
        teams=fixture.teams,
        scope=scopes_of(fixture)[0],
        status=listed.status,
    )


def _weight(meeting: Meeting) -> int:
    """Men's internationals first, then women's, then well-known competitions."""
    parts = parts_of(meeting.scope.id)
    if parts and parts.kind is ScopeKind.INTERNATIONAL:
        return parts.women
    return 2 if parts and parts.kind is ScopeKind.COMPETITION else 3


def _button(meeting: Meeting, command: str = "scorecard") -> Button:
    sides = fig.against(*map(short_name, meeting.teams))
    return Button(fig.dotted(sides, fig.day(meeting.day)), f"{command} {match_topic(meeting.match)}")


def _card(match: PlayedMatch, buttons: list[Button]) -> Message:
    fixture = match.fixture
    body: list[Line] = [fig.dotted(fig.day(fixture.start), status_words(match.result))]
    body += match_card(fixture, match.lineups, scorecard(match), finished=match.result.phase is Phase.OVER)
    return Message(words.card_headline(match), tuple(body), rows(buttons))
