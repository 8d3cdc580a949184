"""Publishers' text, made fit for one line of a message."""

import html
import re

from core.news.links import is_wrapper

MAX_HEADLINE = 200
MAX_NAME = 40
# Control characters, halves of surrogate pairs, and marks that reverse the direction of the text.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")
_SECTION = re.compile(r" [|–-] (cricket|sports?)( news)?$", re.IGNORECASE)


def one_line(text: str, limit: int) -> str:
    line = " ".join(_UNPRINTABLE.sub(" ", html.unescape(text[: limit * 20])).split())
    return line if len(line) <= limit else f"{line[: limit - 1].rstrip()}…"


def tidy_headline(text: str, url: str, outlet: str = "") -> str:
    """The headline without the outlet's or section's name at its end."""
    line = one_line(text, 2 * MAX_HEADLINE)
    if is_wrapper(url):
        line = line.rsplit(" - ", 1)[0]
    elif outlet:
        line = line.removesuffix(f" - {outlet}").removesuffix(f" | {outlet}")
    return one_line(_SECTION.sub("", line), MAX_HEADLINE)
