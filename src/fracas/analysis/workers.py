"""Spreads independent pieces of work over cores, or over any executor."""

import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Executor, Future, wait
from contextlib import closing, contextmanager
from contextvars import Context
from functools import lru_cache, partial
from itertools import islice, tee
from typing import Any, TypeVar

from fracas.engine.deadline import seconds_left, within
from fracas.engine.numbers import whole_number
from fracas.errors import BadInput

Task = TypeVar("Task")
Result = TypeVar("Result")

#: A number of processes, or an executor to hand the work to.
Jobs = int | Executor

MAX_JOBS = 256

_MOST_PROCESSES_ON_WINDOWS = 61
_WORTH_A_POOL_SECONDS = 0.5
_PATIENCE_SECONDS = 1.0
_QUEUED_PER_JOB = 4
_QUEUED_FOR_AN_EXECUTOR = 1024


class WorkersLost(BadInput):
    """The work could not be finished, through no fault in what was asked."""


class WatchedExecutor(Executor):
    """One whose work may never come back, and that can tell."""

    def check(self) -> None:
        """Called while nothing comes back. Raises `WorkersLost` if nothing will."""


def checked_jobs(jobs: Jobs) -> Jobs:
    return jobs if isinstance(jobs, Executor) else whole_number(jobs, "jobs", 1, MAX_JOBS)


def every_core() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MAX_JOBS)


def finished(
    work: Callable[[Task], Result], tasks: Iterable[Task], jobs: Jobs
) -> Generator[tuple[Task, Result], None, None]:
    """Each task with its result, in any order. Short work never leaves this process, and the deadline goes with it."""
    waiting, jobs = iter(tasks), checked_jobs(jobs)
    if isinstance(jobs, Executor):
        yield from _farmed_out(work, waiting, jobs, _QUEUED_FOR_AN_EXECUTOR)
        return
    started = time.monotonic()
    for task in waiting:
        yield task, work(task)
        if jobs > 1 and time.monotonic() - started > _WORTH_A_POOL_SECONDS:
            with process_pool(jobs) as pool:
                yield from _farmed_out(work, waiting, pool, jobs * _QUEUED_PER_JOB)


def in_order(work: Callable[[Task], Result], tasks: Iterable[Task], jobs: Jobs) -> Generator[Result, None, None]:
    """The results as one job would give them, however many there are. No two tasks may be equal."""
    handed_out, awaited = tee(tasks)
    early: dict[Task, Result] = {}
    with closing(finished(work, handed_out, jobs)) as results:
        for task in awaited:
            while task not in early:
                early.update([next(results)])
            yield early.pop(task)


def once_a_worker(build: Callable[[Task], Result], source: Task) -> Callable[[], Result]:
    """A way for tasks to get what `build` makes. Each thread makes its own, and keeps it from one task to the next."""
    return partial(_in_this_thread, pickle.dumps((build, source)))


def _in_this_thread(recipe: bytes) -> Any:
    return _built(recipe, threading.get_ident())


@lru_cache(maxsize=1)
def _built(recipe: bytes, thread: int) -> object:
    build, source = pickle.loads(recipe)
    return build(source)


@contextmanager
def process_pool(jobs: int) -> Iterator[Executor]:
    from concurrent.futures import ProcessPoolExecutor

    if sys.platform == "win32":
        jobs = min(jobs, _MOST_PROCESSES_ON_WINDOWS)
    pool = ProcessPoolExecutor(jobs, initializer=_begin_as_worker)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _begin_as_worker() -> None:
    # Ctrl-C reaches every worker. They end at once and in silence, and the parent does the reporting.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _farmed_out(
    work: Callable[[Task], Result], waiting: Iterator[Task], executor: Executor, queued: int
) -> Iterator[tuple[Task, Result]]:
    running: dict[Future[Result], Task] = {}
    ends = time.time() + seconds_left()  # Of the clocks, only this one means the same on another machine.
    try:
        while True:
            for task in islice(waiting, queued - len(running)):
                running[executor.submit(_in_time, ends, work, task)] = task
            if not running:
                return
            done = wait(running, _PATIENCE_SECONDS, FIRST_COMPLETED).done
            if not done and isinstance(executor, WatchedExecutor):
                executor.check()
            for future in done:
                yield running.pop(future), future.result()
    except BrokenExecutor:
        raise WorkersLost("a worker process was killed; if memory ran out, try fewer --jobs") from None
    except CancelledError:
        raise WorkersLost("the workers' scheduler has stopped, or has cancelled the work") from None


def _in_time(ends: float, work: Callable[[Task], Result], task: Task) -> Result:
    def run() -> Result:
        with within(ends - time.time()):
            return work(task)

    # A forked worker inherits whatever deadline its parent had at the time.
    return Context().run(run)
