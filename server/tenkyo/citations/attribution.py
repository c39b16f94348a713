"""Whether a passage that is close to a source is quoted, and whether it cites that source."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby

from tenkyo.citations.coverage import Coverage
from tenkyo.citations.references import References
from tenkyo.findings import Finding, Match
from tenkyo.formats.document import Block, Document, overlapping
from tenkyo.library.linking import LONGEST_TITLE, Links, squash
from tenkyo.spans import Span

# A passage is a quotation when this much of it is in marks. The rest is then "as she puts it".
QUOTED_SHARE = 0.5
# An unbroken run this long is the source's wording, not just its terms: a dozen words in either language.
WORDING_IN_LETTERS = 60
WORDING_IN_JAPANESE_CHARACTERS = 25
# A reader still has the source in mind this many sentences after its citation.
TRAILING_SENTENCES = 1


def attribute(
    document: Document, matches: Iterable[Match], references: References, links: Links
) -> list[Finding]:
    """A cited paraphrase and a cited quotation are good writing, and give no finding."""
    markers = references.cited(document)
    coverage = Coverage(document, markers)
    # With no bibliography at hand, a key that is a source's file name still shows what is cited.
    unlisted = {marker.key for marker in markers if marker.style == "key"} - references.entries.keys()
    findings = []
    for match in matches:
        # To give a work's title is to name it, not to borrow from it.
        if match.source.span.length <= LONGEST_TITLE and links.is_title(
            match.source.path, match.source.masked
        ):
            continue
        paths = [excerpt.path for excerpt in (match.source, *match.others)]
        keys = {key for path in paths for key in links.keys(path)} if markers else set()
        keys |= unlisted & {path.stem for path in paths}
        blocks = blocks_of(document, match.span)
        if markers and not keys:
            sentences = (each for block in blocks for each in coverage.sentences(block, match.span))
            keys = {key for each in sentences for key in each.keys if links.may_be(match.source.path, key)}
        parts = [part for block in blocks for part in _parts(block, match, keys, coverage)]
        coded = [(_code(match, *part), part[1]) for part in parts]
        for code, group in groupby(coded, key=lambda pair: pair[0]):
            spans = [span for _, span in group]
            span = match.span if len(spans) == len(coded) else Span(spans[0].start, spans[-1].end)
            if code:
                findings.append(Finding(f"reuse/{code}", "warning", span, match))
    return findings


def blocks_of(document: Document, span: Span) -> list[Block]:
    """The blocks that a passage runs through, without the footnotes that it passes."""
    first = document.block_at(span.start)
    low, high = (
        bisect_left(document.blocks, at, key=lambda block: block.start) for at in (span.start + 1, span.end)
    )
    blocks = [first] if first else []
    for block in document.blocks[low:high]:
        if not blocks or block.start >= blocks[-1].end:
            blocks.append(block)
    return blocks


def part_in(block: Block, span: Span) -> Span:
    return Span(max(span.start, block.start), min(span.end, block.end))


def _parts(
    block: Block, match: Match, keys: set[str], coverage: Coverage
) -> Iterator[tuple[Block, Span, bool]]:
    """The passage's stretch of one block, and whether it is cited. A citation inside it covers its start."""
    span = part_in(block, match.span)
    sentences = coverage.sentences(block, span) if keys else []
    last = max((number for number, each in enumerate(sentences) if each.keys & keys), default=None)
    if last is None or len(sentences) - 1 - last <= TRAILING_SENTENCES:
        yield block, span, last is not None
    else:
        yield block, Span(span.start, sentences[last].span.end), True
        yield block, Span(sentences[last + 1].span.start, span.end), False


def _code(match: Match, block: Block, span: Span, cited: bool) -> str | None:
    if _is_quoted(match, block, span):
        return None if cited else "uncited-quote"
    if not cited:
        return match.closeness
    return "unquoted" if needs_quoting(match, block, span) else None


def _outside_marks(block: Block, span: Span) -> Iterator[str]:
    at = span.start
    for quotation in (*block.quotations_in(span), Span(span.end, span.end)):
        if quotation.start > at:
            yield Span(at, quotation.start).shifted(-block.start).of(block.masked)
        at = max(at, quotation.end)


def _is_quoted(match: Match, block: Block, span: Span) -> bool:
    quotations = block.quotations_in(span)
    if not quotations:
        return False
    shared = overlapping(match.marks, span) or [span]
    quoted = sum(mark.overlap(each) for each in quotations for mark in overlapping(shared, each))
    if quoted < QUOTED_SHARE * sum(mark.overlap(span) for mark in shared):
        return False
    return not any(has_wording(piece, match.source.masked) for piece in _outside_marks(block, span))


def needs_quoting(match: Match, block: Block, span: Span) -> bool:
    """Whether a citation alone would leave the source's wording unmarked."""
    if match.closeness == "edited":
        return any(has_wording(piece, match.source.masked) for piece in _outside_marks(block, span))
    return match.closeness == "verbatim"


@lru_cache(maxsize=1024)
def has_wording(draft: str, source: str) -> bool:
    """Whether two masked texts share a run too long to be chance."""
    return not _runs_of(source).isdisjoint(_runs(squash(draft)))


@lru_cache(maxsize=1)
def _runs_of(source: str) -> frozenset[str]:
    return frozenset(_runs(squash(source)))


def _runs(letters: str) -> Iterator[str]:
    for start in range(len(letters)):
        run = letters[start : start + WORDING_IN_JAPANESE_CHARACTERS]
        size = (
            WORDING_IN_JAPANESE_CHARACTERS
            if len(run.encode(errors="replace")) >= WORDING_IN_LETTERS
            else WORDING_IN_LETTERS
        )
        if start + size <= len(letters):
            yield letters[start : start + size]
