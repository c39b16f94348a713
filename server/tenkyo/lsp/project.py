"""Which project a file belongs to, given the editor's workspace folders, and what it is in that project."""

from collections.abc import Iterable
from pathlib import Path

from tenkyo.dismissals import file as dismissals_file
from tenkyo.engine import Draft
from tenkyo.library.sources import Scope
from tenkyo.library.store import index_folder
from tenkyo.settings import DEFAULT_LIBRARIES, FILE_NAME, Settings, find_settings


def workspace_of(folder: Path, workspaces: list[Path]) -> Path:
    """The innermost workspace folder that holds `folder`, or else the first, or else `folder` itself."""
    holding = [root for root in workspaces if folder.is_relative_to(root)]
    return max(holding, key=lambda root: len(root.parts), default=(*workspaces, folder)[0])


def settings_for(folder: Path, workspace: Path) -> Settings:
    """Look upward from the folder, then at the workspace."""
    settings = find_settings(folder, workspace)
    if settings == Settings(folder) and (shared := find_settings(workspace)).library:
        return shared
    return settings


def settings_to_extend(folder: Path, workspace: Path) -> Settings:
    """The settings that a new library is added to. With none yet, they are the whole workspace's."""
    settings = settings_for(folder, workspace)
    unset = not settings.library and not (settings.root / FILE_NAME).exists()
    return Settings(workspace) if unset and folder.is_relative_to(workspace) else settings


def places_of_settings(folder: Path, workspace: Path) -> set[Path]:
    """Whatever would give the folder other settings by appearing, changing or going."""
    files = {root / FILE_NAME for root in (folder, *folder.parents, workspace)}
    return files | {root / name for root in (folder, workspace) for name in DEFAULT_LIBRARIES}


def files_of_settings(settings: Settings) -> set[Path]:
    beside = {settings.root / name for name in (*DEFAULT_LIBRARIES, dismissals_file.FILE_NAME)}
    return beside | {*settings.bibliography, *settings.synonyms}


def files_of_library(scope: Scope) -> frozenset[Path]:
    """What a library needs outside its folders. The index holds the texts of PDFs, and may be deleted."""
    return scope.linked | {index_folder(scope)}


def is_source(draft: Draft, open_libraries: Iterable[Scope]) -> bool:
    """Whether the file is there to be read. In a project that is its own library, all are drafts."""
    if not (path := draft.path):
        return False
    if not (own := draft.scope):
        return any(_holds(scope, path) for scope in open_libraries)
    return _holds(own, path) and not _holds(own, draft.settings.root)


def _holds(scope: Scope, path: Path) -> bool:
    return path in scope.linked or any(path.is_relative_to(root) for root in scope.roots)
