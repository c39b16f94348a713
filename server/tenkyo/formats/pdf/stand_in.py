"""A stand-in for the Japanese, Chinese and Korean fonts that a PDF names but does not embed.

PDFium measures each glyph, and drops text that measures nothing. With the system's fonts, what is read
would depend on what is installed, and reading would take ten times as long. Widths come from the PDF itself.
"""

import ctypes
import struct
from typing import Any

import pypdfium2.raw as pdfium

_CHARSETS = (
    pdfium.FXFONT_SHIFTJIS_CHARSET,
    pdfium.FXFONT_HANGEUL_CHARSET,
    pdfium.FXFONT_GB2312_CHARSET,
    pdfium.FXFONT_CHINESEBIG5_CHARSET,
)


def _true_type() -> bytes:
    """A font of 1,000 units that draws every character as the same triangle."""
    box = (100, 0, 400, 700)
    glyph = struct.pack(">5hHH3B3h3hx", 1, *box, 2, 0, 1, 1, 1, 100, 300, -150, 0, 0, 700)
    tables = {
        b"cmap": struct.pack(">4HI2H6I", 0, 1, 3, 10, 12, 13, 0, 28, 0, 1, 0, 0x10FFFF, 1),
        b"glyf": glyph,
        b"head": struct.pack(">4I2H16x4h5h", 1 << 16, 0, 0, 0x5F0F3CF5, 0, 1000, *box, 0, 8, 2, 0, 0),
        b"hhea": struct.pack(">I2h26xH", 1 << 16, 880, -120, 1),
        b"hmtx": struct.pack(">H2h", 1000, 0, 100),
        b"loca": struct.pack(">3H", 0, 0, len(glyph) // 2),
        b"maxp": struct.pack(">I3H22x", 1 << 16, 2, 3, 1),
    }
    directory, body = struct.pack(">IH6x", 1 << 16, len(tables)), b""
    for tag, table in tables.items():
        directory += struct.pack(">4s4x2I", tag, 12 + 16 * len(tables) + len(body), len(table))
        body += table + bytes(-len(table) % 4)
    return directory + body


_FONT = _true_type()


def _map_font(_info: Any, _weight: int, _italic: int, charset: int, *_rest: Any) -> int | None:
    """Any handle will do. With none, PDFium uses its own Latin fonts."""
    return 1 if charset in _CHARSETS else None


def _font_data(_info: Any, _handle: int, table: int, buffer: Any, size: int) -> int:
    """Table 0 is the whole file."""
    if table:
        return 0
    if size >= len(_FONT):
        ctypes.memmove(buffer, _FONT, len(_FONT))
    return len(_FONT)


# PDFium keeps a pointer to this for as long as the process lives.
_FONTS = pdfium.FPDF_SYSFONTINFO(version=1)
_FONTS.MapFont = type(_FONTS.MapFont)(_map_font)
_FONTS.GetFontData = type(_FONTS.GetFontData)(_font_data)


def replace_system_fonts() -> None:
    pdfium.FPDF_SetSystemFontInfo(_FONTS)
