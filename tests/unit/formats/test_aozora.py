import random

import pytest
from tenkyo.formats.aozora import mask
from tenkyo.formats.document import GAP, SKIP

RULE = "-" * 55
LEGEND = f"丘の風\r\n\r\n{RULE}\r\n【テキスト中に現れる記号について】\r\n\r\n《》：ルビ\r\n{RULE}\r\n"
COLOPHON = "\r\n底本：「風の本」丘書房\r\n青空文庫作成ファイル：\r\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("丘《おか》の上の｜観測所《かんそくじょ》", "丘の上の観測所"),
        ("［＃３字下げ］風［＃「風」に傍点］が吹く", "風が吹く"),
        ("※［＃「風＋占」、第4水準］《そよ》ぐ", f"{GAP}ぐ"),
        ("風［＃「※［＃「風＋占」］」は底本では「凪」］だ", "風だ"),
        (f"{LEGEND}硝子《ガラス》とwind《ウインド》{COLOPHON}", "丘の風硝子とwind"),
        (f"{LEGEND}硝子《ガラス》{COLOPHON}".replace("\n", ""), "丘の風硝子"),
    ],
)
def test_notation_is_masked(text, expected):
    assert "".join(mask(text).replace(SKIP, "").split()) == expected


@pytest.mark.parametrize(
    "text",
    [
        "モネの《睡蓮》と、歌劇《カルメン》を論じる。",
        "絵画｜連作の《積みわら》は《ひまわり》より早い。",
        "底本：初版による。\n以下、本文を引く。",
        "閉じない《かっこと［＃注",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert mask(text) == text


def test_length_and_line_ends_are_kept():
    chance = random.Random(7)
    parts = [*"《》｜［＃］※丘おカ\n\r", "［＃", LEGEND, COLOPHON]
    for _ in range(1000):
        text = "".join(chance.choices(parts, k=25))
        for plain, masked in zip(text, mask(text), strict=True):
            assert masked == plain or (masked in (SKIP, GAP) and plain not in "\r\n")
