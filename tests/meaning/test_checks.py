import pytest
from meaning.samples import DRAFT, OWN, SAME_SUBJECT, TRANSLATED
from tenkyo import engine, formats
from tenkyo.library.indexing import open_library
from tenkyo.library.sources import Scope
from tenkyo.report.marking import draft_runs, source_runs
from tenkyo.settings import find_settings
from tenkyo.wording.messages import match_facts


@pytest.fixture
def check(project):
    library = open_library(Scope((project / "references",)))

    def check(text, models=None, memo=None):
        draft = engine.open_draft(project / "new.md", formats.parse(text, ".md"), find_settings(project))
        return engine.check(draft, library, memo, models=models)

    return check


def test_a_translation_is_found_with_its_sentences_paired(check, models, project):
    assert check(DRAFT).findings == ()
    (finding,) = check(DRAFT, models).findings
    match, source = finding.match, (project / "references/white-roofs.md").read_text(encoding="utf-8")
    assert (finding.code, finding.span.of(DRAFT)) == ("reuse/translation", "".join(TRANSLATED))
    assert [(ours.of(DRAFT), theirs.of(source)[:8]) for ours, theirs in match.pairs] == list(
        zip(TRANSLATED, ["The bene", "Puddles ", "Owners s"], strict=True)
    )
    for runs in (draft_runs(formats.parse(DRAFT, ".md"), match), source_runs(match)):
        assert [run for run in runs if run[1]] == [(f"⟨{n}⟩", "paired") for n in (1, 2, 3)]
    assert "same number" in match_facts(match)[0]


def test_a_cited_translation_is_good_writing(check, models):
    report = check(f"{OWN}\n\n{''.join(TRANSLATED)[:-1]}[@roofs2023]。\n", models)
    assert (report.findings, [match.closeness for match in report.matches]) == ((), ["translation"])


def test_the_examples_keep_their_findings(check, models, project):
    for name in ("draft-ja.md", "draft-en.md"):
        text = (project / name).read_text(encoding="utf-8")
        refined, plain = ([(f.code, f.span) for f in check(text, each).findings] for each in (models, None))
        assert refined == plain


def test_a_check_by_words_keeps_what_was_refined_elsewhere(check, models):
    memo = engine.Memo()
    check(DRAFT, models, memo.refining())
    edited = f"新しい段落を書き足した。\n\n{DRAFT}"
    assert check(edited, None, memo).findings == check(edited, models).findings != ()


@pytest.mark.parametrize(
    ("claim", "verdict", "passage"),
    [
        ("日陰のある通りの世帯では、夏の冷房用の電力が18%少なかった[@trees2024]。", "supported", "18% less"),
        (
            "白い屋根の効果は、ほこりやすすが積もっても全く低下しない[@roofs2023]。",
            "contradicted",
            "declines",
        ),
    ],
)
def test_a_citation_across_languages_gets_a_passage_and_a_verdict(check, models, claim, verdict, passage):
    assert [citation.verdict for citation in check(claim).citations] == ["unclear"]
    (citation,) = check(claim, models).citations
    assert citation.verdict == verdict
    assert passage in citation.passages[0].masked


def test_a_citation_across_languages_of_a_source_on_another_subject_is_unsupported(check, models):
    claim = "江戸時代の商人は、米の先物取引によって価格の変動に備えていたことが示されている[@roofs2023]。"
    assert [citation.verdict for citation in check(claim, models).citations] == ["unsupported"]


def test_a_translation_is_found_inside_the_writers_own_paragraph(check, models):
    text = f"{OWN}{''.join(TRANSLATED)}{SAME_SUBJECT}\n"
    assert [finding.span.of(text) for finding in check(text, models).findings] == ["".join(TRANSLATED)]


@pytest.mark.parametrize(
    "source", ["Roofs", "* * *\n\n1 2 3\n\nRoofs.", "屋根。\n\n……\n\n白い屋根は涼しい。"]
)
def test_texts_with_hardly_a_word_are_no_failure(models, tmp_path, source):
    (path := tmp_path.resolve() / "library/short.txt").parent.mkdir()
    path.write_text(source, encoding="utf-8")
    library, settings = open_library(Scope((path.parent,))), find_settings(tmp_path)
    for text in ("", f"{DRAFT}\n……\n\n(1)\n\nIt is so.\n\nWhite roofs keep houses cool in summer.\n"):
        document = formats.parse(text, ".txt")
        assert (
            engine.check(engine.open_draft(None, document, settings), library, models=models).findings == ()
        )
        assert engine.compare(document, formats.read(path), path, settings, models).findings == ()


def test_two_files_in_different_languages_are_compared(models, project):
    path, settings = project / "references/white-roofs.md", find_settings(project)
    found = engine.compare(formats.parse(DRAFT, ".md"), formats.read(path), path, settings, models)
    assert [finding.code for finding in found.findings] == ["reuse/translation"]
