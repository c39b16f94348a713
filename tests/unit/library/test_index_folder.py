import sys

from tenkyo.library.sources import Scope
from tenkyo.library.store import index_folder


def test_a_locale_that_decodes_file_names_otherwise_has_its_own_index(tmp_path, monkeypatch):
    scope = Scope((tmp_path,))
    usual = index_folder(scope)
    monkeypatch.setattr(sys, "getfilesystemencoding", lambda: "euc_jp")
    assert index_folder(scope) != usual
