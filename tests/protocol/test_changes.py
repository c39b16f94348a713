"""Editors send only what changed, and the server's copy must stay the same as theirs."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lsprotocol import types
from protocol.lsp_client import CODECS, position
from protocol.samples import LEAVES, OWN
from tenkyo.lsp.drafts import Buffer

# Python takes the form feed, U+0085 and U+2028 for line ends. Editors don't.
TEXTS = st.lists(st.sampled_from(["a", "あ", "𠮷", "\n", "\r\n", "\r", "\f", "\x85", "\u2028"])).map("".join)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(TEXTS, st.sampled_from(list(CODECS)), st.data())
def test_changes_in_any_order_give_the_editors_text(text, encoding, data):
    buffer, changes = Buffer("untitled:1", Path("a.md"), ".md", 1, text, encoding), []
    for new in data.draw(st.lists(TEXTS, max_size=5)):
        if data.draw(st.integers(0, 9)) == 9:
            changes.append(types.TextDocumentContentChangeWholeDocument(text := new))
            continue
        places = st.sampled_from([at for at in range(len(text) + 1) if text[at - 1 : at + 1] != "\r\n"])
        start, end = sorted([data.draw(places), data.draw(places)])
        ends = (types.Position(**position(text, at, encoding)) for at in (start, end))
        changes.append(types.TextDocumentContentChangePartial(range=types.Range(*ends), text=new))
        text = text[:start] + new + text[end:]
    assert buffer.edited(2, changes).text == text


@pytest.mark.parametrize("encoding", CODECS)
def test_a_passage_typed_after_text_from_a_pdf_is_marked_where_it_stands(start, project, encoding):
    client = start(project, encoding=encoding)
    assert client.initialized["capabilities"]["textDocumentSync"]["change"] == 2
    before = f"𠮷\f{OWN}\u2028\r\n\r\n"
    uri = client.open(project / "a.md", f"{before}\r\n")
    at = len(before)
    client.edit(uri, [(at, at, LEAVES[:9]), (at + 9, at + 9, LEAVES[9:]), (0, 0, "😀\r\n\r\n")])
    [mark] = client.marks(uri)
    assert client.covered(client.texts[uri], mark["range"]) == LEAVES
