"""Hover text in the richest form that an editor shows. What came from a file always stays text."""

import json
import re
from dataclasses import dataclass
from urllib.parse import quote

from lsprotocol import types

from tenkyo.lsp.editor import Editor
from tenkyo.lsp.lines import one_line
from tenkyo.report.marking import Mark, Runs

# Markdown's syntax, and what turns a bare address into a link. Other punctuation is left alone, since
# terminal editors show the backslashes.
_SYNTAX = re.compile(r"[\\`*_\[\]<>&~|$#@]|:(?=//)|(?<=www)\.|^[-+=]", re.I)
# With no spaces around it, as in Japanese, `**` must enclose text that starts and ends with a letter.
_WORDS = re.compile(r"[^\W_](?:.*[^\W_])?")
_TAGS = {"shared": "mark", "swapped": "ins", "paired": "mark"}


@dataclass(frozen=True, slots=True)
class Markup:
    markdown: bool
    tags: bool

    @classmethod
    def of(cls, editor: Editor) -> "Markup":
        kinds = editor.can("text_document.hover.content_format") or ()
        tags = editor.can("general.markdown.allowed_tags") or ()
        return cls(types.MarkupKind.Markdown in kinds, "mark" in tags)

    def content(self, paragraphs: list[str]) -> types.MarkupContent:
        kind = types.MarkupKind.Markdown if self.markdown else types.MarkupKind.PlainText
        return types.MarkupContent(kind=kind, value="\n\n".join(filter(None, paragraphs)))

    def text(self, text: str) -> str:
        return _SYNTAX.sub(r"\\\g<0>", one_line(text)) if self.markdown else one_line(text)

    def strong(self, text: str) -> str:
        words = _WORDS.search(text)
        if not (self.markdown and words):
            return self.text(text)
        return f"{self.text(text[: words.start()])}**{self.text(words[0])}**{self.text(text[words.end() :])}"

    def link(self, label: str, location: types.Location) -> str:
        """Only editors that render HTML follow links. The others would show the whole address."""
        if not self.tags:
            return self.text(label)
        return f"[{self.text(label)}]({location.uri}#L{location.range.start.line + 1})"

    def command(self, label: str, name: str, argument: object) -> str:
        return f"[{self.text(label)}](command:{name}?{quote(json.dumps([argument]), safe='')})"

    def quotation(self, runs: Runs) -> str:
        return "> " + "".join(self._run(text, mark) for text, mark in runs)

    def _run(self, text: str, mark: Mark | None) -> str:
        if mark and self.tags:
            return f"<{_TAGS[mark]}>{self.text(text)}</{_TAGS[mark]}>"
        return self.strong(text) if mark == "shared" else self.text(text)
