"""Japanese words and their lemmas, from MeCab and UniDic."""

import re
import shlex
import threading
from collections.abc import Iterable
from pathlib import Path

import fugashi
import unidic_lite

from tenkyo.language import english
from tenkyo.language.folding import JAPANESE
from tenkyo.language.words import Kind, Vocabulary, Word

# One formatted string for a whole sentence is three times as fast as fugashi's node objects. Printing a
# dictionary entry's features would still add half to MeCab's time, so a token only names its entry, by
# surface, context and cost, and the features are looked up once for each entry.
_ENTRY = r"%m\t%phl %c"
_FEATURES = r"%f[0]\t%f[1]\t%f[5]\t%f[6]\t%f[7]"
_TOKENS = ("-F", rf"{_ENTRY}\n", "-U", r"%m\t%f[0]\t%f[1]\t\t\t%m\n")
_ENTRIES = ("-F", rf"\n{_ENTRY}\t{_FEATURES}", "-U", r"\n", "--all-morphs", "--partial")

# About 60 MB, which only a process that indexes a large library reaches.
_MOST_TERMS = 250_000

_KINDS = {
    "名詞-固有名詞": Kind.NAME,
    "名詞-数詞": Kind.NUMBER,
    "名詞-助動詞語幹": Kind.FUNCTION,
    "形状詞-助動詞語幹": Kind.FUNCTION,
    "名詞": Kind.NOUN,
    "動詞": Kind.VERB,
    "形容詞": Kind.MODIFIER,
    "形状詞": Kind.MODIFIER,
    "副詞": Kind.MODIFIER,
    "接頭辞": Kind.AFFIX,
    "接尾辞": Kind.AFFIX,
    "記号": Kind.SYMBOL,
    "補助記号": Kind.SYMBOL,
    "空白": Kind.SYMBOL,
}

# Light verbs, formal nouns and the verbs of compound particles (について, による) carry grammar only.
_GRAMMATICAL = frozenset(
    """為る 居る 有る 成る 出来る 言う 因る 於く 就く 付く 対する 関する 仕舞う 下さる 頂く 致す 御座る 無い
    事 物 為 所 訳 筈 御 等 そう こう どう 又""".split()  # noqa: SIM905
)

is_japanese = re.compile(f"[{JAPANESE}]").search
_threads = threading.local()


def _describe(token: str) -> list[str]:
    surface, *features = token.split("\t")
    if len(features) == 1:
        entries = _tagger(_ENTRIES).parse(f"{surface}\t*\nEOS\n")
        # Entries that share a name tie in every sentence, and MeCab takes the last of them.
        features = entries.rpartition(f"\n{token}\t")[2].partition("\n")[0].split("\t")
    return [surface, *features]


def _build(token: str) -> Word:
    surface, major, minor, form, reading, lemma = _describe(token)
    pos = f"{major}-{minor}" if minor else major
    if not is_japanese(surface):
        latin = english.word(surface)
        return Word(surface, latin.lemma, latin.term, latin.kind, "", pos)
    # UniDic tells homographs and loanwords apart by a suffix: ライト-light.
    lemma = lemma.partition("-")[0] or surface
    kind = Kind.FUNCTION if lemma in _GRAMMATICAL else _KINDS.get(pos) or _KINDS.get(major, Kind.FUNCTION)
    term = "" if kind in (Kind.FUNCTION, Kind.SYMBOL) else lemma
    return Word(surface, lemma, term, kind, reading, pos, form)


_word = Vocabulary(_build).__getitem__
_term = Vocabulary(lambda token: _build(token).term, _MOST_TERMS).__getitem__


def _tagger(options: tuple[str, ...]) -> fugashi.GenericTagger:
    taggers = vars(_threads)
    if options[1] not in taggers:
        folder = Path(unidic_lite.DICDIR)
        common = ["-r", str(folder / "mecabrc"), "-d", str(folder), "-O", "", "-E", r"\n$"]
        taggers[options[1]] = fugashi.GenericTagger(shlex.join([*common, *options]))
    return taggers[options[1]]


def _tokens(output: str) -> list[str]:
    tokens = output.split("\n")
    del tokens[-2:]
    return tokens


def words(folded: str) -> tuple[Word, ...]:
    """The words of folded text of up to a few thousand characters."""
    return tuple(map(_word, _tokens(_tagger(_TOKENS).parse(folded))))


def terms_of_each(folded: Iterable[str]) -> list[list[str]]:
    """The terms of `words`, without the cost of keeping the words."""
    # MeCab's tables and ours push each other out of the processor's cache, so each gets a long turn.
    outputs = list(map(_tagger(_TOKENS).parse, folded))
    return [list(filter(None, map(_term, _tokens(output)))) for output in outputs]
