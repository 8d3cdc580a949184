"""/stats."""

from bots.chat import Button, Message
from bots.commands import players
from bots.commands.context import CommandContext, Refusal, rows
from bots.commands.history.arguments import delay_note, history_for, require_matches
from bots.commands.match_lookup import understand
from bots.wording.history import GAPS, career_lines
from bots.wording.players import label
from bots.wording.scopes import scope_name
from core.identity.players import Found, Person
from core.identity.scopes import international, international_named
from core.identity.teams import GENDER, make_team, name_key, slug
from storage.history.lookups import CareerLine, Lookups

_SHOWN = 5


async def stats(context: CommandContext) -> Message:
    if not context.argument:
        raise Refusal("Whose career? Try /stats Kohli, or /stats Bumrah IPL.")
    with history_for(context) as lookups:
        require_matches(lookups)
        name, people, within = _people(context, lookups)
        person, others = players.settled(context, name, people)
        career = lookups.career(person.id, make_team(person.team))
    shown = [each for each in career if _is_named(each, within)] or career[:_SHOWN]
    body = [line for each in shown for line in ("", *career_lines(each))]
    rest = [scope_name(each.scope) for each in career if each not in shown]
    if rest and not within:
        body += ["", f"Also played: {', '.join(rest)}"]
    if not all(each.whole for each in shown):
        body += ["", GAPS]
    return Message(f"📊 {label(person)}", (*body, *delay_note(context)), rows(others))


def _people(context: CommandContext, lookups: Lookups) -> tuple[str, Found, str]:
    """The name, who it may be, and the format or competition named after it."""
    typed, words = context.argument, context.argument.split()
    for at in range(len(words), 0, -1)[:4]:
        name, within = " ".join(words[:at]), " ".join(words[at:])
        found = players.find(context, name)
        if found.sure and not within:
            players.require_record(found.people[0])
        if found.people and _played(lookups, found.people[0], within):
            break
        found = Found()
    # "India" is a side before it is a misspelt Indiya.
    if not any(slug(name) in slug(each.name) for each in found.people):
        side, _ = understand(context.services, typed, context.services.tracker.listed)
        if side:
            button = Button(f"Records: {side.label}", f"records {side.typed}")
            raise Refusal("/stats is for players, as in /stats Kohli.", buttons=[button])
    if not found.people:
        raise Refusal(f"I have no matches on record for “{typed}”.", "Try a surname, as in /stats Kohli.")
    return name, found, within


def _played(lookups: Lookups, person: Person, within: str) -> bool:
    if not within:
        return bool(lookups.name_of(person.id))
    return any(_is_named(each, within) for each in lookups.career(person.id))


def _is_named(line: CareerLine, typed: str) -> bool:
    typed = typed.casefold().removeprefix("in ")
    if match_format := international_named(typed):
        return line.scope in (international(match_format, False), international(match_format, True))
    key = name_key(GENDER.sub("", typed))
    return bool(key) and key in name_key(scope_name(line.scope))
