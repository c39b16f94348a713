"""YAML: a Markdown file's front matter, a Quarto project and bibliographies."""

from functools import lru_cache
from typing import Any

from tenkyo.problems import Refused, problem


@lru_cache(maxsize=16)
def load(text: str) -> Any:
    """Mappings, lists and strings: nothing is converted, so that a key such as `no` or `010` stays itself."""
    import yaml

    try:
        return yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        cause = " ".join(str(error).split())
        raise Refused(problem(None, "is not valid YAML: {cause}", cause=cause)) from error


def field(mapping: object, name: str) -> Any:
    return mapping.get(name) if isinstance(mapping, dict) else None


def items(value: object) -> list[Any]:
    """A field that holds one item or a list of them."""
    return value if isinstance(value, list) else [value] if value else []


def strings(value: object) -> list[str]:
    return [item for item in items(value) if isinstance(item, str)]


def string(value: object) -> str:
    """The text of a scalar, and nothing for anything else."""
    return " ".join(str(value).split()) if isinstance(value, str | int | float) else ""
