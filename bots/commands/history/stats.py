"""/stats."""

from bots.chat import Button, Message
from bots.commands.call import Call, Refusal, Services, Suggestions, rows
from bots.commands.history.asking import delay_note, history_for, require_matches
from bots.wording.history import GAPS, career_lines
from core.people import Person
from core.scopes import international, international_named
from core.teams import GENDER, make_team, name_key
from storage.chats import PLAYER
from storage.history.lookups import CareerLine, Lookups
from storage.place import Place

_SHOWN = 5
_OFFERED = 10
# Someone with this many times the matches of a namesake is the one that a fan means.
_BETTER_KNOWN = 3


async def stats(call: Call) -> Message:
    if not call.argument:
        raise Refusal("Whose career? Try /stats Kohli, or /stats Bumrah IPL.")
    with history_for(call) as lookups:
        require_matches(lookups)
        people, within = _people(call, lookups)
        person = people[0]
        career = lookups.career(person.id, make_team(person.team))
    shown = [each for each in career if _is_named(each, within)] or career[:_SHOWN]
    body = [line for each in shown for line in ("", *career_lines(each))]
    rest = [each.scope.name for each in career if each not in shown]
    if rest and not within:
        body += ["", f"Also played: {', '.join(rest)}"]
    if not all(each.whole for each in shown):
        body += ["", GAPS]
    return Message(f"📊 {_label(person)}", (*body, *delay_note(call)), rows(map(_button, people[1:3])))


def _people(call: Call, lookups: Lookups) -> tuple[list[Person], str]:
    """Who is meant, with any lesser namesakes, and the format or competition named after them."""
    typed, search = call.argument, call.services.people.search
    if typed.startswith(PLAYER):
        key, _, name = typed.removeprefix(PLAYER).partition(" ")
        found, within = [each for each in search(name) if each.id == key], ""
    else:
        words = typed.split()
        cuts = ((" ".join(words[:at]), " ".join(words[at:])) for at in range(len(words), 0, -1)[:4])
        found, within = next(
            (
                (people, rest)
                for name, rest in cuts
                if (people := [each for each in search(name)[:_OFFERED] if _played(lookups, each, rest)])
            ),
            ([], ""),
        )
    if not found or not lookups.name_of(found[0].id):
        raise Refusal(f"I have no matches on record for “{typed}”.", "Try a surname, as in /stats Kohli.")
    if len(found) > 1 and found[0].matches < _BETTER_KNOWN * found[1].matches:
        raise Refusal(f"Which “{typed}” do you mean?", buttons=map(_button, found))
    return found, within


def _played(lookups: Lookups, person: Person, within: str) -> bool:
    if not within:
        return bool(lookups.name_of(person.id))
    return any(_is_named(each, within) for each in lookups.career(person.id))


def _is_named(line: CareerLine, typed: str) -> bool:
    typed = typed.casefold().removeprefix("in ")
    if shape := international_named(typed):
        return line.scope in (international(shape, False), international(shape, True))
    key = name_key(GENDER.sub("", typed))
    return bool(key) and key in name_key(line.scope.name)


def _label(person: Person) -> str:
    return f"{person.name} ({person.team})"


def _argument(person: Person) -> str:
    return f"{PLAYER}{person.id} {person.name}"


def _button(person: Person) -> Button:
    return Button(_label(person), f"stats {_argument(person)}")


def suggest_players(services: Services, place: Place, typed: str) -> Suggestions:
    return [(_label(each), _argument(each)) for each in services.people.search(typed)]
