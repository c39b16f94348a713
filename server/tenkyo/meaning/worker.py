"""The process that runs the models, at low priority, until it has been idle for a while."""

import os
import signal
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from multiprocessing import parent_process
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from tenkyo.language.background import Floats
from tenkyo.meaning.catalogue import EMBEDDING, FILES, Pretrained, Unavailable
from tenkyo.problems import Problem, problem

_LIBRARIES = ("torch", "transformers")
# Windows has classes of priority in its place.
_NICENESS = 10


def missing_extra() -> Problem | None:
    if absent := [name for name in _LIBRARIES if not find_spec(name)]:
        return problem(
            None,
            "Meaning was not checked, because {library} is not installed. "
            "Install the extra tenkyo[meaning], as docs/meaning.md describes.",
            library=absent[0],
        )
    return None


def serve(connection: Connection, idle_seconds: float) -> None:
    """Answer each (model, inputs) with a row for each input, or with a `Problem`.

    During a download, the megabytes so far are sent ahead of the answer.
    """
    _step_back()

    @cache
    def loaded(model: Pretrained) -> Callable[[Sequence[Any]], Floats]:
        folder = _own_folder(model) or _hub_folder(model, connection.send)
        from tenkyo.meaning.networks import Embedder, Judge

        return Embedder(folder) if model == EMBEDDING else Judge(folder)

    with suppress(EOFError, OSError):
        while connection.poll(idle_seconds):
            model, inputs = connection.recv()
            try:
                answer: Floats | Problem = loaded(model)(inputs)
            except Unavailable as failure:
                answer = failure.problem
            except Exception as error:
                answer = problem(
                    None,
                    "Meaning was not checked, because {model} could not be run: {cause}",
                    model=model.own_folder or model.name,
                    cause=_cause(error),
                )
            connection.send(answer)


def _step_back() -> None:
    import psutil

    # Ctrl-C reaches the whole group, and is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(psutil.Error):
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", _NICENESS))
    # The libraries' bars and warnings must not get into a report.
    silence = os.open(os.devnull, os.O_WRONLY)
    for stream in (1, 2):
        os.dup2(silence, stream)
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    # At low priority on a busy machine, threads that spin while they wait would use up their turns.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    with suppress(ImportError):
        from tqdm import tqdm

        # Its own lock is a semaphore, which Python would report as leaked when this process is ended.
        tqdm.set_lock(threading.RLock())
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _own_folder(model: Pretrained) -> Path | None:
    folder = model.own_folder
    for name in FILES:
        if folder and not (folder / name).is_file():
            raise Unavailable(problem(folder / name, "is missing, so meaning was not checked"))
    return folder


def _hub_folder(model: Pretrained, announce: Callable[[int], None]) -> Path:
    """The network is used only for a file that is not in Hugging Face's cache."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from tqdm import tqdm

    class Announcing(tqdm):  # type: ignore[misc]
        def display(self, *_: object, **__: object) -> None:
            announce(self.n // 1_000_000)

    for name in FILES:
        path = try_to_load_from_cache(model.name, name, revision=model.revision)
        if not isinstance(path, str):
            try:
                path = hf_hub_download(
                    model.name, name, revision=model.revision, token=False, tqdm_class=Announcing
                )
            except Exception as error:
                reason = problem(
                    None,
                    "Meaning was not checked, because {model} could not be downloaded: {cause}",
                    model=model.name,
                    cause=_cause(error),
                )
                raise Unavailable(reason) from error
    return Path(str(path)).parent


def _cause(error: BaseException) -> str:
    return str(error.__cause__ or error).strip().partition("\n")[0] or type(error).__name__
