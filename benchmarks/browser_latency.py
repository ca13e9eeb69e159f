"""How long a decision takes to be answered on a busy server, on loopback, and in how much memory. It needs Linux.

    python benchmarks/browser_latency.py [--open 500] [--games 50] [--seconds 25] [--thinking 4]

The games are the rule sets' starters in turn. Each that is open has a live page. In those that are in play, every seat
keeps its page live as a browser does, thinks for a random time around `--thinking` seconds, and takes doctrine's
answer. Beside the decisions it times a request that does nothing, which shows what the machine and this script add.
Memory is the peak of the proportional set sizes of the server and all its workers, added up.
"""

import argparse
import asyncio
import json
import os
import random
import secrets
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from itertools import cycle, islice
from pathlib import Path
from urllib.parse import urlsplit

import h11

from fracas.web.links import Chair, Links, Room

TIMES = defaultdict(list)


class Line:
    """One kept-alive connection. A full client library would take more of the machine than the server does."""

    def __init__(self, port, token=""):
        self.port, self.token, self.streams = port, token, None

    async def ask(self, path, body=None):
        if not self.streams:
            self.streams, self.http = await asyncio.open_connection("127.0.0.1", self.port), h11.Connection(h11.CLIENT)
        reader, writer = self.streams
        sent = json.dumps(body).encode() if body else b""
        headers = {"Host": "localhost", "Content-Type": "application/json", "Content-Length": str(len(sent))}
        headers["Authorization"] = f"Bearer {self.token}".strip()
        if self.token:  # As behind a proxy, where each player has a rate limit of their own.
            headers["X-Forwarded-For"] = f"2001:db8:{hash(self.token) % 2**16:x}::1"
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


def copies(folder, games, count):
    """Far quicker than starting so many, and the same to the server."""
    links = Links(folder / "links.sqlite")
    with links.together():
        for _, (link, *_) in islice(cycle(games), count):
            room, chair = Room("games", secrets.token_hex(6)), Chair("seat", link["seat"])
            shutil.copy(folder / f"{link['path'][1:].partition('#')[0]}.fracas", folder / f"games/{room.id}.fracas")
            yield f"/fragments/games/{room.id}", links.issue(room, [chair])[chair]


async def open_pages(port, pages, lookers):
    async def look_on(line, path, tag):
        while True:
            await line.ask(f"{path}?after={tag}")

    for path, token in pages:
        line = Line(port, token)
        lookers.append(asyncio.create_task(look_on(line, path, json.loads(await line.ask(path))["state"]["tag"])))


def family(pid):
    children = (file.read_text().split() for file in Path(f"/proc/{pid}/task").glob("*/children"))
    return [pid, *(kin for some in children for child in some for kin in family(child))]


def cpu_seconds(server):
    fields = (Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in family(server))
    return sum(int(ticks) for each in fields for ticks in each[11:15]) / os.sysconf("SC_CLK_TCK")


def megabytes(server):
    rollups = (Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in family(server))
    return sum(int(rollup.partition("\nPss:")[2].split()[0]) for rollup in rollups) * 1024 / 10**6


async def measure(port, server, folder, settings):
    rulesets = [found["id"] for found in json.loads(await Line(port).ask("/api/rulesets"))]
    chosen = list(islice(cycle(rulesets), settings.games))
    games = list(zip(chosen, await asyncio.gather(*(begin(port, ruleset) for ruleset in chosen)), strict=True))
    pages, lookers = iter(list(copies(folder, games, settings.open - settings.games))), []
    await asyncio.gather(*(open_pages(port, pages, lookers) for _ in range(4)))
    spent, peak = cpu_seconds(server), 0
    playing = asyncio.gather(idle(port), *lookers, *(keep_playing(port, *game, settings.thinking) for game in games))
    for _ in range(5):
        if (await asyncio.wait([playing], timeout=settings.seconds / 5))[0]:
            playing.result()
        peak = max(peak, await asyncio.to_thread(megabytes, server))
    decisions, spent, workers = len(TIMES["answered"]), cpu_seconds(server) - spent, len(family(server))
    print(
        f"{settings.open} games open, {settings.games} in play, {decisions / settings.seconds:.1f} decisions a second"
    )
    print(
        f"{1000 * spent / decisions:.0f} ms of the server's CPU time a decision; {peak:.0f} MB in {workers} processes"
    )
    playing.cancel()
    await asyncio.gather(playing, return_exceptions=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for flag, default in ("--open", 500), ("--games", 50), ("--seconds", 25), ("--thinking", 4.0):
        parser.add_argument(flag, type=type(default), default=default)
    settings = parser.parse_args()
    random.seed(0)
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as log:
        command = [sys.executable, "-m", "fracas", "serve", "--port", "0", "--data", folder]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as server:
            try:
                port = urlsplit(server.stdout.readline().split()[-1]).port
                asyncio.run(measure(port, server.pid, Path(folder), settings))
            finally:
                server.terminate()
                log.seek(0)
                sys.stderr.writelines(line for line in log if " INFO " not in line)
    print(f"{'milliseconds':32}{'count':>7}{'median':>8}{'95th':>8}{'worst':>8}")
    for name, times in sorted(TIMES.items()):
        figures = statistics.median(times), statistics.quantiles(times, n=20)[-1], max(times)
        print(f"{name:32}{len(times):7}" + "".join(f"{1000 * figure:8.0f}" for figure in figures))


if __name__ == "__main__":
    main()
