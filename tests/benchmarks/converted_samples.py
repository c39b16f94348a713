"""Turn texts into PDF and Word files with the programs that writers use: pLaTeX and LibreOffice."""

import re
import subprocess
import tempfile
from pathlib import Path

import docx
from docx.oxml import OxmlElement
from docx.oxml.ns import qn

# The journal's class file is not in the corpus, so its papers are set in a common two-column layout.
PREAMBLE = r"""\documentclass[a4j,twocolumn,dvipdfmx]{jsarticle}
\usepackage{amsmath,amssymb,bm,url,array}
\pagestyle{myheadings}\markright{自然言語処理　Vol.~20　No.~2}
\newcommand{\includegraphics}[2][]{\rule{5cm}{3cm}}
\newcommand{\citeA}{\cite}\newcommand{\shortcite}{\cite}\newcommand{\citeyear}{\cite}
\newcommand{\Cvs}{\baselineskip}\newcommand{\acknowledgment}{\section*{謝辞}}
"""


def typeset(paper: Path, folder: Path) -> tuple[Path, Path] | None:
    """The paper's body as a LaTeX draft, and its two-column PDF under another name, unless TeX gives up."""
    draft, pdf = folder / "paper.tex", folder / "library" / "renamed.pdf"
    if not pdf.exists():
        pdf.parent.mkdir(parents=True, exist_ok=True)
        head, body = paper.read_text("utf-8").split(r"\begin{document}", 1)
        macros = [
            line
            for line in head.splitlines()
            if re.match(r"\\(newcommand|def)\b[^%]*$", line) and line.count("{") == line.count("}")
        ]
        body = re.split(r"\\bibliographystyle|\\begin\{thebibliography|\\end\{document", body)[0]
        body = re.sub(r"\\maketitle|\\input\s*\{[^}]*\}|\\input\s+\S+", "", body)
        # Tables and figures that were drawn for one wide column span both.
        body = re.sub(r"\\(begin|end)\{(table|figure)\}(?:\[[^]]*\])?", r"\\\1{\2*}", body)
        source = "\n".join([PREAMBLE, *macros, r"\begin{document}", body, r"\end{document}"])
        draft.write_text(source, "utf-8")
        latex = ["platex", "-interaction=batchmode", "-no-shell-escape", draft.name]
        # The second run fills in references. Commands that only the journal's class knows are passed over.
        for command in (latex, latex, ["dvipdfmx", "-f", "ptex-haranoaji.map", "-o", str(pdf), "paper.dvi"]):
            subprocess.run(command, cwd=folder, capture_output=True, check=False)
    return None if b"Emergency stop" in (folder / "paper.log").read_bytes() else (draft, pdf)


def write_word(text: str, path: Path, layout: str) -> None:
    """`layout` is "plain", "columns" or "vertical". Each has a running head and page numbers."""
    document = docx.Document()
    fonts = document.styles["Normal"].element.get_or_add_rPr().get_or_add_rFonts()
    for script in ("ascii", "hAnsi", "eastAsia"):
        fonts.set(qn(f"w:{script}"), "Noto Serif CJK JP")
    section = document.sections[0]
    section.header.paragraphs[0].text = "旅の読み物　第三号"
    number = OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"})
    section.footer.paragraphs[0]._p.append(number)
    columns = section._sectPr.find(qn("w:cols"))
    if layout == "columns":
        columns.set(qn("w:num"), "2")
    if layout == "vertical":
        columns.addnext(OxmlElement("w:textDirection", {qn("w:val"): "tbRl"}))
    for paragraph in filter(None, text.splitlines()):
        document.add_paragraph(paragraph)
    document.save(path)


def print_to_pdf(files: list[Path], folder: Path) -> None:
    with tempfile.TemporaryDirectory() as profile:
        options = [f"-env:UserInstallation={Path(profile).as_uri()}", "--headless", "--convert-to", "pdf"]
        subprocess.run(["soffice", *options, "--outdir", folder, *files], capture_output=True, check=True)


def convert_articles(articles: list[Path], folder: Path) -> None:
    """Write each article to `folder`/docx and `folder`/pdf, taking the three layouts in turn."""
    if (folder / "pdf").exists():
        return
    (folder / "docx").mkdir(parents=True, exist_ok=True)
    for number, article in enumerate(articles):
        layout = ("plain", "columns", "vertical")[number % 3]
        write_word(article.read_text("utf-8"), folder / "docx" / f"{article.stem}.docx", layout)
    print_to_pdf(sorted((folder / "docx").iterdir()), folder / "pdf")
