"""Working out which match a lookup means, and what a chat may see of it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from bots.chat import Button
from bots.commands.asking import OF_A_MATCH, Asked, sources_for
from bots.commands.context import CommandContext, Refusal, Services, Suggestions
from bots.questions import MAX_TYPED, Followable, complete, resolve
from bots.questions.question import Part
from bots.questions.understood import Understood
from bots.wording import figures as fig
from bots.wording import lookups as words
from bots.wording import replies
from bots.wording.names import match_title
from bots.wording.players import label as player_label
from bots.wording.questions import described
from bots.wording.scopes import subject_label
from core.cricket.match import Fixture, Phase, Update
from core.engine.state import MatchState
from core.errors import FeedError
from core.identity.players import Person
from core.identity.topics import match_topic, topics_of
from storage.bot.chats import MATCH, PLAYER
from storage.bot.place import Place

_PHASES = (Phase.LIVE, Phase.COMING, Phase.OVER)
# For this long after its last day began, a finished match is more wanted than the next one.
_RECENT = 18 * 3600
_RESERVE_DAY = 24 * 3600
_OLD_LOOKUP = 300  # seconds beyond the delay, after which a score says how old it is


class View(NamedTuple):
    """A match as one chat may see it."""

    state: MatchState
    notes: tuple[str, ...]  # on why it is not up to the minute


def as_seen(context: CommandContext, matches: Sequence[Update]) -> list[Update]:
    """A match is in play until the chat's delay has passed, since even the news that it is over spoils it."""
    return context.services.tournaments.spoilers.as_seen(matches, context.preferences.delay)


async def listed_matches(context: CommandContext) -> list[Update]:
    """Live matches first, internationals first among them, then the coming by start, then the finished."""
    try:
        listed = await context.services.tracker.matches()
    except FeedError:
        raise Refusal(words.feed_down()) from None

    def order(each: Update) -> tuple[int, bool, float]:
        phase, start = each.status.phase, each.fixture.start.timestamp()
        minor = phase is Phase.LIVE and not each.fixture.international
        return _PHASES.index(phase), minor, -start if phase is Phase.OVER else start

    return sorted(as_seen(context, listed), key=order)


def understand(
    services: Services, typed: str, listed: Sequence[Update]
) -> tuple[Followable | None, tuple[Followable, ...]]:
    """The meaning of the text, with related sides that are playing; or None, with what it might mean."""
    if len(typed) > MAX_TYPED:  # it can have grown on its way into English
        return None, ()
    found = resolve(typed, listed, services.store.states.known_teams())
    return found.chosen, found.others


def fitting(asked: Asked, listed: list[Update]) -> tuple[Understood, list[Update]]:
    """The listed matches that a question's sides, competition, days and the like mean."""
    question, zone = asked.question, asked.context.preferences.tz
    sides, competitions = asked.side_readings, asked.competitions
    teams = asked.playing(sides, " ".join(each.typed for each in question.sides)) if sides else ()
    competition = asked.playing(competitions, question.competition) if competitions else None
    understood = replace(asked.understood(teams, competition), latest=None)
    return understood, [each for each in listed if understood.fits(each.fixture, zone)]


async def listed_for(asked: Asked, listed: list[Update], *parts: Part) -> tuple[str, list[Update]]:
    """As `fitting`, for players too, with what was understood in words. `parts` are the caller's to use."""
    asked.only(*OF_A_MATCH, Part.PLAYERS, Part.LIVE, Part.NEXT, *parts, example=words.see_matches())
    understood, found = fitting(asked, listed)
    if asked.question.live:
        found = in_phase(found, Phase.LIVE) or ([] if Part.COUNT in parts else found)
    elif asked.question.next:
        found = in_phase(found, Phase.COMING)
    for person in asked.people:
        found = await _with_player(asked.context, found, person)
    return described(understood, *map(player_label, asked.people)), found


async def _with_player(context: CommandContext, listed: list[Update], person: Person) -> list[Update]:
    """Those that they are in and, until the sides are named, those of a side whose squad they are in."""
    theirs, named = (
        await followed_by(context, listed, [PLAYER + person.id]),
        await context.services.tracker.lineups(),
    )
    squad = context.services.people.squad
    return [
        each
        for each in listed
        if each in theirs
        or (not named.get(each.fixture.id) and any(person.id in squad(team) for team in each.fixture.teams))
    ]


async def listed_if_possible(context: CommandContext) -> list[Update] | None:
    try:
        return await listed_matches(context)
    except Refusal:
        return None


def on_topics(listed: list[Update], topics: Iterable[str]) -> list[Update]:
    wanted = set(topics)
    return [each for each in listed if not wanted.isdisjoint(topics_of(each.fixture))]


