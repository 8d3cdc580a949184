"""The cluster against the single process, both reading one feed."""

import asyncio
from contextlib import suppress
from math import ceil

from core.cricket.match import Format
from core.feeds.espn import EspnFeed
from core.simulation.match import simulate
from tests.cluster.services import until
from tests.shared_data import SHARED, real_match

REAL = (
    *(1359531, 1324652, 1327272, 1347472, 1462174, 1381218, 1473483, 1341235),  # T20
    *(1473469, 1460841),  # a super over, and a chase that rain cut short
    *(1415120, 1319712, 1340847, 1384402, 1377005, 1302349),  # one-day
    *(1471069, 1471031, 1355624),  # The Hundred
    1348652,  # a Test
)
SPELLS = 5  # to an innings


def twenty_matches():
    if SHARED.is_dir():
        return [real_match(each) for each in REAL]
    formats = (Format.T20, Format.ONE_DAY, Format.T20, Format.HUNDRED)
    return [simulate(seed, formats[seed % len(formats)]) for seed in range(20)]


class Day:
    """Twenty matches, each followed by a chat of each bot, and played a spell at a time.

    What is said depends on whether the list or the commentary shows a thing first, so the list is held back
    until both bots have the balls.
    """

    def __init__(self, deployment):
        self._espn, self._bots, self._chats = deployment.espn, (), {}
        self._finished = set()
        self.games = [deployment.add(each) for each in twenty_matches()]

    async def begin(self, single, node):
        self._bots = single, node
        for bot in self._bots:
            # On each bot's own Discord, or it would find at a restart that it had left their server.
            self._chats = {game: bot.chat.group(number) for number, game in enumerate(self.games, 1)}
            await bot.look_up(self.games[0])
            replies = (bot.ask(chat, f"/follow match:{game.id}") for game, chat in self._chats.items())
            assert {each.split()[0] for each in await asyncio.gather(*replies)} == {"Following"}
        await self._settle()
        for game in self.games:
            game.toss()
        await self._settle()
        await self._until(lambda bot, game: len(bot.state(game).lineups) == 2, "the line-ups")

    def bowl(self, games):
        for game in (each for each in games if each.left):
            number = game.balls[game.bowled].innings
            innings = [index for index, ball in enumerate(game.balls) if ball.innings == number]
            spell = max(ceil(len(innings) / SPELLS), 12)
            game.list_lag += len(game.bowl(min(spell, innings[-1] + 1 - game.bowled)))

    async def catch_up(self):
        await self._until(lambda bot, game: bot.has_every_ball(game), "the balls")
        for game in self.games:
            game.list_lag = 0
        await self._settle()
        # One at a time, since a result's place in the table goes by the results that a bot has heard.
        for game in (each for each in self.games if not each.left and each not in self._finished):
            self._finished.add(game)
            game.finish()
            await self._settle()

    async def play(self, spells=1000):
        for _ in range(spells):
            if any(game.left for game in self.games):
                self.bowl(self.games)
                await self.catch_up()

    async def _settle(self):
        feed = EspnFeed(self._espn.url)
        listed = {each.fixture.id: each for each in await feed.matches()}
        await feed.close()

        def agrees(bot, game):
            state, wanted = bot.state(game), listed[game.id]
            return state and (state.status, state.scores) == (wanted.status, wanted.scores)

        await self._until(agrees, "the list")

    async def _until(self, condition, what):
        for number, bot in enumerate(self._bots):
            for game in self.games:
                await until(lambda b=bot, g=game: condition(b, g), f"{what} of {game.id} in bot {number}")

    async def assert_same_alerts(self):
        single, node = self._bots
        expected, delivered = single.alerts(), node.alerts()
        for game, chat in self._chats.items():
            assert delivered[game.id] == expected[game.id]
            # A chat that is behind skips scores and gets several alerts at once, so lines are compared.
            # Whether a lesser alert leads its message depends on whether the score beside it was skipped.
            contents = [content for *_, content in expected[game.id]]
            skippable = min(each.rank for each in contents if each.replaceable)
            headlines = {each.lines[0] for each in contents if each.rank < skippable}
            result = next(content.lines[0] for key, *_, content in expected[game.id] if ":result" in key)

            def told(bot, chat=chat, headlines=headlines):
                return [line for line in bot.heard(chat).splitlines() if line in headlines]

            with suppress(TimeoutError):
                await until(
                    lambda r=result, t=told: r in t(node) and t(node) == t(single), "the last messages"
                )
            assert result in told(node)
            assert told(node) == told(single)
            wickets = sum(each.score.wickets for each in game.match.innings)
            assert sum("WICKET" in line for line in told(node)) == wickets
        assert not node.chat.violations


async def test_twenty_matches_at_once_give_the_alerts_of_the_single_process(deployment):
    day = Day(deployment)
    _, node = await deployment.crawler_and_node()
    await day.begin(await deployment.single_process(), node)
    await day.play()
    await day.assert_same_alerts()


async def test_the_alerts_are_the_same_though_each_part_is_killed_in_mid_match(deployment, cluster):
    day = Day(deployment)
    first, node = await deployment.crawler_and_node()
    second = await deployment.crawler("second")
    await day.begin(await deployment.single_process(), node)
    await day.play(spells=1)
    await cluster.checkpoint()
    (job,) = await until(lambda: cluster.flink.running, "the job")
    before = cluster.flink.checkpoints(job)
    await day.play(spells=1)

    def leading():
        return next((each for each in (first, second) if each.leading), None)

    for choose in (lambda: cluster.flink.task_manager, lambda: cluster.kafka, leading, lambda: node):
        # Half of the matches have balls on their way as it dies, and the rest are bowled while it is dead.
        early, late = day.games[::2], day.games[1::2]
        victim = await until(choose, "a leader")
        day.bowl(early)
        await until(lambda early=early: any(map(node.has_every_ball, early)), "the first balls")
        victim.kill()
        day.bowl(late)
        await until(lambda late=late: all(each.bowled - 1 in each.served for each in late), "a poll")
        victim.start()
        await day.catch_up()

    await day.play()
    await day.assert_same_alerts()
    assert cluster.flink.checkpoints(job)["restored"] > before["restored"]
