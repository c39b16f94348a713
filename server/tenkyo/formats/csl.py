"""CSL-JSON, its YAML form, and Typst's Hayagriva."""

import json
import re
from typing import Any

from tenkyo.formats import metadata
from tenkyo.formats.entry import Entry, dois
from tenkyo.formats.metadata import field, items, string
from tenkyo.problems import Problem, Refused, problem
from tenkyo.spans import Span

_YEAR = re.compile(r"\d{4}")
_TAG = re.compile(r"</?(?:i|b|sub|sup|span)\b[^<>]*>")
_KEY_IN_NOTE = re.compile(r"(?i)citation[ -]key: *(\S+)")
_KEY_LINE = re.compile(r"""(?m)\bid"?\s*:\s*["']?([^\s"',]+)|^([^\s:#-][^\s]*):\s*$""")


def parse_json(text: str) -> tuple[list[Entry], list[Problem]]:
    try:
        data = json.loads(text) if text.strip() else []
    except (ValueError, RecursionError) as error:
        raise Refused(problem(None, "is not valid JSON: {cause}", cause=error)) from error
    return _parse(field(data, "items") or data, text)


def parse_yaml(text: str) -> tuple[list[Entry], list[Problem]]:
    data = metadata.load(text)
    if isinstance(data, dict) and "references" not in data:
        data = [{**item, "id": key} for key, item in data.items() if isinstance(item, dict)]
    return _parse(field(data, "references") or data, text)


def _parse(data: object, text: str) -> tuple[list[Entry], list[Problem]]:
    found = entries(data, text)
    if missing := len(items(data)) - len(found):
        return found, [problem(None, "has items with no id: {count}", count=missing)]
    return found, []


def entries(data: object, text: str) -> list[Entry]:
    """The entries in data that was loaded from `text`."""
    places = {match[1] or match[2]: Span(*match.span()) for match in _KEY_LINE.finditer(text)}
    return [entry for item in items(data) if isinstance(item, dict) and (entry := _entry(item, places))]


def _entry(item: dict[str, Any], places: dict[str, Span]) -> Entry | None:
    # Zotero's own export has a URL for an id, and the key that people cite in another field.
    names = (item.get("id"), item.get("citation-key"), item.get("citationKey"))
    keys = [*filter(None, map(string, names)), *_KEY_IN_NOTE.findall(string(item.get("note")))]
    if not keys:
        return None
    key = next((key for key in keys if "://" not in key), keys[0])
    doi = item.get("DOI") or item.get("doi") or field(item.get("serial-number"), "doi") or item.get("URL")
    files = [*items(item.get("file")), *(field(each, "path") for each in items(item.get("attachments")))]
    return Entry(
        key,
        _TAG.sub("", string(item.get("title")) or string(field(item.get("title"), "value"))),
        tuple(filter(None, map(_name, items(item.get("author") or item.get("editor"))))),
        _year(item.get("issued") or item.get("date")),
        next(iter(dois(string(doi))), ""),
        aliases=tuple(dict.fromkeys(alias for alias in keys if alias != key)),
        attachments=tuple(metadata.strings(files)),
        span=places.get(keys[0], Span(0, 0)),
    )


def _name(person: object) -> str:
    parts = (string(field(person, part)) for part in ("literal", "name", "family", "given"))
    return string(person) or ", ".join(filter(None, parts))


def _year(date: Any) -> str:
    for part in ("date-parts", "year", "raw", "literal"):
        date = field(date, part) or date
    for _ in range(2):
        date = next(iter(items(date)), "")
    year = _YEAR.search(string(field(date, "year") or date))
    return year[0] if year else ""
