"""The changes that commands and quick-fixes make to `tenkyo.toml`."""

from pathlib import Path
from typing import Literal

from tenkyo.settings import FILE_NAME, Settings, default_library, locate, read_settings, spell
from tenkyo.settings.files import editing


def add_path(settings: Settings, key: Literal["library", "exclude", "own"], path: Path) -> Path:
    """Add a file or a folder to a list, and return the settings file. It is made if there is none.

    Raises `Refused`, and changes nothing, if the file is broken or can't be written.
    """
    root = settings.root
    file = root / FILE_NAME
    name = spell(root, path)
    with editing(file) as document:
        if file.exists():
            read_settings(root)
        if key not in document:
            # Naming a library switches the default one off, so that one is named too.
            document[key] = [spell(root, folder) for folder in default_library(root) if key == "library"]
        elif isinstance(document[key], str):
            document[key] = [str(document[key])]
        names = document[key]
        if locate(root, name) not in (locate(root, known) for known in names):
            names.append(name)
    return file
