"""BibTeX and BibLaTeX."""

import logging
import re
from itertools import accumulate
from urllib.parse import unquote

from bibtexparser import model
from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import split_multiple_persons_names

from tenkyo.formats.entry import Entry, dois
from tenkyo.formats.latex import to_text
from tenkyo.formats.masking import with_line_feeds
from tenkyo.problems import Problem, problem
from tenkyo.spans import Span

# Its warnings quote the file, and are reported as problems instead.
logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)

_KEY = re.compile(r"\s*@\w+\s*[{(]\s*([^\s,={}]+)")
_COMMENT_LINE = re.compile(r"(?m)^[ \t]*+%(?![ \t]*@|[^{}\n]*\}).*")
_YEAR = re.compile(r"\d{4}")
_FILE_FIELDS = ("file", "pdf", "local-url")
_FILE_SEPARATOR = re.compile(r"(?<!\\);")
_ESCAPE = re.compile(r"\{?\\([\\:;_&%#$])\}?")
_LABELLED = re.compile(r"(?s)((?:\\:|[^:])*):(.+?):(?:[\w.+-]+/[\w.+-]+|[\w ]*)(?::https?\\?:.*)?")
_FILE_URL = re.compile(r"file://(?:localhost)?(?:/(?=[A-Za-z]:))?")


def parse(text: str) -> tuple[list[Entry], list[Problem]]:
    # Biber allows a comment between fields, and people comment fields out.
    source = _COMMENT_LINE.sub(lambda line: " " * len(line[0]), with_line_feeds(text))
    starts = [0, *accumulate(len(line) + 1 for line in source.split("\n"))]
    entries: list[Entry] = []
    problems: list[Problem] = []
    for block in parse_string(source).blocks:
        line, raw = block.start_line or 0, block.raw or ""
        start = max(starts[line], source.find(raw[:80], starts[line], starts[line + 1] + 80))
        span = Span(start, start + len(raw))
        if isinstance(block, model.Entry):
            entries.append(_entry(block, span))
        elif isinstance(block, model.DuplicateFieldKeyBlock) and isinstance(
            block.ignore_error_block, model.Entry
        ):
            entries.append(_entry(block.ignore_error_block, span))
        elif isinstance(block, model.DuplicateBlockKeyBlock):
            if isinstance(block.previous_block, model.Entry):
                problems.append(
                    problem(None, "defines {key} again on line {line}", key=block.key, line=line + 1)
                )
        elif isinstance(block, model.ParsingFailedBlock):
            problems.append(problem(None, "has a broken entry on line {line}", line=line + 1))
            # Its key exists all the same, and must not be called unknown.
            if key := _KEY.match(raw):
                entries.append(Entry(key[1], span=span))
    return entries, problems


def _entry(block: model.Entry, span: Span) -> Entry:
    # A remark after the field before it is read as part of a field's name.
    fields = {"".join(field.key.lower().split()[-1:]): str(field.value) for field in block.fields}
    names = " ".join((fields.get("author") or fields.get("editor") or "").split())
    year = _YEAR.search(fields.get("year") or fields.get("date") or "")
    return Entry(
        " ".join(block.key.split()),
        to_text(re.sub(r"(?<!\\)%", r"\\%", fields.get("title", ""))),
        tuple(to_text(name) for name in split_multiple_persons_names(names) if name != "others"),
        year[0] if year else "",
        next(iter(dois(f"{fields.get('doi', '')} {fields.get('url', '')}")), ""),
        aliases=tuple(fields.get("ids", "").strip("{}").replace(",", " ").split()),
        attachments=tuple(path for name in _FILE_FIELDS for path in readings(fields.get(name, ""))),
        span=span,
    )


def readings(field: str) -> list[str]:
    """Every path that a `file` field can mean. Zotero, Better BibTeX, JabRef and Mendeley each differ."""
    field = field[1:-1] if field.startswith("{") and field.endswith("}") else field
    found: list[str] = []
    for part in filter(None, map(str.strip, (*_FILE_SEPARATOR.split(field), field))):
        labelled = _LABELLED.fullmatch(part)
        for path in (labelled[2], part) if labelled else (part,):
            if url := _FILE_URL.match(path):
                path = unquote(path[url.end() :])
            plain = _ESCAPE.sub(r"\1", path.replace("$\\backslash$", "\\"))
            found += (plain.replace("\\", "/"), path.replace("\\", "/"), plain)
            if labelled and not labelled[1] and ":" not in plain:
                # Mendeley leaves out the first slash.
                found.append("/" + plain.lstrip("/"))
    return list(dict.fromkeys(found))
