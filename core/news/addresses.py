"""Keeping redirects away from the operator's own network."""

import socket
from ipaddress import IPv6Address, ip_address, ip_network

from aiohttp import ThreadedResolver
from aiohttp.abc import ResolveResult

from core.errors import FeedError

_TRANSLATED = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")


class PrivateAddress(FeedError):
    """A redirect led to an address that is not on the public internet."""

    def __init__(self, host: str) -> None:
        super().__init__(f"redirects to a private address ({host})")


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        translated = ip_address(address.packed[-4:]) if address in _TRANSLATED else None
        if inner := address.ipv4_mapped or address.sixtofour or translated:
            return is_public(str(inner))
        return address in _GLOBAL_UNICAST and address.is_global
    return address.is_global and not address.is_multicast


def refuse_private_number(host: str) -> None:
    """A host given as a number, in any spelling, never reaches the resolver."""
    try:
        number = (
            str(ip_address(host)) if ":" in host else socket.inet_ntoa(socket.inet_aton(host.rstrip(".")))
        )
    except (OSError, ValueError):
        if ":" in host:
            raise PrivateAddress(host) from None
        return
    if not is_public(number):
        raise PrivateAddress(host)


class PublicResolver(ThreadedResolver):
    """Refuses private addresses as it connects, so DNS cannot change between the check and the use."""

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        found = await super().resolve(host, port, family)
        if not all(is_public(each["host"]) for each in found):
            raise PrivateAddress(host)
        return found
