import unicodedata
from dataclasses import replace

import pytest
from tenkyo.library.exclusion import exclusion
from tenkyo.library.indexing import open_library
from tenkyo.library.namesakes import made_from
from tenkyo.library.patterns import comparable, compile_patterns
from tenkyo.library.sources import Scope
from tenkyo.settings import Settings


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("TENKYO_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path.resolve() / "project"


def write(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("Herons wait in shallow water.", encoding="utf-8")


def relative(root, paths):
    return sorted(path.relative_to(root).as_posix() for path in paths)


def named_after(draft, *others):
    found = made_from(comparable(f"/p/{draft}"), [comparable(f"/p/{name}") for name in others], anywhere=True)
    return [name for name in others if comparable(f"/p/{name}") in found]


@pytest.mark.parametrize(
    ("draft", "other"),
    [
        ("main.tex", "main.pdf"),
        ("main.tex", "MAIN.PDF"),
        ("main.tex", "build/main.pdf"),
        ("src/main.tex", "out/main.pdf"),
        ("main.tex", "main_old.tex"),
        ("main.tex", "main-diff.tex"),
        ("main.tex", "backup/main_20240131.tex"),
        ("main.md", "main.md.txt"),
        ("main.md", "main.bak.md"),
        ("main.md", "Copy of main.md"),
        ("main.md", "main copy 2.md"),
        ("main.md", "main (Aki's conflicted copy 2024-01-31).md"),
        ("卒論.md", "卒論 - コピー (2).md"),
        ("卒論.md", "卒論のコピー.md"),
        ("卒論_v3.md", "卒論（最終版）.docx"),
        ("draft.md", "references/draft.pdf"),
        ("herons.tex", "references/herons.pdf"),
        ("herons.tex", "references/herons (1).pdf"),
        ("サギの観察ガイド.md", unicodedata.normalize("NFD", "文献/サギの観察ガイド.pdf")),
    ],
)
def test_a_file_made_from_the_draft_is_known_by_its_name(draft, other):
    assert named_after(draft, other) == [other]


@pytest.mark.parametrize(
    ("draft", "other"),
    [
        ("main.tex", "references/main.pdf"),
        ("main.tex", "references/2101.00001/main.tex"),
        ("修士論文.tex", "文献/修士論文.pdf"),
        ("master_thesis.tex", "references/master_thesis.pdf"),
        ("drafts/001.txt", "library/001.txt"),
        ("drafts/a.txt", "library/a.txt"),
        ("aki/課題3.docx", "ren/課題3.docx"),
        ("report1.md", "report2.md"),
        ("report (1).docx", "report (2).docx"),
        ("herons.tex", "herons-of-japan.pdf"),
        ("herons.tex", "herons2019.pdf"),
        ("V14N05-07.tex", "V14N05-08.tex"),
        ("2101.00001.tex", "2101.00002.pdf"),
        ("g.md", "gold.md"),
    ],
)
def test_a_similar_or_generic_name_hides_nothing(draft, other):
    assert named_after(draft, other) == []


def test_a_name_that_a_whole_class_uses_hides_nothing():
    assert named_after("new/herons.md", "2023/aki/herons.md", "2023/ren/herons.pdf") == []
    assert named_after("aki/herons.md", "aki/herons.md", "ren/herons.md") == ["aki/herons.md"]


@pytest.mark.parametrize(
    ("pattern", "name", "expected"),
    [
        ("refs/old/**", "refs/old/a/b.pdf", True),
        ("refs/old/**", "refs/older/b.pdf", False),
        ("refs/old", "refs/old/b.pdf", True),
        ("./refs/old/", "refs/old/b.pdf", True),
        ("refs/old", "refs/old.pdf", False),
        ("refs/my-*.pdf", "refs/My-Paper.PDF", True),
        ("refs/my-*.pdf", "refs/my-x/y.pdf", False),
        ("refs/**/my.pdf", "refs/my.pdf", True),
        ("**/old/*.md", "refs/old/a.md", True),
        ("*.html", "refs/deep/a.html", True),
        ("a.md", "refs/a.md", False),
        ("refs/v[1-3].md", "refs/v2.md", True),
        ("refs/v[!1-3].md", "refs/v2.md", False),
        ("refs/[2020] a (b)+.md", "refs/[2020] a (b)+.md", True),
        ("refs/[9-1].md", "refs/[9-1].md", True),
    ],
)
def test_patterns(root, pattern, name, expected):
    assert bool(compile_patterns(root, [pattern]).match(comparable(root / name))) is expected


def test_folders_above_the_project_match_no_pattern(root):
    assert not compile_patterns(root, ["**/project/**", "proj*"]).match(comparable(root / "refs/a.md"))


def test_what_is_hidden_from_a_draft(root):
    write(root, "main.md", "main_old.md", "parts/bert.md", "refs/bert.md", "refs/old/a.md", "refs/my-1.md")
    write(root, "synonyms.txt", "refs/old/slides.pptx", "refs/slides.pptx", "refs/main.md")
    settings = Settings(root, synonyms=(root / "synonyms.txt",), own=("refs/my-*",), exclude=("refs/old/**",))
    library = open_library(Scope((root,)))
    files = [root / "main.md", root / "parts/bert.md"]
    found = exclusion(library, settings, files)
    assert relative(root, library.sources.keys() - found.hidden) == [
        "refs/bert.md",
        "refs/main.md",
        "refs/my-1.md",
    ]
    assert relative(root, found.namesakes) == ["main_old.md"]
    assert relative(root, found.own) == ["refs/my-1.md"]
    assert relative(root, [each.path for each in found.skipped]) == ["refs/slides.pptx"]
    assert exclusion(library, settings, files) is found
    assert exclusion(library, replace(settings, exclude=(), synonyms=()), []).hidden == frozenset()


def test_an_exported_report_is_no_source(root):
    root.mkdir()
    for name in ("tenkyo-report.html", "page.html"):
        (root / name).write_text("<p>Herons wait in shallow water.</p>")
    found = exclusion(open_library(Scope((root,))), Settings(root), [])
    assert relative(root, found.hidden) == ["tenkyo-report.html"]


def test_links_neither_show_the_draft_to_itself_nor_defeat_a_pattern(root):
    write(root, "main.md", "disk/papers/old/a.md", "disk/papers/b.md", "elsewhere/c.md")
    (root / "refs").symlink_to(root / "disk/papers")
    (root / "refs/alias.md").symlink_to(root / "main.md")
    (root / "refs/more").symlink_to(root / "elsewhere")
    library = open_library(Scope((root / "disk/papers",)))
    found = exclusion(library, Settings(root, exclude=("refs/old/*", "refs/more/c.md")), [root / "main.md"])
    assert [path.name for path in library.sources.keys() - found.hidden] == ["b.md"]
