from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tenkyo.language.prose import Placed, analyse
from tenkyo.language.thesaurus import load_thesaurus
from tenkyo.reuse.explain import explain


def placed(text, offset=0):
    prose = analyse(text)
    return [Placed(prose, sentence, offset) for sentence in prose.sentences]


def explained(source, draft):
    return explain(placed(draft), placed(source), load_thesaurus())


SURVEY = "研究班は沿岸で海水を採取し、樹脂の濃度を測定した。"
TEAM = "The team collected water along the coast and measured plastic levels."


@pytest.mark.parametrize(
    ("source", "draft", "changes"),
    [
        (SURVEY, "研究班は沿岸で海水を採取し、微小な樹脂の濃度を測定した。", "words"),
        (SURVEY, "研究班は沿岸で海水を採取し、樹脂の濃度を計測した。", "synonyms"),
        ("結果から原因が分かる。", "結果から原因がわかる。", "script"),
        ("文章の類似性を数値で表す。", "文章のるいじせいを数値で表す。", "script"),
        ("濃度を測定することが調査の目的だ。", "濃度の測定が調査の目的だ。", "suru"),
        (SURVEY, "研究班は沿岸で海水を採取し、樹脂（の濃度）を測定した。", "brackets"),
        (SURVEY, "研究班は沿岸で海水を採取し樹脂の濃度を測定した。", "commas"),
        ("今年の課題は水質の調査である。", "水質の調査が今年の課題である。", "inversion order"),
        (SURVEY, "研究班は沿岸で海水を採取し、樹脂濃度を測定した。", "particles"),
        (SURVEY, "研究班は沿岸で海水を採取し，「樹脂の濃度」を測定した。", "quotes"),
        (SURVEY, "研究班は沿岸で海水を採取し、樹脂の濃度が測定された。", "voice"),
        (SURVEY, "研究班は海水を沿岸で採取し、樹脂の濃度を測定した。", "order"),
        (SURVEY, "研究班は沿岸で海水を採取した。樹脂の濃度を測定した。", "sentences"),
        (TEAM, "The team collected cold water along the coast and measured plastic levels.", "words"),
        (TEAM, "The team gathered water along the coast and measured plastic levels.", "synonyms"),
        (TEAM, "The team collected water (along the coast) and measured plastic levels.", "brackets"),
        (TEAM, "The team collected water along the coast, and measured plastic levels.", "commas"),
        (TEAM, "The team collected water along the coast and measured “plastic levels”.", "quotes"),
        (TEAM, "The team collected water along the coast and plastic levels were measured.", "voice order"),
        (TEAM, "The team collected water along the coast. They measured plastic levels.", "sentences"),
        ("The main cause is coastal waste.", "Coastal waste is the main cause.", "inversion order"),
        # Near misses: a journal's punctuation, an antonym, the potential, and where the passage was cut.
        (SURVEY, "研究班は沿岸で海水を採取し，樹脂の濃度を測定した．", ""),
        ("沿岸の人口が増加した地域を調べた。", "沿岸の人口が減少した地域を調べた。", ""),
        ("この装置で結果を得ることができる。", "この装置で結果を得られる。", ""),
        (f"昨年は雨が多かった。{SURVEY}", SURVEY, ""),
        (SURVEY, "猫は昼に眠る。", ""),
    ],
)
def test_only_the_changes_that_were_made_are_reported(source, draft, changes):
    assert explained(source, draft).changes == tuple(changes.split())


