"""As many connections to Discord as it asks for. Each is a shard, with its own share of the servers."""

import asyncio
from collections.abc import Awaitable, Callable

from discord.gateway import DiscordWebSocket
from yarl import URL

from bots.chat import SendError
from bots.platforms.discord.errors import translated
from bots.platforms.discord.gateway import PART, Gateway, Listening

SPARE_LOGINS = 100  # Discord resets the token of a bot that uses up its 1,000 a day
LOGIN_GAP = 6.0  # Discord wants 5 s between two shards' logins, and one may take longer to connect


class Shards:
    """Runs a client for each shard. The library's sharded one spends a login on every network fault."""

    def __init__(
        self, new_client: Callable[[], Awaitable[Gateway]], timeout: float, *, ask_address: bool
    ) -> None:
        self._new_client, self._timeout, self._ask_address = new_client, timeout, ask_address
        self.others: list[Gateway] = []  # all but the first, which also sends the alerts

    async def listen(self, first: Gateway, listening: Listening) -> None:
        """Until any shard fails for good, as all do when Discord wants more of them."""
        count, at_once = await self._plan(first, listening)

        async def another(shard: int) -> None:
            await asyncio.sleep(shard // at_once * LOGIN_GAP)
            self.others.append(client := await self._new_client())
            await client.listen(listening, shard, count)

        runs = (first.listen(listening, 0, count), *map(another, range(1, count)))
        tasks = [asyncio.create_task(each) for each in runs]
        try:
            ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            ended.pop().result()
        finally:
            await self._close(first, tasks)

    async def _close(self, first: Gateway, tasks: list[asyncio.Task[None]]) -> None:
        # Before Python 3.12, the wait_for in discord.py can swallow a cancellation.
        while running := [each for each in tasks if each.cancel()]:
            await asyncio.wait(running, timeout=0.1)
        others, self.others = self.others, []
        hanging_up = [first.ws.close(code=1000)] if first.ws and first.ws.open else []
        await asyncio.gather(*tasks, *hanging_up, *(each.close() for each in others), return_exceptions=True)

    async def _plan(self, client: Gateway, listening: Listening) -> tuple[int, int]:
        """How many shards Discord wants, and how many may log in at once. It waits if few logins are left."""
        try:
            async with translated(self._timeout):
                count, address, logins = await client.http.get_bot_gateway()
        except SendError:
            if self._ask_address:
                raise
            return 1, 1  # if that is too few, Discord closes the connection and is asked again
        if self._ask_address:
            DiscordWebSocket.DEFAULT_GATEWAY = URL(address)
        if logins["remaining"] - (count - 1) < SPARE_LOGINS:
            seconds = logins["reset_after"] / 1000
            listening.dispatcher.report(
                PART,
                f"the bot has restarted so often that Discord may reset its token; alerts go on, "
                f"and commands return in {seconds / 3600:.1f} h",
            )
            await asyncio.sleep(seconds)
        return max(count, 1), max(logins["max_concurrency"], 1)
