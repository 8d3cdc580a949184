"""/settings, /delay, /mute, /quiet, /timezone and /forget."""

import re
from datetime import datetime

from msgspec.structs import replace

from bots.chat import Button, Command, Message
from bots.commands.context import CommandContext, CommandDefinition, Refusal, rows
from bots.commands.parsing import hours_in, seconds_in, zone_in, zones_like
from bots.wording.figures import counted, lines
from bots.wording.times import duration
from storage.bot.place import Place
from storage.bot.preferences import MAX_DELAY, Preferences, Preset, Switch

MAX_MUTE = 365 * 86_400
_MAY_BE_MINUTES = 5
_OFF = {"off", "none", "no", "stop", "0"}
_PRESET_NAMES = {
    Preset.EVERYTHING: "Everything",
    Preset.KEY_MOMENTS: "Key moments",
    Preset.RESULT_ONLY: "Result only",
}
_SYNONYMS = {"all": "everything", "default": "everything", "results": "result", "no": "off"}
_SCORE_OVERS = (0, 1, 2, 5, 10, 25)


async def _save(call: CommandContext, preferences: Preferences) -> None:
    await call.require_admin()
    store = call.services.store
    chat = store.chats.ensure(call.place)
    store.set_preferences(chat, preferences)
    call.services.outbox.couriers[call.place.platform].recheck(chat.id)


def _clock_time(minute: int) -> str:
    return f"{minute // 60:02}:{minute % 60:02}"


def _quiet_words(preferences: Preferences) -> str:
    return "–".join(map(_clock_time, preferences.quiet)) if preferences.quiet else "off"


def _score_words(overs: int) -> str:
    return f"every {counted(overs, 'over').removeprefix('1 ')}" if overs else "every 5 overs (15 in a Test)"


def _ticked(label: str, on: bool, command: str) -> Button:
    return Button(f"{'✓ ' * on}{label}", f"settings {command}")


def _switch(label: str, on: bool, name: str) -> Button:
    return Button(f"{'✅' if on else '⬜'} {label}", f"settings {name} {'off' if on else 'on'}")


def _panel(call: CommandContext, preferences: Preferences, page: str) -> Message:
    preset, muted = preferences.preset, preferences.muted_until - call.now
    without = ", ".join(each for each in Switch if each in preferences.off)
    body = lines(
        f"Alerts: {_PRESET_NAMES[preset].lower() if preset else f'all but {without}'}",
        f"Score: {_score_words(preferences.score_overs)}" * (Switch.SCORES not in preferences.off),
        f"Delay: {duration(preferences.delay) if preferences.delay else 'none'} (/delay 90)",
        f"Muted for another {duration(muted)} (/mute off)" if muted > 0 else "Not muted (/mute 2h)",
        f"Quiet hours: {_quiet_words(preferences)} (/quiet 23:00-07:00)",
        f"Time zone: {'not set' if preferences.zone is None else preferences.tz} (/timezone Kolkata)",
        f"Role to ping: {'set' if preferences.role else 'none'} (/settings role @Cricket)"
        * bool(call.place.server),
    )
    back = ((Button("‹ Back", "settings show"),),)
    if page == "kinds":
        switches = (_switch(each.capitalize(), each not in preferences.off, each) for each in Switch)
        buttons = rows(switches, 3) + back
    elif page == "every":
        often = (
            _ticked(counted(n, "over") if n else "Usual", n == preferences.score_overs, f"every {n}")
            for n in _SCORE_OVERS
        )
        buttons = rows(often, 3) + back
    else:
        buttons = (
            tuple(_ticked(name, each is preset, each) for each, name in _PRESET_NAMES.items()),
            (Button("Choose alerts ›", "settings kinds"), Button("How often the score ›", "settings every")),
        )
        if call.place.server:
            threads = _switch("A thread per match", preferences.threads, "threads")
            buttons += ((threads, _switch("Private lookups", preferences.private, "private")),)
    return Message("Settings for this chat", body, buttons, in_place=bool(call.argument))


def _switch_named(name: str) -> Switch | None:
    return next((each for each in Switch if name in (each, each[:-1])), None)


def _changed(call: CommandContext) -> tuple[Preferences, str]:
    """The preferences as the argument leaves them, and the page of buttons to show."""
    was = call.preferences
    match [_SYNONYMS.get(word, word) for word in call.argument.casefold().split()]:
        case [] | ["show"]:
            return was, ""
        case [("kinds" | "every") as page]:
            return was, page
        case [name] | [name, "moments" | "only"] if name in set(Preset):
            return replace(was, off=Preset(name).off), ""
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
        case [("delay" | "mute" | "quiet" | "timezone"), *_]:
            meant = call.argument.casefold()
            raise Refusal(f"Did you mean /{meant}?", buttons=[Button(f"/{meant}", meant)])
        case ["threads" | "private" | "role", *_] if not call.place.server:
            raise Refusal("That setting is only for a Discord server's channels.")
        case [("threads" | "private") as name, ("on" | "off") as state]:
            return replace(was, **{name: state == "on"}), ""
        case ["role", *role]:
            return replace(was, role=_role(call.place, " ".join(role))), ""
    raise Refusal(
        f"I don't know the setting “{call.argument}”.", buttons=[Button("Open settings", "settings")]
    )


