import json

import pytest
from tenkyo import formats
from tenkyo.citations.references import find_references, link
from tenkyo.library.indexing import open_library
from tenkyo.library.sources import Scope
from tenkyo.settings import Settings

TITLE = "Tides and currents of the northern coast"
BODY = "\n\nThe gauges recorded a steady rise over forty winters."


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("TENKYO_CACHE_DIR", str(tmp_path / "cache"))
    root = tmp_path.resolve() / "project"

    def write(files):
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text, encoding="utf-8")
        return root

    return write


def references_of(path, within=None, **settings):
    return find_references(path, formats.read(path), Settings(path.parent, **settings), within)


def test_a_chapter_has_its_roots_bibliography_and_its_siblings_items(project):
    root = project({
        "main.tex": "\\begin{document}\\include{parts/one}\\input{parts/list.tex}\\bibliography{Refs}",
        "other.tex": "\\begin{document}\\input{nothing}\\bibliography{other}",
        "parts/one.tex": "\\cite{A,b,c}",
        "parts/list.tex": "\\input{main}\\begin{thebibliography}{9}\\bibitem{b} Reed.\\end{thebibliography}",
        "refs.bib": "@book{a, title={T}}",
    })  # fmt: skip
    draft = root / "parts/one.tex"
    references = references_of(draft)
    assert (set(references.entries), references.complete) == ({"a", "b"}, True)
    assert [marker.key for marker in references.cited(formats.read(draft))] == ["a", "b", "c"]
    assert references.chapters[0] == root / "main.tex"
    assert references.chapters[2:] == (root / "parts/list.tex",)
    assert references.entries["b"].path == root / "parts/list.tex"
    assert {path.name.lower() for path in references.watched} == {"main.tex", "list.tex", "refs.bib"}


def test_quarto_and_typst_projects(project):
    root = project({
        "_quarto.yml": "bibliography: data/r.bib\nbook:\n  chapters: [a.qmd, {part: P, chapters: [b.qmd]}]",
        "a.qmd": "[@a] @somebody", "b.qmd": "", "data/r.bib": "@book{a,}",
        "main.typ": '#include "one.typ"\n#bibliography("data/r.bib")', "one.typ": "@a @label",
    })  # fmt: skip
    for draft, chapter in (("a.qmd", "b.qmd"), ("one.typ", "main.typ")):
        references = references_of(root / draft)
        assert [marker.key for marker in references.cited(formats.read(root / draft))] == ["a"]
        assert list(references.entries) == ["a"]
        assert set(references.chapters) == {root / draft, root / chapter}


def test_a_missing_bibliography_is_reported_once_and_noticed_when_it_comes(project):
    root = project({"a.md": "---\nbibliography: r.bib\n---\n[@a] [@b]", "b.md": "[@a] [@b]"})
    for draft in ("a.md", "b.md"):
        references = references_of(root / draft)
        assert (references.complete, len(references.problems)) == (False, 1)
    project({"r.bib": "@book{a,}"})
    for draft in ("a.md", "b.md"):
        references = references_of(root / draft)
        assert (references.complete, references.problems, list(references.entries)) == (True, (), ["a"])


def test_another_drafts_bibliography_makes_no_key_unknown(project):
    root = project({"a.md": "[@x; @y; @z]", "other.bib": "@book{a,}"})
    assert not references_of(root / "a.md").complete


def test_paths_can_be_confined(project):
    root = project({
        "in/a.tex": "\\input{../out}\\bibliography{r,../out}",
        "in/r.bib": "@book{a, file={../out.txt}}\n@book{b, file={b.txt}}",
        "in/b.txt": "", "out.txt": "", "out.tex": "", "out.bib": "@book{out,}",
    })  # fmt: skip
    free, confined = references_of(root / "in/a.tex"), references_of(root / "in/a.tex", root / "in")
    assert (set(free.entries), free.files) == ({"a", "b", "out"}, {root / "out.txt", root / "in/b.txt"})
    assert (set(confined.entries), confined.files) == ({"a", "b"}, {root / "in/b.txt"})
    assert confined.chapters == (root / "in/a.tex",)


def test_an_attachment_that_comes_later_is_found(project):
    root = project({"a.md": "[@a]", "r.bib": "@book{a, file={texts/a.html;texts/a.txt}}"})
    assert not references_of(root / "a.md").files
    project({"texts/a.html": "", "texts/a.txt": ""})
    assert references_of(root / "a.md").files == {root / "texts/a.txt"}


def links_of(root, draft="a.md"):
    return link(references_of(root / draft), open_library(Scope((root / "lib",))))


