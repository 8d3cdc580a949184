"""/score, /predict, /chart, /scorecard and /live."""

import asyncio

from msgspec.structs import replace

from bots.chat import Button, Line, Message
from bots.commands.chart import chart
from bots.commands.context import CommandContext, CommandDefinition, Refusal, rows
from bots.commands.history.past_matches import past_result, past_scorecard
from bots.commands.match_lookup import match_button, meant_match, meant_matches, suggest_targets, view
from bots.commands.matches import matches
from bots.commands.qualifying import with_season
from bots.wording import lookups as words
from bots.wording.result import status_words
from bots.wording.scorecard import match_card
from bots.wording.state import brief, forecast_lines, score_message, similar_lines, title
from core.engine.state import MatchState
from core.identity.topics import match_topic

_SCORES_AT_ONCE = 6
_SIMILAR = 3


def lookup_buttons(state: MatchState, *commands: str) -> tuple[tuple[Button, ...], ...]:
    topic = match_topic(state.fixture.id)
    return rows((Button(words.lookup_label(each), f"{each} {topic}") for each in commands), 3)


async def score(context: CommandContext) -> Message:
    if past := await past_result(context):
        return past
    meant = (await meant_matches(context))[:_SCORES_AT_ONCE]
    views = await asyncio.gather(*(view(context, each) for each in meant))
    if len(views) > 1:
        body = [line for state, _ in views for line in (title(state.fixture), brief(state), "")][:-1]
        notes = dict.fromkeys(note for each in views for note in each.notes)
        listed = (each for each in context.services.tracker.listed if each.fixture.id in meant)
        return Message(
            words.matches_on(len(views)),
            (*body, *notes),
            rows(match_button(each, "score") for each in listed),
        )
    state = views[0].state
    message = score_message(state, context.now, context.preferences)
    further = ("scorecard", "chart") if state.finished else ("predict", "scorecard", "chart")
    return replace(
        message,
        body=(*message.body, *views[0].notes),
        buttons=lookup_buttons(state, *further) if state.card else (),
    )


async def predict(context: CommandContext) -> Message:
    state, notes = await meant_match(context)
    if state.finished:
        return score_message(state, context.now, context.preferences)
    model = context.services.tracker.context(state).model
    if not (forecast := model.forecast(state.card)):
        raise Refusal(words.no_forecast(brief(state)))
    odds, *detail = forecast_lines(state, forecast)
    standing = brief(state) if state.card else title(state.fixture)
    similar = model.similar(state.card)[:_SIMILAR] if forecast.win not in (0, 1) else ()
    body = (standing, *detail, *similar_lines(similar), *notes)
    return Message(f"📈 {odds}", body, lookup_buttons(state, "chart") if state.card else ())


async def scorecard(context: CommandContext) -> Message:
    if isinstance(past := await past_scorecard(context), Message):
        return past
    state, notes = await (view(context, past) if past else meant_match(context))
    if not any(each.at for each in state.card):
        return score_message(state, context.now, context.preferences)
    body: list[Line] = [status_words(state.status)] if state.finished else []
    body += match_card(state.fixture, state.lineups, state.card, finished=state.finished)
    return Message(title(state.fixture), (*body, *notes))


async def live(context: CommandContext) -> Message:
    await context.require_admin()
    services = context.services
    cards = services.cards[context.place.platform]
    if context.argument.casefold() in {"off", "stop"}:
        closed = await cards.close(context.chat) if context.chat else 0
        return Message(words.card_closed(had_one=bool(closed)))
    await context.require_permission()
    state, _ = await meant_match(context)
    if state.finished:
        return score_message(state, context.now, context.preferences)
    pinned = await cards.open(services.store.chats.ensure(context.place), state)
    services.tracker.wake(lambda fixture, _: fixture.id == state.fixture.id)
    note = () if pinned else (words.card_not_pinned(),)
    return Message(words.card_opened(), note, sound=False)


COMMANDS = (
    CommandDefinition(words.MATCHES, matches, suggest_targets),
    CommandDefinition(words.SCORE, score, suggest_targets),
    CommandDefinition(words.PREDICT, with_season(predict), suggest_targets),
    CommandDefinition(words.SCORECARD, scorecard, suggest_targets),
    CommandDefinition(words.CHART, chart, suggest_targets),
    CommandDefinition(words.LIVE, live, suggest_targets),
)
