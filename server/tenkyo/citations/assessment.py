"""Checking one claim against the source that it cites."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from tenkyo.citations.backing import backing_inputs, is_outdone, likely_sources, read_sources
from tenkyo.citations.claims import Claim
from tenkyo.citations.conflicts import strongest_dispute
from tenkyo.citations.cues import mention_inputs
from tenkyo.citations.entailment import (
    OPEN_VERDICTS,
    consult,
    pairing_of,
    reconsider,
    weights_for,
    word_inputs,
)
from tenkyo.citations.models import load_models
from tenkyo.citations.nearness import is_across, rank_by_meaning
from tenkyo.citations.query import build_query
from tenkyo.citations.quotations import compare_quotation
from tenkyo.citations.ranking import Ranked, rank
from tenkyo.citations.shelf import Shelf
from tenkyo.citations.source_text import LONGEST_READ_WHOLE, Overlap, SourceText, find_overlap
from tenkyo.citations.statements import Statement
from tenkyo.citations.verdicts import Evidence, decide
from tenkyo.findings import Conflict, Excerpt, Verdict
from tenkyo.formats.decoding import read_text
from tenkyo.language.folding import fold, readable
from tenkyo.library.snapshot import Library
from tenkyo.linear import score
from tenkyo.meaning.models import Models
from tenkyo.problems import Refused
from tenkyo.spans import Span

PASSAGES = 5
# The sources that are read in search of a better one. A third is seldom the right one.
RIVALS = 2
# Fewer terms than these name a subject, and say nothing about it.
FEWEST_TERMS = 4


@dataclass(frozen=True, slots=True)
class Assessment:
    verdict: Verdict
    passages: tuple[Excerpt, ...] = ()
    better: Excerpt | None = None
    conflict: Conflict | None = None
    quotation: int | None = None
    """Which of the claim's quotations the conflict's span counts in. Otherwise it counts in the claim."""


def assess(claim: Claim, source: Path, beside: frozenset[Path], shelf: Shelf) -> Assessment:
    """`beside` holds the source's copies, and the works that are cited with it."""
    query = build_query(claim, shelf.library, shelf.thesaurus)
    overlap = find_overlap(query, shelf.library, source)
    if not overlap:
        return Assessment("mention" if len(query.terms) < FEWEST_TERMS else "unclear")
    if query.language != overlap.text.language:
        translated = build_query(claim, shelf.library, shelf.thesaurus, translated=True)
        overlap = find_overlap(translated, shelf.library, source) or overlap
    if shelf.models:
        ranked = rank_by_meaning(overlap, shelf.thesaurus, shelf.models, PASSAGES)
    else:
        ranked = rank(overlap, shelf.thesaurus, PASSAGES)
    found, sentence = _quoted(overlap) or _reported(overlap, beside | {source}, shelf)
    if sentence is not None:
        first = Ranked(int(overlap.text.owners[sentence]), sentence)
        ranked = [first, *(each for each in ranked if each.passage != first.passage)][:PASSAGES]
    # What could not be read, such as scanned pages, may hold what seems to be missing.
    missing = found.verdict in ("unsupported", "wrong-source") or (
        found.verdict == "misquoted" and sentence is None
    )
    if missing and shelf.library.sources[source].problems:
        found = Assessment("unclear")
    return replace(found, passages=tuple(excerpt(overlap.text, each, shelf.library) for each in ranked))


def excerpt(text: SourceText, ranked: Ranked, library: Library) -> Excerpt:
    passage = text.passages[ranked.passage]
    best = text.prose[ranked.passage].locate(text.sentences[ranked.sentence].span)
    return library.excerpt(passage, marks=[best.shifted(passage.start)])


def gather(
    overlap: Overlap, cited: frozenset[Path], shelf: Shelf
) -> tuple[Evidence, Callable[[], list[Overlap]]]:
    """The evidence, and the other sources that it speaks of."""
    query = overlap.query

    @cache
    def rivals() -> list[Overlap]:
        others = read_sources(query, shelf, likely_sources(query, shelf, RIVALS, cited))
        return [other for other in others if other.text.language == query.language]

    evidence = Evidence(
        mention_inputs(query),
        backing_inputs(overlap, shelf),
        query.claim.shared,
        lambda: is_outdone(overlap, shelf, cited),
        cache(lambda: [backing_inputs(rival, shelf) for rival in rivals()]),
        cache(lambda: strongest_dispute(overlap, shelf.thesaurus)),
    )
    return evidence, rivals


