"""A simulation as JSON, as text and as a plot. The keys are public."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np
from flint import fmpq
from mpmath import mpf, nstr

from pacsym.constants.wording import aligned
from pacsym.simulation.failure import CONFIDENCE, Failure, Simulation

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FLOOR = 1e-8  # of the plot


def fields(simulation: Simulation, rows: Sequence[Failure]) -> dict[str, Any]:
    scenario, bound = simulation.scenario, simulation.learner.bound
    return {
        "kind": "simulation",
        "learner": simulation.learner.name,
        "problem": scenario.problem,
        "failure": scenario.failure,
        "seed": simulation.seed,
        "theorem": bound and bound.theorem,
        "formula": bound and bound.formula,
        "values": {name: str(value) for name, value in scenario.values.items()},
        "rows": [_row(row, simulation.bound_at(row.size)) for row in rows],
    }


def _row(row: Failure, bound: Fraction | None) -> dict[str, Any]:
    return {
        "m": row.size,
        "method": "monte-carlo" if row.trials else "exact",
        "probability": float(row.probability),
        # Python refuses to print an integer of more than 4,300 digits.
        "fraction": str(fmpq(row.probability.numerator, row.probability.denominator)),
        "trials": row.trials,
        "interval": row.interval,
        "bound": None if bound is None else float(bound),
        "counts": row.counts,
    }


def _digits(value: Fraction) -> str:
    """Four digits, even of a probability that is too small for a float."""
    if not value or float(value) > 1e-300:
        return f"{float(value):.4g}"
    return str(nstr(mpf(value.numerator) / value.denominator, 4))


def text(simulation: Simulation, rows: Sequence[Failure]) -> str:
    scenario = simulation.scenario
    lines = [f"Simulation, not a proof. {scenario.problem}.", f"Failure: {scenario.failure}"]
    if bound := simulation.learner.bound:
        values = ", ".join(f"{name} = {value}" for name, value in scenario.values.items())
        lines.append(f"Bound ({bound.theorem}): {bound.formula}, with {values}")
    else:
        lines.append("The course gives no bound for this learner.")
    cells = [("m", "Pr(failure)", "bound", "method")]
    for row in rows:
        (low, high), at_most = row.interval, simulation.bound_at(row.size)
        sampled = f"{row.trials} trials, 95% interval [{low:.3g}, {high:.3g}]"
        shown = "-" if at_most is None else f"{max(float(at_most), 1e-300):.4g}"
        cells.append((f"{row.size:,}", _digits(row.probability), shown, sampled if row.trials else "exact"))
    lines += ["", *aligned(cells, ">>><")]
    if any(row.trials for row in rows):
        lines += ["", f"Seed {simulation.seed}. The intervals are Clopper-Pearson's."]
    for name, count in rows[-1].counts.items():
        if (most := rows[-1].counts.get(name + " bound")) is not None:
            lines.append(f"Mean {name}: {count:,} (bound {most:,})")
    return "\n".join(lines)


def plot(simulation: Simulation, rows: Sequence[Failure]) -> Figure:
    from matplotlib.figure import Figure

    title, failure = simulation.scenario.problem, simulation.scenario.failure
    figure = Figure(figsize=(7, 4.8), layout="constrained")
    axes = figure.subplots()
    axes.set(xscale="log", yscale="log", xlabel="sample size m", ylabel=textwrap.fill(f"Pr({failure})", 45))
    axes.set_title(textwrap.fill(f"Simulation: {title}", 80), fontsize=10)
    first, last = rows[0].size, rows[-1].size
    if (bound := simulation.learner.bound) and first:
        sizes = sorted({round(first * (last / first) ** (i / 80)) for i in range(81)})
        values = [float(min(1, simulation.bound_at(size) or 0)) for size in sizes]
        label = f"bound ({bound.theorem}), at most 1"
        axes.plot(sizes, values, color="C3", marker="_" if len(sizes) == 1 else "", ms=16, label=label)
    exact = [row for row in rows if not row.trials]
    hit = [row for row in rows if row.trials and row.probability]
    clean = [row for row in rows if row.trials and not row.probability]
    shown = [row for row in exact if row.probability >= _FLOOR]
    if shown:
        axes.plot([row.size for row in shown], [float(row.probability) for row in shown], "o-", label="exact")
    if hit:
        estimates = np.array([float(row.probability) for row in hit])
        reach = abs(np.array([row.interval for row in hit]).T - estimates)
        label = f"Monte Carlo, {CONFIDENCE:.0%} Clopper-Pearson interval"
        axes.errorbar([row.size for row in hit], estimates, reach, fmt="s", ms=4, capsize=3, label=label)
    if clean:
        ends = [row.interval[1] for row in clean]
        label = "no failure seen: top of the interval"
        axes.plot([row.size for row in clean], ends, "v", color="C2", label=label)
    if tiny := [row.size for row in exact if row.probability < _FLOOR]:
        label = f"exact, below {_FLOOR:g}"
        axes.plot(tiny, [_FLOOR] * len(tiny), "v", color="C0", fillstyle="none", label=label)
    axes.set_ylim(max(_FLOOR / 3, axes.get_ylim()[0] / 2), 1.5)
    axes.grid(alpha=0.3)
    figure.legend(loc="outside lower center", ncols=2, fontsize=8, frameon=False)
    return figure