@pytest.mark.parametrize(
    ("fields", "files", "expected"),
    [
        ("file={lib/x.txt}", {"x.txt": BODY}, "x.txt"),
        (
            r"file={PDF:C\:\\Zotero\\storage\\AB12\\x.txt:text/plain}",
            {"AB12/x.txt": BODY, "CD34/x.txt": BODY},
            "AB12/x.txt",
        ),
        ("file={/elsewhere/EF56/x.txt}", {"AB12/x.txt": BODY}, None),
        ("", {"Marsh_2020.txt": BODY}, "Marsh_2020.txt"),
        ("", {"one/marsh2020.txt": BODY, "two/marsh2020.txt": "A different text about sand."}, None),
        ("doi={10.1234/AB}", {"x.txt": "https://doi.org/10.1234/ab." + BODY}, "x.txt"),
        (
            f"title={{{TITLE}}}",
            {"x.txt": "Shore Review 4\nTIDES AND CURRENTS OF\nTHE NORTHERN COAST*" + BODY},
            "x.txt",
        ),
        (f"title={{{TITLE}}}", {"x.md": f"---\ntitle: {TITLE}\n---" + BODY}, "x.md"),
        (
            f"title={{{TITLE}}}",
            {"x.txt": f"{TITLE} revisited" + BODY, "y.txt": f"We read {TITLE}." + BODY},
            None,
        ),
        (f"title={{{TITLE}}}, doi={{10.1234/a}}", {"x.txt": f"{TITLE}\ndoi:10.1234/b" + BODY}, None),
        (
            f"title={{{TITLE}}}, author={{Marsh, Ann}}",
            {"x.txt": f"{TITLE}\nBo Reed\n" + "Sand drifts. " * 9, "y.txt": f"{TITLE}\nAnn Marsh" + BODY},
            "y.txt",
        ),
        ("title={Introduction}", {"x.txt": "A paper\n\nIntroduction" + BODY}, None),
    ],
)
def test_linking(project, fields, files, expected):
    root = project(
        {"a.md": "", "r.bib": f"@book{{marsh2020, {fields}}}"} | {f"lib/{n}": t for n, t in files.items()}
    )
    links = links_of(root)
    assert links.source("marsh2020") == (expected and root / "lib" / expected)
    assert [name for name in files if links.keys(root / "lib" / name)] == ([expected] if expected else [])


def test_two_versions_of_a_work_share_a_title(project):
    items = [{"id": key, "title": TITLE, "issued": {"raw": key[1:]}} for key in ("v2019", "v2020")]
    root = project({"a.md": "", "references.json": json.dumps(items), "lib/x.txt": f"{TITLE}\n2020" + BODY})
    assert links_of(root).keys(root / "lib/x.txt") == ("v2020",)


def test_a_typed_list_links_by_title_or_file_name_and_never_by_number(project):
    root = project({
        "a.txt": f"Text [1].\n\nReferences\n[1] Marsh, A. (2020). {TITLE}, Shore Review.\n"
        "[2] Reed (2019). my notes.txt",
        "lib/x.txt": TITLE + BODY, "lib/my notes.txt": BODY, "lib/1.txt": BODY,
    })  # fmt: skip
    links = links_of(root, "a.txt")
    assert (links.source("1").name, links.source("2").name) == ("x.txt", "my notes.txt")


@pytest.mark.parametrize(
    ("text", "reported"),
    [
        ("潮は満ちる[1]。", True),
        ("Tides rise (Marsh et al., 2020).", True),
        ("Tides rise (Reed 14).\n\nWorks Cited\nMarsh, Ann. Tides. Shore Press, 2020.", True),
        ("Tides rise (Marsh 14).\n\nWorks Cited\nMarsh, Ann. Tides. Shore Press, 2020.", False),
        ("Take x[1] from [0, 1] in Tokyo (2020).", False),
    ],
)
def test_citations_that_could_not_be_read_are_reported(project, text, reported):
    problems = references_of(project({"a.txt": text}) / "a.txt").problems
    assert ["reference list" in each.reason for each in problems] == [True] * reported


def test_a_root_knows_its_chapters_and_reports_a_lost_one(project):
    root = project({
        "main.tex": "\\input{glyphtounicode}\\begin{document}\\input{one}\\input{lost}\\input{plot.pgf}",
        "one.tex": "Tides.",
    })  # fmt: skip
    references = references_of(root / "main.tex")
    assert references.included == (root / "one.tex",)
    assert [each.path for each in references.problems] == [root / "lost.tex"]
    assert references_of(root / "one.tex").included == ()


def test_one_line_of_a_longer_title_is_not_another_works_title(project):
    root = project({
        "lib/a.tex": f"\\title{{New evidence on\\\\\n{TITLE}\n}}\\begin{{document}}{BODY}",
        "refs.bib": f"@book{{marsh, author={{Marsh, A.}}, title={{{TITLE}}}}}",
        "draft.md": "[@marsh]",
    })  # fmt: skip
    assert (
        link(references_of(root / "draft.md"), open_library(Scope((root / "lib",)))).source("marsh") is None
    )


def test_a_file_that_zotero_renamed_is_linked_unless_two_titles_start_so(project):
    items = [
        {"id": key, "title": title, "issued": {"date-parts": [[year]]}}
        for key, title, year in [("a", TITLE, 2020), ("b", f"{TITLE} I", 2021), ("c", f"{TITLE} II", 2021)]
    ]
    names = [f"lib/K{year}/Marsh - {year} - {TITLE[:30]}.txt" for year in (2020, 2021)]
    root = project({"references.json": json.dumps(items), "draft.md": "[@a]", **dict.fromkeys(names, BODY)})
    links = link(references_of(root / "draft.md"), open_library(Scope((root / "lib",))))
    assert [links.keys(root / name) for name in names] == [("a",), ()]
    assert [links.source(key) for key in "abc"] == [root / names[0], None, None]
