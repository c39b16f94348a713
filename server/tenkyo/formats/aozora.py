"""Aozora Bunko's notation in plain text: ruby, the typist's notes, the legend and the colophon."""

import re

from tenkyo.formats.document import GAP, SKIP

_KANJI = "一-鿿㐀-䶿豈-﫿々〆〇ヶ\U00020000-\U0003134f"
_READING = "ぁ-ゖァ-ヺーゝゞヽヾ・／″＼ 　"

# The legend and the colophon lie within this many characters of the ends of the file.
_EDGE = 10_000

_LEGEND = re.compile(r"(?<!-)-{20,}+\s+[【《［]テキスト中に現れる記号について.*?-{20,}", re.S)
_COLOPHON = re.compile(r"(?<![^\r\n])底本[：:]")
_NOTE = r"［＃(?:[^［］\r\n]|［[^［］\r\n]{0,200}］){0,400}+］"
_MARKED_RUBY = r"｜(?P<base>[^｜《\r\n]{1,200}+)《[^《》\r\n]{1,100}》"
_NOTES = re.compile(f"※?{_NOTE}")
# A file that declares the notation uses 《》 for nothing else.
_DECLARED = re.compile(rf"{_MARKED_RUBY}|《[^《》\r\n]{{1,100}}》")
# Elsewhere 《》 also encloses titles, so only kana straight after kanji is taken for a reading.
_UNDECLARED = re.compile(
    rf"｜(?P<base>[^｜《\r\n]{{1,30}}+)《[{_READING}]{{1,30}}》|《(?<=[{_KANJI}{SKIP}]《)[ぁ-ゖ][{_READING}]{{0,30}}》"
)
_NOT_LINE_END = re.compile(r"[^\r\n]+")


def _skip(match: re.Match[str]) -> str:
    return SKIP * len(match[0])


def _mask_note(match: re.Match[str]) -> str:
    """※ and its note describe a character that the file's encoding lacks."""
    return (GAP if match[0][0] == "※" else SKIP).ljust(len(match[0]), SKIP)


def _mask_ruby(match: re.Match[str]) -> str:
    return (SKIP + (match["base"] or "")).ljust(len(match[0]), SKIP)


def _blank(text: str, start: int, end: int) -> str:
    return text[:start] + _NOT_LINE_END.sub(_skip, text[start:end]) + text[end:]


def mask(text: str) -> str:
    """The text, character for character, with the notation masked."""
    legend = "記号について" in text[:_EDGE] and _LEGEND.search(text, 0, _EDGE)
    if legend:
        text = _blank(text, *legend.span())
    colophon = "青空文庫" in text[-_EDGE:] and _COLOPHON.search(text, max(0, len(text) - _EDGE))
    if colophon:
        text = _blank(text, colophon.start(), len(text))
    if "［＃" in text:
        text = _NOTES.sub(_mask_note, text)
    if "《" in text:
        text = (_DECLARED if legend or colophon else _UNDECLARED).sub(_mask_ruby, text)
    return text
