"""Questions in a fan's own words, put to a whole bot that holds a few made-up matches."""

import random
import re
from collections import Counter
from datetime import date, timedelta

import pytest

from benchmarks.ask import Fan
from core.cricket.match import Format
from core.identity.teams import make_team
from tests.bots.commands.test_history import registered
from tests.past import AUSTRALIA, INDIA, OTHERS, balls_of, load, past, runs_of

MUMBAI, CHENNAI, DECCAN = map(make_team, ("Mumbai Indians", "Chennai Super Kings", "Deccan Chargers"))
IPL = {"international": False, "series": "Indian Premier League"}
WORLD_CUP = {"series": "ICC Cricket World Cup"}
MATCHES = [
    past(1, date(2023, 3, 4), venue="Wankhede Stadium, Mumbai"),
    past(2, date(2024, 2, 1), venue="Brisbane Cricket Ground, Woolloongabba, Brisbane"),
    past(3, date(2023, 11, 19), Format.ONE_DAY, stage="Final", **WORLD_CUP),
    past(4, date(2023, 10, 8), Format.ONE_DAY, **WORLD_CUP),
    past(5, date(2009, 5, 1), teams=(DECCAN, MUMBAI), **IPL),
]


@pytest.fixture
def fan(on_telegram):
    knowledge = on_telegram.bot._knowledge
    load(knowledge.history, *(registered(each, knowledge.people) for each in MATCHES[:4]), MATCHES[4])
    return Fan(on_telegram)


def named(name, team=INDIA):
    return next(each for each in MATCHES[0].lineups[team.id] if name in each.name)


async def press(fan, reply, label, place=None):
    button = next(each for row in reply.buttons for each in row if each.label == label)
    return await fan.ask(f"/{button.command}", place)


async def first_lines(fan, questions):
    return {typed: (await fan.ask(typed)).headline for typed in questions}


async def test_the_first_line_says_what_was_understood(fan):
    kohli, final = (
        "📊 Virat Kohli (India)",
        next(fan.rig.bot._knowledge.history.matches(date(2023, 11, 19))).result.summary,
    )
    wanted = {
        "/stats kohli t20i 2023": f"{kohli} · T20Is · 2023",
        "/stats Kohli's record against the Aussies": f"{kohli} · against Australia",
        "/stats kohli australia": f"{kohli} · against Australia",
        "/stats kohli india": f"{kohli} · for India",
        "/stats kohli in australia": f"{kohli} · in Australia",
        "/stats kohli at the gabba": f"{kohli} · Brisbane Cricket Ground",
        "/stats kohli cwc23 final": f"{kohli} · World Cup · finals · 2023",
        "/stats kohli last 2": f"{kohli} · last 2 matches",
        "/stats starc v kohli": "⚔️ Virat Kohli facing Mitchell Starc",
        "/stats kohli, rohit odi": f"{kohli} and Rohit Sharma (India) · ODIs",
        "/top 3 wicket-takers odi 2023": "🏅 Most wickets · ODIs · 2023",
        "/records mumbai 2023": "🏅 T20I records · 2023 · Mumbai",
        "/top sixes": "🏅 Most sixes · men's internationals",
        "/records india t20": "🏅 T20I records · India",
        "/records ipl 2009": "🏅 IPL records · 2009",
        "/records Deccan Chargers": "🏅 IPL records · Deccan Chargers",
        "/records in:t20i at:wankhede": "🏅 T20I records · Wankhede Stadium",
        "/records in:odi team:india": "🏅 ODI records · India",
        "/h2h ind aus t20": "⚔️ India v Australia (men) · T20s, in the matches on record",
        "who got the orange cap in 2009?": "🏅 Most runs · IPL · 2009",
        "who won the 2023 world cup": f"🏆 {final} · World Cup · finals · 2023",
    }
    assert await first_lines(fan, wanted) == wanted


async def test_a_nationality_means_the_national_side(fan):
    india = "🏅 Most runs · men's internationals · for India"
    wanted = {
        "/top runs by indians": india,
        "most runs by an Indian": india,
        "/top runs by indians in ipl": "I have no match on record for India · IPL.",
        "/top runs by west indians": "I have no match on record for West Indies.",
        "/top runs for mumbai indians": "🏅 Most runs · IPL · for Mumbai Indians",
        "/top runs indian premier league": "🏅 Most runs · IPL",
    }
    assert await first_lines(fan, wanted) == wanted


