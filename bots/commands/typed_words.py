"""Puts the names and words that a catalogue lists back into English, which is all that commands read."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from bots.commands.word_order import SLOT, in_english_order
from bots.wording.language import NAME, TYPED, current_language, glossary, other_languages
from core.identity import well_known
from core.identity.teams import INDIC

_TOKEN = re.compile(rf"[0-9]+|[{INDIC}]+|[^\W\d_{INDIC}]+")
_WITHIN_A_NAME = re.compile(r"[\s.-]*")
_LONGEST_NAME = 6  # in tokens
_TIDY = str.maketrans({"\u200c": None, "\u200d": None, "।": " "})  # joiners, and the full stop
# Devanagari spellings that vary freely: मुम्बई and मुंबई, ऑस्ट्रेलिया and आस्ट्रेलिया, बेंगलुरू and बेंगलुरु.
_HALF_NASAL = re.compile("[ङञणनम]्(?=[क-घच-झट-ढत-धप-भस])")
_ALIKE = str.maketrans("ँऑॉीूईऊै", "ंआािुइउे")


def spelling_key(text: str) -> str:
    """What is left when case, spacing, accents, the nukta and such variants no longer matter."""
    letters = _HALF_NASAL.sub("ं", unicodedata.normalize("NFKD", _tidied(text).casefold())).translate(_ALIKE)
    return "".join(_TOKEN.findall("".join(each for each in letters if not unicodedata.combining(each))))


def as_english(typed: str, *, unfinished: bool = False) -> str:
    """ "भारत बनाम पाक २०२३" as "India v Pakistan 2023", in any chat. What is not listed stays as typed.

    If the text is `unfinished`, its last letters may be the start of a name.
    """
    # English words are not read as another language's, unless the chat is in that language.
    known = _english_by_key((current_language(),) if typed.isascii() else other_languages())
    if not known:
        return typed
    text, done = _tidied(typed), 0
    pieces: list[tuple[str, str]] = []
    tokens = list(_TOKEN.finditer(text))
    for at, token in enumerate(tokens):
        if token.start() < done:
            continue
        for last in reversed(list(_run(text, tokens[at : at + _LONGEST_NAME]))):
            key = spelling_key(text[token.start() : last.end()])
            english = known.get(key)
            if not english and unfinished and last is tokens[-1] and not key.isascii():
                begun = (name for each, name in known.items() if each.startswith(key) and SLOT not in name)
                english = next(begun, None)
            if english:
                before, after = text[done : token.start()], text[last.end() : last.end() + 1]
                pieces.append(
                    (before + " " * before[-1:].isalnum(), english + " " * bool(_TOKEN.match(after)))
                )
                done = last.end()
                break
    return in_english_order(pieces, text[done:], known.values())


def _tidied(text: str) -> str:
    composed = unicodedata.normalize("NFC", text).translate(_TIDY)
    return re.sub(r"\d", lambda digit: str(int(digit[0])), composed)


def _run(text: str, tokens: list[re.Match[str]]) -> Iterator[re.Match[str]]:
    """The first token, and those after it that may be of the same name."""
    end = tokens[0].start()
    for token in tokens:
        if not _WITHIN_A_NAME.fullmatch(text, end, token.start()):
            return
        end = token.end()
        yield token


@cache
def _english_by_key(languages: tuple[str, ...]) -> dict[str, str]:
    """With the best-known sides first, since an unfinished name is taken for the first that it fits."""
    listed = [
        (spelling_key(spelling), english)
        for language in languages
        for context in (NAME, TYPED)
        for english, spellings in glossary(context, language).items()
        for spelling in spellings.split(",")
    ]
    leading = {each.name for each in well_known.sides() if each.circuit in (well_known.FULL_MEMBERS, "ipl")}
    known: dict[str, str] = {}
    for key, english in sorted(listed, key=lambda each: each[1] not in leading):
        known.setdefault(key, english)
    return known
