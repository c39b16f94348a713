"""Whether a sentence reports what a work says, or only mentions the work."""

import math
import re

from tenkyo.citations.query import Query

_MARKER = "\0"
_END = rf"[{_MARKER}\W]*$"
_CUES = {
    # The writer speaks of their own work.
    "own_voice": r"本(?:論文|研究|稿|手法|章|節|実験|システム|調査)|提案手法|今回|ここで|以下|[表図式] ?[#\d\ufffc]"
    r"|\b(?:[Ww]e|[Oo]ur|[Tt]his (?:paper|work|study|thesis|section))\b",
    # The work is a tool, a data set or a yardstick.
    "uses": rf"(?:用い|利用|使用|使[うっい]|採用|比較|参考|従[うっい]|準拠|基づ[きい]|と同様|と同じ)(?:[ぁ-ん]*{_END})"
    rf"|{_MARKER}[^,、]{{0,12}}(?:を(?:用い|利用|使|採用|参考)|と同様|と同じ|に(?:従|基づ|なら|倣)|と比較)"
    r"|\b(?:[Ww]e (?:\w+ )?(?:use|follow|adopt|appl|employ|compare|implement)|[Ff]ollowing|as (?:described )?in)",
    # It points the reader to the work, or says that such work exists.
    "points": r"詳細|詳しく|参照(?:され|のこと|して)|譲る|公開され|配布され|利用可能|様々な|さまざまな|多くの研究|数多く|盛ん|など(?:が|も)(?:ある|存在|挙げ|あげ)"
    r"|\b(?:[Ss]ee|cf|e\.g|for (?:details|an? (?:review|survey|overview))|such as|reviewed|available)\b",
    # The work is the subject, or the one who is reported.
    "subject": rf"{_MARKER}\W*(?:ら?[はが]|で[はも]|によ(?:れば|ると)|の[^,、]{{1,8}}(?:では|は|によ))"
    rf"|{_MARKER}\W*(?:also )?(?:[a-z]+ed|found)\b|[Aa]ccording to",
    "reports": r"報告|提案し|指摘|主張|示[しさ]|述べて|論じ|明らかに|とされ|としている|分かって|知られ|確認"
    r"|\b(?:report|show|found|demonstrat|suggest|argu|conclud|reveal)",
    # What others did is told in the resultative, and what the writer does in the plain present.
    "resultative": rf"[てで]い[るた]{_END}",
}
_PATTERNS = {name: re.compile(pattern) for name, pattern in _CUES.items()}


def mention_inputs(query: Query) -> dict[str, float]:
    text = f"{query.prose.text[: query.anchor]}{_MARKER}{query.prose.text[query.anchor :]}"
    cues = {name: float(bool(pattern.search(text))) for name, pattern in _PATTERNS.items()}
    return cues | {"size": math.log1p(len(query.terms))}
