"""/follow, /unfollow and /following."""

import asyncio
import zlib

from bots.chat import Button, ChatLink, Command, Line, Message
from bots.commands import players
from bots.commands.context import CommandContext, CommandDefinition, Refusal, Services, Suggestions, rows
from bots.commands.match_lookup import (
    followed_by,
    in_phase,
    listed_matches,
    match_button,
    on_topics,
    suggest_targets,
    understand,
    view,
)
from bots.questions import complete
from bots.wording.forecasts import segment
from bots.wording.state import brief, title
from bots.wording.times import duration, start_line
from core.cricket.match import Format, Phase, Update
from core.identity.teams import slug
from core.identity.topics import match_topic
from storage.bot.chats import MATCH, NEWS, PLAYER, Follow
from storage.bot.place import Place
from storage.bot.preferences import Preset

MAX_FOLLOWS = 50
_EXAMPLES = "Try a pair (IND-AUS), a team (RCB), a competition (IPL) or a player (Kohli)."


async def follow(call: CommandContext) -> Message:
    listed = await _listed_if_possible(call)
    if not call.argument:
        known = call.services.store.states.known_teams()
        offered = [match_button(each, "follow") for each in in_phase(listed or [], Phase.LIVE)[:4]]
        offered += [Button(each.label, f"follow {each.typed}") for each in complete("", listed or [], known)]
        return Message("What would you like to follow?", (_EXAMPLES,), rows(offered[:10]))
    await call.require_admin()
    await call.require_permission()
    if call.argument.casefold() == NEWS:
        call.services.store.chats.follow(call.place, Follow(NEWS, "cricket news"))
        return Message(
            "Following cricket news", ("You'll hear when a story breaks widely, a few times a day at most.",)
        )
    wanted, others = _target(call, listed or [])
    known_before = any(each.topic == wanted.topic for each in call.follows)
    if not known_before and len(call.follows) >= MAX_FOLLOWS:
        raise Refusal(
            f"This chat already follows {MAX_FOLLOWS} things, the most it can.", "/unfollow one first."
        )

    # Looking first puts all that has already happened behind the new follow, so there is no backlog.
    services = call.services
    matches = await followed_by(call, listed or [], [wanted.topic])
    await asyncio.gather(*(services.tracker.look(each.fixture.id) for each in in_phase(matches, Phase.LIVE)))
    now_and_next = await _now_and_next(call, matches) if listed is not None else (_FEED_DOWN,)
    chat = services.store.follow(call.place, wanted, call.now)
    services.outbox.couriers[call.place.platform].recheck(chat.id)
    services.tracker.wake()

    body = (
        *now_and_next,
        _promise(call, wanted, matches),
        *(["Meant another? Tap it below."] if others else []),
    )
    manage = (Button("Fewer alerts", "settings"), Button("Unfollow", f"unfollow {_handle(wanted)}"))
    headline = f"{'Already following' if known_before else 'Following'} {wanted.label}"
    return Message(headline, body, (*rows(others[:4]), manage))


_FEED_DOWN = "The score feed is not answering just now. Alerts will begin when it does."


async def _listed_if_possible(call: CommandContext) -> list[Update] | None:
    try:
        return await listed_matches(call)
    except Refusal:
        return None


def _target(call: CommandContext, listed: list[Update]) -> tuple[Follow, list[Button]]:
    """What the argument means, and buttons for the related sides that are playing too."""
    typed = call.argument
    if typed.startswith(MATCH):
        found = next((each for each in listed if match_topic(each.fixture.id) == typed), None)
        if not found or found.status.phase is Phase.OVER:
            raise Refusal("That match is over or no longer listed. /matches shows what is on.")
        return Follow(typed, f"{title(found.fixture)} (this match only)"), []
    people = players.search(call, typed)
    if not typed.startswith(PLAYER):
        chosen, others = understand(call.services, typed, listed)
        buttons = [Button(each.label, f"follow {each.typed}") for each in others]
        if chosen:
            # Boland and Washington are both sides and players.
            namesakes = [
                each for each in people if len(typed) > 4 and slug(typed) in slug(each.name).split("-")[1:]
            ]
            return Follow(chosen.topic, chosen.label), buttons + players.buttons(call, namesakes[:1])
        if others:
            raise Refusal(f"Which “{typed}” do you mean?", buttons=buttons)
    if not people:
        raise Refusal(f"I don't know “{typed}”.", _EXAMPLES, "/matches shows what is on.")
    person, buttons = players.settled(call, typed, people)
    return Follow(PLAYER + person.id, players.label(person)), buttons


async def _now_and_next(call: CommandContext, matches: list[Update]) -> tuple[Line, ...]:
    body: list[Line] = []
    for each in in_phase(matches, Phase.LIVE)[:3]:
        body.append(f"Live now: {title(each.fixture)}")
        try:
            state, notes = await view(call, each.fixture.id)
        except Refusal:
            continue
        body += [brief(state), *notes]
        if state.score_only:
            body.append("The feed has no ball-by-ball for this match, so alerts come from the score alone.")
    if not body and (coming := in_phase(matches, Phase.COMING)):
        fixture = coming[0].fixture
        body += [f"Next: {title(fixture)}", start_line(fixture.start, call.now, call.preferences)]
    return tuple(body)


