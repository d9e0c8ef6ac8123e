import json
from dataclasses import replace
from fractions import Fraction

import mpmath
import pytest
import sympy

import pacsym as api
from pacsym.constants.optimise import optimise
from pacsym.constants.optimum_wording import optimum_json, optimum_lines
from pacsym.constants.posing.reading import read_expression, variable_named
from pacsym.errors import InputError
from pacsym.terms.logic import lt
from pacsym.terms.term import num, var
from tests.constants.textbook import optimum_faults, rows_of

ROWS = {row["id"]: row for row in rows_of("optimisations")}
# One for each way to a proof. The benchmark runs them all.
TRIED = ["gaussian-chernoff", "bernoulli-cramer", "poisson-bennett", "hedge", "holder-bandwidth"]
TRIED += ["sub-exponential", "contraction", "balanced-cut"]


def optimum(command, variable, expression, assume=(), integers=(), **options):
    claim = read_expression(expression, assume, {variable: "real", **dict.fromkeys(integers, "int")})
    return optimise(claim, variable_named(variable, claim), is_minimum=command == "minimize", **options)


@pytest.mark.parametrize("name", TRIED)
def test_a_textbook_optimum_is_proved_and_mpmath_agrees(name):
    row = ROWS[name]
    found = optimum_json(optimum(*map(row.get, ("command", "variable", "expression", "assume", "int"))))
    assert found["verdict"] == "proved"
    assert not optimum_faults(row, found["at"], found["value"])


@pytest.mark.parametrize(
    ("at", "value"),
    [
        ("sqrt(8*log(K)/T)", "sqrt(T*log(K))"),
        ("1", "log(K) + T/8"),
        ("-sqrt(8*log(K)/T)", "-sqrt(T*log(K)/2)"),
    ],
)
def test_the_judge_catches_a_wrong_optimum(at, value):
    assert optimum_faults(ROWS["hedge"], at, value)


@pytest.mark.parametrize(
    ("asked", "at", "value"),
    [
        (("minimize", "x", "x + 1/x", ["x >= 2"]), "2", "5/2"),
        (("minimize", "x", "x*log(x)"), "exp(-1)", "-exp(-1)"),
        (("maximize", "x", "sin(x) + cos(x)"), "pi/4", "sqrt(2)"),
        (("minimize", "k", "k + 10/k", ["k > 0"], ["k"]), "3", "19/3"),
        (("minimize", "k", "k", ["k > 5/2"], ["k"]), "3", "3"),
        (("minimize", "k", "k", ["k > 3"], ["k"]), "4", "4"),
        (("maximize", "k", "k^3/2^k", ["k >= 0"], ["k"]), "4", "4"),
        (("maximize", "k", "binomial(6, k)", ["0 <= k <= 6"], ["k"]), "3", "20"),
        (("minimize", "p", "kl(q, p)", ["0 < q < 1", "0 < p < 1"]), "q", "0"),
        (("maximize", "t", "3*t/5 - log(cosh(t))"), "log(2)", "13*log(2)/5 - log(5)"),
        (("minimize", "e", "e + 4/e", ["e > 0"]), "2", "4"),
    ],
)
def test_the_point_and_the_value(asked, at, value):
    found = optimum_json(optimum(*asked))
    assert (found["at"], found["value"], found["verdict"]) == (at, value, "proved")


def test_with_no_formula_the_value_is_bracketed():
    found = optimum("minimize", "x", "exp(x) + 1/x", ["x > 0"], digits=9)
    point = mpmath.findroot(lambda x: mpmath.exp(x) - 1 / x**2, 0.7)
    lower, upper = found.bracket
    assert (found.verdict, found.at, upper - lower) == ("proved", None, Fraction(1, 10**9))
    assert lower < float(mpmath.exp(point) + 1 / point) < upper


@pytest.mark.parametrize(
    ("asked", "limit"),
    [
        (("minimize", "x", "exp(-a*x)", ["x > 0", "a > 0"]), "0"),
        (("minimize", "x", "x^2", ["x > 1"]), "1"),
        (("maximize", "n", "1 - 1/n", ["n >= 1"], ["n"]), "1"),
        (("maximize", "x", "log(x)"), None),
        (("minimize", "x", "x^3 - 3*x"), None),
    ],
)
def test_where_no_point_is_best_that_is_proved(asked, limit):
    found = optimum_json(optimum(*asked))
    assert (found["verdict"], found["at"], found["value"]) == ("refuted", None, limit)
    assert (found["attained"], found["bounded"]) == (False, limit is not None)


def test_a_missing_hypothesis_is_named_and_leaves_it_open():
    found = optimum("minimize", "h", "log(K)/h + h*T/8", ["h > 0", "K >= 1"])
    assert found.verdict == "open"
    assert optimum_lines(found)[1] == "  it is proved once you also assume T > 0 and K > 1"


@pytest.mark.parametrize(("expression", "assume"), [("x^2", ["x > 1", "x < 0"]), ("sqrt(x)", ["x < 0"])])
def test_assumptions_that_nothing_meets(expression, assume):
    found = optimum("minimize", "x", expression, assume)
    assert (found.verdict, found.at) == ("vacuous", None) and "satisfies the assumptions" in found.reason


def test_the_verdict_follows_from_the_evidence():
    found = optimum("minimize", "x", "x + 1/x", ["x > 0"])
    lacking = [found.evidence[:n] + found.evidence[n + 1 :] for n in range(3)]
    forged = [replace(found, evidence=evidence) for evidence in lacking]
    forged += [replace(found, at=num(2)), replace(found, value=num(1)), replace(found, is_minimum=False)]
    assert (found.verdict, {other.verdict for other in forged}) == ("proved", {"open"})
    assert optimum("minimize", "x", "x + 1/x", ["x > 0"], prove=False).verdict == "open"


def test_a_domain_holds_only_what_the_expression_needs():
    found = optimum("minimize", "x", "x + 1/x", ["x != 0", "0 < x"])
    free = optimum("minimize", "x", "x + 1/x", ["x != 0"], prove=False)
    assert replace(found, query=free.query, domain=(lt(0, var("x")),)).verdict == "open"


def test_the_command(pacsym):
    ran = pacsym("maximize", "x", "-x^2 + a*x", "--set", "a=3", "--json")
    assert (ran.code, json.loads(ran.out)["at"], json.loads(ran.out)["value"]) == (0, "3/2", "9/4")
    ran = pacsym("minimize", "y", "x^2", "--assume", "y > 0")
    assert (ran.code, "the expression does not mention y" in ran.err) == (2, True)


def test_the_api_takes_and_gives_sympy():
    t, x = sympy.symbols("t x", positive=True)
    found = api.maximize(t, t * x - t**2 / 2)
    assert found and (found.at, found.value) == (x, x**2 / 2)
    with pytest.raises(InputError, match="is not a number"):
        api.minimize("t", "t*v", let={"v": "vector(2)"})


@pytest.mark.parametrize(
    ("expression", "assume"), [("x^4 + x^2 + a*x", []), ("exp(x) + x^2 - a", ["a >= 1"])]
)
def test_a_best_value_that_falls_with_a_parameter_still_exists(expression, assume):
    assert optimum("minimize", "x", expression, assume).verdict == "open"
