"""Whether a sentence reports what a work says, or only mentions the work."""

import math
import re

from tenkyo.citations.query import Query

_MARKER = "\0"
_END = rf"[{_MARKER}\W]*$"
_CUES = {
    # The writer speaks of their own work.
    "own_voice": [
        "本(?:論文|研究|稿|手法|章|節|項|実験|システム|調査|評価)|この(?:調査|実験|評価|[章節])では",
        r"提案手法|今回|ここで|以下[のにで]|[表図式] ?[#\d\ufffc]",
        r"\b(?:[Ww]e|[Oo]ur|[Tt]his (?:paper|work|study|thesis|section))\b",
    ],
    # The work is a tool, a data set or a yardstick.
    "uses": [
        f"(?:用い|利用|使用|使[うっい]|採用|比較|参考|従[うっい]|準拠|対象と)(?!られ|され|してい|てい)[ぁ-ん]*{_END}",
        f"{_MARKER}[^,、]{{0,12}}(?:を(?:用い|利用|使|採用|参考|拡張)|と同様|と同じ|に(?:従|基づ|なら|倣)|と比較)",
        r"\b[Ww]e (?:\w+ )?(?:use|follow|adopt|appl|employ|compare|implement)",
        rf"\b(?:[Ff]ollowing|as (?:described )?in|similar to|based on)\W*(?:\w+\W+){{0,4}}{_MARKER}",
    ],
    # It points the reader to the work, or says that such work exists.
    "points": [
        "詳細[はに]|詳しく|参照(?:され|のこと|して)|譲る|公開され|配布され|利用可能",
        "(?:様々な|さまざまな|多くの)(?:研究|手法|方法)|数多く|盛ん|など[がも](?:ある|存在|挙げ|あげ)",
        # A sentence that ends in a noun is an item of a list, or a caption.
        f"[一-鿿ァ-ヺー]{_MARKER}?[.。]{_MARKER}?$",
        r"\b(?:[Ss]ee|cf|e\.g|for (?:details|an? (?:review|survey|overview))|reviewed|available)\b",
    ],
    # The work is the subject, or the one who is reported.
    "subject": [
        rf"{_MARKER}\W*(?:ら?[はが]|で[はも]|に[はよ]|の[^,、]{{1,8}}(?:では|は|によ))",
        rf"{_MARKER}\W*(?:also )?(?:[a-z]+ed|found)\b|[Aa]ccording to",
    ],
    "reports": [
        "報告|提案し|指摘|主張|示[しさ]|述べて|論じ|明らかに|とされ|としている|分かって|知られ|確認",
        r"\b(?:report|show|found|demonstrat|suggest|argu|conclud|reveal)",
    ],
    # What others did is told in the resultative, and what the writer does in the plain present.
    "resultative": [f"[てで]い[るた]{_END}"],
}
_PATTERNS = {name: re.compile("|".join(patterns)) for name, patterns in _CUES.items()}


def mention_inputs(query: Query) -> dict[str, float]:
    text = f"{query.prose.text[: query.anchor]}{_MARKER}{query.prose.text[query.anchor :]}"
    cues = {name: float(bool(pattern.search(text))) for name, pattern in _PATTERNS.items()}
    return cues | {"size": math.log1p(len(query.terms))}
