import csv
import json
import time
from fractions import Fraction
from pathlib import Path

import pytest
import sympy

import pacsym as api
from pacsym.constants.posing.query import Query
from pacsym.constants.solutions import IntegerThreshold
from pacsym.constants.timeouts import search_within
from pacsym.files import shipped_derivations
from tests.constants.reference import question

SAUER = shipped_derivations() / "haddad" / "sauer.deriv"
FINITE = ["--set", "H=1000", "--set", "delta=1/20"]
CHAIN = """theorem chain
  let x : real
  assume x > 0
  calc 2*x <= x^2 + 1 <= 3*(x^2 + 1) <= 20
"""


def sets(**values):
    return [word for name, value in values.items() for word in ("--set", f"{name}={value}")]


def test_least_as_json(pacsym):
    ran = pacsym("least", "m", "H*exp(-m*eps) <= delta", *FINITE, *sets(eps=0.1), "--json")
    assert json.loads(ran.out) == {"value": 100, "verdict": "proved", "neighbour": 99, "islands": []}
    assert ran.code == 0


def test_none_exits_with_1(pacsym):
    ran = pacsym("greatest", "m", "-m <= 3", "--json")
    assert (ran.code, json.loads(ran.out)["value"]) == (1, None)


def test_a_definition_may_use_a_value(pacsym):
    ran = pacsym(
        "least", "k", "iterate(f, k, 1) <= 1/100", "--define", "f(x) = r*x", *sets(r="1/2"), "--json"
    )
    assert (json.loads(ran.out)["value"], ran.code) == (7, 0)


def test_g_is_the_lectures_unless_defined(pacsym):
    ran = pacsym("least", "k", "iterate(g, k, 1/2 - 1/10) <= 0.01")
    assert ran.out.startswith("k = 6  (proved)")
    assert "g(x) = 3*x^2 - 2*x^3" in ran.err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["least", "n", "m >= 1"], "does not mention n"),
        (["least", "m >= 1", "m"], "not the name of a variable"),
        (["least", "m", "m >= eps", *sets(esp=1)], "did you mean 'eps'"),
        (["least", "m", "m >= 1", *sets(m=1)], "cannot be set"),
        (["least", "m", "m >= a", *sets(a=1), *sets(a=2)], "set twice"),
        (["least", "m", "m >= a", "--assume", "0 < a < 1", *sets(a=2)], "0 < a < 1 does not hold for a = 2"),
        (["least", "m", "m >= d", "--int", "d", *sets(d=1.5)], "d must be an integer"),
        (["least", "m", "m >= 1", "--timeout", "0"], "timeout"),
        (["least", "m", "f(m) >= 1", "--define", "f(x)"], "in the definition"),
        (["best", "c", "x <= c", "--digits", "0"], "digits"),
        (["best", "c", "x <= c", "--int", "c"], "use least or greatest"),
        (["bound", "finite"], "finite-class"),
        (["bound", "finite-class", *FINITE], "no value for eps"),
        (["bound", "finite-class", *FINITE, *sets(eps=2)], "0 < eps < 1 does not hold for eps = 2"),
        (["bound", "finite-class", *FINITE, "--sweep", "eps=0.5,1"], "0 < eps < 1 does not hold for eps = 1"),
        (["bound", "finite-class", *FINITE, *sets(eps=0.1, d=1)], "d is not a parameter"),
        (["bound", "networks", *sets(d=1, s=1)], "s >= 2 does not hold"),
        (["bound", "networks", *sets(d=1.5, s=2)], "d must be an integer"),
        (["bound", "vc", *sets(d=1756, m=323, delta=0.5)], "d <= 2*m does not hold"),
        (["bound", "vc-deviation", *sets(V=0, eps=0.1, delta=0.1)], "V >= 1 does not hold"),
        (["bound", "reclearn-calls", *sets(p=2, eps=0.1)], "p > 2 does not hold"),
        (["bound", "finite-class", *FINITE, "--sweep", "eps=0.1", "--plot", "a.gif"], ".png"),
        (["slack", "sauer_exp", SAUER, *sets(m=3, d=5)], "1 <= d <= m does not hold"),
        (["slack", "sauer_exp", SAUER, *sets(m=3)], "no value for d"),
    ],
)
def test_bad_input_names_its_cause(pacsym, arguments, words):
    ran = pacsym(*arguments)
    assert (ran.code, ran.out) == (2, "")
    assert words in ran.err


def test_best_as_json(pacsym):
    found = json.loads(pacsym("best", "c", "3*x*(1 - x) <= 9*c/4", "--digits", "3", "--json").out)
    assert [found[key] for key in ("lower", "upper", "verdict", "closed_form")] == [
        "0.333",
        "0.334",
        "proved",
        "1/3",
    ]


def test_derive_never_overwrites(pacsym):
    arguments = ["derive", "m", "1/m <= eps", "--assume", "eps > 0", "-o", "size.deriv", "--json"]
    found = json.loads(pacsym(*arguments).out)
    assert (found["bound"], found["verdict"]) == ("1/eps", "proved")
    written = Path("size.deriv").read_text()
    assert (pacsym(*arguments).code, Path("size.deriv").read_text()) == (2, written)


