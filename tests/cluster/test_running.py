"""What fans and operators see of a cluster."""

import asyncio
import signal
from contextlib import closing

from confluent_kafka import Producer

from core.cricket.match import Format
from core.engine.facts.overs import OverForecast
from core.engine.facts.play import Wicket
from core.simulation.match import simulate
from tests.cluster.services import PREFIX, connect, until
from tests.game_rig import ASHA, BEN, CARA, ask, tap, worth
from tests.predictor.positions import move_ratings_on, shipped
from tests.shared_data import needs_shared, real_match
from tests.standins.cricbuzz import KEY, CricbuzzStandIn
from tests.standins.discord import DiscordStandIn
from wicketbot.app.knowledge import Knowledge
from wicketbot.cluster.messages import DeadLetter, Progress, Topic


def a_wicket(game):
    return game.bowl_until(lambda ball: ball.dismissals).dismissals[0].player.name


def wickets(node, chat):
    return [line for line in node.heard(chat).splitlines() if "WICKET" in line]


async def following(deployment, wickets_down=0):
    game = deployment.add(simulate(1, Format.T20))
    game.toss()
    for _ in range(wickets_down):
        a_wicket(game)
    crawler, node = await deployment.crawler_and_node()
    chat = node.chat.group(1)
    await follow(node, chat, game)
    return crawler, node, game, chat


async def follow(node, chat, game):
    await node.look_up(game)
    assert (await node.ask(chat, "/follow India v Australia")).startswith("Following India v Australia")


async def hears(node, chat, name):
    await until(lambda: any(name in line for line in wickets(node, chat)), f"the wicket of {name}")


async def test_a_node_answers_lookups_of_a_match_that_nobody_follows(deployment):
    game = deployment.add(simulate(1, Format.T20))
    runs = sum(ball.runs for ball in game.bowl(40))
    _, node = await deployment.crawler_and_node()
    single = await deployment.single_process()
    await node.look_up(game)
    assert f" {runs}/" in await node.ask_anew("/score IND-AUS")
    for command in ("/matches", "/score", "/scorecard", "/predict"):

        async def alike(command=command):  # a slow reply has a note on its age
            return await node.ask_anew(command) == await single.ask_anew(command)

        await until(alike, f"the same reply to {command}")


async def test_a_node_has_the_table_and_tells_who_is_through(deployment):
    games = deployment.espn.last_week()
    _, node = await deployment.crawler_and_node()
    chat = node.chat.group(1)

    async def has_the_table():
        return "CSK" in await node.ask_anew("/table IPL")

    await until(has_the_table, "the table")
    assert "Following" in await node.ask(chat, "/follow IPL")
    await until(lambda: "KKR (3rd) go through with a win" in node.heard(chat), "the reminder")
    games[12].toss()
    await until(lambda: "won the toss" in node.heard(chat), "the toss")
    games[12].abandon()
    await until(lambda: "Kolkata Knight Riders are through" in node.heard(chat), "the verdict")
    assert "Table: KKR 3rd on 5 points" in node.heard(chat)


async def test_a_hindi_chat_plays_a_pick_through_to_the_leaderboard(deployment):
    game = deployment.add(simulate(1, Format.T20), minutes_ahead=30)
    _, node = await deployment.crawler_and_node()
    chat, winner = node.chat.group(1), game.match.result.winner
    await node.look_up(game)
    for text in ("/language hindi", "/follow भारत", "/game on"):
        await node.ask(chat, text)

    def sent(words):
        return until(
            lambda: next((each for each in node.chat.messages[chat] if words in each.text), None), words
        )

    offer, total = await sent("🤖"), game.match.innings[0].score.runs
    buttons, side = dict(offer.buttons), {"India": "भारत", "Australia": "ऑस्ट्रेलिया"}[winner.name]
    points = worth(offer, side)
    assert points != 50, "the odds are the model's"
    assert side in await tap(node.chat, offer, side, ASHA)
    await ask(node.chat, chat, f"/guess {total}", str(total), BEN)
    await sent(f"{a_wicket(game)} ")
    await sent("🔒")
    offer.buttons = buttons
    assert "🔒" in await tap(node.chat, offer, side, CARA)
    game.finish()
    await sent(f"Ben ({total})")
    board = (await ask(node.chat, chat, "/leaderboard all", "🏅", ASHA)).text
    assert f"Asha · {points} " in board and "Ben · 25 " in board and "Cara" not in board
    assert not any(each in node.heard(chat) for each in ("WICKET", "won by", "points", "Win chance"))
    assert "Traceback" not in node.output


async def test_the_job_forecasts_with_the_crawlers_ratings(deployment):
    move_ratings_on(deployment.home("crawler"))
    _, node, game, _ = await following(deployment)
    await until(lambda: node.state(game).lineups, "the line-ups")
    game.bowl_until(lambda ball: ball.balls == 30)
    await until(lambda: node.has_every_ball(game), "five overs")
    state = node.state(game)
    (sent,) = (each.fact.forecast for each in state.ledger.standing() if isinstance(each.fact, OverForecast))
    match = state.fixture, state.lineups, state.toss
    with closing(Knowledge(deployment.home("crawler"))) as knowledge:
        moved = knowledge.context(*match).model.forecast(state.card)
    unmoved = shipped().for_match(*match).forecast(state.card)
    assert sent == moved != unmoved


async def test_a_new_follower_gets_no_backlog_even_on_a_node_that_joins_late(deployment):
    _, node, game, chat = await following(deployment, wickets_down=2)
    await hears(node, chat, a_wicket(game))
    other = await deployment.node("other")
    await follow(other, chat, game)
    name = a_wicket(game)
    await hears(node, chat, name)
    await hears(other, chat, name)
    assert (len(wickets(node, chat)), len(wickets(other, chat))) == (2, 1)


