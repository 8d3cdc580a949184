"""`wicketbot replay`: every alert that finished matches raise, as a chat with default settings gets them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec

from bots.delivery.compose import ball_lines
from bots.wording.events import by_ball, describe
from core.context import ContextSource
from core.engine import step
from core.events import Event, Kind
from core.match import Fixture, Update
from core.state import MatchState
from storage.alerts import Content, wants
from storage.preferences import Preferences

_DEFAULTS = Preferences()


class Told(NamedTuple):
    fixture: Fixture
    event: Event
    content: Content


def alerts_by_ball(updates: Iterable[Update], contexts: ContextSource) -> Iterator[list[Told]]:
    state: MatchState | None = None
    known, context = None, None
    for update in updates:
        earlier = state or MatchState(update.fixture)
        news = (update.lineups or earlier.lineups, update.toss or earlier.toss)
        if not context or news != known:
            known, context = news, contexts(update.fixture, *news)
        state, events = step(context, earlier, update)
        for ball in by_ball([each for each in events if each.fact.kind is not Kind.ARRIVAL]):
            worded = (Told(update.fixture, each, describe(each, update.fixture)) for each in ball)
            told = sorted(
                (each for each in worded if wants(_DEFAULTS, each.content)), key=lambda e: e.content.rank
            )
            if told:
                yield [told[0], *(each for each in told[1:] if each.content.joined)]


def as_text(ball: list[Told]) -> str:
    return "\n".join(ball_lines([each.content for each in ball])) + "\n\n"


def as_json(ball: list[Told]) -> str:
    return "".join(msgspec.json.encode(_record(each)).decode() + "\n" for each in ball)


def _record(told: Told) -> dict[str, object]:
    event, fact = told.event, told.event.fact
    record = {
        "match": told.fixture.id,
        "key": event.key,
        "revision": event.revision,
        "change": event.change,
        "kind": fact.kind,
        "text": "\n".join(told.content.lines),
        "innings": event.score.innings if event.score else None,
        "player": fact.players[0].name if fact.players else None,
        "value": fact.value,
    }
    return {name: value for name, value in record.items() if value is not None}
