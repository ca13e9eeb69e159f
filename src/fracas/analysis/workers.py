"""Spreads independent pieces of work over cores, or over any executor."""

import os
import signal
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

from fracas.errors import BadInput

Task = TypeVar("Task")
Result = TypeVar("Result")

#: A number of processes, or an executor to hand the work to.
Jobs = int | Executor

MAX_JOBS = 256

_WORTH_A_POOL_SECONDS = 0.5
_QUEUED_PER_JOB = 4
_QUEUED_FOR_AN_EXECUTOR = 1024


def every_core() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MAX_JOBS)


def finished(work: Callable[[Task], Result], tasks: Iterable[Task], jobs: Jobs) -> Iterator[tuple[Task, Result]]:
    """Each task with its result, in any order. Short work never leaves this process."""
    waiting = iter(tasks)
    if isinstance(jobs, Executor):
        yield from _farmed_out(work, waiting, jobs, _QUEUED_FOR_AN_EXECUTOR)
        return
    if not 1 <= jobs <= MAX_JOBS:
        raise BadInput(f"jobs should be from 1 to {MAX_JOBS}, not {jobs}")
    started = time.monotonic()
    for task in waiting:
        yield task, work(task)
        if jobs > 1 and time.monotonic() - started > _WORTH_A_POOL_SECONDS:
            with process_pool(jobs) as pool:
                yield from _farmed_out(work, waiting, pool, jobs * _QUEUED_PER_JOB)


@contextmanager
def process_pool(jobs: int) -> Iterator[Executor]:
    from concurrent.futures import ProcessPoolExecutor

    # Ctrl-C reaches every worker. They end at once and in silence, and the parent does the reporting.
    pool = ProcessPoolExecutor(jobs, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_DFL))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _farmed_out(
    work: Callable[[Task], Result], waiting: Iterator[Task], executor: Executor, queued: int
) -> Iterator[tuple[Task, Result]]:
    running: dict[Future[Result], Task] = {}
    while True:
        running |= {executor.submit(work, task): task for task in islice(waiting, queued - len(running))}
        if not running:
            return
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            yield running.pop(future), future.result()


@contextmanager
def cluster(address: str) -> Iterator[Executor]:
    """The executor of a Dask scheduler, whose workers need the same Fracas."""
    try:
        from distributed import Client
    except ImportError:
        raise BadInput('a cluster needs Dask: install Fracas with its "cluster" extra') from None
    try:
        client = Client(address, timeout=10, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError) as error:
        raise BadInput(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        yield client.get_executor(pure=False)  # type: ignore[no-untyped-call]
