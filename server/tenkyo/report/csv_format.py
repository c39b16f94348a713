"""A class's pairs as a table that Excel opens by double click."""

import csv
import io
import unicodedata

from tenkyo.cohort.results import Cohort
from tenkyo.report.shares import pair_shares
from tenkyo.wording import tr
from tenkyo.wording.messages import Namer, problem_reason

# Without it, Japanese Excel reads the file as Shift_JIS.
_BYTE_ORDER_MARK = "\ufeff"


def cohort_csv(cohort: Cohort, name: Namer) -> str:
    file = io.StringIO()
    # With every text in quotation marks, a separator in a file's name can't start a new cell.
    table = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    table.writerow(
        [
            *(tr("Result"), tr("Group"), "A", "B", tr("Distance"), tr("Likeness")),
            *(tr("Matched in A (%)"), tr("Matched in B (%)"), tr("Note")),
        ]
    )
    for pair in cohort.pairs:
        shares = [round(100 * share) for share in pair_shares(pair)] if pair.passages else ["", ""]
        table.writerow(
            [
                tr("Outlier") if pair.outlier else tr("Within the usual range"),
                cohort.group_number(pair) or "",
                *(_inert(name(pair.a.path)), _inert(name(pair.b.path))),
                *(round(pair.distance, 3), round(pair.likeness, 1), *shares, ""),
            ]
        )
    for skipped in cohort.skipped:
        path = name(skipped.path) if skipped.path else ""
        table.writerow([tr("Not checked"), "", _inert(path), *[""] * 5, _inert(problem_reason(skipped))])
    return _BYTE_ORDER_MARK + file.getvalue()


def _inert(text: str) -> str:
    """Text that no spreadsheet takes for a formula. Japanese Excel accepts full-width signs too."""
    line = "".join(
        character if character.isprintable() or character == "\u3000" else " " for character in text
    )
    return f"'{line}" if unicodedata.normalize("NFKC", line).lstrip().startswith(tuple("=+-@−")) else line
