"""The Hindi catalogue in use: its grammar, its names, and the places where Devanagari does not fit."""

import re
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from bots.charts.cache import ChartCache
from bots.chat import Table, Wait
from bots.commands.parsing import hours_in, minute_in
from bots.commands.typed_words import as_english
from bots.wording import menus
from bots.wording.events import describe
from bots.wording.language import in_language
from bots.wording.names import proper_name, short_name
from bots.wording.preferences import mute_buttons, quiet_hours
from bots.wording.rankings import measure_name
from bots.wording.result import status_words
from bots.wording.scorecard import WIDTH, match_card
from bots.wording.times import ago, duration, start_line, time_of_day
from core.cricket.match import Format, Pause, Phase, Status
from core.cricket.played import updates
from core.engine.facts.match import Paused, Resumed
from core.engine.step import step
from core.identity.teams import make_team
from core.simulation.match import simulate
from storage.bot.preferences import Preferences
from storage.history.figures import Measure
from tests.bots.charts.states import context_of, state_of
from tests.bots.wording.test_alerts import FIRST, said
from tests.delivery_rig import delivery_rig, on_a_simulated_clock
from tests.pseudo_language import ROOT
from tests.transcript import every_reply, shown
from wicketbot.app.bot import COMMANDS

DEVANAGARI = re.compile("[\u0900-\u097f]")
ENGLISH_SIDE = re.compile(r"\b(India|Australia|IND|AUS)\b")


@pytest.fixture
def hindi():
    with in_language("hi"):
        yield


@pytest.mark.parametrize(
    ("english", "name"),
    [
        ("India Women", "भारत महिला"),
        ("India A", "भारत ए"),
        ("Sri Lanka Women Under-19s", "श्रीलंका अंडर-19 महिला"),
        ("U.S.A.", "अमेरिका"),
        ("Kings XI Punjab", "किंग्स इलेवन पंजाब"),
        ("ICC Men's T20 World Cup", "टी20 विश्व कप"),
        ("ICC Women's World Cup 2025", "महिला विश्व कप 2025"),
        ("2nd ODI", "दूसरा वनडे"),
        ("12th Match, Group A", "12वां मैच, ग्रुप A"),
        ("1st Semi-Final (N)", "पहला सेमीफाइनल (N)"),
        ("Australia tour of India 2023/24", "ऑस्ट्रेलिया का भारत दौरा 2023/24"),
        ("Sydney Sixers Women", "Sydney Sixers Women"),
        ("2nd Unofficial Test", "2nd Unofficial Test"),
        ("", ""),
    ],
)
def test_a_name_is_wholly_in_hindi_or_left_as_it_is(english, name):
    assert proper_name(english) == english
    with in_language("hi"):
        assert proper_name(english) == name


def test_a_scoreline_has_a_short_hindi_name_where_there_is_one(hindi):
    teams = ("Chennai Super Kings", "Mumbai Indians Women", "Pakistan", "Perth Scorchers")
    assert [short_name(make_team(each)) for each in teams] == ["चेन्नई", "मुंबई महिला", "पाकिस्तान", "PS"]


def test_an_ordinal_takes_the_form_that_its_sentence_needs(hindi):
    assert measure_name(Measure.HIGHEST_STAND, 3) == "तीसरे विकेट की सबसे बड़ी साझेदारी"


def test_a_day_of_a_match_is_an_ordinal_only_in_hindi():
    def lunch_and_morning():
        facts = Paused(Pause.LUNCH, day=3), Resumed(Pause.STUMPS, day=3)
        return [said(each, FIRST, Format.MULTI_DAY).partition(" · ")[0].partition(" ")[2] for each in facts]

    assert lunch_and_morning() == ["Lunch, day 3", "Day 3 begins"]
    with in_language("hi"):
        assert lunch_and_morning() == ["तीसरा दिन: लंच", "तीसरे दिन का खेल शुरू"]


def test_a_date_has_hindi_words_and_latin_digits(hindi):
    start = datetime(2023, 11, 19, 8, 30, tzinfo=UTC)
    line = start_line(start, start.timestamp() - 3600, Preferences(zone="Asia/Kolkata"))
    assert line.words == "1 घंटे बाद (रविवार, 19 नवंबर, दोपहर 2 बजे IST)"


@pytest.mark.parametrize(
    ("english", "words"),
    [
        ("00:15", "रात 12:15 बजे"),
        ("04:00", "सुबह 4 बजे"),
        ("12:00", "दोपहर 12 बजे"),
        ("19:30", "शाम 7:30 बजे"),
        ("23:05", "रात 11:05 बजे"),
    ],
)
def test_a_time_has_its_part_of_the_day(english, words):
    assert time_of_day(minute_in(english)) == english
    with in_language("hi"):
        assert time_of_day(minute_in(english)) == words


def test_one_hour_is_inflected_in_a_sentence_and_not_on_a_button(hindi):
    assert ago(duration(3600)) == "1 घंटे पहले"
    assert [each.label for each in mute_buttons()[:2]] == ["1 घंटा", "4 घंटे"]


