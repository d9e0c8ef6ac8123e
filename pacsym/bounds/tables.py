"""Tables as text, CSV, LaTeX and JSON. The keys are public: docs/constants.md lists them."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator
from typing import Any

from pacsym.bounds.catalogue import entries
from pacsym.bounds.cells import Cell
from pacsym.bounds.evaluation import parameters
from pacsym.bounds.table import Series, Table
from pacsym.checker.verdicts import worst
from pacsym.constants.numbers import setting_text
from pacsym.constants.wording import aligned, island_text
from pacsym.notation.latex import to_latex
from pacsym.notation.latex_names import text_to_latex
from pacsym.terms.term import Term, var


def listing() -> tuple[dict[str, Any], list[str]]:
    """The catalogue, as JSON and as text."""
    rows = [(entry.name, parameters(entry, entry.columns), entry.quantity) for entry in entries().values()]
    fields = [dict(zip(("name", "parameters", "quantity"), row, strict=True)) for row in rows]
    return {"bounds": fields}, aligned([(name, ", ".join(names), what) for name, names, what in rows], "<<<")


def _number(cell: Cell) -> int | str | None:
    return int(cell.text) if cell.text.removeprefix("-").isdigit() else cell.text or None


def table_json(table: Table) -> dict[str, Any]:
    columns = [
        {"label": column.label, "formula": column.meaning, "theorem": column.theorem}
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
    fields = {"name": table.name, "quantity": table.quantity, "verdict": table.verdict}
    return fields | {"columns": columns, "rows": rows, "notes": list(notes(table, ""))}


def notes(table: Table, swept: str) -> Iterator[str]:
    for source in table.sources:
        if source.verdict != "proved":
            yield f"the theorem {source.name} is {source.verdict}; the numbers are those of its formula"
    for settings, row in zip(table.settings, table.rows, strict=True):
        shown = {swept: settings[swept]} if swept else settings if len(table.rows) > 1 else {}
        where = "".join(f", {name} = {setting_text(value)}" for name, value in shown.items())
        for column, cell in zip(table.columns, row, strict=True):
            if cell.verdict != "proved":
                yield f"{column.label}{where}: {cell.verdict}; {cell.reason}"
            if cell.islands:
                yield f"{column.label}{where}: {island_text(column.variable, cell.islands)}"


def title(table: Table, swept: str) -> str:
    fixed = [f"{name} = {setting_text(value)}" for name, value in table.settings[0].items() if name != swept]
    is_named = any(column.theorem for column in table.columns)
    return f"{table.name}: " * is_named + table.quantity + (f" ({', '.join(fixed)})" if fixed else "")


def _marked(cell: Cell) -> str:
    return (cell.text or "-") + ("" if cell.verdict == "proved" else "?")


def text_lines(table: Table, swept: str) -> list[str]:
    meanings = [column.meaning + f"  [{column.theorem}]" * bool(column.theorem) for column in table.columns]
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


def csv_lines(table: Table, swept: str) -> list[str]:
    content = io.StringIO()
    writer = csv.writer(content)
    writer.writerow([*table.settings[0], *(_as_text(column.label) for column in table.columns), "verdict"])
    for settings, row in zip(table.settings, table.rows, strict=True):
        verdict = worst(part.verdict for parts in (row, table.sources) for part in parts)
        writer.writerow([*map(_csv_value, settings.values()), *(cell.text for cell in row), verdict])
    return content.getvalue().splitlines()


def _csv_value(value: Term) -> str:
    return setting_text(value) if value.op == "num" else _as_text(setting_text(value))


def _as_text(text: str) -> str:
    """A spreadsheet would run it as a formula."""
    return "'" * text.startswith(("=", "+", "-", "@")) + text


def _latex_number(text: str) -> str:
    mantissa, _, exponent = text.partition("e")
    power = f"10^{{{exponent}}}" * bool(exponent)
    return (
        f"${power}$"
        if power and mantissa == "1"
        else "$" + r" \cdot ".join(filter(None, (mantissa, power))) + "$"
    )


def _latex_cell(cell: Cell) -> str:
    number = _latex_number(cell.text) if cell.text else "--"
    return number if cell.verdict == "proved" else f"{number} ({cell.verdict})"


def _latex_value(value: Term) -> str:
    return _latex_number(setting_text(value)) if value.op == "num" else f"${to_latex(value)}$"


def _latex_label(column: Series) -> str:
    return (
        f"${to_latex(var(column.label))}$" if column.label == column.variable else text_to_latex(column.label)
    )


def latex_lines(table: Table, swept: str) -> list[str]:
    """A tabular that needs no package, after comments that say what its columns are."""
    names = [swept] if swept else list(table.settings[0])
    head = [*(f"${to_latex(var(name))}$" for name in names), *map(_latex_label, table.columns)]
    rows = [
        [*(_latex_value(settings[name]) for name in names), *map(_latex_cell, row)]
        for settings, row in zip(table.settings, table.rows, strict=True)
    ]
    first, *others = (" & ".join(cells) + r" \\" for cells in (head, *rows))
    remarks = [title(table, swept), *(f"column {column.label}: {column.meaning}" for column in table.columns)]
    remarks += [f"note: {line}" for line in notes(table, swept)]
    # In notes, a comment that starts with "pacsym:" is an annotation.
    comments = [f"% {'of ' * line.startswith('pacsym')}{' '.join(line.split())}" for line in remarks]
    opening = [*comments, rf"\begin{{tabular}}{{{'r' * len(head)}}}", r"\hline"]
    return [*opening, first, r"\hline", *others, r"\hline", r"\end{tabular}"]
