"""Independent jobs, on every core."""

import gc
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

# Each worker holds the dictionary and its own caches, about 150 MB.
MOST_WORKERS = 8
# Jobs are sent in batches, yet enough of them that the workers finish together.
_BATCHES_PER_WORKER = 16
_LARGEST_BATCH = 16
_ALLOCATIONS_BETWEEN_COLLECTIONS = 20_000


def workers_for(jobs: int, worthwhile: bool) -> int:
    """How many workers to start: none, unless there is enough work to repay their start."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    count = min(cores, jobs, MOST_WORKERS)
    return count if worthwhile and count > 1 else 0


def run_jobs(
    work: Callable[[Job], Result],
    jobs: Sequence[Job],
    count: int,
    crashed: Callable[[Job], Result] | None = None,
) -> Iterator[Result]:
    """`map`, in `count` other processes, or in this one when that is 0.

    `crashed` gives the result of a job that kills its process. Without it, that ends all the work.
    """
    if not count:
        yield from map(work, jobs)
        return
    done = 0
    batch = min(len(jobs) // (count * _BATCHES_PER_WORKER) + 1, _LARGEST_BATCH)
    while done < len(jobs):
        try:
            for result in _in_pool(work, jobs[done:], count, batch):
                done += 1
                yield result
        except BrokenProcessPool:
            if not crashed:
                raise
            # Only with one job at a time is it known which was at fault.
            if count == batch == 1:
                yield crashed(jobs[done])
                done += 1
            count = batch = 1


def _in_pool(work: Callable[[Job], Result], jobs: Sequence[Job], count: int, batch: int) -> Iterator[Result]:
    # The workers already use every core, so their matrix products must not.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start_worker) as pool:
        batches = [pool.submit(_run_batch, work, jobs[at : at + batch]) for at in range(0, len(jobs), batch)]
        workers = set(multiprocessing.active_children()) - others
        try:
            for results in batches:
                yield from results.result()
        except BaseException:
            # Otherwise Ctrl-C would wait for the work in hand.
            for worker in workers:
                worker.terminate()
            raise


def _run_batch(work: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    return [work(job) for job in jobs]


def collect_garbage_seldom() -> None:
    """A check keeps very many small objects and makes few cycles, so Python's default wastes time."""
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)


def _start_worker() -> None:
    collect_garbage_seldom()
    # The parent answers Ctrl-C for all.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
