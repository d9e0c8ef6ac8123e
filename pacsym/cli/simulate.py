"""`pacsym simulate`: a learner's probability of failure beside its bound."""

from __future__ import annotations

import json
import re
import sys
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pacsym.cli import options
from pacsym.errors import InputError, InternalError
from pacsym.outputs.kinds import plot_format

if TYPE_CHECKING:
    from pacsym.models.scenarios import Scenario
    from pacsym.models.simulation import Failure

MAX_SIZE = 100_000
MAX_SIZES = 100
MAX_TRIALS = 100_000
SMALLEST_PROBABILITY = Fraction(1, 10**6)
_LEARNERS = (
    "finite, threshold, conjunction, 3cnf, erremp, midlearn, stronglearn, dictionary, srm, "
    "cross-validation, lda or logistic."
)

BoundAt = Callable[[int], Fraction]


def simulate(
    learner: Annotated[str, typer.Argument(metavar="LEARNER", help=_LEARNERS)],
    sizes: Annotated[
        list[str] | None,
        typer.Option(
            "--sizes", "-m", metavar="M,M", help="Sample sizes. By default, until the bound is delta."
        ),
    ] = None,
    epsilon: Annotated[
        str | None, typer.Option("--epsilon", "--eps", metavar="X", help="The error allowed. [default: 0.1]")
    ] = None,
    delta: Annotated[
        str | None, typer.Option(metavar="X", help="The probability of failure allowed. [default: 0.1]")
    ] = None,
    points: Annotated[
        int | None, typer.Option(min=2, max=64, help="Points of the domain. [default: 12]")
    ] = None,
    variables: Annotated[
        int | None, typer.Option(min=2, max=6, help="Boolean variables. [default: 3]")
    ] = None,
    trials: Annotated[
        int | None,
        typer.Option(min=1, max=MAX_TRIALS, help="Trials a size. [default: 1000; stronglearn: 40]"),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="The seed of the trials.")] = 0,
    monte_carlo: Annotated[
        bool, typer.Option("--monte-carlo", help="Sample even where exact is feasible.")
    ] = False,
    plot: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Draw to a .png, .svg or .pdf file.")
    ] = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Set a learner's probability of failure beside its bound."""
    from pacsym.models.proved_bounds import BOUNDS
    from pacsym.models.simulation import learner_named, scenario_of

    learner = learner_named(learner)
    destination = options.plot_destination(plot, force)
    scenario, settings = scenario_of(
        learner,
        epsilon=_probability("--epsilon", epsilon),
        delta=_probability("--delta", delta),
        points=points,
        variables=variables,
    )
    bound = BOUNDS.get(learner)
    bound_at = _evaluator(bound.formula, scenario.values) if bound else None
    if scenario.picks_its_own_size and sizes:
        raise InputError(f"--sizes does not apply to {learner}, which draws as much as it needs")
    chosen = [0] if scenario.picks_its_own_size else _sizes(sizes) or _default_sizes(bound_at, settings.delta)
    rows = _measure(
        scenario, chosen, trials or (40 if scenario.picks_its_own_size else 1000), seed, monte_carlo
    )
    if plot:
        from pacsym.models.plots import failure_plot

        first, last = rows[0].size, rows[-1].size
        between = sorted({round(first * (last / first) ** (i / 80)) for i in range(81)}) if first else []
        curve = [(size, float(bound_at(size))) for size in between] if bound_at else []
        name = f"bound ({bound.theorem}), at most 1" if bound else ""
        content = failure_plot(scenario.problem, scenario.failure, rows, name, curve, plot_format(plot))
        destination.write({plot: content})
    result = {
        "kind": "simulation",
        "learner": learner,
        "problem": scenario.problem,
        "failure": scenario.failure,
        "seed": seed,
        "theorem": bound and bound.theorem,
        "formula": bound and bound.formula,
        "values": {name: str(value) for name, value in scenario.values.items()},
        "rows": [_row(row, bound_at) for row in rows],
    }
    print(json.dumps(result) if as_json else _text(result, rows))


def _probability(flag: str, text: str | None) -> Fraction | None:
    from pacsym.spreadsheets.rows import parse_number

    if text is None:
        return None
    value = parse_number(text.strip())
    if value is None or not SMALLEST_PROBABILITY <= value < 1:
        raise InputError(f"{flag} must be a number from 0.000001 to below 1, not '{text}'")
    return value


