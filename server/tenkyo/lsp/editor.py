"""The editor at the other end: what it can do, and the messages that the server starts."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from tenkyo.library.indexing import Progress
from tenkyo.lsp import faults
from tenkyo.lsp.lines import inert
from tenkyo.lsp.places import path_of
from tenkyo.positions import Encoding

# Some requests wait for a check, and comparing a folder takes long. The others must not wait for them.
REQUEST_THREADS = 4
PROGRESS_INTERVAL_SECONDS = 0.2


class Editor(LanguageServer):
    """Any thread may send: each message is one write to a buffered, and so locked, stream."""

    def __init__(self) -> None:
        # VS Code holds a whole text back for a quarter of a second, and sends a change at once.
        sync = types.TextDocumentSyncKind.Incremental
        super().__init__("tenkyo", version("tenkyo"), sync, max_workers=REQUEST_THREADS)
        self.client_commands: frozenset[str] = frozenset()
        self._tokens = count()

    def can(self, capability: str) -> Any:
        """A capability by its dotted name in lsprotocol's spelling, or None."""
        part: Any = self.client_capabilities
        for name in capability.split("."):
            part = getattr(part, name, None)
        return part

    @property
    def encoding(self) -> Encoding:
        return types.PositionEncodingKind(self.workspace.position_encoding).value

    @property
    def folders(self) -> list[Path]:
        uris = [folder.uri for folder in list(self.workspace.folders.values())] or [self.workspace.root_uri]
        return [path for uri in uris if uri and (path := path_of(uri))]

    def report_server_error(self, error: Exception, source: object) -> None:
        # A command that was refused has told the writer why.
        if getattr(error, "code", None) != types.LSPErrorCodes.RequestFailed:
            faults.log(error.__context__ or error)

    def tell(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self.window_show_message(types.ShowMessageParams(type=kind, message=inert(message)))

    @contextmanager
    def progress_bar(self, title: str) -> Iterator[Progress]:
        """A progress bar that appears at the first report, if the editor has such bars."""
        token, bar = f"tenkyo/{next(self._tokens)}", self.work_done_progress
        created = begun = None
        last = 0.0

        def report(done: int, total: int) -> None:
            nonlocal created, begun, last
            if not self.can("window.work_done_progress"):
                return
            created = created or bar.create(token)
            if (
                not created.done()
                or created.exception()
                or time.monotonic() < last + PROGRESS_INTERVAL_SECONDS
            ):
                return
            last, message, percentage = time.monotonic(), f"{done:,}/{total:,}", 100 * done // max(total, 1)
            if begun:
                bar.report(token, types.WorkDoneProgressReport(message=message, percentage=percentage))
            else:
                begun = types.WorkDoneProgressBegin(title=title, message=message, percentage=percentage)
                bar.begin(token, begun)

        try:
            yield report
        finally:
            if begun:
                bar.end(token, types.WorkDoneProgressEnd())
