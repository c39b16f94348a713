"""Times every feature at its usual size and at ten times that, in both languages.

    python tests/benchmarks/features.py [--only readers|commands|requests] [--language ja|en]

The texts are the journal corpus's. A third of its papers are the library and the others make the drafts,
in which one paragraph in ten is copied from the library and one in five cites it. Figures are CPU time,
so a ratio above 10 is work that grows faster than its job.
"""

import argparse
import html
import json
import lzma
import re
import tempfile
import zipfile
from collections import defaultdict
from itertools import cycle, islice
from pathlib import Path
from textwrap import wrap

from converted_samples import write_word
from indexing_runs import SHARED, TENKYO, run
from protocol import Client, cpu, position
from reportlab.pdfbase import cidfonts, pdfmetrics
from reportlab.pdfgen.canvas import Canvas
from tenkyo.formats.writing import escape

DRAFT_CHARACTERS = 30_000
CLASS_SIZE, REPORT_CHARACTERS = 20, 4000
LIBRARY_PAPERS = 34
SYNTAXES = {".txt": "plain", ".md": "markdown", ".tex": "latex", ".typ": "typst"}


def papers(language):
    with lzma.open(SHARED / "corpora/jnlp-paragraphs.jsonl.xz", "rt", encoding="utf-8") as lines:
        chosen = [paper for paper in map(json.loads, lines) if paper["lang"] == language]
    return [[re.sub(r"\[@.*?\]", "", part["text"]) for part in paper["paragraphs"]] for paper in chosen]


def taken(paragraphs, characters):
    while characters > 0:
        yield (paragraph := next(paragraphs))
        characters -= len(paragraph)


def write_pdf(paragraphs, path):
    pdfmetrics.registerFont(cidfonts.UnicodeCIDFont("HeiseiMin-W3"))
    lines, canvas = (line for text in paragraphs for line in [*wrap(text, 45), ""]), Canvas(str(path))
    while page := list(islice(lines, 45)):
        canvas.setFont("HeiseiMin-W3", 10)
        for number, line in enumerate(page):
            canvas.drawString(60, 780 - 16 * number, line)
        canvas.showPage()
    canvas.save()


def write_epub(page, path):
    with zipfile.ZipFile(path, "w") as book:
        rootfile = '<rootfile full-path="book.opf"/>'
        book.writestr("META-INF/container.xml", f"<container><rootfiles>{rootfile}</rootfiles></container>")
        manifest = '<manifest><item id="a" href="a.xhtml" media-type="application/xhtml+xml"/></manifest>'
        book.writestr("book.opf", f'<package>{manifest}<spine><itemref idref="a"/></spine></package>')
        book.writestr("a.xhtml", page)


class Project:
    def __init__(self, folder, texts, times):
        self.folder, self.times, self.cache = folder, times, folder / "cache"
        sources = [paper for paper in texts[::3] if paper][:LIBRARY_PAPERS]
        (folder / "references").mkdir()
        for number, paper in enumerate(sources):
            (folder / "references" / f"key{number}.txt").write_text("\n\n".join(paper), "utf-8")
        entries = (f"@misc{{key{n}, title = {{Work {n}}}}}\n" for n in range(len(sources)))
        (folder / "references.bib").write_text("".join(entries))
        self.source = folder / "source.txt"
        self.own = (text for number, paper in enumerate(texts) if number % 3 for text in paper)
        borrowed = ((n, paper[at % len(paper)]) for at in range(1, 999) for n, paper in enumerate(sources))
        self.paragraphs = list(taken(self._mixed(borrowed), DRAFT_CHARACTERS * times))
        self.text = "\n\n".join(self.paragraphs)
        self.draft = folder / "draft.md"
        self.draft.write_text(self.text, "utf-8")
        self.command("index", "--library", folder / "references")

    def _mixed(self, borrowed):
        for turn in cycle(range(10)):
            if turn == 3:
                yield escape(next(borrowed)[1], "markdown")
            elif turn % 5 == 1:
                number, text = next(borrowed)
                claim = re.split(r"[。．]|\. ", text)[0]
                yield f"{escape(claim, 'markdown')} [@key{number}]."
            else:
                yield escape(next(self.own), "markdown")

    def command(self, *words):
        return run(TENKYO, *words, cache=self.cache).cpu_seconds


def readers(project):
    paragraphs = list(taken(project.own, DRAFT_CHARACTERS * project.times))
    file = project.folder / "read"
    for suffix, syntax in SYNTAXES.items():
        file.with_suffix(suffix).write_text("\n\n".join(escape(p, syntax) for p in paragraphs), "utf-8")
    page = "".join(f"<p>{html.escape(text)}</p>" for text in paragraphs)
    file.with_suffix(".html").write_text(page, "utf-8")
    write_epub(page, file.with_suffix(".epub"))
    write_word("\n".join(paragraphs), file.with_suffix(".docx"), "plain")
    write_pdf(paragraphs, file.with_suffix(".pdf"))
    for path in sorted(project.folder.glob("read.*")):
        yield f"text {path.suffix}", project.command("text", path)


def commands(project):
    for kind in ("text", "json", "html", "sarif"):
        yield f"check, as {kind}", project.command("check", project.draft, "--format", kind)
    copied = [next(project.own) if n % 10 else text for n, text in enumerate(project.paragraphs)]
    project.source.write_text("\n\n".join(copied), "utf-8")
    yield "compare", project.command("compare", project.draft, project.source, "--format", "html")
    (folder := project.folder / "class").mkdir()
    for number in range(CLASS_SIZE * project.times):
        (folder / f"{number}.txt").write_text("\n\n".join(taken(project.own, REPORT_CHARACTERS)), "utf-8")
    yield "cohort", project.command("cohort", folder, "--format", "html")


def requests(project):
    client = Client([project.folder], project.cache, patience=1800)
    uri, text = project.draft.as_uri(), project.text
    end, key = position(text, len(text) - 1), position(text, text.rindex("[@key") + 2)
    report = {"uri": uri, "target": (project.folder / "report.html").as_uri()}
    steps = {
        "open": lambda: client.open(project.draft, text),
        "an edit": lambda: client.edit(uri, [(0, 0, "a")]),
        "hover": lambda: client.request("textDocument/hover", textDocument={"uri": uri}, position=key),
        "completion": lambda: client.request(
            "textDocument/completion", textDocument={"uri": uri}, position=key
        ),
        "find a source": lambda: client.request("tenkyo/findSource", uri=uri, position=end),
        "overview": lambda: client.request("tenkyo/overview", uri=uri),
        "side by side": lambda: client.request("tenkyo/sideBySide", uri=uri, position=end),
        "export a report": lambda: client.command("tenkyo.server.exportReport", report),
    }
    for name, step in steps.items():
        before = cpu(client)
        step()
        yield name, cpu(client) - before
    client.close()


def main():
    parts = {part.__name__: part for part in (readers, commands, requests)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument("--language", choices=("ja", "en"), action="append")
    options = parser.parse_args()
    for language in options.language or ("ja", "en"):
        texts = papers(language)
        for part in options.only or parts:
            figures = defaultdict(list)
            for times in (1, 10):
                with tempfile.TemporaryDirectory() as folder:
                    for name, seconds in parts[part](Project(Path(folder).resolve(), texts, times)):
                        figures[name].append(seconds)
            for name, (usual, large) in figures.items():
                ratio = f"{large / usual:5.1f} x" if usual else ""
                print(f"{language} {name:20}{usual:7.2f} s {large:7.2f} s {ratio}", flush=True)


if __name__ == "__main__":
    main()
