"""/summary and /xi."""

from collections.abc import Sequence

from msgspec.structs import replace

from bots.chat import Message
from bots.commands.context import CommandContext, CommandDefinition, Refusal
from bots.commands.history.access import history_for
from bots.commands.history.past_matches import past_match
from bots.commands.loading import loading_note
from bots.commands.lookups import lookup_buttons
from bots.commands.match_lookup import View, meant_match, suggest_targets, view
from bots.wording import figures as fig
from bots.wording import story as words
from bots.wording.result import match_over, status_words
from bots.wording.state import brief, forecast_lines, score_message, title
from core.cricket.scorecard import named_sides, names_of
from core.engine.state import MatchState
from core.engine.swings import turning_point
from storage.history.match_rows import scorecard
from storage.history.previews import changes, preview


async def _meant(context: CommandContext) -> View:
    """A listed match or one from the history, as the chat's delay allows."""
    past = await past_match(context)
    if not past or isinstance(past, str):
        return await (view(context, past) if past else meant_match(context))
    match = past.match
    saved = context.services.store.states.as_of(match.fixture.id, context.now - context.preferences.delay)
    if saved and saved.state.finished:  # only a match that was followed has its chances
        return View(saved.state, ())
    state = MatchState(
        fixture=match.fixture,
        status=match.result,
        toss=match.toss,
        lineups=match.lineups,
        card=scorecard(match),
        finished=True,
    )
    return View(state, (fig.day(match.fixture.days[0]),))


async def summary(context: CommandContext) -> Message:
    state, notes = await _meant(context)
    fixture, status = state.fixture, state.status
    if not any(each.at for each in state.card):
        message = score_message(state, context.now, context.preferences)
        ahead = () if state.finished else await _preview(context, state)
        return replace(message, body=(*message.body, *ahead, *notes))
    if state.finished:
        headline = status_words(status) or match_over()
        swing = turning_point(state, status.winner) if status.winner else None
        closing = words.award_line(status.players_of_match)
    else:
        headline, swing = brief(state), turning_point(state, *fixture.teams)
        forecast = context.services.tracker.context(state).model.forecast(state.card)
        closing = fig.dotted(*forecast_lines(state, forecast)[:2]) if forecast else ""
    body = fig.lines(
        fig.toss_words(state.toss) if state.toss else "",
        *words.innings_lines(fixture, state.card),
        words.swing_line(swing, fixture.format, finished=state.finished),
        closing,
        title(fixture),
        *notes,
    )
    return Message(headline, body, lookup_buttons(state, "scorecard", *["chart"] * bool(state.chances)))


async def _preview(context: CommandContext, state: MatchState) -> Sequence[str]:
    async with history_for(context) as lookups:
        if _history_applies(context, state):
            return words.preview_lines(state.fixture, preview(lookups, state.fixture))
    return loading_note(context)


def _history_applies(context: CommandContext, state: MatchState) -> bool:
    return state.fixture.format_known and context.services.history.is_whole()


async def xi(context: CommandContext) -> Message:
    state, notes = await _meant(context)
    fixture, sides = state.fixture, named_sides(state.lineups)
    if not sides:
        raise Refusal(words.sides_not_named(fixture, tossed=bool(state.toss or state.card or state.finished)))
    async with history_for(context) as lookups:
        applies = _history_applies(context, state)
        changed = list(changes(lookups, context.services.people, fixture, sides)) if applies else []
    body = fig.lines(
        fig.toss_words(state.toss) if state.toss else "",
        *words.side_lines(fixture, names_of(sides)),
        *(words.side_not_named(team) for team in fixture.teams if team.id not in sides),
        *words.change_lines(changed),
        *loading_note(context),
        *notes,
    )
    return Message(title(fixture), body)


COMMANDS = (
    CommandDefinition(words.SUMMARY, summary, suggest_targets),
    CommandDefinition(words.XI, xi, suggest_targets),
)
