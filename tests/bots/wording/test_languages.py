"""A chat's language holds through the whole bot, and no English escapes it."""

import re
from datetime import date

import pytest
from matplotlib.text import Text
from msgspec.structs import replace

from bots.charts.cache import ChartCache
from bots.charts.chart_data import chart_data_of
from bots.charts.match_chart import FIGURES
from bots.delivery import outbox
from bots.wording.events import describe
from bots.wording.language import in_language
from bots.wording.result import from_data
from core.cricket.match import Format
from core.cricket.played import updates
from core.engine.events import Change
from core.engine.step import step
from core.identity.well_known import FULL_MEMBERS, sides
from core.simulation.match import simulate
from tests.bots.charts.states import context_of, state_of
from tests.delivery_rig import delivery_rig, on_a_simulated_clock
from tests.finishes import TIE
from tests.past import load, past
from tests.pseudo_language import PSEUDO, installed, latin_words, pseudo

# Each command is also tried bare, and with a word that means nothing.
TYPED = {
    "follow": ["IND-AUS", "IND-AUS", "news", "Kohli", "IPL", "ENG women", "match:1", "match:404"],
    "following": [],
    "matches": ["live", "ENG"],
    "score": ["IND", "ENG", "match:404"],
    "predict": ["IND"],
    "scorecard": ["IND", "IND-AUS 2023", "IND-AUS 1999"],
    "summary": ["IND", "IND-AUS 2023", "match:1", "match:2"],
    "xi": ["match:1", "match:2"],
    "chart": ["z" * 300],
    "live": ["off", "off"],
    "stats": [
        "Kohli",
        "India",
        "Kohli last 2",
        "Kohli v Starc",
        "Kohli, Rohit",
        "Kohli 2023 sixes",
        "Kohli 1999",
    ],
    "top": ["wickets 2023", "average", "stands", "Kohli 2023 2024"],
    "h2h": ["IND-AUS", "ENG-PAK"],
    "records": ["T20I", "IND"],
    "table": ["IND-AUS", "IPL 2019"],
    "results": ["IND", "ENG"],
    "schedule": ["IND", "ENG"],
    "digest": ["8", "off"],
    "trending": ["IND", "IND women"],
    "settings": ["kinds", "every", "every 2", "key", "toss on", "role off", "everything"],
    "timezone": ["UTC+5:30"],
    "language": ["el"],
    "quiet": ["23-7", "", "off"],
    "mute": ["30", "2h", "999d", "IND-AUS", "", "IND off", "IND off", "off"],
    "delay": ["90", "", "off"],
    "game": ["on", "", "off", "on"],
    "pick": ["IND", "match:404 0"],
    "guess": ["185"],
    "leaderboard": ["week"],
    "forgetme": ["all"],
    "unfollow": ["news", "all", "all"],
    "help": [],
    "start": [],
    "forget": ["no", "yes"],
}
NONSENSE = "zzqq"
PLAIN_WORDS = ("score?", "when is the next india match", "who won yesterday", "follow IND", NONSENSE)
NOT_WORDS = re.compile(r"\[\d+:\w\]|(?<!\w)/[a-z2]+")  # Discord's timestamps, and commands


@pytest.fixture(autouse=True)
def _catalogue(tmp_path):
    with installed(tmp_path):
        yield


def names_in(*matches):
    """The words that come from a feed, which no catalogue can hold."""
    players = [player for match in matches for side in match.lineups.values() for player in side]
    fixtures = [match.fixture for match in matches]
    names = [name for each in players for name in (each.name, each.short, each.card_name)]
    names += [name for each in fixtures for team in each.teams for name in (team.name, team.short)]
    names += [name for each in fixtures for name in (each.title, each.series, each.venue, each.city)]
    return latin_words(" ".join(names))


def escaped(messages, names):
    texts = [text for each in messages for text in (each.text, *each.edits, *each.buttons)]
    lines = (line for text in texts for line in NOT_WORDS.sub("", text).split("\n"))
    return {line for line in lines if latin_words(line) - names}


def speak(rig, chat):
    store = rig.bot.store
    stored = store.chats.ensure(rig.chat.place(chat))
    store.set_preferences(stored, replace(stored.preferences, language=PSEUDO))


async def test_no_english_escapes_in_the_reply_to_any_command(anywhere):
    rig, chat = anywhere, anywhere.chat.group(1)
    load(rig.bot._knowledge.history, past(5, date(2023, 3, 4)), past(6, date(2023, 11, 19), Format.ONE_DAY))
    game = rig.list_match()
    rig.list_match(2, hours_ahead=5)
    game.bowl(150)
    commands = {each.name: each for each in rig.bot.dispatcher.commands}
    assert TYPED.keys() == commands.keys()
    names = names_in(game.match) | latin_words(
        f"Indian Premier League IPL T20 World Cup UTC ENG PAK English {NONSENSE}"
    )
    names |= latin_words(" ".join(each.name for each in sides() if each.circuit == FULL_MEMBERS))
    for command, arguments in TYPED.items():
        for argument in ("", NONSENSE, *arguments) if commands[command].argument else ("",):
            speak(rig, chat)
            rig.skip(10)  # or it is too many commands
            await rig.ask(chat, f"/{command} {argument}".strip())
            await rig.chat.until(lambda: "📌" not in rig.chat.texts(chat)[-1])  # a reply follows the card
    speak(rig, private := rig.chat.private(1))
    for count, words in enumerate(PLAIN_WORDS, 1):
        await getattr(rig.chat, "write", rig.chat.say)(private, words)
        await rig.chat.until(lambda count=count: len(rig.chat.texts(private)) == count)
    state = await rig.bot.tracker.look(game.id)
    for each in rig.bot.tracker.context(state).model.similar(state.card):
        names |= latin_words(f"{each.batting} {each.bowling}")
    found = escaped(rig.chat.received, names)
    assert not found, "\n".join(sorted(found))


