"""The messages are fit to translate, and each catalogue fits the messages."""

import ast
import shutil
import subprocess
from string import Formatter

import pytest
from babel.messages.catalog import Message
from babel.messages.pofile import read_po

from bots.wording import extraction, language
from bots.wording.language import _, in_language, ngettext
from tests.pseudo_language import ROOT, forms, messages

MARKERS = {"_", "N_", "ngettext", "pgettext"}


def placeholders(text):
    return {name for _text, name, _format, _conversion in Formatter().parse(text) if name is not None}


def marker_calls(folder):
    for path in (ROOT / folder).rglob("*.py"):
        source = path.read_text()
        for node in ast.walk(ast.parse(source)) if "wording" in source else ():
            function = getattr(node, "func", None)
            if getattr(function, "id", getattr(function, "attr", None)) in MARKERS:
                yield path.relative_to(ROOT), node


@pytest.mark.parametrize("folder", ["core", "storage", "predictor", "bots", "wicketbot"])
def test_messages_are_only_in_the_wording_folder(folder):
    assert not [path for path, _call in marker_calls(folder) if not path.is_relative_to("bots/wording")]


def test_no_message_is_built_before_it_is_looked_up():
    def is_built(argument):
        formatted = isinstance(argument, ast.Call) and getattr(argument.func, "attr", "") == "format"
        chosen = isinstance(argument, ast.IfExp) and isinstance(argument.body, ast.Constant)
        return formatted or chosen or isinstance(argument, ast.JoinedStr | ast.BinOp)

    calls = marker_calls("bots/wording")
    texts = ((path, call, call.args[: 1 if call.func.id == "_" else 2]) for path, call in calls)
    assert not [f"{path}:{call.lineno}" for path, call, arguments in texts if any(map(is_built, arguments))]


def test_no_message_is_translated_as_its_module_is_imported():
    early = [
        f"{path.name}:{node.lineno}"
        for path in (ROOT / "bots/wording").rglob("*.py")
        for statement in ast.parse(path.read_text()).body
        if isinstance(statement, ast.Assign | ast.AnnAssign)
        for node in ast.walk(statement)
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in MARKERS - {"N_"}
    ]
    assert not early


def test_every_placeholder_has_a_name():
    texts = [text for each in messages() for text in forms(each.id)]
    assert len(texts) > 300
    assert not [text for text in texts if not all(map(str.isidentifier, placeholders(text)))]
    assert not [text for text in texts if "%s" in text or "%d" in text]


def test_no_message_is_a_scrap_to_be_glued_on():
    assert not [text for each in messages() for text in forms(each.id) if text != text.strip(" ,;")]


def fits(english, translation):
    """Whether each form has the message's placeholders. One that only English's plural has is optional."""
    used = [placeholders(each) for each in english]
    least, most = set.intersection(*used), set.union(*used)
    return all(least <= placeholders(each) <= most for each in translation) and (
        placeholders(translation[-1]) == used[-1]
    )


def faults(path, wanted):
    """What is wrong with a catalogue that should translate those messages."""
    with path.open("rb") as file:
        catalogue = read_po(file, locale=path.stem, abort_invalid=True)
    found = [f"obsolete: {each.id}" for each in catalogue.obsolete.values()]
    missing = {(each.context, forms(each.id)) for each in wanted}
    for each in (each for each in catalogue if each.id):
        english, translation = forms(each.id), forms(each.string)
        if each.fuzzy:
            found.append(f"fuzzy: {each.id}")
        if each.context in language.GLOSSARIES:
            continue
        if (each.context, english) not in missing:
            found.append(f"obsolete: {each.id}")
        elif not all(translation):
            found.append(f"empty: {each.id}")
        elif not fits(english, translation):
            found.append(f"placeholders: {each.id}")
        missing.discard((each.context, english))
    return found + [f"missing: {english}" for _context, english in missing]


@pytest.mark.parametrize("path", sorted(language.LOCALES.glob("*.po")), ids=lambda path: path.name)
def test_each_catalogue_translates_every_message_and_no_other(path):
    """`make messages` adds the new messages to translate, and drops the old."""
    assert not faults(path, messages())


SOUND = """
msgid "{team} won"
msgstr "{team} ने मैच जीता"

msgid "one ball"
msgid_plural "{count} balls"
msgstr[0] "एक गेंद"
msgstr[1] "{count} गेंदें"
"""


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("", "", None),
        ("{team} ने", "{side} ने", "placeholders"),
        ("{team} ने ", "", "placeholders"),
        ("{count} गेंदें", "गेंदें", "placeholders"),
        ("{team} ने मैच जीता", "", "empty"),
        ('msgstr[1] "{count} गेंदें"', "", "empty"),
        ('msgid "{team}', '#, fuzzy\nmsgid "{team}', "fuzzy"),
        ("{team} won", "{team} lost", "obsolete"),
        ("{count} balls", "{count} deliveries", "obsolete"),
        ('msgid "one', '#~ msgid "gone"\n#~ msgstr "गया"\n\nmsgid "one', "obsolete"),
        ('msgid "{team} won"\nmsgstr "{team} ने मैच जीता"', "", "missing"),
    ],
)
def test_a_fault_in_a_catalogue_is_found(tmp_path, old, new, fault):
    (path := tmp_path / "hi.po").write_text(SOUND.replace(old, new), encoding="utf-8")
    found = faults(path, [Message("{team} won"), Message(("one ball", "{count} balls"))])
    assert (found[0].partition(":")[0] if found else None) == fault


def test_a_new_catalogue_asks_for_every_message_and_name(tmp_path):
    shutil.copy(language.LOCALES / "hi.po", tmp_path)
    extraction.start(path := tmp_path / "bn.po")
    assert len(list(extraction.update(path))) == len(messages())
    assert {each.partition(":")[0] for each in faults(path, messages())} == {"empty"}
    assert 'msgctxt "name"\nmsgid "India"\nmsgstr ""' in path.read_text(encoding="utf-8")


def test_git_and_so_the_wheel_leave_no_catalogue_out():
    """The wheel holds every file of its packages that git does not ignore."""
    if not (ROOT / ".git").exists():
        pytest.skip("not a git checkout")
    ignored = subprocess.run(["git", "check-ignore", language.LOCALES / "hi.po"], cwd=ROOT)
    assert ignored.returncode == 1


def test_a_language_whose_catalogue_is_gone_falls_back_to_english(caplog):
    with in_language("../gone"):
        assert (_("Lunch"), ngettext("{count} day", "{count} days", 2)) == ("Lunch", "{count} days")
    assert "no catalogue" in caplog.text
