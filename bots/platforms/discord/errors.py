"""What each of Discord's refusals means for delivery."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import aiohttp
import discord

from bots.chat import ChatClosed, ChatGone, MessageGone, Rejected, SendError, TryAgain, UnknownRefusal, Wait
from core.retry_after import retry_after_seconds

ARCHIVED = 50083
# Only these codes are evidence about one chat or message.
_BY_CODE: dict[int, type[SendError]] = {
    10003: ChatGone,  # unknown channel
    10004: ChatGone,  # unknown server
    50007: ChatGone,  # the user blocked the bot, or closed their DMs
    50278: ChatGone,  # no server in common
    50001: ChatClosed,  # missing access
    50013: ChatClosed,  # missing permissions
    ARCHIVED: ChatClosed,
    160005: ChatClosed,  # locked thread
    40058: ChatClosed,  # a forum, rather than one of its posts
    10008: MessageGone,
    40005: Rejected,  # too large
    50006: Rejected,  # empty
    50035: Rejected,  # a bad body
    200000: Rejected,  # blocked by the server's AutoMod
    240000: Rejected,  # blocked by its filter of harmful links
}


@asynccontextmanager
async def translated(seconds: float, silence: type[TryAgain] = TryAgain) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(seconds):
            yield
    except SendError:
        raise
    except TimeoutError:
        raise silence("Discord did not answer") from None
    except discord.RateLimited as error:
        raise Wait(error.retry_after, everywhere=False) from error
    except discord.HTTPException as error:
        raise _translate(error) from error
    except Exception as error:  # discord.py meets a strange reply with anything from KeyError to TypeError
        # Only the kind is named: the text may hold a URL, and an interaction's URL holds its token.
        raise TryAgain(f"Discord is out of reach or failing: {type(error).__name__}") from None


def _translate(error: discord.HTTPException) -> SendError:
    reason = f"Discord answered {error.status}: {' '.join(error.text.split())[:200]}"
    if error.status == 401:
        return TryAgain("Discord refuses the token")
    if error.code:
        return _BY_CODE.get(error.code, UnknownRefusal)(reason)
    # With no code, the answer is from something in front of Discord.
    return Rejected(reason) if error.status == 413 else TryAgain(reason)


async def raise_if_busy(response: aiohttp.ClientResponse) -> None:
    """For a 429 or a 5xx."""
    if response.status >= 500:
        async with response:
            raise TryAgain(f"Discord is failing: it answered {response.status}")
    if response.status == 429:
        async with response:
            told = await response.json() if response.content_type == "application/json" else {}
        if "retry_after" not in told:  # the whole address is shut out for a while
            raise Wait(retry_after_seconds(response.headers.get("Retry-After"), 60), everywhere=True)
        raise Wait(float(told["retry_after"]), everywhere=bool(told.get("global")))


def without_retries() -> aiohttp.TraceConfig:
    """Raise before discord.py sees a 429 or a 5xx and sleeps: waiting is the outbox's job."""

    async def inspect(_session: object, _context: object, end: aiohttp.TraceRequestEndParams) -> None:
        if "Upgrade" not in end.headers:
            await raise_if_busy(end.response)

    trace = aiohttp.TraceConfig()
    trace.on_request_end.append(inspect)
    return trace
