import os
import shutil
from functools import cache

import pytest
from playwright.sync_api import expect, sync_playwright

from fracas.engine import registry
from tests.web.serving import serving

PATIENCE = 60_000
HARMLESS = "Failed to load resource", "The Cross-Origin-Opener-Policy header has been ignored"
#: Under any name but localhost, a page on plain HTTP is as restricted as on a local network.
A_LOCAL_NETWORK = "--no-proxy-server", "--host-resolver-rules=MAP table.test 127.0.0.1"


@pytest.fixture(scope="session")
def strangers_package(tmp_path_factory):
    info = tmp_path_factory.mktemp("site") / "bluff-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: bluff\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[fracas.rulesets]\nbluff = tests.games.bluff:RULESET\n")
    return info.parent


@pytest.fixture(autouse=True)
def bluff_is_installed(strangers_package, monkeypatch):
    """As a real package, so that worker processes find it too."""
    monkeypatch.syspath_prepend(strangers_package)
    monkeypatch.setattr(registry, "_entry_points", cache(registry._entry_points.__wrapped__))


@pytest.fixture(scope="session")
def client(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("data")) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    # The whole browser draws a window with its own toolbar for each context, and takes far longer.
    if not (chromium := shutil.which("chromium-headless-shell") or shutil.which("chromium")):
        assert not os.environ.get("CI"), "CI must install Chromium"
        pytest.skip("the browser tests need `chromium-headless-shell` or `chromium` on the PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", *A_LOCAL_NETWORK])


@pytest.fixture
def visit(browser, client):
    """Opens an address in a browser of its own. A script error, a breach of policy or an outside request fails."""
    contexts, mishaps = [], []

    def note_console(message):
        if message.type == "error" and not message.text.startswith(HARMLESS):
            mishaps.append(message.text)

    def note_request(request, home):
        if not request.url.startswith((home, f"blob:{home}")) or request.headers.get("referer"):
            mishaps.append(request.url)

    def open_page(address, home=None, **settings):
        home = home or str(client.base_url).rstrip("/")
        context = browser.new_context(base_url=home, reduced_motion="reduce", **settings)
        context.grant_permissions(["clipboard-read", "clipboard-write"])
        context.set_default_timeout(PATIENCE)
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", mishaps.append)
        page.on("console", note_console)
        page.on("request", lambda request: note_request(request, home))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not mishaps
