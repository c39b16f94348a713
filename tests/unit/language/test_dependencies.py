import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tenkyo.language import japanese
from tenkyo.language.dependencies import parse
from tenkyo.language.folding import fold


def arcs(text):
    tree = parse(japanese.words(fold(text)))
    names = ["".join(word.surface for word in node) for node in tree.nodes]
    return " ".join(
        f"{name}>{names[head]}" for name, head in zip(names, tree.heads, strict=True) if head >= 0
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("研究班は沿岸の海水を採取した。", "研究班は>採取した。 沿岸の>海水を 海水を>採取した。"),
        (
            "雨が降ったので、試合は延期された。",
            "雨が>降ったので, 降ったので,>延期された。 試合は>延期された。",
        ),
        ("母が焼いたパンを弟が食べた。", "母が>焼いた 焼いた>パンを パンを>食べた。 弟が>食べた。"),
        ("海水", ""),
        ("", ""),
    ],
)
def test_heads(text, expected):
    assert arcs(text).replace("、", ",") == expected


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.sampled_from(["海水", "を", "は", "、", "「", "」", "測る", "高い", "の", "3", "pH", "。"]))
)
def test_any_words_give_one_tree_without_crossings(pieces):
    words = japanese.words("".join(pieces))
    tree = parse(words)
    assert tuple(word for node in tree.nodes for word in node) == words
    for node, head in enumerate(tree.heads[:-1]):
        assert node < head
        assert all(inner <= head for inner in tree.heads[node + 1 : head])
