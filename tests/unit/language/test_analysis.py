import shlex
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import fugashi
import pytest
import unidic_lite
from hypothesis import given, settings
from hypothesis import strategies as st
from tenkyo.formats.document import GAP, SKIP, Block, Document
from tenkyo.language import japanese
from tenkyo.language.folding import fold, origins, readable
from tenkyo.language.prose import Placed, analyse, terms, terms_of_each
from tenkyo.language.sentences import LONGEST_SENTENCE, sentence_spans
from tenkyo.language.words import Vocabulary
from tenkyo.library.passages import LONGEST_PASSAGE_BYTES, pieces

PARTS = [
    *"研究 を かけた はし 𠮷 ｶﾞｲﾄﾞ か\u3099 ⻑い Ｍｅｃａｂ herons EOS e\u0301".split(),  # noqa: SIM905
    *"㍻ﬁ😀3。．.、「」*$\\",
    *(" ", "　", "\n", "\r\n", "\t", "\0", "\f", "\u2028", "\u200b", "\ud800", SKIP, GAP),
]
texts = st.lists(st.sampled_from(PARTS) | st.characters(), max_size=30).map("".join)
seeded = settings(derandomize=True, max_examples=300, deadline=None)


@pytest.mark.parametrize(
    ("disguised", "plain"),
    [
        ("ＡＢＣ１２３ ｶﾞｲﾄﾞ", "ABC123 ガイド"),
        ("か\u3099っこう", "がっこう"),
        ("海\u200b水を\r\n  採取", "海水を採取"),
        (f"海{SKIP * 2}水", "海水"),
        ("⻑い⼾と⾔葉", "長い戸と言葉"),
        ("hеrоn", "heron"),
        ("デ一タの入カを", "データの入力を"),
        ("葛\U000e0100城", "葛城"),
        ("two\nlines", "two lines"),
    ],
)
def test_folding_undoes_what_a_reader_does_not_see(disguised, plain):
    assert fold(disguised) == fold(plain) == plain


@pytest.mark.parametrize(
    "sentences",
    [
        ["海水を採った。", "濃度を測った．", "値は3.5だった.", "以上である"],
        ["彼は「もう帰る。」と言った。", "「本当か？」", "私は頷いた。"],
        ["Mori et al. measured it (Fig. 2). ", "J. Ito agreed! ", '"It is 3.5." ', "Yes"],
    ],
)
def test_sentences(sentences):
    text = "".join(sentences)
    assert [span.of(text) for span in sentence_spans(text)] == [each.strip() for each in sentences]


@pytest.mark.parametrize("text", ["あ" * 5000, "word " * 1000, "。" * 5000 + "」あ"], ids=len)
def test_an_endless_sentence_is_cut_and_nothing_is_lost(text):
    spans = list(sentence_spans(text))
    assert max(span.length for span in spans) <= LONGEST_SENTENCE
    assert "".join(span.of(text) for span in spans).replace(" ", "") == text.replace(" ", "")


def test_a_long_paragraph_is_indexed_in_pieces_of_whole_sentences():
    text = "海水を採取して濃度を測った。" * 500
    found = list(pieces(Document(text, (Block(0, text),))))
    assert "".join(piece.masked for piece in found) == text
    assert all(text.startswith(piece.masked, piece.start) and piece.masked[-1] == "。" for piece in found)
    assert max(len(piece.masked.encode()) for piece in found) < 1.1 * LONGEST_PASSAGE_BYTES


def test_terms_are_the_lemmas_and_stems_of_content_words():
    assert terms("子どもが海水のことを調べました。") == ["子供", "海水", "調べる"]
    assert terms("The herons weren't waiting for 1,200 fish.") == ["heron", "wait", "1200", "fish"]
    assert terms("Herons を数えた") == ["heron", "数える"]


def test_words_have_the_features_that_mecab_gives_them():
    folder = Path(unidic_lite.DICDIR)
    tagger = fugashi.GenericTagger(shlex.join(["-r", str(folder / "mecabrc"), "-d", str(folder)]))
    text = "はしをかけたが、かけた皿は上手から下手へ行った。十分に辛い今日の市場で、ゾヌペを開けて入れた"
    expected = [(node.surface, node.feature[0], "".join(node.feature[6:7])) for node in tagger(text)]
    assert [
        (word.surface, word.pos.partition("-")[0], word.reading) for word in japanese.words(text)
    ] == expected


@seeded
@given(st.lists(texts, max_size=4))
def test_every_way_to_the_terms_gives_the_same(paragraphs):
    assert terms_of_each(paragraphs) == [terms(text) for text in paragraphs]
    for text in filter(japanese.is_japanese, map(fold, paragraphs)):
        assert japanese.terms_of_each([text]) == [[word.term for word in japanese.words(text) if word.term]]


@seeded
@given(texts)
def test_every_word_leads_back_to_the_writers_characters(text):
    prose = analyse(text)
    assert len(origins(text)[0]) == len(prose.text)
    spans = [span for sentence in prose.sentences for span in Placed(prose, sentence, 0).spans()]
    assert all(0 <= span.start < span.end <= len(text) for span in spans)
    assert all(first.start <= second.start for first, second in pairwise(spans))


def test_word_spans_cover_what_was_folded():
    text = f"ｶﾞｲﾄﾞが𠮷{SKIP}と海\n水"
    prose = analyse(text)
    shown = [span.shifted(-7).of(text) for span in Placed(prose, prose.sentences[0], 7).spans()]
    assert shown == ["ｶﾞｲﾄﾞ", "が", "𠮷", "と", "海\n水"]


def test_readable_text_joins_lines_as_each_language_does():
    assert readable(f"海水を\r\n  採{SKIP}取 {GAP}{SKIP} and \n more") == "海水を採取 … and more"


def test_threads_do_not_disturb_each_other():
    paragraphs = [f"第{n}地点で海水を採取し、herons を数えた。" * 20 for n in range(100)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(terms, paragraphs)) == terms_of_each(paragraphs)


def test_a_vocabulary_stays_within_its_limit():
    vocabulary = Vocabulary(str.upper, limit=2)
    assert [vocabulary[letter] for letter in "abcab"] == list("ABCAB")
    assert len(vocabulary) <= 2
