"""Seeded texts that a fan, a cat on a keyboard or a forged button might send."""

import re
from functools import cache

from bots.questions import periods, vocabulary
from bots.wording.language import NAME, TYPED, glossary
from tests.bots.wording import test_languages

NAMES = """IND, AUS, India, IND-AUS, ind v pak, England, NZ, IND-W, CSK, RCB, MI, KKR, Deccan Chargers, IPL,
    WPL, BBL, ashes, world cup, wtc, hundred, bgt, asia cup, county championship, Kohli, Rohit, Starc, Surrey,
    Sharma, Smith, Mandhana, Bumrah, de Villiers, O'Brien, Lord's, MCG, Wankhede, Asia, Sydney, news,
    thrillers, all, off, on, yes, no, me, draw, every, role, key, result, default, highlights, wickets, kinds,
    private, threads, hindi, english, week, innings, overs, am, pm, h, min, utc, since, before, to, onwards"""
_NUMBERS = """0 1 2 5 7 00 07 -1 +5 10 14 20 24 50 51 99 100 185 999 1000 0000 0001 1800 1877 1899 1900 1970
    2016 2023 2024 2027 2038 2099 9999 65536 2147483648 9223372036854775808 1e9 1e999 nan inf 0x10 1_000 1,000
    1.5 .5 5. ² ³ ½ ① ⑳ Ⅷ ൰ ፩ 〇 五 1st 2nd 11th 99th 0th 2k23 2k99 2020s 2090s 185/4 23:59 24:00 99:99 23-7
    7-7 29/02/2023 31/12/2099 1/1/00 0/0/0000 01/02/9999 9999-12-31 0001-01-01 1800-01-01 2023-13 2023-02-30
    2023/24 2099/00 1999-00 20231119 20990199 13/2023 +14:00 -14 +5.5 <@&123456789012345678>"""
NUMBERS = [*_NUMBERS.split(), "9" * 60]
_IDS = """match: match:1 match:2 match:3 match:804813 match:804801 match:1384439 match:404 match:-1 match:%
    player: player:ba607b88 player:zz team: team:india team:india-women team:_ series: series:ipl series:wtc
    in: in:ipl in:india at: at:lords at:- pair:australia:india answer- answer-0 # #1 #2 #0 #-1 #99999 #²"""
SEPARATORS = [" "] * 30 + [
    "",
    ",",
    ", ",
    "-",
    " - ",
    "/",
    ".",
    ":",
    "#",
    "_",
    "&",
    "\n",
    "\t",
    "–",
    "।",
    "\xa0",
]
ODD = [
    *"\0\x01\x1b\x1c\x7f\x85\u200b\u200c\u200d\u2028\u202e\ufeff\ufffd\U0010ffff\u0301\u093c\u094d\u3164",
    *"'\"`%_*?\\{}[]()<>|~^$@;İıßſǅﬃ㎒ﷺ🏏",
    *("\ud83c", "{0}", "%s", "&amp;", "<b>", "```", "@everyone", "http://127.0.0.1", "' OR 1=1 --", "NEAR("),
]
ZEROS = "०٠০０𝟎"  # of other scripts' digits


@cache
def _pools():
    tables = (
        vocabulary._CUES,
        vocabulary._LINKS,
        vocabulary._FORMATS,
        vocabulary._STAGES,
        vocabulary._OTHERS,
    )
    filters = ",".join(text for table in tables for text in table.values())
    hindi = ",".join(text for context in (NAME, TYPED) for text in glossary(context, "hi").values())
    times = ",".join((*periods._DAYS_AWAY, *periods._WEEKDAYS, "feb,29 feb,last,next,this,season,year,days"))
    texts = (NAMES, NAMES, NAMES, filters, filters, ",".join(vocabulary._MEASURES.values()), hindi, times)
    return [[" ".join(each.split()) for each in text.split(",")] for text in texts] + [
        NUMBERS,
        NUMBERS,
        _IDS.split(),
    ]


def word(random):
    return random.choice(random.choice(_pools()))


def in_other_digits(text, zero):
    return re.sub("[0-9]", lambda digit: chr(ord(zero) + int(digit[0])), text)


def respelt(random, text):
    """The same words, as another keyboard or a paste might give them."""
    at = random.randint(0, len(text))
    return random.choice(
        (
            text.upper(),
            text.lower(),
            text.title(),
            text.replace(" ", random.choice(("  ", "\n", "\xa0", "\t"))),
            in_other_digits(text, random.choice(ZEROS)),
            text[:at] + random.choice("\u200b\u200e\u2060\ufeff\xad") + text[at:],
        )
    )


def mutated(random, text):
    at, words = random.randint(0, len(text)), text.split(" ")
    words[random.randrange(len(words))] = word(random)
    return random.choice(
        (
            " ".join(words),
            f"{text} {word(random)}",
            f"{word(random)} {text}",
            text[:at],
            text[:at] + text[at + 1 :],
            text[:at] + random.choice(ODD) + text[at:],
            text[:at] + random.choice(SEPARATORS[30:]) + text[at:],
            text.upper(),
            re.sub(r"\d+", lambda _: random.choice(NUMBERS), text),
            in_other_digits(text, random.choice(ZEROS)),
            ((text + random.choice(SEPARATORS)) * 200)[: random.choice((40, 199, 200, 256))],
            random.choice(ODD) * random.choice((1, 30, 200)),
        )
    )


def argument(random, command=""):
    """A few words of the bot's own, or an argument that the command takes, with some mistakes."""
    if (known := test_languages.TYPED.get(command)) and random.random() < 0.4:
        text = random.choice(known)
    else:
        count = random.choice((0, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 5, 8, 28))
        text = "".join(word(random) + random.choice(SEPARATORS) for _ in range(count))
    for _ in range(random.choice((0, 0, 0, 1, 1, 2))):
        text = mutated(random, text)
    return text.strip()
