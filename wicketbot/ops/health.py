"""/healthz and /metrics, served on loopback only."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from wicketbot.ops.home import HEALTH_FILE
from wicketbot.ops.monitor import Monitor

log = logging.getLogger(__name__)


@asynccontextmanager
async def serve_health(monitor: Monitor, port: int, home: Path) -> AsyncIterator[None]:
    async def healthz(request: web.Request) -> web.Response:
        lines = [f"{part}: {problem}\n" for part, problem in monitor.problems.items()]
        return web.Response(text="".join(lines) or "ok\n", status=200 if monitor.is_healthy else 503)

    async def metrics(request: web.Request) -> web.Response:
        return web.Response(
            body=generate_latest(monitor.registry), headers={"Content-Type": CONTENT_TYPE_LATEST}
        )

    app = web.Application()
    app.add_routes([web.get("/healthz", healthz), web.get("/metrics", metrics)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, "127.0.0.1", port).start()
        except OSError:
            log.warning("Port %d is taken, so another is used. WICKETBOT_HEALTH_PORT sets it.", port)
            await web.TCPSite(runner, "127.0.0.1", 0).start()
        url = f"http://127.0.0.1:{runner.addresses[0][1]}"
        log.info("Health at %s/healthz, metrics at %s/metrics", url, url)
        try:
            (home / HEALTH_FILE).write_text(url)
        except OSError as error:
            log.warning("`wicketbot health` will not find this bot: %s", error)
        yield
    finally:
        await runner.cleanup()
        (home / HEALTH_FILE).unlink(missing_ok=True)
