"""Reading sources on every core, in processes whose crash, hang or greed costs one file."""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Generator, Mapping
from contextlib import suppress
from pathlib import Path
from queue import Empty, Queue

import psutil

from tenkyo import formats
from tenkyo.library.reading import Reading, failure, out_of_memory, read_source
from tenkyo.library.sources import Stamp
from tenkyo.problems import Checkpoint, Refused, problem
from tenkyo.workers import workers_for

# Starting a worker takes about as long as reading this much text.
WORTH_A_WORKER_BYTES = 500_000
# A PDF of 2,000 pages takes a tenth of this time and a third of this memory.
LONGEST_READING_SECONDS = 180
MOST_WORKER_BYTES = 1_500_000_000

_BATCH_FILES = 32
_WAITING_READINGS = 8
_PATROL_SECONDS = 0.1

_Job = tuple[str, Stamp]


def read_sources(stamps: Mapping[str, Stamp], checkpoint: Checkpoint) -> Generator[Reading]:
    """Read the files, in any order. Closing the generator ends the workers."""
    wanted = sum(stamp[0] for stamp in stamps.values()) // WORTH_A_WORKER_BYTES
    # Extraction runs native code on whatever a file holds, so it never happens in this process.
    if not wanted and not any(formats.is_extracted(Path(name)) for name in stamps):
        for name, stamp in stamps.items():
            checkpoint()
            yield read_source(name, stamp)
        return
    jobs = deque(stamps.items())
    count = workers_for(min(wanted, len(jobs)), worthwhile=True) or 1
    results: Queue[Reading | Exception] = Queue(count * _WAITING_READINGS)
    workers = [_Worker(jobs, results) for _ in range(count)]
    left, patrolled = len(stamps), time.monotonic()
    try:
        while left:
            checkpoint()
            if time.monotonic() - patrolled > _PATROL_SECONDS:
                patrolled = time.monotonic()
                for worker in workers:
                    worker.patrol()
            try:
                result = results.get(timeout=_PATROL_SECONDS)
            except Empty:
                continue
            if isinstance(result, Exception):
                raise result
            left -= 1
            yield result
    finally:
        for worker in workers:
            worker.stop()


class _Worker:
    """A thread that feeds one process, and replaces it when it dies."""

    def __init__(self, jobs: deque[_Job], results: Queue[Reading | Exception]) -> None:
        self._jobs = jobs
        self._results = results
        self._stopping = False
        self._process: psutil.Process | None = None
        # Patrols are counted in place of seconds, which would also pass while a laptop sleeps.
        self._patrols = 0
        self._killed_for = ""
        self._thread = threading.Thread(target=self._run, name="tenkyo-worker", daemon=True)
        self._thread.start()

    def patrol(self) -> None:
        self._patrols += 1
        with suppress(psutil.Error):
            if process := self._process:
                if self._patrols * _PATROL_SECONDS > LONGEST_READING_SECONDS:
                    self._kill("time")
                elif process.memory_info().rss > MOST_WORKER_BYTES:
                    self._kill("memory")

    def stop(self) -> None:
        self._stopping = True
        while self._thread.is_alive():
            self._kill("")
            with suppress(Empty):
                self._results.get_nowait()
            self._thread.join(0.005)

    def _kill(self, reason: str) -> None:
        self._killed_for = reason
        with suppress(psutil.Error):
            if process := self._process:
                process.kill()

    def _run(self) -> None:
        batch: deque[_Job] = deque()
        suspect = None
        try:
            while not self._stopping and not self._serve(batch):
                if self._killed_for != "time" and suspect != batch[0]:
                    # An earlier file or another program may be at fault, so it gets a fresh process.
                    suspect = batch[0]
                else:
                    self._results.put(self._blame(*batch.popleft()))
        except Exception as error:
            self._results.put(error)

    def _blame(self, name: str, stamp: Stamp) -> Reading:
        if self._killed_for == "memory":
            return out_of_memory(name, stamp)
        if self._killed_for == "time":
            reason = problem(None, "could not be read within {limit} seconds", limit=LONGEST_READING_SECONDS)
            return failure(name, stamp, reason)
        return failure(name, stamp, problem(None, "crashed the program that reads it, and may be damaged"))

    def _fill(self, batch: deque[_Job]) -> bool:
        with suppress(IndexError):
            while len(batch) < _BATCH_FILES and sum(stamp[0] for _, stamp in batch) < WORTH_A_WORKER_BYTES:
                batch.append(self._jobs.popleft())
        return bool(batch) and not self._stopping

    def _serve(self, batch: deque[_Job]) -> bool:
        """Run one process until no job is left, or return False when it dies on `batch[0]`."""
        if not self._fill(batch):
            return True
        child = _start()
        assert child.stdin and child.stdout
        try:
            try:
                self._patrols, self._killed_for = 0, ""
                self._process = psutil.Process(pickle.load(child.stdout))
            except (EOFError, pickle.UnpicklingError, psutil.Error) as error:
                raise _not_started(type(error).__name__) from error
            while self._fill(batch):
                pickle.dump(batch, child.stdin)
                child.stdin.flush()
                while batch:
                    self._results.put(pickle.load(child.stdout))
                    batch.popleft()
                    self._patrols = 0
        except (EOFError, OSError, pickle.UnpicklingError):
            return False
        finally:
            self._process = None
            child.kill()
            # Closing flushes what a dead process never took.
            with suppress(OSError), child:
                pass
        return True


def _start() -> subprocess.Popen[bytes]:
    limits = (os.getpid(), 3 * LONGEST_READING_SECONDS)
    # The worker imports what this process would, and nothing from the writer's folder.
    environment = {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "OPENBLAS_NUM_THREADS": "1"}
    try:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "tenkyo.library.worker", *map(str, limits)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | environment,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError as error:
        raise _not_started(error.strerror) from error


def _not_started(cause: object) -> Refused:
    return Refused(
        problem(Path(sys.executable), "could not be started to read sources: {cause}", cause=cause)
    )
