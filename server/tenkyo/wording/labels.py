"""Short names for codes, verdicts and kinds of change."""

import re
from typing import Literal, get_args

from tenkyo.findings import Change, Closeness, Verdict
from tenkyo.wording import tr

CODES = (
    *(f"reuse/{kind}" for kind in (*get_args(Closeness), "unquoted", "uncited-quote", "own")),
    *(f"citation/{verdict}" for verdict in get_args(Verdict)[get_args(Verdict).index("unsupported") :]),
)


def code_label(code: str) -> str:
    """A finding's title."""
    return _titles()[code.partition("/")[2]]


def closeness_label(closeness: Closeness) -> str:
    return _titles()[closeness]


def verdict_label(verdict: Verdict) -> str:
    return _titles()[verdict]


def _titles() -> dict[str, str]:
    return {
        "verbatim": tr("Same wording"),
        "edited": tr("Lightly edited"),
        "paraphrase": tr("Close paraphrase"),
        "translation": tr("Close to a translation"),
        "unquoted": tr("Cited, but not marked as a quotation"),
        "uncited-quote": tr("Quoted, but not cited"),
        "own": tr("Your earlier work"),
        "supported": tr("Supported"),
        "mention": tr("Mention only"),
        "unclear": tr("Unclear"),
        "no-text": tr("Text not in the library"),
        "unsupported": tr("No support found"),
        "wrong-source": tr("Another source fits better"),
        "contradicted": tr("Differs from the source"),
        "misquoted": tr("Quotation differs"),
        "unknown-key": tr("Not in the bibliography"),
    }


def change_label(change: Change) -> str:
    return {
        "words": tr("words added or removed"),
        "synonyms": tr("synonyms"),
        "script": tr("kanji and kana"),
        "suru": tr("suru verbs and nouns"),
        "brackets": tr("brackets"),
        "commas": tr("commas"),
        "inversion": tr("inversion"),
        "particles": tr("particles"),
        "quotes": tr("quotation marks"),
        "voice": tr("active and passive"),
        "order": tr("word order"),
        "sentences": tr("sentences split or joined"),
    }[change]


def key_label(key: str) -> str:
    """A key as its writer knows it. A typed list or a footnote has no keys, so they were made up."""
    if key.startswith("^") and key[1:].isdigit():
        return tr("the work in note {number}", number=key[1:])
    key = re.sub(r"#\d+$", "", key) or key
    return f"[{key}]" if key.isdigit() else key


def distance_label(distance: float) -> str:
    return tr("Distance {distance} (0 is the same words, 2 is none in common)", distance=f"{distance:.2f}")


def meaning_label(stage: Literal["downloading", "embedding"]) -> str:
    return tr("Downloading a model (MB)") if stage == "downloading" else tr("Reading sources for meaning")


def listed(items: list[str]) -> str:
    return tr(", ").join(items)
