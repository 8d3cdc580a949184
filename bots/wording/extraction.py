"""Brings the catalogues up to date with the code: `python -m bots.wording.extraction [NEW_CODE]`.

It needs Babel, which comes with the dev extra. A catalogue is written sorted, unwrapped and with no line
numbers, so that two branches' changes to it seldom conflict.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import polib
from babel.messages.catalog import Catalog, Message
from babel.messages.extract import extract_from_dir

from bots.wording.language import GLOSSARIES, LOCALES


def messages() -> list[Message]:
    """Every message that the code marks."""
    catalogue = Catalog()
    for _path, _line, message, _comments, context in extract_from_dir(Path(__file__).parent):
        catalogue.add(message, context=context)
    return [each for each in catalogue if each.id]


def start(path: Path) -> None:
    """A new catalogue, whose glossaries ask for the names and words that the others have."""
    catalogue = polib.POFile()
    catalogue.metadata = {
        "Content-Type": "text/plain; charset=utf-8",
        "Language": path.stem,
        "Plural-Forms": Catalog(path.stem).plural_forms,
    }
    others = (entry for each in path.parent.glob("*.po") for entry in polib.pofile(str(each)))
    asked = {(each.msgctxt, each.msgid) for each in others if each.msgctxt in GLOSSARIES}
    catalogue.extend(polib.POEntry(msgctxt=context, msgid=english) for context, english in asked)
    catalogue.save(str(path))


def update(path: Path) -> Iterator[str]:
    """Add new messages and drop those that are gone. Yields a line on each, for the translator."""
    catalogue = polib.pofile(str(path), wrapwidth=0)
    plurals = range(Catalog(path.stem).num_plurals)
    old = {
        (each.msgctxt or "", each.msgid, each.msgid_plural): each for each in catalogue if not each.obsolete
    }
    entries = [old.pop(key) for key in list(old) if key[0] in GLOSSARIES]
    for message in messages():
        singular, plural = (message.id, "") if isinstance(message.id, str) else message.id
        entry = old.pop((message.context or "", singular, plural), None) or polib.POEntry(
            msgctxt=message.context,
            msgid=singular,
            msgid_plural=plural,
            msgstr_plural=dict.fromkeys(plurals if plural else (), ""),
        )
        entries.append(entry)
        if not entry.translated():
            yield f"to translate: {singular}"
    yield from (f"dropped: {each.msgid} = {each.msgstr or each.msgstr_plural}" for each in old.values())
    catalogue[:] = sorted(entries, key=_order)
    catalogue.save(str(path))


def _order(entry: polib.POEntry) -> tuple[str, ...]:
    """The messages, and then each glossary."""
    context = entry.msgctxt or ""
    return context * (context in GLOSSARIES), entry.msgid.casefold(), entry.msgid, context


if __name__ == "__main__":
    for new in (LOCALES / f"{code}.po" for code in sys.argv[1:]):
        if not new.exists():
            start(new)
    for catalogue_path in sorted(LOCALES.glob("*.po")):
        for line in update(catalogue_path):
            print(f"{catalogue_path.name}: {line}")
