"""What the optional models add to the study of a paragraph."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from tenkyo.language.thesaurus import Thesaurus
from tenkyo.library.snapshot import Library
from tenkyo.meaning.models import Models
from tenkyo.meaning.vectors import Vectors, embed_passages, mostly_japanese, open_vectors
from tenkyo.meaning.weights import load_weights
from tenkyo.reuse.leads import Lead, Study, study
from tenkyo.reuse.likeness import WORTH_ASKING, odds_alone, weighed_by_meaning
from tenkyo.reuse.model import load_model
from tenkyo.reuse.overlap import Profile, profile
from tenkyo.reuse.scouting import LEAST_COSINE, Pool, Scout, by_translations, in_order, pool_of
from tenkyo.reuse.side import Side, side_of
from tenkyo.reuse.translation import translations
from tenkyo.reuse.whole import Whole


@dataclass(frozen=True, eq=False)
class Refinement:
    """For the paragraphs of one draft. The library is embedded when the first of them needs it."""

    library: Library
    hidden: frozenset[Path]
    thesaurus: Thesaurus
    models: Models

    @cached_property
    def _scouts(self) -> dict[bool, Scout]:
        return {
            japanese: Scout(vectors, self.library.passages, self.models, self.hidden)
            for japanese, vectors in open_vectors(self.library, self.models).items()
        }

    def refined(self, draft: Profile, found: Study) -> Study:
        leads = [*found.leads, *self.overlooked(draft, found.leads)]
        leads = list(weighed_by_meaning(draft, leads, self.models, load_weights("reuse")))
        if pool := self.pool(draft.side):
            leads += translations(pool)
        return replace(found, leads=tuple(leads))

    def overlooked(self, draft: Profile, leads: Sequence[Lead]) -> Sequence[Lead]:
        """Those in the passages that are near in meaning, and that words have made nothing of."""
        japanese = _is_japanese(draft.side)
        if not (scout := self._scouts.get(japanese)):
            return ()
        followed = {passage for lead in leads if odds_alone(lead) > WORTH_ASKING for passage in lead.passages}
        near = scout.nearest(draft.side, japanese, 1, LEAST_COSINE) - followed
        return study(draft, in_order(near), load_model()).leads if near else ()

    def pool(self, side: Side) -> Pool | None:
        """The candidates in the other language."""
        if not (scout := self._scouts.get(not _is_japanese(side))):
            return None
        within = frozenset(scout.vectors.paths) - self.hidden
        draft = profile(side, self.thesaurus, self.library.weight, translated=True)
        return pool_of(draft, scout, by_translations(side, self.library, self.thesaurus, within))


def in_different_languages(draft: Whole, source: Whole) -> bool:
    return bool(source.blocks) and _is_japanese(draft.side) != _is_japanese(source.side)


def across_languages(draft: Whole, source: Whole, models: Models) -> Iterator[Study]:
    passages = source.side.passages
    vectors = Vectors({source.path: embed_passages(passages, models)}, _is_japanese(source.side))
    scout = Scout(vectors, lambda _: passages, models)
    for block in draft.blocks:
        side = side_of([block])
        part, turned = (profile(side, draft.thesaurus, translated=way) for way in (False, True))
        found, pool = study(part, source.shortlist(part), load_model()), pool_of(turned, scout, ())
        yield replace(found, leads=(*found.leads, *(translations(pool) if pool else ())))


def _is_japanese(side: Side) -> bool:
    return mostly_japanese([passage.masked for passage in side.passages])
