"""How long a decision takes to be answered while many games are in play, on loopback.

    python benchmarks/browser_latency.py [--games 50] [--seconds 60] [--thinking 4]

The games are the rule sets' starters in turn, each with a person in every seat. Every seat keeps its page live as a
browser does, thinks for a random time around `--thinking` seconds, and takes doctrine's answer. Beside the decisions
it times a request that does nothing, which shows what the machine and this script add.
"""

import argparse
import asyncio
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from itertools import cycle, islice
from urllib.parse import urlsplit

import h11

TIMES = defaultdict(list)


class Line:
    """One kept-alive connection. A full client library would take more of the machine than the server does."""

    def __init__(self, port, token=""):
        self.port, self.token, self.streams, self.used = port, token, None, 0

    async def ask(self, path, body=None):
        if time.monotonic() - self.used > 4:  # The server closes a connection after five idle seconds.
            self.streams, self.http = await asyncio.open_connection("127.0.0.1", self.port), h11.Connection(h11.CLIENT)
        reader, writer = self.streams
        sent = json.dumps(body).encode() if body else b""
        headers = {"Host": "localhost", "Content-Type": "application/json", "Content-Length": str(len(sent))}
        headers["Authorization"] = f"Bearer {self.token}".strip()
        request = h11.Request(method="POST" if body else "GET", target=path, headers=list(headers.items()))
        writer.write(b"".join(map(self.http.send, (request, h11.Data(sent), h11.EndOfMessage()))))
        status, received = 0, b""
        while not isinstance(event := self.http.next_event(), h11.EndOfMessage):
            if event is h11.NEED_DATA:
                self.http.receive_data(await reader.read(2**20))
            elif isinstance(event, h11.Response):
                status = event.status_code
            else:
                received += event.data
        self.http.start_next_cycle()
        self.used = time.monotonic()
        if status >= 400:
            raise RuntimeError(f"{path}: {status} {received.decode()}")
        return received


async def sit(port, link, ruleset, thinking):
    table, page, hand = link["path"].partition("#")[0], Line(port, link["token"]), Line(port, link["token"])
    tag, asked, clicked = "", None, {}

    async def answer(question):
        await asyncio.sleep(random.uniform(0.25, 1.75) * thinking)
        clicked[question["id"]] = started = time.perf_counter()
        await hand.ask(f"/api{table}/answer", {"question": question["id"], "answer": question["default"]})
        for name in "answered", f"answered: {ruleset}":
            TIMES[name].append(time.perf_counter() - started)

    async with asyncio.TaskGroup() as answers:
        while True:
            state = json.loads(await page.ask(f"/fragments{table}?after={tag}"))["state"]
            if asked in clicked and state["revision"] != asked:
                TIMES["answered and redrawn"].append(time.perf_counter() - clicked.pop(asked))
            if state["over"]:
                return
            tag, question = state["tag"], state["question"]
            if question and question["id"] != asked:
                asked = question["id"]
                answers.create_task(answer(question))


async def begin(port, ruleset):
    line = Line(port)
    body = json.loads(await line.ask(f"/api/examples/{ruleset}")) | {"seed": random.randrange(10**6)}
    return [link for link in json.loads(await line.ask("/api/games", body))["links"] if link["seat"]]


async def keep_playing(port, ruleset, links, thinking):
    """A game that ends is followed by another, so that the number in play stays the same."""
    await asyncio.sleep(random.uniform(0, thinking))
    while True:
        await asyncio.gather(*(sit(port, link, ruleset, thinking) for link in links))
        links = await begin(port, ruleset)


async def idle(port):
    line = Line(port)
    while True:
        await asyncio.sleep(0.2)
        started = time.perf_counter()
        await line.ask("/static/icon.svg")
        TIMES["a request that does nothing"].append(time.perf_counter() - started)


async def measure(port, settings):
    rulesets = [found["id"] for found in json.loads(await Line(port).ask("/api/rulesets"))]
    games = [(ruleset, await begin(port, ruleset)) for ruleset in islice(cycle(rulesets), settings.games)]
    playing = asyncio.gather(idle(port), *(keep_playing(port, *game, settings.thinking) for game in games))
    try:
        await asyncio.wait_for(playing, settings.seconds)
    except TimeoutError:
        return


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for flag, default in ("--games", 50), ("--seconds", 60), ("--thinking", 4.0):
        parser.add_argument(flag, type=type(default), default=default)
    settings = parser.parse_args()
    random.seed(0)
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "fracas", "serve", "--port", "0", "--data", folder]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                asyncio.run(measure(urlsplit(server.stdout.readline().split()[-1]).port, settings))
            finally:
                server.terminate()
    print(f"{settings.games} games, {len(TIMES['answered']) / settings.seconds:.1f} decisions a second")
    print(f"{'milliseconds':32}{'count':>7}{'median':>8}{'95th':>8}{'worst':>8}")
    for name, times in sorted(TIMES.items()):
        figures = statistics.median(times), statistics.quantiles(times, n=20)[-1], max(times)
        print(f"{name:32}{len(times):7}" + "".join(f"{1000 * figure:8.0f}" for figure in figures))


if __name__ == "__main__":
    main()
