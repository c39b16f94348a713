"""The one thread that keeps the open drafts' libraries up to date."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from threading import Condition, Thread

from tenkyo.library.indexing import open_library
from tenkyo.library.snapshot import Library
from tenkyo.library.sources import Scope
from tenkyo.lsp import faults
from tenkyo.lsp.editor import Editor
from tenkyo.problems import Cancelled, Problem
from tenkyo.wording import tr

# Long enough for the reading processes to be ended, and shorter than editors wait before they kill a server.
STOP_SECONDS = 1.5


@dataclass(frozen=True, slots=True)
class Standing:
    """How a library stands. The last snapshot stays in use while the next is made."""

    library: Library | None = None
    failure: Problem | None = None
    percent: int | None = None
    """Set while files are being read."""


class Indexer:
    def __init__(
        self, editor: Editor, on_progress: Callable[[Scope], None], on_change: Callable[[Scope], None]
    ) -> None:
        self._editor = editor
        self._on_progress = on_progress
        self._on_change = on_change
        self._changed = Condition()
        self._standings: dict[Scope, Standing] = {}
        self._stale: dict[Scope, None] = {}
        self._stopping = False
        self._thread = Thread(target=self._work, name="indexer", daemon=True)
        self._thread.start()

    @property
    def standings(self) -> dict[Scope, Standing]:
        with self._changed:
            return dict(self._standings)

    def keep(self, scopes: Iterable[Scope]) -> None:
        """Open these libraries, and let go of all others."""
        with self._changed:
            before = self._standings
            self._standings = {scope: before.get(scope, Standing()) for scope in scopes}
            for scope in self._standings.keys() - before.keys():
                self.refresh(scope)

    def refresh(self, scope: Scope) -> None:
        with self._changed:
            self._stale[scope] = None
            self._changed.notify()

    def reopen(self, scope: Scope) -> None:
        """Give up a snapshot that can no longer be read."""
        with self._changed:
            if scope in self._standings:
                self._standings[scope] = Standing()
                self.refresh(scope)

    def stop(self) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify()
        self._thread.join(STOP_SECONDS)

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._stale or self._stopping)
                if self._stopping:
                    return
                scope = next(iter(self._stale))
                del self._stale[scope]
            try:
                self._update(scope)
            except Cancelled:
                pass
            except Exception as error:
                self._put(scope, Standing(failure=faults.as_problem(error)))

    def _update(self, scope: Scope) -> None:
        before = self._wanted(scope)
        with self._editor.progress_bar(tr("Indexing the library")) as bar:

            def progress(done: int, total: int) -> None:
                bar(done, total)
                self._put(scope, replace(before, percent=100 * done // max(total, 1)))

            library = open_library(scope, progress, partial(self._checkpoint, scope))
        old = before.library
        # What the checks remember is tied to a snapshot, so an equal one is not swapped in.
        unchanged = old is not None and _contents(old) == _contents(library)
        self._put(scope, Standing(old if unchanged else library))

    def _wanted(self, scope: Scope) -> Standing:
        standing = self._standings.get(scope)
        if standing is None or self._stopping:
            raise Cancelled
        return standing

    def _checkpoint(self, scope: Scope) -> None:
        self._wanted(scope)

    def _put(self, scope: Scope, standing: Standing) -> None:
        with self._changed:
            before = self._standings.get(scope)
            if before is None or before == standing:
                return
            self._standings[scope] = standing
        same = (before.library, before.failure) == (standing.library, standing.failure)
        (self._on_progress if same else self._on_change)(scope)


def _contents(library: Library) -> tuple[object, ...]:
    return library.sources.records, library.skipped, library.links
