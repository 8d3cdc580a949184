import asyncio
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from bots.tournaments.digests import moment_on, next_day
from core.cricket.match import Format
from core.simulation.match import simulate
from storage.bot.digests import Digest
from tests.rig import POLL
from tests.standins.espn_series import IPL

HEADLINE = "Your cricket for"


async def test_results_name_the_competition_and_format_and_turn_their_pages(rig):
    rig.espn.last_week()
    first = await rig.ask(rig.chat.private(1), "/results IPL")
    assert first.text.count("Indian Premier League · T20") == 8
    assert "Rajasthan Royals won" in first.text.split("\n")[1]
    assert (await rig.press(first, "More ›")).text.count("Chennai Super Kings won") == 3


async def test_the_schedule_goes_on_past_the_week_that_the_match_list_has(rig):
    rig.espn.last_week()
    rig.espn.fixture(16, "RR-RCB", datetime.now(UTC) + timedelta(days=30), **IPL)
    text = (await rig.ask(rig.chat.private(1), "/schedule RCB")).text
    assert "3 matches to come" in text
    assert "RR v RCB · 16th Match\nIndian Premier League · T20" in text


@pytest.mark.parametrize("command", ["/results xyzzy", "/schedule xyzzy", "/table xyzzy", "/digest xyzzy"])
async def test_words_that_mean_nothing_are_named(rig, command):
    assert "xyzzy" in (await rig.ask(rig.chat.private(1), command)).text


async def test_results_can_be_only_a_sides_wins_or_losses(rig):
    rig.espn.last_week()
    fan = rig.chat.private(1)
    every, wins, losses = [
        (await rig.ask(fan, f"/results RCB {it}".strip())).text for it in ("", "wins", "in losses")
    ]
    assert 0 < wins.count("🏆") == wins.count("Bengaluru won") == every.count("Bengaluru won")
    assert "Bengaluru won" not in losses and 0 < losses.count("🏆") == every.count("🏆") - wins.count("🏆")
    for typed, word in (("biggest win RCB", "biggest"), ("wins against RCB", "wins")):
        assert f"“{word}”" in (await rig.ask(fan, f"/results {typed}")).text


@pytest.mark.parametrize("command", ["results", "schedule"])
async def test_a_list_of_two_sides_offers_each_ones_matches(rig, command):
    rig.espn.last_week()
    reply = await rig.ask(rig.chat.private(1), f"/{command} RCB, CSK")
    alone = await rig.ask(rig.chat.private(2), f"/{command} RCB")
    assert (await rig.press(reply, "Royal Challengers Bengaluru")).text == alone.text != reply.text
    assert not (await rig.ask(rig.chat.private(1), f"/{command} RCB v CSK")).buttons


async def test_the_schedule_takes_a_month_by_itself(rig):
    rig.espn.last_week()
    rig.espn.fixture(16, "RR-RCB", start := datetime.now(UTC) + timedelta(days=45), **IPL)
    assert "1 match to come" in (await rig.ask(rig.chat.private(1), f"/schedule RCB {start:%B}")).text


async def test_a_match_is_not_said_to_be_in_play_before_its_first_ball(rig):
    game, fan = rig.list_match(), rig.chat.private(1)
    game.bowl(0)
    assert "No ball has been bowled yet" in (await rig.ask(fan, "/schedule India")).text
    game.bowl(3)
    rig.skip(600)
    assert "In play" in (await rig.ask(fan, "/schedule India")).text


async def test_a_match_that_is_called_off_before_its_start_stays_listed_until_the_delay_has_passed(rig):
    game, fan = rig.list_match(hours_ahead=0.1), rig.chat.private(1)
    await rig.ask(fan, "/delay 90")
    await rig.ask(fan, "/follow India")
    game.abandon()
    await rig.chat.until(lambda: rig.bot.tracker.listed[0].status.result or rig.skip(0.2))
    for command in ("/schedule", "/matches"):
        assert "🕒" in (await rig.ask(fan, command)).text
    rig.skip(120)
    assert "🕒" not in (await rig.ask(fan, "/schedule")).text


async def test_nor_does_one_that_is_called_off_after_its_toss_seem_to_begin(rig):
    game, fan = rig.list_match(), rig.chat.private(1)
    game.bowl(0)
    for text in ("/delay 90", "/follow India"):
        await rig.ask(fan, text)
    before = (await rig.ask(fan, "/schedule")).text
    game.abandon()
    await rig.chat.until(lambda: rig.bot.tracker.listed[0].status.result or rig.skip(0.2))
    assert (await rig.ask(fan, "/schedule")).text == before


async def test_a_digest_takes_a_zone_only_if_it_is_the_chats(rig):
    fan = rig.chat.private(1)
    assert "/timezone IST" in (await rig.ask(fan, "/digest 8am IST")).text
    await rig.ask(fan, "/timezone IST")
    assert "08:00 (Asia/Kolkata)" in (await rig.ask(fan, "/digest 8 a.m. IST")).text


async def set_digest(rig, chat, minutes_ahead=2):
    at = datetime.fromtimestamp(rig.clock.now() + 60 * minutes_ahead, ZoneInfo("Asia/Kolkata"))
    await rig.ask(chat, "/timezone Kolkata")
    assert f"{at:%H:%M} (Asia/Kolkata)" in (await rig.ask(chat, f"/digest {at:%I.%M%p}")).text


async def pass_time(rig, seconds):
    """Until every digest that falls due has been dealt with."""
    rig.skip(seconds)
    await rig.chat.until(lambda: not rig.bot.store.digests.due(rig.clock.now(), 1))
    await rig.idle()


