"""Finding the library's passages that are worth aligning with a paragraph."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from tenkyo.language.prose import Sentence
from tenkyo.library.passages import Passage
from tenkyo.library.snapshot import Library

# On the Japanese suites these retrieve the true source of 95% of the rewrites; twice as many add 1%.
HITS_FOR_A_SENTENCE = 6
HITS_FOR_A_WINDOW = 4
# A heavy rewrite keeps too little of any one sentence, and shows only in several together.
WINDOW, WINDOW_STEP = 3, 2
# A sentence with less than this weight in all could not be told from chance even if it were copied.
LEAST_QUERY_WEIGHT = 12.0

# A hit must beat what chance gives by this weight, and by more if it is long, since a long passage holds
# many words. The more passages there are, the more the longest ones crowd the top. So one further unit
# is asked for every 900 bytes in a library of 400 papers, and for every 400 in one 30 times as large.
LEAST_LEAD, LENGTH_SCALE = 1.5, 12_000
# A hit with this share of the query's weight is kept, however many others have it too.
SURE_SHARE = 0.75

# In a large library nearly all of a search's time goes on its commonest terms. Once the rarer ones weigh
# enough to single out one passage in a billion twice over, terms are added only within this many postings.
ENOUGH_WEIGHT, MOST_POSTINGS = 40.0, 30_000


def retrieve(
    sentences: Sequence[Sentence], library: Library, excluded: frozenset[Path]
) -> Callable[[], list[Passage]]:
    """Begin the searches. Their result is the candidates, in the order of their files."""
    searches = []
    for window, limit in _queries(sentences):
        weights = _weights(window, library)
        if (total := sum(weights.values())) >= LEAST_QUERY_WEIGHT:
            searches.append(library.standing_out(weights, limit, excluded, LEAST_LEAD, SURE_SHARE * total))

    def result() -> list[Passage]:
        for_a_byte = library.size**0.25 / LENGTH_SCALE
        found = {
            passage
            for search in searches
            for lead, passage in search()
            if lead >= LEAST_LEAD + len(passage.masked.encode()) * for_a_byte
        }
        return sorted(found, key=lambda passage: (str(passage.path), passage.start))

    return result


def _queries(sentences: Sequence[Sentence]) -> Iterator[tuple[Sequence[Sentence], int]]:
    for sentence in sentences:
        yield [sentence], HITS_FOR_A_SENTENCE
    for first in range(0, len(sentences) - 1, WINDOW_STEP):
        yield sentences[first : first + WINDOW], HITS_FOR_A_WINDOW


def _weights(window: Sequence[Sentence], library: Library) -> dict[str, float]:
    weights = {}
    total, postings = 0.0, 0
    for count, term in sorted(
        {(library.count(term), term) for sentence in window for term in sentence.terms}
    ):
        postings += count
        if total >= ENOUGH_WEIGHT and postings > MOST_POSTINGS:
            break
        if count:
            weights[term] = library.weight(term)
            total += weights[term]
    return weights
