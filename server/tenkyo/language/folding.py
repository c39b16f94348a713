"""Undo differences that a reader doesn't see, and keep a map back to the writer's characters."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from tenkyo.formats.document import GAP, SKIP
from tenkyo.formats.radicals import KANJI_FOR_RADICAL

KANJI = "一-鿿々\U00020000-\U0003134f"
JAPANESE = f"ぁ-ゖァ-ヺー{KANJI}"

_MARKS = "\u0300-\u036f\u3099\u309a\uff9e\uff9f"

_TWINS = KANJI_FOR_RADICAL | str.maketrans(
    # Cyrillic and Greek letters that are drawn like Latin ones.
    "аеорсухіјѕԁһԛԝАВЕКМНОРСТУХІЈЅοΑΒΕΖΗΙΚΜΝΟΡΤΥΧ‘’“”‐‑−",
    "aeopcyxijsdhqwABEKMHOPCTYXIJSoABEZHIKMNOPTYX''\"\"---",
)
_KANA_FOR_KANJI = dict(zip("力口工夕卜二一八", "カロエタトニーハ", strict=True))
_KANJI_FOR_KANA = {kana: kanji for kanji, kana in _KANA_FOR_KANJI.items()}


@lru_cache(maxsize=8192)
def _fold_cluster(cluster: str) -> str:
    first = cluster[0]
    if unicodedata.category(first) == "Cf" or "VARIATION SELECTOR" in unicodedata.name(first, ""):
        return ""
    # MeCab stops at NUL and can't take a lone surrogate.
    if first.isspace() or unicodedata.category(first) in ("Cc", "Cs"):
        return " "
    return unicodedata.normalize("NFKC", cluster.translate(_TWINS))


def _fold_match(match: re.Match[str]) -> str:
    return _fold_cluster(match[0])


def _fold_marks(match: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", match[0])


_HAS_MARKS = re.compile(f"[{_MARKS}]")
_Step = tuple[re.Pattern[str], Callable[[re.Match[str]], str]]
# Sorting marks takes quadratic time, and Unicode's stream-safe format allows no more than 30.
_COMPOSE: _Step = (re.compile(f"[^{_MARKS}][{_MARKS}]{{1,30}}"), _fold_marks)
# Masks come in long runs, which are matched at once.
_CHARACTERS: _Step = (re.compile(f"[^ -~{JAPANESE}、。「」『』・{GAP}](?:(?<={SKIP}){SKIP}+)?"), _fold_match)
_JAPANESE_STEPS: list[_Step] = [
    # Lines are wrapped, and PDFs are spaced, in mid-word.
    (re.compile(f" (?<=[{JAPANESE}、。] ) *(?=[{JAPANESE}、。])"), lambda _: ""),
    (
        re.compile(
            f"[{''.join(_KANA_FOR_KANJI)}](?<=[ァ-ヺー].)(?:(?=[ァ-ヺー])|(?<=[一卜])(?![{KANJI}つ]))"
        ),
        lambda match: _KANA_FOR_KANJI[match[0]],
    ),
    (
        re.compile(f"[カロエタトニ](?<=[{KANJI}].)(?![ァ-ヺー月所国年条])"),
        lambda match: _KANJI_FOR_KANA[match[0]],
    ),
]


def _steps(masked: str) -> list[_Step]:
    if masked.isascii():
        return [_CHARACTERS]
    return [*([_COMPOSE] if _HAS_MARKS.search(masked) else []), _CHARACTERS, *_JAPANESE_STEPS]


def fold(masked: str) -> str:
    """The text on one line, with masks, width, invisible characters and look-alike letters undone."""
    for pattern, replace in _steps(masked):
        masked = pattern.sub(replace, masked)
    return masked


def origins(masked: str) -> tuple[list[int], list[int]]:
    """For each character of `fold(masked)`, where it starts and where it ends in `masked`."""
    starts = list(range(len(masked)))
    ends = list(range(1, len(masked) + 1))
    for pattern, replace in _steps(masked):
        new_starts: list[int] = []
        new_ends: list[int] = []
        done = 0
        for match in pattern.finditer(masked):
            size = len(replace(match))
            new_starts += starts[done : match.start()] + [starts[match.start()]] * size
            new_ends += ends[done : match.start()] + [ends[match.end() - 1]] * size
            done = match.end()
        starts, ends = new_starts + starts[done:], new_ends + ends[done:]
        masked = pattern.sub(replace, masked)
    return starts, ends


_LINE_BREAK = re.compile(r"(?<!\s)[^\S\r\n\u2028]*+[\r\n\u2028]\s*+")
_WRAPPED = re.compile(rf"(?<=[^ -~]){_LINE_BREAK.pattern}(?=[^ -~])")


def readable(masked: str) -> str:
    """Masked text as it is shown to a reader: the writer's own characters, on one line."""
    return _LINE_BREAK.sub(" ", _WRAPPED.sub("", masked.replace(SKIP, "").replace(GAP, "…")))
