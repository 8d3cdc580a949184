"""/settings, /delay, /mute, /quiet, /timezone and /forget."""

import re

from msgspec.structs import replace

from bots.chat import Button, Message
from bots.commands import match_mutes
from bots.commands.context import CommandContext, CommandDefinition, Refusal, rows
from bots.commands.follow_labels import as_shown
from bots.commands.parsing import OFF, hours_in, seconds_in, zone_in, zones_like
from bots.commands.presets import preset_named
from bots.commands.threads import pass_on_settings
from bots.wording import preferences as words
from bots.wording import replies
from bots.wording import settings_panel as panel
from core.tracker.live_scores import no_match
from storage.bot.place import Place
from storage.bot.preferences import MAX_DELAY, Preferences, Switch

MAX_MUTE = 365 * 86_400
_MAY_BE_MINUTES = 5  # from this number up, "/mute N" could mean minutes or hours
_THIS_CHAT = frozenset({"yes", "all", "everything", "it", "us", "this", "the", "chat", "group", "channel"})
_SYNONYMS = {
    "finish": "finishes",
    "default": "everything",
    "results": "result",
    "no": "off",
}


async def save(context: CommandContext, preferences: Preferences) -> None:
    await context.require_admin()
    store = context.services.store
    chat = store.chats.ensure(context.place)
    with store.transaction():
        store.set_preferences(chat, preferences)
        pass_on_settings(store, chat, preferences)
    context.services.outbox.couriers[context.place.platform].recheck(chat.id)


def _panel(context: CommandContext, preferences: Preferences, page: str) -> Message:
    on_server, back = bool(context.place.server), (panel.back_button(),)
    if page == "kinds":
        buttons = (*rows(panel.kind_buttons(preferences), 3), back)
    elif page == "every":
        buttons = (*rows(panel.interval_buttons(preferences), 3), back)
    else:
        buttons = tuple(panel.main_buttons(preferences, on_server=on_server))
    follows = as_shown(context.services, (each for each in context.follows if each.preset))
    body = panel.summary(preferences, follows, context.now, on_server=on_server)
    return Message(panel.headline(), body, buttons, in_place=bool(context.argument))


def _switch_named(name: str) -> Switch | None:
    return next((each for each in Switch if name in (each, each[:-1])), None)


def _changed(context: CommandContext) -> tuple[Preferences, str]:
    """The preferences as the argument leaves them, and the page of buttons to show."""
    was = context.preferences
    match [_SYNONYMS.get(word, word) for word in context.argument.casefold().split()]:
        case [] | ["show"]:
            return was, ""
        case [("kinds" | "every") as page]:
            return was, page
        case typed if preset := preset_named(" ".join(typed)):
            return was.under(preset), ""
        case [name] if _switch_named(name):
            return was, "kinds"
        case [name, ("on" | "off") as state] | [("on" | "off") as state, name] if switch := _switch_named(
            name
        ):
            return replace(was, off=was.off - {switch} if state == "on" else was.off | {switch}), "kinds"
        case ["every", "over"]:
            return replace(was, score_overs=1, off=was.off - {Switch.SCORES}), "every"
        case ["every", overs] | ["every", overs, "over" | "overs"] if overs.isdecimal() and int(overs) <= 50:
            return replace(was, score_overs=int(overs), off=was.off - {Switch.SCORES}), "every"
        case [("delay" | "mute" | "quiet" | "timezone" | "language"), *_]:
            meant = context.argument.casefold()
            raise Refusal(replies.did_you_mean(meant), buttons=[Button(f"/{meant}", meant)])
        case ["threads" | "private" | "role", *_] if not context.place.server:
            raise Refusal(words.only_on_servers())
        case [("threads" | "private") as name, ("on" | "off") as state]:
            return replace(was, **{name: state == "on"}), ""
        case ["role", *role]:
            return replace(was, role=_role(context.place, " ".join(role))), ""
    raise Refusal(words.unknown_setting(context.argument), buttons=[words.settings_button()])


def _role(place: Place, typed: str) -> str:
    if typed in OFF:
        return ""
    found = re.fullmatch(r"<@&(\d{1,20})>|(\d{15,20})", typed)
    # A server's own id is that of its @everyone role.
    if not found or (found[1] or found[2]) == place.server:
        raise Refusal(words.not_a_role())
    return found[1] or found[2]