_Found = tuple[Assessment, int | None]
"""With the source's sentence that decides the matter, if one does."""


def _quoted(overlap: Overlap) -> _Found | None:
    claim, exact = overlap.query.claim, None
    for number, masked in enumerate(claim.quotations):
        quoted = compare_quotation(masked, claim.masked, overlap.text)
        if quoted and quoted.conflict:
            return Assessment("misquoted", conflict=quoted.conflict, quotation=number), quoted.sentence
        exact = exact or quoted
    return (Assessment("supported"), exact.sentence) if exact else None


def _reported(overlap: Overlap, cited: frozenset[Path], shelf: Shelf) -> _Found:
    query = overlap.query
    if len(query.terms) < FEWEST_TERMS:
        return Assessment("mention"), None
    if shelf.models and is_across(overlap):
        if score(load_models(query.language)["mention"], mention_inputs(query)) > 0:
            return Assessment("mention"), None
        found = _reconsidered("unclear", overlap, {}, shelf.models)
        # A book's passages were chosen by the claim's own words, which say nothing in the other language.
        is_book = shelf.library.sources[overlap.text.path].passages > LONGEST_READ_WHOLE
        return (Assessment("unclear"), None) if is_book and found[0].verdict == "unsupported" else found
    if query.language != overlap.text.language or query.language == "other":
        return Assessment("unclear"), None
    evidence, rivals = gather(overlap, cited, shelf)
    decision = decide(evidence, load_models(query.language))
    if decision.rival is not None:
        rival = rivals()[decision.rival]
        better = excerpt(rival.text, rank(rival, shelf.thesaurus, 1)[0], shelf.library)
        return Assessment(decision.verdict, better=better), None
    if decision.dispute and (conflict := decision.dispute.conflict):
        if conflict.kind == "figure" and _is_tabulated(conflict.draft_wording, overlap.text, shelf.library):
            return Assessment("unclear"), None
        return Assessment(decision.verdict, conflict=conflict), decision.dispute.sentence
    if shelf.models and decision.verdict in OPEN_VERDICTS:
        inputs = word_inputs(evidence, load_models(query.language))
        return _reconsidered(decision.verdict, overlap, inputs, shelf.models)
    return Assessment(decision.verdict), None


def _reconsidered(verdict: Verdict, overlap: Overlap, by_words: dict[str, float], models: Models) -> _Found:
    claim, text, opinion = overlap.query.claim, overlap.text, consult(overlap, models)
    verdict = reconsider(verdict, opinion.inputs | by_words, weights_for(pairing_of(overlap)), claim.shared)
    if verdict != "contradicted":
        return Assessment(verdict), None
    sentence, prose = text.sentences[opinion.opposing], text.prose[text.owners[opinion.opposing]]
    whole = overlap.query.prose
    span = whole.locate(Span(whole.sentences[0].span.start, whole.sentences[-1].span.end))
    conflict = Conflict(
        "meaning", span, readable(span.of(claim.masked)), Statement(prose, sentence).wording(sentence.span)
    )
    return Assessment(verdict, conflict=conflict), opinion.opposing


def _is_tabulated(figure: str, text: SourceText, library: Library) -> bool:
    """Whether the source has the figure outside its sentences, as in a table. Two digits may be chance."""
    number = re.search(r"\d[\d.,]+\d", fold(figure))
    if not number:
        return False
    pattern = re.compile(rf"(?<![\d.]){re.escape(number[0])}(?!\d)")
    try:
        whole = read_text(library.text_file(text.path))
    except Refused:
        return False
    stated = sum(len(pattern.findall(each.text)) for each in text.sentences if each.text[-1] in ".。")
    return len(pattern.findall(whole)) > stated
