"""Quantities in prose, and whether two of them can be the same one."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from tenkyo.spans import Span

_KANJI_DIGITS = "〇一二三四五六七八九"
_SMALL = {"十": 10, "百": 100, "千": 1000}
_LARGE = {"万": 1e4, "億": 1e8, "兆": 1e12, "thousand": 1e3, "million": 1e6, "billion": 1e9}
_WORDS = dict(
    zip(
        """two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
        seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety""".split(),  # noqa: SIM905
        [*range(2, 20), *range(20, 100, 10)],
        strict=True,
    )
)
_DIGITS = r"\d{1,15}(?:, ?\d{3}(?!\d)){0,4}(?:[.·]\d{1,15})?"
_PART = re.compile(rf"{_DIGITS}|[{_KANJI_DIGITS}]+(?:・[{_KANJI_DIGITS}]+)?|[十百千万億兆]|[a-z]+")
_PERCENT = r"%|パーセント|per\ ?cent\b"
_KANJI_UNITS = "割|倍|人|名|件|個|回|語|文|例|冊|種類|歳|円|度|年|日|時間|か月|ヶ月|地点|校|社|台|本|枚|匹|頭"
_FIGURE = re.compile(
    rf"""(?<![A-Za-z\d.#_/^第表図式章節数何{_KANJI_DIGITS}十百千])(?<![A-Za-z]-)
    (?P<number>
        {_DIGITS} (?:\ ?[百千万億兆]{{1,2}}(?:{_DIGITS})?){{0,4}} (?:\ (?:thousand|million|billion))?
      | (?!一[^割{_KANJI_DIGITS}十百千万億・])
        [{_KANJI_DIGITS}十百千][{_KANJI_DIGITS}十百千万億・]{{0,15}} (?={_PERCENT}|{_KANJI_UNITS})
      | \b(?i:(?:{"|".join(_WORDS)})(?:-(?:one|{"|".join(list(_WORDS)[:8])}))?)\b )
    (?![\d]|[.:/]\d)
    (?: \ ?(?P<unit>{_PERCENT}|割(?:[\d{_KANJI_DIGITS}]分)?|°C|-?fold\b|{_KANJI_UNITS}|[一-鿿]|[ァ-ヺー]+)
      | \ (?P<noun>[A-Za-z]{{2,}}) | (?P<suffix>[A-Za-z]+) )?""",
    re.VERBOSE,
)
_SAME_UNITS = {
    "パーセント": "%",
    "percent": "%",
    "per cent": "%",
    "名": "人",
    "ヶ月": "か月",
    "°C": "度",
} | dict.fromkeys(("fold", "-fold", "times"), "倍")
_NOT_UNITS = frozenset("and or to in of for with at on by is was were are the vs from than".split())  # noqa: SIM905
_LABEL = re.compile(
    r"(?:\b(?:fig(?:ure)?|table|section|chapter|type|phase|stage|grade|pp?|no)\.?|タイプ|[表図式第]) ?$", re.I
)
_ABOUT = (
    re.compile(
        r"(?:約|およそ|ほぼ|概ね|[~∼≈]|\b(?:about|around|approximately|roughly|nearly|almost|some)) ?$", re.I
    ),
    re.compile(r" ?[一-鿿]{0,2}?(?:程度|ほど|前後|近く|に近い|弱|強|余|[くぐ]らい|台)"),
)
_AT_LEAST = (
    re.compile(r"(?:少なくとも|[>≥]|\b(?:over|more than|at least|above|exceed\w*)) ?$", re.I),
    re.compile(r" ?[一-鿿]{0,2}?(?:以上|超|を[超越]え|を上回)"),
)
_AT_MOST = (
    re.compile(r"(?:[<≤]|\b(?:under|(?:less|fewer) than|at most|up to|below)) ?$", re.I),
    re.compile(r" ?[一-鿿]{0,2}?(?:以下|未満|以内|足らず|を下回|に満たな)"),
)
# "About 40" stands for 36 to 44, and "over 40" for up to 60.
_ROUGHLY = 0.1
_BEYOND = 1.5
_FURTHEST = 100


@dataclass(frozen=True, slots=True)
class Figure:
    span: Span
    """The number, with its unit if that is a share."""
    value: float
    unit: str
    """"%" for every kind of share, and empty for a bare number."""
    low: float
    high: float
    """The values that a writer could have put this way."""
    whole: bool

    @property
    def incidental(self) -> bool:
        """The words "one", "two" and "three" mostly count the items of the writer's own sentence."""
        return self.whole and self.value <= 3 and self.unit not in ("%", "倍")

    def admits(self, value: float) -> bool:
        return self.low <= value <= self.high


def agree(a: Figure, b: Figure) -> bool:
    """Whether one may be the other, rounded. A bare 0.75 may be 75%."""
    if {a.unit, b.unit} == {"%", ""} and min(a.value, b.value) <= 1:
        scale = 100 if a.unit else 0.01
        if a.admits(b.value * scale) or b.admits(a.value / scale):
            return True
    if a.unit and b.unit and (a.unit == "%") != (b.unit == "%"):
        return False
    return a.admits(b.value) or b.admits(a.value)


def comparable(a: Figure, b: Figure) -> bool:
    """Whether they measure the same kind of thing. Whole numbers without a unit could count anything."""
    if a.unit == "%" or a.unit != b.unit:
        return a.unit == b.unit
    # A misreported count is seldom out by more than a digit or two.
    low, high = sorted((a.value, b.value))
    alike = a.whole == b.whole or high <= low * 10
    return bool(a.unit or not (a.whole or b.whole)) and alike and high <= low * _FURTHEST


def find_figures(text: str, within: Span) -> Iterator[Figure]:
    """The quantities in a stretch of folded text. Labels, such as Table 2 and COVID-19, are left out."""
    for match in _FIGURE.finditer(text, *within):
        before = text[max(match.start() - 16, 0) : match.start()]
        if _LABEL.search(before):
            continue
        value, step = _value(match["number"].lower())
        unit = match["unit"] or match["suffix"] or (match["noun"] or "").lower()
        unit = "" if unit in _NOT_UNITS else _SAME_UNITS.get(unit, unit)
        if unit.startswith("割"):
            value, step = (value * 10 + _value(unit[1])[0], 1) if unit[1:] else (value * 10, 10)
            unit = "%"
        # A figure may be cut short as well as rounded.
        low, high = value - step / 2, value + step * 0.99
        if step == 1 and unit != "%" and not value % 10:
            low, high = value * (1 - _ROUGHLY / 2), value * (1 + _ROUGHLY / 2)
        about, at_least, at_most = (
            lead.search(before) or tail.match(text, match.end()) or tail.match(text, match.end("number"))
            for lead, tail in (_ABOUT, _AT_LEAST, _AT_MOST)
        )
        if about:
            low, high = min(low, value * (1 - _ROUGHLY)), max(high, value * (1 + _ROUGHLY))
        low, high = value / _BEYOND if at_most else low, value * _BEYOND if at_least else high
        span = Span(match.start(), match.end() if unit == "%" else match.end("number"))
        yield Figure(span, value, unit, low, high, step >= 1)


def _value(number: str) -> tuple[float, float]:
    """The value, and what its last digit is worth."""
    total = group = digits = 0.0
    step = 1.0
    for part in _PART.findall(number):
        if part in _SMALL:
            group, digits, step = (
                group + (digits or 1) * _SMALL[part],
                0,
                step * (_SMALL[part] if part == "千" else 1),
            )
        elif part in _LARGE:
            total, group, digits, step = total + (group + digits) * _LARGE[part], 0, 0, step * _LARGE[part]
        elif part.isascii() and part.isalpha():
            digits += _WORDS.get(part, 1)
        else:
            plain = part.translate(str.maketrans(_KANJI_DIGITS + "・·", "0123456789..", ", "))
            digits, step = float(plain), math.pow(10, -len(plain.partition(".")[2]))
    return total + group + digits, step
