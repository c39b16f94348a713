"""A whole text, for comparing it with another one without a library."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tenkyo.formats.document import Block, Document
from tenkyo.language.background import Keys
from tenkyo.language.thesaurus import Thesaurus
from tenkyo.reuse.candidates import HITS_FOR_A_SENTENCE
from tenkyo.reuse.distance import Tally, tally
from tenkyo.reuse.overlap import PAIRS, TERMS, Profile, profile
from tenkyo.reuse.side import Side, paragraphs, side_of

# A key that more of a long text's passages hold hardly tells them apart, so only so many are counted.
MOST_HOLDERS = 200


@dataclass(frozen=True, eq=False)
class Whole:
    """Each part is worked out when it is first needed, and serves every later comparison."""

    document: Document
    path: Path
    thesaurus: Thesaurus

    @cached_property
    def blocks(self) -> list[Block]:
        return paragraphs(self.document)

    @cached_property
    def side(self) -> Side:
        return side_of(self.blocks, self.path)

    @cached_property
    def profile(self) -> Profile:
        return profile(self.side, self.thesaurus)

    @cached_property
    def tally(self) -> Tally:
        return tally([word for sentence in self.side.sentences for word in sentence.words], self.thesaurus)

    @cached_property
    def _postings(self) -> tuple[Keys, NDArray[np.uint32]]:
        """Sorted keys, each with a passage that holds it."""
        features = self.side.features
        owners = np.array(self.side.owners, np.uint64)[features.rows]
        packed = np.unique(features.keys.astype(np.uint64) << np.uint64(32) | owners)
        return (packed >> np.uint64(32)).astype(np.uint32), packed.astype(np.uint32)

    def shortlist(self, draft: Profile) -> Side | None:
        """The passages of this text that share most with each of the draft's sentences."""
        keys, owners = self._postings
        starts, ends = keys.searchsorted(draft.keys), keys.searchsorted(draft.keys, "right")
        weights = draft.weights[TERMS] + draft.weights[PAIRS]
        ends = np.minimum(ends, starts + MOST_HOLDERS)
        chosen: set[int] = set()
        for row in range(len(draft.side.sentences)):
            columns = np.unique(draft.columns[draft.side.features.rows == row])
            holders = [owners[starts[column] : ends[column]] for column in columns]
            found, at = np.unique(np.concatenate([owners[:0], *holders]), return_inverse=True)
            scores = np.bincount(at, weights[columns].repeat((ends - starts)[columns]))
            chosen.update(found[np.argsort(-scores, kind="stable")[:HITS_FOR_A_SENTENCE]].tolist())
        return self.side.part(sorted(chosen)) if chosen else None
