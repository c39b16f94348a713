"""Finding the library's passages that are worth aligning with a paragraph."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from tenkyo.language.folding import fold
from tenkyo.language.prose import Sentence
from tenkyo.language.sentences import sentence_spans
from tenkyo.library.passages import Passage
from tenkyo.library.snapshot import Library
from tenkyo.reuse.decision import size_penalty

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
    searches = [_begin(window, limit, library, excluded) for window, limit in _queries(sentences)]
    return lambda: sorted(
        {passage for search in searches for passage in search()}, key=lambda one: (str(one.path), one.start)
    )


def _begin(
    window: Sequence[Sentence], limit: int, library: Library, excluded: frozenset[Path]
) -> Callable[[], Iterable[Passage]]:
    weights = _weights(window, library)
    if (total := sum(weights.values())) < LEAST_QUERY_WEIGHT:
        return list
    sure = SURE_SHARE * total
    # What a large library asks of a finding, it may as well ask of a candidate.
    least = LEAST_LEAD + size_penalty(library.size)
    search = library.standing_out(weights, limit, excluded, least, sure)

    def result() -> Iterator[Passage]:
        crowd, hits = search()
        for score, passage in hits:
            lead = least + len(passage.masked.encode()) * library.size**0.25 / LENGTH_SCALE
            needed = max(lead, min(crowd + lead, sure))
            if score >= needed and score - _scattered(weights, passage, len(window) + 1) >= needed:
                yield passage

    return result


def _scattered(weights: Mapping[str, float], passage: Passage, sentences: int) -> float:
    """The weight that the passage holds only outside its best run of so many sentences.

    Chance spreads shared words all over a passage. This tells so without the analyser, and so saves half
    of its work. A term that is spelled otherwise in the text is not seen, and takes nothing away.
    """
    text = fold(passage.masked)
    spans = list(sentence_spans(text))
    ends = zip(spans, spans[sentences - 1 :], strict=False)
    runs = [text[first.start : last.end].casefold() for first, last in ends]
    if len(runs) < 2:
        return 0.0
    seen = list(filter(text.casefold().__contains__, weights))
    return min(sum(weights[term] for term in seen if term not in run) for run in runs)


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
