"""Text from a file, made fit for one line of an editor's interface."""

import re

# Line breaks, terminal escapes, and overrides of the writing direction.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")


def one_line(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def clipped(text: str, length: int) -> str:
    return one_line(text if len(text) <= length else f"{text[:length]}…")


def inert(message: str) -> str:
    """For a notification, where VS Code turns `[label](command:…)` into a link."""
    return "\n".join(map(one_line, message.split("\n"))).replace("](", "] (")
