import pytest
from tenkyo import formats
from tenkyo.language.folding import readable


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('#import "a.typ": b\n#show: b.with(\n  title: "T)",\n)\n#let f(x) = [\nx]\nBody.', ["Body."]),
        (
            "= Head <h>\nOne *two* _three_ // c\nfour /* d */ https://a.example/x.",
            ["Head", "One two three four …."],
        ),
        ("Let $x$ and `y` be\n$ z = 1 $\nso.\n```\ncode\n```", ["Let … and … be", "so."]),
        ("- one\n+ two", ["one", "two"]),
        (
            "#figure(table([cell], [:-)]), caption: [Rain.])\nA #text(red)[red] #sym.arrow word.",
            ["Rain.", "A red … word."],
        ),
        ("海水#footnote[表層の水。]を採取した。", ["海水を採取した。", "表層の水。"]),
        ("Open #emph[bracket\n\nMore.", ["Open …[bracket", "More."]),
    ],
)
def test_prose(text, expected):
    for ending in ("\n", "\r\n"):
        blocks = formats.parse(text.replace("\n", ending), ".typ").blocks
        assert [" ".join(readable(block.masked).split()) for block in blocks] == expected


def test_citations_labels_and_files():
    text = (
        '= A <intro>\n@intro @fig:x me@a.example @a2020[p. 3]. #cite(<b>, form: "prose")\n'
        '#quote(block: true, attribution: <c>)[Said.]\n#include "two.typ"\n#bibliography(("r.bib", "s.yml"))'
    )
    document = formats.parse(text, ".typ")
    assert [(marker.key, marker.narrative) for marker in document.markers] == [
        ("a2020", False),
        ("b", True),
        ("c", False),
    ]
    assert document.block_at(document.markers[2].span.start).kind == "quotation"
    assert (document.links.includes, document.links.bibliographies) == (("two.typ",), ("r.bib", "s.yml"))
