"""Results as text for a terminal."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from tenkyo.cli.terminal import Piece, Terminal
from tenkyo.cohort.results import Cohort, Pair
from tenkyo.findings import Excerpt, Finding, Match
from tenkyo.formats.document import Document
from tenkyo.positions import LineIndex
from tenkyo.report.marking import Runs, claim_runs, counterpart_runs, draft_runs, excerpt_runs, source_runs
from tenkyo.report.places import Names, source_locator
from tenkyo.report.results import Checks, Comparisons, cohort_checks, evidence
from tenkyo.report.summaries import (
    citations_summary,
    cohort_caution,
    cohort_summary,
    copy_hints,
    draft_summary,
    findings_summary,
    measures_summary,
)
from tenkyo.wording import tr, tr_count
from tenkyo.wording.labels import distance_label, listed
from tenkyo.wording.messages import finding_advice, finding_message, match_facts

# About five lines of English. The HTML report has the whole passage.
LONGEST_EXCERPT = 400

_SEVERITY_STYLES = {"warning": "bold yellow", "information": "bold blue"}
# Underlining and brackets carry the marks where colour doesn't.
_MARK_STYLES = {"shared": "underline red", "swapped": "italic underline cyan", "paired": "bold"}
_MARK_BRACKETS = {"shared": "[{}]", "swapped": "{{{}}}", "paired": "{}"}


class Printer:
    def __init__(self, terminal: Terminal, name: Names) -> None:
        self.say = terminal.say
        self.name = name
        self.not_checked = partial(terminal.not_checked, name=name)
        self._colour = terminal.colour
        self._locate = source_locator()

    def checks(self, checks: Checks) -> None:
        for checked in checks.drafts:
            self.findings(checked.path, checked.document, checked.report.findings, checks.titles)
        self.not_checked((*checks.skipped, *(each for one in checks.drafts for each in one.report.unchecked)))
        for checked in checks.drafts:
            self.say((self.name(checked.path), "bold"), ": ", draft_summary(checked))
            if citations := citations_summary(checked.report):
                self.say("  ", citations)
            for hint in copy_hints(checked, self.name):
                self.say("  ", hint)
        self.legend(any(finding.match for one in checks.drafts for finding in one.report.findings))

    def comparisons(self, comparisons: Comparisons) -> None:
        for pair in comparisons.pairs:
            self.findings(pair.draft, pair.document, pair.findings, {})
        self.not_checked(comparisons.skipped)
        for pair in comparisons.pairs:
            names = tr("{a} and {b}", a=self.name(pair.draft), b=self.name(pair.source))
            self.say((names, "bold"), ": ", findings_summary(len(pair.findings)))
            self.say("  ", distance_label(pair.distance))
        self.legend(any(pair.findings for pair in comparisons.pairs))

    def cohort(self, cohort: Cohort) -> None:
        for checked in cohort_checks(cohort):
            self.findings(checked.path, checked.document, checked.report.findings, {})
        for credit in cohort.credits:
            users = listed(list(dict.fromkeys(self.name(submission.path) for submission, _ in credit.uses)))
            source = credit.uses[0][1].match.source
            self.say((tr("Shared with a known source"), "bold"), ":", *self.place(source, {}))
            self.say("  ", users)
            self.say()
        for pair in cohort.outliers:
            self._pair(cohort, pair)
        self.not_checked(cohort.skipped)
        for number, group in enumerate(cohort.groups, 1):
            members = listed([self.name(submission.path) for submission in group])
            self.say((tr("Group {number}", number=number), "bold"), ": ", members)
        self.say((cohort_summary(cohort), "bold"))
        if cohort.outliers:
            self.say(cohort_caution())
        self.legend(bool(cohort.outliers))

    def findings(
        self, path: Path, document: Document, findings: tuple[Finding, ...], titles: Mapping[Path, str]
    ) -> None:
        lines = LineIndex(document.text if findings else "")
        for finding in findings:
            line, column = lines.position(finding.span.start)
            self.say(
                (f"{self.name(path)}:{line + 1}:{column + 1}:", "bold"),
                " ",
                (finding.code, _SEVERITY_STYLES[finding.severity]),
                " ",
                finding_message(finding, self.name),
            )
            page = bisect_right(document.pages, finding.span.start)
            self.say("  ", (tr("Draft"), "dim"), *_page(page))
            if finding.match:
                self._match(document, replace(finding.match, span=finding.span), titles)
            elif finding.citation:
                self.excerpt(claim_runs(document, finding.citation))
                for passage in evidence(finding):
                    self.say("  ", (tr("Source"), "dim"), *self.place(passage, titles))
                    self.excerpt(excerpt_runs(passage))
            self.say("  ", (finding_advice(finding), "green"))
            self.say()

    def legend(self, needed: bool) -> None:
        if needed:
            shared, swapped = tr("shared words"), tr("synonyms or differing words")
            self.say(
                (tr("Key:"), "dim"),
                " ",
                *self._marked([(shared, "shared"), (" ", None), (swapped, "swapped")]),
            )

    def excerpt(self, runs: Runs) -> None:
        self.say(("    | ", "dim"), *self._marked(_shortened(runs)))

    def place(self, excerpt: Excerpt, titles: Mapping[Path, str]) -> Iterator[Piece]:
        yield f" {self.name(excerpt.path)}"
        if position := self._locate(excerpt):
            yield f":{position.line + 1}:{position.column + 1}"
        yield from _page(excerpt.page)
        if (title := titles.get(excerpt.path)) and not self.name.anonymous:
            yield " " + tr("“{title}”", title=title)

    def _match(self, document: Document, match: Match, titles: Mapping[Path, str]) -> None:
        self.excerpt(draft_runs(document, match))
        self.say("  ", (tr("Source"), "dim"), *self.place(match.source, titles))
        self.excerpt(source_runs(match))
        for other in match.others:
            self.say("  ", (tr("Also in"), "dim"), *self.place(other, titles))
        for fact in match_facts(match):
            self.say("  ", (fact, "dim"))

    def _pair(self, cohort: Cohort, pair: Pair) -> None:
        """A pair with its longest passage."""
        self.say((tr("{a} and {b}", a=self.name(pair.a.path), b=self.name(pair.b.path)), "bold"))
        self.say("  ", (measures_summary(pair, cohort.distribution), "dim"))
        if pair.passages:
            shared = max(pair.passages, key=lambda each: each.match.span.length)
            match, document = shared.match, pair.a.documents[shared.file]
            page = bisect_right(document.pages, match.span.start) or None
            self.say(" ", *self.place(Excerpt(shared.file, match.span, "", page=page), {}))
            self.excerpt(draft_runs(document, match))
            self.say(" ", *self.place(match.source, {}))
            self.excerpt(counterpart_runs(pair.b.documents[match.source.path], match))
        if (more := len(pair.passages) - 1) > 0:
            line = tr_count(
                "{count} more passage is in the HTML report.",
                "{count} more passages are in the HTML report.",
                more,
            )
            self.say("  ", (line, "dim"))
        self.say()

    def _marked(self, runs: Runs) -> Iterator[Piece]:
        for text, mark in runs:
            if not mark:
                yield text
            else:
                yield (text, _MARK_STYLES[mark]) if self._colour else _MARK_BRACKETS[mark].format(text)


def _page(page: int | None) -> list[Piece]:
    return [" ", tr("p. {page}", page=page)] if page else []


def _shortened(runs: Runs) -> Runs:
    """The stretch that starts a little before the first mark."""
    total = sum(len(text) for text, _ in runs)
    lead = len(runs[0][0]) if len(runs) > 1 and not runs[0][1] else 0
    start = max(0, min(lead - LONGEST_EXCERPT // 8, total - LONGEST_EXCERPT))
    end = start + LONGEST_EXCERPT
    kept: Runs = [("…", None)] if start else []
    at = 0
    for text, mark in runs:
        if part := text[max(start - at, 0) : max(end - at, 0)]:
            kept.append((part, mark))
        at += len(text)
    return [*kept, ("…", None)] if end < total else kept
