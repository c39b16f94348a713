"""Which message goes to which feature, and the loop that reads them."""

import gc
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Event, Thread
from typing import Any, BinaryIO, get_type_hints

from lsprotocol import converters, types
from pygls import io_
from pygls.exceptions import JsonRpcException

from tenkyo import formats
from tenkyo.formats.decoding import decode
from tenkyo.lsp import commands, faults, reports
from tenkyo.lsp.actions import actions
from tenkyo.lsp.completion import COMPLETION_OPTIONS, completion
from tenkyo.lsp.definition import definition
from tenkyo.lsp.drafts import Buffer
from tenkyo.lsp.editor import Editor
from tenkyo.lsp.find_source import Place, ask_and_cite, find_source
from tenkyo.lsp.hover import hover
from tenkyo.lsp.lines import inert
from tenkyo.lsp.overview import overview
from tenkyo.lsp.places import path_of
from tenkyo.lsp.session import Session
from tenkyo.lsp.side_by_side import side_by_side
from tenkyo.wording import use_language
from tenkyo.wording.messages import problem_message

# For a buffer whose name doesn't tell its format. Editors differ in what they call each language.
_SUFFIXES = {
    "markdown": ".md", "pandoc": ".md", "quarto": ".qmd", "rmd": ".rmd",
    "latex": ".tex", "tex": ".tex", "plaintex": ".tex", "typst": ".typ",
}  # fmt: skip

_COMMANDS: dict[str, Callable[[Session, Any], object]] = {
    "tenkyo.server.openSource": commands.open_source,
    "tenkyo.server.openOriginal": commands.open_original,
    "tenkyo.server.dismiss": commands.dismiss,
    "tenkyo.server.findSource": ask_and_cite,
    "tenkyo.server.addLibrary": commands.add_library,
    "tenkyo.server.exportReport": reports.export_report,
    "tenkyo.server.compareFolder": reports.compare_folder,
}


def run(reader: BinaryIO, writer: BinaryIO) -> int:
    """Serve until the editor leaves, and give the exit status.

    pygls's own `start_io` runs asyncio, which opens a socket pair, and passes each line between two threads.
    """
    # pygls logs whole messages, which hold the writer's text.
    logging.disable()
    editor = Editor()
    session = Session(editor)
    _follow_documents(editor, session)
    _answer_requests(editor, session)
    editor.protocol.set_writer(io_.StdoutWriter(writer))
    # A full collection stops every thread for as long as it takes to visit what was imported.
    gc.freeze()
    gc.enable()
    try:
        with suppress(BrokenPipeError, KeyboardInterrupt):
            io_.run(Event(), reader, editor.protocol, error_handler=editor.report_server_error)
    except SystemExit as exit:
        return int(bool(exit.code))
    finally:
        session.stop()
    return 1


def _follow_documents(editor: Editor, session: Session) -> None:
    @editor.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        use_language(params.locale)
        options = params.initialization_options
        if isinstance(options, dict):
            editor.client_commands = frozenset(options.get("clientCommands") or ())
            if options.get("meaning") is True:
                session.use_meaning()
        # An editor that is starting takes a while to send its drafts.
        Thread(target=_warm_up, name="warm-up", daemon=True).start()

    @editor.feature(types.SHUTDOWN)
    def shutdown(params: None) -> None:
        session.stop()

    @editor.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        path = path_of(item.uri)
        suffix = path.suffix.lower() if path else ""
        if suffix not in formats.DRAFT_SUFFIXES or (path and formats.is_extracted(path)):
            suffix = _SUFFIXES.get(item.language_id.lower(), ".txt")
        session.open(Buffer(item.uri, path, suffix, item.version, item.text, editor.encoding))

    def changed(params: types.DidChangeTextDocumentParams) -> None:
        session.edit(params.text_document.uri, params.text_document.version, params.content_changes)

    # In place of pygls's own, which breaks lines at characters where LSP does not.
    editor.protocol.fm.add_builtin_feature(types.TEXT_DOCUMENT_DID_CHANGE, changed)

    @editor.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        session.retry()

    @editor.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        session.close(params.text_document.uri)

    @editor.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def folders_changed(params: types.DidChangeWorkspaceFoldersParams) -> None:
        session.recheck()


def _warm_up() -> None:
    """Load what the first check of any draft would wait for."""
    formats.parse(decode(Path(), "典拠".encode()), ".md")


def _answer_requests(editor: Editor, session: Session) -> None:
    # These only look at the last report, so they answer at once on the protocol's thread.
    editor.feature(types.TEXT_DOCUMENT_HOVER)(lambda params: hover(session, params))
    editor.feature(types.TEXT_DOCUMENT_DEFINITION)(lambda params: definition(session, params))
    editor.feature(types.TEXT_DOCUMENT_CODE_ACTION)(lambda params: actions(session, params))

    def slow(answer: Callable[[Any], object]) -> Callable[[Any], object]:
        """Answer on another thread, and fail in words that are meant for the writer."""

        @editor.thread()
        def guarded(argument: Any) -> object:
            try:
                return answer(argument)
            except Exception as error:
                message = inert(problem_message(faults.as_problem(error)))
                raise JsonRpcException(message, types.LSPErrorCodes.RequestFailed) from None

        return guarded

    editor.feature(types.TEXT_DOCUMENT_COMPLETION, COMPLETION_OPTIONS)(slow(partial(completion, session)))
    editor.feature("tenkyo/overview")(slow(lambda params: overview(session, params.uri)))
    editor.feature("tenkyo/findSource")(
        slow(lambda params: find_source(session, Place(params.uri, params.position)))
    )
    editor.feature("tenkyo/sideBySide")(
        slow(lambda params: side_by_side(session, params.uri, getattr(params, "position", None)))
    )
    for name, command in _COMMANDS.items():
        editor.command(name)(slow(partial(_execute, session, command)))


def _execute(session: Session, command: Callable[[Session, Any], object], argument: object) -> object:
    """Run a command on the kind of argument that its signature names."""
    _, kind, _ = get_type_hints(command).values()
    return command(session, converters.get_converter().structure(argument, kind))