def _promise(call: CommandContext, wanted: Follow, matches: list[Update]) -> str:
    preferences = call.preferences
    if preferences.muted_until > call.now:
        left = duration(preferences.muted_until - call.now)
        return f"This chat is muted for another {left}: /mute off ends that."
    if wanted.topic.startswith(PLAYER):
        return "You'll hear when they come in, pass a milestone, take a wicket or get out, in any match."
    ahead = [each for each in matches if each.status.phase is not Phase.OVER]
    if preferences.preset is not Preset.EVERYTHING:
        what = "the alerts chosen in /settings"
    elif not ahead or preferences.score_overs:
        what = "wickets, milestones and forecasts"
    elif (match_format := ahead[0].fixture.format) is Format.MULTI_DAY:
        what = "wickets, milestones, and the score at intervals"
    else:
        what = f"wickets, milestones and a forecast every {segment(match_format)}"
    return f"You'll get {what}." if ahead else f"No match is listed yet. When one is, you'll get {what}."


def _handle(follow: Follow) -> str:
    """A name for a follow that is short enough for a button."""
    return f"#{zlib.crc32(follow.topic.encode()):08x}"


def _unfollow_buttons(follows: list[Follow]) -> list[Button]:
    buttons = [Button(f"✕ {each.label}", f"unfollow {_handle(each)}") for each in follows[:9]]
    return [*buttons, Button("Unfollow all", "unfollow all")] if len(follows) > 1 else buttons


async def unfollow(call: CommandContext) -> Message:
    follows, typed = call.follows, call.argument
    if not (call.chat and follows):
        raise Refusal("This chat follows nothing.")
    await call.require_admin()
    everything = typed.casefold() in ("all", "everything") or (not typed and len(follows) == 1)
    dropped = follows if everything else _meant(call, follows)
    if not dropped:
        question = f"This chat does not follow “{typed}”. Unfollow which?" if typed else "Unfollow which?"
        raise Refusal(
            "That is already unfollowed." if typed[:1] == "#" else question,
            buttons=_unfollow_buttons(follows),
        )
    call.services.store.chats.unfollow(call.chat.id, (each.topic for each in dropped))
    call.services.tracker.wake()
    left = [each for each in follows if each not in dropped]
    what = dropped[0].label if len(dropped) == 1 else f"all {len(dropped)}"
    return Message(f"Unfollowed {what}", (f"Still following: {_some(left)}",) if left else ())


def _some(follows: list[Follow]) -> str:
    return "; ".join(each.label for each in follows[:5]) + (" and more" if len(follows) > 5 else "")


def _meant(call: CommandContext, follows: list[Follow]) -> list[Follow]:
    typed, listed = call.argument, call.services.tracker.listed
    if not typed:
        return []
    if exact := [
        each for each in follows if typed == _handle(each) or slug(typed) in (slug(each.label), each.topic)
    ]:
        return exact
    chosen, others = understand(call.services, typed, listed)
    if chosen:
        # "/unfollow IND-AUS" also means a follow of just one of their matches.
        single = on_topics(listed, [chosen.topic])
        direct = [each for each in follows if each.topic == chosen.topic]
        return direct or [f for f in follows if f.topic in {match_topic(each.fixture.id) for each in single}]
    topics = {each.topic for each in others} | {
        PLAYER + each.id for each in call.services.people.search(typed)
    }
    found = [each for each in follows if each.topic in topics]
    return found if len(found) == 1 else []


def _suggest_followed(services: Services, place: Place, typed: str) -> Suggestions:
    chat = services.store.chats.find(place)
    follows = services.store.chats.follows(chat.id) if chat else []
    found = [(each.label, _handle(each)) for each in follows if slug(typed) in slug(each.label)]
    return [*found[:24], ("Everything", "all")] if follows else []


async def following(call: CommandContext) -> Message:
    chats, place = call.services.store.chats, call.place
    body: list[Line] = [f"• {each.label}" for each in call.follows]
    elsewhere = chats.on_server(place.platform, place.server) if place.server else []
    for other in [each for each in elsewhere if each.place.chat != place.chat][:20]:
        if follows := chats.follows(other.id):
            body += [ChatLink(other.place.chat, f"In channel {other.place.chat}:"), _some(follows)]
    if not body:
        return Message("This chat follows nothing yet.", ("Try /follow IND-AUS, or pick from /matches.",))
    headline = "This chat follows" if call.follows else "This channel follows nothing, but others here do"
    return Message(headline, tuple(body), rows(_unfollow_buttons(call.follows)))


COMMANDS = (
    CommandDefinition(
        Command(
            "follow",
            "Get a team's, pair's, league's or player's alerts",
            "target",
            "IND-AUS, RCB, IPL or Kohli",
        ),
        follow,
        suggest_targets,
    ),
    CommandDefinition(
        Command("unfollow", "Stop following something", "target", "What to unfollow, or all"),
        unfollow,
        _suggest_followed,
    ),
    CommandDefinition(Command("following", "What this chat follows", lookup=True), following),
)
