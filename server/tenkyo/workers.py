"""Independent jobs, on every core."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

# Each worker holds the dictionary and its own caches, about 150 MB.
MOST_WORKERS = 8
# Jobs are sent in batches, yet enough of them that the workers finish together and stop soon when told to.
_BATCHES_PER_WORKER = 16
_LARGEST_BATCH = 16


def workers_for(jobs: int, worthwhile: bool) -> int:
    """How many workers to start: none, unless there is enough work to repay their start."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    count = min(cores, jobs, MOST_WORKERS)
    return count if worthwhile and count > 1 else 0


def run_jobs(work: Callable[[Job], Result], jobs: Sequence[Job], count: int) -> Iterator[Result]:
    """`map`, in `count` other processes, or in this one when that is 0."""
    if not count:
        yield from map(work, jobs)
        return
    # The workers already use every core, so their matrix products must not.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _leave_interrupts_to_parent)
    try:
        batch = min(len(jobs) // (count * _BATCHES_PER_WORKER) + 1, _LARGEST_BATCH)
        yield from pool.map(work, jobs, chunksize=batch)
    finally:
        pool.shutdown(cancel_futures=True)


def _leave_interrupts_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
