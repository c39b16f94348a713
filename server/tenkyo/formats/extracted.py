"""What the readers of PDF, Word, HTML and EPUB share: paragraphs in, a `Document` out."""

import re
import unicodedata
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from tenkyo.formats.decoding import read_bytes
from tenkyo.formats.document import GAP, SKIP, Block, Document, Kind, Note
from tenkyo.formats.radicals import KANJI_FOR_RADICAL
from tenkyo.problems import Refused, problem
from tenkyo.spans import Span

# Nearly all of a large file is pictures. A book of 2,000 scanned pages takes half of this.
LARGEST_FILE = 500_000_000
# A dense English book of 2,000 pages has half as many.
MOST_CHARACTERS = 20_000_000

PARAGRAPH_BREAK = "\n\n"
UNSPACED = "⺀-⿟、-ヿ㐀-鿿豈-﫿！-ﾟ\U00020000-\U0003134f"
"""The characters of scripts that put no space between words."""
NOTE_MARK = "⁎"
"""Stands where a footnote is anchored, and before the note's text. A number would pass for a citation."""


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    kind: Kind | None = "paragraph"
    """`None` is shown but is not prose: code, a table of contents."""


_INVISIBLE = re.compile(f"[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\ud800-\udfff\ufeff\ufffe\uffff{SKIP}{GAP}]")
_SPACES = re.compile(r"[^\S\u3000]{2,}|[^\S \u3000]")
_RADICAL = re.compile("[⺀-⿟]")
_RAISED = str.maketrans("0123456789+-−–()*∗,", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾﹡﹡˒")
_RAISED_NUMBER = re.compile(r"[*∗(]*[0-9][-–−0-9,()]*")
_MARKS = f"⁰¹²³⁴-⁻⁽⁾﹡˒{NOTE_MARK}"
# The exponent of "km²" belongs to its word.
_NOT_PROSE = re.compile(rf"[⟦{_MARKS}](?:(?<=⟦)[^⟦⟧]*⟧|(?<!⟦)(?<![\d\sckm]m[²³])[{_MARKS}]*)")
_ANCHOR = re.compile(NOTE_MARK)

_PLACEHOLDER_TITLE = re.compile(
    r"""^Microsoft\ (Word|PowerPoint)
    | \.(docx?|dvi|tex|pdf|indd|qx[dp]|rtf|txt|odt|jtd|html?|e?ps|pptx?|xlsx?|mcd|pwd)$
    | ^(untitled|無題|名称未設定|タイトルなし|(word\ )?document|文書|title|タイトル
       |slide|スライド|unknown|\(anonymous\))[-\ \d]*$
    | ^[\W\d_]*$ | ^<[0-9a-f]{8} | ^[a-z]:\\ | ^(about:|[a-z]+://)
    | ^(?=.*[_\d])[!-~]+$ | \ufffd""",
    re.VERBOSE | re.IGNORECASE,
)
# Programs fill in the name of the account or of the computer's maker. A person's name has two parts.
_PERSON = re.compile(rf"[^\W\d_][^\d@_\\]*[ \u3000][^\d@_\\]+|[{UNSPACED}]{{2,}}")
_ACCOUNT = re.compile(r"user|owner|admin|customer|microsoft|unknown|ユーザ|管理者|事務局|不明", re.IGNORECASE)
_LONGEST_NAME = 300


def read_file(path: Path) -> bytes:
    if data := read_bytes(path, LARGEST_FILE):
        return data
    raise Refused(problem(path, "is empty"))


def damaged(path: Path) -> Refused:
    return Refused(problem(path, "is damaged, cut short, or not what its name says"))


def limit_length(path: Path, characters: int) -> None:
    if characters > MOST_CHARACTERS:
        raise Refused(problem(path, "has more than {limit} characters", limit=f"{MOST_CHARACTERS:,}"))


def tidy(text: str) -> str:
    """The text on one line, with nothing in it that a terminal would obey or an editor can't show."""
    if _RADICAL.search(text):
        text = text.translate(KANJI_FOR_RADICAL)
    return _SPACES.sub(" ", _INVISIBLE.sub("", text)).strip()


def formula(text: str) -> str:
    """Mathematics, in brackets that keep it out of the prose."""
    return f"⟦{text.strip()}⟧"


def raised(text: str) -> str:
    """Superscript text. A number stays raised, so that a note's mark is not read as part of a word."""
    return text.translate(_RAISED) if _RAISED_NUMBER.fullmatch(text) else text


def _mask(match: re.Match[str]) -> str:
    return (GAP if match[0][0] == "⟦" else SKIP).ljust(len(match[0]), SKIP)


def real_title(title: str) -> str:
    """The title, unless it is a file name or a program's placeholder."""
    title = unicodedata.normalize("NFC", tidy(title))
    return "" if len(title) > _LONGEST_NAME or _PLACEHOLDER_TITLE.search(title) else title


def real_authors(fields: Iterable[str]) -> tuple[str, ...]:
    """The people that metadata fields name."""
    names: list[str] = []
    for field in fields:
        for group in re.split("[;；、，]| and | & ", tidy(field[: 10 * _LONGEST_NAME])):
            parts = [part.strip() for part in group.split(",") if part.strip()]
            # "Mori, Aya" is one person, and "Aya Mori, Ken Ito" are two.
            listed = all(" " in part or (len(part) > 2 and not part.isascii()) for part in parts)
            names += parts if listed else [group.strip()]
    return tuple(
        dict.fromkeys(name for name in names if _PERSON.fullmatch(name) and not _ACCOUNT.search(name))
    )


def _notes(blocks: list[Block], text: str) -> Iterator[Note]:
    """Pair each note with the first mark before it that has no note yet."""
    anchors: deque[int] = deque()
    note = None
    for block in blocks:
        if block.kind != "note":
            anchors = (
                deque(mark.start() for mark in _ANCHOR.finditer(text, block.start, block.end)) or anchors
            )
        elif text.startswith(NOTE_MARK, block.start):
            if note:
                yield note
            at = anchors.popleft() if anchors else block.start
            note = Note(Span(at, at + 1), Span(block.start + len(f"{NOTE_MARK} "), block.end))
        elif note:
            note = Note(note.anchor, Span(note.body.start, block.end))
    if note:
        yield note


def assemble(path: Path, paragraphs: Iterable[Paragraph], title: str, authors: Iterable[str]) -> Document:
    """One paragraph a line, with a blank line between."""
    lines: list[str] = []
    blocks: list[Block] = []
    start = 0
    for paragraph in paragraphs:
        limit_length(path, start + len(paragraph.text))
        if line := tidy(paragraph.text):
            if paragraph.kind:
                blocks.append(Block(start, _NOT_PROSE.sub(_mask, line), paragraph.kind))
            lines.append(line)
            start += len(line) + len(PARAGRAPH_BREAK)
    if not lines:
        raise Refused(problem(path, "has no text"))
    text = PARAGRAPH_BREAK.join(lines) + "\n"
    notes = tuple(_notes(blocks, text)) if NOTE_MARK in text else ()
    return Document(text, tuple(blocks), title=real_title(title), authors=real_authors(authors), notes=notes)
