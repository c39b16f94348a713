"""For a sentence, the library's passages that best support it, each with the edit that cites it."""

from dataclasses import dataclass

from lsprotocol import types

from tenkyo.citations.claims import claim_at
from tenkyo.citations.support import find_support
from tenkyo.findings import Excerpt
from tenkyo.fixes import cite
from tenkyo.language.folding import readable
from tenkyo.lsp.edits import workspace_edit
from tenkyo.lsp.lines import clipped, inert
from tenkyo.lsp.places import source_location
from tenkyo.lsp.session import Session
from tenkyo.wording import tr
from tenkyo.wording.messages import source_name

# A picker's row, or an answer to a question, is one line.
LINE_CHARACTERS = 160


@dataclass(frozen=True, slots=True)
class Place:
    uri: str
    position: types.Position


@dataclass(frozen=True)
class Candidate:
    label: str
    description: str
    passage: str
    location: types.Location
    edit: types.WorkspaceEdit


@dataclass(frozen=True)
class Found:
    claim: str
    message: str
    candidates: tuple[Candidate, ...] = ()


def find_source(session: Session, place: Place) -> Found:
    checked = session.finished(place.uri)
    draft = checked.draft
    if not checked.library_size:
        return Found("", tr("There is no library to search."))
    if not (sentence := claim_at(draft.document, checked.buffer.offset(place.position))):
        return Found("", tr("Put the cursor in a sentence of prose first."))
    claim, span = sentence
    candidates, message = [], tr("No passage in the library supports this sentence.")
    for support in find_support(claim, checked.shelf):
        excerpt, name = support.passage, source_name(support.passage, checked.name)
        if fix := cite(excerpt.path, span, draft.document, draft.references, checked.library):
            description = tr("adds a reference") if fix.adds_entry else fix.key
            edit = workspace_edit(session.editor, checked, fix)
            location = source_location(checked, excerpt)
            candidates.append(Candidate(name, description, _best_sentence(excerpt), location, edit))
        else:
            message = tr("{source} may support this, but there is no way to cite it here.", source=name)
    return Found(
        clipped(readable(claim.masked), LINE_CHARACTERS), "" if candidates else message, (*candidates,)
    )


def ask_and_cite(session: Session, place: Place) -> None:
    """For an editor that has no picker of Tenkyo's."""
    editor, found = session.editor, find_source(session, place)
    if not found.candidates:
        editor.tell(found.message)
        return
    edits = {f"{each.label}: {each.passage}": each.edit for each in found.candidates}
    question = types.ShowMessageRequestParams(
        type=types.MessageType.Info,
        message=inert(tr("Which source do you want to cite for “{claim}”?", claim=found.claim)),
        actions=[types.MessageActionItem(title=title) for title in edits],
    )

    def answered(chosen: types.MessageActionItem | None) -> None:
        if chosen and chosen.title in edits:
            editor.workspace_apply_edit(types.ApplyWorkspaceEditParams(edit=edits[chosen.title]))

    editor.window_show_message_request(question, answered)


def _best_sentence(excerpt: Excerpt) -> str:
    best = next(iter(excerpt.marks), excerpt.span)
    return clipped(readable(best.shifted(-excerpt.span.start).of(excerpt.masked)).strip(), LINE_CHARACTERS)
