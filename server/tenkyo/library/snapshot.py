"""A library at one moment. All retrieval goes through this interface."""

import math
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path

import numpy as np
import tantivy
from tantivy import Occur, Query

from tenkyo import formats
from tenkyo.findings import Excerpt
from tenkyo.language.background import rarity
from tenkyo.language.words import term_key
from tenkyo.library import store
from tenkyo.library.integrity import Searcher
from tenkyo.library.passages import Passage
from tenkyo.library.roster import Roster
from tenkyo.library.sources import Source, source_id
from tenkyo.problems import Problem
from tenkyo.spans import Span

# The background frequencies count as this many passages, so they rule until a library has some 30 papers.
BACKGROUND_PASSAGES = 3000

# Weights are rounded to whole steps, whose sums are exact. Scores then don't depend on the order of adding.
_STEPS = 64
# A search looks this many times further than its limit, and further again when the tie goes on to there.
_FIRST_REACH, _TIE_REACH = 3, 16
# A passage has few true sources, so the hit at this rank is there by chance.
CROWD = 12
# An edit leaves most of its paragraph's searches as they were.
_RECENT_SEARCHES = 256

# tantivy searches without the interpreter, and one thread keeps ahead of the alignment.
_SEARCHER = ThreadPoolExecutor(1, "search")

_Hit = tuple[float, tantivy.DocAddress]
Hits = list[tuple[float, Passage]]


class Library:
    """Immutable, and safe to share between threads.

    Nothing here uses tantivy's own statistics or order of documents, which depend on the index's history.
    """

    def __init__(
        self,
        folder: Path,
        searcher: Searcher,
        sources: Collection[Source],
        problems: Iterable[Problem],
        links: Mapping[str, str],
    ) -> None:
        self._folder = folder
        self._searcher = searcher
        self.sources = Roster(source for source in sources if source.passages)
        """The files that have prose."""
        self.skipped = tuple(
            sorted((*problems, *(p for s in sources for p in s.problems)), key=lambda p: str(p.path))
        )
        self.size = sum(source.passages for source in sources)
        """The number of passages."""
        self.links = links
        """The real path of each source that is reached through a link, by the source's name."""
        self._counts: dict[str, int] = {}
        self._weights: dict[str, float] = {}
        self._recent: dict[object, tuple[Query, Future[tantivy.SearchResult]]] = {}

    def count(self, term: str) -> int:
        """How many passages hold the term."""
        if term not in self._counts:
            self._counts[term] = self._searcher.count(term)
        return self._counts[term]

    def weight(self, term: str) -> float:
        """The term's inverse document frequency, in nats, over this library and the background."""
        if term not in self._weights:
            share = math.exp(-rarity(np.array([term_key(term)], np.uint32))[0])
            held = self.count(term) + BACKGROUND_PASSAGES * share
            self._weights[term] = math.log((self.size + BACKGROUND_PASSAGES) / held)
        return self._weights[term]

    def search(
        self,
        weights: Mapping[str, float],
        limit: int,
        excluded: frozenset[Path] = frozenset(),
        within: frozenset[Path] | None = None,
    ) -> Hits:
        """The passages whose terms weigh most, best first, outside the excluded files."""
        query = _query(weights, excluded, within)
        return self._best(query, self._searcher.search(query, limit * _FIRST_REACH, count=False).hits, limit)

    def standing_out(
        self, weights: Mapping[str, float], limit: int, excluded: frozenset[Path], lead: float, enough: float
    ) -> Callable[[], tuple[float, Hits]]:
        """The crowd's score, and those of `search` that beat it by `lead` or score `enough`.

        The crowd is the hit some way down, and shows what chance gives.
        The search runs on another core until its result is called for.
        """
        question = tuple(weights.items()), excluded
        if (begun := self._recent.get(question)) is None:
            if len(self._recent) >= _RECENT_SEARCHES:
                self._recent.clear()
            new = _query(weights, excluded, None)
            begun = self._recent[question] = new, _SEARCHER.submit(self._searcher.search, new, CROWD, False)
        query, search = begun

        def result() -> tuple[float, Hits]:
            hits = search.result().hits
            crowd = hits[-1][0] / _STEPS if len(hits) == CROWD else 0.0
            if crowd >= enough:
                return crowd, self._best(query, hits, limit)
            ahead = [hit for hit in hits if hit[0] / _STEPS >= min(crowd + lead, enough)]
            return crowd, self._first(ahead, limit)

        return result

    def _best(self, query: Query, hits: list[_Hit], limit: int) -> Hits:
        """`_first`, of hits that may end in the middle of a tie."""
        if len(hits) > limit and hits[-1][0] == hits[limit - 1][0]:
            hits = self._searcher.search(query, limit * _TIE_REACH, count=False).hits
        return self._first(hits, limit)

    def _first(self, hits: list[_Hit], limit: int) -> Hits:
        """Ties are settled by file and place."""
        last = hits[:limit][-1][0] if hits else 0
        found = [(score / _STEPS, self._passage(address)) for score, address in hits if score >= last]
        return sorted(found, key=lambda hit: (-hit[0], str(hit[1].path), hit[1].start))[:limit]

    def passages(self, path: Path) -> list[Passage]:
        """All of one source, in order."""
        hits = self._searcher.search(store.of_source(source_id(path)), self.sources[path].passages).hits
        return sorted((self._passage(address) for _, address in hits), key=lambda passage: passage.start)

    def excerpt(self, passage: Passage, span: Span | None = None, marks: Iterable[Span] = ()) -> Excerpt:
        """The passage, or the part of it at `span`. Spans count in the source."""
        return excerpt(passage, self.sources[passage.path].pages, span, marks)

    def text_file(self, path: Path) -> Path:
        """The file that an editor opens to show a source: itself, or the text extracted from it."""
        return store.extracted_text_file(self._folder, path) if formats.is_extracted(path) else path

    def _passage(self, address: tantivy.DocAddress) -> Passage:
        record = self._searcher.doc(address)
        path = self.sources.path_of(record["source"][0])
        return Passage(path, record["start"][0], record["masked"][0].decode())


def excerpt(
    passage: Passage, pages: tuple[int, ...], span: Span | None = None, marks: Iterable[Span] = ()
) -> Excerpt:
    span = span or Span(passage.start, passage.end)
    masked = span.shifted(-passage.start).of(passage.masked)
    return Excerpt(passage.path, span, masked, tuple(marks), bisect_right(pages, span.start) or None)


def _query(weights: Mapping[str, float], excluded: frozenset[Path], within: frozenset[Path] | None) -> Query:
    query = Query.boolean_query(
        [
            (Occur.Should, Query.const_score_query(store.holding(term), round(weight * _STEPS)))
            for term, weight in weights.items()
        ]
    )
    if within is not None:
        query = query.and_must_match(Query.const_score_query(_in_files(within), 0))
    return query.and_must_not_match(_in_files(excluded)) if excluded else query


@lru_cache(maxsize=32)
def _in_files(paths: frozenset[Path]) -> Query:
    return Query.term_set_query(store.SCHEMA, "source", [source_id(path) for path in paths])
