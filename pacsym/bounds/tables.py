"""Named bounds as text, CSV, LaTeX and JSON. The keys are public: docs/constants.md lists them."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator
from typing import Any

from pacsym.bounds.catalogue import Column, entries
from pacsym.bounds.evaluation import BoundTable, Cell, formula_of, parameters
from pacsym.constants.numbers import setting_text
from pacsym.constants.posing.reading import spelt_out
from pacsym.constants.wording import aligned, island_text
from pacsym.notation.latex import to_latex
from pacsym.notation.text import to_text
from pacsym.terms.term import var


def listing() -> tuple[dict[str, Any], list[str]]:
    """The catalogue, as JSON and as text."""
    rows = [(entry.name, parameters(entry, entry.columns), entry.quantity) for entry in entries().values()]
    fields = [dict(zip(("name", "parameters", "quantity"), row, strict=True)) for row in rows]
    return {"bounds": fields}, aligned([(name, ", ".join(names), what) for name, names, what in rows], "<<<")


def _meaning(table: BoundTable, column: Column) -> str:
    text, name = to_text(spelt_out(formula_of(table.entry, column))), column.variable or table.entry.variable
    openings = {"least": f"least {name} with ", "greatest": f"greatest {name} with ", "below": f"{name} < "}
    given = "".join(
        f", at the {'exact' if other.kind == 'least' else 'printed'} {variable}"
        for variable, other in column.given
    )
    return openings.get(column.kind, "") + text + given


def _number(cell: Cell) -> int | str | None:
    return int(cell.text) if cell.text.isdigit() else cell.text or None


def table_json(table: BoundTable) -> dict[str, Any]:
    columns = [
        {"label": column.label, "formula": _meaning(table, column), "theorem": column.theorem}
        for column in table.columns
    ]
    rows = [
        {
            "set": {name: setting_text(value) for name, value in settings.items()},
            **{column.label: _number(cell) for column, cell in zip(table.columns, row, strict=True)},
            "verdicts": {column.label: cell.verdict for column, cell in zip(table.columns, row, strict=True)},
        }
        for settings, row in zip(table.settings, table.rows, strict=True)
    ]
    fields = {"name": table.entry.name, "quantity": table.quantity, "verdict": table.verdict}
    return fields | {"columns": columns, "rows": rows, "notes": list(notes(table, ""))}


def notes(table: BoundTable, swept: str) -> Iterator[str]:
    for settings, row in zip(table.settings, table.rows, strict=True):
        shown = {swept: settings[swept]} if swept else settings if len(table.rows) > 1 else {}
        where = "".join(f", {name} = {setting_text(value)}" for name, value in shown.items())
        for column, cell in zip(table.columns, row, strict=True):
            if cell.verdict != "proved":
                yield f"{column.label}{where}: {cell.verdict}; {cell.reason}"
            if cell.islands:
                yield f"{column.label}{where}: {island_text(table.entry.variable, cell.islands)}"


def title(table: BoundTable, swept: str) -> str:
    fixed = [f"{name} = {setting_text(value)}" for name, value in table.settings[0].items() if name != swept]
    return f"{table.entry.name}: {table.quantity}" + (f" ({', '.join(fixed)})" if fixed else "")


def _marked(cell: Cell) -> str:
    return (cell.text or "-") + ("" if cell.verdict == "proved" else "?")


def text_lines(table: BoundTable, swept: str) -> list[str]:
    meanings = [f"{_meaning(table, column)}  [{column.theorem}]" for column in table.columns]
    labels = [column.label for column in table.columns]
    if swept:
        rows = [
            (setting_text(settings[swept]), *map(_marked, row))
            for settings, row in zip(table.settings, table.rows, strict=True)
        ]
        body = aligned([(swept, *labels), *rows], ">" * (1 + len(labels)))
        body += ["", *aligned(list(zip(labels, meanings, strict=True)), "<<")]
    else:
        body = aligned(list(zip(labels, map(_marked, table.rows[0]), meanings, strict=True)), "<><")
    closing = ["every number is proved"] if table.verdict == "proved" else []
    return [title(table, swept), *(f"  {line}".rstrip() for line in (*body, *notes(table, swept), *closing))]


def csv_lines(table: BoundTable, swept: str) -> list[str]:
    content = io.StringIO()
    writer = csv.writer(content)
    writer.writerow([*table.settings[0], *(column.label for column in table.columns), "verdict"])
    for settings, row in zip(table.settings, table.rows, strict=True):
        verdict = next((cell.verdict for cell in row if cell.verdict != "proved"), "proved")
        writer.writerow([*map(setting_text, settings.values()), *(cell.text for cell in row), verdict])
    return content.getvalue().splitlines()


def _latex_cell(cell: Cell) -> str:
    mantissa, _, exponent = cell.text.partition("e")
    number = f"${mantissa}" + (rf" \cdot 10^{{{exponent}}}$" if exponent else "$") if cell.text else "--"
    return number if cell.verdict == "proved" else f"{number} (open)"


def latex_lines(table: BoundTable, swept: str) -> list[str]:
    """A tabular that needs no package."""
    names = [swept] if swept else list(table.settings[0])
    head = [*(f"${to_latex(var(name))}$" for name in names), *(column.label for column in table.columns)]
    rows = [
        [*(f"${to_latex(settings[name])}$" for name in names), *map(_latex_cell, row)]
        for settings, row in zip(table.settings, table.rows, strict=True)
    ]
    first, *others = (" & ".join(cells) + r" \\" for cells in (head, *rows))
    opening = [f"% {title(table, swept)}", rf"\begin{{tabular}}{{{'r' * len(head)}}}", r"\hline"]
    return [*opening, first, r"\hline", *others, r"\hline", r"\end{tabular}"]
