"""Citation keys, with the works that best support the sentence first."""

from lsprotocol import types

from tenkyo import formats
from tenkyo.citations.claims import claim_at
from tenkyo.citations.support import rank_sources
from tenkyo.fixes import key_being_typed
from tenkyo.formats.document import Document
from tenkyo.lsp.drafts import Checked
from tenkyo.lsp.lines import one_line
from tenkyo.lsp.session import Session

COMPLETION_OPTIONS = types.CompletionOptions(trigger_characters=["@", "{", ","])


def completion(session: Session, params: types.CompletionParams) -> types.CompletionList | None:
    uri = params.text_document.uri
    buffer, checked = session.buffer(uri), session.checked(uri)
    if buffer is None or checked is None:
        return None
    # Editors ask at most keystrokes, so the text is parsed only once it is known to end in a key.
    unparsed = Document(buffer.text, (), syntax=checked.draft.document.syntax)
    if (typed := key_being_typed(unparsed, buffer.offset(params.position))) is None:
        return None
    entries = checked.draft.references.entries
    # The entries of a typed reference list are cited by number or by author, and have no key to type.
    keys = [key for key, entry in entries.items() if entry.path or not (key.isdigit() or key.startswith("^"))]
    ranks = _ranks(checked, formats.parse(buffer.text, buffer.suffix), typed.start, keys)
    replaced = buffer.range(typed)
    items = [
        types.CompletionItem(
            label=key,
            kind=types.CompletionItemKind.Reference,
            detail=one_line(checked.reference(key)),
            sort_text=f"{number:06}",
            text_edit=types.TextEdit(range=replaced, new_text=key),
        )
        for number, key in enumerate(sorted(keys, key=lambda key: (ranks.get(key, len(keys)), key)))
    ]
    return types.CompletionList(is_incomplete=False, items=items)


def _ranks(checked: Checked, document: Document, offset: int, keys: list[str]) -> dict[str, int]:
    sources = {key: source for key in keys if (source := checked.shelf.links.source(key))}
    if not sources or not (sentence := claim_at(document, offset)):
        return {}
    ranked = rank_sources(sentence[0], checked.shelf, frozenset(sources.values()))
    return {key: ranked.index(source) for key, source in sources.items() if source in ranked}
