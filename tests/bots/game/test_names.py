import random
import unicodedata

import pytest

from bots.game.names import LONGEST, display_name


@pytest.mark.parametrize(
    "name", ["Asha R.", "<b>x</b>", "@everyone", "AC/DC", "रोहित शर्मा", "👨\u200d👩\u200d👧", "ශ්\u200dරී"]
)
def test_an_ordinary_name_is_shown_as_typed(name):
    assert display_name(name) == name


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("Ben\n1. Cara", "Ben 1. Cara"),
        ("\u202eahsA", "ahsA"),
        ("\x1b[2JBen", "[2JBen"),
        ("\u200b\u200d ", ""),
        ("علی", "\u2068علی\u2069"),
        ("e" + "\u0301" * 50, "e" + "\u0301" * 3),
        ("example.org", "example.\u2060org"),
        ("/forget", "/\u2060forget"),
        ("http://1.2.3.4", "http:\u2060//1.2.3.4"),
    ],
)
def test_a_name_cannot_break_its_line_or_become_a_link(typed, shown):
    assert display_name(typed) == shown


def test_any_name_is_one_short_line():
    luck = random.Random(1)
    for _ in range(300):
        name = display_name("".join(chr(luck.randrange(0x3000)) for _ in range(luck.randrange(200))))
        shown = [each for each in name if each not in "\u2060\u2068\u2069\u200c\u200d"]
        assert len(shown) <= LONGEST
        assert not {"Cc", "Cf", "Zl", "Zp"} & set(map(unicodedata.category, shown))
