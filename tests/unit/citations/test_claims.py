import pytest
from tenkyo import formats
from tenkyo.citations.claims import claim_at, find_claims
from tenkyo.language.folding import readable


def claims(text, suffix=".md"):
    document = formats.parse(text, suffix)
    return {c.marker.key: readable(c.claim.masked).strip() for c in find_claims(document, document.markers)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("海は広い。貝は小さい[@a]。川は長い。", {"a": "貝は小さい。"}),
        ("貝は小さい。[@a] 川は長い。", {"a": "貝は小さい。"}),
        ("海は広い。[@a]は貝を調べた。", {"a": "は貝を調べた。"}),
        ("Seas are wide. @a counted shells.", {"a": "… counted shells."}),
        ("貝は小さく[@a]、川は長い[@b]。", {"a": "貝は小さく、", "b": "川は長い。"}),
        (
            "甲[@a]は貝を、熱心に調べ、乙[@b]は川を調べた。",
            {"a": "甲は貝を、熱心に調べ、", "b": "乙は川を調べた。"},
        ),
        ("貝は小さい[@a; @b]。", {"a": "貝は小さい。", "b": "貝は小さい。"}),
        ("貝は小さい[@a]、[@b]。", {"a": "貝は小さい、。", "b": "貝は小さい、。"}),
        ("貝は小さい[^1]。\n\n[^1]: [@a]\n", {"a": "貝は小さい。"}),
    ],
)
def test_the_claim_of_each_marker(text, expected):
    assert claims(text) == expected


def test_a_latex_footnote_cites_for_its_sentence():
    assert claims("海は広い。貝は小さい\\footnote{\\cite{a}}。", ".tex") == {"a": "貝は小さい。"}


def test_a_claim_does_not_depend_on_its_place():
    first, second = (
        formats.parse(before + "貝は小さい[@a]。", ".md") for before in ("", "海は広い。\n\n川。")
    )
    assert next(find_claims(first, first.markers)).claim == next(find_claims(second, second.markers)).claim


def test_the_sentence_at_the_cursor():
    document = formats.parse("海は広い。貝は小さい。\n\n```\ncode\n```\n", ".md")
    assert [claim_at(document, offset)[0].masked for offset in (2, 7, 11)] == [
        "海は広い。",
        *["貝は小さい。"] * 2,
    ]
    assert claim_at(document, 19) is None
