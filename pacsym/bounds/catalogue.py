"""The bounds that courses name. Each column points into a theorem, which alone holds the formula."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from pacsym.course import from_courses
from pacsym.errors import InputError
from pacsym.language.messages import did_you_mean

ColumnKind = Literal["size", "least", "greatest", "below", "value"]


@dataclass(frozen=True)
class Column:
    """A theorem's lines are those of its chains, then the sides of its `show`s, that are plain numbers.

    - `size`: the least integer that meets the assumption `variable >= ...`.
    - `least`: the least variable from which the line is at most the last line.
    - `greatest`: the last variable at which the first line is at most the line.
    - `below`: the largest integer below the line. `value`: the line itself, rounded up.
    """

    label: str
    kind: ColumnKind
    file: Path
    theorem: str
    line: int = 0
    given: tuple[tuple[str, Column], ...] = ()  # variables of the theorem that another column supplies
    variable: str = ""  # if it is not the entry's
    start: int = 1


@dataclass(frozen=True)
class CatalogueEntry:
    """When the variable itself is set, `measure` and `at_size` replace `quantity` and `columns`."""

    name: str
    quantity: str
    variable: str
    columns: tuple[Column, ...]
    measure: str = ""
    at_size: tuple[Column, ...] = ()


def sample_size(
    name: str, quantity: str, file: Path, theorem: str, variable: str = "m", exact: Column | None = None
) -> CatalogueEntry:
    """For a chain that runs from the exact probability of failure through the printed one to delta."""
    exact = exact or Column("exact", "least", file, theorem)
    columns = (Column("printed", "size", file, theorem), exact)
    at_size = (replace(exact, label="printed", kind="value", line=-2), replace(exact, kind="value"))
    return CatalogueEntry(name, quantity, variable, columns, "the probability of failure", at_size)


def entries() -> dict[str, CatalogueEntry]:
    return from_courses("bounds", CatalogueEntry)


_SPELLINGS = {"ε": "eps", "ϵ": "eps", "epsilon": "eps", "δ": "delta"}


def parameter_named(name: str) -> str:
    return _SPELLINGS.get(name, name)


def listed_as(name: str) -> CatalogueEntry | None:
    """By its own name, or by that of the theorem behind its first column."""
    known = entries()
    aliases = {entry.columns[0].theorem.replace("_", "-"): entry for entry in known.values()} | known
    return known.get(name) or aliases.get(name.strip().lower().replace("_", "-"))


def entry_named(name: str) -> CatalogueEntry:
    if entry := listed_as(name):
        return entry
    hint = did_you_mean(name, entries()) or "'pacsym bound' lists them; for your own, give its file too"
    raise InputError(f"no bound is named {name!r}", hint=hint)
