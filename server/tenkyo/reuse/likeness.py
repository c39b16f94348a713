"""How alike in meaning the two passages of a lead are, when words have proposed it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

import numpy as np

from tenkyo.linear import Weights, score
from tenkyo.meaning.models import Models, unit
from tenkyo.reuse.evidence import passage_odds
from tenkyo.reuse.leads import Lead, Link, Study
from tenkyo.reuse.side import prose_of

# Meaning is asked about leads whose log-odds by words, without the rest of the draft, are above this.
# That is one in five of them, and nearly all the true ones.
WORTH_ASKING = -4.5
# A lead with at least these odds, meaning included, grows over the neighbours that are this near its source.
WORTH_GROWING, NEAR = -2.0, 0.65


def weighed_by_meaning(study: Study, models: Models, weights: Weights) -> Iterator[Lead]:
    asked = dict(likeness_inputs(study, models))
    for lead in study.leads:
        if lead in asked:
            lead = replace(lead, meaning=score(weights, asked[lead]))
            if passage_odds(lead.evidence, lead.weights, 0.0, 0.0) + lead.meaning > WORTH_GROWING:
                lead = _grown(lead, _sentences(study), models)
        yield lead


def _grown(lead: Lead, sentences: Sequence[str], models: Models) -> Lead:
    """Words lose the trail where a sentence was reworded throughout. No source sentence is used twice."""
    links = list(lead.links)
    unused = [
        (passage, span, sentence.text)
        for passage in lead.passages
        for prose in [prose_of(passage.masked)]
        for sentence in prose.sentences
        for span in [prose.locate(sentence.span).shifted(passage.start)]
        if all(span != link.span for link in links)
    ]
    for rows in (range(links[-1].sentence + 1, len(sentences)), range(links[0].sentence - 1, -1, -1)):
        for row in takewhile(lambda _: unused, rows):
            vectors = models.embed([sentences[row], *(text for *_, text in unused)])
            cosines = vectors[1:] @ vectors[0]
            if cosines.max() < NEAR:
                break
            passage, span, _ = unused.pop(int(cosines.argmax()))
            links.append(Link(row, 0.0, passage, span))
    return replace(lead, links=tuple(sorted(links, key=lambda link: link.sentence)))


def _sentences(study: Study) -> list[str]:
    return [sentence.text for prose in study.proses for sentence in prose.sentences]


def likeness_inputs(study: Study, models: Models) -> Iterator[tuple[Lead, dict[str, float]]]:
    leads = [
        lead for lead in study.leads if passage_odds(lead.evidence, lead.weights, 0.0, 0.0) > WORTH_ASKING
    ]
    sentences = _sentences(study)
    sides = [
        ([sentences[link.sentence] for link in lead.links], list(map(_source_sentence, lead.links)))
        for lead in leads
    ]
    texts = list({text: None for ours, theirs in sides for text in (*ours, *theirs)})
    vectors = dict(zip(texts, models.embed(texts), strict=True)) if texts else {}

    def cosine(ours: Sequence[str], theirs: Sequence[str]) -> float:
        a, b = (
            unit(np.sum([vectors[text] for text in dict.fromkeys(side)], axis=0)) for side in (ours, theirs)
        )
        return float(a @ b)

    for lead, (ours, theirs) in zip(leads, sides, strict=True):
        pairs = [cosine([a], [b]) for a, b in zip(ours, theirs, strict=True)]
        yield (
            lead,
            {
                "whole": cosine(ours, theirs),
                "mean": sum(pairs) / len(pairs),
                "best": max(pairs),
                "sentences": len(pairs) ** 0.5,
            },
        )


def _source_sentence(link: Link) -> str:
    prose, start = prose_of(link.passage.masked), link.span.start - link.passage.start
    return next(each.text for each in prose.sentences if prose.locate(each.span).start == start)
