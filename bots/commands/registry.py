"""Every command that the bot answers."""

from bots.commands import (
    following,
    game,
    history,
    language,
    lookups,
    preferences,
    story,
    table,
    trending,
    week,
)

COMMANDS = (
    *following.COMMANDS,
    *lookups.COMMANDS,
    *story.COMMANDS,
    *table.COMMANDS,
    *week.COMMANDS,
    *history.COMMANDS,
    *trending.COMMANDS,
    *game.COMMANDS,
    *preferences.COMMANDS,
    *language.COMMANDS,
)
