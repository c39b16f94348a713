"""Finding a source for a sentence that cites none yet."""

from dataclasses import dataclass
from pathlib import Path

from tenkyo.citations.assessment import excerpt
from tenkyo.citations.backing import backing_inputs, likely_sources, read_sources
from tenkyo.citations.claims import Claim
from tenkyo.citations.models import load_models
from tenkyo.citations.query import build_query
from tenkyo.citations.ranking import rank
from tenkyo.citations.shelf import Shelf
from tenkyo.findings import Excerpt
from tenkyo.linear import score

# A passage that holds less of a sentence than this merely shares some words with it.
LEAST_SHARE = 0.35
# Completion must answer at once, so only the index's first few sources are read.
READ_FOR_COMPLETION = 3
_MOST_COMPLETIONS = 50


@dataclass(frozen=True, slots=True)
class Support:
    passage: Excerpt
    """Its mark is the best sentence."""
    share: float
    """How much of the claim's weight the source's fullest passage holds, from 0 to 1."""


def find_support(
    claim: Claim, shelf: Shelf, limit: int = 5, within: frozenset[Path] | None = None
) -> list[Support]:
    """The best passage of each source that may back the claim, best first."""
    query = build_query(claim, shelf.library, shelf.thesaurus)
    weights = load_models(query.language)["fit"]
    overlaps = read_sources(query, shelf, likely_sources(query, shelf, limit, within=within))
    found = [(backing_inputs(overlap, shelf), overlap) for overlap in overlaps]
    return [
        Support(excerpt(overlap.text, rank(overlap, shelf.thesaurus, 1)[0], shelf.library), inputs["passage"])
        for inputs, overlap in sorted(found, key=lambda pair: -score(weights, pair[0]))
        if inputs["passage"] >= LEAST_SHARE
    ]


def rank_sources(claim: Claim, shelf: Shelf, within: frozenset[Path] | None = None) -> list[Path]:
    """The sources that share words with the claim, likeliest first."""
    read = [support.passage.path for support in find_support(claim, shelf, READ_FOR_COMPLETION, within)]
    query = build_query(claim, shelf.library, shelf.thesaurus)
    return list(dict.fromkeys([*read, *likely_sources(query, shelf, _MOST_COMPLETIONS, within=within)]))
