"""Attribution, and the fixes that must satisfy it. A passage is found by its words."""

import json
from dataclasses import dataclass
from pathlib import Path

import pytest
from tenkyo import formats
from tenkyo.citations.attribution import attribute
from tenkyo.citations.references import find_references, link
from tenkyo.findings import Citation, Conflict, Excerpt, Finding, Match
from tenkyo.fixes import cite, fixes, key_being_typed
from tenkyo.library.indexing import open_library
from tenkyo.library.sources import Scope
from tenkyo.settings import Settings
from tenkyo.spans import Span

JA = "研究班は沿岸の十二地点で海水を採取し、微小な樹脂片の濃度を測定した"
EN = "Gauges along the northern coast recorded a steady rise of the sea over forty winters"
BIB = "@book{sea, file={lib/sea_1.txt}}\r\n@book{other2020, title={Other}}"


@dataclass
class Project:
    root: Path

    def open(self, text, suffix, bibliography):
        if bibliography is not None:
            name = "references.json" if bibliography.startswith("[") else "references.bib"
            (self.root / name).write_bytes(bibliography.encode())
        self.document = formats.parse(text, suffix)
        self.references = find_references(self.root / f"draft{suffix}", self.document, Settings(self.root))
        self.library = open_library(Scope((self.root / "lib",)))
        self.source = self.root / "lib/sea_1.txt"

    def check(self, text, closeness="paraphrase", suffix=".md", bibliography=BIB):
        """The match runs from the first of the source's sentences in the draft to the last."""
        self.open(text, suffix, bibliography)
        words = JA if JA[:8] in text else EN
        end = text.rindex(words[-8:]) + 8
        span = Span(text.index(words[:8]), end + (text[end : end + 1] in ("。", ".")))
        match = Match(span, Excerpt(self.source, Span(0, len(words)), words), closeness, 0.1)
        return attribute(self.document, [match], self.references, link(self.references, self.library))

    def apply(self, fix):
        text = self.document.text
        for edit in reversed(fix.edits):
            before = edit.path.read_bytes().decode() if edit.path else text
            after = before[: edit.span.start] + edit.text + before[edit.span.end :]
            if edit.path:
                edit.path.write_bytes(after.encode())
            else:
                text = after
        return text

    def fixes(self, finding):
        return fixes(finding, self.document, self.references, self.library)


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("TENKYO_CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/sea_1.txt").write_text(
        f"The sea near northern harbours\n\n{JA}。\n\n{EN}.", encoding="utf-8"
    )
    return Project(tmp_path.resolve())


@pytest.mark.parametrize(
    ("text", "closeness", "code"),
    [
        (f"{JA}。", "paraphrase", "paraphrase"),
        (f"{JA}[@other2020]。", "paraphrase", "paraphrase"),
        (f"{JA}[@other2020; @sea]。", "paraphrase", None),
        (f"{EN}. [@sea] Next.", "translation", None),
        (f"{JA}。濃度は高かった[@sea]。", "paraphrase", None),
        (f"{JA}。濃度は高い[@other2020]。沖は低い[@sea]。", "paraphrase", "paraphrase"),
        (f"{JA}。本研究はこれを追う。沖は低い[@sea]。", "paraphrase", "paraphrase"),
        (f"{JA}。\n\n沖は低い[@sea]。", "paraphrase", "paraphrase"),
        (f"文献[@sea]は海を調べた。期間は長い。{JA}。", "paraphrase", None),
        (f"{JA}。[@sea]は別の海を調べた。", "paraphrase", "paraphrase"),
        (f"Seas rise [@sea]. {EN}.", "paraphrase", "paraphrase"),
        (f"Seas rise [@sea]. They add that {EN}.", "paraphrase", None),
        (f"@sea studied tides. We did too. {EN}.", "paraphrase", "paraphrase"),
        (f"結果は次の通りである[@sea]。\n\n- 一つ。\n- {JA}。", "paraphrase", None),
        (f"{JA}[^1]。\n\n[^1]: 測り方は季節ごとに異なるという[@sea]。", "paraphrase", None),
        (f"{JA}[@sea]。", "verbatim", "unquoted"),
        (f"{JA}[@sea]。", "edited", "unquoted"),
        (f"{JA.replace('採取し', '汲み')}[@sea]。", "edited", None),
        (f"「{JA}」という[@sea]。", "verbatim", None),
        (f"“{EN}.” [@sea]", "verbatim", None),
        (f"「{JA}」という。", "verbatim", "uncited-quote"),
        (JA.replace("海水", "「海水」") + "。", "verbatim", "verbatim"),
        (f"> {EN}.", "verbatim", "uncited-quote"),
        (f"As one survey has it [@sea]:\n\n> Before.\n>\n> {EN}.", "verbatim", None),
        (f"> {EN}.\n\n[@sea, p. 3]", "verbatim", None),
    ],
)
def test_attribution(project, text, closeness, code):
    assert [finding.code for finding in project.check(text, closeness)] == ([f"reuse/{code}"] if code else [])


