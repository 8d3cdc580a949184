import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from core.cricket.match import Format
from tests.rig import POLL

TOUR = {
    "title": "ODI",
    "match_format": Format.ONE_DAY,
    "series": "Australia tour of India",
    "series_id": "777",
}


def line(text, side):
    """A side's line in the points table, as its cells."""
    return next(cells for cells in map(str.split, text.split("\n")) if cells[1:2] == [side])


async def ask_until(rig, chat, text, wanted):
    async with asyncio.timeout(30):
        while not wanted((reply := await rig.ask(chat, text)).text):
            rig.skip(400 * POLL)
    return reply.text


async def test_the_table_with_its_line_its_chances_and_what_a_side_needs(rig):
    rig.espn.last_week()
    fan = rig.chat.private(1)
    text = (await rig.ask(fan, "/table rcb")).text
    lines = text.split("\n")
    assert line(text, "CSK")[:6] == ["1", "CSK", "4", "4", "0", "8"]
    assert [line(text, side)[-1] == "Q" for side in ("CSK", "MI", "KKR")] == [True, True, False]
    assert set(lines[6]) == {"-"}
    assert max(map(len, lines[1:9])) <= 32
    assert "RCB need to win their last 2 to be sure." in lines
    assert "The other result that matters most: CSK to beat RR" in text
    assert (await rig.ask(fan, "/table RCB")).text == text
    assert (await rig.ask(fan, "can rcb still qualify?")).text == text
    assert "to qualify · top two" in (await rig.ask(fan, "/predict RCB")).text


async def test_with_no_argument_it_is_what_the_chat_follows(rig):
    rig.espn.last_week(minutes_ahead=300)
    fan = rig.chat.private(1)
    asked = await rig.ask(fan, "/table")
    assert list(asked.buttons) == ["Indian Premier League"]
    assert not rig.espn.asked("standings")
    await rig.ask(fan, "/follow KKR")
    assert "KKR need to win their last match to be sure." in (await rig.ask(fan, "/table")).text


async def test_a_result_is_counted_before_espn_counts_it_and_not_again_after(rig):
    games, fan = rig.espn.last_week(), rig.chat.private(1)
    games[12].finish()
    early = await ask_until(rig, fan, "/table IPL", lambda text: "RCB v KKR" in text)
    rig.espn.count()
    late = await ask_until(rig, fan, "/table IPL", lambda text: "RCB v KKR" not in text)
    assert line(early, "RCB") == line(late, "RCB")
    assert line(late, "RCB")[2:6] == ["4", "2", "2", "4"]


async def test_a_chat_with_a_delay_sees_no_result_early(rig):
    games, fan, late = rig.espn.last_week(), rig.chat.private(1), rig.chat.private(2)
    await rig.ask(late, "/delay 300")
    games[12].finish()
    rig.espn.count()
    assert line((await rig.ask(fan, "/table IPL")).text, "RCB")[2] == "4"
    held = (await rig.ask(late, "/table IPL")).text
    assert line(held, "RCB")[2:6] == ["3", "1", "2", "2"]
    assert "KKR" not in (await rig.ask(late, "/results RCB")).text
    rig.skip(301)
    assert line((await rig.ask(late, "/table IPL")).text, "RCB")[2] == "4"
    assert "KKR" in (await rig.ask(late, "/results RCB")).text


async def test_a_live_match_moves_the_chances_and_has_its_margin(rig):
    # RCB must win the last match to draw level with KKR, for fourth place.
    played = (
        "CSK-MI CSK-RCB CSK-KKR CSK-DC CSK-RR MI-RCB MI-KKR MI-RR MI-DC RR-RCB RR-KKR RR-DC KKR-DC DC-RCB"
    )
    game, fan = rig.espn.last_week(played, "RCB-KKR")[15], rig.chat.private(1)
    await rig.ask(fan, "/follow RCB")
    before = (await rig.ask(fan, "/table")).text
    game.bowl_until(lambda ball: ball.innings == 2)
    await rig.caught_up(game)
    during = (await rig.ask(fan, "/table")).text
    assert during != before
    (margin,) = [
        each for each in during.split("\n") if "RCB must" in each and "above KKR on net run rate" in each
    ]
    assert margin in (await rig.ask(fan, "/predict RCB")).text
    assert len(rig.heard(fan, margin)) == 3  # the alert at the innings break had it too


async def test_unknown_rules_give_a_table_and_no_chances(rig):
    rig.espn.last_week(series="Harbour Cup", series_id="555")
    text = (await rig.ask(rig.chat.private(1), "/table Harbour Cup")).text
    assert line(text, "CSK")[5] == "8"
    assert "no chances" in text
    assert "%" not in text


async def test_a_missing_fixture_gives_no_chances_and_no_verdicts(rig):
    del rig.espn.games[rig.espn.last_week()[15].id]
    text = (await rig.ask(rig.chat.private(1), "/table IPL")).text
    assert "Not all of the fixtures are known" in text
    assert "through" not in text


