"""Processes for work that may be long. One that overruns, or that nobody waits for any more, is killed."""

import asyncio
import inspect
import multiprocessing
import os
import signal
import sys
import time
import traceback
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import aclosing, suppress
from http import HTTPStatus
from multiprocessing.connection import Connection
from typing import Any, ParamSpec, TypeVar

from starlette.exceptions import HTTPException

from fracas.errors import BadInput
from fracas.games.questions import Stale
from fracas.web.limits import Limits

P = ParamSpec("P")
T = TypeVar("T")

_TOO_BIG = "that takes more memory than this server allows; use the command line"


class Workers:
    """Up to `size` processes, started when first needed. Each job has `seconds`, counted from when it starts."""

    def __init__(self, size: int, seconds: float, limits: Limits, *, niceness: int = 0) -> None:
        self._seconds, self._limits, self._niceness = seconds, limits, niceness
        self._turns, self._room = asyncio.Semaphore(size), size + limits.queue
        self._idle: list[_Worker] = []

    async def run(self, job: Callable[P, T], /, *arguments: P.args, **keywords: P.kwargs) -> T:
        async with aclosing(self._results(job, arguments, keywords)) as results:
            found: list[T] = [result async for result in results]
        return found[0]

    def stream(
        self, job: Callable[P, Iterator[T]], /, *arguments: P.args, **keywords: P.kwargs
    ) -> AsyncGenerator[T, None]:
        """What a generator yields, as it comes."""
        return self._results(job, arguments, keywords)

    async def _results(self, *task: Any) -> AsyncGenerator[Any, None]:
        if not self._room:
            cause = "the server has too much work waiting; try again shortly"
            raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, cause, {"Retry-After": "10"})
        self._room -= 1
        try:
            async with self._turns:
                worker = self._take()
                try:
                    async for result in worker.results(task, self._seconds):
                        yield result
                finally:
                    worker.kill() if worker.busy else self._idle.append(worker)
        finally:
            self._room += 1

    def _take(self) -> "_Worker":
        self._idle = [worker for worker in self._idle if worker.process.is_alive()]
        return self._idle.pop() if self._idle else _Worker(self._limits.worker_bytes, self._niceness)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().kill()


class _Worker:
    def __init__(self, most_bytes: int, niceness: int) -> None:
        context = multiprocessing.get_context("spawn")  # A fork would copy locks that the server's threads hold.
        self._pipe, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end, most_bytes, niceness), daemon=True)
        self.process.start()
        far_end.close()
        self.busy = False

    async def results(self, task: tuple[Any, ...], seconds: float) -> AsyncGenerator[Any, None]:
        self.busy, deadline = True, time.monotonic() + seconds
        await asyncio.to_thread(self._pipe.send, task)
        while self.busy:
            kind, content = await asyncio.to_thread(self._receive, deadline, seconds)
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

    def _receive(self, deadline: float, seconds: float) -> Any:
        try:
            if self._pipe.poll(max(0, deadline - time.monotonic())):
                return self._pipe.recv()
        except (EOFError, OSError):
            raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, "the work was cut short; try again") from None
        raise BadInput(f"that takes longer than this server's limit of {seconds:g} s; use the command line")

    def kill(self) -> None:
        self.process.kill()
        self.process.join()


def _serve(pipe: Connection, most_bytes: int, niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process, and the server does the stopping.
    if sys.platform != "win32":
        import resource

        os.nice(niceness)
        with suppress(ValueError, OSError):  # macOS refuses, and a lower limit may already stand.
            resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))
    with suppress(EOFError, ConnectionError):
        while True:
            job, arguments, keywords = pipe.recv()
            for message in _messages(job, arguments, keywords):
                pipe.send(message)


def _messages(job: Callable[..., Any], arguments: Any, keywords: Any) -> Iterator[tuple[str, Any]]:
    try:
        outcome = job(*arguments, **keywords)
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
