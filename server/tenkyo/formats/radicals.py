"""Radicals that PDFs emit in place of the kanji that are drawn like them."""

import unicodedata

_KANGXI = "".join(map(chr, range(0x2F00, 0x2FD6)))

KANJI_FOR_RADICAL = str.maketrans(_KANGXI, unicodedata.normalize("NFKC", _KANGXI)) | str.maketrans(
    # For these, NFKC gives nothing or a Chinese form.
    "⺟⺠⻁⻄⻑⻘⻝⻣⻤⻨⻩⻫⻭⻯⻲⼾⿊",
    "母民虎西長青食骨鬼麦黄斉歯竜亀戸黒",
)
