"""Writing in a draft's own syntax: citations, quotations, and entries for its reference list."""

import json
import re
from collections import Counter
from dataclasses import replace
from itertools import count

from tenkyo.formats.document import Document, Syntax
from tenkyo.formats.entry import Entry
from tenkyo.spans import Span

Insertion = tuple[int, str]

_LATEX_WORDS = {"\\": "textbackslash", "~": "textasciitilde", "^": "textasciicircum"}
_SPECIAL = {
    "latex": re.compile(r"[\\{}%&#$_~^]"),
    "markdown": re.compile(r"[\\`*_\[\]<>$@~^]"),
    "typst": re.compile(r"[\\`*_\[\]<>$@~#]|/(?=[/*])"),
}
_PLAIN_KEY = re.compile(r"\w+(?:[:.-]\w+)*")
_PARENTHETICAL = re.compile(r"\\(cite|citep|parencite|autocite|footcite|supercite)\b")
_JAPANESE = re.compile("[ぁ-ヺ一-鿿]")
_NUMBERS = re.compile(r"\d(?:.*\d)?")
_LABEL = re.compile(r"(?:^|(?<=[\r\n]))[^\r\n]{0,16}\Z")
_END_OF_BODY = re.compile(r"(?m)^[ \t]*\\end *\{document\}")
_TYPING = {
    "latex": re.compile(r"\\[A-Za-z]*[cC]ite[A-Za-z]*\*?(?:\[[^\[\]]*\])*\{(?:[^{}]*,)?\s*([^{},\s]*)\Z"),
    "markdown": re.compile(r"(?<![A-Za-z0-9_.\\])@([\w:.-]*)\Z"),
    "typst": re.compile(r"(?:(?<![A-Za-z0-9\\])@|#cite\(<)([\w:.-]*)\Z"),
}
_REST_OF_KEY = re.compile(r"[A-Za-z0-9_]*(?:[:.-][A-Za-z0-9_]+)*")
_LONGEST_CITATION = 500


def key_being_typed(document: Document, offset: int) -> Span | None:
    """The key, perhaps still empty, that the cursor is in."""
    pattern = _TYPING.get(document.syntax)
    typed = pattern and pattern.search(document.text, max(0, offset - _LONGEST_CITATION), offset)
    rest = _REST_OF_KEY.match(document.text, offset)
    return Span(typed.start(1), rest.end()) if typed and rest else None


def is_japanese(text: str) -> bool:
    return bool(_JAPANESE.search(text))


def is_plain_key(key: str) -> bool:
    """Whether every syntax takes it as it is."""
    return bool(_PLAIN_KEY.fullmatch(key))


def escape(text: str, syntax: Syntax) -> str:
    def escaped(char: re.Match[str]) -> str:
        word = syntax == "latex" and _LATEX_WORDS.get(char[0])
        return f"\\{word}{{}}" if word else f"\\{char[0]}"

    return _SPECIAL[syntax].sub(escaped, text) if syntax in _SPECIAL else text


def quotation_marks(syntax: Syntax, japanese: bool) -> tuple[str, str]:
    return ("「", "」") if japanese else ("``", "''") if syntax == "latex" else ("“", "”")


def bare_key(key: str, syntax: Syntax) -> str:
    return f"{{{key}}}" if syntax == "markdown" and not is_plain_key(key) else key


def keyed_citation(document: Document, key: str, japanese: bool) -> str:
    if document.syntax == "latex":
        commands = (_PARENTHETICAL.match(document.text, marker.span.start) for marker in document.markers)
        used = Counter(command[1] for command in commands if command).most_common(1)
        return f"{'' if japanese else '~'}\\{used[0][0] if used else 'cite'}{{{key}}}"
    space = "" if japanese else " "
    if document.syntax == "markdown":
        return f"{space}[@{bare_key(key, 'markdown')}]"
    if not is_plain_key(key):
        return f"{space}#cite(label({json.dumps(key, ensure_ascii=False)}))"
    # With no space after it, `@key` would run into the next word.
    return f"#cite(<{key}>)" if japanese else f" @{key}"


def label_of(document: Document, entry: Entry) -> str:
    """What stands before an entry of the draft's own list on its line: `[3] `, `- `."""
    label = _LABEL.search(document.text, max(0, entry.span.start - 17), entry.span.start)
    return label[0] if label else ""


def numbered_citation(document: Document, number: int, japanese: bool) -> str:
    """Shaped like the draft's other citations."""
    typed = next(
        (marker.span.of(document.text) for marker in document.markers if marker.style == "number"), "[1]"
    )
    citation = (
        _NUMBERS.sub(str(number), typed) if re.fullmatch(r"\W*[\d\s,，–-]+\W+", typed) else f"[{number}]"
    )
    return citation if japanese or citation[0] != "[" else f" {citation}"


