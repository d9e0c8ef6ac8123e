"""Sums, integrals and trigonometry that need no hint, each beside a near miss that must stay unproved."""

import pytest

from pacsym.checker.proving import Context, try_to_prove
from pacsym.errors import InputError
from pacsym.language.reader import library_lemmas, read_document
from pacsym.terms.claim import Claim

BINOMIAL = "binomial(n, k)*p^k*(1 - p)^(n - k)"
POISSON = "exp(-s)*s^k/factorial(k)"
NORMAL = "exp(-(x - t)^2/(2*s^2))/(s*sqrt(2*pi))"
# The assumptions, a claim, and a part of it with what makes the claim false.
CASES = [
    ("n >= 1", "sum(binomial(n, k), k, 1, n - 1) = 2^n - 2", "- 2", "- 1"),
    ("n >= 0, 0 <= p <= 1", f"sum(k^2*{BINOMIAL}, k, 0, n) = n*p*(1 - p + n*p)", "1 - p + ", "1 + "),
    ("n >= 0, 0 < p < 1", f"sum({BINOMIAL}/(k + 1), k, 0, n) <= 1/((n + 1)*p)", "n + 1", "n + 2"),
    ("n >= 2", "sum((-1)^k*k*binomial(n, k), k, 0, n) = 0", "k*binomial", "k^2*binomial"),
    ("s > 0", f"sum((k - s)^2*{POISSON}, k, 0, oo) = s", "k, 0", "k, 1"),
    ("s > 0", f"sum({POISSON}/(k + 1), k, 0, oo) = (1 - exp(-s))/s", "k + 1", "k + 2"),
    ("0 < p < 1", "sum((k - 1/p)*(1 - p)^(k - 1)*p, k, 1, oo) = 0", "k, 1", "k, 0"),
    ("n >= 1", "sum(n/(n - k), k, 0, n - 1) = n*sum(1/k, k, 1, n)", "k, 0", "k, 1"),
    ("s > 0", f"integral(x^2*{NORMAL}, x, -oo, oo) = s^2 + t^2", " + t^2", ""),
    ("t < s", "integral(x*exp(t*x)*exp(-s*x), x, 0, oo) = 1/(s - t)^2", "t*x", "2*t*x"),
    ("s > 0", "integral(s/(s^2 + (x - t)^2), x, -oo, oo) = pi", "(s/", "(1/"),
    ("", "integral(exp(-x^2), x, -t, t) = sqrt(pi)*erf(t)", "erf(t)", "erf(abs(t))"),
    ("", "cos(s) + cos(t) = 2*cos((s + t)/2)*cos((s - t)/2)", "s - t", "s + t"),
    ("", "cos(t + 2*pi*n) = sin(pi/2 - t)", "2*pi", "pi"),
    ("cos(t) != 0", "1 + tan(t)^2 = 1/cos(t)^2", "1 +", "1 -"),
    ("0 <= t <= pi", "t/pi <= sin(t/2)", "t/2", "t/3"),
    ("0 <= s <= t <= pi", "cos(t) <= cos(s)", "cos(t)", "sin(t)"),
    ("t >= 0", "t/(1 + t^2) <= arctan(t) < pi/2", "pi/2", "3/2"),
    ("n >= 1", "integral(x*sin(n*x), x, 0, 2*pi) = -2*pi/n", "-2", "2"),
]


def read(tmp_path, text):
    path = tmp_path / "steps.deriv"
    path.write_text(text)
    return read_document(path).blocks


def verdict(tmp_path, assumptions, goal, effort):
    assume = f"  assume {assumptions}\n" if assumptions else ""
    (block,) = read(tmp_path, f"theorem step\n  let n : int\n  let p, s, t : real\n{assume}  show {goal}\n")
    claim = Claim(tuple(assumption.formula for assumption in block.assumptions), block.steps[0].formula)
    return try_to_prove(claim, Context(library_lemmas(), effort=effort)).verdict


@pytest.mark.parametrize(("assumptions", "goal", "right", "wrong"), CASES, ids=[case[1] for case in CASES])
def test_the_claim_is_proved_and_its_near_miss_is_not(tmp_path, assumptions, goal, right, wrong):
    assert right in goal
    assert verdict(tmp_path, assumptions, goal, 0.25) == "proved"
    assert verdict(tmp_path, assumptions, goal.replace(right, wrong, 1), 0.03) == "open"


@pytest.mark.parametrize("law", ["sin(x) = -sin(-x)", "sin(-x) <= 1", "sin(2*x) = sin(2*x) + 0*y"])
def test_a_rewrite_needs_a_pattern_with_each_variable_on_its_left(tmp_path, law):
    with pytest.raises(InputError, match="with each variable on its left") as refusal:
        read(tmp_path, f"theorem law\n  tag rewrite\n  let x, y : real\n  show {law}\n")
    assert refusal.value.place.line == 2
