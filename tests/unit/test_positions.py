import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tenkyo.positions import LineIndex

UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
PIECES = ["a", "典", "𠮷", "😀", "\r\n", "\n", "\r", "\f", "\u2028", "\x85", "é" * 300]


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 11), ("utf-16", 5), ("utf-32", 4)])
def test_columns_count_the_encodings_units(encoding, column):
    lines = LineIndex("one\r\n𠮷\f\u2028田x", encoding)
    assert lines.position(9) == (1, column)
    assert lines.offset(1, column) == 9


def test_positions_outside_the_text_are_clamped():
    lines = LineIndex("ab\r\n𠮷c", "utf-16")
    assert [lines.offset(0, 99), lines.offset(1, 1), lines.offset(1, 99), lines.offset(7, 0)] == [2, 4, 6, 6]
    assert [lines.position(3), lines.position(99)] == [(0, 2), (1, 3)]
    assert LineIndex("").position(0) == (0, 0)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(PIECES)), st.lists(st.sampled_from(PIECES)), st.sampled_from(list(UNITS)))
def test_agrees_with_counting_from_the_start(before, after, encoding):
    head, tail = "".join(before), "x" + "".join(after)
    *earlier, last = re.split(r"\r\n|\r|\n", head)
    codec, size = UNITS[encoding]
    lines = LineIndex(head + tail, encoding)
    assert lines.position(len(head)) == (len(earlier), len(last.encode(codec)) // size)
    assert lines.offset(*lines.position(len(head))) == len(head)
