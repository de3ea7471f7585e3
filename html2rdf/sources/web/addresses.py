"""Stops a public site's links and redirects from leading the crawler into a private network.

This guards against server-side request forgery (SSRF).
"""

import asyncio
import socket
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from typing import Any, TypeAlias

from html2rdf.errors import PageError

SocketAddress: TypeAlias = tuple[Any, ...]
"""An IP address and a port, as the `socket` module gives them."""

_NAT64 = IPv6Network("64:ff9b::/96")
"""The range of IPv6 addresses that stand for the IPv4 address in their last 32 bits."""
PRIVATE_ADDRESS_MESSAGE = (
    "is at a private address, which a page from elsewhere may not lead to; "
    "to read it, give it as an input"
)
"""The error message for a URL that was refused because it is at a private network address."""


class PrivateAddress(PageError):
    """The error for a URL at a private network address, which the request may not reach."""


class ForbiddenSocket(OSError):
    """The error by which `public_socket` refuses an address. aiohttp needs an `OSError`."""


@lru_cache(maxsize=1024)
def is_private(address: str) -> bool:
    """Return whether an IP address is not on the public internet, as `127.0.0.1` and `10.0.0.1`."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        if ip in _NAT64:
            ip = IPv4Address(int(ip) & 0xFFFFFFFF)
        elif ip.is_site_local:
            return True
        else:
            ip = ip.ipv4_mapped or ip.sixtofour or ip
    return not ip.is_global or ip.is_multicast or ip.is_reserved


class HostChecker:
    """Finds out whether host names resolve to private IP addresses, and caches the DNS answers."""

    def __init__(self) -> None:
        self._answers: dict[str, list[bool]] = {}

    async def refuse_private(self, host: str) -> None:
        """Raise `PrivateAddress` if any IP address of the host is private."""
        if any(await self._look_up(host)):
            raise PrivateAddress(PRIVATE_ADDRESS_MESSAGE)

    async def answered_privately(self, host: str, peer: SocketAddress | None) -> bool:
        """Return whether the response on a connection to `peer` came from a private address.

        The other end of the connection may be a local proxy, so the host must be private too.
        """
        return peer is not None and _is_private_peer(peer) and await self.is_private(host)

    async def is_private(self, host: str) -> bool:
        """Return whether the host name resolves, and all of its IP addresses are private."""
        return set(await self._look_up(host)) == {True}

    async def _look_up(self, host: str) -> list[bool]:
        """Resolve a host name, and return for each of its IP addresses whether it is private."""
        if host not in self._answers:
            try:
                loop = asyncio.get_running_loop()
                records = await loop.getaddrinfo(host, None, type=socket.SOCK_STREAM)
            except socket.gaierror:
                # A proxy may still know the host. If it does not, connecting reports the error.
                return []
            self._answers[host] = [is_private(str(address[0])) for *_, address in records]
        return self._answers[host]


def public_socket(address_info: tuple[Any, ...]) -> socket.socket:
    """Return a socket for one result of `getaddrinfo`, or raise `ForbiddenSocket` if it is private.

    Checking the host name is not enough: DNS may answer differently when the connection is made.
    """
    family, kind, protocol, _, address = address_info
    if _is_private_peer(address):
        raise ForbiddenSocket(PRIVATE_ADDRESS_MESSAGE)
    return socket.socket(family, kind, protocol)


def _is_private_peer(address: SocketAddress) -> bool:
    return is_private(address[0])
