"""From the evidence to the table's synonyms, related words and translations."""

import numpy as np

from thesaurus.evidence import Evidence, Matrix, products
from thesaurus.fitting import odds, strength
from thesaurus.lexicons import Lexicons

MAX_RELATED = 30
MAX_TRANSLATIONS = 8
# Most keys are words that the corpora never use. Their lists decide the size of the file.
MAX_IF_UNUSED = 3
# Weaker pairs add as much to unrelated texts as to rewrites.
MIN_RELATED = 0.25
# How much of their senses synonyms share, where 1 is the only sense of both. Japanese WordNet's synsets are
# looser than Princeton's, and a rare word is too easily tied to a marginal sense of a common one.
MIN_SHARED = 0.2
MIN_SHARED_ENGLISH = 0.25
MIN_SHARED_JAPANESE = 0.45
MIN_SHARED_IF_RARE = 0.55
MIN_USES = 2
# Where the corpora know both words, the likeness of their company makes up part of this.
MIN_SHARED_WITH_COMPANY = 0.7
MIN_COMPANY = 0.4
# A translation is kept if its weight is at least this share of the key's best.
MIN_TRANSLATION_SHARE = 0.3
# No English rewrites may be fitted to, so a link between synsets is taken as half of a shared one.
ENGLISH_LINK_WEIGHT = 0.5
MIN_ENGLISH_RELATED = 0.3
# Common words have so many senses that no one of them is a large share.
MIN_COMMON_ENGLISH_RELATED = 0.18
COMMON = 100


def strongest(evidence: Evidence, pairs: Matrix, limit: int) -> Matrix:
    """The largest cells of each row."""
    cells = pairs.tocoo()
    order = np.lexsort((cells.col, -cells.data, cells.row))
    rows = cells.row[order]
    limits = np.where(evidence.counts[rows] > 0, limit, MAX_IF_UNUSED)
    keep = order[(np.arange(len(rows)) - np.searchsorted(rows, rows) < limits) & (cells.data[order] > 0)]
    return Matrix((cells.data[keep], (cells.row[keep], cells.col[keep])), shape=pairs.shape)


def _cells(evidence: Evidence, a: np.ndarray, b: np.ndarray, values: np.ndarray) -> Matrix:
    keep = values > 0
    return Matrix((values[keep], (a[keep], b[keep])), shape=evidence.sudachi.shape)


def _without(pairs: Matrix, banned: Matrix) -> Matrix:
    return pairs - pairs.multiply(banned.sign())


def synonyms(evidence: Evidence, opposed: Matrix) -> Matrix:
    a, b = (evidence.senses @ evidence.senses.T + evidence.sudachi).nonzero()
    shared = products(evidence.senses, evidence.senses, a, b)
    sudachi, company = evidence.sudachi[a, b], evidence.company(a, b)
    known = evidence.vectors.any(axis=1)
    used = evidence.counts >= MIN_USES
    bar = np.select(
        [~(used[a] & used[b]), known[a] & known[b], evidence.japanese[a]],
        [MIN_SHARED_IF_RARE, MIN_SHARED_WITH_COMPANY - company, MIN_SHARED_JAPANESE],
        MIN_SHARED_ENGLISH,
    )
    sure = (shared >= np.maximum(bar, MIN_SHARED)) | (sudachi == 1)
    sure |= (sudachi > 0) & ((shared >= MIN_SHARED) | (company >= MIN_COMPANY))
    sure &= (a != b) & (evidence.japanese[a] == evidence.japanese[b])
    # Two unused words are mostly archaic, unless they are a field's terms, as Sudachi's are.
    sure &= used[a] | used[b] | (sudachi > 0)
    found = _without(_cells(evidence, a, b, sure.astype(np.float32)), opposed + opposed.T)
    return found.minimum(found.T)


def related(evidence: Evidence, weights: dict[str, float], opposed: Matrix) -> Matrix:
    a, b = evidence.candidates(japanese=True)
    # Sudachi's words are current even if the corpora, which cover few fields, never use them.
    used = (evidence.counts[b] > 0) | (evidence.sudachi[a, b] == 1)
    a, b = a[used], b[used]
    features = evidence.features(a, b)
    values = strength(weights, features)
    ranks = _cells(evidence, a, b, odds(weights, features) * (values >= MIN_RELATED))
    japanese = _cells(evidence, a, b, values).multiply(
        strongest(evidence, _without(ranks, opposed), MAX_RELATED).sign()
    )

    a, b = evidence.candidates(japanese=False)
    used = (evidence.counts[b] >= MIN_USES) & ~evidence.parts(a, b)
    a, b = a[used], b[used]
    shared = products(evidence.senses, evidence.senses, a, b)
    linked = products(evidence.senses @ evidence.links, evidence.senses, a, b)
    values = np.sqrt(np.minimum(shared + ENGLISH_LINK_WEIGHT * linked, 1))
    common = np.minimum(evidence.counts[a], evidence.counts[b]) >= COMMON
    floor = np.where(common, MIN_COMMON_ENGLISH_RELATED, MIN_ENGLISH_RELATED)
    english = _cells(evidence, a, b, values * (values >= floor))
    return japanese + strongest(evidence, _without(english, opposed), MAX_RELATED)


def translations(lexicons: Lexicons, evidence: Evidence) -> Matrix:
    a, b = (shared := (evidence.senses @ evidence.senses.T).tocoo()).coords
    weights = _cells(evidence, a, b, shared.data * (evidence.japanese[a] != evidence.japanese[b]))
    spelled = ((key, latin) for group in lexicons.groups for key in group.plain for latin in group.latin)
    loans = evidence.pairs((*lexicons.loanwords, *spelled))
    weights = (weights + loans + loans.T).multiply(np.log(1 + evidence.counts)[None, :]).tocsr()
    cells = weights.tocoo()
    best = weights.max(axis=1).toarray()[cells.row]
    return strongest(
        evidence,
        _cells(evidence, *cells.coords, cells.data * (cells.data >= MIN_TRANSLATION_SHARE * best)),
        MAX_TRANSLATIONS,
    )
