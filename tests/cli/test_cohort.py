import csv
import io
import sys
from pathlib import Path

import pytest
from tenkyo.cohort import examination

PROMPT = (
    "課題三。"
    "地域の公共施設を一つ選び、利用者の立場から長所と短所を論じなさい。"
    "提出期限は六月十日の正午とし、字数は四百字程度とする。"
    "引用には必ず出典を明記すること。"
)


def cohort(tenkyo, *words):
    return tenkyo("cohort", "class", "--format", "json", *words).json


def outliers(report):
    return [(pair["a"], pair["b"]) for pair in report["pairs"] if pair["outlier"]]


def test_an_honest_class_has_no_outliers(tenkyo, essays):
    outcome = tenkyo("cohort", "class")
    assert (
        outcome.status == 0 and "No pair is unusually close, among 15 pairs of 6 submissions." in outcome.out
    )


def test_a_rewrite_is_found_with_its_passages(tenkyo, essays, write, rewrite):
    write("class/goto.txt", rewrite)
    report = cohort(tenkyo)
    assert outliers(report) == [("aoki.txt", "goto.txt")] and report["groups"] == [["aoki.txt", "goto.txt"]]
    (finding,) = report["pairs"][0]["findings"]
    assert "貨物列車" in essays["aoki"][finding["start"] : finding["end"]]
    assert "貨物列車" in rewrite[finding["source"]["start"] : finding["source"]["end"]]
    assert sum(report["distribution"]["counts"]) == 21
    outcome = tenkyo("cohort", "class")
    assert outcome.status == 1 and "Group 1: aoki.txt, goto.txt" in outcome.out


def test_a_class_of_five_in_which_three_share_one_text(tenkyo, essays, write, rewrite):
    Path("class/fujii.txt").unlink()
    write("class/baba.txt", rewrite)
    write("class/chiba.txt", essays["aoki"])
    report = cohort(tenkyo)
    assert report["groups"] == [["aoki.txt", "baba.txt", "chiba.txt"]] and len(outliers(report)) == 3


def test_a_class_that_is_all_alike_is_not_called_clean(tenkyo, essays, write):
    for student in essays:
        write(f"class/{student}.txt", essays["aoki"] + essays["baba"])
    assert "Most submissions share text" in tenkyo("cohort", "class").out


def test_a_heading_that_a_tiny_class_shares_is_no_outlier(tenkyo):
    assert tenkyo("cohort", str(Path(__file__).parents[2] / "examples/references")).status == 0


def test_one_shared_sentence_is_no_outlier(tenkyo, essays, write):
    write("class/doi.txt", essays["doi"] + essays["aoki"].split("。")[1] + "。")
    assert outliers(cohort(tenkyo)) == []


def test_a_few_copied_sentences_among_ones_own(tenkyo, essays, write):
    write("class/doi.txt", essays["doi"] + "。".join(essays["aoki"].split("。")[1:4]) + "。")
    assert outliers(cohort(tenkyo)) == [("aoki.txt", "doi.txt")]


def test_a_subfolder_is_one_student(tenkyo, essays, write, rewrite):
    write("class/goto/cover.md", "提出が遅れて申し訳ありません。")
    write("class/goto/body/report.md", rewrite)
    write("class/goto/body/report.tex", rewrite)
    write("class/goto/figure.png", b"\x89PNG")
    report = cohort(tenkyo)
    assert outliers(report) == [("aoki.txt", "goto")] and report["skipped"] == []
    assert report["pairs"][0]["findings"][0]["source"]["path"] == "goto/body/report.md"


def test_unreadable_and_empty_submissions_are_listed(tenkyo, essays, write):
    bad = {
        "a.txt": b"",
        "b.docx": b"PK",
        "c.zip": b"PK",
        "d.png": b"\x89PNG",
        "e/photo.jpg": b"",
        "f.txt": "……。",
    }
    for name, content in (bad | {".DS_Store": b""}).items():
        write(f"class/{name}", content)
    listed = [each["path"] for each in cohort(tenkyo)["skipped"]]
    assert listed == ["a.txt", "b.docx", "c.zip", "d.png", "e", "f.txt"]


def test_too_few_submissions_is_an_error_that_says_why(tenkyo, write, rewrite):
    write("class/a.txt", rewrite)
    write("class/b.pages", b"PK")
    outcome = tenkyo("cohort", "class")
    assert outcome.status == 2 and "b.pages" in outcome.err and "fewer than two" in outcome.err
    assert tenkyo("cohort", "gone").status == 2


def test_the_template_is_left_out(tenkyo, essays, write):
    for student in ("aoki", "baba"):
        write(f"class/{student}.txt", PROMPT + essays[student])
    assert outliers(cohort(tenkyo)) == [("aoki.txt", "baba.txt")]
    write("class/prompt.txt", PROMPT)
    report = cohort(tenkyo, "--template", "class/prompt.txt")
    assert outliers(report) == [] and len(report["submissions"]) == 6
    assert tenkyo("cohort", "class", "--template", "gone.txt").status == 2


