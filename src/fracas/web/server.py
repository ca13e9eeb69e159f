"""Runs the table on a socket."""

import ipaddress
import re
import socket
from pathlib import Path

import ifaddr
import uvicorn

from fracas.errors import BadInput
from fracas.web.app import create_app
from fracas.web.folder import Folder, new_key
from fracas.web.guard import is_loopback
from fracas.web.limits import Limits
from fracas.web.site import Site

_SECONDS_TO_FINISH = 3
#: Longer than Caddy's two minutes, or it could send a move down a connection that is just being closed.
_SECONDS_KEPT_ALIVE = 130


class Server(uvicorn.Server):
    def __init__(self, site: Site) -> None:
        config = uvicorn.Config(
            create_app(site),
            log_level="warning",
            access_log=False,
            server_header=False,
            ws="none",
            # Only a proxy on this machine is believed about whose request it passes on.
            forwarded_allow_ips=["127.0.0.1", "::1"],
            timeout_keep_alive=_SECONDS_KEPT_ALIVE,
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        )
        super().__init__(config)
        self.site = site

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.site.news.dismiss()
        await super().shutdown(sockets)


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65_535:
        raise BadInput(f"a port is a number from 0 to 65535, not {port}")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (")[0].lower()
        raise BadInput(f"cannot listen on {host}, port {port}: {reason}; see --host and --port") from None
    # Without this, a reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def site_at(bound: str, port: int, folder: Path, public_url: str | None = None) -> Site:
    """If others can reach it, whether over the network or through a proxy, it has a key."""
    if is_loopback(bound) and public_url is None:
        return Site(folder, Limits())
    address = url_of(_reached_at(bound), port) if public_url is None else _origin(public_url)
    key = new_key() if public_url is None else Folder(folder).key()
    return Site(folder, Limits(), key=key, address=address)


def _origin(url: str) -> str:
    if not re.fullmatch(r"https?://[^\s/?#@]+/?", url, re.IGNORECASE):
        raise BadInput(f'--public-url takes an address with no path, such as https://table.example.org, not "{url}"')
    return url.lower().removesuffix("/")


def url_of(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _reached_at(bound: str) -> str:
    """For 0.0.0.0 or ::, the address of this machine that others are likeliest to reach."""
    if not (listening := ipaddress.ip_address(bound)).is_unspecified:
        return bound
    written = (ip.ip if isinstance(ip.ip, str) else ip.ip[0] for card in ifaddr.get_adapters() for ip in card.ips)
    own = [ip for ip in map(ipaddress.ip_address, written) if ip.version == listening.version]
    # Home routers hand out 192.168, while containers and tunnels take the other private ranges.
    own.sort(key=lambda ip: (ip.is_loopback, ip.is_link_local, not str(ip).startswith("192.168.")))
    return str(own[0]) if own else "localhost"
