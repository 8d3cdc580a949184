"""/stats, /top, /records and /h2h. Each reads the same questions, and the words decide the kind of answer."""

from msgspec.structs import replace

from bots.chat import Message
from bots.commands.asking import Asked, is_a_known_player, sources_for
from bots.commands.context import CommandContext, CommandDefinition, Refusal
from bots.commands.history.access import delay_note, history_for, require_matches
from bots.commands.history.records import records, top
from bots.commands.history.rivalries import head_to_head
from bots.commands.history.stats import player_stats
from bots.commands.match_lookup import in_phase, listed_if_possible, nearest, on_topics, suggest_targets
from bots.commands.players import suggest_players
from bots.questions.question import Cue, Part
from bots.wording import history as words
from core.cricket.match import Phase
from core.identity.topics import rivals_for
from storage.history.lookups import Lookups


async def answer(context: CommandContext) -> Message:
    command = context.request.command
    if command == "stats" and not context.argument:
        raise Refusal(words.whose_career(), words.stats_example())
    typed = context.argument or (await _sides_next_to_meet(context) if command == "h2h" else "")
    async with history_for(context) as lookups:
        require_matches(context, lookups)
        sources = sources_for(context, about_players=command == "stats")
        # The command's own word is a part of "top 5" and "top score".
        text = f"top {typed}" if command == "top" else typed
        message = _answer(Asked(context, sources, text), lookups)
    return replace(message, body=(*message.body, *delay_note(context)))


async def _sides_next_to_meet(context: CommandContext) -> str:
    """Those of the match that /score would give, if that is one which the chat follows."""
    followed = on_topics(await listed_if_possible(context) or [], (each.topic for each in context.follows))
    if not followed or len(live := in_phase(followed, Phase.LIVE)) > 1:
        return ""
    fixture = (live[0] if live else nearest(followed, context.now)).fixture
    return " v ".join(each.name for each in fixture.teams)


def _answer(asked: Asked, lookups: Lookups) -> Message:
    question, command = asked.question, asked.context.request.command
    if question.players and (command == "stats" or all(map(is_a_known_player, question.players))):
        return player_stats(asked, lookups)
    if command == "top" or question.has(Part.MEASURE, Part.COUNT):
        return top(asked, lookups)
    if command == "h2h" or Cue.HEAD_TO_HEAD in question.cues:
        return head_to_head(asked, lookups, needs_two=command == "h2h")
    if command == "records":
        return records(asked, lookups)
    if question.unknown or not question.typed:
        asked.only(*Part, example=words.stats_example())
        raise Refusal(words.whose_career(), words.stats_example())
    if question.sides or any(map(rivals_for, asked.competitions)):
        return head_to_head(asked, lookups, needs_two=False)
    return records(asked, lookups)


COMMANDS = (
    CommandDefinition(words.STATS, answer, suggest_players),
    CommandDefinition(words.TOP, answer),
    CommandDefinition(words.RECORDS, answer, suggest_targets),
    CommandDefinition(words.H2H, answer, suggest_targets),
)
