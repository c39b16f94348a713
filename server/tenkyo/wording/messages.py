"""Findings, verdicts and problems as sentences of plain text. They give evidence, and accuse nobody."""

from collections.abc import Callable
from pathlib import Path

from tenkyo.findings import Citation, Conflict, Excerpt, Finding, Match
from tenkyo.problems import Problem
from tenkyo.wording import catalogue, language, tr
from tenkyo.wording.labels import change_label, distance_label, key_label, listed

Namer = Callable[[Path], str]
"""What to call a file."""

# A message is one line in an editor's list of problems.
LONGEST_WORDING = 60
MOST_SWAPS = 6


def file_name(path: Path) -> str:
    return path.name


def problem_reason(problem: Problem) -> str:
    """The reason alone, which reads after the file's name."""
    facts = dict(problem.facts)
    if cause := facts.get("cause"):
        # The operating system words its errors in English. The catalogue has the common ones.
        facts["cause"] = catalogue(language()).get(cause, cause)
    return tr(problem.reason, **facts)


def problem_message(problem: Problem, name: Namer = file_name) -> str:
    reason = problem_reason(problem)
    return f"{name(problem.path)}: {reason}" if problem.path else reason


def source_name(excerpt: Excerpt, name: Namer = file_name) -> str:
    """The source, with the page where it has pages."""
    if excerpt.page:
        return tr("{source}, p. {page}", source=name(excerpt.path), page=excerpt.page)
    return name(excerpt.path)


def finding_message(finding: Finding, name: Namer = file_name) -> str:
    """What was found, and where."""
    if finding.citation:
        return citation_message(finding.citation, name)
    assert finding.match
    source = source_name(finding.match.source, name)
    match finding.code:
        case "reuse/verbatim":
            return tr("The same wording is in {source}, which is not cited here.", source=source)
        case "reuse/edited":
            return tr("Nearly the same wording is in {source}, which is not cited here.", source=source)
        case "reuse/translation":
            return tr("Close to a translation of {source}, which is not cited here.", source=source)
        case "reuse/unquoted":
            return tr("The wording is that of {source}, but is not marked as a quotation.", source=source)
        case "reuse/uncited-quote":
            return tr("This quotation is in {source}, which is not cited here.", source=source)
        case "reuse/own":
            return tr("Close to your earlier work, {source}.", source=source)
    return tr("Close to a passage in {source}, which is not cited here.", source=source)


def finding_advice(finding: Finding) -> str:
    """What the writer can do about it."""
    return code_advice(finding.code)


def code_advice(code: str) -> str:
    match code:
        case "reuse/verbatim" | "reuse/edited":
            return tr("Quote it and cite the source, or put it in your own words and cite the source.")
        case "reuse/unquoted":
            return tr("Mark it as a quotation, or put it in your own words.")
        case "reuse/uncited-quote":
            return tr("Cite the source after the quotation.")
        case "reuse/own":
            return tr("Say that it appeared before, if your journal or school asks for that.")
        case "citation/unsupported":
            return tr("Check the source. Reword the claim, or cite a work that backs it.")
        case "citation/wrong-source":
            return tr("Check which of the two works you meant to cite.")
        case "citation/contradicted":
            return tr("Read the passage, and correct the claim if it differs.")
        case "citation/misquoted":
            return tr("Restore the source's wording, or mark what you changed or left out.")
        case "citation/unknown-key":
            return tr("Correct the key, or add the work to the bibliography.")
    return tr("If you drew on this source, cite it.")


def citation_message(citation: Citation, name: Namer = file_name) -> str:
    """The verdict as a sentence, for sound citations too."""
    key = key_label(citation.key)
    if citation.conflict and citation.verdict in ("contradicted", "misquoted"):
        return _conflict_message(key, citation.conflict)
    match citation.verdict:
        case "supported":
            return tr("A passage in {key} backs this.", key=key)
        case "mention":
            return tr("This mentions {key}, and makes no claim to check.", key=key)
        case "unclear":
            return tr("The text of {key} does not settle whether it backs this.", key=key)
        case "no-text":
            return tr("Not checked: the text of {key} is not in the library.", key=key)
        case "wrong-source" if better := citation.suggested_passage:
            other = key_label(citation.suggested_key) if citation.suggested_key else name(better.path)
            return tr("No support was found in {key}, but {other} has it.", key=key, other=other)
        case "unsupported" | "wrong-source":
            return tr("No passage about this claim was found in {key}.", key=key)
        case "contradicted" | "misquoted":
            return tr("This differs from what {key} says.", key=key)
    return tr("{key} is not in the bibliography.", key=key)


def match_facts(match: Match) -> list[str]:
    """What is said under the two passages."""
    if match.pairs:
        distance = f"{match.distance:.2f}"
        return [
            tr("Sentences with the same number go together"),
            tr("Distance {distance} (0 is word for word, 2 is none in common)", distance=distance),
        ]
    changes = [change_label(change) for change in match.changes]
    differences = tr("Differences: {changes}", changes=listed(changes)) if changes else ""
    return list(filter(None, [distance_label(match.distance), differences, swaps_message(match)]))


def swaps_message(match: Match) -> str:
    """The first few synonym pairs, source first, or nothing when there are none."""
    pairs = list(dict.fromkeys(f"{swap.source_word} → {swap.draft_word}" for swap in match.swaps))
    shown = pairs if len(pairs) <= MOST_SWAPS else [*pairs[:MOST_SWAPS], "…"]
    return tr("Synonyms: {pairs}", pairs=listed(shown)) if pairs else ""


def _conflict_message(key: str, conflict: Conflict) -> str:
    facts = {"key": key, "ours": _short(conflict.draft_wording), "theirs": _short(conflict.source_wording)}
    if not conflict.source_wording:
        return tr("“{ours}” is not in the passage of {key}.", **facts)
    if not conflict.draft_wording:
        return tr("{key} has “{theirs}” here, which is left out.", **facts)
    match conflict.kind:
        case "figure":
            return tr("The figure here is {ours}, but {key} gives {theirs}.", **facts)
        case "meaning":
            return tr("{key} seems to say otherwise: “{theirs}”", **facts)
        case "quotation":
            return tr("The quotation has “{ours}”, but {key} has “{theirs}”.", **facts)
    return tr("This says “{ours}”, but {key} says “{theirs}”.", **facts)


def _short(wording: str) -> str:
    line = " ".join(wording.split())
    return line if len(line) <= LONGEST_WORDING else f"{line[:LONGEST_WORDING]}…"
