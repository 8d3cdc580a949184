from msgspec.structs import replace

from bots.chat import Message
from bots.platforms.terminal import TerminalPlatform
from storage.bot.place import TERMINAL
from tests.bots.platforms.rig import CHART


async def test_each_chart_replaces_the_last(tmp_path, capsys):
    terminal = TerminalPlatform(tmp_path)
    for png in (b"first", b"second"):
        await terminal.send(TERMINAL, Message("Won", picture=replace(CHART, png=png)), "")
    (chart,) = tmp_path.iterdir()
    assert chart.read_bytes() == b"second"
    assert f"Chart: {chart}" in capsys.readouterr().out


async def test_the_words_are_shown_when_the_chart_cannot_be_saved(tmp_path, capsys):
    (taken := tmp_path / "file").touch()
    await TerminalPlatform(taken).send(TERMINAL, Message("Won", picture=CHART), "")
    assert "Won\nThe chart cannot be saved" in capsys.readouterr().out
