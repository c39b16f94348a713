"""Every message in the source has its Japanese translation. A failure prints the entries to add."""

import ast
from collections import Counter
from pathlib import Path
from string import Formatter
from typing import get_args

import jinja2
import polib
import pytest
import tenkyo
from tenkyo import wording
from tenkyo.findings import Change, Citation, Conflict, Excerpt, Finding, Match, Verdict
from tenkyo.problems import problem
from tenkyo.spans import Span
from tenkyo.wording import labels, messages

PACKAGE = Path(tenkyo.__file__).parent
TEMPLATE_ARGUMENTS = {"tr": [0], "tr_count": [0, 1], "problem": [1]}
ENTRIES = [entry for file in sorted((PACKAGE / "wording/ja").glob("*.po")) for entry in polib.pofile(file)]


def calls():
    """The file and the templates of each call. A template that is not a literal is None."""
    for file in sorted(PACKAGE.rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            name = getattr(node.func, "id", None) if isinstance(node, ast.Call) else None
            if name in TEMPLATE_ARGUMENTS:
                arguments = [node.args[at] for at in TEMPLATE_ARGUMENTS[name]]
                yield (
                    file,
                    tuple(each.value if isinstance(each, ast.Constant) else None for each in arguments),
                )
    for file in sorted(PACKAGE.rglob("*.html")):
        for node in jinja2.Environment().parse(file.read_text("utf-8")).find_all(jinja2.nodes.Call):
            if (name := getattr(node.node, "name", None)) in TEMPLATE_ARGUMENTS:
                yield file, tuple(node.args[at].value for at in TEMPLATE_ARGUMENTS[name])


CALLS = list(calls())
USED = dict.fromkeys(templates for _, templates in CALLS if None not in templates)


def fields(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name is not None}


@pytest.fixture(autouse=True)
def english_afterwards():
    yield
    wording.use_language("en")


def test_templates_are_literals():
    assert {file.name for file, templates in CALLS if None in templates} <= {"messages.py"}


def test_every_template_is_translated():
    missing = [
        polib.POEntry(msgid=one, **({"msgid_plural": many[0], "msgstr_plural": {0: ""}} if many else {}))
        for one, *many in USED
        if one not in wording.catalogue("ja")
    ]
    if missing:
        pytest.fail("Add to wording/ja/:\n\n" + "\n".join(map(str, missing)), pytrace=False)


def test_translations_have_the_same_fields():
    assert [key for key, text in wording.catalogue("ja").items() if fields(key) != fields(text)] == []


def test_no_entry_is_unused():
    used = {templates[0] for templates in USED}
    assert [entry.msgid for entry in ENTRIES if entry.msgid not in used and entry.comment != "strerror"] == []


def test_no_template_has_two_entries():
    assert [key for key, count in Counter(entry.msgid for entry in ENTRIES).items() if count > 1] == []


@pytest.mark.parametrize(
    ("locale", "language"),
    [
        ("ja", "ja"),
        ("ja-JP", "ja"),
        ("ja_JP.UTF-8", "ja"),
        ("Japanese_Japan.932", "ja"),
        ("jam", "en"),
        ("fr", "en"),
    ],
)
def test_locale_chooses_the_language(locale, language):
    wording.use_language(locale)
    assert wording.language() == language


def test_environment_chooses_when_no_locale_is_given(monkeypatch):
    for name in ("TENKYO_LANGUAGE", "LANGUAGE", "LC_ALL", "LC_MESSAGES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LANG", "ja_JP.UTF-8")
    wording.use_language(None)
    assert wording.language() == "ja"
    monkeypatch.setenv("TENKYO_LANGUAGE", "en")
    wording.use_language(None)
    assert wording.language() == "en"


def test_counts_have_two_english_forms_and_one_japanese():
    def counted(count):
        return wording.tr_count("{count} finding", "{count} findings", count)

    wording.use_language("en")
    assert [counted(1), counted(1200)] == ["1 finding", "1,200 findings"]
    wording.use_language("ja")
    assert counted(2) == "指摘 2 件"


def test_a_problems_facts_stay_text_and_common_causes_are_translated():
    wording.use_language("ja")
    unread = problem(Path("a.pdf"), "could not be read: {cause}", cause="Permission denied")
    assert messages.problem_message(unread) == "a.pdf: 読み込めませんでした（アクセスが許可されていません）"
    assert "{0.__class__}" in messages.problem_reason(problem(None, unread.reason, cause="{0.__class__}"))


@pytest.mark.parametrize("language", ["en", "ja"])
def test_each_code_verdict_and_change_has_its_own_words(language):
    wording.use_language(language)
    span = Span(0, 1)
    match = Match(span, Excerpt(Path("refs/a.pdf"), span, "x", page=7), "edited", 0.5)
    reuse = [Finding(code, "warning", span, match) for code in labels.CODES if code.startswith("reuse")]
    said = {messages.finding_message(finding) for finding in reuse}
    assert len(said) == len(reuse) and all("a.pdf" in text and "7" in text for text in said)
    assert len({labels.code_label(code) for code in labels.CODES}) == len(labels.CODES) == 12
    assert len({labels.change_label(change) for change in get_args(Change)}) == 12
    assert all("k1" in messages.citation_message(Citation("k1", span, each)) for each in get_args(Verdict))
    figure = Citation("k1", span, "contradicted", conflict=Conflict("figure", span, "28%", "18%"))
    assert "28%" in messages.citation_message(figure) and "18%" in messages.citation_message(figure)


@pytest.mark.parametrize("page", ["findings.md", "findings.ja.md"])
def test_each_code_has_a_heading_to_link_to(page):
    lines = (Path(__file__).parents[2] / "docs" / page).read_text("utf-8").splitlines()
    assert [code for code in labels.CODES if f"## {code}" not in lines] == []
