"""Processes for all work that may be long. One that overruns, or that nobody waits for any more, is killed."""

import asyncio
import gc
import inspect
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from bisect import insort
from collections import Counter
from collections.abc import AsyncGenerator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, suppress
from dataclasses import dataclass
from enum import Enum
from functools import cache, partial
from http import HTTPStatus
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any, ParamSpec, TypeVar
from weakref import WeakValueDictionary

from starlette.exceptions import HTTPException

from fracas.errors import BadInput
from fracas.games.questions import Stale
from fracas.web.links import Room

P = ParamSpec("P")
T = TypeVar("T")

_TOO_BIG = "that takes more memory than this server allows; use the command line"
#: A job waits this long for the worker that has its room open. Another would take about as long to open it.
_SECONDS_FOR_OWN_WORKER = 0.04
#: Another worker is started only when every job has taken this long, not counting its wait for a core. On a machine
#: that is merely loaded, one more would only make things worse.
_SECONDS_OF_A_SHORT_JOB = 0.5
_SECONDS_KEPT_IDLE = 300


class Priority(float, Enum):
    """By how many seconds a job lets a move go ahead of it."""

    MOVE = 0
    PAGE = 0.25
    CHORE = 600


@dataclass(eq=False)
class _Waiting:
    room: Room | None
    asked: float
    priority: Priority
    worker: "asyncio.Future[_Worker]"


class Workers:
    """Up to `size` processes, started when needed. Each job has `seconds`, counted from when it starts.

    A room's jobs take turns, so it never holds more than one process. It may have `queue` more waiting, as may all
    the jobs that belong to no room. Rooms are spread over the first few processes, which are `resident`. The others
    stand in for those that are held up, and end when they are left idle.
    """

    def __init__(
        self, size: int, *, seconds: float, queue: int, most_bytes: int, niceness: int = 0, resident: int = 1
    ) -> None:
        self._size, self._seconds, self._queue, self._resident = size, seconds, queue, min(resident, size)
        self._new_worker = partial(_Worker, most_bytes, niceness)
        self._workers: list[_Worker] = []
        self._taken: dict[_Worker, Room | None] = {}
        self._waiting: list[_Waiting] = []
        self._homes: WeakValueDictionary[Room, _Worker] = WeakValueDictionary()
        self._timer: asyncio.TimerHandle | None = None
        #: How many jobs each room has, running or waiting.
        self.jobs: Counter[Room | None] = Counter()

    async def run(self, job: Callable[P, T], /, *arguments: P.args, **keywords: P.kwargs) -> T:
        result: T = await only(self.results(None, partial(job, *arguments, **keywords)))
        return result

    def stream(
        self, job: Callable[P, Iterator[T]], /, *arguments: P.args, **keywords: P.kwargs
    ) -> AsyncGenerator[T, None]:
        return self.results(None, partial(job, *arguments, **keywords))

    async def results(
        self, room: Room | None, job: Callable[[], object], priority: Priority = Priority.PAGE
    ) -> AsyncGenerator[Any, None]:
        """What a job gives or, if it is a generator, all that it yields, as it comes."""
        if self.jobs[room] >= self._queue + (1 if room else self._size):
            cause = "the server has too much work waiting; try again shortly"
            raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, cause, {"Retry-After": "10"})
        waiting = _Waiting(room, time.monotonic(), priority, asyncio.get_running_loop().create_future())
        insort(self._waiting, waiting, key=lambda each: each.asked + each.priority)
        self.jobs[room] += 1
        try:
            self._hand_out()
            worker = await asyncio.shield(waiting.worker)
            async for result in worker.results(job, self._seconds):
                yield result
        finally:
            self.jobs -= Counter([room])
            if waiting.worker.done():
                self._put_back(waiting.worker.result())
            else:
                self._waiting.remove(waiting)

    def _hand_out(self) -> None:
        now = time.monotonic()
        self._workers = [worker for worker in self._workers if worker in self._taken or worker.is_alive()]
        for waiting in list(self._waiting):
            if waiting.room and waiting.room in self._taken.values():
                continue
            if worker := self._choose(waiting, now):
                self._waiting.remove(waiting)
                self._taken[worker], worker.since = waiting.room, now
                if waiting.room and worker in self._workers[: self._resident]:
                    self._homes[waiting.room] = worker
                waiting.worker.set_result(worker)
            elif len(self._taken) == len(self._workers) and now > waiting.asked + _SECONDS_FOR_OWN_WORKER:
                break
        if self._timer:
            self._timer.cancel()
        if self._waiting:
            self._timer = asyncio.get_running_loop().call_later(_SECONDS_FOR_OWN_WORKER / 2, self._hand_out)

    def _choose(self, waiting: _Waiting, now: float) -> "_Worker | None":
        """None means that it is quicker to wait."""
        own = self._homes.get(waiting.room) if waiting.room else None
        if own in self._workers and own not in self._taken:
            return own
        if own in self._taken and now < min(own.since, waiting.asked) + _SECONDS_FOR_OWN_WORKER:
            return None
        if len(self._workers) >= self._resident:
            if idle := [worker for worker in self._workers[: self._resident] if worker not in self._taken]:
                return min(idle, key=lambda worker: worker.since)
            if stand_in := next((worker for worker in self._workers if worker not in self._taken), None):
                return stand_in
            soon_free = any(worker.seconds_at_work() < _SECONDS_OF_A_SHORT_JOB for worker in self._taken)
            if (soon_free and len(self._workers) > 1) or len(self._workers) >= self._size:
                return None
        self._workers.append(self._new_worker())
        return self._workers[-1]

    def _put_back(self, worker: "_Worker") -> None:
        del self._taken[worker]
        worker.since = now = time.monotonic()
        stand_ins = (other for other in self._workers[self._resident :] if other not in self._taken)
        for ending in [worker] if worker.busy else [one for one in stand_ins if now > one.since + _SECONDS_KEPT_IDLE]:
            self._workers.remove(ending)
            ending.kill()
        self._hand_out()

    def stop_idle(self) -> None:
        for worker in [worker for worker in self._workers if worker not in self._taken]:
            self._workers.remove(worker)
            worker.kill(wait=True)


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
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["fracas.web.preload"])
    return context.Process


