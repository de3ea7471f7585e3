"""Keeping what a public host says from sending us to a private address."""

import asyncio
import socket
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from typing import Any

from html2rdf.errors import PageError

_NAT64 = IPv6Network("64:ff9b::/96")
PRIVATE = (
    "is at a private address, which a page from elsewhere may not lead to; "
    "to read it, give it as an input"
)


class PrivateAddress(PageError):
    pass


def is_private(address: str) -> bool:
    """Loopback, a local network, link-local, or anything else that is not on the internet."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        if ip in _NAT64:
            ip = IPv4Address(int(ip) & 0xFFFFFFFF)
        elif ip.is_site_local:
            return True
        else:
            ip = ip.ipv4_mapped or ip.sixtofour or ip
    return not ip.is_global or ip.is_multicast or ip.is_reserved


class Hosts:
    """Asks the resolver once about each host."""

    def __init__(self) -> None:
        self._private: dict[str, list[bool]] = {}

    async def refuse_private(self, host: str) -> None:
        if any(await self._look_up(host)):
            raise PrivateAddress(PRIVATE)

    async def answered_privately(self, host: str, stream: Any) -> bool:
        """The peer may be a proxy, so the host must be private too."""
        return _has_private_peer(stream) and await self.is_private(host)

    async def is_private(self, host: str) -> bool:
        return set(await self._look_up(host)) == {True}

    async def _look_up(self, host: str) -> list[bool]:
        if host not in self._private:
            try:
                loop = asyncio.get_running_loop()
                found = await loop.getaddrinfo(host, None, type=socket.SOCK_STREAM)
            except socket.gaierror:  # Only a proxy may know it. If not, connecting will say so.
                return []
            self._private[host] = [is_private(str(entry[4][0])) for entry in found]
        return self._private[host]


async def drop_if_private(stream: Any) -> None:
    """A name can resolve to one address when it is checked and to another when it is used."""
    if _peer(stream) is None or _has_private_peer(stream):
        await stream.aclose()
        raise PrivateAddress(PRIVATE)


def _has_private_peer(stream: Any) -> bool:
    return (peer := _peer(stream)) is not None and is_private(peer)


def _peer(stream: Any) -> str | None:
    address = stream.get_extra_info("server_addr")
    return str(address[0]) if address else None
