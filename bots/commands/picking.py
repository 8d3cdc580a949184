"""/pick and /guess. A tap on a picks message is a /pick that names its match."""

import re
from collections.abc import Sequence

from bots.chat import Button, Message
from bots.commands.context import CommandContext, Refusal
from bots.commands.match_lookup import understand
from bots.commands.parsing import total_in
from bots.game.deadlines import Timing
from bots.game.names import display_name
from bots.wording import figures as fig
from bots.wording import game as words
from bots.wording import replies
from bots.wording.names import short_name, team_name
from bots.wording.platforms import terminal_user
from core.cricket.match import Phase, Status, Update
from core.game import DRAW, MOST_RUNS, Ending, PickStage
from core.identity.topics import match_topic
from storage.bot.chats import MATCH, Chat
from storage.bot.game_picks import Entry
from storage.bot.game_rounds import Round
from storage.bot.place import TERMINAL

_JUST_CLOSED = 900  # seconds
_GENDER = re.compile(r"\b(?:wo)?men", re.IGNORECASE)


def require_a_person(context: CommandContext) -> None:
    if not context.request.user_name:
        raise Refusal(words.anonymous())


def _playing_chat(context: CommandContext) -> Chat:
    rounds = context.services.store.game_rounds
    chat = rounds.chat_at(context.place)
    if not (chat and rounds.is_on(chat.id)):
        raise Refusal(*words.is_off())
    require_a_person(context)
    return chat


def _round(context: CommandContext, chat: Chat, topic: str) -> Round:
    if not (played := context.services.store.game_rounds.get(chat.id, topic.removeprefix(MATCH))):
        raise Refusal(words.not_open())
    return played


def _unscored(context: CommandContext, chat: Chat) -> list[Round]:
    return [each for each in context.services.store.game_rounds.active(chat.id) if not each.answers]


def _current(context: CommandContext, chat: Chat) -> list[Round]:
    """The open rounds; or else the one in play, so as to say that it is closed; or else any postponed."""
    rounds, unscored = context.services.store.game_rounds.active(chat.id), _unscored(context, chat)
    postponed = [each for each in rounds if each.answers and each.answers.ending is Ending.POSTPONED]
    if (
        found := [each for each in unscored if each.match.stage is PickStage.OPEN]
        or unscored[-1:]
        or postponed
    ):
        return found
    raise Refusal(*words.none_open())


def _current_or_just_closed(context: CommandContext, chat: Chat) -> list[Round]:
    """For words that name no side, and so may be meant for a match that has only just begun."""
    rounds, lately = _current(context, chat), (context.request.sent or context.now) - _JUST_CLOSED
    begun = (each for each in _unscored(context, chat) if each.match.stage is PickStage.BEGUN)
    return [*rounds, *(each for each in begun if each not in rounds and each.match.deadline > lately)]


def _choices(context: CommandContext, chat: Chat, typed: str) -> list[tuple[Round, int]]:
    """Each side that the words may mean. One that is in play counts, or its namesake would get the pick."""
    current = _current(context, chat)
    found = _sides_named(
        context, [*current, *(it for it in _unscored(context, chat) if it not in current)], typed
    )
    return [each for each in found if each[0] in current] or found[-1:]


def _sides_named(context: CommandContext, rounds: Sequence[Round], typed: str) -> list[tuple[Round, int]]:
    sides = [(each, *side) for each in rounds for side in enumerate(each.match.terms.fixture.teams)]
    if exact := [
        (played, choice)
        for played, choice, team in sides
        if typed.casefold() in map(str.casefold, (team.name, team.short, team_name(team), short_name(team)))
    ]:
        return exact
    listed = [Update(each.match.terms.fixture, Status(Phase.COMING)) for each in rounds]
    chosen, others = understand(context.services, typed, listed)
    for meanings in ([chosen] if chosen else [], () if chosen and _GENDER.search(typed) else others):
        meant = [{team.id for team in each.subject} for each in meanings if isinstance(each.subject, tuple)]
        if found := [
            (played, choice)
            for played, choice, team in sides
            if any({team.id} <= each <= {it.id for it in played.match.terms.fixture.teams} for each in meant)
        ]:
            return found
    return []


async def _enter(context: CommandContext, played: Round, entry: Entry) -> str:
    """Store it if it is in time. Returns the member's name if the whole chat will read the reply."""
    request, store = context.request, context.services.store
    timing = await context.services.game.deadlines.timing(played.match, request.sent or context.now)
    played = _round(context, _playing_chat(context), played.match.id)  # as it is after that wait
    if timing is Timing.UNKNOWN:
        raise Refusal(words.cannot_tell())
    if timing is Timing.LATE or (played.answers and played.match.stage is not PickStage.OPEN):
        raise Refusal(*words.too_late(played.match.terms, store.game_picks.entry(played, request.user)))
    # The terminal names its user without knowing the chat's language.
    name = terminal_user() if context.place == TERMINAL else display_name(request.user_name)
    store.game_picks.enter(played, request.user, name, entry)
    return words.player(name) if context.place.group and not request.reply_privately else ""


async def pick(context: CommandContext) -> Message:
    chat, typed = _playing_chat(context), context.argument
    if typed.startswith(MATCH):
        topic, _, number = typed.partition(" ")
        rounds = [_round(context, chat, topic)]
        found = [
            (rounds[0], each) for each in range(len(rounds[0].match.terms.chances)) if str(each) == number
        ]
    elif (rounds := _current(context, chat)) and typed.casefold() in ("draw", words.draw().casefold()):
        meant = _current_or_just_closed(context, chat)
        found = [(each, DRAW) for each in meant if len(each.match.terms.chances) > DRAW]
    else:
        found = _choices(context, chat, typed) if typed else []
    if len(found) != 1:
        buttons = (button for each in rounds for button in words.pick_buttons(each.match.terms))
        raise Refusal(words.which_side(), buttons=buttons)
    ((played, choice),) = found
    return words.picked(played.match.terms, choice, await _enter(context, played, Entry(choice=choice)))


async def guess(context: CommandContext) -> Message:
    chat, (runs, named) = _playing_chat(context), total_in(context.argument) or (0, "")
    if not 0 < runs <= MOST_RUNS:
        raise Refusal(words.unreadable_guess())
    offered = rounds = [_round(context, chat, named)] if named.startswith(MATCH) else _current(context, chat)
    if not named:
        rounds = _current_or_just_closed(context, chat)
    elif not named.startswith(MATCH):
        rounds = list({played.id: played for played, _ in _choices(context, chat, named)}.values())
    if len(rounds) != 1:
        fixtures = (each.match.terms.fixture for each in rounds or offered)
        # Whoever taps one makes that guess, so it shows the runs.
        buttons = (
            Button(fig.dotted(fig.short_versus(each), str(runs)), f"guess {runs} {match_topic(each.id)}")
            for each in fixtures
        )
        raise Refusal(replies.which_match(), buttons=buttons)
    name = await _enter(context, rounds[0], Entry(guess=runs))
    return words.guessed(rounds[0].match.terms.fixture, runs, name)
