"""What every request passes first: its host, its origin, its size and its rate."""

import ipaddress
import math
import time
from http import HTTPStatus
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fracas.web.limits import Limits
from fracas.web.refusals import refusing

SAFETY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}

_ADDRESSES_REMEMBERED = 10_000
_PROXY_HEADERS = ("forwarded", "via", "x-real-ip")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def address_of(scope: Scope) -> str:
    return str(scope["client"][0]) if scope.get("client") else ""


def _household(address: str) -> str:
    """Whoever has one IPv6 address has a whole network of them."""
    try:
        found = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(found.ipv4_mapped or int(found) >> 64)


def came_through_a_proxy(scope: Scope) -> bool:
    """Most proxies say so in a header. nginx by default says nothing, but has long spoken HTTP/1.0."""
    headers = Headers(scope=scope)
    is_announced = any(name in _PROXY_HEADERS or name.startswith("x-forwarded-") for name in headers)
    is_from_afar = "origin" in headers and not is_loopback(_host_name(headers["origin"].partition("://")[2]))
    return is_announced or is_from_afar or scope["http_version"] == "1.0" or not is_loopback(address_of(scope))


class Allowance:
    """A token bucket for each address."""

    def __init__(self, what: str, burst: int, a_second: float) -> None:
        self._what, self._burst, self._a_second = what, burst, a_second
        self._buckets: dict[str, tuple[float, float]] = {}

    def spend(self, address: str) -> None:
        now, address = time.monotonic(), _household(address)
        left, then = self._buckets.pop(address, (self._burst, now))
        left = min(self._burst, left + (now - then) * self._a_second)
        self._buckets[address] = (left - 1 if left >= 1 else left), now
        if len(self._buckets) > _ADDRESSES_REMEMBERED:
            del self._buckets[next(iter(self._buckets))]
        if left < 1:
            wait = math.ceil((1 - left) / self._a_second)
            cause = f"too many {self._what} from this address; try again in {wait} s"
            raise HTTPException(HTTPStatus.TOO_MANY_REQUESTS, cause, {"Retry-After": str(wait)})


class Guard:
    def __init__(self, app: ASGIApp, limits: Limits, address: str, loopback_only: bool) -> None:
        self._app, self._limits, self._address, self._loopback_only = app, limits, address, loopback_only
        self._requests = Allowance("requests", limits.request_burst, limits.requests_a_second)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(SAFETY_HEADERS)
                headers["Cache-Control"] = "no-cache" if "etag" in headers else "no-store"
            await send(message)

        try:
            self._admit(scope)
        except HTTPException as error:
            return await refusing(error)(scope, receive, send_safely)
        return await self._app(scope, self._measured(receive), send_safely)

    def _admit(self, scope: Scope) -> None:
        headers = Headers(scope=scope)
        # Another site can point a name of its own at 127.0.0.1, and would then count as the same origin.
        if self._loopback_only and not is_loopback(_host_name(headers.get("host", ""))):
            cause = "this server answers only as localhost; see --host and --public-url"
            raise HTTPException(HTTPStatus.MISDIRECTED_REQUEST, cause)
        if _is_from_another_site(headers, self._address) and not _is_a_followed_link(scope, headers):
            raise HTTPException(HTTPStatus.FORBIDDEN, "requests from other sites are refused")
        self._requests.spend(address_of(scope))
        self._check_size(int(headers.get("content-length", 0)))

    def _measured(self, receive: Receive) -> Receive:
        """A body sent in chunks declares no length."""
        size = 0

        async def receive_within_limit() -> Message:
            nonlocal size
            message = await receive()
            self._check_size(size := size + len(message.get("body", b"")))
            return message

        return receive_within_limit

    def _check_size(self, size: int) -> None:
        if size > self._limits.request_bytes:
            cause = f"the request is larger than the limit of {self._limits.request_bytes / 10**6:g} MB"
            raise HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, cause)


def _host_name(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _is_from_another_site(headers: Headers, address: str) -> bool:
    """Browsers send Sec-Fetch-Site only to localhost and over HTTPS, and Origin everywhere. Programs send neither."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = headers.get("origin")
    return origin not in (None, address) and str(origin).partition("://")[2] != headers.get("host")


def _is_a_followed_link(scope: Scope, headers: Headers) -> bool:
    return scope["method"] == "GET" and headers.get("sec-fetch-mode") == "navigate"
