"""Processes for all work that may be long. One that overruns, or that nobody waits for any more, is killed."""

import asyncio
import inspect
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections import Counter
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, asynccontextmanager, nullcontext, suppress
from functools import cache, partial
from http import HTTPStatus
from importlib.metadata import entry_points
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, ParamSpec, TypeVar
from weakref import WeakValueDictionary

from starlette.exceptions import HTTPException

from fracas.analysis.workers import every_core
from fracas.errors import BadInput
from fracas.games.questions import Stale
from fracas.web.links import Room

P = ParamSpec("P")
T = TypeVar("T")

_TOO_BIG = "that takes more memory than this server allows; use the command line"
#: A job waits for others that are this short, and goes round any that is longer.
_SECONDS_OF_A_SHORT_JOB = 0.5
_SECONDS_KEPT_IDLE = 300


class Workers:
    """Up to `size` processes, started when needed. Each job has `seconds`, counted from when it starts.

    A room's jobs take turns, so it never holds more than one process. It may have `queue` more waiting, as may all
    the jobs that belong to no room.
    """

    def __init__(self, size: int, *, seconds: float, queue: int, most_bytes: int, niceness: int = 0) -> None:
        self._size, self._seconds, self._queue = size, seconds, queue
        self._new_worker = partial(_Worker, most_bytes, niceness)
        self._places = asyncio.Semaphore(size)
        self._idle: list[_Worker] = []
        self._busy_since: dict[_Worker, float] = {}
        self._freed = asyncio.Event()
        self._turns: WeakValueDictionary[Room, asyncio.Lock] = WeakValueDictionary()
        self._last_used: WeakValueDictionary[Room, _Worker] = WeakValueDictionary()
        #: How many jobs each room has, running or waiting.
        self.jobs: Counter[Room | None] = Counter()

    async def run(self, job: Callable[P, T], /, *arguments: P.args, **keywords: P.kwargs) -> T:
        result: T = await only(self.results(None, partial(job, *arguments, **keywords)))
        return result

    def stream(
        self, job: Callable[P, Iterator[T]], /, *arguments: P.args, **keywords: P.kwargs
    ) -> AsyncGenerator[T, None]:
        return self.results(None, partial(job, *arguments, **keywords))

    async def results(self, room: Room | None, job: Callable[[], object]) -> AsyncGenerator[Any, None]:
        """What a job gives or, if it is a generator, all that it yields, as it comes."""
        async with self._place_for(room):
            worker = await self._take(room)
            try:
                async for result in worker.results(job, self._seconds):
                    yield result
            finally:
                self._put_back(worker)

    @asynccontextmanager
    async def _place_for(self, room: Room | None) -> AsyncIterator[None]:
        if self.jobs[room] >= self._queue + (1 if room else self._size):
            cause = "the server has too much work waiting; try again shortly"
            raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, cause, {"Retry-After": "10"})
        self.jobs[room] += 1
        try:
            async with self._turns.setdefault(room, asyncio.Lock()) if room else nullcontext(), self._places:
                yield
        finally:
            self.jobs -= Counter([room])

    async def _take(self, room: Room | None) -> "_Worker":
        asked = time.monotonic()
        while not (worker := self._choose(self._last_used.get(room) if room else None, asked)):
            with suppress(TimeoutError):
                async with asyncio.timeout(_SECONDS_OF_A_SHORT_JOB / 4):
                    await self._freed.wait()
        self._busy_since[worker] = time.monotonic()
        if room:
            self._last_used[room] = worker
        return worker

    def _choose(self, own: "_Worker | None", asked: float) -> "_Worker | None":
        """None means that it is quicker to wait: a new worker must load a room's file, and needs a core to do it."""
        recently = time.monotonic() - _SECONDS_OF_A_SHORT_JOB
        soon_free = [worker for worker, since in self._busy_since.items() if since > recently]
        self._idle = [worker for worker in self._idle if worker.is_alive()]
        if own and own in self._idle:
            return self._idle.pop(self._idle.index(own))
        if own in soon_free and asked > recently:
            return None
        if self._idle:
            return self._idle.pop()
        return self._new_worker() if len(soon_free) < every_core() else None

    def _put_back(self, worker: "_Worker") -> None:
        del self._busy_since[worker]
        self._freed.set()
        self._freed.clear()
        if worker.busy:
            worker.kill()
            return
        worker.idle_since = time.monotonic()
        self._idle.append(worker)
        while self._idle[0].idle_since < worker.idle_since - _SECONDS_KEPT_IDLE:
            self._idle.pop(0).kill()

    def stop_idle(self) -> None:
        while self._idle:
            self._idle.pop().kill(wait=True)


