from pathlib import Path

import pytest
from tenkyo import batch

CLEAN = "My aunt keeps bees on her roof, and sells the honey to a bakery every autumn."


def test_json_has_offsets_lines_and_the_source(tenkyo, copied, tides):
    outcome = tenkyo("check", "draft.md", "--format", "json")
    (file,) = outcome.json["files"]
    (finding,) = file["findings"]
    source = finding["source"]
    assert (outcome.status, file["path"], finding["code"]) == (1, "draft.md", "reuse/verbatim")
    assert (finding["line"], finding["column"], source["path"]) == (3, 1, "references/tides.txt")
    assert copied.read_bytes().decode()[finding["start"] : finding["end"]] == tides
    assert Path(source["path"]).read_text()[source["start"] : source["end"]] == tides


def test_text_marks_shared_words_without_colour(tenkyo, copied):
    out = tenkyo("check", "draft.md").out
    assert "draft.md:3:1: reuse/verbatim The same wording is in references/tides.txt" in out
    assert "Source references/tides.txt:3:1" in out and out.count("| [Harbour pilots") == 2
    assert "draft.md: 1 finding, compared with 1 source" in out and "\x1b" not in out


def test_text_uses_colour_on_request(tenkyo, copied, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    assert "\x1b[4;31mHarbour pilots" in tenkyo("check", "draft.md").out


def test_japanese(tenkyo, copied):
    assert (
        "に同じ表現がありますが、出典が示されていません。"
        in tenkyo("check", "draft.md", "--language", "ja").out
    )


def test_a_skipped_source_is_listed_and_leaves_the_status(tenkyo, copied, write):
    write("references/scan.pdf", b"not a PDF")
    write("draft.md", CLEAN)
    outcome = tenkyo("check", "draft.md")
    assert outcome.status == 0 and "No findings, compared with 1 source" in outcome.out
    assert "Not checked\n  references/scan.pdf: " in outcome.out
    assert [each["path"] for each in tenkyo("check", "draft.md", "--format", "json").json["skipped"]] == [
        "references/scan.pdf"
    ]


@pytest.mark.parametrize(
    "library", [[], ["--library", "empty"], ["--library", "gone"], ["--library", "draft.md"]]
)
def test_no_library_is_never_clean(tenkyo, write, library):
    write("draft.md", CLEAN)
    Path("empty").mkdir()
    outcome = tenkyo("check", "draft.md", *library)
    assert outcome.status == 2 and "error: " in outcome.err and "No findings" not in outcome.out
    assert tenkyo("check", "draft.md", "--format", "json", *library).json["errors"]


def test_an_empty_draft_is_not_called_clean(tenkyo, copied, write):
    write("draft.md", "```\ncode\n```\n")
    out = tenkyo("check", "draft.md").out
    assert "draft.md: has no prose to check" in out and "No findings" not in out


def test_bad_drafts_are_named_and_the_rest_checked(tenkyo, copied, write):
    write("broken.docx", b"PK\x03\x04")
    outcome = tenkyo("check", "gone.md", "broken.docx", "draft.md", "--format", "json")
    assert outcome.status == 2 and len(outcome.json["files"][0]["findings"]) == 1
    assert (
        "gone.md: could not be read: No such file" in outcome.err and "broken.docx: is damaged" in outcome.err
    )


def test_broken_settings_are_reported_once(tenkyo, copied, write):
    write("second.md", CLEAN)
    write("tenkyo.toml", "library = [")
    outcome = tenkyo("check", "draft.md", "second.md")
    assert outcome.status == 2 and outcome.err.count("tenkyo.toml: is not valid TOML") == 1


def test_a_folder_leaves_out_libraries_and_built_files(tenkyo, copied, write, tides):
    write("draft.pdf", b"built from draft.md")
    write("~$draft.docx", b"lock")
    write(".git/notes.txt", tides)
    write("chapters/one.md", CLEAN)
    write("other/tenkyo.toml", 'library = ["papers"]')
    write("other/papers/bees.txt", CLEAN)
    write("other/essay.txt", tides)
    outcome = tenkyo("check", ".", "draft.md", "--format", "json")
    found = {file["path"]: len(file["findings"]) for file in outcome.json["files"]}
    assert (outcome.status, found) == (1, {"draft.md": 1, "chapters/one.md": 0, "other/essay.txt": 0})


def test_a_folder_with_no_drafts_is_an_error(tenkyo):
    outcome = tenkyo("check", ".")
    assert outcome.status == 2 and "holds no drafts" in outcome.err


def test_the_flag_overrides_the_settings(tenkyo, copied, write):
    write("others/bees.txt", "Bumblebees nest in abandoned mouse burrows under hedges.")
    assert tenkyo("check", "draft.md", "--library", "others").status == 0


def test_dismissals_are_counted_and_can_be_ignored(tenkyo, copied, write, tides):
    write("draft.md", f"<!-- tenkyo: ignore -->\n{tides}\n")
    outcome = tenkyo("check", "draft.md")
    assert outcome.status == 0 and "1 dismissed" in outcome.out
    assert tenkyo("check", "draft.md", "--no-dismissals").status == 1


def test_a_files_text_is_never_an_escape_or_markup(tenkyo, write, tides):
    text = tides.replace("brass gauge", "brass \x1b]0;t\x07 \x9b2J \u202e [bold]:smile:[/bold] gauge")
    write("references/[red]a.txt", text)
    write("draft.txt", text)
    out = tenkyo("check", "draft.txt").out
    assert not set(out) & set("\x1b\x07\x9b\u202e")
    assert "references/[red]a.txt" in out and out.count("bold") == 4 and out.count("smile") == 2


def test_workers_give_the_same_report(tenkyo, copied, write, monkeypatch):
    write("second.md", CLEAN)
    alone = tenkyo("check", ".", "--format", "json").json
    monkeypatch.setattr(batch, "workers_for", lambda *_: 2)
    assert tenkyo("check", ".", "--format", "json").json == alone


@pytest.mark.parametrize("target", ["draft.md", "references/tides.txt"])
def test_the_output_never_replaces_an_input(tenkyo, copied, target):
    before = Path(target).read_bytes()
    assert tenkyo("check", "draft.md", "-o", target).status == 2
    assert Path(target).read_bytes() == before


def test_the_output_is_never_text_under_another_formats_name(tenkyo, copied):
    with pytest.raises(SystemExit, match="2"):
        tenkyo("check", "draft.md", "-o", "report.pdf")
    tenkyo("check", "draft.md", "-o", "report.HTM")
    assert not Path("report.pdf").exists() and "</html>" in Path("report.HTM").read_text("utf-8")


def test_index_lists_what_was_not_read(tenkyo, copied, write):
    write("references/scan.pdf", b"not a PDF")
    outcome = tenkyo("index")
    assert outcome.status == 0 and "scan.pdf" in outcome.out and "1 source is indexed." in outcome.out
    assert tenkyo("index", "--library", "gone").status == 2


def test_text_prints_what_offsets_count_in(tenkyo, write):
    write("a.txt", "一行目\r\n二行目".encode("utf-8-sig"))
    assert tenkyo("text", "a.txt").out == "一行目\r\n二行目"
    assert tenkyo("text", "gone.txt").status == 2


def test_a_main_file_brings_its_chapters(tenkyo, write, tides):
    write("references/tides.txt", tides)
    write("main.tex", "\\input{macros}\\begin{document}\\input{parts/one}\\end{document}")
    write("macros.tex", "\\newcommand{\\x}{y}")
    write("parts/one.tex", tides)
    outcome = tenkyo("check", "main.tex", "--format", "json")
    files = [(each["path"], len(each["findings"])) for each in outcome.json["files"]]
    assert (outcome.status, files) == (1, [("main.tex", 0), ("parts/one.tex", 1)])


def test_a_source_has_its_entrys_title_and_a_likely_copy_gets_a_hint(tenkyo, write, copied):
    write("refs.bib", "@misc{tides, title={Ledgers of the lock}}")
    assert "“Ledgers of the lock”" in tenkyo("check", "draft.md", "--format", "html").out
    out = tenkyo("check", "draft.md").out
    assert "“Ledgers of the lock”" in out and "list it under exclude" in out
    assert "Ledgers of" not in tenkyo("check", "draft.md", "--anonymise").out
