"""The textbook optimisations and sample sizes of tests/data, and mpmath as the judge of answers."""

import json
from fractions import Fraction
from pathlib import Path

import mpmath
import sympy

from pacsym.constants.posing.reading import read_claim, read_expression
from pacsym.language.formulas import parse_expression
from pacsym.notation.to_sympy import to_sympy

GRID = 600


def precisely(faults):
    """Lists what a generator gives, so that all of it is worked out to 40 digits."""
    return mpmath.workdps(40)(lambda *arguments: list(faults(*arguments)))


def rows_of(name):
    lines = (Path(__file__).parents[1] / "data" / f"{name}.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


def arguments_of(row):
    assumed = [word for assumption in row["assume"] for word in ("--assume", assumption)]
    integers = ["--int", ",".join(row["int"])] if row["int"] else []
    asked = [row.get("command", "derive"), row["variable"], row.get("expression") or row["claim"]]
    return [*asked, *assumed, *integers, "--json"]


def in_mpmath(term):
    """A function of a dictionary of values, which gives None where the term has no real value."""
    expression = to_sympy(term)
    symbols = sorted(expression.free_symbols, key=str)
    function = sympy.lambdify(symbols, expression, "mpmath")

    def evaluate(values):
        try:
            value = function(*(values[symbol.name] for symbol in symbols))
        except (ZeroDivisionError, TypeError):
            return None
        return None if isinstance(value, mpmath.mpc | complex) else value

    return evaluate


def numbers(sample):
    return {
        name: mpmath.mpf(Fraction(text).numerator) / Fraction(text).denominator
        for name, text in sample.items()
    }


def formula(text):
    return in_mpmath(parse_expression(text, {}, undeclared_are_real=True))


@precisely
def optimum_faults(row, at, value):
    """What mpmath finds wrong at the row's samples, on a grid of its window and beside the point."""
    claim = read_expression(row["expression"], row["assume"], dict.fromkeys(row["int"], "int"))
    height, conditions = in_mpmath(claim.goal.args[0]), list(map(in_mpmath, claim.assumptions))
    name, sign, tiny = row["variable"], 1 if row["command"] == "minimize" else -1, mpmath.mpf(10) ** -25
    for values in map(numbers, row["samples"]):
        best, there = formula(value)(values), formula(at)(values)

        def allowed(x, values=values):
            return all(condition({**values, name: x}) for condition in conditions)

        if not any(allowed(there + nudge) for nudge in (0, tiny, -tiny)):
            yield f"{at} is not allowed"
        if abs(height({**values, name: there}) - best) > tiny * (1 + abs(best)):
            yield f"{at} does not give {value}"
        near = [there * (1 + way * mpmath.mpf(10) ** -power) for way in (1, -1) for power in range(1, 9)]
        others = [*mpmath.linspace(*row["window"], GRID), *near, there - 1, there + 1]
        for x in map(mpmath.floor, others) if name in row["int"] else others:
            other = height({**values, name: x}) if allowed(x) else None
            if other is not None and sign * (best - other) > tiny * (1 + abs(best)):
                yield f"{x} does better"


@precisely
def size_faults(row, bound):
    """The sizes from the bound on at which mpmath finds the claim false."""
    holds = in_mpmath(read_claim(row["claim"], [], dict.fromkeys(row["int"], "int")).goal)
    for values in map(numbers, row["samples"]):
        first = mpmath.ceil(formula(bound)(values) + mpmath.mpf(10) ** -25)
        sizes = [*(first + step for step in range(20)), *(first * 2**power + 1 for power in range(1, 12))]
        yield from (size for size in sizes if not holds({**values, row["variable"]: size}))
