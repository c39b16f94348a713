"""The open drafts, and what happens to each between an edit and its marks."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Condition

from lsprotocol import types

from tenkyo import engine, formats
from tenkyo.cache import cache_folder
from tenkyo.engine import Draft, Memo
from tenkyo.library.integrity import Damaged
from tenkyo.library.sources import Scope
from tenkyo.lsp import faults, project
from tenkyo.lsp.checker import Checker
from tenkyo.lsp.diagnostics import diagnostic
from tenkyo.lsp.drafts import Buffer, Checked, carried, check, openings
from tenkyo.lsp.editor import Editor
from tenkyo.lsp.indexer import Indexer
from tenkyo.lsp.refiner import Refiner
from tenkyo.lsp.status import BUSY, Outcome, Status, status
from tenkyo.lsp.watcher import Watcher
from tenkyo.problems import Cancelled, Checkpoint, Problem, Refused, problem

# Longer than the gap between the keys of a fast typist or an input method, and too short to feel like a wait.
DELAY_SECONDS = 0.12
# A quicker check is not announced, so that the status holds still during typing.
SLOW_SECONDS = 0.5


@dataclass(eq=False)
class _Tab:
    buffer: Buffer
    folder: Path
    """Where the search for its settings starts."""
    files: frozenset[Path] = frozenset()
    """What its check reads or looks for, apart from the library."""
    scope: Scope = Scope(())  # noqa: RUF009
    memo: Memo = field(default_factory=Memo)
    edited: bool = False
    rebuilt: bool = False
    checking: bool = False
    outcome: Outcome = None
    shown: Buffer | None = None
    """The version that `outcome` is about."""
    marks: tuple[int, list[types.Diagnostic]] | None = None
    status: Status | None = None


class Session:
    """The protocol, checker, indexer and watcher threads meet here. No slow work holds the lock."""

    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        self._lock = Condition()
        self._tabs: dict[str, _Tab] = {}
        self._told: set[str] = set()
        self._checker = Checker(self._check)
        self._indexer = Indexer(editor, self._indexing, self._indexed)
        self._watcher = Watcher(self._files_changed)
        self._refiner: Refiner | None = None

    def use_meaning(self) -> None:
        self._refiner = Refiner(self.editor, self._latest, self._show_refined)

    def open(self, buffer: Buffer) -> None:
        with self._lock:
            beside = [tab.folder for tab in reversed(self._tabs.values()) if tab.scope]
            folder = buffer.path.parent if buffer.path else (*beside, *self.editor.folders, Path.cwd())[0]
            tab = self._tabs[buffer.uri] = _Tab(buffer, folder)
            self._send_status(tab)
        self._checker.first(buffer.uri)

    def edit(self, uri: str, version: int, changes: Iterable[types.TextDocumentContentChangeEvent]) -> None:
        if not (tab := self._tabs.get(uri)):
            return
        buffer = tab.buffer.edited(version, changes)
        with self._lock:
            tab.edited |= buffer.text != tab.buffer.text
            tab.buffer = buffer
        self._checker.first(uri, DELAY_SECONDS)

    def close(self, uri: str) -> None:
        """The library stays open until the next check, since editors close one tab to open another."""
        with self._lock:
            if self._tabs.pop(uri, None):
                self.editor.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))
            self._lock.notify_all()

    def recheck(self) -> None:
        with self._lock:
            for uri in self._tabs:
                self._checker.later(uri)

    def _files_changed(self, paths: set[Path]) -> None:
        for scope in self._indexer.standings:
            if not paths.isdisjoint((*scope.roots, *project.files_of_library(scope))):
                self._indexer.refresh(scope)
        with self._lock:
            for uri, tab in self._tabs.items():
                if not paths.isdisjoint(tab.files):
                    self._checker.later(uri)

    def retry(self) -> None:
        """Open the failed libraries again. Not every cause, such as a full disk, can be watched."""
        for scope, standing in self._indexer.standings.items():
            if standing.failure:
                self._indexer.refresh(scope)
        if self._refiner and self._refiner.failure:
            self._refiner.failure = None
            self.recheck()

    def stop(self) -> None:
        with self._lock:
            self._tabs.clear()
        self._indexer.stop()

    def buffer(self, uri: str) -> Buffer | None:
        tab = self._tabs.get(uri)
        return tab.buffer if tab else None

    def status(self, uri: str) -> Status | None:
        tab = self._tabs.get(uri)
        return tab.status if tab else None

    def finished(self, uri: str) -> Checked:
        """Wait for the whole check of the draft as it is now, or raise `Refused` if there will be none."""

        def settled() -> bool:
            tab = self._tabs.get(uri)
            return not tab or not tab.status or (tab.status["state"] not in BUSY and tab.shown is tab.buffer)

        with self._lock:
            self._lock.wait_for(settled)
            tab = self._tabs.get(uri)
            outcome = tab.outcome if tab else None
        if isinstance(outcome, Checked):
            return outcome
        raise Refused(outcome if isinstance(outcome, Problem) else problem(None, "This file is not checked."))

    def checked(self, uri: str) -> Checked | None:
        """The draft's last check, which may be a few keystrokes old."""
        outcome = tab.outcome if (tab := self._tabs.get(uri)) else None
        return outcome if isinstance(outcome, Checked) else None

    def locate(self, uri: str, position: types.Position) -> tuple[Checked, int] | None:
        """The last check, and where a position in the editor lies in the version that it saw."""
        buffer, checked = self.buffer(uri), self.checked(uri)
        if buffer is None or checked is None:
            return None
        offset = carried(buffer.offset(position), buffer, checked.buffer)
        return None if offset is None else (checked, offset)

    def folder(self, uri: str) -> Path | None:
        tab = self._tabs.get(uri)
        return tab.folder if tab else None

    def _check(self, uri: str, checkpoint: Checkpoint) -> None:
        if not (tab := self._tabs.get(uri)):
            return
        buffer = tab.buffer
        try:
            if outcome := self._outcome(tab, buffer, self._announcing(tab, checkpoint)):
                self._checker.wait_out_delay()
                if self._refiner and isinstance(outcome, Checked):
                    outcome = self._refiner.noted(outcome, self.checked(uri))
                self._show(tab, buffer, outcome)
                if self._refiner:
                    self._refiner.wake(uri)
                tab.rebuilt = False
        except Cancelled:
            raise
        except Exception as error:
            # An index is rebuilt once. If that doesn't help, doing it again would never end.
            rebuild = isinstance(error, Damaged) and not tab.rebuilt
            tab.rebuilt = isinstance(error, Damaged)
            self._show(tab, buffer, None if rebuild else faults.as_problem(error))
            if rebuild:
                self._indexer.reopen(tab.scope)

    def _latest(self, uri: str) -> tuple[Checked, Memo] | None:
        tab, checked = self._tabs.get(uri), self.checked(uri)
        return (checked, tab.memo) if tab and checked and checked.buffer is tab.buffer else None

    def _show_refined(self, checked: Checked, refined: Checked) -> None:
        with self._lock:
            if (tab := self._tabs.get(checked.buffer.uri)) and tab.outcome is checked and not tab.checking:
                self._show(tab, checked.buffer, refined)

    def _outcome(self, tab: _Tab, buffer: Buffer, checkpoint: Checkpoint) -> Outcome:
        """None while the draft waits for its library."""
        if buffer.path and buffer.path.is_relative_to(cache_folder()):
            return "source"
        draft = self._open_draft(tab, buffer)
        if not tab.edited and project.is_source(draft, self._indexer.standings):
            return "source"
        standing = self._indexer.standings[draft.scope]
        if standing.failure:
            return standing.failure
        last = self.checked(buffer.uri)
        # While another library opens, the marks go on following the text.
        library = standing.library or (last.library if last else None)
        if library is None:
            self._send_status(tab)
            return None
        first = library.sources and not (last and last.library.sources)
        for opening in openings(draft) if first else ():
            so_far = check(buffer, opening, library, tab.memo, checkpoint)
            self._show(tab, buffer, replace(so_far, refining=bool(self._refiner)), finished=False)
        return check(buffer, draft, library, tab.memo, checkpoint)

    def _open_draft(self, tab: _Tab, buffer: Buffer) -> Draft:
        """Read the draft and what it refers to. Even if that fails, watch whatever could mend it."""
        workspace = project.workspace_of(tab.folder, self.editor.folders)
        files = project.places_of_settings(tab.folder, workspace)
        try:
            settings = project.settings_for(tab.folder, workspace)
            files |= project.files_of_settings(settings)
            draft = engine.open_draft(buffer.path, formats.parse(buffer.text, buffer.suffix), settings)
        except Refused as refusal:
            self._follow(tab, tab.scope, files | ({refusal.problem.path} if refusal.problem.path else set()))
            raise
        self._follow(tab, draft.scope, files | draft.references.watched)
        return draft

    def _follow(self, tab: _Tab, scope: Scope, files: set[Path]) -> None:
        with self._lock:
            tab.scope, tab.files = scope, frozenset(files)
            tabs = (tab, *self._tabs.values())
            scopes = {tab.scope for tab in tabs}
            self._indexer.keep(scopes)
            self._watcher.follow(
                frozenset(root for scope in scopes for root in scope.roots),
                frozenset().union(*(tab.files for tab in tabs), *map(project.files_of_library, scopes)),
            )

    def _announcing(self, tab: _Tab, checkpoint: Checkpoint) -> Checkpoint:
        slow = time.monotonic() + SLOW_SECONDS

        def announcing() -> None:
            checkpoint()
            if self._tabs.get(tab.buffer.uri) is not tab:
                raise Cancelled
            if not tab.checking and time.monotonic() > slow:
                tab.checking = True
                self._send_status(tab)

        return announcing

    def _show(self, tab: _Tab, buffer: Buffer, outcome: Outcome, finished: bool = True) -> None:
        marks = []
        if isinstance(outcome, Checked):
            marks = [diagnostic(outcome, finding) for finding in outcome.report.findings]
        with self._lock:
            if self._tabs.get(buffer.uri) is not tab or tab.buffer is not buffer:
                return
            tab.outcome, tab.shown, tab.checking = outcome, buffer, not finished
            if tab.marks != (buffer.version, marks):
                tab.marks = (buffer.version, marks)
                params = types.PublishDiagnosticsParams(buffer.uri, marks, version=buffer.version)
                self.editor.text_document_publish_diagnostics(params)
            # The overview may differ even where the marks and the status don't.
            self._send_status(tab, always=True)

    def _send_status(self, tab: _Tab, always: bool = False) -> None:
        with self._lock:
            uri = tab.buffer.uri
            now = status(uri, tab.outcome, self._indexer.standings.get(tab.scope), tab.checking)
            if self._tabs.get(uri) is tab and (always or now != tab.status):
                tab.status = now
                self.editor.protocol.notify("tenkyo/status", now)
                self._tell_once(now)
                self._lock.notify_all()

    def _tell_once(self, now: Status) -> None:
        """In an editor with no status item, a draft that was not checked must not look clean."""
        has_status_item = "tenkyo.addLibrary" in self.editor.client_commands
        if now["state"] == "failed" or (now["state"] in ("noLibrary", "partial") and not has_status_item):
            if now["detail"] not in self._told:
                kind = types.MessageType.Error if now["state"] == "failed" else types.MessageType.Warning
                self.editor.tell(f"Tenkyo: {now['detail']}", kind)
            self._told.add(now["detail"])
        elif all(tab.status and tab.status["state"] in ("clean", "findings") for tab in self._tabs.values()):
            self._told.clear()

    def _indexing(self, scope: Scope) -> None:
        with self._lock:
            for tab in self._tabs.values():
                if tab.scope == scope:
                    self._send_status(tab)

    def _indexed(self, scope: Scope) -> None:
        with self._lock:
            for uri, tab in reversed(self._tabs.items()):
                # A file with no library may turn out to be a source of this one.
                if tab.scope == scope or not tab.scope:
                    self._checker.later(uri)
