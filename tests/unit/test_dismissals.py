from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import pytest
from tenkyo import formats
from tenkyo.dismissals import dismiss_finding, dismiss_source, dismiss_template, sift
from tenkyo.dismissals.file import FILE_NAME, read_dismissals
from tenkyo.findings import Citation, Excerpt, Finding, Match
from tenkyo.problems import Refused
from tenkyo.settings import Settings
from tenkyo.spans import Span

FIRST = "研究班は沿岸の十二地点で海水を採取し、微小な樹脂片の濃度を測定した。"
SECOND = "その濃度は河口に近いほど高く、大雨の翌日には平時の三倍に達した。"


@dataclass
class Draft:
    root: Path
    text: str
    name: str = "draft.md"

    @property
    def context(self):
        path = self.root / self.name
        return path, formats.parse(self.text, path.suffix), Settings(self.root)

    def span(self, wording):
        return Span(self.text.index(wording), self.text.index(wording) + len(wording))

    def reuse(self, wording, source="refs/a.txt", closeness="edited"):
        match = Match(self.span(wording), Excerpt(self.root / source, Span(0, 1), "x"), closeness, 0.1)
        return Finding(f"reuse/{closeness}", "warning", match.span, match)

    def citation(self, claim, key="a", verdict="contradicted"):
        citation = Citation(key, self.span(f"[@{key}]"), verdict, self.span(claim))
        return Finding(f"citation/{verdict}", "warning", citation.span, citation=citation)

    def dismissed(self, *findings):
        sifted = sift(findings, *self.context)
        assert not sifted.problems
        assert len(sifted.kept) + len(sifted.dismissed) == len(findings)
        return [finding in sifted.dismissed for finding in findings]


@pytest.fixture
def draft(tmp_path, monkeypatch):
    monkeypatch.setenv("TENKYO_CACHE_DIR", str(tmp_path / "cache"))
    return Draft(tmp_path.resolve(), f"{FIRST}{SECOND}\n")


def test_a_dismissed_finding_is_written_readably_and_once(draft):
    for _ in range(2):
        file = dismiss_finding(draft.reuse(FIRST), *draft.context)
    assert file.read_text(encoding="utf-8").splitlines()[1:] == [
        "version = 1",
        "",
        "[[finding]]",
        'draft = "draft.md"',
        'code = "reuse"',
        'source = "refs/a.txt"',
        f'text = "{FIRST}"',
    ]


def test_it_covers_that_passage_of_that_draft_with_that_source(draft):
    dismiss_finding(draft.reuse(FIRST), *draft.context)
    findings = (
        draft.reuse(FIRST),
        draft.reuse(SECOND),
        draft.reuse(FIRST + SECOND),
        draft.reuse(FIRST, "b.txt"),
    )
    assert draft.dismissed(*findings) == [True, False, False, False]
    assert replace(draft, name="other.md").dismissed(draft.reuse(FIRST)) == [False]


def test_it_survives_moving_wrapping_markup_and_a_shifted_edge(draft):
    dismiss_finding(draft.reuse(FIRST), *draft.context)
    wording = "まず" + FIRST.replace("海水", "**海水**").replace("、", "，\n")
    edited = replace(draft, text=f"# 序論\n\n{SECOND}\n\n{wording}\n")
    assert edited.dismissed(edited.reuse(wording, closeness="paraphrase")) == [True]


def test_a_citation_comes_back_when_its_claim_key_or_verdict_changes(draft):
    claim = "濃度は 1.8 倍に達した"
    draft.text = f"{claim} [@a][@b]。濃度は 18 倍に達した。"
    dismiss_finding(draft.citation(claim), *draft.context)
    assert draft.dismissed(
        draft.citation(claim),
        draft.citation("濃度は 18 倍に達した"),
        draft.citation(claim, key="b"),
        draft.citation(claim, verdict="unsupported"),
    ) == [True, False, False, False]


def test_a_dismissed_source(draft):
    path, _, settings = draft.context
    dismiss_source(draft.root / "refs/[1] a.txt", path, settings)
    findings = draft.reuse(FIRST, "refs/[1] a.txt"), draft.reuse(SECOND, "refs/[1] a.txt"), draft.reuse(FIRST)
    assert draft.dismissed(*findings) == [True, True, False]