async def test_matches_points_to_the_schedule_for_what_lies_beyond_its_week(fan):
    fan.rig.list_match(hours_ahead=3)
    for typed in ("next month", "next 10 days", "india next month", "england"):
        assert "/schedule" in (await fan.ask(f"/matches {typed}")).text, typed
    for typed in ("", "india", "tomorrow", "england live"):
        assert "/schedule" not in (await fan.ask(f"/matches {typed}")).text, typed
    later = await press(fan, await fan.ask("/matches india next month"), "Later fixtures")
    assert later.headline.startswith("No fixture is listed for India")


async def test_a_word_is_used_or_named_and_never_dropped(fan):
    named_back = {
        "/stats kohli as captain": "captain",
        "man of the match 2011 final": "man of the match",
        "/stats man of": "man",
        "/stats kohli zzqq": "zzqq",
        "/stats kohli 2016 2024": "2024",
        "/stats kohli by year": "by year",
        "/stats kohli last century": "last",
        "/top runs in a season": "in a season",
        "/top stumpings": "stumpings",
        "/top dropped catches": "dropped",
        "/top wins": "wins",
        "/records biggest win odi": "win",
        "/h2h ind aus eng": "eng",
        "/scorecard ind aus 31 feb 2023": "31 feb 2023",
        "/matches india sixes": "sixes",
        "/follow india world cup": "world cup",
        "/follow kohli tests": "tests",
        "who won the raffle": "raffle",
    }
    lines = await first_lines(fan, named_back)
    assert not {typed: line for typed, line in lines.items() if f"“{named_back[typed]}”" not in line}


async def test_the_order_case_and_spacing_of_words_change_nothing(fan):
    luck, words = random.Random(1), ["kohli", "odi", "vs australia", "2023", "world cup"]
    wanted = (await fan.ask(f"/stats {' '.join(words)}")).text
    assert f"\n{runs_of(named('Kohli'), *MATCHES[2:4])} run" in wanted
    for _ in range(20):
        typed = "  ".join(luck.choice((str.upper, str.title))(each) for each in luck.sample(words, 5))
        assert (await fan.ask(f"/stats {typed}?")).text == wanted, typed


async def test_no_jumble_of_words_breaks_any_command(fan, caplog):
    luck = random.Random(2)
    words = """kohli starc v , and ind aus mi women ipl wc ashes wtc t20 tests 2023 2023/24 9999
        since last 5 next top runs stands average final 2nd gabba in at for today yesterday
        19 nov won score live home chasing " ' ; %
        {source} player:x in:odi team:x at:x # 0 ² ٣ é 🏏 boxing day season this can icc"""
    for _ in range(150):
        command = luck.choice(
            ["/stats", "/top", "/records", "/h2h", "/scorecard", "/matches", "/score", "/follow", ""]
        )
        typed = " ".join([command, *luck.choices(words.split(), k=luck.randint(1, 4))]).strip()
        assert "went wrong" not in (await fan.ask(typed)).headline, (typed, caplog.text)


async def test_catches_are_the_sum_of_the_dismissals(fan):
    outs = [out for each in MATCHES[:4] for ball in balls_of(each) for out in ball.dismissals]
    caught = Counter(out.fielders[0] for out in outs if out.kind == "caught")
    caught.update(out.bowler.short for out in outs if out.kind == "caught and bowled")
    lines = (await fan.ask("/top catches")).text.split("\n")
    assert lines[0] == "🏅 Most catches · men's internationals"
    counts = [int(found[1]) for line in lines if (found := re.search(r"\) (\d+) · ", line))]
    assert counts == [count for _, count in caught.most_common(10)]
    name, count = caught.most_common(1)[0]
    assert f"Catches: {count}" in (await fan.ask(f"/stats {name} catches")).text


async def test_a_batter_against_a_bowler_is_the_sum_of_their_balls(fan):
    batter, bowler = named("Rohit"), named("Starc", AUSTRALIA)
    balls = [
        it for each in MATCHES[:4] for it in balls_of(each) if (it.batter, it.bowler) == (batter, bowler)
    ]
    reply = await fan.ask("/stats rohit v starc")
    assert (
        f"In all\n{sum(it.bat_runs for it in balls)} runs from {sum(not it.wides for it in balls)} balls"
        in reply.text
    )
    assert "Average" in (await press(fan, reply, "Side by side")).text


async def test_the_fastest_fifty_counts_the_balls_faced_to_reach_it(fan):
    took = []
    for match in MATCHES[2:4]:
        made = {}
        for ball in balls_of(match):
            runs, faced = made.get(ball.batter, (0, 0))
            made[ball.batter] = runs + ball.bat_runs, faced + (not ball.wides)
            if runs < 50 <= made[ball.batter][0]:
                took.append(made[ball.batter][1])
    assert f"Fastest fifty: {min(took)} balls" in (await fan.ask("/records odi")).text


