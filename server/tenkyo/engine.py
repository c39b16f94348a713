"""The one check that every front runs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from tenkyo.citations.attribution import attribute
from tenkyo.citations.check import CitationMemo, check_citations, citation_findings
from tenkyo.citations.references import References, find_references
from tenkyo.citations.shelf import open_shelf
from tenkyo.findings import Citation, Finding, Match, Report
from tenkyo.formats.document import Document
from tenkyo.language.thesaurus import load_thesaurus
from tenkyo.library.exclusion import Exclusion, exclusion
from tenkyo.library.snapshot import Library
from tenkyo.library.sources import Scope
from tenkyo.meaning.models import Models
from tenkyo.problems import Checkpoint, keep_going
from tenkyo.reuse.decision import THRESHOLDS, threshold_for
from tenkyo.reuse.distance import tallied_distance
from tenkyo.reuse.finder import ReuseMemo, Search, find_in_library, find_in_source
from tenkyo.reuse.whole import Whole
from tenkyo.settings import Settings


@dataclass(frozen=True, slots=True)
class Draft:
    path: Path | None
    """Resolved; None for an untitled buffer."""
    document: Document
    settings: Settings
    references: References

    @property
    def scope(self) -> Scope:
        """The library to open for this draft. It is false when there is none."""
        roots = self.settings.library
        linked = frozenset(f for f in self.references.files if not any(map(f.is_relative_to, roots)))
        return Scope(roots, linked, self.references.bibliographies if linked else ())

    def exclusion(self, library: Library) -> Exclusion:
        """Which of the library's files are this draft itself, or the writer's own."""
        return exclusion(library, self.settings, self.references.chapters)


@dataclass(slots=True)
class Memo:
    """What a draft's checks remember, so that an edit costs about one paragraph. It changes no result."""

    reuse: ReuseMemo = field(default_factory=ReuseMemo)
    citations: CitationMemo = field(default_factory=CitationMemo)

    def refining(self) -> "Memo":
        """The memo for checks with the models. What it learns is then used by checks with this one too."""
        self.reuse.refined = self.reuse.refined or ReuseMemo()
        self.citations.refined = self.citations.refined or CitationMemo()
        return Memo(self.reuse.refined, self.citations.refined)


@dataclass(frozen=True, slots=True)
class Comparison:
    distance: float
    """The first paper's distance between the whole texts."""
    findings: tuple[Finding, ...]


def open_draft(
    path: Path | None, document: Document, settings: Settings, within: Path | None = None
) -> Draft:
    """Gather what the draft refers to. No path that it names is followed out of `within`."""
    return Draft(path, document, settings, find_references(path, document, settings, within))


def scope_of(settings: Settings) -> Scope:
    """The library that the settings alone give, with the files that their bibliographies point to."""
    return open_draft(None, Document("", ()), settings).scope


def check(
    draft: Draft,
    library: Library,
    memo: Memo | None = None,
    checkpoint: Checkpoint = keep_going,
    models: Models | None = None,
) -> Report:
    """Check a draft against a library, which may be empty, or raise `Refused` or `Cancelled`.

    With `models`, it also weighs meaning, or raises `Unavailable`.
    """
    if models:
        models.require()
    memo = memo or Memo()
    document, settings, references = draft.document, draft.settings, draft.references
    excluded, thesaurus = draft.exclusion(library), load_thesaurus(settings.synonyms)
    search = Search(library, excluded.hidden, thesaurus, models)
    threshold = threshold_for(settings.sensitivity, library.size)
    matches = find_in_library(document, search, threshold, memo.reuse, checkpoint)
    shelf = open_shelf(references, library, thesaurus, excluded.hidden, models)
    citations = check_citations(document, references, shelf, memo.citations, checkpoint)
    borrowed = [match for match in matches if not _is_own(match, excluded.own)]
    unattributed = attribute(document, borrowed, references, shelf.links)
    miscited = [citation for citation in citations if citation.suggested_passage]
    findings = [
        *(finding for finding in unattributed if not _is_miscited(finding, miscited)),
        *_own_work(matches, excluded.own),
        *citation_findings(citations),
    ]
    findings.sort(key=lambda finding: (finding.span, finding.code))
    return Report(tuple(findings), citations, tuple(matches), (*document.unread, *references.problems))


def compare(
    draft: Document, source: Document, source_path: Path, settings: Settings, models: Models | None = None
) -> Comparison:
    if models:
        models.require()
    thesaurus = load_thesaurus(settings.synonyms)
    ours, theirs = _whole(draft, Path(), thesaurus), _whole(source, source_path, thesaurus)
    matches = find_in_source(ours, theirs, THRESHOLDS[settings.sensitivity], models)
    return Comparison(
        tallied_distance(ours.tally, theirs.tally, thesaurus),
        tuple(Finding(f"reuse/{match.closeness}", "warning", match.span, match) for match in matches),
    )


# One draft is usually compared with several sources in a row.
_whole = lru_cache(maxsize=8)(Whole)


def _is_miscited(finding: Finding, citations: Iterable[Citation]) -> bool:
    match = finding.match
    return bool(match and any(citation.traces(finding.span, match.source.path) for citation in citations))


def _is_own(match: Match, own: frozenset[Path]) -> bool:
    return all(excerpt.path in own for excerpt in (match.source, *match.others))


def _own_work(matches: Iterable[Match], own: frozenset[Path]) -> Iterator[Finding]:
    """One quiet note for each of the writer's earlier works, at its first match."""
    noted: set[Path] = set()
    for match in matches:
        if _is_own(match, own) and match.source.path not in noted:
            noted.add(match.source.path)
            yield Finding("reuse/own", "information", match.span, match)
