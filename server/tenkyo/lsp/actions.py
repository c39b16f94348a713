"""Quick-fixes. Each is a plain edit or runs in the server, so that it works in every editor."""

from collections.abc import Iterator

from lsprotocol import types

from tenkyo import formats
from tenkyo.findings import Finding
from tenkyo.fixes import fixes
from tenkyo.lsp import edits
from tenkyo.lsp.diagnostics import diagnostic
from tenkyo.lsp.drafts import Checked
from tenkyo.lsp.lines import one_line
from tenkyo.lsp.places import argument_at, source_location
from tenkyo.lsp.session import Session
from tenkyo.report.results import evidence
from tenkyo.report.shares import COPY_SHARE
from tenkyo.spans import Span
from tenkyo.wording import tr
from tenkyo.wording.messages import source_name

# A selection can cover hundreds of findings. A menu is for the one at hand.
MOST_FINDINGS = 3


def actions(session: Session, params: types.CodeActionParams) -> list[types.CodeAction] | None:
    uri = params.text_document.uri
    start, end = session.locate(uri, params.range.start), session.locate(uri, params.range.end)
    if not start or not end or start[0] is not end[0]:
        return None
    checked, offered = start[0], []
    for finding in checked.findings_at(Span(start[1], end[1]))[:MOST_FINDINGS]:
        mark = diagnostic(checked, finding)
        # An edit made for an older version would land in the wrong place.
        fixing = _fixing(session, checked, finding) if session.buffer(uri) is checked.buffer else ()
        for action in (*fixing, *_showing(session, checked, finding), *_dismissing(checked, finding)):
            action.kind, action.diagnostics = types.CodeActionKind.QuickFix, [mark]
            offered.append(action)
    # Offered unasked, this would put a light bulb beside every sentence.
    asked = params.context.trigger_kind != types.CodeActionTriggerKind.Automatic
    if asked and not params.context.only and checked.draft.document.block_at(max(start[1] - 1, 0)):
        own_picker = "tenkyo.findSource" in session.editor.client_commands
        name = "tenkyo.findSource" if own_picker else "tenkyo.server.findSource"
        here = argument_at(uri, params.range.start)
        offered.append(_command(tr("Find a source for this sentence"), name, here))
    return offered


def _fixing(session: Session, checked: Checked, finding: Finding) -> Iterator[types.CodeAction]:
    for number, fix in enumerate(
        fixes(finding, checked.draft.document, checked.draft.references, checked.library)
    ):
        edit = edits.workspace_edit(session.editor, checked, fix)
        yield types.CodeAction(title=one_line(edits.title(checked, fix)), edit=edit, is_preferred=number == 0)


def _showing(session: Session, checked: Checked, finding: Finding) -> Iterator[types.CodeAction]:
    if not (excerpt := next(evidence(finding), None)):
        return
    uri = checked.buffer.uri
    if "tenkyo.sideBySide" in session.editor.client_commands:
        here = argument_at(uri, checked.buffer.range(finding.span).start)
        yield _command(tr("Compare side by side"), "tenkyo.sideBySide", here)
    name = source_name(excerpt, checked.name)
    location = source_location(checked, excerpt)
    yield _command(tr("Open the source: {source}", source=name), "tenkyo.server.openSource", location)
    if formats.is_extracted(excerpt.path):
        title = tr("Open the original: {file}", file=excerpt.path.name)
        yield _command(title, "tenkyo.server.openOriginal", {"uri": uri, "source": excerpt.path.as_uri()})


def _dismissing(checked: Checked, finding: Finding) -> Iterator[types.CodeAction]:
    titles = {"finding": tr("Dismiss this finding")}
    if finding.match:
        source = finding.match.source.path
        titles["source"] = tr("Dismiss every match with this source")
        if finding.code != "reuse/own":
            titles["template"] = tr("Dismiss as template text, in every draft")
            titles["own"] = tr("This source is my earlier work")
        if checked.share(source) >= COPY_SHARE:
            titles["exclude"] = tr("This source is my draft")
    which = {"uri": checked.buffer.uri, "code": finding.code, **finding.span._asdict()}
    for what, title in titles.items():
        yield _command(title, "tenkyo.server.dismiss", which | {"what": what})


def _command(title: str, name: str, argument: object) -> types.CodeAction:
    command = types.Command(title=one_line(title), command=name, arguments=[argument])
    return types.CodeAction(title=command.title, command=command)
