"""Cleaning text that comes from a user or a feed."""

import unicodedata

JOINERS = "\u200c\u200d"  # Indic scripts and emoji need them
_HIDDEN = ("Cc", "Cf", "Cs")  # controls, marks such as those of direction, and halves of a UTF-16 pair


def visible(text: str) -> str:
    """On one line, without the characters that cannot be seen or cannot be sent."""
    if not text.isprintable():
        text = "".join(
            each
            for each in text
            if each.isspace() or each in JOINERS or unicodedata.category(each) not in _HIDDEN
        )
    return " ".join(text.split())