async def settings(context: CommandContext) -> Message:
    preferences, page = _changed(context)
    if preferences != context.preferences:
        await save(context, preferences)
    return _panel(context, preferences, page)


def _seconds(typed: str, bare_unit: str, most: int, unreadable: Refusal) -> float:
    seconds = 0 if typed.casefold() in OFF else seconds_in(typed, bare_unit)
    if seconds is None:
        raise unreadable
    if seconds > most:
        raise Refusal(words.too_long(most))
    return seconds


async def delay(context: CommandContext) -> Message:
    typed, choices = context.argument, words.delay_buttons()
    if not typed:
        return Message(words.delay_question(context.preferences.delay), buttons=rows(choices, 4))
    seconds = round(_seconds(typed, "s", MAX_DELAY, Refusal(words.unreadable_delay(typed), buttons=choices)))
    await save(context, replace(context.preferences, delay=seconds))
    return Message(words.delay_set(seconds))


async def mute(context: CommandContext) -> Message:
    typed, choices = context.argument, words.mute_buttons()
    if typed.casefold() in ("", "on"):
        return Message(words.mute_question(), buttons=(*rows(choices, 4), *match_mutes.offers(context)))
    # Muted alerts are gone for good, so "/mute 30" is not guessed at.
    if typed.isdecimal() and int(typed) >= _MAY_BE_MINUTES:
        raise Refusal(words.unit_question(), buttons=words.unit_buttons(int(typed)))
    unreadable = Refusal(words.unreadable_mute(typed), buttons=choices)
    if typed.casefold() not in OFF and seconds_in(typed, "h") is None:
        await context.require_admin()
        preferences, reply = await match_mutes.change(context, unreadable)
        await save(context, preferences)
        return reply
    if seconds := _seconds(typed, "h", MAX_MUTE, unreadable):
        await save(context, replace(context.preferences, muted_until=context.now + seconds))
    else:
        await save(context, match_mutes.all_lifted(context))
    return words.mute_set(seconds)


async def quiet(context: CommandContext) -> Message:
    typed = context.argument
    if typed.casefold() in ("", "on"):
        return Message(
            words.quiet_question(context.preferences.quiet), buttons=rows(words.quiet_buttons(), 3)
        )
    hours = hours_in(typed)
    if not hours and typed.casefold() not in OFF:
        raise Refusal(words.unreadable_hours(typed))
    preferences = replace(context.preferences, quiet=hours)
    await save(context, preferences)
    return words.quiet_set(preferences)


async def timezone(context: CommandContext) -> Message:
    if (zone := zone_in(context.argument)) is None:
        raise Refusal(*words.zone_question(context.argument), buttons=words.zone_buttons())
    preferences = replace(context.preferences, zone=zone)
    await save(context, preferences)
    return Message(words.zone_set(preferences, context.now))


async def forget(context: CommandContext) -> Message:
    try:
        await context.require_admin()
    except Refusal as refusal:
        raise Refusal(refusal.message.headline, words.forget_only_me()) from None
    services, place, typed = context.services, context.place, context.argument.casefold()
    if typed in OFF:
        return Message(words.not_forgotten(), in_place=True)
    if not _THIS_CHAT.issuperset(typed.split()):
        raise Refusal(words.forget_takes_no_name(), words.forget_only_me())
    if typed != "yes":
        return words.forget_question()
    if context.chat:
        await services.cards[place.platform].close(context.chat)
    services.store.chats.forget(Place(place.platform, place.chat), asked=True)
    services.store.chats.scrub()
    services.tracker.wake(no_match)
    return Message(words.forgotten(), in_place=True)


COMMANDS = (
    CommandDefinition(words.SETTINGS, settings),
    CommandDefinition(words.DELAY, delay),
    CommandDefinition(words.MUTE, mute),
    CommandDefinition(words.QUIET, quiet),
    CommandDefinition(
        words.TIMEZONE, timezone, lambda services, place, typed: [(zone, zone) for zone in zones_like(typed)]
    ),
    CommandDefinition(words.FORGET, forget),
)
