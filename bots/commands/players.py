"""Settling which player a fan means, for /follow and /stats."""

from collections.abc import Sequence

from bots.chat import Button
from bots.commands.context import CommandContext, Refusal
from core.identity.players import Person
from core.identity.teams import slug
from storage.bot.chats import PLAYER

OFFERED = 10
# Someone with this many times the matches of a namesake is the one that a fan means,
_BETTER_KNOWN = 3
# and with this many, beyond any doubt.
_FAR_BETTER_KNOWN = 10
_WELL_KNOWN = 100  # matches


def label(person: Person) -> str:
    return f"{person.name} ({person.team})"


def argument(person: Person) -> str:
    return f"{PLAYER}{person.id} {person.name}"


def buttons(context: CommandContext, people: Sequence[Person]) -> list[Button]:
    return [Button(label(each), f"{context.request.command} {argument(each)}") for each in people]


def search(context: CommandContext, typed: str) -> list[Person]:
    """Who a name, or a button's `argument`, may be: the best known first."""
    people = context.services.people
    if not typed.startswith(PLAYER):
        return people.search(typed)[:OFFERED]
    key, _, name = typed.removeprefix(PLAYER).partition(" ")
    return [each for each in people.search(name) if each.id == key]


def settled(context: CommandContext, typed: str, found: list[Person]) -> tuple[Person, list[Button]]:
    """The one who is meant, and buttons for any who also could be. If it is unclear, buttons ask."""
    first, *rest = found
    # History has most stars under their initials, so "Virat" finds only some other Virat.
    given_name = slug(typed) in slug(first.name).split("-")[:-1]
    hint = (f"If it is none of these, try the surname: /{context.request.command} Kohli.",) * given_name
    if (rest and first.matches < _BETTER_KNOWN * rest[0].matches) or (
        given_name and first.matches < _WELL_KNOWN
    ):
        raise Refusal(f"Which “{typed}” do you mean?", *hint, buttons=buttons(context, found))
    return first, buttons(
        context, [each for each in rest[:2] if each.matches * _FAR_BETTER_KNOWN > first.matches]
    )