async def test_a_bilateral_series_gives_its_score_and_asks_for_no_standings_again(rig):
    for number, pair in enumerate(("IND-AUS", "IND-AUS", "AUS-IND"), 1):
        last = rig.espn.fixture(number, pair, datetime.now(UTC) + timedelta(days=3 * number - 8), **TOUR)
    text = (await rig.ask(rig.chat.private(1), "/table IND v AUS")).text
    assert "India have won the series, and lead 2–0 · 1 to play" in text
    (listed,) = (each for each in rig.bot.tracker.listed if each.fixture.id == last.id)
    assert rig.bot.tournaments.series_score(listed).wins == (2, 0)
    assert len(rig.espn.asked("standings")) <= 1


async def test_it_asks_only_about_what_is_wanted_and_reads_a_finished_day_once(rig):
    games, fan = rig.espn.last_week(), rig.chat.private(1)
    await rig.ask(fan, "/follow Pakistan")
    await rig.ask(fan, "/matches")
    assert not rig.espn.asked("scoreboard") + rig.espn.asked("standings")
    await rig.ask(fan, "/table IPL")
    await rig.stop()
    rig.skip(3600)
    await rig.start()
    await rig.ask(fan, "/table IPL")
    first = f"{games[1].match.fixture.start:%Y%m%d}"
    assert sum(each.query.get("dates") == first for each in rig.espn.asked("scoreboard")) == 1


async def test_it_asks_nothing_while_the_tracker_is_refused(rig):
    rig.espn.last_week()
    rig.espn.fail(429, what="scorepanel", retry_after=600)
    assert "not answering" in (await rig.ask(rig.chat.private(1), "/table IPL")).text
    assert not rig.espn.asked("scoreboard") + rig.espn.asked("standings")


@pytest.mark.parametrize(
    "fault",
    [
        {"status": 200, "body": b'{"children": [{"rows": []}]}'},
        {"status": 200, "body": b'{"groups": []}'},
        {"status": 403, "retry_after": 3600},
        {"status": 502},
    ],
)
async def test_failing_standings_cost_no_alert_and_the_operator_is_told(rig, fault):
    game, fan = rig.espn.last_week()[12], rig.chat.private(1)
    rig.espn.fail(what="standings", **fault)
    await rig.ask(fan, "/follow IPL")
    await rig.chat.until(lambda: rig.heard(fan, "starts soon"))
    await rig.wicket(game)
    game.finish()
    await rig.chat.until(lambda: rig.heard(fan, "Bengaluru won by"))
    monitor = rig.bot.monitor
    await rig.chat.until(lambda: rig.skip(1) or "standings of series 8048" in monitor.problems)
    assert set(monitor.problems) <= set(monitor.inessential)
    assert "not answering" in (await rig.ask(fan, "/table")).text
    rig.espn.recover()
    rig.skip(3600)
    await rig.chat.until(lambda: "standings of series 8048" not in monitor.problems)


async def test_a_bug_in_the_table_costs_no_alert(rig, monkeypatch):
    game, fan = rig.espn.last_week(minutes_ahead=300)[12], rig.chat.private(1)
    monkeypatch.setattr("bots.tournaments.seasons.live_table", lambda *_: 1 / 0)
    await rig.ask(fan, "/follow IPL")
    await rig.wicket(game)
    game.finish()
    await rig.chat.until(lambda: rig.heard(fan, "Bengaluru won by"))
    assert set(rig.bot.monitor.problems) == set(rig.bot.monitor.inessential) != set()


async def test_docked_points_take_a_verdict_back(rig):
    rig.espn.last_week()
    fan = rig.chat.private(1)
    await rig.ask(fan, "/follow MI")
    await rig.chat.until(lambda: rig.bot.tournaments.seasons.kept("8048").verdicts)
    rig.espn.docked["MI"] = 4
    await rig.chat.until(lambda: rig.skip(1) or rig.heard(fan, "Correction: whether Mumbai Indians go on"))
    assert not rig.heard(fan, "are through")


async def test_a_result_gives_the_state_of_its_series(rig):
    for number, days in ((1, -3), (2, 0), (3, 3)):
        rig.espn.fixture(number, "IND-AUS", datetime.now(UTC) + timedelta(days=days), **TOUR)
    game, fan = rig.espn.games["77702"], rig.chat.private(1)
    game.bowl(game.left - 1)
    await rig.ask(fan, "/follow IND-AUS")
    await rig.caught_up(game)
    await ask_until(rig, fan, "/table IND v AUS", lambda text: "lead the series 1–0" in text)
    game.finish()
    await rig.caught_up(game, finished=True)
    (result,) = (text for text in rig.chat.texts(fan) if "🏆" in text)
    assert "India have won the series, and lead 2–0" in result
