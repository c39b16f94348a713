"""The folder that holds every index, and the locks on what is in it."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs
from filelock import FileLock, Timeout

from tenkyo.problems import Checkpoint, keep_going

# An index holds the text of its sources, so it should not outlast its project by long. Rebuilding is cheap.
UNUSED_SECONDS = 45 * 24 * 3600

_POLL_SECONDS = 0.05


def cache_folder() -> Path:
    named = os.environ.get("TENKYO_CACHE_DIR")
    return Path(named or platformdirs.user_cache_path("tenkyo", appauthor=False)).expanduser().resolve()


def _lock(subject: Path) -> FileLock:
    # Beside its subject, which can then be removed while the lock is held.
    return FileLock(f"{subject}.lock", mode=0o600)


@contextmanager
def locked(subject: Path, checkpoint: Checkpoint = keep_going) -> Iterator[None]:
    """Wait until no other thread or process holds `subject`. The lock ends with its process."""
    subject.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    lock = _lock(subject)
    while not lock.is_locked:
        checkpoint()
        with suppress(Timeout):
            lock.acquire(_POLL_SECONDS)
    try:
        yield
    finally:
        lock.release()


def clear_unused(in_use: Path) -> None:
    """Note that one index is in use, and remove those beside it that have not been for a long time."""
    os.utime(in_use)
    for folder in in_use.parent.glob("index-" + "[0-9a-f]" * 16):
        # Timeout, an OSError, means that another process has just come back to it.
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > UNUSED_SECONDS:
                with _lock(folder).acquire(0):
                    shutil.rmtree(folder)
