"""Runs `cases/*.md`. `cases/README.md` describes them."""

import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from tenkyo import formats
from tenkyo.engine import check, open_draft
from tenkyo.library.indexing import open_library
from tenkyo.settings import find_settings

SUFFIXES = {"text": ".txt", "markdown": ".md", "latex": ".tex", "typst": ".typ"}
MARK = re.compile(r"«([^|«»]+)\|([^«»]*)»")


def cases():
    for file in sorted(Path(__file__).with_name("cases").glob("*.md")):
        tokens = MarkdownIt().parse(file.read_text(encoding="utf-8"))
        common, files, title = {}, None, ""
        for token, following in zip(tokens, [*tokens[1:], None], strict=True):
            if token.type == "heading_open" and token.tag == "h2":
                files, title = dict(common), following.content
            elif token.type == "fence" and " " in token.info and file.name != "README.md":
                language, role = token.info.split(maxsplit=1)
                kind, _, name = role.partition("=")
                if kind == "draft":
                    draft = name or f"draft{SUFFIXES[language]}"
                    yield pytest.param(dict(files), draft, token.content, id=f"{file.stem}: {title}")
                else:
                    path = {"source": f"references/{name}", "file": name}[kind]
                    (common if files is None else files)[path] = token.content


def describe(finding, expected):
    """The finding as a mark would name it, in no more detail than the expected marks use."""
    words = [finding.code]
    if finding.match:
        words += [excerpt.path.name for excerpt in (finding.match.source, *finding.match.others)]
        wanted = {word for head in expected for word in head.split()}
        words += [f"+{change}" for change in finding.match.changes if f"+{change}" in wanted]
        words += [pair for s in finding.match.swaps if (pair := f"{s.source_word}→{s.draft_word}") in wanted]
    elif finding.citation.suggested_key:
        words.append(finding.citation.suggested_key)
    return " ".join(words)


@pytest.mark.parametrize(("files", "name", "marked"), list(cases()))
def test_case(tmp_path, files, name, marked):
    text = MARK.sub(r"\2", marked)
    for path, content in {**files, name: text}.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_bytes(content.encode())
    path = (tmp_path / name).resolve()
    draft = open_draft(path, formats.read(path), find_settings(tmp_path))
    report = check(draft, open_library(draft.scope))

    expected = [head for head, _ in MARK.findall(marked)]
    insertions = [(f.span.start, 1, f"«{describe(f, expected)}|") for f in report.findings]
    for at, _, insertion in sorted(
        insertions + [(f.span.end, 0, "»") for f in report.findings], reverse=True
    ):
        text = text[:at] + insertion + text[at:]
    assert text == marked
