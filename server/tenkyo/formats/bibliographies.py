"""A bibliography file in, entries out."""

from dataclasses import replace
from pathlib import Path

from tenkyo import formats
from tenkyo.formats import csl
from tenkyo.formats.entry import Entry
from tenkyo.problems import Problem, Refused, problem

BIBTEX_SUFFIXES = (".bib", ".bibtex")
_USUAL_JSON_NAMES = ("references.json", "bibliography.json", "library.json", ".csl.json")


def is_named_like_one(name: str) -> bool:
    return name.lower().endswith((*BIBTEX_SUFFIXES, *_USUAL_JSON_NAMES)) and not name.startswith(".")


def parse(path: Path, text: str) -> tuple[list[Entry], list[Problem]]:
    """The entries, and what is wrong with those that are broken; or `Refused`."""
    try:
        entries, problems = _parse(text, path.suffix.lower())
    except Refused as refusal:
        raise Refused(replace(refusal.problem, path=path)) from refusal
    return [replace(entry, path=path) for entry in entries], [replace(each, path=path) for each in problems]


def _parse(text: str, suffix: str) -> tuple[list[Entry], list[Problem]]:
    if suffix in BIBTEX_SUFFIXES:
        from tenkyo.formats import bibtex

        return bibtex.parse(text)
    if suffix == ".json":
        return csl.parse_json(text)
    if suffix in (".yaml", ".yml"):
        return csl.parse_yaml(text)
    if suffix in (".bbl", ".tex", ".md", ".txt"):
        entries = formats.parse(text, ".tex" if suffix == ".bbl" else suffix).entries
        if entries:
            return list(entries), []
    raise Refused(problem(None, "is not a bibliography in BibTeX, CSL-JSON or YAML"))
