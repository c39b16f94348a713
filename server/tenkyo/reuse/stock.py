"""Passages that independent writers share word for word: stock sentences, courtesies and formula debris."""

import re
from collections.abc import Iterable

from tenkyo.language.prose import Sentence
from tenkyo.language.words import Kind
from tenkyo.reuse.overlap import NOVEL, PAIR_COUNT, Profile

# Over 99% of the suites' planted passages have this many pairs of terms that the background has not seen,
# and this share of them. A paper's road map has one or none.
FEWEST_NOVEL_PAIRS, LEAST_NOVEL_SHARE = 2, 0.1
# Prose, even with brackets and citations, seldom has a greater share of symbols than this.
MOST_SYMBOLS = 0.4

# Thanks, declarations and road maps are worded by custom or by a funder's rule, around names that look novel.
_CUSTOMARY = re.compile(
    r"科研費|科学研究費|助成(?:金)?(?:を受け|によ)|利益相反|(?:感謝|御礼|お礼|謝意)[^、,]{0,6}(?:申し上げ|いたし|致し|表)"
    r"|\b(?:(?:we|I|authors?) (?:(?:would|like|wish|want|to|also|am|are|very|\w+ly) ){0,6}"
    r"(?:thanks?|(?:grateful|indebted) (?:to|for)|(?<=fully )acknowledges?|express \w+ (?:\w+ )?gratitude)"
    r"|(?:work|research|study) was [\w ]{0,12}(?:supported|funded)"
    r"|conflicts? of interest|competing interests?|all rights reserved"
    r"|(?:section|chapter) \S+ (?:describes|presents|introduces|defines|discusses|reviews|concludes))\b",
    re.IGNORECASE,
)


def is_distinctive(draft: Profile, rows: Iterable[int]) -> bool:
    """Whether these sentences hold enough of their own for a likeness to mean anything."""
    novel = pairs = 0.0
    for row in rows:
        if not _is_conventional(draft.side.sentences[row]):
            novel += draft.totals[NOVEL, row]
            pairs += draft.totals[PAIR_COUNT, row]
    return novel >= max(FEWEST_NOVEL_PAIRS, LEAST_NOVEL_SHARE * pairs)


def _is_conventional(sentence: Sentence) -> bool:
    symbols = [word.kind for word in sentence.words].count(Kind.SYMBOL)
    return symbols > MOST_SYMBOLS * len(sentence.words) or bool(_CUSTOMARY.search(sentence.text))