def author_and_year(entry: Entry) -> tuple[str, str] | None:
    if not entry.authors or not entry.year:
        return None
    names = entry.authors[0].partition(",")[0].split()
    if not names:
        return None
    if is_japanese(entry.authors[0]):
        return names[0] + "ら" * (len(entry.authors) > 1), entry.year
    family = max(reversed(names), key=lambda name: len(name.strip(".")) > 2)
    return family + " et al." * (len(entry.authors) > 1), entry.year


def author_year_citation(name: str, year: str, japanese: bool) -> str:
    return f"（{name} {year}）" if japanese else f" ({name}, {year})"


def reference_text(entry: Entry, syntax: Syntax) -> str:
    """An entry for a typed list, from the fields that it has."""
    title = entry.title and (f"「{entry.title}」" if is_japanese(entry.title) else f"“{entry.title}”")
    fields = (", ".join(entry.authors), title, entry.year, entry.doi and f"doi:{entry.doi}")
    words = escape(". ".join(filter(None, fields)), syntax)
    return ". ".join(filter(None, (words, *(escape(name, syntax) for name in entry.attachments))))


def line_end(text: str) -> str:
    found = re.search(r"\r\n?|\n", text)
    return found[0] if found else "\n"


def _appended(text: str, lines: list[str], at: int | None = None) -> Insertion:
    """Lines as a paragraph of their own, at the start of a line or at the end."""
    at, end = len(text) if at is None else at, line_end(text)
    lead = "" if not at else end if text[at - 1] in "\r\n" else end * 2
    return at, lead + "".join(line + end for line in lines)


def add_numbered(document: Document, entry: Entry, number: int, last: Entry | None) -> Insertion:
    """After the last entry of the draft's list, or in a new list."""
    text, item = document.text, reference_text(entry, document.syntax)
    if last is None:
        heading = "参考文献" if is_japanese(text) else "References"
        sign = {"markdown": "# ", "typst": "= "}.get(document.syntax, "")
        return _appended(text, [sign + heading, "", f"[{number}] {item}"])
    label = label_of(document, last)
    if _NUMBERS.search(label):
        label = _NUMBERS.sub(str(number), label)
    elif not last.key.isdigit():
        label = f"{label}[{number}] "
    # Markdown joins lines into one paragraph, unless they are the items of a list.
    joined = document.syntax != "plain" and label.lstrip().startswith(("[", "\\["))
    return last.span.end, line_end(text) * (1 + joined) + label + item


def add_note(document: Document, entry: Entry) -> tuple[str, Insertion | None] | None:
    """A footnote's mark, and its text if that stands apart, in a draft whose footnotes are its references."""
    marks = [marker.span.of(document.text) for marker in document.markers if marker.style == "note"]
    if not marks:
        return None
    # A title is what tells a reference from a remark.
    text = reference_text(replace(entry, title=entry.title or entry.key), document.syntax)
    if marks[0].startswith("[^"):
        mark = next(mark for number in count(1) if (mark := f"[^{number}]") not in document.text)
        return mark, _appended(document.text, [f"{mark}: {text}"])
    for opening, closing in (("^[", "]"), ("\\footnote{", "}"), ("#footnote[", "]")):
        if marks[0].startswith(opening):
            return opening + text + closing, None
    return None


def add_bibitem(document: Document, entry: Entry, last: Entry | None) -> Insertion:
    item = f"\\bibitem{{{entry.key}}} {reference_text(entry, 'latex')}"
    if last:
        return last.span.end, line_end(document.text) + item
    end = _END_OF_BODY.search(document.text)
    lines = ["\\begin{thebibliography}{99}", item, "\\end{thebibliography}"]
    return _appended(document.text, lines, end.start() if end else None)


def add_bibtex(text: str, entry: Entry) -> Insertion:
    authors = " and ".join(escape(author, "latex") for author in entry.authors)
    # A path is not typeset, so it is not escaped. One that would unbalance the braces is left out.
    file = "".join(name for name in entry.attachments if not set(name) & set("{}"))
    fields = {"author": authors, "title": escape(entry.title, "latex"), "doi": entry.doi, "file": file}
    lines = [f"  {name} = {{{value}}}," for name, value in fields.items() if value]
    return _appended(text, [f"@misc{{{entry.key},", *lines, "}"])


def add_csl_json(text: str, entry: Entry) -> Insertion | None:
    before = text.rstrip()
    if not before.endswith("]"):
        return None
    before = before[:-1].rstrip()
    authors = [{"literal": author} for author in entry.authors]
    fields = {"id": entry.key, "type": "document", "title": entry.title, "author": authors, "DOI": entry.doi}
    item = {name: value for name, value in (fields | {"file": "".join(entry.attachments)}).items() if value}
    return len(before), "," * (not before.endswith("[")) + line_end(text) + "  " + json.dumps(
        item, ensure_ascii=False
    )
