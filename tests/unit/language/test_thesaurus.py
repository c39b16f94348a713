import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from tenkyo.language.prose import terms
from tenkyo.language.thesaurus import TABLE, Thesaurus, concept_similarity, load_thesaurus
from tenkyo.language.thesaurus_entries import key_of
from tenkyo.language.thesaurus_table import Relation, Table, write_table
from tenkyo.problems import Refused

thesaurus = load_thesaurus()


def keys(pair):
    return [key_of(word) for word in pair.split("/")]


@pytest.mark.parametrize(
    ("headword", "key"),
    [
        ("増加する", "増加"),
        ("計算機", "計算 機"),
        ("明らかな", "明らか"),
        ("背が高い", "背 高い"),
        ("ｺﾝﾋﾟｭｰﾀ", "コンピューター"),
        ("Point of View", "point view"),
        ("正しくない", None),
        ("大きくする", None),
        ("気が付く", None),
        ("give up", None),
        ("", None),
    ],
)
def test_a_headword_has_a_key_only_if_its_terms_keep_its_meaning(headword, key):
    assert key_of(headword) == key


@pytest.mark.parametrize(
    "pair",
    [
        "用いる/使う",
        "手法/方法",
        "誤る/間違える",
        "困難/難しい",
        "蓄積する/溜まる",
        "計算機/コンピュータ",
        "buy/purchase",
        "went/go",
    ],
)
def test_synonyms_go_both_ways_and_are_related(pair):
    a, b = keys(pair)
    for x, y in ((a, b), (b, a)):
        assert y in thesaurus.synonyms(x)
        assert y in thesaurus.related(x)


@pytest.mark.parametrize(
    "pair",
    [
        "増加/減少",
        "高い/低い",
        "向上/低下",
        "多い/少ない",
        "可能/不可能",
        "流入/流出",
        "男/女",
        "increases/decreased",
        "higher/lower",
        "known/unknown",
    ],
)
def test_antonyms_are_neither_synonyms_nor_related(pair):
    a, b = keys(pair)
    for x, y in ((a, b), (b, a)):
        assert y in thesaurus.antonyms(x)
        assert y not in thesaurus.synonyms(x) | thesaurus.related(x).keys()


@pytest.mark.parametrize("pair", ["月曜日/火曜日", "犬/猫", "赤/青", "春/秋", "Monday/Tuesday", "dog/cat"])
def test_siblings_are_similar_concepts_but_not_synonyms(pair):
    a, b = keys(pair)
    assert b not in thesaurus.synonyms(a)
    assert 0.8 < thesaurus.similarity(a, b) < 1


def test_relations_are_consistent_around_common_words():
    seeds = terms("方法 結果 増える 高い 示す 問題 method result increase large show")
    for key in {other for seed in seeds for other in thesaurus.related(seed)}:
        strengths = list(thesaurus.related(key).values())
        assert len(strengths) <= 30
        assert strengths == sorted(strengths, reverse=True)
        assert all(0 < strength <= 1 for strength in strengths)
        assert thesaurus.antonyms(key).isdisjoint({key, *thesaurus.synonyms(key), *thesaurus.related(key)})
        assert all(key in thesaurus.synonyms(other) for other in thesaurus.synonyms(key))


@pytest.mark.parametrize("pair", ["犬/dog", "辞書/dictionary", "コーパス/corpus"])
def test_translations(pair):
    a, b = keys(pair)
    assert b in thesaurus.translations(a)
    assert a in thesaurus.translations(b)


def test_compounds_are_found_in_a_run_of_terms():
    assert (1, 3, "計算 機") in set(thesaurus.compounds(terms("古い計算機を使う")))
    assert not list(thesaurus.compounds(["計算"]))


def test_an_unknown_key_has_no_relations():
    assert not (thesaurus.synonyms("qzx") or thesaurus.related("qzx") or thesaurus.translations(""))
    assert thesaurus.similarity("qzx", "犬") == 0
    assert thesaurus.similarity("qzx", "qzx") == 1


def test_similarity_takes_the_closest_senses(tmp_path):
    root, animal, bird, crane, duck, machine = range(2, 8)
    parents = [[crane, machine], [duck], [], [root], [animal], [bird], [bird], [root]]
    write_table(
        tmp_path / "t.bin", ["crane", "duck"], [[(Relation.CONCEPT, p, 0) for p in ps] for ps in parents]
    )
    small = Thesaurus(Table(tmp_path / "t.bin"))
    assert small.similarity("crane", "duck") == concept_similarity(3, 4, 4) == 0.75


def test_threads_get_the_same_answers():
    fresh = Thesaurus(Table(TABLE))
    queries = list(thesaurus.related("方法")) * 20
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(fresh.synonyms, queries)) == list(map(thesaurus.synonyms, queries))


def test_the_table_is_small_and_has_its_notices():
    assert TABLE.stat().st_size <= 10_000_000
    notice = TABLE.with_name("thesaurus-NOTICE.txt").read_text("utf-8")
    assert all(maker in notice for maker in ("NICT", "Princeton", "Works Applications", "UniDic"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
@pytest.mark.parametrize(
    "line",
    [
        "係り受け解析、依存構造解析",
        "係り受け解析\t依存構造解析\t",
        '"係り受け解析", 依存構造解析,, # 注',
        "係り受け解析，　依存構造解析",
    ],
)
def test_a_synonym_file_as_windows_saves_it(tmp_path, encoding, line):
    file = tmp_path / "同義語.txt"
    file.write_bytes(f"# 分野の用語\r\n\r\n{line}\r\n".encode(encoding))
    own = load_thesaurus((file,))
    a, b = keys("係り受け解析/依存構造解析")
    assert own.synonyms(a) == {b}
    assert own.related(b)[a] == own.similarity(a, b) == 1
    assert b in {key for _, _, key in own.compounds(terms("依存構造解析を行う"))}
    assert b not in thesaurus.synonyms(a)


def test_an_edited_synonym_file_is_read_again(tmp_path):
    file = tmp_path / "synonyms.txt"
    file.write_text("tagger, labeller\n")
    first = load_thesaurus((file,))
    assert load_thesaurus((file,)) is first
    file.write_text("tagger, chunkers\n")
    os.utime(file, (1, 1))
    assert "chunker" in load_thesaurus((file,)).synonyms("tagger")


def test_the_writer_overrules_an_antonym(tmp_path):
    file = tmp_path / "synonyms.txt"
    file.write_text("入力、出力", "utf-8")
    assert "出力" not in load_thesaurus((file,)).antonyms("入力")


@pytest.mark.parametrize(
    ("line", "reason"), [("手法 方法", "two or more"), ("quit, give up", "function word")]
)
def test_a_broken_line_is_named(tmp_path, line, reason):
    file = tmp_path / "synonyms.txt"
    file.write_text(f"car, automobile\n\n{line}\n", "utf-8")
    with pytest.raises(Refused) as refusal:
        load_thesaurus((file,))
    assert refusal.value.problem.path == file
    assert reason in refusal.value.problem.reason
    assert ("line", "3") in refusal.value.problem.facts


def test_a_missing_synonym_file_is_refused(tmp_path):
    with pytest.raises(Refused) as refusal:
        load_thesaurus((tmp_path / "gone.txt",))
    assert refusal.value.problem.path == tmp_path / "gone.txt"
