"""How alike in meaning the two passages of a lead are, when both are in one language."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tenkyo.language.background import Floats
from tenkyo.linear import Weights, score
from tenkyo.meaning.models import Models, unit
from tenkyo.reuse.alignment import link_odds
from tenkyo.reuse.evidence import passage_odds
from tenkyo.reuse.leads import Lead, Link
from tenkyo.reuse.model import languages, load_model
from tenkyo.reuse.overlap import Profile, overlap
from tenkyo.reuse.side import Side, gathered

# Meaning is asked about leads whose log-odds by words, without the rest of the draft, are above this.
# That is one in five of them, and nearly all the true ones.
WORTH_ASKING = -4.5
# Words tell best which of several copies a passage comes from, so meaning lifts no lead above these odds.
SURE = 2.0
# Between these odds, embeddings included, the entailment model is asked too. That is a few leads in a paper.
IN_DOUBT = -4.0, 4.0
# It reads so many of the draft's sentences, each against its source with the sentences beside that.
SENTENCES_ASKED = 2
# A lead stops growing this far below its best, in log-odds.
GIVE_UP = 2.5
# The writer's own sentences on one subject are at least this near each other, and usually this near.
LEAST_COHESION, USUAL_COHESION = 0.4, 0.6

Links = dict[int, int]
"""The source's sentence for each of the draft's."""


@dataclass(frozen=True, slots=True, eq=False)
class Pairing:
    """A paragraph, laid over the passages of one of its leads."""

    draft: Side
    source: Side
    links: Links
    by_words: Floats
    """The odds of a link, by draft sentence by source sentence."""
    ours: Floats
    theirs: Floats
    """A vector for each sentence."""

    def placed(self) -> tuple[Link, ...]:
        source = self.source
        return tuple(
            Link(i, float(self.by_words[i, j]), source.passages[source.owners[j]], source.span(j))
            for i, j in sorted(self.links.items())
        )

    def link_inputs(self, row: int, links: Links) -> dict[str, Floats]:
        """For joining this sentence of the draft to the others, with a value for each of the source's."""
        columns, beside = np.arange(len(self.theirs)), min(links, key=lambda other: abs(other - row))
        return {
            "words": self.by_words[row],
            "cosine": self.theirs @ self.ours[row],
            "in_step": (columns == links[beside] + np.sign(row - beside)).astype(np.float32),
            "used": np.isin(columns, list(links.values())).astype(np.float32),
        }


def weighed_by_meaning(
    draft: Profile, leads: Sequence[Lead], models: Models, weights: Mapping[str, Weights]
) -> Iterator[Lead]:
    for lead in leads:
        if (by_words := odds_alone(lead)) > WORTH_ASKING:
            pairing, inputs = grown(pair(draft, lead, models), weights["likeness_link"])
            meaning, room = score(weights["likeness"], inputs), SURE - by_words
            if is_in_doubt(by_words, meaning):
                meaning += score(weights["likeness_in_doubt"], entailment_inputs(pairing, models))
            lead = replace(lead, links=pairing.placed(), meaning=min(meaning, room) if room > 0 else 0.0)
        yield lead


def odds_alone(lead: Lead) -> float:
    return passage_odds(lead.evidence, lead.weights, 0.0, 0.0)


def is_in_doubt(by_words: float, meaning: float) -> bool:
    return by_words < SURE and IN_DOUBT[0] < by_words + meaning < IN_DOUBT[1]


def pair(draft: Profile, lead: Lead, models: Models) -> Pairing:
    source = gathered(lead.passages)
    columns = {source.span(column): column for column in range(len(source.sentences))}
    by_words = link_odds(draft, overlap(draft, source), load_model().link[languages(draft.side.sentences)])
    ours, theirs = (models.embed([each.text for each in side.sentences]) for side in (draft.side, source))
    links = {link.sentence: columns[link.span] for link in lead.links}
    return Pairing(draft.side, source, links, by_words, ours, theirs)


def grown(pairing: Pairing, weights: Weights) -> tuple[Pairing, dict[str, float]]:
    """With the sentences where words lost the trail, and the inputs for its odds."""
    links, gain = pairing.links, 0.0
    first, last = min(links), max(links)
    gaps = ([row] for row in range(first, last) if row not in pairing.links)
    for rows in (*gaps, range(last + 1, len(pairing.ours)), range(first - 1, -1, -1)):
        pending, balance = dict(links), 0.0
        for row in rows:
            inputs = pairing.link_inputs(row, pending)
            odds = np.sum([weights[name] * values for name, values in inputs.items()], axis=0)
            pending[row] = int(odds.argmax())
            balance += float(odds.max()) + weights["bias"]
            if balance > 0:
                links, gain, balance = dict(pending), gain + balance, 0.0
            elif balance < -GIVE_UP:
                break
    return replace(pairing, links=links), _likeness(pairing, links) | {"gain": gain**0.5}


def entailment_inputs(pairing: Pairing, models: Models) -> dict[str, float]:
    """A rewrite says what its source says. An independent sentence on the subject says something more."""
    ours, theirs = pairing.draft.sentences, pairing.source.sentences
    gap = "" if theirs[0].japanese else " "
    best = sorted(pairing.links.items(), key=lambda link: -pairing.by_words[link])[:SENTENCES_ASKED]
    pairs = [(gap.join(each.text for each in theirs[max(0, j - 1) : j + 2]), ours[i].text) for i, j in best]
    entailed, neither, denied = models.entail(pairs).T
    return {"entailed": float((entailed - np.logaddexp(neither, denied)).mean())}


def _likeness(pairing: Pairing, links: Links) -> dict[str, float]:
    ours, theirs = pairing.ours[list(links)], pairing.theirs[list(links.values())]
    whole, around = unit(ours.sum(axis=0)), np.delete(pairing.ours, list(links), axis=0)
    return {
        "mean": float((ours * theirs).sum(axis=1).mean()),
        "whole": float(whole @ unit(pairing.theirs.sum(axis=0))),
        # What is near the sentences around it may well be the writer's own.
        "cohesion": float((around @ whole).max(initial=LEAST_COHESION if len(around) else USUAL_COHESION)),
        "sentences": len(links) ** 0.5,
    }
