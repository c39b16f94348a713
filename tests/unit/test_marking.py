from tenkyo import formats
from tenkyo.formats.document import SKIP
from tenkyo.report.marking import masked_text, runs
from tenkyo.spans import Span


def test_a_mark_may_end_at_a_wrapped_line():
    assert runs("海水を\r\n採取した", 10, [(Span(10, 13), "a")]) == [("海水を", "a"), ("採取した", None)]
    assert runs("sea\nwater", 0, [(Span(0, 3), "a")]) == [("sea", "a"), (" water", None)]


def test_neighbouring_marks_of_one_kind_join():
    tags = [(Span(0, 3), "a"), (Span(6, 9), "a"), (Span(10, 13), "b")]
    assert runs(f"one{SKIP * 2} two three", 0, tags) == [
        ("one two", "a"),
        (" ", None),
        ("thr", "b"),
        ("ee", None),
    ]


def test_markup_is_dropped_and_citation_markers_are_kept():
    document = formats.parse("Seas **rise** [@a2020].\n\n```\ncode\n```\n\nThey warm.", ".md")
    ((text, _),) = runs(masked_text(document, Span(0, len(document.text))), 0, [])
    assert text == "Seas rise [@a2020]. They warm."
