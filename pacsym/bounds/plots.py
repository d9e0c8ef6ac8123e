"""Bounds against one parameter, and the slack of a chain."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

from pacsym.bounds import tables
from pacsym.bounds.table import Table
from pacsym.constants import slack, wording
from pacsym.constants.numbers import estimate
from pacsym.errors import InputError
from pacsym.terms.term import Term

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_LINES = 60
_MOST_MARKED = 40
_RANGE = 10**150


def _float(term: Term | None) -> float:
    """What cannot be drawn is nan, which matplotlib leaves out."""
    value = estimate(term) if term else None
    return math.nan if value is None or (value and not 1 < abs(value) * _RANGE < _RANGE**2) else float(value)


def _scale(values: Sequence[float]) -> str:
    drawn = [value for value in values if not math.isnan(value)]
    return "log" if drawn and min(drawn) > 0 and max(drawn) > 20 * min(drawn) else "linear"


def _figure(title: str, width: float, height: float) -> Figure:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(width, height), layout="constrained")
    figure.suptitle(textwrap.fill(title, 85), fontsize=10, parse_math=False)
    return figure


def sweep_plot(table: Table, swept: str) -> Figure:
    figure = _figure(tables.title(table, swept), 7, 4.6)
    axes = figure.subplots()
    along = [_float(values[swept]) for values in table.settings]
    rows = sorted(zip(along, table.rows, strict=True), key=lambda row: row[0])
    xs, heights, labels = [x for x, _ in rows], [], []
    for number, column in enumerate(table.columns):
        ys = [_float(row[number].value) for _, row in rows]
        heights += ys
        doubt = " (not all proved)" if any(row[number].verdict != "proved" for _, row in rows) else ""
        style = ("o-", "s--", "^:", "v-.")[number % 4]
        axes.plot(xs, ys, style, ms=5 if len(xs) <= _MOST_MARKED else 0, fillstyle="none")
        labels.append(column.label + doubt)
    axes.set(xscale=_scale(xs), yscale=_scale(heights))
    axes.set_xlabel(swept, parse_math=False)
    axes.set_ylabel(textwrap.fill(table.quantity, 45), parse_math=False)
    axes.grid(alpha=0.3)
    for text in axes.legend(axes.lines, labels, frameon=False).get_texts():
        text.set_parse_math(False)
    return figure


def slack_plot(found: slack.Slack) -> Figure:
    """A row a line: its value on the left, and the factor that the step to it loses on the right."""
    chains = [[line for line in chain if line.value] for chain in found.chains]
    lines = [line for chain in chains for line in chain]
    if len(lines) > _MOST_LINES:
        raise InputError(f"a plot has at most {_MOST_LINES} lines, and {found.name} has {len(lines)}")
    figure = _figure(wording.slack_title(found), 10, 1.5 + 0.45 * len(lines))
    left, right = figure.subplots(1, 2, sharey=True)
    values = [_float(line.value) for line in lines]
    factors = [_float(line.factor) for line in lines]
    start = 0
    for chain in chains:
        left.plot(values[start : start + len(chain)], range(start, start + len(chain)), "o-", color="C0")
        start += len(chain)
    for row, (line, factor) in enumerate(zip(lines, factors, strict=True)):
        if not math.isnan(factor):
            right.barh(row, factor - 1, 0.5, left=1, color="C3" if line is found.loosest else "C0")
        if text := line.fault or wording.shown(line.factor):
            place = (1 if math.isnan(factor) else max(factor, 1), row)
            right.annotate(
                text, place, (4, 0), textcoords="offset points", va="center", size=8, parse_math=False
            )
    labels = [textwrap.fill(wording.label(line).strip(), 40) for line in lines]
    left.set_yticks(range(len(lines)), labels, family="monospace", size=8, parse_math=False)
    left.set(xscale=_scale(values), xlabel="value of the line", ylim=(len(lines) - 0.5, -0.5))
    right.set(xscale=_scale([1, *factors]), xlabel="factor lost by the step to it")
    right.margins(x=0.3)
    for axes in (left, right):
        axes.grid(alpha=0.3, axis="x")
        axes.tick_params(axis="x", labelsize=8)
    return figure
