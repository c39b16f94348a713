"""Finding the library's passages that are worth aligning with a paragraph."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from tenkyo.language.prose import Sentence
from tenkyo.library.passages import Passage
from tenkyo.library.snapshot import Library

# On the Japanese suites these retrieve the true source of 96% of the rewrites; twice as many add 1%.
HITS_FOR_A_SENTENCE = 4
HITS_FOR_A_WINDOW = 3
# A heavy rewrite keeps too little of any one sentence, and shows only in several together.
WINDOW, WINDOW_STEP = 3, 2
# A sentence with less than this weight in all could not be told from chance even if it were copied.
LEAST_QUERY_WEIGHT = 12.0


def retrieve(sentences: Sequence[Sentence], library: Library, excluded: frozenset[Path]) -> list[Passage]:
    """Candidates in the order of their files."""
    found: set[Passage] = set()
    for window, limit in _queries(sentences):
        weights = {term: library.weight(term) for sentence in window for term in sentence.terms}
        if sum(weights.values()) >= LEAST_QUERY_WEIGHT:
            found.update(passage for _, passage in library.search(weights, limit, excluded))
    return sorted(found, key=lambda passage: (str(passage.path), passage.start))


def _queries(sentences: Sequence[Sentence]) -> Iterator[tuple[Sequence[Sentence], int]]:
    for sentence in sentences:
        yield [sentence], HITS_FOR_A_SENTENCE
    for first in range(0, len(sentences) - 1, WINDOW_STEP):
        yield sentences[first : first + WINDOW], HITS_FOR_A_WINDOW