@pytest.mark.parametrize(
    ("source", "draft", "closeness"),
    [
        (SURVEY, SURVEY, "verbatim"),
        (SURVEY, SURVEY.replace("、", "，").replace("海水", "海\u200b水"), "verbatim"),
        (f"昨年は雨が多かった。{SURVEY}", SURVEY, "verbatim"),
        (f"{SURVEY}雨が多かった。船は港に戻った。", f"{SURVEY}船は港に戻った。", "verbatim"),
        (TEAM, TEAM.upper(), "verbatim"),
        (SURVEY, SURVEY.replace("測定", "計測"), "edited"),
        (SURVEY, SURVEY.replace("した。", "しなかった。"), "edited"),
        (SURVEY, "海水は沿岸で研究班によって採取され、樹脂の濃度が測定された。", "edited"),
        (SURVEY, "海辺の水に樹脂がどれほど含まれるかを、調査隊が計測している。", "paraphrase"),
    ],
)
def test_closeness(source, draft, closeness):
    assert explained(source, draft).closeness == closeness


def test_swaps_point_at_both_words_in_their_documents():
    source, draft = "新しい手法を用いて計算機で解析した。", "新しい方法を使ってｺﾝﾋﾟｭｰﾀで解析した。"
    swaps = explain(placed(draft, 3), placed(source, 5), load_thesaurus()).swaps
    assert [(swap.source_word, swap.draft_word) for swap in swaps] == [
        ("手法", "方法"),
        ("用いる", "使う"),
        ("計算機", "コンピュータ"),
    ]
    assert swaps[2].source_span.shifted(-5).of(source) == "計算機"
    assert swaps[2].draft_span.shifted(-3).of(draft) == "ｺﾝﾋﾟｭｰﾀ"


def test_synonyms_in_unrelated_places_are_no_swap():
    assert not explained(f"手法は古い。{SURVEY}", f"{SURVEY}料理の方法も書く。").swaps


def test_a_suffix_alone_is_no_swap():
    swaps = explained(
        "湿度が急激に上昇するため、歩行者は暑さを感じる。", "湿度が急に上昇するので、通行人は暑さを感じる。"
    ).swaps
    assert [(swap.source_word, swap.draft_word) for swap in swaps] == [("急激", "急")]


def test_a_shared_phrase_is_one_mark():
    draft = "樹脂の濃度を測定した後、船で研究班は帰った。"
    explanation = explained(SURVEY, draft)
    assert [mark.of(draft) for mark in explanation.draft_marks] == ["樹脂の濃度を測定した", "研究班は"]
    assert [mark.of(SURVEY) for mark in explanation.source_marks] == ["研究班は", "樹脂の濃度を測定した"]


def test_the_words_that_open_a_sentence_are_marked_if_both_have_them():
    source = f"{TEAM} So they went home."
    for draft, second in ((source, "So they went home."), (f"{TEAM} Then we went home.", "went home.")):
        assert [mark.of(draft) for mark in explained(source, draft).draft_marks] == [TEAM, second]


def test_part_of_a_sentence():
    prose = analyse(TEAM)
    explanation = explain([Placed(prose, prose.sentences[0], 0, 8, 11)], placed(TEAM), None)
    assert [mark.of(TEAM) for mark in explanation.draft_marks] == ["measured plastic levels"]
    assert explanation.closeness == "verbatim"


def test_a_long_repetitive_passage():
    explanation = explained(SURVEY * 1000, SURVEY * 1000)
    assert (explanation.closeness, explanation.distance, explanation.changes) == ("verbatim", 0, ())


pieces = [
    "手法",
    "方法",
    "計算機",
    "使う",
    "される",
    "は",
    "である",
    "。",
    "、",
    "「",
    "」",
    "(",
    ")",
    " is ",
    " cat ",
]
texts = st.lists(st.sampled_from(pieces), max_size=25).map("".join)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(texts, texts)
def test_marks_and_swaps_lie_apart_and_inside_the_texts(source, draft):
    result = explained(source, draft)
    for text, spans in (
        (draft, [*result.draft_marks, *(swap.draft_span for swap in result.swaps)]),
        (source, [*result.source_marks, *(swap.source_span for swap in result.swaps)]),
    ):
        assert all(0 <= span.start < span.end <= len(text) for span in spans)
        assert all(a.end <= b.start for a, b in pairwise(sorted(spans)))
    assert not explained(source, source).changes
