"""How much of a text's prose some passages cover."""

from collections.abc import Iterable

import numpy as np

from tenkyo.cohort.results import Pair
from tenkyo.cohort.submissions import Submission
from tenkyo.formats.document import SKIP, Document
from tenkyo.spans import Span

# A source that matches this much of the draft may well be a copy of it.
COPY_SHARE = 0.5


class ProseMeter:
    """Counts the characters that a reader sees: no markup, formulae or white space."""

    def __init__(self, document: Document) -> None:
        self._prose = np.zeros(len(document.text), np.bool_)
        for block in document.blocks:
            characters = np.frombuffer(block.masked.encode("utf-32-le", "surrogatepass"), np.uint32)
            self._prose[block.start : block.end] |= (characters > ord(" ")) & (characters != ord(SKIP))
        self.total = int(self._prose.sum())

    def count(self, spans: Iterable[Span]) -> int:
        covered = np.zeros_like(self._prose)
        for span in spans:
            covered[span.start : span.end] = True
        return int((covered & self._prose).sum())

    def share(self, spans: Iterable[Span]) -> float:
        return self.count(spans) / max(self.total, 1)


def pair_shares(pair: Pair) -> tuple[float, float]:
    """The shares of the two submissions that their passages cover."""

    def share(submission: Submission) -> float:
        meters = {path: ProseMeter(document) for path, document in submission.documents.items()}
        covered = sum(meter.count(pair.spans(path)) for path, meter in meters.items())
        return covered / max(sum(meter.total for meter in meters.values()), 1)

    return share(pair.a), share(pair.b)
