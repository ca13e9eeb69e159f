"""`fracas serve`."""

import gc
import io
import logging
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import segno
from cyclopts import Parameter


def serve(
    *,
    port: Annotated[int, Parameter(help="By default 8000; 0 takes any that is free.")] = 8000,
    host: Annotated[str, Parameter(help="0.0.0.0 lets in the local network; by default, only this machine.")] = (
        "127.0.0.1"
    ),
    public_url: Annotated[
        str | None, Parameter(metavar="URL", help="Where a proxy serves it. Starting a game then takes a key.")
    ] = None,
    data: Annotated[Path, Parameter(metavar="FOLDER", help="Where games are kept; by default ./fracas-data.")] = Path(
        "fracas-data"
    ),
) -> None:
    """Open the browser table: odds, games and campaigns for a whole group.

    Example: `fracas serve --host 0.0.0.0`
    """
    from fracas.web import server  # FastAPI is slow to import, and `fracas --help` loads every command.

    with server.listen(host, port) as listener:
        bound, port = listener.getsockname()[:2]
        site = server.site_at(bound, port, data, public_url)
        own = server.url_of(bound, port)
        key = site.key if sys.stdout.isatty() or not public_url else None  # A lasting key must not reach a log.
        print(welcome(site.address or own, key, site.folder, behind=own if public_url else ""), flush=True)
        logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
        logging.getLogger("fracas").setLevel(logging.INFO)
        running = server.Server(site)
        gc.freeze()  # A full collection stops every request, so it passes over what was loaded for good.
        gc.set_threshold(20_000)  # Other commands collect seldom, which here would mean long stops.
        with suppress(KeyboardInterrupt):
            running.run([listener])


def welcome(address: str, key: str | None, folder: Path, behind: str = "") -> str:
    lines = [f"Fracas is at {address}/", f"Games are kept in {folder}"]
    if behind:
        lines.append(f"Point the proxy at {behind}")
    if behind and not key:
        lines.append("Starting a game takes the key that `fracas admin key` prints.")
    if key:
        code = io.StringIO()
        segno.make_qr(f"{address}/").terminal(code, compact=True, border=2)
        lines += ["", code.getvalue(), f"Starting a game takes this key: {key}"]
    return "\n".join([*lines, "Press Ctrl-C to stop."])
