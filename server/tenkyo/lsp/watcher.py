"""Noticing changes on disk, so that every editor sees them with no help from its client.

Library folders are watched through the system. Single files are polled: most of them, such as a `tenkyo.toml`
in each folder above a draft, don't exist yet, and watching for them would mean watching a home folder.
"""

import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from threading import Event, Thread

from watchfiles import Change, watch

from tenkyo.cache import cache_folder
from tenkyo.formats import SOURCE_SUFFIXES
from tenkyo.formats.stamps import Stamp, stamp
from tenkyo.lsp import faults

POLL_SECONDS = 1.0
# A bibliography may link thousands of files. They are polled less often, to stay idle.
POLLS_PER_SECOND = 300
# A folder must be quiet for this long before it is read, so that a file being copied is read once.
QUIET_MS = 250
# For folders that the system can't watch.
FOLDER_POLL_MS = 3000

_FOLDER: Stamp = (-1, -1)


def _state(path: Path) -> Stamp:
    """What changes when a file does, or when a folder comes or goes."""
    return _FOLDER if os.path.isdir(path) else stamp(path)  # noqa: PTH112


class Watcher:
    """Each path is reported once when its watch begins, since it may have changed after it was last read."""

    def __init__(self, on_change: Callable[[set[Path]], None]) -> None:
        self._on_change = on_change
        self._roots: frozenset[Path] = frozenset()
        self._files: frozenset[Path] = frozenset()
        self._stamps: dict[Path, Stamp] = {}
        self._next_poll = 0.0
        self._restart = Event()
        Thread(target=self._work, name="watcher", daemon=True).start()

    def follow(self, roots: frozenset[Path], files: frozenset[Path]) -> None:
        """Watch these and no others. A change anywhere under a root is reported as that root."""
        self._files = files
        if roots != self._roots:
            self._roots = roots
            self._restart.set()

    def _work(self) -> None:
        while True:
            self._restart.clear()
            folders = {root for root in self._roots if _state(root) == _FOLDER}
            try:
                for changed in self._changes(folders):
                    changed |= self._poll(folders)
                    if changed:
                        self._on_change(changed)
            except Exception as error:
                faults.log(error)
                self._restart.wait(POLL_SECONDS)

    def _changes(self, folders: set[Path]) -> Iterator[set[Path]]:
        """The folders that changed, at least once in each polling interval, until a restart."""
        if not folders:
            while not self._restart.wait(POLL_SECONDS):
                yield set()
            return
        try:
            yield from self._watch(folders, force_polling=None)
        except (OSError, RuntimeError):
            # The system is out of watches, or has none for this drive.
            yield from self._watch(folders, force_polling=True)

    def _watch(self, folders: set[Path], force_polling: bool | None) -> Iterator[set[Path]]:
        cache = cache_folder()
        batches = watch(
            *folders,
            watch_filter=None,
            step=QUIET_MS,
            stop_event=self._restart,
            rust_timeout=int(POLL_SECONDS * 1000),
            yield_on_timeout=True,
            force_polling=force_polling,
            poll_delay_ms=FOLDER_POLL_MS,
            ignore_permission_denied=True,
        )
        for number, batch in enumerate(batches):
            # A library may hold the cache folder, whose changes would start the next indexing.
            changes = [(change, Path(name)) for change, name in batch if not Path(name).is_relative_to(cache)]
            if any(change == Change.deleted and path in folders for change, path in changes):
                # A folder that was put in its place needs a new watch.
                self._restart.set()
            yield {f for f in folders if number == 0 or any(_matters(f, *change) for change in changes)}

    def _poll(self, folders: set[Path]) -> set[Path]:
        if time.monotonic() < self._next_poll:
            return set()
        before, self._stamps = self._stamps, {path: _state(path) for path in self._files | self._roots}
        self._next_poll = time.monotonic() + len(self._stamps) / POLLS_PER_SECOND
        if folders != {root for root in self._roots if self._stamps.get(root) == _FOLDER}:
            self._restart.set()
        return {path for path, _ in self._stamps.items() - before.items()}


def _matters(folder: Path, change: Change, path: Path) -> bool:
    """Whether a source may have changed. What is added or deleted can be a folder, whatever its name."""
    if not path.is_relative_to(folder) or any(
        part.startswith(".") for part in path.relative_to(folder).parts
    ):
        return False
    return change != Change.modified or path.suffix.lower() in SOURCE_SUFFIXES