def _role(place: Place, typed: str) -> str:
    if typed in _OFF:
        return ""
    found = re.fullmatch(r"<@&(\d{1,20})>|(\d{15,20})", typed)
    # A server's own id is that of its @everyone role.
    if not found or (found[1] or found[2]) == place.server:
        raise Refusal(
            "Pick a role from Discord's list: /settings role @Cricket. To stop: /settings role off."
        )
    return found[1] or found[2]


async def settings(call: CommandContext) -> Message:
    preferences, page = _changed(call)
    if preferences != call.preferences:
        await _save(call, preferences)
    return _panel(call, preferences, page)


def _choices(command: str, *arguments: str) -> list[Button]:
    return [Button(each.capitalize(), f"{command} {each}") for each in arguments]


def _seconds(call: CommandContext, bare_unit: str, most: int, example: str, choices: list[Button]) -> float:
    seconds = 0 if call.argument.casefold() in _OFF else seconds_in(call.argument, bare_unit)
    if seconds is None:
        raise Refusal(f"I can't read “{call.argument}” as a length of time. Try {example}.", buttons=choices)
    if seconds > most:
        raise Refusal(f"That is too long: the most is {duration(most)}.")
    return seconds


async def delay(call: CommandContext) -> Message:
    choices = _choices("delay", "30 s", "60 s", "90 s", "off")
    if not call.argument:
        now = duration(call.preferences.delay) if call.preferences.delay else "none"
        return Message(f"Delay: {now}. How far behind is your stream?", buttons=rows(choices, 4))
    seconds = round(_seconds(call, "s", MAX_DELAY, "/delay 90 or /delay 2m", choices))
    await _save(call, replace(call.preferences, delay=seconds))
    if not seconds:
        return Message("No delay: alerts come as they happen.")
    return Message(f"Alerts, scores and forecasts now run {duration(seconds)} behind. /delay off ends that.")


async def mute(call: CommandContext) -> Message:
    typed, choices = call.argument, _choices("mute", "1 h", "4 h", "1 day", "off")
    if typed.casefold() in ("", "on"):
        return Message("Mute for how long?", buttons=rows(choices, 4))
    # Muted alerts are gone for good, so "/mute 30" is not guessed at.
    if typed.isdecimal() and int(typed) >= _MAY_BE_MINUTES:
        raise Refusal("Minutes or hours?", buttons=_choices("mute", f"{typed} min", f"{typed} h"))
    seconds = _seconds(call, "h", MAX_MUTE, "/mute 2h or /mute 30m", choices)
    was = call.preferences
    await _save(
        call, replace(was, muted_until=call.now + seconds if seconds else min(was.muted_until, call.now))
    )
    if not seconds:
        return Message("Alerts are back on.")
    return Message(
        f"Muted for {duration(seconds)}. Alerts until then are skipped.",
        buttons=((Button("Unmute", "mute off"),),),
    )


async def quiet(call: CommandContext) -> Message:
    if call.argument.casefold() in ("", "on"):
        choices = rows(_choices("quiet", "22:00-07:00", "23:00-07:00", "off"), 3)
        return Message(
            f"Quiet hours: {_quiet_words(call.preferences)}. Alerts then come without sound.", buttons=choices
        )
    hours = hours_in(call.argument)
    if not hours and call.argument.casefold() not in _OFF:
        raise Refusal(f"I can't read “{call.argument}” as two different times. Try /quiet 23:00-07:00.")
    preferences = replace(call.preferences, quiet=hours)
    await _save(call, preferences)
    if not hours:
        return Message("Quiet hours are off.")
    advice = ("That is UTC until you set a zone: /timezone Kolkata.",) * (preferences.zone is None)
    return Message(f"No sound {_quiet_words(preferences)}, {preferences.tz} time.", advice)


async def timezone(call: CommandContext) -> Message:
    if (zone := zone_in(call.argument)) is None:
        problem = f"I don't know the time zone “{call.argument}”." if call.argument else "Which time zone?"
        cities = _choices("timezone", "kolkata", "karachi", "dhaka", "london", "sydney", "johannesburg")
        raise Refusal(problem, "Name a big city, or an offset such as UTC+5:30.", buttons=cities)
    preferences = replace(call.preferences, zone=zone)
    await _save(call, preferences)
    there = datetime.fromtimestamp(call.now, preferences.tz)
    return Message(f"Time zone: {preferences.tz}, where it is now {there:%H:%M}.")


async def forget(call: CommandContext) -> Message:
    await call.require_admin()
    services, place = call.services, call.place
    if call.chat:
        await services.cards[place.platform].close(call.chat)
    services.store.chats.forget(Place(place.platform, place.chat))
    services.store.chats.scrub()
    services.tracker.wake()
    return Message("Done. I have deleted all that I stored about this chat.")


COMMANDS = (
    CommandDefinition(
        Command("settings", "Choose which alerts come", "change", "Leave empty for buttons"), settings
    ),
    CommandDefinition(Command("delay", "Hold alerts back to match a stream", "time", "90, 2m or off"), delay),
    CommandDefinition(Command("mute", "Skip alerts for a while", "time", "2h, 30m or off"), mute),
    CommandDefinition(
        Command("quiet", "Hours when alerts make no sound", "hours", "23:00-07:00 or off"), quiet
    ),
    CommandDefinition(
        Command("timezone", "Show times in this chat's own zone", "zone", "Kolkata, Sydney or UTC+5:30"),
        timezone,
        lambda services, place, typed: [(zone, zone) for zone in zones_like(typed)],
    ),
    CommandDefinition(Command("forget", "Delete all that is stored about this chat"), forget),
)
