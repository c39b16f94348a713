"""What an index's content depends on, besides its sources."""

import unicodedata
from functools import cache
from hashlib import blake2b
from pathlib import Path

import tantivy

_CODE = (
    "formats/*.py",
    *(f"language/{name}.py" for name in ("english", "folding", "japanese", "prose", "sentences", "words")),
    *(f"library/{name}.py" for name in ("passages", "reading", "sources", "store")),
)
_LIBRARIES = ("chardet", "fugashi", "pypdfium2", "pystemmer", "selectolax", "tantivy", "unidic_lite")


@cache
def analysis_version() -> bytes:
    """A digest of the code itself, which nobody can forget to raise."""
    digest = blake2b(unicodedata.unidata_version.encode())
    package = Path(__file__).parents[1]
    for file in sorted(file for pattern in _CODE for file in package.glob(pattern)):
        digest.update(file.read_bytes())
    # These folders' names hold the versions. importlib.metadata would add 40 ms to every command.
    installed = sorted(
        folder.name.lower() for folder in Path(tantivy.__file__).parents[1].glob("*.dist-info")
    )
    digest.update(" ".join(name for name in installed if name.partition("-")[0] in _LIBRARIES).encode())
    return digest.digest()
