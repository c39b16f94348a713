import json
from pathlib import Path

import pytest
from tenkyo.formats import bibliographies
from tenkyo.formats.bibtex import readings
from tenkyo.problems import Refused

BIB = r"""% Encoding: UTF-8
@string{sea = "Sea"}
@Article{marsh2020,
  Author = {M{\"u}ller, Ann　and 森川　海斗 and others},
  % note = {left, out},
  % a remark
  TITLE = {{Tides} of the \emph{North}: 50\% more},
  date = {2020-04-01}, % checked
　doi = {https://doi.org/10.1234/AB\_c},
  ids = {old},
}
@book{twice, title = sea, title = sea}
@book{broken, title = {Open
@book{last, year = 1999}
@book{last, year = 2000}
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_bibtex(ending):
    text = BIB.replace("\n", ending)
    entries, problems = bibliographies.parse(Path("r.BIB"), text)
    assert [entry.key for entry in entries] == ["marsh2020", "twice", "broken", "last"]
    first = entries[0]
    assert first.title == "Tides of the North: 50% more"
    assert first.authors == ("Müller, Ann", "森川 海斗")
    assert (first.year, first.doi, first.aliases) == ("2020", "10.1234/ab_c", ("old",))
    assert entries[3].span.of(text) == "@book{last, year = 1999}"
    assert [dict(problem.facts)["line"] for problem in problems] == ["13", "15"]


@pytest.mark.parametrize(
    ("field", "path"),
    [
        ("papers/a b.pdf", "papers/a b.pdf"),
        ("a.html;b.pdf", "b.pdf"),
        (":papers/a.pdf:PDF", "papers/a.pdf"),
        ("Snapshot:s/a.html:text/html;Full Text:s/a.pdf:application/pdf", "s/a.pdf"),
        (r"PDF:C\:\\Users\\me\\a.pdf:application/pdf", "C:/Users/me/a.pdf"),
        (r"C:\Users\me\_a.pdf", "C:/Users/me/_a.pdf"),
        (r":C$\backslash$:/me/a{\_}b.pdf:pdf", "C:/me/a_b.pdf"),
        (":home/me/a.pdf:pdf", "/home/me/a.pdf"),
        ("file:///C:/me/a%20b.pdf", "C:/me/a b.pdf"),
        (r"one\; two.pdf", "one; two.pdf"),
    ],
)
def test_file_field_dialects(field, path):
    assert path in readings(field)


def test_csl_json_as_zotero_exports_it():
    item = {
        "id": "http://zotero.org/users/1/items/AB",
        "citation-key": "marsh2020",
        "title": "<i>Tides</i>",
        "author": [{"family": "Marsh", "given": "Ann"}, {"literal": "海洋局"}],
        "issued": {"date-parts": [[2020, 4]]},
        "DOI": "10.1234/X",
    }
    (entry,), problems = bibliographies.parse(Path("r.json"), json.dumps([item, {"title": "No id"}]))
    assert (entry.key, entry.title, entry.year, entry.doi) == ("marsh2020", "Tides", "2020", "10.1234/x")
    assert entry.authors == ("Marsh, Ann", "海洋局")
    assert len(problems) == 1


def test_hayagriva():
    text = "marsh:\n  title: Tides\n  author: Marsh, Ann\n  date: 2020-04\n"
    (entry,), _ = bibliographies.parse(Path("r.yml"), text)
    assert (entry.key, entry.title, entry.authors, entry.year) == ("marsh", "Tides", ("Marsh, Ann",), "2020")


@pytest.mark.parametrize(
    ("name", "text"), [("r.json", "[{"), ("r.json", "[" * 100_000), ("r.yml", "a: ["), ("r.ris", "TY")]
)
def test_an_unreadable_bibliography_is_refused_by_name(name, text):
    with pytest.raises(Refused) as refusal:
        bibliographies.parse(Path(name), text)
    assert refusal.value.problem.path == Path(name)
