"""What the server does when the writer asks. Each command runs on a thread of its own, and may wait."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from lsprotocol import types

from tenkyo import dismissals
from tenkyo.lsp.places import file_of
from tenkyo.lsp.project import settings_to_extend, workspace_of
from tenkyo.lsp.session import Session
from tenkyo.problems import Refused, problem
from tenkyo.settings import locate
from tenkyo.settings.editing import add_path
from tenkyo.wording import tr


@dataclass(frozen=True, slots=True)
class Original:
    uri: str
    source: str


@dataclass(frozen=True, slots=True)
class Dismissing:
    uri: str
    code: str
    start: int
    end: int
    what: Literal["finding", "source", "template", "own", "exclude"]


@dataclass(frozen=True, slots=True)
class NewLibrary:
    folder: str
    uri: str | None = None


def open_source(session: Session, location: types.Location) -> None:
    params = types.ShowDocumentParams(uri=location.uri, take_focus=True, selection=location.range)
    _show(session, params, f"{file_of(location.uri)}:{location.range.start.line + 1}")


def open_original(session: Session, target: Original) -> None:
    """Only a file of the draft's library is handed to another program."""
    checked = session.checked(target.uri)
    for path in checked.library.sources if checked else ():
        if path.as_uri() == target.source:
            _show(session, types.ShowDocumentParams(uri=target.source, external=True), str(path))


def _show(session: Session, params: types.ShowDocumentParams, place: str) -> None:
    if session.editor.can("window.show_document.support"):
        session.editor.window_show_document(params)
    else:
        session.editor.tell(tr("The source is at {place}", place=place))


def dismiss(session: Session, target: Dismissing) -> None:
    checked = session.checked(target.uri)
    findings = checked.report.findings if checked else ()
    wanted = (target.code, (target.start, target.end))
    finding = next((each for each in findings if (each.code, each.span) == wanted), None)
    if checked is None or finding is None:
        raise Refused(problem(None, "The draft has changed since that was offered. Try again."))
    draft = checked.draft
    if target.what == "finding" or not finding.match:
        dismissals.dismiss_finding(finding, draft.path, draft.document, draft.settings)
    elif target.what == "template":
        dismissals.dismiss_template(finding.span, draft.document, draft.settings)
    elif target.what == "source":
        dismissals.dismiss_source(finding.match.source.path, draft.path, draft.settings)
    else:
        add_path(draft.settings, target.what, finding.match.source.path)
    session.recheck()


def add_library(session: Session, target: NewLibrary) -> dict[str, str]:
    folder = locate(file_of(target.folder), ".")
    if not folder.exists():
        raise Refused(problem(folder, "this library does not exist"))
    workspaces = session.editor.folders
    if not (home := session.folder(target.uri or "") or next(iter(workspaces), None)):
        raise Refused(problem(None, "Open a draft or a folder first."))
    file = add_path(settings_to_extend(home, workspace_of(home, workspaces)), "library", folder)
    session.recheck()
    return done(tr("Added {folder} to the library.", folder=folder.name), file)


def done(message: str, file: Path) -> dict[str, str]:
    return {"message": message, "uri": file.as_uri()}