async def test_a_whole_match_reaches_each_chat_in_its_own_language(anywhere):
    rig, greek, english = anywhere, anywhere.chat.private(1), anywhere.chat.private(2)
    speak(rig, greek)
    game = rig.list_match(hours_ahead=0.5)
    for chat in (greek, english):
        await rig.ask(chat, "/follow IND-AUS")
    await rig.chat.until(lambda: rig.heard(greek, pseudo("starts soon")))
    await rig.wicket(game)
    await rig.ask(greek, "/live")
    game.rewrite(-1, dismissals=())
    game.bowl(1)
    await rig.chat.until(lambda: rig.heard(greek, pseudo("Withdrawn: WICKET")))
    game.pause()
    await rig.chat.until(lambda: rig.heard(greek, pseudo("Rain stops play")))
    game.finish()
    await rig.caught_up(game, finished=True)

    assert not escaped(rig.chat.messages[greek], names_in(game.match))
    assert rig.heard(greek, "⏩") and rig.heard(greek, pseudo(" won by "))
    assert len(rig.heard(greek, pseudo("WICKET"))) == len(rig.heard(english, "WICKET")) > 5
    assert rig.heard(english, game.match.result.summary) and not rig.heard(english, pseudo("WICKET"))


@pytest.mark.parametrize("match_format", [*Format, "tie"])
def test_no_english_escapes_in_any_format_of_alert_correction_or_chart(match_format):
    match, state, texts = TIE if match_format == "tie" else simulate(3, match_format), None, []
    context = context_of(match)
    with in_language(PSEUDO):
        for update in updates(match, 60):
            state, events = step(context, state, update)
            for event in (*events, *(replace(each, change=Change.RETRACT) for each in events)):
                content = describe(event, match.fixture)
                texts += [*content.lines, *content.joined, content.title, content.standing]
        for drawn in (state_of(match, 70), state):
            for figure_of in FIGURES.values():
                texts += [each.get_text() for each in figure_of(chart_data_of(drawn)).findobj(Text)]
    names = names_in(match)
    assert pseudo("Forecast total") in texts
    assert not {each for each in texts if latin_words(each) - names}


@pytest.mark.parametrize("match_format", Format)
def test_a_result_worded_from_its_data_reads_as_the_source_does(match_format):
    for status in (simulate(seed, match_format).result for seed in range(6)):
        assert from_data(status.result, status.winner) == status.summary


async def test_the_chart_process_draws_in_the_language_asked_for(tmp_path, monkeypatch):
    setup = f"import pathlib, bots.wording.language as it; it.LOCALES = pathlib.Path({str(tmp_path)!r})"
    (tmp_path / "sitecustomize.py").write_text(setup)
    monkeypatch.syspath_prepend(tmp_path)
    charts, state = ChartCache(None, lambda *_, essential: None), state_of(simulate(1, Format.T20), 40)
    try:
        english = await charts.of(state)
        with in_language(PSEUDO):
            greek = await charts.of(state)
    finally:
        charts.close()
    assert english.key != greek.key and english.png != greek.png
    assert pseudo("runs scored") in greek.description


@on_a_simulated_clock
async def test_an_alert_is_worded_once_for_each_language_however_many_chats_get_it(home, monkeypatch):
    worded = []
    monkeypatch.setattr(
        outbox, "describe", lambda event, *rest: worded.append(event) or describe(event, *rest)
    )
    async with delivery_rig(home) as rig:
        rig.follow(range(40))
        for chat in range(20):
            rig.prefer(chat, language=PSEUDO)
        match = rig.at_a_wicket()
        await rig.settled()
        heard = [rig.platform.texts(str(chat))[0] for chat in range(40)]
    assert len(worded) == 2 * len(match.events)
    assert all(pseudo("WICKET") in each for each in heard[:20]) and all(
        "WICKET" in each for each in heard[20:]
    )


@on_a_simulated_clock
async def test_an_alert_stored_with_no_translations_is_still_sent_and_withdrawn(home):
    async with delivery_rig(home) as rig:
        rig.follow([1])
        rig.prefer(1, language=PSEUDO)
        match = rig.at_a_wicket()
        # As release 0.1.0 stored it.
        rig.store._db.execute("UPDATE alerts SET content = json_remove(content, '$.story', '$.translations')")
        await rig.settled()
        assert len(rig.platform.wickets()) == 1
        match.overturn()
        await rig.settled()
        withdrawn, correction = rig.platform.texts()[:2]
    assert pseudo("Withdrawn: WICKET") in withdrawn and pseudo("is not out") in correction