def test_a_known_source_is_credited_and_citations_are_checked(tenkyo, essays, write, tides):
    for student in ("aoki", "baba"):
        write(f"class/{student}.txt", f"{essays[student]}\n\n{tides}")
    assert outliers(cohort(tenkyo)) == [("aoki.txt", "baba.txt")]
    write("sources/aoki.txt", tides)
    write("sources.bib", "@book{port, title={Tides}}")
    write("class/goto.md", "Otters returned to the river after the tannery closed [@nobody1999].")
    report = cohort(tenkyo, "--library", "sources", "--bib", "sources.bib")
    (credit,) = report["credited"]
    assert outliers(report) == [] and credit["source"].endswith("sources/aoki.txt")
    assert [finding["path"] for finding in credit["findings"]] == ["aoki.txt", "baba.txt"]
    assert [each["verdict"] for file in report["files"] for each in file["citations"]] == ["unknown-key"]


def test_two_students_may_quote_the_same_lines(tenkyo, essays, write):
    quotation = "「森の奥の湖には銀の魚が眠る。月の晩だけ水面に浮かび、旅人の夢を食べて太る。」"
    for student in ("aoki", "chiba"):
        write(f"class/{student}.txt", essays[student] + quotation)
    assert outliers(cohort(tenkyo)) == []


@pytest.mark.parametrize("wrapping", ["<!-- tenkyo: off -->\n\n{}", "「{}」", "> {}"])
def test_a_submission_cannot_steer_the_check(tenkyo, essays, write, rewrite, wrapping):
    write("class/goto/references/report.md", wrapping.format(rewrite))
    write("class/goto/tenkyo.toml", 'library = [".."]\nexclude = ["**"]')
    write("class/tenkyo.toml", "broken = [")
    assert outliers(cohort(tenkyo)) == [("aoki.txt", "goto")]


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_no_path_is_followed_out_of_a_submission(tenkyo, essays, write, tides):
    write("class/goto/report.md", "---\nbibliography: ../../private.bib\n---\n\nOtters returned [@other].")
    write("private.bib", "@book{secret, title={Marks}}")
    write("sources/tides.txt", tides)
    Path("class/goto/notes.txt").symlink_to("../aoki.txt")
    Path("class/goto/all").symlink_to("..")
    Path("class/hara.txt").symlink_to("aoki.txt")
    report = cohort(tenkyo, "--library", "sources")
    links = [each["path"] for each in report["skipped"] if "leads outside" in each["reason"]]
    assert outliers(report) == [] and links[-3:] == ["goto/all", "goto/notes.txt", "hara.txt"]
    # Had private.bib been read, the key that it lacks would be known to be wrong.
    assert [each["verdict"] for file in report["files"] for each in file["citations"]] == ["no-text"]


def test_the_report_is_no_submission_and_replaces_none(tenkyo, essays):
    for name in ("class/report.html", "class/report.html", "class/tenkyo-report.html"):
        assert tenkyo("cohort", "class", "-o", name).status == 0
    assert len(cohort(tenkyo)["submissions"]) == 6
    assert tenkyo("cohort", "class", "-o", "class/aoki.txt").status == 2
    assert Path("class/aoki.txt").read_text("utf-8") == essays["aoki"]


@pytest.mark.parametrize("name", ["=1+2,@x.txt", "＝SUM(A1).txt", " -2.txt", "@a.txt"])
def test_csv_opens_in_excel_and_holds_no_formula(tenkyo, essays, write, rewrite, name):
    write(f"class/{name}", rewrite)
    write("class/+empty.txt", "")
    out = tenkyo("cohort", "class", "--format", "csv", "--language", "ja").out
    header, first, *_, last = csv.reader(io.StringIO(out))
    assert out.startswith("\ufeff") and out.endswith("\r\n") and header[4] == "距離"
    assert first[:2] == ["外れ値", "1"] and set(first[2:4]) == {f"'{name}", "aoki.txt"}
    assert last[:3] == ["未チェック", "", "'+empty.txt"] and len(last) == len(first) == len(header)


@pytest.mark.parametrize("format", ["text", "json", "html", "csv"])
def test_anonymise_hides_every_name(tenkyo, essays, write, rewrite, format):
    write("class/goto/goto-report.md", rewrite)
    write("class/hara.docx", b"PK")
    Path("class").rename("seminar7")
    out = tenkyo("cohort", "seminar7", "--anonymise", "--format", format).out
    assert "Submission 1" in out and "Submission 7" in out
    assert [name for name in (*essays, "goto", "hara.", "seminar7") if name in out] == []


def test_workers_give_the_same_report(tenkyo, essays, write, rewrite, monkeypatch):
    write("class/goto.txt", rewrite)
    alone = cohort(tenkyo)
    monkeypatch.setattr(examination, "workers_for", lambda *_: 1)
    assert cohort(tenkyo) == alone
