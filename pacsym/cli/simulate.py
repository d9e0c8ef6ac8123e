"""`pacsym simulate`: a learner's probability of failure beside its bound."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

import click

from pacsym.cli import options
from pacsym.cli.console import ProgressLine
from pacsym.cli.usage import command
from pacsym.errors import InputError
from pacsym.outputs.kinds import picture

MAX_SIZE = 100_000
MAX_SIZES = 100
MAX_TRIALS = 100_000
SMALLEST_PROBABILITY = Fraction(1, 10**6)


@command()
@click.argument("name", required=False, metavar="[LEARNER]", help="With none, list them.")
@click.option(
    "--sizes", "-m", metavar="M,M", multiple=True, help="Sample sizes. By default, until the bound is delta."
)
@click.option("--epsilon", "--eps", metavar="X", help="The error allowed. [default: 0.1]")
@click.option("--delta", metavar="X", help="The probability of failure allowed. [default: 0.1]")
@options.range_option("--points", type=click.IntRange(2, 64), help="Points of the domain. [default: 12]")
@options.range_option("--variables", type=click.IntRange(2, 6), help="Boolean variables. [default: 3]")
@options.range_option(
    "--trials",
    type=click.IntRange(1, MAX_TRIALS),
    help="Trials a size. [default: 1000, or 40 if the learner picks it]",
)
@options.range_option("--seed", type=click.IntRange(min=0), default=0, help="The seed of the trials.")
@options.flag("--monte-carlo", help="Sample even where exact is feasible.")
@options.plot
@options.force
@options.as_json
def simulate(
    name: str | None,
    sizes: Sequence[str],
    epsilon: str | None,
    delta: str | None,
    points: int | None,
    variables: int | None,
    trials: int | None,
    seed: int,
    monte_carlo: bool,
    plot: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    """Set a learner's probability of failure beside its bound."""
    from pacsym.simulation import report
    from pacsym.simulation.failure import Simulation
    from pacsym.simulation.scenarios import learner_named, learners

    if name is None:
        return print(json.dumps({"learners": list(learners())}) if as_json else "\n".join(learners()))
    learner = learner_named(name)
    destination = options.plot_destination(plot, force)
    error, risk = _probability("--epsilon", epsilon), _probability("--delta", delta)
    given = learner.options(epsilon=error, delta=risk, points=points, variables=variables)
    simulation = Simulation(learner, learner.scenario(given), seed)
    if simulation.scenario.picks_its_own_size:
        if sizes:
            raise InputError(f"--sizes does not apply to {learner.name}, which draws as much as it needs")
        chosen, trials = [0], trials or 40
    else:
        chosen, trials = _sizes(sizes) or simulation.usual_sizes(given.delta, MAX_SIZE), trials or 1000
    with ProgressLine("trials") as progress:
        rows = [simulation.failure_at(size, trials, monte_carlo, progress) for size in chosen]
    if plot:
        destination.write({plot: picture(report.plot(simulation, rows), plot)})
    print(json.dumps(report.fields(simulation, rows)) if as_json else report.text(simulation, rows))


def _probability(flag: str, text: str | None) -> Fraction | None:
    from pacsym.spreadsheets.rows import parse_number

    if text is None:
        return None
    value = parse_number(text.strip())
    if value is None or not SMALLEST_PROBABILITY <= value < 1:
        raise InputError(f"{flag} must be a number from 0.000001 to below 1, not '{text}'")
    return value


def _sizes(lists: Sequence[str]) -> list[int]:
    words = [word for text in lists for word in text.replace(",", " ").split() or [text]]
    for word in words:
        if not re.fullmatch(r"[1-9][0-9]{0,9}", word) or int(word) > MAX_SIZE:
            raise InputError(f"a sample size must be a whole number from 1 to {MAX_SIZE}, not '{word}'")
    if len(set(words)) > MAX_SIZES:
        raise InputError(f"there are {len(set(words))} sample sizes; the limit is {MAX_SIZES}")
    return sorted(set(map(int, words)))