def test_only_the_uncited_part_of_a_passage_is_marked(project):
    text = f"{JA}[@sea]。\n\n{JA}。"
    (finding,) = project.check(text)
    assert finding.span == Span(text.rindex(JA), len(text))


LIST = "\n\n参考文献\n1) 森川 (2002) 『干潟』\n"
ITEMS = "\n\\begin{thebibliography}{9}\n\\bibitem{a} Reed.\n\\end{thebibliography}"
TITLED = "\n\nReferences\n\nMarsh, A., & Reed, B. (2020). The sea near northern harbours. Shore Press."


@pytest.mark.parametrize(
    ("text", "closeness", "suffix", "bibliography", "expected"),
    [
        (f"前。{JA}。後。", "paraphrase", ".md", BIB, f"前。{JA}[@sea]。後。"),
        (f"{JA}。", "verbatim", ".md", BIB, f"「{JA}」[@sea]。"),
        (f"{JA}[@sea]。", "verbatim", ".md", BIB, f"「{JA}」[@sea]。"),
        (f"“{EN}.” Next.", "verbatim", ".md", BIB, f"“{EN}.” [@sea] Next."),
        (f"> {EN}.", "verbatim", ".md", BIB, f"> {EN} [@sea]."),
        (
            f"``{EN}'' \\citep{{other2020}}.",
            "verbatim",
            ".tex",
            BIB,
            f"``{EN}''~\\citep{{sea}} \\citep{{other2020}}.",
        ),
        (
            f"{EN}.\r\n\r\n{EN}.",
            "verbatim",
            ".tex",
            BIB,
            f"``{EN}''~\\cite{{sea}}.\r\n\r\n``{EN}''~\\cite{{sea}}.",
        ),
        (f"{JA}。", "paraphrase", ".typ", BIB, f"{JA}#cite(<sea>)。"),
        (f"{EN}.", "paraphrase", ".md", "@book{a,}", f"{EN} [@sea_1]."),
        (f"{EN}.", "paraphrase", ".md", '[{"id": "a"}\n]\n', f"{EN} [@sea_1]."),
        (f"{EN} [@a].", "paraphrase", ".md", None, f"{EN} [@sea_1] [@a]."),
        (f"{EN}.", "paraphrase", ".md", None, f"{EN} [1].\n\n# References\n\n[1] sea\\_1.txt\n"),
        (
            f"前。\r\n\r\n{JA}",
            "verbatim",
            ".txt",
            None,
            f"前。\r\n\r\n「{JA}」[1]\r\n\r\n参考文献\r\n\r\n[1] sea_1.txt\r\n",
        ),
        (f"干潟1)。{JA}。{LIST}", "paraphrase", ".txt", None, f"干潟1)。{JA}2)。{LIST}2) sea_1.txt\n"),
        (f"{EN}.{TITLED}", "paraphrase", ".md", None, f"{EN} (Marsh et al., 2020).{TITLED}"),
        (
            f"{EN}.{TITLED.replace('sea', 'air')}",
            "paraphrase",
            ".txt",
            None,
            f"{EN} [1].{TITLED.replace('sea', 'air')}\n[1] sea_1.txt",
        ),
        (
            f"{JA}。{ITEMS}",
            "paraphrase",
            ".tex",
            None,
            f"{JA}\\cite{{sea_1}}。" + ITEMS.replace("Reed.", "Reed.\n\\bibitem{sea_1} sea\\_1.txt"),
        ),
        (f"\\begin{{document}}\n{JA}。\n\\end{{document}}", "paraphrase", ".tex", None, None),
    ],
)
def test_a_fix_removes_its_finding(project, text, closeness, suffix, bibliography, expected):
    (finding,) = project.check(text, closeness, suffix, bibliography)
    (fix,) = project.fixes(finding)
    fixed = project.apply(fix)
    assert fixed == (expected or fixed)
    assert project.check(fixed, closeness, suffix, None) == []