class _Worker:
    def __init__(self, most_bytes: int, niceness: int) -> None:
        self._pipe, self._far_end = multiprocessing.Pipe()
        self._process = _process_type()(target=_serve, args=(self._far_end, most_bytes, niceness), daemon=True)
        # All that blocks is done on a thread of its own. Shared threads could all be waiting for slow jobs.
        self._thread = ThreadPoolExecutor(1)
        self._started = self._thread.submit(self._start)
        #: Whether a job is unfinished, and when it was last taken or put back.
        self.busy, self.since = False, 0.0
        self._began: float | None = None

    def _start(self) -> None:
        with self._far_end:
            self._process.start()

    def is_alive(self) -> bool:
        return not self._started.done() or self._process.is_alive()

    def _clock(self) -> float:
        """It stands still while the process waits for a core, where the system tells."""
        try:
            waited = int(Path(f"/proc/{self._process.pid}/schedstat").read_bytes().split()[1]) / 10**9
        except OSError:
            waited = 0
        return time.monotonic() - waited

    def seconds_at_work(self) -> float:
        return 0 if (began := self._began) is None else self._clock() - began

    async def results(self, job: Callable[[], object], seconds: float) -> AsyncGenerator[Any, None]:
        self.busy, blocking = True, partial(asyncio.get_running_loop().run_in_executor, self._thread)
        try:
            receive = partial(self._begin, job, seconds)
            while self.busy:
                kind, content = await blocking(receive)
                self.busy, receive = kind == "part", partial(self._receive, seconds)
                match kind:
                    case "part" | "whole":
                        yield content
                    case "stale":
                        raise Stale(content[0].cause)
                    case "refused":
                        raise BadInput(*content)
                    case "failed":
                        raise RuntimeError(f"a worker failed:\n{content}")
        except (EOFError, OSError):
            raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, "the work was cut short; try again") from None

    def _begin(self, job: Callable[[], object], seconds: float) -> Any:
        self._started.result()
        self._pipe.send(job)
        self._began, self._deadline = self._clock(), time.monotonic() + seconds
        return self._receive(seconds)

    def _receive(self, seconds: float) -> Any:
        if (left := self._deadline - time.monotonic()) > 0 and self._pipe.poll(left):
            kind, content = self._pipe.recv()
            self._began = self._began if kind == "part" else None
            return kind, content
        raise BadInput(f"that takes longer than this server's limit of {seconds:g} s; use the command line")

    def kill(self, *, wait: bool = False) -> None:
        self._started.add_done_callback(lambda started: None if started.exception() else self._process.kill())
        self._thread.submit(self._process.join)
        self._thread.shutdown(wait)


def _serve(pipe: Connection, most_bytes: int, niceness: int) -> None:
    gc.freeze()  # A collection would otherwise search all that was inherited, and so copy its memory.
    gc.collect()  # Or Python would still count all that, and put off freeing the games that have been closed.
    gc.set_threshold(5_000, 3, 3)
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
        if not inspect.isgenerator(outcome := job()):
            yield "whole", outcome
            return
        for result in outcome:
            yield "part", result
    except BadInput as error:
        yield "stale" if isinstance(error, Stale) else "refused", error.faults
    except MemoryError:
        yield "refused", [_TOO_BIG]
    except Exception:
        yield "failed", traceback.format_exc()
    else:
        yield "done", None
