"""Making a member's display name safe to show in a line of the bot's."""

import re
import unicodedata

from core.text import JOINERS, visible

LONGEST = 40
_WORD_JOINER = "\u2060"  # it has no width
_ISOLATE, _END_ISOLATE = "\u2068", "\u2069"
# Where a platform would see a link, an address or a command.
_LINKABLE = re.compile(r"(?<=\w\.)(?=[^\W\d_]{2})|(?<=:)(?=//)|(?<=/)(?<![\w</:]/)(?=[A-Za-z])")


def display_name(typed: str) -> str:
    """One short line that links to nothing and cannot reorder the text around it. Empty if nothing shows."""
    kept, marks = [], 0
    for each in visible(typed[: 10 * LONGEST]):
        marks = marks + 1 if unicodedata.category(each).startswith("M") else 0
        if marks <= 3:  # stacked accents spill over the lines above and below
            kept.append(each)
    name = "".join(kept).strip(" " + JOINERS)
    name = _LINKABLE.sub(_WORD_JOINER, name[: LONGEST - 1] + "…" if len(name) > LONGEST else name)
    is_right_to_left = any(unicodedata.bidirectional(each) in ("R", "AL", "AN") for each in name)
    return _ISOLATE + name + _END_ISOLATE if is_right_to_left else name
