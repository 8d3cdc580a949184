import sqlite3
from contextlib import closing

from storage.bot.schema import FILE_NAME
from storage.bot.store import Store
from tests.process import wicketbot


def test_a_database_that_is_damaged_deep_inside_stops_the_bot_with_no_traceback(home):
    Store(home).close()
    path = home / FILE_NAME
    with closing(sqlite3.connect(path)) as db:
        pages = db.execute(
            "SELECT rootpage FROM sqlite_master WHERE tbl_name = 'chats' AND rootpage"
        ).fetchall()
        (size,) = db.execute("PRAGMA page_size").fetchone()
    with path.open("r+b") as file:
        for (page,) in pages:
            file.seek((page - 1) * size)
            file.write(b"\xff" * size)
    result = wicketbot(home, "run")
    assert result.returncode == 1
    assert "doctor" in result.stderr and "Traceback" not in result.stderr
