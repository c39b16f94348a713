"""What the fronts say, in English or Japanese.

English templates are the keys of gettext catalogues. Every `.po` file in a language's folder is merged.
"""

import os
import re
import sys
from functools import cache
from pathlib import Path
from typing import Literal

Language = Literal["en", "ja"]

# In gettext's order, after Tenkyo's own.
_LOCALE_VARIABLES = ("TENKYO_LANGUAGE", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
_WINDOWS_PRIMARY_LANGUAGE = 0x3FF
_WINDOWS_JAPANESE = 0x11

_chosen: Language | None = None


def use_language(locale: str | None) -> None:
    """Speak the language of a locale such as "ja", "ja-JP" or "en_GB.UTF-8", or with None the system's."""
    global _chosen
    _chosen = "ja" if re.match(r"(?i)ja(panese)?(?![a-z])", locale or _system_locale()) else "en"


def language() -> Language:
    if _chosen is None:
        use_language(None)
    return _chosen or "en"


def tr(template: str, /, **facts: object) -> str:
    """A message, as plain text. Write `template` as a literal, so that the catalogue's test finds it."""
    return catalogue(language()).get(template, template).format(**facts)


def tr_count(one: str, many: str, count: int, /, **facts: object) -> str:
    """A message whose `{count}` decides between two English forms."""
    template = catalogue(language()).get(one, one if count == 1 else many)
    return template.format(count=f"{count:,}", **facts)


@cache
def catalogue(language: Language) -> dict[str, str]:
    """Each English template's translation. Japanese has one form for all numbers."""
    if language == "en":
        return {}
    import polib

    files = sorted(Path(__file__).with_name(language).glob("*.po"))
    entries = (entry for file in files for entry in polib.pofile(file, encoding="utf-8").translated_entries())
    return {entry.msgid: entry.msgstr or entry.msgstr_plural[0] for entry in entries}


def _system_locale() -> str:
    for name in _LOCALE_VARIABLES:
        if os.environ.get(name):
            return os.environ[name]
    if sys.platform == "win32":
        import ctypes

        if ctypes.windll.kernel32.GetUserDefaultUILanguage() & _WINDOWS_PRIMARY_LANGUAGE == _WINDOWS_JAPANESE:
            return "ja"
    return "en"
