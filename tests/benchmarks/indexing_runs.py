"""Running a command, and measuring it together with the processes that it starts."""

import os
import subprocess
import sys
import tarfile
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

SHARED = Path(__file__).resolve().parents[3] / "shared"
TENKYO = Path(sys.executable).with_name("tenkyo")
PEERS = (sys.executable, Path(__file__).with_name("peers.py"))
MEGABYTE = 1_000_000

SAMPLE_SECONDS = 0.25
# Measuring shared pages walks every mapping, so it is done rarely enough not to slow the run.
SAMPLING_SHARE = 0.01


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The highest sampled sum over the processes, with the pages that they share counted once."""

    def __str__(self):
        return f"{self.seconds:7.2f} s {self.cpu_seconds:7.2f} s of CPU {self.megabytes:6.0f} MB"


def run(*command, cache=""):
    peak, ended = 0, threading.Event()

    def watch():
        nonlocal peak
        cost = 0
        while not ended.wait(max(SAMPLE_SECONDS, cost / SAMPLING_SHARE)):
            began = time.thread_time()
            with suppress(psutil.Error):
                usage = [each.memory_full_info() for each in psutil.Process().children(recursive=True)]
                peak = max(peak, sum(getattr(each, "pss", each.rss) for each in usage))
            cost = time.thread_time() - began

    threading.Thread(target=watch, daemon=True).start()
    before, start = os.times(), time.perf_counter()
    done = subprocess.run(
        list(map(str, command)),
        # An installed program runs from cached bytecode.
        env=os.environ | {"TENKYO_CACHE_DIR": str(cache), "PYTHONDONTWRITEBYTECODE": ""},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    seconds, after = time.perf_counter() - start, os.times()
    ended.set()
    # A check that has findings ends with 1, as does a traceback.
    if done.returncode not in (0, 1) or b"Traceback" in done.stderr:
        sys.exit(done.stderr.decode(errors="replace"))
    return Run(seconds, sum(after[2:4]) - sum(before[2:4]), peak / MEGABYTE)


def warm_up(work):
    """Have the code compiled and read from disk before anything is timed."""
    examples = Path(__file__).resolve().parents[2] / "examples"
    run(TENKYO, "index", *libraries(examples / "references"), cache=work / "warm-up")


def median(runs):
    ordered = sorted(runs, key=lambda each: each.seconds)
    return ordered[len(ordered) // 2]


def libraries(*folders):
    return [argument for folder in folders for argument in ("--library", folder)]


def size(*folders):
    return sum(file.stat().st_size for folder in folders for file in folder.rglob("*") if file.is_file())


def corpus(name, data, kind="corpora"):
    """A folder in `data`, which is unpacked from ../shared if it is not there."""
    folder = data / name
    if not folder.exists():
        data.mkdir(parents=True, exist_ok=True)
        (archive,) = (SHARED / kind).rglob(f"{name}.tar.*")
        with tarfile.open(archive) as tar, tempfile.TemporaryDirectory(dir=data) as scratch:
            tar.extractall(Path(scratch, name), filter="data")
            inner = Path(scratch, name, name)
            (inner if inner.is_dir() else inner.parent).rename(folder)
    return folder
