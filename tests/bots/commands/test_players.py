"""Players as fans name them, through a whole bot."""

from datetime import UTC, date, datetime
from unittest.mock import patch

import pytest
from msgspec import json
from msgspec.structs import replace

from core.cricket.match import Format, Player
from core.identity.teams import make_team
from core.simulation.match import simulate
from tests.past import OTHERS, load, opener, past
from tests.shared_data import needs_shared, real_match
from tests.standins.espn_shapes import espn_id

STARS = {
    "Lasith Malinga": "Lasith Malinga (Sri Lanka)",
    "Ross Taylor": "Ross Taylor (New Zealand)",
    "Hasaranga": "Wanindu Hasaranga (Sri Lanka)",
    "Suryakumar": "Suryakumar Yadav (India)",
    "Shreyas": "Shreyas Iyer (India)",
    "Jaddu": "Ravindra Jadeja (India)",
    "Virat": "Virat Kohli (India)",
    "Rohit": "Rohit Sharma (India)",
    "SKY": "Suryakumar Yadav (India)",
    "Thala": "MS Dhoni (India)",
    "MSD": "MS Dhoni (India)",
    "Hitman": "Rohit Sharma (India)",
    "Varun Chakravarthy": "Varun Chakravarthy (India)",
    "Chamari Athapaththu": "Chamari Athapaththu (Sri Lanka Women)",
}


@pytest.fixture
def ask(on_telegram):
    async def ask_bot(text):
        on_telegram.skip(10)
        return (await on_telegram.ask(on_telegram.chat.private(1), text)).text

    return ask_bot


def history_of(rig):
    return rig.bot._knowledge.history


async def test_follow_takes_the_star(ask):
    for typed, star in STARS.items():
        assert (await ask(f"/follow {typed}")).split("\n")[0].endswith(f"ollowing {star}")


async def test_stats_takes_the_star(on_telegram, ask):
    history = history_of(on_telegram)
    for seed, (typed, star) in enumerate(STARS.items()):
        match, person = past(seed, teams=OTHERS), history.players.search(star.partition(" (")[0])[0]
        stand_in = opener(match, OTHERS[0]).id
        load(
            history,
            json.decode(
                json.encode(match).replace(f'"{stand_in}"'.encode(), f'"{person.id}"'.encode()),
                type=type(match),
            ),
        )
        assert (await ask(f"/stats {typed}")).startswith(f"📊 {star}")


async def test_a_misspelt_name_is_not_split_between_two_players(on_telegram, ask):
    assert (await ask("/follow Angelo Matthews")).startswith("Following Angelo Mathews")
    assert (await ask("/follow Brendan McCullum")).startswith("Following Brendon McCullum")
    load(history_of(on_telegram), past(1))
    assert (await ask("/stats Sachin Sharma")).startswith("Which “Sachin Sharma”")


async def test_a_given_name_that_is_also_a_stars_surname_starts_one_name(on_telegram, ask):
    load(history_of(on_telegram), past(1))
    assert "“Rahul Yadav”" in (await ask("/stats Rahul Yadav")).split("\n")[0]
    assert "KL Rahul" in await ask("/stats rahul pant")


async def test_follow_asks_where_a_stars_name_is_a_lesser_sides_too(ask):
    for typed in ("Washington", "Boland", "Trent"):
        assert (await ask(f"/follow {typed}")).startswith(f"Which “{typed}”")
    assert "Trent Rockets" not in await ask("/following")
    assert (await ask("/follow team:trent-rockets")).startswith("Following Trent Rockets")
    assert (await ask("/follow Holland")).startswith("Following Netherlands")


async def test_a_star_from_before_the_record_is_not_taken_for_his_son(on_telegram, ask):
    load(history_of(on_telegram), past(1))
    for command in ("stats", "follow"):
        reply = await ask(f"/{command} Sunil Gavaskar")
        assert "Sunil Gavaskar" in reply and "The record starts in 2002" in reply


async def test_an_afghan_is_followed_though_the_record_lacks_him(on_telegram, ask):
    load(history_of(on_telegram), past(1))
    assert "lacks Afghanistan's men" in await ask("/stats Rahmat Shah")
    assert (await ask("/follow Rahmat Shah")).startswith("Following Rahmat Shah (Afghanistan)")


async def test_a_player_in_an_imported_match_from_before_the_shipped_file_is_found(on_telegram, ask):
    match = past(1, date(2015, 1, 1), teams=OTHERS)
    text = json.encode(match).replace(opener(match, OTHERS[0]).name.encode(), b"Zorawar Quellan")
    load(history_of(on_telegram), json.decode(text, type=type(match)))
    assert "Zorawar Quellan" in await ask("/stats Zorawar Quellan England")


