"""Making a member's display name safe to show in a line of the bot's."""

import re
import unicodedata

LONGEST = 40
_JOINERS = "\u200c\u200d"  # Indic scripts and emoji need them
_WORD_JOINER = "\u2060"  # it has no width
_ISOLATE, _END_ISOLATE = "\u2068", "\u2069"
# Where a platform would see a link, an address or a command.
_LINKABLE = re.compile(r"(?<=\w\.)(?=[^\W\d_]{2})|(?<=:)(?=//)|(?<=/)(?<![\w</:]/)(?=[A-Za-z])")


def display_name(typed: str) -> str:
    """One short line that links to nothing and cannot reorder the text around it. Empty if nothing shows."""
    kept, marks = [], 0
    for each in " ".join(typed[: 10 * LONGEST].split()):
        category = unicodedata.category(each)
        marks = marks + 1 if category.startswith("M") else 0
        # Stacked accents spill over the lines above and below.
        if marks <= 3 and (category not in ("Cc", "Cf", "Cs") or each in _JOINERS):
            kept.append(each)
    name = "".join(kept).strip(" " + _JOINERS)
    name = _LINKABLE.sub(_WORD_JOINER, name[: LONGEST - 1] + "…" if len(name) > LONGEST else name)
    is_right_to_left = any(unicodedata.bidirectional(each) in ("R", "AL", "AN") for each in name)
    return _ISOLATE + name + _END_ISOLATE if is_right_to_left else name
