"""Where sentences end."""

import re
from collections.abc import Iterator

from tenkyo.language.folding import JAPANESE
from tenkyo.spans import Span

# Longer "sentences" are lists or text with no stops. Cutting them keeps the cost of a check linear.
LONGEST_SENTENCE = 600

_ABBREVIATIONS = "al cf Dr eg Eq eq Fig fig ie Inc Jr Mr Mrs Ms No no pp Prof Sec St Vol vol vs".split()  # noqa: SIM905
_NOT_ABBREVIATED = "".join(rf"(?<!\b{word}\.)" for word in _ABBREVIATIONS) + r"(?<!\b[A-Za-z]\.)"
_CLOSERS = "」』)\\]\"'"
_END = re.compile(
    rf"""[。．.!?！？]
    (?: (?<=[。！？]) | (?<=[{JAPANESE}」』][.．!?])
      | (?<![0-9０-９][.．]) (?=[{JAPANESE}「『])
      | (?=[{_CLOSERS}]*\s) {_NOT_ABBREVIATED} )
    [。.!?]*+ (?: [{_CLOSERS}]++ (?![ぁ-ゖ、,]) | (?![{_CLOSERS}]) | (?P<quoted>) )""",
    re.VERBOSE,
)


def sentence_spans(text: str) -> Iterator[Span]:
    """The sentences of one paragraph, without the space around them."""
    start = 0
    # Stops inside a quotation are matched and dropped, since failing at each of a run would be quadratic.
    ends = [match.end() for match in _END.finditer(text) if match["quoted"] is None]
    for end in (*ends, len(text)):
        while start < end:
            cut = end
            if end - start > LONGEST_SENTENCE:
                limit = start + LONGEST_SENTENCE
                cut = (
                    max(text.rfind(mark, start + LONGEST_SENTENCE // 2, limit) for mark in " 、,") + 1
                    or limit
                )
            piece = text[start:cut]
            if body := piece.strip():
                first = start + piece.index(body[0])
                yield Span(first, first + len(body))
            start = cut
