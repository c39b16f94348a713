"""What a check returns: frozen data with no wording. Offsets count code points in `Document.text`."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tenkyo.problems import Problem
from tenkyo.spans import Span

Severity = Literal["warning", "information"]

Closeness = Literal["verbatim", "edited", "paraphrase", "translation"]

Change = Literal[
    "words", "synonyms", "script", "suru", "brackets", "commas",
    "inversion", "particles", "quotes", "voice", "order", "sentences",
]  # fmt: skip
"""The first paper's twelve kinds of change, in its order."""

Verdict = Literal[
    "supported", "mention", "unclear", "no-text",
    "unsupported", "wrong-source", "contradicted", "misquoted", "unknown-key",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A stretch of a source."""

    path: Path
    span: Span
    masked: str
    """The source's text over `span`, masked like a `Block`. `folding.readable` makes it fit to show."""
    marks: tuple[Span, ...] = ()
    """What to highlight, in the source's offsets: the shared words, or a cited passage's best sentence."""
    page: int | None = None


@dataclass(frozen=True, slots=True)
class Swap:
    """A word of the source, and the synonym that stands for it in the draft."""

    source_word: str
    draft_word: str
    source_span: Span
    draft_span: Span


@dataclass(frozen=True, slots=True)
class Match:
    """A passage of the draft that is close to a source, with the evidence."""

    span: Span
    source: Excerpt
    closeness: Closeness
    distance: float
    """The first paper's distance, from 0 (the same nouns and verbs) to 2 (none in common)."""
    marks: tuple[Span, ...] = ()
    """The shared words, in the draft."""
    swaps: tuple[Swap, ...] = ()
    changes: tuple[Change, ...] = ()
    others: tuple[Excerpt, ...] = ()
    """Further sources that the passage is close to."""
    pairs: tuple[tuple[Span, Span], ...] = ()
    """For a translation: each sentence of the draft, with the source's sentence that it follows."""


@dataclass(frozen=True, slots=True)
class Conflict:
    """Two wordings that disagree."""

    kind: Literal["figure", "negation", "antonym", "comparison", "quotation", "meaning"]
    span: Span
    draft_wording: str
    source_wording: str


@dataclass(frozen=True, slots=True)
class Citation:
    key: str
    span: Span
    """The marker."""
    verdict: Verdict
    claim: Span | None = None
    passages: tuple[Excerpt, ...] = ()
    """Up to five paragraphs of the cited source, best first."""
    suggested_key: str | None = None
    suggested_passage: Excerpt | None = None
    conflict: Conflict | None = None

    def traces(self, span: Span, source: Path) -> bool:
        """Whether its `wrong-source` verdict already says that this passage comes from that source."""
        if not (self.claim and self.suggested_passage):
            return False
        return self.suggested_passage.path == source and 2 * self.claim.overlap(span) > span.length


@dataclass(frozen=True, slots=True)
class Finding:
    code: str
    severity: Severity
    span: Span
    match: Match | None = None
    """Set for `reuse/*`."""
    citation: Citation | None = None
    """Set for `citation/*`."""


@dataclass(frozen=True, slots=True)
class Report:
    findings: tuple[Finding, ...] = ()
    citations: tuple[Citation, ...] = ()
    matches: tuple[Match, ...] = ()
    """Every close passage, including the properly attributed ones that give no finding."""
    unchecked: tuple[Problem, ...] = ()
    """What this check could not cover, apart from the library's skipped sources."""

    def flagged_matches(self) -> Iterator[tuple[Match, Finding | None]]:
        """Each with the finding that marks it, which may be a citation's."""
        own = {finding.match.span: finding for finding in self.findings if finding.match}
        miscited = [(f, f.citation) for f in self.findings if f.citation and f.citation.suggested_passage]
        for match in self.matches:
            traced = (f for f, citation in miscited if citation.traces(match.span, match.source.path))
            yield match, own.get(match.span) or next(traced, None)
