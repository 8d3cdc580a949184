"""Turns postpositions into prepositions: Hindi's "Australia in Kohli" is "Kohli in Australia"."""

import re
from collections.abc import Iterable, Sequence

# Marks a postposition in a catalogue, as "in {}" does. Alone, it marks a word that English does without.
SLOT = "{}"

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = rf"(?:(?:\d\d? )?{_MONTH} )?\d{{4}}"
_TIME = r"(?:(?:morning|afternoon|evening|night) )?[\d:.]+"
_RANGE = rf"{_DATE} to {_DATE}|{_TIME} to {_TIME}"
_COUNTED = r"(?:last|next|\d+(?:st|nd|rd|th))(?: \d+)? \w+|\d+ (?:seconds|minutes|hours|days|weeks)"
_OF_A_SIDE = "(?: (?:women|men|U19|A|team))*"
_JOINED = r"(?: ?[-–] ?| (?:v|vs|and) )"
# One word, such as Hindi's से, serves for both "2016 to 2019" and "since 2016".
_SINCE = re.compile(rf"\b({_DATE}) to\b(?! {_DATE}| \d\d\b)", re.IGNORECASE)


def in_english_order(pieces: Sequence[tuple[str, str]], rest: str, names: Iterable[str]) -> str:
    """Each piece is some text as typed, and the English for the words after it. `rest` follows the last."""
    text, moved = "", []
    for typed, english in pieces:
        text += typed
        if SLOT not in english:
            text += english
        elif english.strip() == SLOT:
            text = text.rstrip() + english.replace(SLOT, "")
        else:
            text, phrase = _take_phrase(text.rstrip(), english.strip(), names)
            text += " "
            moved.append(phrase)
    text = _SINCE.sub(r"since \1", text + rest) if pieces else rest
    # "in England against India" would read as a match between the two.
    moved.sort(key=lambda each: not each.startswith("against "))
    return " ".join(" ".join((text, *moved)).split()) if moved else text.strip()


def _take_phrase(text: str, template: str, names: Iterable[str]) -> tuple[str, str]:
    """The text without the name or date that ends it, and the template filled with that."""
    spaced = (re.escape(each) for each in names if " " in each and each.casefold() in text.casefold())
    name = rf"(?:{'|'.join((*spaced, r'[^ –-]+'))}){_OF_A_SIDE}"
    ending = rf"(?<!\S)(?:(?P<range>{_RANGE})|{_DATE}|{_COUNTED}|(?P<pair>{name}{_JOINED}{name})|{name}|\S+)$"
    if not (found := re.search(ending, text, re.IGNORECASE)):
        return text, template.replace(SLOT, "")
    needs_none = found["range"] or (found["pair"] and template == f"in {SLOT}")
    return text[: found.start()], found[0] if needs_none else template.replace(SLOT, found[0])
