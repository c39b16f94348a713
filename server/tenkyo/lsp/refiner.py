"""Checking drafts again with the optional models, on a thread of its own, after their first marks."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import cache

from tenkyo.engine import Memo
from tenkyo.library.indexing import Progress
from tenkyo.lsp import faults
from tenkyo.lsp.checker import Checker
from tenkyo.lsp.drafts import Checked, check
from tenkyo.lsp.editor import Editor
from tenkyo.meaning.models import Models, Stage
from tenkyo.problems import Cancelled, Checkpoint, Problem
from tenkyo.wording.labels import meaning_label

# The models are not asked about a sentence that is still being typed.
DELAY_SECONDS = 0.2


class Refiner:
    def __init__(
        self,
        editor: Editor,
        latest: Callable[[str], tuple[Checked, Memo] | None],
        show: Callable[[Checked, Checked], None],
    ) -> None:
        """`latest` gives an open draft's check, if it is up to date. `show` puts another in its place."""
        self._editor, self._latest, self._show = editor, latest, show
        self._models = Models()
        self._checker = Checker(self._refine)
        self.failure: Problem | None = None
        """Why the models can't be used. They are not tried again until this is cleared."""

    def noted(self, checked: Checked, last: Checked | None) -> Checked:
        """A check by words, with what is still missing from it. An edit's short wait is not announced."""
        if self.failure:
            return replace(checked, unchecked=(self.failure, *checked.unchecked), refining=False)
        return replace(checked, refining=not last or last.refining or last.library is not checked.library)

    def wake(self, uri: str) -> None:
        """Stop what is under way, and turn to this draft."""
        self._checker.first(uri, DELAY_SECONDS)

    def _refine(self, uri: str, checkpoint: Checkpoint) -> None:
        if not (latest := self._latest(uri)):
            return
        checked, memo = latest

        def still_wanted() -> None:
            checkpoint()
            if not self._latest(uri):
                raise Cancelled

        try:
            if not self.failure:
                self._show(checked, self._with_models(checked, memo, still_wanted))
                return
        except Cancelled:
            raise
        except Exception as error:
            self.failure = faults.as_problem(error)
        if self.failure not in checked.unchecked:
            self._show(checked, self.noted(checked, None))

    def _with_models(self, checked: Checked, memo: Memo, checkpoint: Checkpoint) -> Checked:
        with ExitStack() as bars:

            @cache
            def bar(stage: Stage) -> Progress:
                return bars.enter_context(self._editor.progress_bar(meaning_label(stage)))

            models = self._models
            models.progress = lambda stage, done, total: bar(stage)(done, total)
            models.checkpoint = checkpoint
            return check(checked.buffer, checked.draft, checked.library, memo.refining(), checkpoint, models)
