"""Starting the worker when it is needed, and waiting for it without ceasing to listen."""

import multiprocessing
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from tenkyo.language.background import Floats
from tenkyo.meaning import worker
from tenkyo.meaning.catalogue import Pretrained, Unavailable
from tenkyo.problems import Checkpoint, Problem, problem

# A writer who pauses for longer gets the memory back, and waits some seconds at the next edit.
IDLE_SECONDS = 300
_POLL_SECONDS = 0.05


class Runner:
    """For one thread at a time."""

    def __init__(self, downloading: Callable[[int, int], None], idle_seconds: float = IDLE_SECONDS) -> None:
        self._downloading = downloading
        self._idle_seconds = idle_seconds
        self._worker: tuple[BaseProcess, Connection] | None = None
        self._owed: Pretrained | None = None
        """The model whose answer has not been read, because the wait for it was cancelled."""

    def run(self, model: Pretrained, inputs: Sequence[object], checkpoint: Checkpoint) -> Floats:
        # A worker may have gone idle just as it was asked, so its end is a failure only the second time.
        for _ in range(2):
            try:
                connection = self._connection()
                self._wait(connection, checkpoint)
                connection.send((model, inputs))
                self._owed = model
                answer = self._wait(connection, checkpoint)
            except (EOFError, OSError):
                self.stop()
                continue
            if isinstance(answer, Problem):
                raise Unavailable(answer)
            assert answer is not None
            return answer
        raise Unavailable(
            problem(None, "Meaning was not checked, because its process stopped. It needs 2 GB of memory.")
        )

    def stop(self) -> None:
        running, self._worker, self._owed = self._worker, None, None
        if running:
            process, connection = running
            process.kill()
            process.join()
            with suppress(OSError):
                connection.close()

    def _connection(self) -> Connection:
        if not self._worker:
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            process = context.Process(target=worker.serve, args=(theirs, self._idle_seconds), daemon=True)
            with theirs:
                process.start()
            self._worker = process, ours
        return self._worker[1]

    def _wait(self, connection: Connection, checkpoint: Checkpoint) -> Floats | Problem | None:
        """The answer that is owed, if one is."""
        answer = None
        while self._owed:
            checkpoint()
            if connection.poll(_POLL_SECONDS):
                answer = connection.recv()
                if isinstance(answer, int):
                    self._downloading(answer, self._owed.megabytes)
                else:
                    self._owed = None
        return answer