@needs_shared
async def test_a_chat_that_follows_a_player_hears_of_a_match_that_starts_later(deployment):
    game = deployment.add(real_match(1359531))
    _, node = await deployment.crawler_and_node()
    chat = node.chat.group(1)
    assert "Following" in await node.ask(chat, "/follow Rohit Sharma")
    game.toss()
    await until(lambda: (state := node.state(game)) and state.lineups, "the line-ups")
    await hears(node, chat, a_wicket(game))


async def test_the_operator_hears_that_no_crawler_is_left_and_a_fan_gets_the_last_score(deployment):
    deployment.settings["operator_chat"] = f"discord:{(office := DiscordStandIn().group(2))}"
    crawler, node, _, chat = await following(deployment, wickets_down=1)
    told = len(node.chat.messages[office])
    crawler.kill()
    await until(lambda: any("no crawler" in each for each in node.chat.texts(office)[told:]), "the notice")
    score = await node.ask(chat, "/score")
    assert "/1" in score
    assert "not answering" in score


async def test_a_crawler_that_takes_over_while_espn_is_down_carries_on_with_cricbuzz(deployment):
    async with CricbuzzStandIn() as cricbuzz:
        deployment.settings |= {
            "cricbuzz_url": cricbuzz.url,
            "cricbuzz_key": KEY,
            "cricbuzz_monthly_quota": 10**9,
        }
        first, node, game, chat = await following(deployment)
        await deployment.crawler("second")
        coverage = cricbuzz.add(game.match)
        await hears(node, chat, a_wicket(game))
        first.kill()
        deployment.espn.fail()
        name = a_wicket(game)
        coverage.bowl(game.bowled)
        await hears(node, chat, name)
    assert len(wickets(node, chat)) == 2


async def test_a_crawler_that_was_replaced_while_frozen_stands_down_and_undoes_no_correction(deployment):
    first, node, game, chat = await following(deployment)
    second = await deployment.crawler("second")
    await hears(node, chat, a_wicket(game))
    old = await until(lambda: next((each for each in (first, second) if each.leading), None), "a leader")
    new = second if old is first else first
    old.signal(signal.SIGSTOP)
    await until(lambda: new.leading, "the takeover")
    game.rewrite(-1, dismissals=())
    await until(lambda: "Correction" in node.heard(chat), "the correction")
    old.signal(signal.SIGCONT)
    await until(lambda: "Another crawler leads now" in old.output, "the old crawler to stand down")
    await hears(node, chat, a_wicket(game))
    changes = [change for key, _, change, _ in node.alerts()[game.id] if ":wicket:" in key]
    assert changes == ["raise", "retract", "amend", "raise"]


async def test_a_crawler_that_is_told_to_stop_hands_over_and_exits_cleanly(deployment):
    first, node, game, chat = await following(deployment)
    first.signal(signal.SIGTERM)
    await deployment.crawler("second")
    await hears(node, chat, a_wicket(game))
    node.signal(signal.SIGTERM)
    await until(lambda: not (first.alive or node.alive), "both to exit")
    assert (first.exit_code, node.exit_code) == (0, 0)
    assert "Traceback" not in first.output + node.output


async def test_unreadable_messages_go_to_the_dead_letters_and_stall_nothing(deployment):
    _, node, game, chat = await following(deployment)
    bus, dead = connect(), []

    async def keep(letter, origin):
        dead.append((letter.topic, letter.excerpt))

    reading = asyncio.create_task(bus.read(Topic.DEAD_LETTERS, DeadLetter, keep))
    producer = Producer({"bootstrap.servers": "127.0.0.1:9092"})
    sent = [
        (topic.under(PREFIX), value)
        for topic in (Topic.REQUESTS, Topic.BOARD, Topic.UPDATES, Topic.EVENTS)
        for value in (b"\xff not JSON", b'{"schema": "reading.v2"}')
    ]
    for topic, value in sent:
        producer.produce(topic, value, game.id)
    producer.flush()
    await hears(node, chat, a_wicket(game))
    await until(lambda: set(sent) <= set(dead), "the dead letters")
    reading.cancel()


async def test_submitting_twice_leaves_one_job(deployment, cluster):
    assert "already running" in await cluster.submit()
    assert len(cluster.flink.running) == 1


async def test_a_job_that_is_replaced_in_mid_match_repeats_nothing(deployment, cluster):
    _, node, game, chat = await following(deployment)
    await hears(node, chat, a_wicket(game))
    assert "Submitted" in await cluster.submit("--replace", "--parallelism", 2)
    await hears(node, chat, a_wicket(game))
    assert len(wickets(node, chat)) == 2


async def test_a_new_job_manager_goes_on_where_the_last_stopped_and_replays_nothing(deployment, cluster):
    _, node, game, chat = await following(deployment)
    await hears(node, chat, a_wicket(game))
    await cluster.checkpoint()
    for each in (cluster.flink.job_manager, cluster.flink.task_manager):
        each.kill()
    bus, sent, name = connect(), [], a_wicket(game)

    async def keep(progress, origin):
        sent.extend(each.fact for each in progress.events if isinstance(each.fact, Wicket))

    reading = asyncio.create_task(bus.read(Topic.EVENTS, Progress, keep, offsets=bus.ends[Topic.EVENTS]))
    await cluster.submit("--parallelism", 2)
    await hears(node, chat, name)
    await until(lambda: sent, "the wicket on the topic")
    reading.cancel()
    assert sent[0].number == len(wickets(node, chat)) == 2
