"""The binary divergence, the binomial tails and their inverses, against SciPy and their own definitions."""

import json
import random
from fractions import Fraction

import numpy as np
import pytest
from scipy import optimize, special, stats

import pacsym as api
from pacsym.checker.decide import decide
from pacsym.constants import thresholds
from pacsym.language.formulas import parse_claim, parse_expression
from pacsym.numeric import mpmath_arithmetic as arithmetic
from pacsym.numeric.crosscheck import Evaluator
from pacsym.numeric.exact import Undefined, enclose, truth
from pacsym.numeric.points import World
from pacsym.sampling.floats import Points
from pacsym.terms.core import core
from pacsym.terms.logic import eq
from pacsym.terms.operators import OPERATORS
from pacsym.terms.term import app, num, var
from tests.constants.reference import question

CHANCES = [Fraction(text) for text in ("0", "1e-9", "0.013", "0.3", "0.5", "0.97", "1")]


def value(name, *arguments):
    low, high = enclose(app(name, *arguments))
    assert high - low <= abs(low) / 10**6
    return float(low)


def divergence(q, p):
    return special.rel_entr(q, p) + special.rel_entr(1 - q, 1 - p)


def counts():
    chooser = random.Random(0)
    for n in (1, 2, 7, 50, 1_000, 30_000):
        yield from ((k, n) for k in {0, 1, chooser.randint(0, n), n // 2, n - 1, n})


@pytest.mark.parametrize("q", CHANCES)
def test_the_divergence_agrees_with_scipy(q):
    for p in CHANCES:
        if np.isfinite(expected := divergence(float(q), float(p))):
            assert value("kl", q, p) == pytest.approx(expected, rel=1e-6, abs=1e-15)
        else:
            assert enclose(app("kl", q, p)) is None


@pytest.mark.parametrize("q", CHANCES)
def test_its_inverses_agree_with_scipy(q):
    for c in map(Fraction, ("0", "1e-6", "0.05", "2")):
        for name, end in (("kl_inverse", 1 - 1e-15), ("kl_inverse_lower", 1e-300)):

            def excess(p, c=c):
                return divergence(float(q), p) - float(c)

            reaches = c and excess(end) > 0
            expected = (
                optimize.brentq(excess, float(q), end, xtol=1e-14) if reaches else round(end) if c else q
            )
            low, high = enclose(app(name, q, c))
            assert float(low) - 1e-9 <= expected <= float(high) + 1e-9 and high - low < 1e-12


def test_the_tails_agree_with_scipy():
    for (k, n), p in ((pair, p) for pair in (*counts(), (-1, 5), (6, 5), (0, 0)) for p in CHANCES):
        law = stats.binom(n, float(p))
        for name, expected in (("binomial_cdf", law.cdf(k)), ("binomial_tail", law.sf(k - 1))):
            low, high = map(float, enclose(app(name, k, n, p)))
            assert [low, high] == pytest.approx([expected] * 2, rel=1e-6, abs=1e-200), (name, k, n, p)


def test_clopper_and_pearsons_limits_agree_with_scipy():
    for (k, n), delta in ((pair, Fraction(text)) for pair in counts() for text in ("0.025", "1e-4", "0.45")):
        expected = stats.binomtest(k, n).proportion_ci(1 - 2 * float(delta), "exact")
        found = [value(f"clopper_pearson_{end}", k, n, delta) for end in ("lower", "upper")]
        assert found == pytest.approx(list(expected), rel=1e-6, abs=1e-11), (k, n, delta)


def test_a_tail_is_the_sum_that_defines_it():
    for k, n, p in ((k, n, p) for n in (0, 1, 6) for k in range(-2, 9) for p in CHANCES):
        arguments = num(k), num(n), num(p)
        assert truth(eq(app("binomial_cdf", *arguments), OPERATORS["binomial_cdf"].definition(*arguments)))


@pytest.mark.parametrize(
    "text",
    [
        *("kl_inverse(0.2, 0.1)", "kl_inverse(0, 1)", "kl_inverse(1, 1)", "kl_inverse(0.2, 0)"),
        *(
            "clopper_pearson_upper(2, 9, 0.1)",
            "clopper_pearson_upper(0, 9, 0.9)",
            "clopper_pearson_upper(3, 3, 0.1)",
        ),
    ],
)
def test_a_limit_is_the_supremum_that_defines_it(text):
    term = parse_expression(text, {})
    p, condition = OPERATORS[term.op].definition(*term.args).args[2].args
    (low, high), step = enclose(term), Fraction(1, 10**12)
    assert truth(condition, {p: low}) or truth(condition, {p: low - step})
    assert not any(truth(condition, {p: high + step * 10**power}) for power in range(13))


@pytest.mark.parametrize(
    "name",
    [
        "kl",
        "kl_inverse",
        "kl_inverse_lower",
        "binomial_cdf",
        "binomial_tail",
        "clopper_pearson_upper",
        "clopper_pearson_lower",
    ],
)
def test_the_evaluators_agree(name):
    x, points = var("x"), [Fraction(n, 8) for n in (-1, 0, 1, 5, 8, 9)]
    for first in (0, 3, 8, 9, Fraction(1, 2)):
        term = app(name, Fraction(first) / 8, x) if name.startswith("kl") else app(name, first, 8, x)
        floats, errors = Points.grid(x, np.array(points, dtype=float)).values(core(term))
        for point, rough, error in zip(points, floats, errors, strict=True):
            try:
                second = arithmetic.span(Evaluator(World({x: point})).value(term))
            except arithmetic.Meaningless:
                with pytest.raises(Undefined):
                    truth(eq(term, term), {x: point})
                continue
            exact = float(enclose(term, {x: point})[0])
            assert second.low - 1e-12 <= exact <= second.high + 1e-12
            assert np.isnan(rough) or abs(rough - exact) <= error + 1e-12


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("kl_inverse(q, c) <= q + sqrt(c/2)", "proved"),
        ("kl_inverse(q, c) <= q + sqrt(c/2.1)", "refuted"),
        ("kl_inverse_lower(q, c) >= q - sqrt(c/2)", "proved"),
        ("kl_inverse(1, c) = 1 and kl_inverse(0, c) = 1 - exp(-c)", "proved"),
        ("kl(q, 0) >= 0", "undefined"),
    ],
)
def test_what_is_known_of_the_inverse(claim, verdict):
    assert decide(parse_claim(claim, ["0 <= q <= 1", "c >= 0"])).verdict == verdict


