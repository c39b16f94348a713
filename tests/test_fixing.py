"""Each quick-fix, through the real engine: it removes its finding and brings no other."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from tenkyo import formats
from tenkyo.engine import check, open_draft
from tenkyo.fixes import fixes
from tenkyo.library.indexing import open_library
from tenkyo.settings import Settings

EXAMPLES = Path(__file__).parents[1] / "examples"


@dataclass(frozen=True)
class Work:
    key: str
    author: str
    year: int
    title: str


WORKS = {
    "en": [
        Work("trees2024", "Marsh", 2024, "Street Trees and Summer Heat"),
        Work("roofs2023", "Okafor", 2023, "A Trial of White Roofs"),
        Work("rooms2022", "Lindqvist", 2022, "Libraries as Cool Rooms"),
    ],
    "ja": [
        Work("curtain2024", "青木", 2024, "緑のカーテンによる教室の暑さ対策"),
        Work("uchimizu2023", "馬場", 2023, "商店街での打ち水の記録"),
        Work("shibafu2022", "千葉", 2022, "校庭の芝生化と維持管理"),
    ],
}
SOUND = {
    "en": "White roofs were tried on a few houses<2>.\n\nCool rooms have been studied too<3>.",
    "ja": "打ち水については記録がある<2>。\n\n芝生についての調査もある<3>。",
}


def sentences(name, first):
    """Two sentences of an example's source, without the last stop."""
    text = (EXAMPLES / "references" / name).read_text(encoding="utf-8")
    return re.search(rf"{first}[^.。]*[.。][^.。]*", text)[0]


TREES, CURTAIN = sentences("street-trees.md", "A tree"), sentences("緑のカーテン.md", "植物の葉")
# A fault, with <n> where the nth work is cited.
FAULTS = {
    "en": {
        "reworded": "A tree does more than just block the sun, since its leaves release water drawn up from "
        "the roots and carry heat away as it evaporates. A canvas awning gets hot and radiates warmth onto "
        "the people beneath it, while a living canopy stays close to the temperature of the air.",
        "copied": f"{TREES}.",
        "led-in": f"Surely {TREES}.",
        "unquoted": f"{TREES}<1>.",
        "uncited-quote": f"As one report says, “{TREES}”.",
        "misquoted": f"As one report says, “{TREES.replace('canvas', 'plastic')}”<1>.",
        "figure": "Their shade also cut the electricity that households needed for cooling by 28%<1>.",
        "key": "A free minibus to the libraries doubled the number of visits "
        "from older people living alone<2>.",
    },
    "ja": {
        "reworded": "植物の葉は日光を遮るだけではなく、根から吸い上げた水分を蒸発させて周りの熱を奪う。"
        "すだれは日差しを受けると自らも熱くなり室内へ熱を放射するが、葉の表面は気温とほぼ同じ温度に保たれる。",
        "copied": f"{CURTAIN}。",
        "led-in": f"私見では、{CURTAIN}。",
        "unquoted": f"{CURTAIN}<1>。",
        "uncited-quote": f"ある報告には「{CURTAIN}」とある。",
        "misquoted": f"ある報告には「{CURTAIN.replace('すだれ', '雨戸')}」とある<1>。",
        "figure": "冷房の消費電力も、夏の三か月間で28%減少したという<1>。",
        "key": "芝生にした学校では、転んですり傷を作り保健室に来る児童が半分に減った<2>。",
    },
}


def reference(work):
    return f"{work.author} ({work.year}). {work.title}. Sample Series."


LATEX = "\\documentclass{article}\n\\begin{document}\nBODY\n\nLIST\n\\end{document}\n"
# The suffix, the page, a citation, and an item of the draft's own list.
STYLES = {
    "pandoc": (".md", "---\nbibliography: refs.bib\n---\n\nBODY\n", "[@{key}]", ""),
    "pandoc-note": (".md", "BODY\n", "^[See @{key}.]", ""),
    "markdown-note": (".md", "BODY\n\nLIST\n", "[^{n}]", "[^{n}]: {text}"),
    "markdown-inline-note": (".md", "BODY\n", "^[{text}]", ""),
    "markdown-number": (".md", "BODY\n\n# References\n\nLIST\n", "[{n}]", "{n}. {text}"),
    "bibtex": (".tex", LATEX.replace("LIST", "\\bibliography{refs}"), "\\citep[p.~3]{{{key}}}", ""),
    "latex-note": (
        ".tex",
        LATEX.replace("LIST", "\\bibliography{refs}"),
        "\\footnote{{\\cite{{{key}}}}}",
        "",
    ),
    "latex-typed-note": (".tex", LATEX.replace("LIST", ""), "\\footnote{{{text}}}", ""),
    "bibitem": (
        ".tex",
        LATEX.replace("LIST", "\\begin{thebibliography}{9}\nLIST\n\\end{thebibliography}"),
        "\\cite{{{key}}}",
        "\\bibitem{{{key}}} {text}",
    ),
    "typst": (".typ", 'BODY\n\n#bibliography("refs.bib")\n', " @{key}", ""),
    "typst-note": (".typ", 'BODY\n\n#bibliography("refs.bib")\n', "#footnote[@{key}]", ""),
    "number": (".txt", "BODY\n\nReferences\nLIST\n", "[{n}]", "[{n}] {text}"),
    "closed-number": (".txt", "BODY\n\n参考文献\nLIST\n", "{n})", "{n}) {text}"),
    "author-year": (".txt", "BODY\n\nReferences\nLIST\n", " ({author}, {year})", "{text}"),
    "author-page": (
        ".txt",
        "BODY\n\nWorks Cited\nLIST\n",
        " ({author} 14)",
        "{author}. {title}. Press, {year}.",
    ),
    "endnote": (".txt", "BODY\n\n注\nLIST\n", "（注{n}）", "（注{n}） {text}"),
}