async def test_stands_take_one_line_until_they_are_asked_for(fan):
    reply = await fan.ask("/records odi")
    assert "Highest stand: " in reply.text and "2nd wicket" not in reply.text
    assert "\n2nd wicket: " in (await press(fan, reply, "Stands by wicket")).text


async def test_a_void_match_counts_for_nobody_but_has_a_card(fan):
    load(
        fan.rig.bot._knowledge.history, past(6, date(2009, 5, 8), teams=(DECCAN, MUMBAI), id="1473495", **IPL)
    )
    assert "1 IPL match" in (await fan.ask("/records ipl")).text
    rivalry = (await fan.ask("/h2h deccan chargers v mi")).text
    assert "\n1 IPL match" in rivalry and "8 May" not in rivalry
    assert "8 May 2009" in (await fan.ask("/scorecard ipl 8 may 2009")).text


async def test_any_day_of_a_match_finds_it(fan):
    days = tuple(date(2021, 1, 15) + timedelta(days=each) for each in range(5))
    load(fan.rig.bot._knowledge.history, past(7, days[0], Format.MULTI_DAY, dates=days))
    for day in (15, 17, 19):
        assert "15 Jan 2021 · " in (await fan.ask(f"/scorecard ind aus {day} jan 2021")).text
    assert "no match on record" in (await fan.ask("/scorecard ind aus 20 jan 2021")).text


async def test_a_year_of_a_league_that_spans_the_new_year_is_its_season(fan):
    sides, league = tuple(map(make_team, ("Sydney Sixers", "Perth Scorchers"))), {"series": "Big Bash League"}
    days = {date(2022, 12, 20): "2022/23", date(2023, 1, 9): "2022/23", date(2023, 12, 20): "2023/24"}
    days[date(2024, 1, 9)] = "2023/24"
    history = fan.rig.bot._knowledge.history
    for seed, (day, season) in enumerate(days.items(), 10):
        load(history, past(seed, day, teams=sides, season=season, international=False, **league))
    reply = await fan.ask("/top runs bbl 2023")
    assert "BBL · 2023/24\nIn the 2 BBL matches" in reply.text
    assert "BBL · 2022/23\nIn the 2 BBL matches" in (await press(fan, reply, "2022/23")).text


@pytest.mark.parametrize(
    ("match_format", "hours_ago"), [(Format.MULTI_DAY, 4 * 24 + 7), (Format.T20, 24 + 5)]
)
async def test_score_just_after_a_test_or_a_reserve_day_is_the_result(fan, match_format, hours_ago):
    fan.rig.list_match(8, match_format, hours_ahead=-hours_ago).finish()
    fan.rig.list_match(9, hours_ahead=72)
    assert "Starts" not in (await fan.ask("/score ind")).text


async def test_plain_words_get_their_answers_and_change_nothing(fan):
    rig, place = fan.rig, fan.new_chat()
    rig.list_match(8).bowl(9)
    rig.list_match(9, teams=OTHERS, hours_ahead=-24).finish()
    rig.list_match(10, hours_ahead=24, title="2nd T20I")
    score = (await fan.ask("/score ind")).text
    for typed in (
        "score?",
        "ind vs aus",
        "what's the India score",
        "did india win",
        "is kohli still batting",
        "is kohli out",
        "how many runs did kohli score today",
        "/score kohli",
    ):
        assert (await fan.ask(typed, place)).text == score, typed
    for typed in ("when is the next india match", "/matches tomorrow"):
        assert (
            "1 coming up. Tap one to follow it.\n🕒 India v Australia · 2nd"
            in (await fan.ask(typed, place)).text
        )
    for typed in ("who won the toss", "india playing xi"):
        assert (await fan.ask(typed)).text == (await fan.ask("/xi")).text
    assert (await fan.ask("/top runs toss")).headline == "I can't use “toss” in that question."
    assert "England v Pakistan" in (await fan.ask("who won yesterday", place)).text
    assert (await fan.ask("please follow india", place)).headline == "Did you mean /follow india?"
    assert not rig.bot.store.chats.find(place)


async def test_a_chat_with_a_delay_is_not_told_a_result_early(fan):
    place = fan.new_chat()
    await fan.ask("/delay 300", place)
    fan.rig.list_match(9, teams=OTHERS, hours_ahead=-3).finish()
    assert " won by " in (await fan.ask("who won england v pakistan")).text
    assert " won by " not in (await fan.ask("who won england v pakistan", place)).text


