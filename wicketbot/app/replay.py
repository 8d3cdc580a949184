"""`wicketbot replay`: every alert that finished matches raise, as a chat with default settings gets them."""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import msgspec

from bots.delivery.compose import ball_lines
from bots.wording.alerts import usual_score_overs
from bots.wording.events import by_ball, describe
from bots.wording.figures import without_controls
from core.batches import in_batches
from core.cricket.forecast import Forecast, MatchModel
from core.cricket.match import Fixture, Format, Player, Update
from core.cricket.played import updates
from core.cricket.scorecard import Scorecard
from core.cricket.scoring import record_ball
from core.engine.context import ContextSource, MatchContext
from core.engine.events import Event
from core.engine.facts.overs import OverScore
from core.engine.facts.play import Arrival
from core.engine.state import MatchState
from core.engine.step import step
from core.engine.terms import on_current_terms
from core.errors import MatchFileError
from core.feeds.recording import is_recording, recorded_updates
from core.identity.short_names import NameOf
from core.importers.cricsheet.files import MatchFile, find_matches
from core.importers.cricsheet.reader import read_match
from core.tracker.context_cache import ContextCache
from storage.bot.alerts import Content
from wicketbot.app.knowledge import Knowledge

# The engine gives the same alerts however the balls are batched, and this many at a time is quickest.
_BALLS_A_STEP = 60
_knowledge = cache(Knowledge)  # once in each process


class WordedEvent(NamedTuple):
    """An event with its match, its words and, where there is one, the forecast at its ball."""

    fixture: Fixture
    event: Event
    content: Content
    forecast: Forecast | None


Source = MatchFile | Path | MatchFileError  # a path is a recording


def replayed(paths: list[Path], home: Path, *, json: bool) -> Iterator[str | MatchFileError]:
    """Each match's alerts in turn, or why it cannot be read."""
    sources = (each for path in paths for each in ([path] if is_recording(path) else find_matches([path])))
    for batch in in_batches(partial(_replay_batch, home, json), sources):
        yield from batch


def _replay_batch(home: Path, json: bool, sources: list[Source]) -> list[str | MatchFileError]:
    render = as_json if json else as_text

    def replay_one(source: Source) -> str | MatchFileError:
        try:
            if isinstance(source, MatchFile):
                match = read_match(source, _name_of(home))
                play, match_type = updates(match, _BALLS_A_STEP), match.match_type
            elif isinstance(source, Path):
                play, match_type = recorded_updates(source), ""
            else:
                return source
            contexts = partial(_knowledge(home).context, match_type=match_type)
            return "".join(map(render, alerts_by_ball(play, contexts, forecast_all=json)))
        except MatchFileError as error:
            return error

    return [replay_one(each) for each in sources]


@cache
def _name_of(home: Path) -> NameOf:
    return cache(_knowledge(home).people.name_of)


def _as_the_source_spells(player: Player) -> str:
    """A Cricsheet player, whose id has no feed's prefix, is given the fans' name as the file is read."""
    return player.name if ":" in player.id else player.card_name or player.name


def _is_heard(event: Event, fixture: Fixture) -> bool:
    """Leaves out, before they are worded, the many events that default settings never select."""
    if isinstance(event.fact, OverScore):
        return event.fact.last_session or event.fact.over % usual_score_overs(fixture.format) == 0
    return not isinstance(event.fact, Arrival)


class _Remembering:
    """A model that keeps the forecasts that the engine asks of it, so that none is made a second time."""

    def __init__(self, model: MatchModel) -> None:
        self._model, self.similar = model, model.similar
        self._made: dict[int, tuple[Scorecard, Forecast | None]] = {}  # by the card's last ball

    def forecast(self, card: Scorecard, *, brief: bool = False) -> Forecast | None:
        at = card[-1].at if card else 0
        if not (brief and at in self._made and self._made[at][0] == card):
            self._made[at] = card, self._model.forecast(card, brief=brief)
        return self._made[at][1]


def alerts_by_ball(
    play: Iterable[Update], contexts: ContextSource, *, forecast_all: bool = False
) -> Iterator[list[WordedEvent]]:
    """With `forecast_all`, an alert that tells no forecast, such as a wicket, is given that of its ball."""
    state: MatchState | None = None
    cached = ContextCache(contexts)
    for update in play:
        earlier, fixture = state or MatchState(fixture=update.fixture), update.fixture
        context = cached(fixture, update.lineups or earlier.lineups, update.toss or earlier.toss)
        context = MatchContext(_Remembering(context.model), context.book)
        state, events = step(context, earlier, update)
        heard = [each for each in events if _is_heard(each, fixture)]
        untold = [each.at for each in heard if forecast_all and each.score and not _told(each)]
        cards = _cards_by_ball(earlier, update, max(untold)) if untold else {}
        for ball in by_ball(heard):
            worded = (
                WordedEvent(fixture, each, describe(each, fixture), _forecast(each, context.model, cards))
                for each in ball
            )
            lead, *rest = sorted(worded, key=lambda each: each.content.rank)
            yield [lead, *(each for each in rest if each.content.joined)]


def _cards_by_ball(state: MatchState, update: Update, last: int) -> dict[int, Scorecard]:
    """The card before the update's balls and after each of them up to the `last`, by sequence number."""
    window, balls = state.window.rewind(update.deliveries)
    card = window.card
    cards = {window.last: state.card}
    for ball in takewhile(lambda each: each.sequence <= last, balls):
        card = record_ball(card, on_current_terms(ball, state.card), update.fixture.format)
        cards[ball.sequence] = card
    return cards


def _forecast(event: Event, model: MatchModel, cards: dict[int, Scorecard]) -> Forecast | None:
    """For the side whose score the event gives. The toss has a forecast too, but no batting side yet."""
    if not event.score:
        return None
    card = cards.get(event.at)
    of_its_innings = card and card[-1].number == event.score.innings
    return _told(event) or (model.forecast(card, brief=True) if card and of_its_innings else None)


def _told(event: Event) -> Forecast | None:
    return getattr(event.fact, "forecast", None)


def as_text(ball: list[WordedEvent]) -> str:
    return without_controls("\n".join(ball_lines([each.content for each in ball]))) + "\n\n"


def as_json(ball: list[WordedEvent]) -> str:
    return "".join(msgspec.json.encode(_record(each)).decode() + "\n" for each in ball)


def _record(worded: WordedEvent) -> dict[str, object]:
    event, fact = worded.event, worded.event.fact
    record = {
        "match": worded.fixture.id,
        "key": event.key,
        "revision": event.revision,
        "change": event.change,
        "kind": fact.kind,
        "text": "\n".join(worded.content.lines),
        "innings": event.score.innings if event.score else None,
        "player": _as_the_source_spells(fact.players[0]) if fact.players else None,
        "value": fact.value,
    }
    if forecast := worded.forecast:
        record["win"] = round(forecast.win, 4)
        record["draw"] = round(forecast.draw, 4) if worded.fixture.format is Format.MULTI_DAY else None
    return {name: value for name, value in record.items() if value is not None}
