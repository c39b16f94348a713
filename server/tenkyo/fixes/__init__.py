"""Quick-fixes, as plain edits in the draft's own syntax. Each removes its finding, and no more."""

from tenkyo.citations.references import References
from tenkyo.findings import Finding
from tenkyo.fixes.citations import for_citation
from tenkyo.fixes.edits import Edit, Fix
from tenkyo.fixes.reuse import cite, for_reuse
from tenkyo.formats.document import Document
from tenkyo.formats.writing import key_being_typed
from tenkyo.library.snapshot import Library

__all__ = ["Edit", "Fix", "cite", "fixes", "key_being_typed"]


def fixes(finding: Finding, document: Document, references: References, library: Library) -> list[Fix]:
    """The best first. `document` is the one that the finding was made in."""
    if finding.match and finding.code != "reuse/own":
        return list(for_reuse(finding, finding.match, document, references, library))
    return list(for_citation(finding.citation, document, references, library)) if finding.citation else []
