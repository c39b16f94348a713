"""The folder that holds every index, and the locks on what is in it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs
from filelock import FileLock, Timeout

from tenkyo.problems import Checkpoint, keep_going

_POLL_SECONDS = 0.05


def cache_folder() -> Path:
    named = os.environ.get("TENKYO_CACHE_DIR")
    return Path(named or platformdirs.user_cache_path("tenkyo", appauthor=False)).expanduser().resolve()


def lock_of(subject: Path) -> FileLock:
    # Beside its subject, which can then be removed while the lock is held.
    return FileLock(f"{subject}.lock", mode=0o600)


@contextmanager
def locked(subject: Path, checkpoint: Checkpoint = keep_going) -> Iterator[None]:
    """Wait until no other thread or process holds `subject`. The lock ends with its process."""
    subject.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    lock = lock_of(subject)
    while not lock.is_locked:
        checkpoint()
        with suppress(Timeout):
            lock.acquire(_POLL_SECONDS)
    try:
        yield
    finally:
        lock.release()
