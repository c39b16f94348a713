"""Findings that the writer has seen and put aside. They are known by their content, not by their place."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from tenkyo.dismissals.comments import directives
from tenkyo.dismissals.file import FILE_NAME, Dismissal, add_dismissal, read_dismissals
from tenkyo.findings import Finding
from tenkyo.formats.document import Document
from tenkyo.language.folding import fold, readable
from tenkyo.library.patterns import comparable, compile_patterns
from tenkyo.problems import Problem, Refused, problem
from tenkyo.settings import Settings, spell
from tenkyo.spans import Span

# A match's edges move by a word or two when the library changes, and typing mistakes get mended. More new
# letters than this may be a newly copied clause.
MOST_NEW_LETTERS = 12
LEAST_KNOWN_SHARE = 0.8
# Letters are known when they stand in a run this long that the dismissed text has too.
RUN = 10

_NOT_LETTERS = re.compile(r"[\W_]+")


@dataclass(frozen=True, slots=True)
class Sifted:
    kept: tuple[Finding, ...]
    dismissed: tuple[Finding, ...]
    problems: tuple[Problem, ...]
    """A broken file of dismissals, or a comment that was not understood. Neither dismisses anything."""


def sift(findings: Iterable[Finding], path: Path | None, document: Document, settings: Settings) -> Sifted:
    """Split a draft's findings by its comments and by the project's file."""
    root = settings.root
    comments = directives(document)
    problems = [
        problem(
            path,
            'has the comment "{comment}", which is none of: ignore, ignore-source PATH, off, on',
            comment=readable(span.of(document.text)).strip(),
        )
        for span in comments.unknown
    ]
    try:
        stored = _stored(root)
    except Refused as refusal:
        stored = ()
        problems.append(refusal.problem)
    dismissals = frozenset(each for each in stored if not each.draft or _names(root, each.draft, path)) | {
        Dismissal("source", source=name) for name in comments.sources
    }

    def is_dismissed(finding: Finding) -> bool:
        span = finding.span
        return (
            any(region.overlap(span) == span.length > 0 for region in comments.regions)
            or any(
                paragraph.start <= span.start < paragraph.end and _is_under(finding.code, code)
                for paragraph, code in comments.paragraphs
            )
            or _is_covered(finding, document, root, dismissals)
        )

    kept: list[Finding] = []
    dismissed: list[Finding] = []
    for finding in findings:
        (dismissed if is_dismissed(finding) else kept).append(finding)
    return Sifted(tuple(kept), tuple(dismissed), tuple(problems))


def dismiss_finding(finding: Finding, path: Path | None, document: Document, settings: Settings) -> Path:
    """Record one finding of one draft. Like the two below, it returns the file or raises `Refused`."""
    dismissal = Dismissal("finding", _spelt(settings, path), finding.code, text=_wording(finding, document))
    if finding.match:
        # How close a match is called may change with the library, while the passage stays the same.
        dismissal = replace(dismissal, code="reuse", source=_spelt(settings, finding.match.source.path))
    elif finding.citation:
        dismissal = replace(dismissal, key=finding.citation.key)
    return add_dismissal(settings.root, dismissal)


def dismiss_source(source: Path, path: Path | None, settings: Settings) -> Path:
    """Record that one draft's matches with a source are of no interest."""
    return add_dismissal(
        settings.root, Dismissal("source", _spelt(settings, path), source=_spelt(settings, source))
    )


def dismiss_template(span: Span, document: Document, settings: Settings) -> Path:
    """Record text that any draft of the project may hold, such as an assignment's prompt."""
    return add_dismissal(settings.root, Dismissal("template", text=_prose(document, span)))


def _stored(root: Path) -> tuple[Dismissal, ...]:
    try:
        status = (root / FILE_NAME).stat()
    except OSError:
        return ()
    return _read(root, (status.st_ino, status.st_size, status.st_mtime_ns))


@lru_cache(maxsize=16)
def _read(root: Path, _stamp: object) -> tuple[Dismissal, ...]:
    return read_dismissals(root)


def _spelt(settings: Settings, path: Path | None) -> str:
    return spell(settings.root, path) if path else ""


@lru_cache(maxsize=4096)
def _pattern(root: Path, name: str) -> re.Pattern[str]:
    return compile_patterns(root, [name.replace("\\", "/")])


@lru_cache(maxsize=4096)
def _names(root: Path, name: str, path: Path | None) -> bool:
    return bool(path and _pattern(root, name).match(comparable(path)))


def _is_under(code: str, dismissed_code: str) -> bool:
    return dismissed_code in ("", code, code.partition("/")[0])


def _is_covered(finding: Finding, document: Document, root: Path, dismissals: frozenset[Dismissal]) -> bool:
    match, citation = finding.match, finding.citation
    sources = tuple(excerpt.path for excerpt in (match.source, *match.others)) if match else ()
    texts = _texts(root, dismissals, finding.code, citation.key if citation else "", sources)
    return bool(texts) and ("" in texts or _is_known(_wording(finding, document), texts, exactly=not match))


@lru_cache(maxsize=1024)
def _texts(
    root: Path, dismissals: frozenset[Dismissal], code: str, key: str, sources: tuple[Path, ...]
) -> frozenset[str]:
    """The texts that are dismissed for such a finding. "" stands for any text."""

    def applies(dismissal: Dismissal) -> bool:
        # Which copy of a text is named first may change with the library.
        named = sources if dismissal.kind == "finding" else sources[:1]
        return (
            _is_under(code, dismissal.code)
            and dismissal.key in ("", key)
            and (dismissal.kind != "template" or bool(sources))
            and (not dismissal.source or any(_names(root, dismissal.source, source) for source in named))
        )

    return frozenset(dismissal.text for dismissal in dismissals if applies(dismissal))


@lru_cache(maxsize=1024)
def _is_known(wording: str, texts: frozenset[str], *, exactly: bool) -> bool:
    if exactly:
        # One changed figure makes a new claim.
        return "".join(fold(wording).split()) in ("".join(fold(text).split()) for text in texts)
    letters = _letters(wording)
    if len(letters) < RUN:
        return any(letters in _letters(text) for text in texts)
    runs = _runs(texts)
    known = end = 0
    for start in range(len(letters) - RUN + 1):
        if letters[start : start + RUN] in runs:
            known += start + RUN - max(start, end)
            end = start + RUN
    return len(letters) - known <= MOST_NEW_LETTERS and known >= LEAST_KNOWN_SHARE * len(letters)


@lru_cache(maxsize=16)
def _runs(texts: frozenset[str]) -> frozenset[str]:
    return frozenset(text[n : n + RUN] for text in map(_letters, texts) for n in range(len(text) - RUN + 1))


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", fold(text)).lower()


def _wording(finding: Finding, document: Document) -> str:
    claim = finding.citation.claim if finding.citation else None
    return _prose(document, claim or finding.span) or finding.span.of(document.text)


def _prose(document: Document, span: Span) -> str:
    """What a reader sees of a stretch, so that markup and wrapping may change."""
    first = document.block_at(span.start)
    bounds = (first.start if first else span.start, span.end)
    low, high = (bisect_left(document.blocks, bound, key=lambda block: block.start) for bound in bounds)
    pieces = (
        block.masked[max(0, span.start - block.start) : span.end - block.start]
        for block in document.blocks[low:high]
    )
    return " ".join(readable(piece).strip() for piece in pieces).strip()