def test_edited_wording_is_quoted_where_it_is_exact_or_replaced_by_the_sources_own(project):
    (finding,) = project.check(EN.replace("forty", "forty-odd") + ".", "edited")
    runs, whole = map(project.apply, project.fixes(finding))
    assert runs == "“" + EN.replace("forty", "forty”-odd") + " [@sea]."
    assert whole == f"“{EN}” [@sea]."
    assert project.check(runs, "edited") == project.check(whole, "edited") == []


def test_a_new_entry_has_known_facts_only_and_keeps_the_rest(project):
    project.open("Seas rise.", ".md", "% mine\r\n@book{a,}")
    project.apply(cite(project.source, Span(0, 10), project.document, project.references, project.library))
    written = (project.root / "references.bib").read_bytes()
    assert written == b"% mine\r\n@book{a,}\r\n\r\n@misc{sea_1,\r\n  file = {lib/sea_1.txt},\r\n}\r\n"


def test_a_new_csl_entry_is_valid_json(project):
    project.open("Seas rise.", ".md", "[]")
    project.apply(cite(project.source, Span(0, 10), project.document, project.references, project.library))
    (item,) = json.loads((project.root / "references.json").read_text())
    assert item == {"id": "sea_1", "type": "document", "file": "lib/sea_1.txt"}


TWO = "\n\nReferences\n{}Marsh, A. (2020). Tides.\n{}Reed, B., & Pike, C. (2019). Ice."


@pytest.mark.parametrize(
    ("text", "suffix", "suggested", "expected"),
    [
        ("So [see @other2020, p. 3].", ".md", "sea", "So [see @sea, p. 3]."),
        ("So \\cite[3]{other2020,x}.", ".tex", "sea", "So \\cite[3]{sea,x}."),
        ("So [@othr2020].", ".md", None, "So [@other2020]."),
        ("So [1]." + TWO.format("[1] ", "[2] "), ".txt", "2", "So [2]."),
        ("So (see Marsh, 2020)." + TWO.format("", ""), ".txt", "Reed 2019", "So (see Reed et al., 2019)."),
        ("So Marsh (2020) says." + TWO.format("", ""), ".txt", "Reed 2019", "So Reed et al. (2019) says."),
    ],
)
def test_change_to_the_right_key(project, text, suffix, suggested, expected):
    project.open(text, suffix, BIB)
    marker = project.document.markers[0]
    verdict = "wrong-source" if suggested else "unknown-key"
    citation = Citation(marker.key, marker.span, verdict, suggested_key=suggested)
    (fix,) = project.fixes(Finding(f"citation/{verdict}", "warning", marker.span, citation=citation))
    assert project.apply(fix).partition("\n")[0] == expected


def test_restore_a_figure_as_text(project):
    project.open("It rose 20\\% \\cite{sea}.", ".tex", BIB)
    conflict = Conflict("figure", Span(8, 12), "20%", "35%")
    citation = Citation("sea", project.document.markers[0].span, "contradicted", conflict=conflict)
    (fix,) = project.fixes(Finding("citation/contradicted", "warning", citation.span, citation=citation))
    assert project.apply(fix) == "It rose 35\\% \\cite{sea}."


@pytest.mark.parametrize(
    ("text", "suffix", "key"),
    [
        ("\\citep[3]{a, fu|k}", ".tex", "fuk"),
        ("\\cite{|", ".tex", ""),
        ("\\cite{a} b|", ".tex", None),
        ("研究[@|]", ".md", ""),
        ("me@ex|", ".md", None),
        ("#cite(<ma|>)", ".typ", "ma"),
    ],
)
def test_key_being_typed(text, suffix, key):
    span = key_being_typed(formats.parse(text.replace("|", ""), suffix), text.index("|"))
    assert (span and span.of(text.replace("|", ""))) == key