async def test_a_digest_comes_once_and_silently_with_results_and_table_moves(rig):
    games, fan = rig.espn.last_week(), rig.chat.private(1)
    games[12].finish()
    await rig.ask(fan, "/follow RCB")
    await set_digest(rig, fan)
    await pass_time(rig, 125)
    (sent,) = (each for each in rig.chat.messages[fan] if HEADLINE in each.text)
    assert sent.silent
    assert "RCB v KKR · Royal Challengers Bengaluru won" in sent.text
    assert "RCB up to" in sent.text
    await rig.stop()
    await rig.start()
    rig.clock.set_back = 3600
    await pass_time(rig, 0)
    await rig.ask(fan, "/timezone Dhaka")
    await rig.ask(fan, "/timezone Kolkata")
    await pass_time(rig, 3700)
    assert len(rig.heard(fan, HEADLINE)) == 1
    assert "digest" not in (await rig.ask(fan, "/following")).text
    await pass_time(rig, 86_400)  # RCB have no match, and yesterday's is not told again
    assert sum("RCB v KKR · Royal" in each for each in rig.chat.texts(fan)) == 1


async def test_a_digest_gives_away_nothing_of_a_muted_match(rig):
    games, fan = rig.espn.last_week(), rig.chat.private(1)
    await rig.ask(fan, "/follow RCB")
    assert "muted" in (await rig.ask(fan, "/mute RCB-KKR")).text.lower()
    games[12].finish()
    await set_digest(rig, fan)
    await pass_time(rig, 125)
    assert rig.bot.store.digests.get(rig.bot.store.chats.find(rig.chat.place(fan)).id).told
    assert not rig.heard(fan, "RCB v KKR · Royal") and not rig.heard(fan, "RCB up to")


async def test_a_digests_start_times_show_in_each_readers_own_zone(on_telegram):
    rig, fan = on_telegram, on_telegram.chat.private(1)
    rig.skip((3600 - rig.clock.now()) % 86_400)  # to Kolkata's morning, so that the match is today's
    start = datetime.fromtimestamp(rig.clock.now() // 60 * 60 + 5 * 3600, UTC)
    rig.espn.add(simulate(1, Format.T20), id="9", start=start)
    await rig.ask(fan, "/follow India")
    await set_digest(rig, fan)
    await pass_time(rig, 125)
    (sent,) = (each for each in rig.chat.messages[fan] if HEADLINE in each.text)
    assert f'T20I · <tg-time unix="{start.timestamp():.0f}" format="wDt">11:30 IST<' in sent.raw["text"]


async def test_a_match_that_one_digest_gave_as_postponed_has_its_result_in_the_next(rig):
    game, fan = rig.espn.last_week()[12], rig.chat.private(1)
    game.abandon("Match postponed")
    await rig.ask(fan, "/follow RCB")
    await set_digest(rig, fan)
    await pass_time(rig, 125)
    assert rig.heard(fan, "RCB v KKR · Match postponed")
    game.resume()
    game.finish()
    await pass_time(rig, 86_400)
    assert len(rig.heard(fan, "RCB v KKR · Royal Challengers Bengaluru won")) == 1


async def test_nothing_comes_on_an_empty_day_when_muted_or_once_it_is_off(rig):
    rig.espn.last_week()[12].finish()
    idle, muted, off, keen = map(rig.chat.private, range(1, 5))
    for chat in (idle, muted, off, keen):
        await rig.ask(chat, "/follow Pakistan" if chat == idle else "/follow RCB")
        await set_digest(rig, chat)
    await rig.ask(muted, "/mute 1h")
    await rig.ask(off, "/digest off")
    await pass_time(rig, 125)
    assert [len(rig.heard(each, HEADLINE)) for each in (idle, muted, off, keen)] == [0, 0, 0, 1]


async def test_a_digest_waits_out_the_chats_delay_and_one_missed_in_an_outage_comes_late(rig):
    rig.espn.last_week()[12].finish()
    fan = rig.chat.private(1)
    await rig.ask(fan, "/follow RCB")
    await rig.ask(fan, "/delay 600")
    await set_digest(rig, fan)
    await rig.stop()
    rig.skip(3600)
    await rig.start()
    await pass_time(rig, 0)
    await asyncio.sleep(5 * POLL)
    assert not rig.heard(fan, HEADLINE)
    rig.skip(601)
    await rig.chat.until(lambda: rig.heard(fan, HEADLINE))


async def test_only_an_admin_sets_a_groups_digest_and_a_digest_alone_polls_nothing(rig):
    group = rig.chat.group(1)
    assert "Only admins" in (await rig.ask(group, "/digest 8", admin=False)).text
    assert "08:00" in (await rig.ask(group, "/digest 8")).text
    assert not rig.bot.outbox.has_follows()


@pytest.mark.parametrize("first", [date(2027, 3, 26), date(2027, 10, 29)])
@pytest.mark.parametrize("minute", [0, 90, 480])
def test_there_is_one_a_day_as_the_clocks_change(first, minute):
    zone, sent = ZoneInfo("Europe/London"), []
    start = moment_on(first, 0, zone)
    digest = Digest(1, minute, start)
    for now in range(int(start), int(start) + 5 * 86_400 - 7200, 600):
        if moment_on(day := next_day(digest, zone, now), minute, zone) <= now:
            digest = digest._replace(last_day=day)
            sent.append(datetime.fromtimestamp(now, zone))
    assert [each.date() for each in sent] == [first + timedelta(days) for days in range(5)]
    assert sum(each.hour * 60 + each.minute != minute for each in sent) <= (minute == 90)
