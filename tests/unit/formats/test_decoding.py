import pytest
from tenkyo.formats.decoding import read_bytes, read_text
from tenkyo.problems import Refused

JAPANESE = "研究班は沿岸の十二地点で海水を採取し、濃度を測定した。\r\nTable 1 に結果を示す。\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *(
            (JAPANESE, name)
            for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp932", "euc-jp", "iso-2022-jp")
        ),
        ("①髙橋さんの報告を読んだ。", "cp932"),
        ("The café’s “menu” was short.", "cp1252"),
        ("𠮷 😀\x0c\u2028", "utf-8"),
        ("", "utf-8"),
        ("[]", "ascii"),
    ],
)
def test_text_as_people_save_it(tmp_path, text, encoding):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "a.txt") == text


def test_refusals_name_the_cause(tmp_path):
    (tmp_path / "a.txt").write_bytes(bytes(range(256)) * 8000)
    with pytest.raises(Refused, match="not a text file"):
        read_text(tmp_path / "a.txt")
    with pytest.raises(Refused, match="larger than"):
        read_bytes(tmp_path / "a.txt", limit=1_000_000)
    with pytest.raises(Refused, match="not a file"):
        read_text(tmp_path)
    with pytest.raises(Refused, match="could not be read"):
        read_text(tmp_path / "missing.txt")


def test_a_damaged_file_is_not_read_as_another_encoding(tmp_path):
    (tmp_path / "a.txt").write_bytes(JAPANESE.encode() + b"\xff" + JAPANESE.encode())
    with pytest.raises(Refused, match="damaged"):
        read_text(tmp_path / "a.txt")
