"""`--meaning`."""

from collections.abc import Callable

from tenkyo.meaning.models import Models
from tenkyo.wording.labels import meaning_label


def open_models(show: Callable[[str, int, int], None]) -> Models:
    """Their process starts when it is first needed, and ends with this one."""
    return Models(lambda stage, done, total: show(meaning_label(stage), done, total))
