"""Which models are used, and where they come from. Nothing in a project's folder has a say in this."""

import os
from dataclasses import dataclass
from pathlib import Path

from tenkyo.problems import Refused

FOLDER_VARIABLE = "TENKYO_MODELS_DIR"
FILES = ("config.json", "tokenizer.json", "model.safetensors")
"""All that is downloaded or read. None of them can hold code."""


class Unavailable(Refused):
    """The models can't be used. The check by words does not need them."""


@dataclass(frozen=True, slots=True)
class Pretrained:
    name: str
    revision: str
    """The one that the weights were fitted with."""
    megabytes: int

    @property
    def own_folder(self) -> Path | None:
        """Where the user keeps it, if they do."""
        named = os.environ.get(FOLDER_VARIABLE)
        return Path(named).expanduser() / self.name.partition("/")[2] if named else None


EMBEDDING = Pretrained(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    480,
)
DIMENSIONS = 384
ENTAILMENT = Pretrained(
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    574,
)