async def only(results: AsyncGenerator[T, None]) -> T:
    async with aclosing(results):
        (result,) = [result async for result in results]
    return result


@cache
def _process_type() -> Callable[..., BaseProcess]:
    """Never a plain fork, which would copy locks that the server's threads hold."""
    if sys.platform != "linux":
        return multiprocessing.get_context("spawn").Process
    # A fork of a process that has only loaded Fracas is ready in milliseconds, and shares its memory.
    rulesets = (point.module for point in entry_points(group="fracas.rulesets"))
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["fracas.web.app", *(name for name in rulesets if name.startswith("fracas."))])
    return context.Process


class _Worker:
    def __init__(self, most_bytes: int, niceness: int) -> None:
        self._pipe, self._far_end = multiprocessing.Pipe()
        self._process = _process_type()(target=_serve, args=(self._far_end, most_bytes, niceness), daemon=True)
        # All that blocks is done on a thread of its own. Shared threads could all be waiting for slow jobs.
        self._thread = ThreadPoolExecutor(1)
        self._started = self._thread.submit(self._start)
        self.busy, self.idle_since = False, 0.0

    def _start(self) -> None:
        with self._far_end:
            self._process.start()

    def is_alive(self) -> bool:
        return self._process.is_alive()

    async def results(self, job: Callable[[], object], seconds: float) -> AsyncGenerator[Any, None]:
        self.busy, blocking = True, partial(asyncio.get_running_loop().run_in_executor, self._thread)
        try:
            await blocking(self._send, job)
            deadline = time.monotonic() + seconds
            while self.busy:
                kind, content = await blocking(self._receive, deadline, seconds)
                self.busy = kind == "result"
                match kind:
                    case "result":
                        yield content
                    case "stale":
                        raise Stale(content[0].cause)
                    case "refused":
                        raise BadInput(*content)
                    case "failed":
                        raise RuntimeError(f"a worker failed:\n{content}")
        except (EOFError, OSError):
            raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, "the work was cut short; try again") from None

    def _send(self, job: Callable[[], object]) -> None:
        self._started.result()
        self._pipe.send(job)

    def _receive(self, deadline: float, seconds: float) -> Any:
        if (left := deadline - time.monotonic()) > 0 and self._pipe.poll(left):
            return self._pipe.recv()
        raise BadInput(f"that takes longer than this server's limit of {seconds:g} s; use the command line")

    def kill(self, *, wait: bool = False) -> None:
        self._started.add_done_callback(lambda started: None if started.exception() else self._process.kill())
        self._thread.submit(self._process.join)
        self._thread.shutdown(wait)


def _serve(pipe: Connection, most_bytes: int, niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process, and the server does the stopping.
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    if sys.platform != "win32":
        import resource

        os.nice(niceness)
        with suppress(ValueError, OSError):  # macOS refuses, and a lower limit may already stand.
            resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))
    with suppress(EOFError, ConnectionError):
        while True:
            for message in _messages(pipe.recv()):
                pipe.send(message)


def _end_with_the_server() -> None:
    """A server that was killed can no longer hold a job to its deadline."""
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)


def _messages(job: Callable[[], object]) -> Iterator[tuple[str, Any]]:
    try:
        outcome = job()
        for result in outcome if inspect.isgenerator(outcome) else [outcome]:
            yield "result", result
    except BadInput as error:
        yield "stale" if isinstance(error, Stale) else "refused", error.faults
    except MemoryError:
        yield "refused", [_TOO_BIG]
    except Exception:
        yield "failed", traceback.format_exc()
    else:
        yield "done", None
