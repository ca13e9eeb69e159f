"""A real server on a free port of this machine, and a client that speaks for one link."""

import base64
import json
import os
import re
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from itertools import takewhile

import httpx

from fracas.web import server
from fracas.web.limits import Limits
from fracas.web.site import Site
from tests.games.bluff import DUEL

ROOMY = Limits(request_burst=10**6, openings_an_hour=10**6)


@contextmanager
def serving(folder, limits=ROOMY, port=0, **settings):
    with server.listen("127.0.0.1", port) as listener:
        running = server.Server(Site(folder, limits, **settings))
        thread = threading.Thread(target=running.run, args=([listener],))
        thread.start()
        try:
            with httpx.Client(base_url=server.url_of(*listener.getsockname()), timeout=120, trust_env=False) as client:
                client.site, client.app = running.site, running.config.app
                yield client
        finally:
            running.should_exit = True
            thread.join()


@contextmanager
def the_command(folder, *flags, port=0, log=None):
    """`fracas serve` itself. The client has its `process`, and what it `printed` on starting."""
    command = [sys.executable, "-m", "fracas", "serve", "--port", str(port), "--data", folder, *flags]
    settings = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONUTF8": "1", "NO_PROXY": "*"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, encoding="utf-8", env=settings) as process:
        try:
            printed = "".join(takewhile(lambda line: "Ctrl-C" not in line, process.stdout))
            address = re.findall(r"http://127\.0\.0\.1:\d+", printed)[-1]
            with httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
                client.process, client.printed = process, printed
                yield client
        finally:
            process.terminate()


def ok(response):
    assert response.is_success, response.text
    return response.json() if response.content else None


def refused(response, status):
    assert response.status_code == status, response.text
    return "\n".join(fault["message"] for fault in response.json()["faults"])


def bearing(token):
    return {"Authorization": f"Bearer {token}"}


def eventually(check, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := check()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


class Guest:
    def __init__(self, client, link):
        self.client, self.token, self.path = client, link["token"], link["path"]
        self.table = link["path"].partition("#")[0]
        self.url = str(client.base_url).rstrip("/") + link["path"]

    def request(self, method, path="", prefix="/api", **more):
        return self.client.request(method, prefix + self.table + path, headers=bearing(self.token), **more)

    def get(self, path="", **query):
        return self.request("GET", path, params=query)

    def post(self, path, /, **body):
        return self.request("POST", path, json=body)

    @property
    def state(self):
        return ok(self.get())

    def answer(self, answer=None):
        question = self.state["question"]
        return self.post("/answer", question=question["id"], answer=answer or question["default"])


def guests(client, opened):
    """By seat, or as `gm` and `spectator`."""
    return {link["seat"] or link["role"]: Guest(client, link) for link in opened["links"]}


def example(client, name):
    return ok(client.get(f"/api/examples/{name}"))["scenario"]


def start_campaign(client, text=None):
    files = {"campaign": "war.toml", "files": {"war.toml": base64.b64encode(text.encode()).decode()}} if text else {}
    return guests(client, ok(client.post("/api/campaigns", json=files)))


def start(client, scenario=DUEL, **settings):
    text = json.dumps(scenario) if isinstance(scenario, dict) else scenario
    return guests(client, ok(client.post("/api/games", json={"scenario": text, "seed": 1, **settings})))