def _sizes(lists: Sequence[str] | None) -> list[int]:
    words = [word for text in lists or () for word in text.replace(",", " ").split() or [text]]
    for word in words:
        if not re.fullmatch(r"[1-9][0-9]{0,9}", word) or int(word) > MAX_SIZE:
            raise InputError(f"a sample size must be a whole number from 1 to {MAX_SIZE}, not '{word}'")
    if len(set(words)) > MAX_SIZES:
        raise InputError(f"there are {len(set(words))} sample sizes; the limit is {MAX_SIZES}")
    return sorted(set(map(int, words)))


def _default_sizes(bound_at: BoundAt | None, delta: Fraction) -> list[int]:
    """1, 2, 5, 10 and so on, up to the least size at which the bound is at most delta."""
    last = bisect_left(range(MAX_SIZE), True, lo=1, key=lambda m: bound_at(m) <= delta) if bound_at else 200
    return [*(size for power in range(6) for step in (1, 2, 5) if (size := step * 10**power) < last), last]


def _evaluator(formula: str, values: Mapping[str, Fraction | int]) -> BoundAt:
    """The bound at each size, rounded upward."""
    from pacsym.language.formulas import parse_expression, parse_let
    from pacsym.numeric.exact import enclose

    variables = {variable.name: variable for variable in parse_let(f"{', '.join(['m', *values])} : real")}
    term = parse_expression(formula, variables)
    fixed = {variables[name]: Fraction(value) for name, value in values.items()}

    def bound_at(size: int) -> Fraction:
        ends = enclose(term, {**fixed, variables["m"]: Fraction(size)})
        if ends is None:
            raise InternalError(f"the bound {formula} has no value at m = {size}")
        return ends[1]

    return bound_at


def _measure(
    scenario: Scenario, sizes: Sequence[int], trials: int, seed: int, monte_carlo: bool
) -> list[Failure]:
    from rich.console import Console
    from rich.progress import Progress

    from pacsym.models.simulation import failure_at

    rows = []
    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as progress:
        task = progress.add_task("Simulating", total=trials * len(sizes))
        for size in sizes:
            rows.append(failure_at(scenario, size, trials, seed, monte_carlo, lambda: progress.advance(task)))
            progress.update(task, completed=trials * len(rows))
    return rows


def _row(row: Failure, bound_at: BoundAt | None) -> dict[str, Any]:
    from flint import fmpq

    return {
        "m": row.size,
        "method": "monte-carlo" if row.trials else "exact",
        "probability": float(row.probability),
        # Python refuses to print an integer of more than 4,300 digits.
        "fraction": str(fmpq(row.probability.numerator, row.probability.denominator)),
        "trials": row.trials,
        "interval": row.interval,
        "bound": float(bound_at(row.size)) if bound_at else None,
        "counts": row.counts,
    }


def _digits(value: Fraction) -> str:
    """Four digits, even of a probability that is too small for a float."""
    from mpmath import mpf, nstr

    if not value or float(value) > 1e-300:
        return f"{float(value):.4g}"
    return str(nstr(mpf(value.numerator) / value.denominator, 4))


def _text(result: Mapping[str, Any], rows: Sequence[Failure]) -> str:
    lines = [f"Simulation, not a proof. {result['problem']}.", f"Failure: {result['failure']}"]
    if result["formula"]:
        values = ", ".join(f"{name} = {value}" for name, value in result["values"].items())
        lines.append(f"Bound ({result['theorem']}): {result['formula']}, with {values}")
    else:
        lines.append("The lectures give no bound for this learner.")
    cells = [("m", "Pr(failure)", "bound", "method")]
    for row, shown in zip(rows, result["rows"], strict=True):
        low, high = row.interval
        sampled = f"{row.trials} trials, 95% interval [{low:.3g}, {high:.3g}]"
        bound = "-" if shown["bound"] is None else f"{max(shown['bound'], 1e-300):.4g}"
        cells.append((f"{row.size:,}", _digits(row.probability), bound, sampled if row.trials else "exact"))
    widths = [max(len(line[column]) for line in cells) for column in range(3)]
    lines += ["", *("  ".join([*map(str.rjust, line[:3], widths), line[3]]) for line in cells)]
    if any(row.trials for row in rows):
        lines += ["", f"Seed {result['seed']}. The intervals are Clopper-Pearson's."]
    counts = rows[-1].counts
    lines += [
        f"Mean {name}: {count:,} (bound {counts[name + ' bound']:,})"
        for name, count in counts.items()
        if name + " bound" in counts
    ]
    return "\n".join(lines)
