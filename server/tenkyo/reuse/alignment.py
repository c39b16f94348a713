"""Pairing sentences, and growing the pairs into passages with their true edges."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tenkyo.language.background import Floats
from tenkyo.reuse.overlap import COUNT, KANJIS, PAIRS, TERMS, Overlap, Profile
from tenkyo.reuse.side import Side

LINK_INPUTS = (
    "terms",  # the weight of the shared terms
    "pairs",
    "reworded",
    "sole",  # the same, shared out among the draft's sentences that hold each term
    "nearby",  # the same again, counting rewordings and the source's neighbouring sentences
    "term_share",  # as shares of the draft's sentence
    "kanji_share",
    "reworded_share",
    "sole_share",
    "nearby_share",
    "source_share",
    "length",
)

# Added to each sentence's weight, so that one shared word is not a large share of a short sentence.
SHORT_SENTENCE_WEIGHT = 10

# A short sentence is never linked on less than about one rare word, or two common ones.
LEAST_SHARED_WEIGHT = 7.0
_TERMS, _REWORDED = LINK_INPUTS.index("terms"), LINK_INPUTS.index("reworded")

# Each sentence's best few links start alignments. More, or weaker ones, add no recall on the suites.
SEEDS_FOR_A_SENTENCE = 2
LEAST_SEED = 1.5

# The costs of growing an alignment by one sentence, in log-odds.
# Skipping source sentences costs for each one, up to a limit: a summary leaps over as many as REACH.
SKIP_COST, LEAP_COST, REACH = 0.5, 2.5, 30
# Going on into another of the source's paragraphs is rarer than staying in one.
# Like EVENNESS, it has a value for each of the model's languages, chosen on that language's suites.
PARAGRAPH_COST = 0.75, 1.5
# Splitting a sentence in two is rarer than the writer going on about its subject.
REPEAT_COST = 2.0
# A passage is reworded about evenly, so beside a near copy a weak link is likelier chance. This share
# of the seed's odds, counted within these bounds, is asked of every further link.
EVENNESS = 0.25, 0.35
WEAK_SEED, STRONG_SEED = 4.0, 12.0
# A sentence of the writer's own inside a passage costs this much, and growth ends this far below its best.
INSERTION_COST, GIVE_UP = 2.0, 4.5
# Source sentences this near an alignment don't start another one over the same part of the draft.
MARGIN = 4


@dataclass(frozen=True, slots=True)
class Alignment:
    links: tuple[tuple[int, int], ...]
    """A sentence of the draft and one of the source, by their numbers, in the draft's order."""
    rows: range
    """The draft's sentences, from the first link to the last."""
    columns: range
    """The source's."""


def link_inputs(draft: Profile, shared: Overlap) -> Floats:
    """`LINK_INPUTS` by draft sentence by source sentence."""
    weights, ours, theirs = shared.weights, shared.draft, shared.exact.T
    # A word of the source can account for only one of the draft's sentences that hold it.
    portions = ours / ours.sum(axis=0)
    terms, pairs, kanji, count = (ours * weights[[TERMS, PAIRS, KANJIS, COUNT], None]) @ theirs
    reworded, sole, nearby = (
        ours @ shared.reworded.T,
        portions * weights[TERMS] @ theirs,
        portions @ shared.nearby.T,
    )
    all_terms, all_kanji = draft.totals[[TERMS, KANJIS], :, None] + SHORT_SENTENCE_WEIGHT
    table = np.empty((len(LINK_INPUTS), *terms.shape), np.float32)
    table[:5] = np.sqrt([terms, pairs, reworded, sole, nearby])
    table[5:10] = (
        terms / all_terms,
        kanji / all_kanji,
        reworded / all_terms,
        sole / all_terms,
        nearby / all_terms,
    )
    table[10], table[11] = count / (shared.sizes + 2), np.log(all_terms)
    return table


def link_odds(draft: Profile, shared: Overlap, weights: Floats) -> Floats:
    """For each pair of sentences, the log-odds that it belongs to a reused passage.

    `weights` has a row for each sentence of the draft.
    """
    table = link_inputs(draft, shared)
    odds: Floats = np.einsum("if,fij->ij", weights[:, :-1], table) + weights[:, -1:]
    is_chance = table[_TERMS] ** 2 + table[_REWORDED] ** 2 < LEAST_SHARED_WEIGHT
    return np.where(is_chance, np.minimum(odds, 0), odds)


def align(odds: Floats, source: Side, languages: Sequence[int]) -> list[Alignment]:
    """`languages` has one for each sentence of the draft."""
    found: list[Alignment] = []
    taken: dict[int, list[range]] = {}
    for row, column in _seeds(odds):
        if not any(column in stretch for stretch in taken.get(row, ())):
            alignment = _grow(odds, source, row, column, taken, languages[row])
            run, columns = source.runs[column], alignment.columns
            near = range(max(run.start, columns.start - MARGIN), min(run.stop, columns.stop + MARGIN))
            for covered in alignment.rows:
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


def _grow(
    odds: Floats, source: Side, row: int, column: int, taken: dict[int, list[range]], language: int
) -> Alignment:
    links = [(row, column)]
    bar = EVENNESS[language] * (min(max(float(odds[row, column]), WEAK_SEED), STRONG_SEED) - WEAK_SEED)
    for rows in (range(row + 1, len(odds)), range(row - 1, -1, -1)):
        used = {j for _, j in links}
        pending: list[tuple[int, int]] = []
        balance = 0.0
        for i in rows:
            gain, j = _best_link(odds[i], source, used, bar - INSERTION_COST, language)
            if any(j in stretch for stretch in taken.get(i, ())):
                break
            balance += gain - bar
            if gain > bar:
                pending.append((i, j))
                used.add(j)
            if balance > 0:
                links += pending
                pending, balance = [], 0.0
            elif balance < -GIVE_UP:
                break
    links.sort()
    columns = [j for _, j in links]
    return Alignment(
        tuple(links), range(links[0][0], links[-1][0] + 1), range(min(columns), max(columns) + 1)
    )


def _best_link(odds: Floats, source: Side, used: set[int], least: float, language: int) -> tuple[float, int]:
    """The odds, less costs, of the best source sentence to go on with. It is -1 if none beats `least`."""
    low, high = min(used), max(used)
    run, owners = source.runs[low], source.owners
    start = max(run.start, low - REACH)
    best = least, -1
    for j, value in enumerate(odds[start : min(run.stop, high + REACH + 1)].tolist(), start):
        if value > best[0]:
            value -= min(LEAP_COST, SKIP_COST * max(0, low - 1 - j, j - high - 1))
            value -= REPEAT_COST * (j in used)
            value -= PARAGRAPH_COST[language] * (not owners[low] <= owners[j] <= owners[high])
            best = max(best, (value, j))
    return best
