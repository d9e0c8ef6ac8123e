"""A learner's probability of failure and its bound, against the sample size."""

from __future__ import annotations

import io
import textwrap
from collections.abc import Sequence

import numpy as np

from pacsym.models.simulation import CONFIDENCE, Failure

_FLOOR = 1e-8


def failure_plot(
    title: str,
    failure: str,
    rows: Sequence[Failure],
    bound_name: str,
    bound: Sequence[tuple[int, float]],
    file_format: str,
) -> bytes:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4.8), layout="constrained")
    axes = figure.subplots()
    axes.set(xscale="log", yscale="log", xlabel="sample size m", ylabel=textwrap.fill(f"Pr({failure})", 45))
    axes.set_title(textwrap.fill(f"Simulation: {title}", 80), fontsize=10)
    if bound:
        sizes, values = zip(*bound, strict=True)
        marker = "_" if len(bound) == 1 else ""
        axes.plot(sizes, [min(1, v) for v in values], color="C3", marker=marker, ms=16, label=bound_name)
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
        axes.plot(
            [row.size for row in clean], ends, "v", color="C2", label="no failure seen: top of the interval"
        )
    if tiny := [row.size for row in exact if row.probability < _FLOOR]:
        axes.plot(
            tiny, [_FLOOR] * len(tiny), "v", color="C0", fillstyle="none", label=f"exact, below {_FLOOR:g}"
        )
    axes.set_ylim(max(_FLOOR / 3, axes.get_ylim()[0] / 2), 1.5)
    axes.grid(alpha=0.3)
    figure.legend(loc="outside lower center", ncols=2, fontsize=8, frameon=False)
    content = io.BytesIO()
    figure.savefig(content, format=file_format, dpi=150)
    return content.getvalue()
