"""/score, /predict, /chart, /scorecard and /live."""

import asyncio

from msgspec.structs import replace

from bots.chat import Button, Command, Line, Message
from bots.commands.context import CommandContext, CommandDefinition, Refusal, rows
from bots.commands.history import past_scorecard
from bots.commands.match_lookup import match_button, meant_match, meant_matches, suggest_targets, view
from bots.commands.matches import matches
from bots.wording import figures as fig
from bots.wording.scorecard import innings_card
from bots.wording.state import brief, forecast_lines, score_message, similar_lines, title
from core.engine.state import MatchState
from core.identity.topics import match_topic

_SCORES_AT_ONCE = 6
_SIMILAR = 3


def _more(state: MatchState, *commands: str) -> tuple[tuple[Button, ...], ...]:
    topic = match_topic(state.fixture.id)
    return rows((Button(each.capitalize(), f"{each} {topic}") for each in commands), 3)


async def score(call: CommandContext) -> Message:
    meant = (await meant_matches(call))[:_SCORES_AT_ONCE]
    views = await asyncio.gather(*(view(call, each) for each in meant))
    if len(views) > 1:
        body = [line for state, _ in views for line in (title(state.fixture), brief(state), "")][:-1]
        notes = dict.fromkeys(note for each in views for note in each.notes)
        listed = (each for each in call.services.tracker.listed if each.fixture.id in meant)
        return Message(
            f"{len(views)} matches are on",
            (*body, *notes),
            rows(match_button(each, "score") for each in listed),
        )
    state = views[0].state
    message = score_message(state, call.now, call.preferences)
    further = ("scorecard", "chart") if state.finished else ("predict", "scorecard", "chart")
    return replace(
        message, body=(*message.body, *views[0].notes), buttons=_more(state, *further) if state.card else ()
    )


async def predict(call: CommandContext) -> Message:
    state, notes = await meant_match(call)
    if state.finished:
        return score_message(state, call.now, call.preferences)
    model = call.services.tracker.context(state).model
    if not (forecast := model.forecast(state.card)):
        raise Refusal(f"No forecast at this point: {brief(state)}")
    odds, *detail = forecast_lines(state, forecast)
    standing = brief(state) if state.card else title(state.fixture)
    similar = model.similar(state.card)[:_SIMILAR] if forecast.win not in (0, 1) else ()
    body = (standing, *detail, *similar_lines(similar), *notes)
    return Message(f"📈 {odds}", body, _more(state, "chart") if state.card else ())


async def chart(call: CommandContext) -> Message:
    state, notes = await meant_match(call)
    if not any(each.balls for each in state.card):
        raise Refusal(f"Nothing to draw yet: {fig.versus(state.fixture)} has not begun.")
    if not (picture := await asyncio.shield(call.services.charts.of(state))):
        raise Refusal("I could not draw that chart.")
    return Message(brief(state), (title(state.fixture), *notes), picture=picture)


async def scorecard(call: CommandContext) -> Message:
    if past := await past_scorecard(call):
        return past
    state, notes = await meant_match(call)
    begun = [each for each in state.card if each.at]
    if not begun:
        return score_message(state, call.now, call.preferences)
    body: list[Line] = [state.status.summary] if state.finished else []
    for innings in begun:
        body += ["", *innings_card(innings, state.fixture.format)]
    return Message(title(state.fixture), (*body, *notes))


async def live(call: CommandContext) -> Message:
    await call.require_admin()
    services = call.services
    cards = services.cards[call.place.platform]
    if call.argument.casefold() in {"off", "stop"}:
        closed = await cards.close(call.chat) if call.chat else 0
        return Message("The live card has stopped." if closed else "This chat has no live card.")
    await call.require_permission()
    state, _ = await meant_match(call)
    if state.finished:
        return score_message(state, call.now, call.preferences)
    pinned = await cards.open(services.store.chats.ensure(call.place), state)
    services.tracker.wake()
    note = () if pinned else ("I could not pin it: I need the permission to pin messages.",)
    return Message("That card will keep itself up to date. /live off stops it.", note, sound=False)


def _lookup(name: str, summary: str, *, lookup: bool = True) -> Command:
    return Command(name, summary, "match", "A team or pair; by default, what this chat follows", lookup)


COMMANDS = (
    CommandDefinition(
        Command("matches", "Live and coming matches", "of", "A team, a competition or live", lookup=True),
        matches,
        suggest_targets,
    ),
    CommandDefinition(_lookup("score", "The score now"), score, suggest_targets),
    CommandDefinition(
        _lookup("predict", "The likely total and each side's chance"), predict, suggest_targets
    ),
    CommandDefinition(
        _lookup("scorecard", "The full scorecard; add a date for a past match"), scorecard, suggest_targets
    ),
    CommandDefinition(_lookup("chart", "Runs and forecasts as a chart"), chart, suggest_targets),
    CommandDefinition(
        _lookup("live", "Pin a scorecard that updates itself", lookup=False), live, suggest_targets
    ),
)