def test_times_can_be_typed_back_as_they_are_shown(hindi):
    for minute in range(0, 1440, 30):
        assert minute_in(as_english(time_of_day(minute))) == minute
        for hours in ((minute, (minute + 480) % 1440), (minute, (minute + 1200) % 1440)):
            assert hours_in(as_english(quiet_hours(hours))) == hours


@pytest.mark.parametrize(
    ("phase", "summary", "words"),
    [
        (Phase.OVER, "India won by 6 wkts (11b rem)", "भारत ने 6 विकेट से मैच जीता (11 गेंदें बाकी रहते)"),
        (Phase.OVER, "India won by 99 runs (DLS method)", "भारत ने 99 रन से मैच जीता (डीएलएस नियम से)"),
        (Phase.OVER, "Match tied (India won the Super Over)", "मैच टाई रहा; भारत ने सुपर ओवर जीता"),
        (Phase.OVER, "Match abandoned without a ball bowled", "मैच बिना कोई गेंद फेंके रद्द"),
        (Phase.OVER, "Match abandoned due to rain (no toss)", "बारिश के कारण मैच रद्द"),
        (Phase.OVER, "No result", "मैच बेनतीजा रहा"),
        (Phase.OVER, "Match Postponed due to floodlights", "मैच स्थगित"),
        (Phase.LIVE, "Scotland opt to bat", "स्कॉटलैंड ने टॉस जीतकर बल्लेबाजी चुनी"),
        (Phase.LIVE, "India won toss & fielded", "भारत ने टॉस जीतकर गेंदबाजी चुनी"),
        (Phase.LIVE, "Covers are coming off", ""),
    ],
)
def test_what_a_feed_says_in_english_is_read_in_hindi(hindi, phase, summary, words):
    winner = make_team("India") if phase is Phase.OVER and " won " in summary else None
    assert status_words(Status(phase, summary, winner=winner)) == words


def test_alerts_have_the_words_of_a_sports_page_and_no_english_side(hindi):
    match, state, lines = simulate(1, Format.ONE_DAY), None, []
    context = context_of(match)
    for update in updates(match, 6):
        state, events = step(context, state, update)
        lines += [line for each in events for line in describe(each, match.fixture).lines]
    assert all(any(word in each for each in lines) for word in ("विकेट", "लक्ष्य", "अर्धशतक", "साझेदारी"))
    assert not [each for each in lines if ENGLISH_SIDE.search(each) or re.search("[०-९|{}]", each)]


@pytest.mark.slow
async def test_no_reply_names_a_side_in_english_or_outgrows_a_button(anywhere):
    for typed, replies in await every_reply(anywhere, "hi"):
        text = "\n".join(map(shown, replies))
        assert DEVANAGARI.search(text), typed
        assert not ENGLISH_SIDE.search(re.sub("“.*”", "", text)), text
        assert all(len(label) < 80 for each in replies for label in each.buttons), text


def test_no_figure_of_a_scorecard_comes_after_letters_of_unknown_width(hindi):
    match = simulate(3, Format.T20)
    card = match_card(match.fixture, match.lineups, state_of(match, 200).card, finished=False)
    rows = [row for each in card if isinstance(each, Table) for row in each.text.split("\n")]
    in_columns = [each for each in rows if re.search(r"\S {2,}\S", each)]
    assert len(in_columns) > 15 and "बल्लेबाजी" in rows
    assert all(len(each) == WIDTH and not DEVANAGARI.search(each) for each in in_columns)


async def test_a_chart_keeps_latin_letters_and_is_drawn_once_for_both_languages(monkeypatch):
    charts, state, drawn = (
        ChartCache(None, lambda *_, essential: None),
        state_of(simulate(1, Format.T20), 40),
        [],
    )
    monkeypatch.setattr(charts._process, "open", lambda: None)
    monkeypatch.setattr(
        charts._process, "draw", lambda _state, _kind, language: drawn.append(language) or b"png"
    )
    with in_language("hi"):
        hindi = await charts.of(state)
    english = await charts.of(state)
    charts.close()
    assert drawn == ["en"] and (hindi.key, hindi.png) == (english.key, english.png)
    assert "भारत" in hindi.description and "India" in english.description


def test_menus_and_descriptions_are_short_enough_not_to_be_cut(hindi):
    commands = [menus.HELP, menus.START, *(each.command for each in COMMANDS)]
    assert all(len(text) <= 100 for each in commands for text in (menus.summary(each), menus.hint(each)))
    assert len(menus.description()) <= 512 and len(menus.short_description()) <= 120


@on_a_simulated_clock
async def test_a_message_that_waits_to_be_tried_again_takes_the_new_language(home):
    async with delivery_rig(home) as rig:
        rig.follow([1])
        send = rig.platform.send

        async def refuse_once(*_, **__):
            rig.platform.send = send
            rig.prefer(1, language="hi")
            raise Wait(5, everywhere=False)

        rig.platform.send = refuse_once
        rig.at_a_wicket()
        await rig.settled()
        assert "विकेट" in rig.platform.texts()[0]


def test_english_never_loads_a_catalogue():
    code = """if True:
        import sys, wicketbot.app.bot
        from bots.commands.typed_words import as_english
        from bots.wording.names import proper_name
        assert proper_name(as_english("India")) == "India" and "polib" not in sys.modules"""
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)
