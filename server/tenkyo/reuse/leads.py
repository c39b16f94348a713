"""Everything about one stretch of a draft that doesn't depend on the rest of it, and so can be remembered."""

from collections.abc import Iterator
from dataclasses import dataclass

from tenkyo.language.background import Floats, Keys
from tenkyo.language.prose import Prose
from tenkyo.library.passages import Passage
from tenkyo.reuse.alignment import Alignment, align, link_odds
from tenkyo.reuse.evidence import Evidence, measure, passage_odds
from tenkyo.reuse.model import Model, languages
from tenkyo.reuse.overlap import Profile, overlap
from tenkyo.reuse.side import Side
from tenkyo.reuse.stock import is_distinctive
from tenkyo.spans import Span

# No setting, and no neighbouring match, makes a finding of a lead whose log-odds are lower than this.
HOPELESS = -7.0
# In fewer terms, independent writers on one subject say the same thing, with no wording to tell them by.
FEWEST_TRANSLATED_TERMS = 14


@dataclass(frozen=True, slots=True, eq=False)
class Link:
    """A sentence of the draft, and the sentence of a source that it may come from."""

    sentence: int
    odds: float
    passage: Passage
    span: Span
    """The source's sentence, in its file."""


@dataclass(frozen=True, slots=True, eq=False)
class Lead:
    """An aligned passage that may become a finding."""

    links: tuple[Link, ...]
    passages: tuple[Passage, ...]
    """The source's, from the first link to the last."""
    evidence: Evidence
    weights: Floats
    meaning: float = 0.0
    """What the optional models add to its log-odds."""
    translated: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Study:
    """One or more paragraphs of a draft. Nothing in it depends on where they stand."""

    proses: tuple[Prose, ...]
    owners: list[int]
    """The number of each sentence's paragraph."""
    held: Keys
    """Each key, once for every sentence that holds it."""
    leads: tuple[Lead, ...]


def study(draft: Profile, source: Side | None, model: Model) -> Study:
    found = () if source is None else _leads(draft, source, model)
    return Study(tuple(draft.side.proses), draft.side.owners, draft.held, tuple(found))


def _leads(draft: Profile, source: Side, model: Model) -> Iterator[Lead]:
    if not (len(draft.keys) and len(source.features.keys)):
        return
    shared = overlap(draft, source)
    rows = languages(draft.side.sentences)
    odds = link_odds(draft, shared, model.link[rows])
    for alignment in align(odds, source, rows):
        if not is_distinctive(draft, alignment.rows):
            continue
        language = round(sum(rows[i] for i in alignment.rows) / len(alignment.rows))
        evidence, weights = measure(alignment, odds, draft, source, shared), model.passage[language]
        if passage_odds(evidence, weights, 0.0, 1.0) > HOPELESS:
            yield lead_of(alignment, odds, source, evidence, weights)


def lead_of(alignment: Alignment, odds: Floats, source: Side, evidence: Evidence, weights: Floats) -> Lead:
    first, last = source.owners[alignment.columns[0]], source.owners[alignment.columns[-1]]
    links = tuple(
        Link(i, float(odds[i, j]), source.passages[source.owners[j]], source.span(j))
        for i, j in alignment.links
    )
    return Lead(links, tuple(source.passages[first : last + 1]), evidence, weights)
