"""Presets as people type them: alone in /settings, or after what /follow names."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from bots.chat import Button
from storage.bot.preferences import Preset

_NAMES: dict[str, Preset | None] = {
    **{each.value: each for each in Preset},
    "all": Preset.EVERYTHING,
    "key moments": Preset.KEY_MOMENTS,
    "highlight": Preset.HIGHLIGHTS,
    "results": Preset.RESULT_ONLY,
    "default": None,
}
_NAME = "|".join(name.replace(" ", "[ _-]?") for name in sorted(_NAMES, key=len, reverse=True))
_PRESET = rf"(?:only |just )?({_NAME})(?: only)?"
_AFTER = re.compile(rf"[ ,:(]+{_PRESET}\)?(?:[.!]?$| ?[,;] ?(?:and )?| and )", re.IGNORECASE | re.ASCII)
_BEFORE = re.compile(rf"(?!all ){_PRESET}:? (?:of |for |from )?(.+)", re.IGNORECASE | re.ASCII)


class Clause(NamedTuple):
    """A part of /follow's argument: what to follow, and the preset that was asked for it."""

    text: str
    choice: str = ""  # the preset as typed; empty if none was

    @property
    def preset(self) -> Preset | None:
        return preset_named(self.choice)

    def keeping_choice(self, buttons: Iterable[Button]) -> list[Button]:
        """The buttons, with those that follow something else asking for the same preset."""
        ending = f" {self.preset or 'default'}" if self.choice else ""
        return [
            Button(each.label, each.command + ending) if each.command.startswith("follow ") else each
            for each in buttons
        ]


def preset_named(typed: str) -> Preset | None:
    found = re.fullmatch(_PRESET, typed.casefold())
    return _NAMES[re.sub(r"^key.+", "key", found[1])] if found else None


def clauses(typed: str) -> list[Clause]:
    """ "CSK everything, IPL and WPL result" is two: a preset is for all that is named since the last."""
    *pieces, rest = _AFTER.split(typed)
    if not pieces and (found := _BEFORE.fullmatch(typed)):
        return [Clause(found[2], found[1])]
    named = [*map(Clause, pieces[::2], pieces[1::2]), Clause(rest)]
    return [each for each in named if each.text] or [Clause(typed)]