def write_draft(folder, style, language, fault, unlisted):
    suffix, page, citation, item = STYLES[style]
    works = {n: w for n, w in enumerate(WORKS[language], 1) if n != unlisted}
    facts = {n: vars(w) | {"n": list(works).index(n) + 1, "text": reference(w)} for n, w in works.items()}
    sound = SOUND[language].replace(f"<{unlisted}>", "")
    body = f"{sound}\n\n{FAULTS[language][fault]}"
    body = re.sub(r"<(\d)>", lambda n: citation.format(**facts[int(n[1])]), body)
    if suffix == ".tex":
        body = body.replace("%", "\\%").replace("“", "``").replace("”", "''")
    text = page.replace("BODY", body).replace("LIST", "\n".join(item.format(**f) for f in facts.values()))
    (folder / f"draft{suffix}").write_bytes(text.replace("\n", "\r\n").encode())
    if "{key}" in citation and not item:
        entries = (f"@misc{{{w.key}, title = {{{w.title}}}}}\r\n" for w in works.values())
        (folder / "refs.bib").write_bytes("".join(entries).encode())
    return folder / f"draft{suffix}"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """One folder and one index for all the cases."""
    folder = tmp_path_factory.mktemp("fixing").resolve()
    shutil.copytree(EXAMPLES / "references", folder / "references")
    return folder


def checked(path, library):
    draft = open_draft(path, formats.read(path), Settings(path.parent, (library / "references",)))
    snapshot = open_library(draft.scope)
    return draft, snapshot, check(draft, snapshot)


def apply(fix, draft):
    for edit in reversed(fix.edits):
        path = edit.path or draft
        text = path.read_bytes().decode()
        path.write_bytes((text[: edit.span.start] + edit.text + text[edit.span.end :]).encode())


# A fault, and the number of a work that has no entry.
CASES = [(fault, 0) for fault in FAULTS["en"]] + [("copied", 1), ("key", 3)]


@pytest.mark.parametrize("language", FAULTS)
@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(("fault", "unlisted"), CASES)
def test_a_fix_leaves_a_clean_draft(tmp_path, library, monkeypatch, style, language, fault, unlisted):
    monkeypatch.setenv("TENKYO_CACHE_DIR", str(library / "cache"))
    path = write_draft(tmp_path.resolve(), style, language, fault, unlisted)
    draft, snapshot, report = checked(path, library)
    assert len(report.findings) == 1, [f.code for f in report.findings]
    offered = fixes(report.findings[0], draft.document, draft.references, snapshot)
    assert offered
    for fix in offered:
        write_draft(path.parent, style, language, fault, unlisted)
        apply(fix, path)
        after = checked(path, library)[2]
        text = path.read_bytes().decode()
        assert [f.code for f in after.findings] == [], text
        assert not after.unchecked
        assert "no-text" not in [citation.verdict for citation in after.citations]
        assert "\n" not in text.replace("\r\n", "")


@pytest.mark.parametrize(
    ("files", "offered"),
    [
        ({"a.tex": "TEXT", "main.tex": STYLES["bibitem"][1].replace("BODY", "\\input{a}")}, 1),
        ({"a.typ": 'TEXT\n#bibliography("a.yml")', "a.yml": "other:\n  title: Other\n"}, 0),
        ({"a.md": f"Heat[^1]. Roofs[^2].\n\n[^1]: TEXT\n[^2]: {reference(WORKS['en'][1])}"}, 0),
    ],
)
def test_an_entry_goes_where_it_can_be_read_or_no_fix_is_offered(tmp_path, library, files, offered):
    for name, text in files.items():
        text = text.replace("TEXT", f"{TREES}.").replace("LIST", "\\bibitem{other} Reed. Other.")
        (tmp_path / name).write_bytes(text.encode())
    path = tmp_path.resolve() / next(iter(files))
    draft, snapshot, report = checked(path, library)
    found = fixes(report.findings[0], draft.document, draft.references, snapshot)
    assert len(found) == offered
    for fix in found:
        apply(fix, path)
        assert [citation.verdict for citation in checked(path, library)[2].citations] == ["supported"]
