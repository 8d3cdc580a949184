"""The messages are fit to translate, and each catalogue fits the messages."""

import ast
import subprocess
from string import Formatter

import pytest
from babel.messages.pofile import read_po

from bots.wording import language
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


def misfits(path):
    """The translations that use a placeholder which their message does not supply."""
    with path.open("rb") as file:
        return [
            text
            for each in read_po(file)
            for text in forms(each.string)
            if each.id and not placeholders(text) <= placeholders("".join(forms(each.id)))
        ]


def test_translations_use_only_the_placeholders_of_their_messages(tmp_path):
    (tmp_path / "hi.po").write_text('msgid "{team} won"\nmsgstr "{side} जीता"\n', encoding="utf-8")
    assert misfits(tmp_path / "hi.po") == ["{side} जीता"]
    assert not [text for path in language.LOCALES.glob("*.po") for text in misfits(path)]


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
