"""Hands a sweep's points to a Dask cluster, and notices when nobody is left to do them."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import Any, ParamSpec, TypeVar

from fracas.analysis.workers import WatchedExecutor, WorkersLost
from fracas.errors import BadInput

P = ParamSpec("P")
T = TypeVar("T")

#: How long a scheduler may take to answer, and a cluster may be without workers: they may be starting.
PATIENCE_SECONDS = 10.0


class _Cluster(WatchedExecutor):
    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._executor: Executor = client.get_executor(pure=False)
        self._empty_since: float | None = None

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        self._check_scheduler()
        return self._executor.submit(fn, *args, **kwargs)

    def check(self) -> None:
        self._check_scheduler()
        try:
            has_workers = bool(self._client.nthreads(callback_timeout=PATIENCE_SECONDS))
        except OSError:
            raise self._stopped() from None
        self._empty_since = None if has_workers else self._empty_since or time.monotonic()
        if self._empty_since and time.monotonic() - self._empty_since > PATIENCE_SECONDS:
            raise WorkersLost(f"the cluster has no workers; start some with `dask worker {self._address}`")

    def _check_scheduler(self) -> None:
        if self._client.status != "running":
            raise self._stopped()

    def _stopped(self) -> WorkersLost:
        return WorkersLost(f"the Dask scheduler at {self._address} has stopped")


@contextmanager
def cluster(address: str) -> Iterator[Executor]:
    """The executor of a Dask scheduler, whose workers need the same Fracas."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise BadInput('a cluster needs Dask: install Fracas with its "cluster" extra') from None
    try:
        client = Client(address, timeout=PATIENCE_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError) as error:
        raise BadInput(f"no Dask scheduler answers at {address}: {error}") from None
    try:
        with client:
            yield _Cluster(client, address)
    except KilledWorker:
        raise WorkersLost("one point has killed every worker that took it; they may be short of memory") from None
