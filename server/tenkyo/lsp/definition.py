"""From a close passage or a citation to its source."""

from lsprotocol import types

from tenkyo.lsp.drafts import touches
from tenkyo.lsp.places import source_location
from tenkyo.lsp.session import Session
from tenkyo.report.results import evidence
from tenkyo.spans import Span


def definition(session: Session, params: types.DefinitionParams) -> list[types.Location] | None:
    if not (place := session.locate(params.text_document.uri, params.position)):
        return None
    checked, offset = place
    here = Span(offset, offset)
    excerpts = [
        excerpt
        for citation in checked.citations_at(offset)
        for excerpt in (citation.suggested_passage, *citation.passages)
        if excerpt
    ]
    if not excerpts and (findings := checked.findings_at(here)):
        excerpts = list(evidence(findings[0]))
    if not excerpts:
        excerpts = [match.source for match in checked.report.matches if touches(match.span, here)]
    return [source_location(checked, excerpt) for excerpt in excerpts] or None
