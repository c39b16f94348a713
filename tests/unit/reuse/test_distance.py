import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tenkyo.language.prose import words
from tenkyo.language.thesaurus import load_thesaurus
from tenkyo.reuse.distance import clusters, distance

thesaurus = load_thesaurus()


@pytest.mark.parametrize(
    ("a", "b", "plain", "with_synonyms"),
    [
        ("猫が魚を食べた。", "魚は猫に食べられる。", 0, 0),
        ("猫が魚を食べた。", "猫が魚を食べた。猫が魚を食べた。", 0, 0),
        ("猫が魚を食べた。", "雨で試合が延びた。", 2, 2),
        ("手法を用いる。", "方法を使う。", 2, 0),
        ("計算機を買う。", "コンピュータを買う。", 4 / 3, 0),
        ("人口が増加する。", "人口が減少する。", 1, 1),
        ("犬が走る。", "猫が走る。", 1, 1),
        ("They buy cars.", "They purchase automobiles.", 2, 0),
        ("", "猫", 2, 2),
        ("。", "。", 2, 2),
    ],
)
def test_distance(a, b, plain, with_synonyms):
    assert distance(words(a), words(b), None) == pytest.approx(plain)
    assert distance(words(a), words(b), thesaurus) == with_synonyms


def test_clusters_do_not_chain():
    synonyms = {"a": {"b"}, "b": {"a", "c"}, "c": {"b", "d"}, "d": {"c"}}
    assert clusters({"a": 4, "b": 3, "c": 2, "d": 1}, synonyms.get) == {"b": "a", "d": "c"}


texts = st.lists(
    st.sampled_from(["手法", "方法", "計算機", "電子計算機", "コンピュータ", "計算", "猫", "使う", "利用"])
).map("と".join)


@settings(derandomize=True, deadline=None)
@given(texts, texts)
def test_it_is_symmetric_and_within_its_range(a, b):
    there = distance(words(a), words(b), thesaurus)
    assert there == distance(words(b), words(a), thesaurus)
    assert 0 <= there <= 2
    assert not a or distance(words(a), words(a), thesaurus) == 0
