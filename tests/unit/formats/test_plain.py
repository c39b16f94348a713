import pytest
from tenkyo import formats

LONG = "沿岸の十二地点で海水を採取して濃度を測定した。" * 4


@pytest.mark.parametrize(
    "paragraphs",
    [
        ["The survey covered twelve sites along the coast.\nEach was sampled in spring\nand in autumn."],
        ["沿岸の十二地点で海水を採取した。\n濃度は河口の近くで高く、沖合では低\nかった。"],
        ["一つ目の段落。", "　二つ目の段落は折り\n返している。", "　三つ目。"],
        [LONG, LONG, "終わり。"],
        ["はじめに", LONG],
        ["「行こう」", "「うん」"],
        ["次の点がある。", "・一つ目", "・二つ目"],
        ["Steps:", "1. Sample", "2. Filter"],
        ["He wrote:", "> one\n> two"],
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_paragraphs_with_no_blank_lines(paragraphs, ending):
    text = "\n".join(paragraphs).replace("\n", ending)
    blocks = formats.parse(text, ".txt").blocks
    assert [block.masked for block in blocks] == [each.strip().replace("\n", ending) for each in paragraphs]
    assert all(text[block.start : block.end] == block.masked for block in blocks)


def test_an_indented_passage_is_a_quotation_unless_all_are():
    kinds = [
        block.kind for block in formats.parse("　彼は書く。\n\n　　引用である。\n\n　以上。", ".txt").blocks
    ]
    assert kinds == ["paragraph", "quotation", "paragraph"]
    kinds = [block.kind for block in formats.parse("　　一つ。\n\n　　二つ。\n\n　　三つ。", ".txt").blocks]
    assert kinds == ["paragraph"] * 3
