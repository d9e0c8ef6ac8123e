"""Steps with vectors and matrices need no hint, and none that is wrong gets through."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from pacsym.checker.decide import decide
from pacsym.checker.proving import Context, try_to_prove
from pacsym.language.formulas import parse_claim

DATA = Path(__file__).parent.parent / "data"
TEXT = "".join((DATA / f"{name}.jsonl").read_text() for name in ("vectors", "vector_steps", "vector_methods"))
ROWS = {row["id"]: row for row in map(json.loads, TEXT.splitlines())}
# Open today, or proved only after a second of search. The benchmark runs these too.
HARD = re.compile(
    "linear-class-sup|l1-class|normalising-is|simplex-diameter|hinge-loss-lipschitz|stochastic-matrix|"
    "quadratic-form-by|determinant-above|random-coordinate|max-norm-union|hutchinson|method-(17|47|56|57)"
)
TRUE = [name for name, row in ROWS.items() if row["truth"] == "true" and not HARD.match(name)]
PLANE = {"d": "int", "x": "vector(d)", "y": "vector(d)", "f": "vector(d) -> real"}
PLANE |= dict.fromkeys("ABC", "matrix(d, d)")


def verdict(row, effort):
    outcome = try_to_prove(parse_claim(row["claim"], row["assume"], row["let"]), Context(effort=effort))
    assert not outcome.reason  # The search neither failed nor offered the kernel a wrong proof.
    return outcome.verdict


@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_is_proved(name):
    assert verdict(ROWS[name], effort=1) == "proved"


@pytest.mark.parametrize("name", [name for name, row in ROWS.items() if row["truth"] != "true"])
def test_no_certificate_is_found_for_a_wrong_claim(name):
    assert verdict(ROWS[name], effort=0.015) == "open"


@pytest.mark.parametrize(
    "claim",
    [
        "dot(x, y)^2 = dot(x, x)*dot(y, y)",
        "trace(A*B*C) = trace(A*C*B)",
        "A*A - trace(A)*A + det(A)*identity(d) = 0",
        "(A + B)^2 = A^2 + 2*A*B + B^2",
        "outer(x, y) = outer(y, x)",
        "t*(x/t) = x",
        "0*inverse(A) = 0",
        "x[2] = x[2]",
        "lambda_max(A) = lambda_max(A)",
        "grad(norm(z), z, x) = grad(norm(z), z, x)",
        "subgradient(f, x) = subgradient(f, x)",
        "norm(grad(if(1 > 0, map(norm(z), z, vector(d)), map(norm(z), z, vector(d))), x)) >= 0",
        "norm(grad(apply(map(map(norm(z), z, vector(d)), t, int), 1), x)) >= 0",
        "forall F : map(vector(d), real), norm(grad(F, x)) >= 0",
    ],
)
def test_what_holds_only_in_small_sizes_or_has_no_value_is_not_proved(claim):
    assert verdict({"claim": claim, "assume": [], "let": PLANE}, effort=0.03) == "open"


@pytest.mark.parametrize(
    ("equation", "expected"),
    [
        ("f(z) = norm(z)", "open"),
        ("f(z) - norm(z) = 0", "open"),
        ("f(z) = g(z) + norm(z, 1)", "open"),
        ("f(z) = g(z) and g(z) = abs(dot(x, z))", "open"),
        ("map(f(v), v, vector(d)) = map(norm(v), v, vector(d))", "open"),
        ("(dot(x, z) >= 1 implies f(z) = 0) and (dot(x, z) < 1 implies f(z) = 1 - dot(x, z))", "open"),
        ("f(z) = g(z) or f(z) = 0", "open"),
        ("R(z) = norm(z, 1) and f(z) = norm(z)^2 + R(z)", "open"),
        ("R = map(norm(v), v, vector(d)) and f(z) = R(z)", "open"),
        ("f(z) = g(z) + norm(z)^2", "proved"),
        ("f(z) = sqrt(1 + norm(z)^2)", "proved"),
        ("f(z) = 1 implies norm(z) <= 1", "proved"),
    ],
)
def test_a_function_that_is_defined_with_a_kink_is_not_granted_a_gradient(equation, expected):
    types = PLANE | {"g": PLANE["f"], "R": "map(vector(d), real)"}
    claim = "norm(grad(f, x) - grad(g, x)) >= 0"
    outcome = decide(parse_claim(claim, [f"forall z : vector(d), {equation}"], types), Context(effort=0.1))
    assert outcome.verdict == expected
    assert ("an equation defines" in outcome.reason) == (expected == "open")


def test_nor_is_one_that_a_premise_defines():
    claim = parse_claim("(forall z : vector(d), f(z) = norm(z)) implies grad(f, x) = grad(f, x)", [], PLANE)
    assert decide(claim, Context(effort=0.1)).verdict == "open"


def test_a_kink_that_inequalities_force_does_not_prove_a_falsehood():
    assumptions = ["forall z : vector(d), norm(z) <= f(z) <= norm(z)", "grad(f, x) = x", "norm(x) = 1"]
    known = [parse_claim(text, [], PLANE).goal for text in ("grad(f, 0)[1] >= 1", "grad(f, 0)[1] <= -1")]
    outcome = decide(parse_claim("0 = 1", assumptions, PLANE), Context(known=tuple(known), effort=0.1))
    assert outcome.verdict == "open" and "its opposite" in outcome.reason


def test_an_empty_sum_is_zero():
    row = {"claim": "sum(x, i, 1, n) = 0", "assume": ["n <= 0"], "let": PLANE | {"n": "int"}}
    assert verdict(row, effort=0.1) == "proved"


def test_a_numeral_size_costs_no_more_than_a_symbolic_one():
    def certificate(size):
        types = {"d": "int", "x": f"vector({size})", "y": f"vector({size})"}
        outcome = try_to_prove(parse_claim("norm(x + y) <= norm(x) + norm(y)", [], types), Context())
        return len(list(outcome.proof.inferences()))

    assert certificate("10^6") <= 2 * certificate("d")


def test_the_solver_is_loaded_only_when_it_is_needed():
    program = """
import sys
from pacsym.checker.decide import decide
from pacsym.language.formulas import parse_claim
types = {"d": "int", "x": "vector(d)", "y": "vector(d)"}
for claim in "t <= exp(t)", "dot(x, y) = dot(y, x)", "2*dot(x, y) <= dot(x, x) + dot(y, y)":
    print(decide(parse_claim(claim, [], types)).verdict, "clarabel" in sys.modules)
"""
    printed = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout
    assert printed.splitlines() == ["proved False", "proved False", "proved True"]
