"""Settling which player a fan means, for every command that takes one."""

from collections.abc import Callable, Sequence

from bots.chat import Button
from bots.commands.context import CommandContext, Refusal, Services, Suggestions
from bots.commands.loading import loading_note
from bots.wording import players as wording
from bots.wording import replies
from core.cricket.match import Phase
from core.identity.players import BY_ID, Found, Gap, Person
from storage.bot.place import Place

_TODAY_SECONDS = 18 * 3600  # either side of now
_RIVALS_SHOWN = 2
_MOST_SUGGESTIONS, _ROOM_FOR_PLAYERS = 25, 10

# Gives a button's command, for the word that names a player.
CommandFor = Callable[[str], str]


def argument(person: Person) -> str:
    """One word that names just them, for a button."""
    return BY_ID + person.id


def playing_today(services: Services) -> frozenset[str]:
    """The ids of the sides in play, or whose match starts or started within hours."""
    now = services.clock.now()
    return frozenset(
        team.id
        for each in services.tracker.listed
        if each.status.phase is Phase.LIVE or abs(each.fixture.start.timestamp() - now) < _TODAY_SECONDS
        for team in each.fixture.teams
    )


def find(context: CommandContext, typed: str) -> Found:
    """Whom a name, or a button's `argument`, may mean."""
    return context.services.people.find(typed, playing_today(context.services))


def buttons(
    context: CommandContext, people: Sequence[Person], command: CommandFor | None = None
) -> list[Button]:
    """By default, each runs the same command again on that player alone."""
    command = command or (lambda word: f"{context.request.command} {word}")
    return [Button(label, command(word)) for label, word in _choices(people)]


def settled(
    context: CommandContext, typed: str, found: Found, command: CommandFor | None = None
) -> tuple[Person, list[Button]]:
    """The one who is meant, and buttons for close rivals. If it is not sure, it refuses, and buttons ask."""
    if not found.people:
        raise Refusal(*wording.nobody(typed), *loading_note(context))
    first, *rest = found.people
    if found.sure:
        return first, buttons(context, rest[: min(found.rivals, _RIVALS_SHOWN)], command)
    offered = [first, *(each for each in rest if each.team)]
    question = replies.which(typed) if offered[1:] else wording.is_it(typed, first)
    raise Refusal(question, buttons=buttons(context, offered, command))


def require_record(person: Person) -> None:
    """Refuse, saying why, if the record can have none of their matches."""
    if not person.matches and person.gap:
        raise Refusal(*wording.not_on_record(person))


def require_active(person: Person) -> None:
    """Refuse to follow someone whose career was over before the record began."""
    if not person.matches and person.gap is Gap.BEFORE_RECORD and person.team:
        raise Refusal(*wording.no_longer_plays(person))


def suggest_players(services: Services, place: Place, typed: str) -> Suggestions:
    return _choices(services.people.complete(typed, playing_today(services)))


def with_players(suggestions: Suggestions, services: Services, typed: str) -> Suggestions:
    """Other suggestions first, leaving room for the players whose names begin with what is typed."""
    people = _choices(services.people.complete(typed, playing_today(services))) if typed.strip() else []
    kept = suggestions[: _MOST_SUGGESTIONS - len(people[:_ROOM_FOR_PLAYERS])]
    return [*kept, *people][:_MOST_SUGGESTIONS]


def _choices(people: Sequence[Person]) -> Suggestions:
    labels = [wording.label(each) for each in people]
    return [
        (label if labels.count(label) == 1 else wording.label_with_matches(each), argument(each))
        for label, each in zip(labels, people, strict=True)
    ]
