"""Numbers against parameters: a row for each setting, and a column for each bound."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pacsym.bounds.cells import Cell
from pacsym.checker.verdicts import Verdict, worst
from pacsym.constants.timeouts import search_each
from pacsym.errors import InputError
from pacsym.language.messages import did_you_mean
from pacsym.terms.term import Term

Setting = Mapping[str, Term]
# It refuses a bad setting at once. What it returns makes the cell, in a worker.
Job = Callable[[Setting], Callable[..., Cell]]
MAX_COLUMNS = 12
_KEYS = ("set", "verdict", "verdicts")  # of a row, in JSON and CSV


class Series(NamedTuple):
    """A column."""

    label: str
    formula: Term
    meaning: str  # the formula, with what is done with it
    job: Job
    variable: str = ""  # that it solves for
    theorem: str = ""


class Source(NamedTuple):
    """The columns that one bound, theorem or claim gives."""

    name: str
    quantity: str
    columns: tuple[Series, ...]
    parameters: tuple[str, ...]  # the names that it takes values for
    verdict: Verdict = "proved"  # of a user's theorem


@dataclass(frozen=True)
class Table:
    sources: Sequence[Source]
    columns: Sequence[Series]
    settings: Sequence[Setting]
    rows: Sequence[Sequence[Cell]]

    @property
    def name(self) -> str:
        return ", ".join(dict.fromkeys(source.name for source in self.sources))

    @property
    def quantity(self) -> str:
        return "; ".join(dict.fromkeys(source.quantity for source in self.sources))

    @property
    def verdict(self) -> Verdict:
        cells = (cell.verdict for row in self.rows for cell in row)
        return worst([*cells, *(source.verdict for source in self.sources)])


def fill(
    sources: Sequence[Source], settings: Sequence[Setting], timeout: float, labels: Sequence[str] = ()
) -> Table:
    """One row for each of the settings, which all give the same names."""
    taken = list(dict.fromkeys(name for source in sources for name in source.parameters))
    if unknown := [name for name in settings[0] if name not in taken]:
        takes = f"{', '.join(dict.fromkeys(s.name for s in sources))} takes {', '.join(taken) or 'none'}"
        raise InputError(
            f"{unknown[0]} is not a parameter here: {takes}", hint=did_you_mean(unknown[0], taken)
        )
    columns = _labelled(sources, labels, settings[0])
    jobs = [column.job(values) for values in settings for column in columns]
    cells = search_each(timeout, jobs, Cell(""))
    rows = [cells[start : start + len(columns)] for start in range(0, len(cells), len(columns))]
    return Table(sources, columns, settings, rows)


def _labelled(sources: Sequence[Source], labels: Sequence[str], setting: Setting) -> list[Series]:
    columns = [column for source in sources for column in source.columns]
    if len(columns) > MAX_COLUMNS:
        raise InputError(f"a table has at most {MAX_COLUMNS} columns, and this one would have {len(columns)}")
    own = [
        f"{source.name} {column.label}" if sources[1:] and source.columns[1:] else column.label
        for source in sources
        for column in source.columns
    ]
    if labels and len(labels) != len(columns):
        hint = f"the columns are {', '.join(own)}"
        raise InputError(f"give one --label for each column: {len(columns)}, not {len(labels)}", hint=hint)
    chosen = [" ".join(label.split()) for label in labels or own]
    for number, label in enumerate(chosen):
        if not label or label in (*chosen[:number], *setting, *_KEYS):
            cause = f"two columns are named {label!r}" if label else "a label is empty"
            raise InputError(cause, hint="give each column its own --label")
    return [column._replace(label=label) for column, label in zip(columns, chosen, strict=True)]