def test_template_text_holds_for_every_draft_and_source_but_not_for_what_follows_it(draft):
    dismiss_template(draft.span(FIRST), *draft.context[1:])
    other = replace(draft, name="other.md")
    findings = other.reuse(FIRST, "b.txt"), other.reuse(FIRST[4:]), other.reuse(FIRST + SECOND)
    assert other.dismissed(*findings) == [True, True, False]


def test_an_empty_selection_is_no_template(draft):
    with pytest.raises(Refused):
        dismiss_template(Span(3, 3), *draft.context[1:])
    assert not (draft.root / FILE_NAME).exists()


def test_deleting_an_entry_shows_the_finding_again(draft):
    file = dismiss_finding(draft.reuse(FIRST), *draft.context)
    assert draft.dismissed(draft.reuse(FIRST)) == [True]
    file.write_text("version = 1\n")
    assert draft.dismissed(draft.reuse(FIRST)) == [False]


def test_dismissals_made_at_once_are_all_kept(draft):
    path, _, settings = draft.context
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: dismiss_source(draft.root / f"{n}.txt", path, settings), range(8)))
    assert sorted(each.source for each in read_dismissals(draft.root)) == [f"{n}.txt" for n in range(8)]


@pytest.mark.parametrize(
    "text",
    [
        "<<<<<<< HEAD\nversion = 1\n",
        "version = 2\n",
        '[[source]]\nsource = "refs/a.txt"\n',
        'version = 1\n[source]\nsource = "refs/a.txt"\n',
        'version = 1\n[[source]]\nsorce = "refs/a.txt"\n',
        'version = 1\n[[finding]]\nsource = "refs/a.txt"\n',
        'version = 1\n[[source]]\nsource = "refs/a.txt"\ncode = "Reuse."\n',
        "version = 1\n[[template]]\ntext = 3\n",
    ],
)
def test_a_broken_file_is_reported_and_never_overwritten(draft, text):
    file = draft.root / FILE_NAME
    file.write_text(text)
    sifted = sift([draft.reuse(FIRST)], *draft.context)
    assert (len(sifted.kept), [each.path for each in sifted.problems]) == (1, [file])
    with pytest.raises(Refused):
        dismiss_finding(draft.reuse(FIRST), *draft.context)
    assert file.read_text() == text


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("name", "form"), [("a.md", "<!-- tenkyo: {} -->"), ("a.tex", "% tenkyo: {}"), ("a.typ", "// tenkyo: {}")]
)
@pytest.mark.parametrize(
    ("layout", "expected"),
    [
        ("{ignore}\n{first}\n\n{second}\n", [True, False]),
        ("{first} {ignore}\n\n{second}\n", [True, False]),
        ("前置き。\n{first} {ignore}\n\n{second}\n", [True, False]),
        ("{first}\n\n{ignore}\n\n{second}\n", [False, True]),
        ("{first}\n\n{reuse}\n{second}\n", [False, True]),
        ("{citation}\n{first}\n\n{second}\n", [False, False]),
        ("{off}\n\n{first}\n\n{on}\n\n{second}\n", [True, False]),
        ("{first}\n\n{off}\n\n{second}\n", [False, True]),
        ("{first}\n\n{second}\n\n{source}\n", [True, True]),
        ("{first}\n\n{second}\n\n{ignore}\n", [False, False]),
    ],
)
def test_comments(draft, name, form, layout, expected, line_end):
    words = {"ignore": "ignore", "reuse": "ignore reuse -- my own words", "citation": "ignore citation"}
    words |= {"off": "off", "on": "on", "source": "ignore-source refs/a.txt"}
    text = layout.format(
        first=FIRST, second=SECOND, **{key: form.format(word) for key, word in words.items()}
    )
    draft = replace(draft, name=name, text=text.replace("\n", line_end))
    assert draft.dismissed(draft.reuse(FIRST), draft.reuse(SECOND)) == expected


def test_a_misspelt_comment_is_reported_and_one_in_code_is_not_obeyed(draft):
    draft.text = f"<!-- tenkyo: ignroe -->\n`<!-- tenkyo: off -->`{FIRST}\n"
    sifted = sift([draft.reuse(FIRST)], *draft.context)
    assert (len(sifted.kept), [each.facts for each in sifted.problems]) == (
        1,
        [(("comment", "tenkyo: ignroe"),)],
    )
