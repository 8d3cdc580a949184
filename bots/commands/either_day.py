"""Hindi's कल is both yesterday and tomorrow. A catalogue lists such a word as "yesterday/tomorrow"."""

import re

_DAYS = {
    "yesterday/tomorrow": ("yesterday", "tomorrow"),
    "before-yesterday/after-tomorrow": ("day before yesterday", "day after tomorrow"),
}
_EITHER = re.compile("|".join(_DAYS))
# The past is tried first, since "what is yesterday's score" has both.
_PAST = re.compile(r"\b(?:was|won|made|took|played|result|score|scorecard|runs|wickets)\b")
_TO_COME = re.compile(r"\b(?:is|will|when|what time|schedule|forecast|chance)\b")
_LOOK_AHEAD = frozenset({"matches", "schedule", "predict", "follow", "unfollow", "mute"})


def both_days(text: str) -> tuple[str, str]:
    """The text with the day that has been, and with the one to come."""
    return _EITHER.sub(lambda it: _DAYS[it[0]][0], text), _EITHER.sub(lambda it: _DAYS[it[0]][1], text)


def with_day_settled(text: str, command: str) -> str:
    """By the tense, or else by the command. Plain words with no tense stay as they are."""
    past, to_come = both_days(text)
    if _PAST.search(text) and command not in _LOOK_AHEAD - {"matches"}:
        return past
    if command in _LOOK_AHEAD or _TO_COME.search(text):
        return to_come
    return past if command else text
