"""Every adapter goes through the operator's proxy, which here is on loopback as the stand-ins are."""

import asyncio
import base64
import os
import traceback
from contextlib import suppress
from types import SimpleNamespace

import pytest
from yarl import URL

from bots.chat import Message, TryAgain
from tests.bots.platforms.rig import STANDINS, adapter, rigged

LOGIN = "operator:proxy-password"


async def _pipe(reader, writer, heads=None):
    with suppress(OSError):
        while chunk := await reader.read(1 << 16):
            if heads is not None:
                heads.append(chunk)
            writer.write(chunk)
    writer.close()


@pytest.fixture
async def proxy(monkeypatch):
    """It passes plain requests on, and refuses to open a tunnel."""
    seen, relays = [], []

    async def relay(reader, writer):
        relays.append(asyncio.current_task())
        with suppress(asyncio.CancelledError, asyncio.IncompleteReadError):
            seen.append(head := await reader.readuntil(b"\r\n\r\n"))
            method, target, _ = head.decode().split(" ", 2)
            if method == "CONNECT":
                writer.write(b"HTTP/1.1 407 Who are you\r\nContent-Length: 0\r\n\r\n")
            else:
                answers, onward = await asyncio.open_connection("127.0.0.1", URL(target).port)
                onward.write(head)
                await asyncio.gather(_pipe(reader, onward, seen), _pipe(answers, writer))
        writer.close()

    for name in [each for each in os.environ if each.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    async with await asyncio.start_server(relay, "127.0.0.1", 0) as server:
        address = f"http://{LOGIN}@127.0.0.1:{server.sockets[0].getsockname()[1]}"
        yield SimpleNamespace(address=address, seen=seen)
        for each in relays:
            each.cancel()


@pytest.mark.parametrize("name", STANDINS)
@pytest.mark.parametrize("exempt", [False, True])
async def test_a_send_goes_through_the_proxy_unless_its_host_is_exempt(proxy, monkeypatch, name, exempt):
    monkeypatch.setenv("HTTP_PROXY", proxy.address)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1" if exempt else "")
    async with rigged(name) as rig:
        await rig.send(Message("WICKET"))
    traffic = b"".join(proxy.seen)
    assert (b"WICKET" in traffic, base64.b64encode(LOGIN.encode()) in traffic) == (not exempt, not exempt)


async def test_discords_gateway_and_replies_go_through_the_proxy(proxy, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", proxy.address)
    async with rigged("discord") as rig:
        await rig.standin.ask(rig.chat, "/help")
    assert all(path in b"".join(proxy.seen) for path in (b"/socket", b"/interactions/"))


@pytest.mark.parametrize("name", STANDINS)
async def test_a_proxy_that_refuses_a_tunnel_is_an_outage_and_its_password_is_not_quoted(
    proxy, monkeypatch, name
):
    monkeypatch.setenv("HTTPS_PROXY", proxy.address)
    async with STANDINS[name]() as standin:
        standin.url = standin.url.replace("http:", "https:")
        platform = adapter(standin)
        with pytest.raises(TryAgain) as caught:
            await platform.check()
        await platform.stop()
    assert proxy.seen[0].startswith(b"CONNECT 127.0.0.1:")
    assert "proxy-password" not in "".join(traceback.format_exception(caught.value))
