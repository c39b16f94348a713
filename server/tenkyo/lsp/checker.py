"""The one thread that checks drafts. The draft being typed in goes first, and its latest version wins."""

import time
from collections.abc import Callable
from threading import Condition, Thread

from tenkyo.lsp import faults
from tenkyo.problems import Cancelled, Checkpoint

# A check begins this long before its delay ends, which is enough for a keystroke in a thesis.
HEAD_START_SECONDS = 0.05


class Checker:
    def __init__(self, check: Callable[[str, Checkpoint], None]) -> None:
        self._check = check
        self._changed = Condition()
        self._due: dict[str, float] = {}
        """When each waiting draft may be checked. The last one is next."""
        self._delayed_until = 0.0
        self._interrupted = False
        Thread(target=self._work, name="checker", daemon=True).start()

    def first(self, uri: str, delay: float = 0.0) -> None:
        """Check this draft before any other. A running check stops, and goes on later from its memo."""
        with self._changed:
            self._due.pop(uri, None)
            self._delayed_until = time.monotonic() + delay
            self._due[uri] = self._delayed_until - HEAD_START_SECONDS
            self._interrupted = True
            self._changed.notify()

    def later(self, uri: str) -> None:
        """Check this draft after those that are waiting."""
        with self._changed:
            if uri not in self._due:
                self._due = {uri: 0.0} | self._due
                self._changed.notify()

    def wait_out_delay(self) -> None:
        """For a check to call before it shows its result. Raises `Cancelled` if the writer goes on typing."""
        with self._changed:
            wait = self._delayed_until - time.monotonic()
            if wait > 0 and self._changed.wait_for(lambda: self._interrupted, wait):
                raise Cancelled

    def _work(self) -> None:
        while True:
            uri = self._next()
            try:
                self._check(uri, self._checkpoint)
            except Cancelled:
                self.later(uri)
            except Exception as error:
                faults.log(error)

    def _next(self) -> str:
        with self._changed:
            while True:
                wait = next(reversed(self._due.values())) - time.monotonic() if self._due else None
                if wait is not None and wait <= 0:
                    self._interrupted = False
                    return self._due.popitem()[0]
                self._changed.wait(wait)

    def _checkpoint(self) -> None:
        if self._interrupted:
            raise Cancelled