def test_exact_sample_sizes_and_quantiles():
    assert stats.binom.cdf(2, 628, 0.01) < 0.05 < stats.binom.cdf(2, 627, 0.01)
    found = thresholds.least(*question("n", "clopper_pearson_upper(2, n, 0.05) <= 0.01"))
    assert (found.value, found.verdict) == (628, "proved")
    found = thresholds.greatest(*question("k", "binomial_cdf(k, 100, 0.3) <= 0.05"))
    assert (found.value, found.verdict) == (stats.binom.ppf(0.05, 100, 0.3) - 1, "proved")


def test_a_name_of_the_users_own_wins():
    assert api.prove("kl + 1 > kl")
    assert api.least("m", "kl(m) >= 6", define="kl(x) = 2*x").value == 3


def test_the_command_gives_a_bracket(pacsym):
    found = json.loads(pacsym("value", "binomial_tail(k, 1000, 0.5)", "--set", "k=900", "--json").out)
    assert found == {"lower": "6.70171e-162", "upper": "6.70172e-162", "verdict": "proved"}
    assert api.value("binomial_cdf(1, 2, 1/3)").exact == Fraction(8, 9)
    assert pacsym("value", "binomial_cdf(10^12, 2*10^12, 0.5)").code == 3
    for text, words in (("kl(0.5, 0)", "kl(0.5, 0) has no value"), ("kl(q, 0.5)", "no value for q")):
        ran = pacsym("value", text)
        assert (ran.code, words in ran.err) == (2, True)
