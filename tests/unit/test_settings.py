import os

import pytest
from tenkyo.problems import Refused
from tenkyo.settings import find_settings
from tenkyo.settings.editing import add_path

TYPICAL = '# 研究室の共有設定です。\nlibrary = ["文献", "先行研究/論文"]\nown = ["文献/自分の*.pdf"]\n'


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("TENKYO_CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "project").mkdir()
    return tmp_path.resolve() / "project"


def settings_of(root, text, encoding="utf-8"):
    (root / "tenkyo.toml").write_bytes(text.encode(encoding))
    return find_settings(root)


def refusal(call, *arguments):
    with pytest.raises(Refused) as raised:
        call(*arguments)
    found = raised.value.problem
    return found.reason.format(**dict(found.facts))


def test_settings_are_found_upward_and_paths_count_from_them(root):
    settings_of(root, 'library = "refs"\nsensitivity = "High"')
    settings = find_settings(root / "chapters" / "one")
    assert (settings.root, settings.library, settings.sensitivity) == (root, (root / "refs",), "high")


def test_the_default_library_is_beside_the_draft_or_in_the_workspace(root):
    assert find_settings(root).library == ()
    (root / "文献").mkdir()
    assert find_settings(root).library == find_settings(root / "parts", root).library == (root / "文献",)
    assert settings_of(root, "").library == (root / "文献",)
    assert settings_of(root, "library = []").library == ()


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932", "euc-jp"])
def test_however_it_was_saved_it_reads_the_same(root, encoding, line_end):
    expected = settings_of(root, TYPICAL)
    assert expected.library == (root / "文献", root / "先行研究/論文")
    assert settings_of(root, TYPICAL.replace("\n", line_end), encoding) == expected


@pytest.mark.parametrize("name", ["文献", "資料", "論文", "参考文献", "先行研究"])
def test_one_japanese_word_in_cp932_is_enough_to_go_by(root, name):
    assert settings_of(root, f'library = ["{name}"]\r\n', "cp932").library == (root / name,)


def test_too_little_cp932_to_tell_is_not_guessed_at(root):
    assert "save it as UTF-8" in refusal(settings_of, root, "exclude = ['表']", "cp932")


def test_backslashes_that_toml_allows_separate_folders(root):
    settings = settings_of(root, "library = ['refs\\new']\n" + 'exclude = ["refs\\\\old\\\\*"]')
    assert (settings.library, settings.exclude) == ((root / "refs/new",), ("refs/old/*",))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('\nlibrary = ["C:\\Users\\aki"]', "backslash on line 2: write /"),
        ('library = ["refs\\"]', "backslash on line 1"),
        ('library = ["refs\\new"]', "backslash in a path under library"),
        ("library = [“refs”]", 'has “ on line 1: write a plain "'),
        ('library = ["refs”]\n', 'has ” on line 1: write a plain "'),
        ("library = [＂refs＂]", "has ＂ on line 1"),
        ('library　= ["「文献」"]', 'full-width "　" on line 1'),
        ('library = ["a"、"b"]', 'full-width "、" on line 1'),
        ('library ＝ ["a"]', 'full-width "＝" on line 1'),
        ('library =\xa0["a"]', "invisible character on line 1"),
        ('```toml\nlibrary = ["a"]\n```', "``` on line 1"),
        ("library = [references]", "without quotation marks on line 1"),
        ('libary = ["a"]', "did you mean library?"),
        ('Exclude = ["a"]', "did you mean exclude?"),
        ("zzz = 1", "the settings are library, bibliography"),
        ('[tenkyo]\nlibrary = ["a"]', "section [tenkyo]: remove that line"),
        ("library = [1]", "list of paths"),
        ('exclude = [""]', "list of paths"),
        ("sensitivity = 3", '"low", "normal" or "high"'),
        ('library = ["a"', "is not valid TOML"),
        ("library = " + "[" * 5000, "nested too deeply"),
    ],
)
def test_a_mistake_is_named_with_its_fix(root, text, message):
    assert message in refusal(settings_of, root, text)


def test_the_suffix_that_notepad_adds_is_pointed_out(root):
    (root / "tenkyo.toml.txt").write_text("")
    assert "remove the .txt" in refusal(find_settings, root)


def test_the_first_added_library_joins_the_default_one(root):
    (root / "references").mkdir()
    file = add_path(find_settings(root), "library", root.parent / "共有 papers")
    assert file.read_text(encoding="utf-8") == 'library = ["references", "../共有 papers"]\n'


def test_adding_keeps_comments_layout_bom_and_line_ends(root):
    text = '# 設定\r\nown = [\r\n    "a.pdf",  # 昨年\r\n]\r\nlibrary   = ["refs"] # here\r\n'
    settings = settings_of(root, text, "utf-8-sig")
    for _ in range(2):
        file = add_path(settings, "own", root / "refs/b.pdf")
    assert file.read_bytes() == text.replace("年\r\n", '年\r\n    "refs/b.pdf",\r\n').encode("utf-8-sig")


@pytest.mark.parametrize("text", ['exclude = "old"  # why', 'exclude = ["old"]  # why'])
def test_adding_to_a_lone_value_keeps_it(root, text):
    file = add_path(settings_of(root, text), "exclude", root / "a.md")
    assert find_settings(root).exclude == ("old", "a.md")
    assert "# why" in file.read_text()


@pytest.mark.parametrize("text", ["own = [“a”]", "own = 3", "onw = []"])
def test_a_broken_file_is_left_as_it_is(root, text):
    settings = find_settings(root)
    (root / "tenkyo.toml").write_text(text, encoding="utf-8")
    refusal(add_path, settings, "own", root / "a.md")
    assert (root / "tenkyo.toml").read_text(encoding="utf-8") == text


def test_a_failed_write_loses_nothing_and_leaves_nothing(root, monkeypatch):
    settings = settings_of(root, TYPICAL)

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in refusal(add_path, settings, "own", root / "a.md")
    assert [file.read_text(encoding="utf-8") for file in root.iterdir()] == [TYPICAL]


def test_a_linked_file_stays_linked(root):
    (root / "shared.toml").write_text("")
    (root / "tenkyo.toml").symlink_to("shared.toml")
    add_path(find_settings(root), "own", root / "a.md")
    assert (root / "shared.toml").read_text() == 'own = ["a.md"]\n'