async def test_discord_completes_players(on_discord):
    for command in ("stats", "follow"):
        choices = await on_discord.chat.suggest(on_discord.chat.private(1), f"/{command} smriti m")
        assert "Smriti Mandhana (India Women)" in dict(choices)


async def test_a_follow_goes_by_the_downloaded_id_whatever_the_feed_calls_him(on_telegram, ask):
    rig, match = on_telegram, simulate(1, Format.T20, OTHERS)
    batter = match.innings[0].deliveries[0].batter
    history_of(rig).players.load_people(f"identifier,key_cricinfo\nba607b88,{espn_id(batter.id)}".encode())
    await ask("/follow Kohli")
    game = rig.list_match(1, teams=OTHERS)
    game.toss()
    await rig.caught_up(game)
    game.bowl(1)
    await rig.caught_up(game)
    assert rig.heard(rig.chat.private(1), f"{batter.name} is at the crease")


async def test_a_debutants_follow_outlasts_his_entry_in_the_register(on_telegram, ask):
    rig, match = on_telegram, simulate(1, Format.T20, OTHERS)
    ball, players = match.innings[0].deliveries[0], history_of(on_telegram).players
    key = espn_id(ball.batter.id)
    players.meet(match.fixture, {ball.team.id: (Player(f"cricinfo:{key}", "Zorawar Quellan", "Quellan"),)})
    assert (await ask("/follow Zorawar Quellan")).startswith("Following Zorawar Quellan")
    players.load_people(f"identifier,name,key_cricinfo\n0000abcd,Z Quellan,{key}".encode())
    game = rig.list_match(1, teams=OTHERS)
    game.toss()
    await rig.caught_up(game)
    game.bowl(1)
    await rig.caught_up(game)
    assert rig.heard(rig.chat.private(1), f"{ball.batter.name} is at the crease")


async def test_a_team_sheet_is_identified_again_only_when_the_register_has_changed(on_telegram, ask):
    await ask("/follow Kohli")
    match, players = simulate(1, Format.T20, OTHERS), history_of(on_telegram).players
    sheet = {OTHERS[0].id: (Player("cricinfo:99999999", "Zorawar Quellan", "Quellan"),)}
    with patch.object(players, "identify", wraps=players.identify) as identify:
        assert not any(on_telegram.bot.outbox.is_followed(match.fixture, sheet) for _ in range(3))
    assert identify.call_count == 1
    players.load_people(b"identifier,key_cricinfo\nba607b88,99999999")
    assert on_telegram.bot.outbox.is_followed(match.fixture, sheet)


async def heard_of_substitute(rig, match, name):
    """Plays a match whose team sheets lack that player, for a chat that follows only them."""
    (player,) = (each for side in match.lineups.values() for each in side if each.card_name == name)
    sheets = {team: tuple(each for each in side if each != player) for team, side in match.lineups.items()}
    await rig.ask(rig.chat.private(1), f"/follow {name}")
    game = rig.espn.add(
        replace(match, lineups=sheets), id="1", start=datetime.fromtimestamp(rig.clock.now(), UTC)
    )
    rig.skip(1)
    game.toss()
    await rig.caught_up(game)
    game.bowl_until(lambda ball: player in (ball.batter, ball.non_striker))
    await rig.caught_up(game)
    game.finish()
    await rig.caught_up(game, finished=True)
    return rig.chat.texts(rig.chat.private(1))[1:]


async def test_a_substitute_is_followed_though_no_team_sheet_names_him(on_telegram):
    alerts = await heard_of_substitute(on_telegram, simulate(173, Format.ONE_DAY), "V Kohli")
    assert "Virat Kohli is at the crease" in alerts[0] and "WICKET · Virat Kohli" in alerts[-1]


async def test_an_impact_player_is_followed_in_his_first_match_for_a_new_side(on_telegram):
    match = simulate(173, Format.ONE_DAY)
    text = json.encode(match).replace(
        json.encode(match.fixture.teams[0]), json.encode(make_team("Mumbai Indians"))
    )
    moved = json.decode(text.replace(b'"india":', b'"mumbai-indians":'), type=type(match))
    moved = replace(
        moved, fixture=replace(moved.fixture, series="Indian Premier League", international=False)
    )
    register = f"identifier,key_cricinfo\nba607b88,{espn_id('sim-india-kohli')}"
    history_of(on_telegram).players.load_people(register.encode())
    alerts = await heard_of_substitute(on_telegram, moved, "V Kohli")
    assert "Virat Kohli is at the crease" in alerts[0] and "WICKET · Virat Kohli" in alerts[-1]


@needs_shared
async def test_rohit_is_followed_when_he_comes_on_as_an_impact_player(on_telegram):
    alerts = await heard_of_substitute(on_telegram, real_match(1473475), "RG Sharma")
    assert "Sharma is at the crease" in alerts[0] and any("🏏" in each for each in alerts)
