"""Pairing sentences, and growing the pairs into passages with their true edges."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tenkyo.language.background import Floats
from tenkyo.reuse.overlap import Overlap, Profile
from tenkyo.reuse.side import Side

LINK_INPUTS = (
    "sole",
    "sole_share",
    "terms",
    "pairs",
    "reworded",
    "term_share",
    "kanji_share",
    "reworded_share",
    "source_share",
    "length",
)

# Each sentence's best few links start alignments. More add no recall on the suites.
SEEDS_FOR_A_SENTENCE = 2
LEAST_SEED = 0.0
# How many source sentences a rewrite may skip or reorder at one step, and the log-odds that each costs.
REACH = 4
SKIP_COST = 0.5
# Going on into another of the source's paragraphs is rarer than staying in one.
PARAGRAPH_COST = 1.5
# A sentence of the writer's own inside a passage costs this much, and growth ends this far below its best.
INSERTION_COST = 2.0
GIVE_UP = 4.5


@dataclass(frozen=True, slots=True)
class Alignment:
    """Sentence numbers, inclusive."""

    first: int
    last: int
    source_first: int
    source_last: int
    links: tuple[tuple[int, int], ...]


def link_inputs(draft: Profile, shared: Overlap) -> Floats:
    """`LINK_INPUTS` by draft sentence by source sentence."""
    terms, count, _, pairs, _, kanji = (shared.draft * shared.weights[:, None]) @ shared.exact.T
    reworded = shared.draft @ shared.reworded.T
    all_terms, _, _, _, _, all_kanji = draft.totals[:, :, None] + 10
    # A word of the source can account for only one of the draft's sentences that hold it.
    sole = (shared.draft * (shared.weights[0] / shared.draft.sum(axis=0))) @ shared.exact.T
    return np.stack(
        [
            np.sqrt(sole),
            sole / all_terms,
            np.sqrt(terms),
            np.sqrt(pairs),
            np.sqrt(reworded),
            terms / all_terms,
            kanji / all_kanji,
            reworded / all_terms,
            count / (shared.sizes + 2),
            np.broadcast_to(np.log(all_terms), terms.shape),
        ]
    )


def link_odds(draft: Profile, shared: Overlap, weights: Floats) -> Floats:
    """For each pair of sentences, the log-odds that it belongs to a reused passage.

    `weights` has a row for each sentence of the draft.
    """
    odds: Floats = np.einsum("if,fij->ij", weights[:, :-1], link_inputs(draft, shared)) + weights[:, -1:]
    return odds


def align(odds: Floats, source: Side) -> list[Alignment]:
    found: list[Alignment] = []
    taken: dict[int, list[range]] = {}
    for row, column in _seeds(odds):
        if not any(column in stretch for stretch in taken.get(row, ())):
            alignment = _grow(odds, source, row, column, taken)
            run = source.runs[column]
            near = range(
                max(run.start, alignment.source_first - REACH),
                min(run.stop, alignment.source_last + REACH + 1),
            )
            for covered in range(alignment.first, alignment.last + 1):
                taken.setdefault(covered, []).append(near)
            found.append(alignment)
    return found


def _seeds(odds: Floats) -> Iterator[tuple[int, int]]:
    """The strongest first."""
    columns = np.argsort(-odds, axis=1, kind="stable")[:, :SEEDS_FOR_A_SENTENCE]
    values = np.take_along_axis(odds, columns, axis=1)
    rows, ranks = (values > LEAST_SEED).nonzero()
    order = np.argsort(-values[rows, ranks], kind="stable")
    return zip(rows[order].tolist(), columns[rows, ranks][order].tolist(), strict=True)


def _grow(odds: Floats, source: Side, row: int, column: int, taken: dict[int, list[range]]) -> Alignment:
    links = [(row, column)]
    run, owners = source.runs[column], source.owners
    for rows in (range(row + 1, len(odds)), range(row - 1, -1, -1)):
        low, high = min(j for _, j in links), max(j for _, j in links)
        pending: list[tuple[int, int]] = []
        balance = 0.0
        for i in rows:
            start = max(run.start, low - REACH)
            gain, j = max(
                (
                    value
                    - SKIP_COST * max(0, low - 1 - j, j - high - 1)
                    - (0 if owners[low] <= owners[j] <= owners[high] else PARAGRAPH_COST),
                    j,
                )
                for j, value in enumerate(odds[i, start : min(run.stop, high + REACH + 1)].tolist(), start)
            )
            if any(j in stretch for stretch in taken.get(i, ())):
                break
            balance += max(gain, -INSERTION_COST)
            if gain > 0:
                pending.append((i, j))
                low, high = min(low, j), max(high, j)
            if balance > 0:
                links += pending
                pending, balance = [], 0.0
            elif balance < -GIVE_UP:
                break
    links.sort()
    columns = [j for _, j in links]
    return Alignment(links[0][0], links[-1][0], min(columns), max(columns), tuple(links))
