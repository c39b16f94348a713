"""A fix as an editor's edit, with its title."""

from collections import defaultdict
from pathlib import Path

from lsprotocol import types

from tenkyo.fixes import Fix
from tenkyo.lsp.drafts import Checked, range_of
from tenkyo.lsp.editor import Editor
from tenkyo.lsp.lines import clipped
from tenkyo.lsp.places import lines_of
from tenkyo.wording import tr
from tenkyo.wording.labels import key_label

# A title stays on one line of a menu.
LONGEST_WORDING = 40
# Editors take this for the end of the file, which is right even if a bibliography has unsaved changes.
_PAST_THE_END = types.Position(line=1_000_000_000, character=0)


def workspace_edit(editor: Editor, checked: Checked, fix: Fix) -> types.WorkspaceEdit:
    """Where it can, the editor refuses the edit if the draft has changed since the check."""
    buffer = checked.buffer
    by_file: dict[Path | None, list[types.TextEdit]] = defaultdict(list)
    for edit in fix.edits:
        lines = lines_of(edit.path, buffer.encoding) if edit.path else buffer.lines
        appends = edit.path and edit.span.start == len(lines.text)
        place = types.Range(start=_PAST_THE_END, end=_PAST_THE_END) if appends else range_of(lines, edit.span)
        by_file[edit.path].append(types.TextEdit(range=place, new_text=edit.text))
    files = [
        types.OptionalVersionedTextDocumentIdentifier(
            uri=path.as_uri() if path else buffer.uri, version=None if path else buffer.version
        )
        for path in by_file
    ]
    pairs = list(zip(files, by_file.values(), strict=True))
    if not editor.can("workspace.workspace_edit.document_changes"):
        return types.WorkspaceEdit(changes={file.uri: edits for file, edits in pairs})
    return types.WorkspaceEdit(
        document_changes=[types.TextDocumentEdit(text_document=file, edits=edits) for file, edits in pairs]
    )


def title(checked: Checked, fix: Fix) -> str:
    source = checked.name(fix.source) if fix.source else fix.key
    match fix.kind:
        case "cite":
            text = tr("Cite {source}", source=source)
        case "quote" if fix.key:
            text = tr("Mark as a quotation and cite {source}", source=source)
        case "quote":
            text = tr("Mark as a quotation")
        case "quote-source":
            text = tr("Replace with a quotation of {source}", source=source)
        case "change-key":
            text = tr("Cite {key} instead", key=key_label(fix.key))
        case "restore":
            text = tr("Change to the source's “{wording}”", wording=clipped(fix.wording, LONGEST_WORDING))
    return tr("{fix} (adds a reference)", fix=text) if fix.adds_entry else text
