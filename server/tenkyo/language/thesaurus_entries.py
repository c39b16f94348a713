"""From a dictionary's headword, or a line of the writer's synonym file, to the thesaurus's keys."""

import re
from pathlib import Path

from tenkyo.formats.decoding import read_text
from tenkyo.language.folding import fold
from tenkyo.language.prose import words
from tenkyo.language.words import Kind, Word
from tenkyo.problems import Refused, problem

# These join a phrase's parts or attach it to a sentence, and take nothing from its meaning.
_JOINERS = frozenset(["の", "が", "を", "に", "と", "て", "だ", "of", "the", "and", "to", "in", "for", "on"])
_ENDINGS = frozenset(["だ", "の", "に", "と", "たり", "事"])

_SEPARATOR = re.compile("[、,，､;；\t]")
_COMMENT = re.compile(r"(?:^|\s)[#＃].*")
_LINE_END = re.compile(r"\r\n?|\n")


def key_of(headword: str) -> str | None:
    """The headword's terms, joined by spaces.

    None if they mean something else once its function words are gone: 正しくない is not 正しい, 気が付く is
    not 気, and "give up" is not "give".
    """
    parts = [word for word in words(fold(headword)) if word.kind is not Kind.SYMBOL]
    while len(parts) > 1 and _is_ending(parts[-1], parts[-2]):
        parts.pop()
    if not (parts and parts[0].term and parts[-1].term):
        return None
    if any(not word.term and word.lemma not in _JOINERS for word in parts):
        return None
    return " ".join(word.term for word in parts if word.term)


def _is_ending(word: Word, previous: Word) -> bool:
    if word.lemma == "為る":
        # 増加する is 増加, but 大きくする is not 大きい.
        return not previous.form
    return word.lemma in _ENDINGS


def read_groups(path: Path) -> list[frozenset[str]]:
    """The keys on each line of a writer's synonym file, or `Refused`."""
    groups = []
    for number, line in enumerate(_LINE_END.split(read_text(path)), 1):
        # A spreadsheet pads short rows with separators, and may put a cell in quotation marks.
        cells = (cell.strip().strip('"') for cell in _SEPARATOR.split(_COMMENT.sub("", line)))
        headwords = [cell for cell in cells if cell]
        if len(headwords) == 1:
            raise Refused(
                problem(path, "line {line} needs two or more words, separated by commas", line=number)
            )
        if headwords:
            groups.append(frozenset(_checked_key(headword, path, number) for headword in headwords))
    return groups


def _checked_key(headword: str, path: Path, line: int) -> str:
    key = key_of(headword)
    if key is None:
        raise Refused(
            problem(
                path,
                'line {line}: "{word}" depends on a function word, a symbol or a lone letter, '
                "which are not compared",
                line=line,
                word=headword,
            )
        )
    return key