EXPECTED = {
    "finite-class": ({"H": 1000, "eps": 0.1, "delta": 0.05}, [100, 94]),
    "thresholds": ({"eps": 0.1, "delta": 0.05}, [37, 36]),
    "hoeffding": ({"eps": 0.1, "delta": 0.05}, [185, 185]),
    "conjunctions": ({"n": 10, "eps": 0.1, "delta": 0.05}, [1199, 1196]),
    "3cnf": ({"n": 10, "eps": 0.1, "delta": 0.05}, [958635, 958629]),
    "vc": ({"d": 1, "eps": 0.1, "delta": 0.1}, [961357, 924446, 523264, 1703183]),
    "dictionary": ({"M": 1000, "eps": 0.1, "delta": 0.05}, [2120, 2120]),
    "vc-excess": ({"V": 1, "eps": 0.1, "delta": 0.05}, [43857, 114578]),
    "vc-deviation": ({"V": 1, "eps": 0.1, "delta": 0.05}, [9581, 24209]),
    "srm": ({"K": 10, "V": 1, "eps": 0.1, "delta": 0.05}, [47614, 116420]),
    "networks": ({"d": 1, "s": 2}, [9, 9, 5]),
    "midlearn-k": ({"q": 2, "delta": 0.1}, [6, 5]),
    "midlearn-m": ({"p": 4, "q": 2, "delta": 0.1}, [702, 635]),
    "reclearn-depth": ({"p": 10, "eps": 0.01}, [8, 6]),
    "reclearn-leaves": ({"p": 10, "eps": 0.01}, [3**8, 3**6]),
    "reclearn-calls": ({"p": 4, "eps": 0.011}, [121, 121]),
    "reclearn-draws": ({"p": 3, "eps": 0.1}, [12**4 * 100, 120]),
}


def test_the_listing_gives_each_bound_and_its_parameters(pacsym):
    listed = json.loads(pacsym("bound", "--json").out)["bounds"]
    assert {row["name"]: row["parameters"] for row in listed} == {
        n: list(v) for n, (v, _) in EXPECTED.items()
    }


@pytest.mark.parametrize("name", EXPECTED)
def test_each_named_bound(pacsym, name):
    values, expected = EXPECTED[name]
    found = json.loads(pacsym("bound", name, *sets(**values), "--json").out)
    assert [found["rows"][0][column["label"]] for column in found["columns"]] == expected
    assert found["verdict"] == "proved"


def test_greek_names_for_a_bound(pacsym):
    ran = pacsym("bound", "thresholds", "--set", "δ=0.05", "--sweep", "ε=0.1", "--format", "csv")
    assert ran.out.splitlines() == ["delta,eps,printed,exact,verdict", "0.05,0.1,37,36,proved"]


def test_a_probability_is_rounded_up(pacsym):
    (row,) = json.loads(pacsym("bound", "finite-class", *sets(H=1000, eps=0.1, m=100), "--json").out)["rows"]
    assert 0 < Fraction(row["exact"]) - 1000 * Fraction(9, 10) ** 100 < Fraction(1, 10**7)


def test_a_sweep_as_csv_latex_and_plot(pacsym):
    arguments = ["bound", "finite-class", *FINITE, "--sweep", "eps=0.1,1/3"]
    rows = list(csv.DictReader(pacsym(*arguments, "--format", "csv", "--plot", "a.svg").out.splitlines()))
    assert [(row["eps"], row["printed"], row["exact"]) for row in rows] == [
        ("0.1", "100", "94"),
        ("1/3", "30", "25"),
    ]
    assert "<svg" in Path("a.svg").read_text()
    assert r"$0.1$ & $100$ & $94$ \\" in pacsym(*arguments, "--format", "latex").out


def test_slack_gives_factors_and_finds_a_false_step(pacsym):
    Path("a.deriv").write_text(CHAIN)
    ran = pacsym("slack", "chain", "a.deriv", *sets(x=2), "--json", "--plot", "a.png")
    (chain,) = json.loads(ran.out)["chains"]
    assert [(line["value"], line["factor"]) for line in chain] == [
        ("4", None),
        ("5", "1.25"),
        ("15", "3"),
        ("20", "4/3"),
    ]
    assert (ran.code, Path("a.png").read_bytes()[:4]) == (0, b"\x89PNG")
    ran = pacsym("slack", "chain", "a.deriv", *sets(x=3))
    assert (ran.code, "the step is false here" in ran.out) == (1, True)


def slow_search(*query, prove=True):
    time.sleep(60 * prove)
    return IntegerThreshold(Query(*query), True, 7)


def test_a_search_that_runs_out_of_time_still_gives_its_value():
    found = search_within(1, slow_search, IntegerThreshold(question("m", "m >= 7"), True))
    assert (found.value, found.verdict, found.reason) == (7, "open", "no proof: stopped after 1 s")


def test_the_api_takes_and_gives_sympy():
    m, eps, x, c = sympy.symbols("m eps x c", positive=True)
    found = api.least(m, 1000 * sympy.exp(-m * eps) <= sympy.Rational(1, 20), values={eps: 0.1})
    assert found and found.value == sympy.Integer(100)
    assert api.greatest("m", "m^2 <= n", ["m >= 0"], values={"n": Fraction(99, 2)}).value == 7
    assert api.least("m", "(m + 9)^2 >= 4").islands == ((-sympy.oo, -11),)
    assert api.best(c, sympy.log(x) <= c * x).closed_form == sympy.exp(-1)
    assert api.derive(m, 1 / m <= eps).bound == 1 / eps
    assert api.bound("thresholds", {eps: "1/10", "delta": 0.05}).values == {"printed": 37, "exact": 36}
    assert not api.least("m", "m <= 3")
    with pytest.raises(api.InputError, match="must be a number"):
        api.least(m, m * eps >= 1, values={eps: x})


def test_the_api_gives_exact_slack(tmp_path):
    (tmp_path / "a.deriv").write_text(CHAIN)
    (chain,) = api.slack("chain", {"x": 2}, tmp_path / "a.deriv")
    assert [line.factor for line in chain] == [None, sympy.Rational(5, 4), 3, sympy.Rational(4, 3)]