async def test_a_follow_of_one_format_gets_only_that_format(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    short, long = rig.list_match(1), rig.list_match(2, Format.MULTI_DAY, teams=(INDIA, OTHERS[0]))
    assert (await rig.ask(chat, "/follow india tests")).text.startswith("Following India (men), Tests only")
    short.bowl_until(lambda each: each.dismissals)
    await rig.wicket(long)
    assert len(rig.heard(chat, "WICKET")) == 1
    assert (await rig.ask(chat, "/unfollow india tests")).text.startswith("Unfollowed India (men), Tests")


async def test_following_the_test_championship_brings_its_tests(on_telegram):
    rig, chat = on_telegram, on_telegram.chat.private(1)
    game = rig.list_match(2, Format.MULTI_DAY, teams=OTHERS, series="England tour of Pakistan")
    assert "every Test between two of its nine sides" in (await rig.ask(chat, "/follow wtc")).text
    await rig.wicket(game)
    assert rig.heard(chat, "WICKET")


async def test_several_things_are_followed_together_or_not_at_all(fan):
    place = fan.new_chat()
    assert "“zzqq”" in (await fan.ask("/follow india, zzqq", place)).headline
    assert not fan.rig.bot.store.chats.find(place)
    await fan.ask("/follow india, rcb and trinidad and tobago", place)
    assert (await fan.ask("/following", place)).body == (
        "• India (men)",
        "• Royal Challengers Bengaluru (men)",
        "• Trinidad and Tobago (men)",
    )


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("Sydney, KKR", {"Sydney Sixers (men)", "Kolkata Knight Riders (men)"}),
        ("india and sydney, IPL", {"India (men)", "Sydney Sixers (men)", "Indian Premier League"}),
        ("IPL result, Sydney", {"Indian Premier League: result only", "Sydney Sixers (men)"}),
        ("Sydney, IPL result", {"Indian Premier League: result only", "Sydney Sixers (men): result only"}),
    ],
)
async def test_a_question_about_one_thing_in_a_list_keeps_the_rest(fan, typed, wanted):
    place = fan.new_chat()
    asked = await fan.ask(f"/follow {typed}", place)
    (sixers,) = (each for row in asked.buttons for each in row if each.label == "Sydney Sixers (men)")
    await fan.ask(f"/{sixers.command}", place)
    assert {each.removeprefix("• ") for each in (await fan.ask("/following", place)).body} == wanted


async def test_a_list_too_long_for_a_button_says_what_is_still_to_follow(fan):
    asked = await fan.ask("/follow New Zealand, Sydney, Kolkata Knight Riders, South Africa")
    assert asked.buttons
    assert asked.body[-1].endswith("send /follow new zealand, kolkata knight riders, south africa")


async def test_follow_asks_which_only_among_those_that_it_would_follow(fan):
    wanted = {
        "/follow Sydney KKR": "I don't know “Sydney KKR”.",
        "/follow Sydney IPL": "I can't use “ipl” in that question.",
        "/follow world cup tests": "I can't use “tests” in that question.",
        "/follow Sydney KKR tomorrow": "No match is listed for Sydney KKR tomorrow.",
        "/follow Kings BBL": "I can't use “bbl” in that question.",
        "/follow MI IPL": "Following Mumbai Indians (men)",
    }
    assert await first_lines(fan, wanted) == wanted
    for typed in ("Sydney BBL", "Kings IPL", "Kings KKR", "Sydney v KKR"):
        offered = [each for row in (await fan.ask(f"/follow {typed}")).buttons for each in row]
        followed = [(await fan.ask(f"/{each.command}")).headline for each in offered]
        assert len(offered) == 2 and followed == [f"Following {each.label}" for each in offered], typed


@pytest.mark.parametrize("state", ["coming", "live", "over"])
async def test_mi_is_mumbai_indians_on_a_day_that_they_play(fan, state):
    game = fan.rig.list_match(8, teams=(MUMBAI, CHENNAI), hours_ahead=2 if state == "coming" else -2, **IPL)
    if state != "coming":
        game.finish() if state == "over" else game.bowl(3)
    others = tuple(map(make_team, ("MI Cape Town", "Paarl Royals")))
    fan.rig.list_match(9, teams=others, hours_ahead=5, international=False)
    assert (await fan.ask("/follow MI")).headline == "Following Mumbai Indians (men)"


async def test_a_month_by_itself_is_a_period_but_not_every_may_is_a_month(fan):
    assert "· May 20" in (await fan.ask("/results India May")).headline
    assert "“may”" in (await fan.ask("who may win")).headline
    assert "“wins”" in (await fan.ask("/results wins")).headline
