"""What a command says while the history is not whole: during its first import, or an upgrade."""

from bots.commands.context import CommandContext, Refusal
from bots.wording import history as words


def loading_note(context: CommandContext) -> tuple[str, ...]:
    """That it is not whole, and how far it has got. Empty once it is whole."""
    history = context.services.history
    if progress := history.loading():
        return words.loading(*progress)
    return words.rebuilding(matches) if (matches := history.outdated()) else ()


def require_whole_history(context: CommandContext) -> None:
    if note := loading_note(context):
        raise Refusal(*note)
