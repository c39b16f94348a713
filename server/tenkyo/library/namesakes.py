"""Telling by name alone which files were made from a draft: its PDF, its exports, its backups.

A wrong "yes" hides a source and a wrong "no" only shows a finding, so doubt means "no".
"""

import posixpath
import re
from collections.abc import Collection

_INNER_SUFFIX = re.compile(r"\.(?:md|qmd|rmd|tex|txt|typ|docx|html|pdf)$")
_COPY_PREFIX = re.compile(r"^(?:copy of |backup of |コピー ?[-~〜～] ?|(?:old|backup|旧)[-_ ])")
_COPY_WORD = (
    r"(?:copy|backup|bak|old|orig|original|final|draft|submitted|revised|rev|diff|knit|ver\.?|v(?=\d))"
    r"(?: ?\d{1,3}(?:\.\d{1,2})?)?"
)
_JAPANESE_COPY_WORD = r"の?(?:コピー|バックアップ|旧|最終|最新|提出|修正|改訂|第\d稿)[版稿用]?(?: ?\d{1,2})?"
_DATE = r"20\d\d[-_.]?[01]\d[-_.]?[0-3]\d(?:[-_ t]?\d{4,6})?"
_COPY_MARK = re.compile(
    rf"(?:[-_. (（]{{1,3}}(?:{_COPY_WORD}|{_DATE})|[-_. (（]{{0,3}}{_JAPANESE_COPY_WORD}"
    r"| \([^()]*(?:conflicted copy|競合コピー)[^()]*)[)）]?(?: \(\d{1,2}\))?$"
)
_DOWNLOAD_NUMBER = re.compile(r" ?\(\d{1,2}\)$")

# What templates, publishers and classes call everybody's file.
_GENERIC_WORDS = """abstract appendix article assignment bachelor body book chap chapter ch conclusion
    content dissertation doc document download essay file final full homework hw index input intro
    introduction kadai main manuscript master ms note notes output paper phd proposal readme report review
    sample sec section source submission summary template test text thesis untitled
    論文 卒論 修論 博論 卒業 修士 博士 学位 レポート 課題 期末 中間 最終 報告
    本文 資料 文書 無題 概要 要旨 予稿 序論 第 章 回"""
_GENERIC = re.compile(rf"[\W\d_]|{'|'.join(sorted(_GENERIC_WORDS.split(), key=len, reverse=True))}")
_SHORTEST_DISTINCT_ASCII = 3

_WORK_FOLDERS = re.compile(
    r"(?:/_?(?:build|out|output|dist|target|book|site|src|tex|pdf|backups?|bak|old|バックアップ|旧))+$"
)


def base_name(path: str) -> str:
    """A `comparable` path's name without its suffix and the marks of a copy or a version."""
    name = posixpath.basename(path).rpartition(".")[0] or posixpath.basename(path)
    name = _COPY_PREFIX.sub("", name)
    while (shorter := _INNER_SUFFIX.sub("", _COPY_MARK.sub("", name))) and shorter != name:
        name = shorter
    # Downloading a class's work gives "report (1)" and "report (2)", by different people.
    unnumbered = _DOWNLOAD_NUMBER.sub("", name)
    return name if unnumbered == name or _is_generic(unnumbered) else unnumbered


def _is_generic(name: str) -> bool:
    return not _GENERIC.sub("", name) or (name.isascii() and len(name) < _SHORTEST_DISTINCT_ASCII)


def _home(path: str) -> str:
    return _WORK_FOLDERS.sub("", posixpath.dirname(path))


def made_from(draft: str, paths: Collection[str], *, anywhere: bool) -> set[str]:
    """Those of `paths` that are named after the draft. All are `comparable`.

    They lie beside it, or in its build and backup folders. With `anywhere` they may lie in one other
    folder too, unless the name is one that other people's files have.
    """
    name = base_name(draft)
    alike = {path for path in paths if name in path and base_name(path) == name}
    near = {path for path in alike if _home(path) == _home(draft)}
    far = alike - near
    one_of_a_class = draft in near and posixpath.basename(draft) in map(posixpath.basename, far)
    if not anywhere or _is_generic(name) or one_of_a_class or len(set(map(_home, far))) > 1:
        return near
    return alike
