"""Plain text."""

import re

from tenkyo.formats.document import Block, Document

_PARAGRAPH = re.compile(r"\S[^\r\n]*(?:(?:\r\n?|\n)[^\S\r\n]*\S[^\r\n]*)*")


def parse(text: str) -> Document:
    return Document(text, tuple(Block(m.start(), m[0].rstrip()) for m in _PARAGRAPH.finditer(text)))
