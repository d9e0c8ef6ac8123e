"""Works out each row of tests/data/constants.jsonl with pacsym, for the tests and the benchmark."""

import json
from fractions import Fraction
from pathlib import Path

from pacsym.bounds.catalogue import entry_named
from pacsym.bounds.evaluation import formula_of
from pacsym.bounds.named import named_table
from pacsym.checker.settings import Settings
from pacsym.constants import thresholds
from pacsym.constants.best import best
from pacsym.constants.numbers import integer_value
from pacsym.constants.posing.query import Query
from pacsym.constants.posing.reading import read_claim, read_settings, variable_named, with_values
from pacsym.numeric.exact import enclose
from pacsym.terms.claim import Claim

ROWS = [
    json.loads(line) for line in (Path(__file__).parents[1] / "data/constants.jsonl").read_text().splitlines()
]

_NAMED = {
    "network-printed-int": ("networks", "printed"),
    "g-iterations-exact": ("reclearn-depth", "exact"),
    "midlearn-k": ("midlearn-k", "printed"),
    "midlearn-m": ("midlearn-m", "printed"),
}
_SHARE = "(1/(2*c*log2(e*s)))"
_BEST = {
    "tail-best-constant": ("sqrt(log(2*b)) + b*sqrt(pi)*erfc(sqrt(log(2*b))) <= c + sqrt(log(b))", []),
    "network-best-constant": ("e*c*s*log2(e*s) < (e*s)^c", ["c >= 1"]),
    "network-best-constant-sauer": (
        f"-{_SHARE}*log2({_SHARE}) - (1 - {_SHARE})*log2(1 - {_SHARE}) < 1/s",
        ["c >= 1"],
    ),
}
_DISAGREEMENT = "beta1 + (err - 4*beta1*beta2*(1 - beta1))/(1 - 2*beta1) >= c*eps1"
_ERRORS = ["0 < eps2 < 1/2", "eps1 = 3*eps2^2 - 2*eps2^3", "eps1/3 <= beta1 <= eps2", "beta2 <= eps2"]


def question(variable, claim, assume=(), values=None, sort="int", integers="", define=()):
    sorts = {**dict.fromkeys(integers.split(), "int"), variable: sort}
    placed = with_values(read_claim(claim, assume, sorts, define), settings(values or {}))
    return Query(placed, variable_named(variable, placed))


def settings(values):
    return read_settings(f"{name}={value}" for name, value in values.items())


def threshold(row):
    asked = question(row["variable"], row["claim"], row["assume"], row["set"])
    return getattr(thresholds, row["command"])(*asked)


def reproduce(row):
    """Bounds on the row's value, and the verdict behind them: None where it is only evaluated."""
    kind, values = row["id"].rpartition("-")[0], row["set"]
    if "command" in row:
        found = threshold(row)
        return found.value, found.value, found.verdict
    if kind in _NAMED:
        name, label = _NAMED[kind]
        given = {key: value for key, value in values.items() if (name, key) != ("midlearn-k", "p")}
        table = named_table([name], [], [settings(given)], Settings(timeout=600))
        cell = table.rows[0][[column.label for column in table.columns].index(label)]
        return int(cell.text), int(cell.text), cell.verdict
    if kind == "network-printed-real":
        entry = entry_named("networks")
        formula = formula_of(entry, entry.columns[0])
        return *enclose(with_values(Claim((), formula), settings(values)).goal), None
    if kind == "g-iterations-printed":  # as transcribed, with no clamp, so no theorem holds this formula
        claim, _ = question("k", "k = ceil(log(p/4, 11/8)) + ceil(log2(log(1/eps, 4/3)))", values=values)
        return *[integer_value(claim.goal.args[1])] * 2, None
    if kind in _BEST:
        found = best(*question("c", *_BEST[kind], values, "real"), 21)
        return *found.bracket, found.verdict
    assume = [*_ERRORS, f"err >= eps1 - 2*({values['tau']})"]
    found = best(*question("c", _DISAGREEMENT, assume, sort="real"), 3)
    return found.bracket[0], found.bracket[0], found.verdict


def agrees(row, low, high):
    """A decimal in the file is rounded to 20 digits."""
    expected = Fraction(row["value"])
    rounding = Fraction(1, 10 ** len(row["value"].partition(".")[2])) if "." in str(row["value"]) else 0
    return low is not None and expected - rounding <= low <= high <= expected + rounding
