"""Hands the library's parcels to a `concurrent.futures` executor."""

from collections.abc import Callable
from concurrent import futures
from typing import Protocol

from . import _core
from ._arguments import Guests

SECONDS_BETWEEN_CHECKS = 0.2


class HasExecutor(Protocol):
    """Such as Dask's `Client`."""

    def get_executor(self) -> futures.Executor: ...


def sender(
    executor: futures.Executor | HasExecutor, guests: Guests, threads: int
) -> Callable[[str, Callable[[], bool]], str | None]:
    """A function that waits for a parcel's answer, unless it is told to stop."""
    pool = executor.get_executor() if hasattr(executor, "get_executor") else executor

    def send(parcel: str, is_stopped: Callable[[], bool]) -> str | None:
        future = pool.submit(work, parcel, guests, threads)
        while not future.done():
            if is_stopped():
                future.cancel()
                return None
            futures.wait([future], SECONDS_BETWEEN_CHECKS)
        return future.result()

    return send


def work(parcel: str, guests: Guests, threads: int) -> str:
    """What a worker runs."""
    return _core.work(parcel, guests, threads)