async def followed_by(context: CommandContext, listed: list[Update], topics: list[str]) -> list[Update]:
    """As `on_topics`, with the matches that a followed player is in."""
    services = context.services
    lineups = await services.tracker.lineups() if any(each.startswith(PLAYER) for each in topics) else {}
    is_on_topic = services.outbox.match_filter(topics)
    return [each for each in listed if is_on_topic(each.fixture, lineups.get(each.fixture.id, {}))]


def in_phase(listed: list[Update], phase: Phase) -> list[Update]:
    return [each for each in listed if each.status.phase is phase]


def match_button(listed: Update, command: str) -> Button:
    label = fig.dotted(fig.short_versus(listed.fixture), match_title(listed.fixture))
    return Button(label, f"{command} {match_topic(listed.fixture.id)}")


async def meant_matches(context: CommandContext, command: str = "") -> list[str]:
    """The ids of the matches that the argument names or, with none, that the chat follows. Never empty."""
    typed, command = context.argument, command or context.request.command
    if typed.startswith(MATCH):
        return [typed.removeprefix(MATCH)]
    listed = await listed_matches(context)
    asked = Asked(context, sources_for(context, ahead=True)) if typed else None
    if asked and (asked.question.unknown or set(asked.question.typed) - {Part.LIVE}):
        what, found = await listed_for(asked, listed)
        if not found:
            raise Refusal(*words.none_listed_for(what))
    else:
        live = in_phase(listed, Phase.LIVE)
        found = await followed_by(context, listed, [each.topic for each in context.follows])
        found = found or (live if len(live) == 1 else [])
        if not found:
            offered = live or in_phase(listed, Phase.COMING)
            question = replies.which_match() if offered else words.none_listed()
            raise Refusal(question, buttons=(match_button(each, command) for each in offered))
    return [each.fixture.id for each in in_phase(found, Phase.LIVE) or [nearest(found, context.now)]]


def nearest(found: list[Update], now: float) -> Update:
    """A match that has just ended, or else the next one."""
    last = max(in_phase(found, Phase.OVER), key=lambda each: _last_day_began(each.fixture), default=None)
    # A feed need not say that a match ran into its reserve day, so allow for one unless the next is near.
    soon = found[0].status.phase is Phase.COMING and found[0].fixture.start.timestamp() - now < _RECENT
    recent = _RECENT + _RESERVE_DAY * (not soon)
    return last if last and now - _last_day_began(last.fixture) < recent else found[0]


def _last_day_began(fixture: Fixture) -> float:
    return (fixture.start + timedelta(days=len(fixture.days) - 1)).timestamp()


async def meant_match(context: CommandContext, command: str = "") -> View:
    """If it must ask which, its buttons run `command`, or else the one that was typed."""
    command = command or context.request.command
    matches = await meant_matches(context, command)
    if len(matches) > 1:
        listed = (each for each in context.services.tracker.listed if each.fixture.id in matches)
        raise Refusal(replies.which_match(), buttons=(match_button(each, command) for each in listed))
    return await view(context, matches[0])


async def view(context: CommandContext, match: str) -> View:
    """The match as this chat may see it: as it stood `delay` ago."""
    tracker, delay = context.services.tracker, context.preferences.delay
    state = await tracker.look(match)
    if not state:
        raise Refusal(words.cannot_see_match(feed_failing=tracker.failing))
    named = context.services.tournaments.spoilers.as_named(Update(state.fixture, state.status), delay)
    if not named:
        raise Refusal(words.too_soon_for_delay(delay))
    if named.fixture != state.fixture:
        return View(MatchState(fixture=named.fixture), ())
    age, notes = tracker.age(match) or 0, []
    if not state.finished and tracker.is_stale(match):
        notes.append(words.stale_score(max(age, 1), feed_failing=tracker.failing))
    if not (delay and (state.card or state.toss or state.finished)):
        return View(state, tuple(notes))
    if not (saved := context.services.store.states.as_of(match, context.now - delay)):
        if state.card or state.finished:
            raise Refusal(words.too_soon_for_delay(delay))
        return View(MatchState(fixture=state.fixture), (*notes, words.delayed(delay)))  # before the toss
    # A match that nobody follows is stored only when somebody asks, which may have been hours ago.
    age, is_followed = context.now - saved.at, context.services.outbox.is_followed
    if age > delay + _OLD_LOOKUP and saved.state != state and not is_followed(state.fixture, state.lineups):
        notes = [words.stale_score(age, feed_failing=tracker.failing)]
    return View(saved.state, tuple(notes) if saved.state.finished else (*notes, words.delayed(delay)))


def suggest_targets(services: Services, place: Place, typed: str) -> Suggestions:
    chat = services.store.chats.find(place)
    listed = services.tournaments.spoilers.as_seen(
        services.tracker.listed, chat.preferences.delay if chat else 0
    )
    found = complete(typed, listed, services.store.states.known_teams())
    return [(subject_label(each.subject), each.typed) for each in found]
