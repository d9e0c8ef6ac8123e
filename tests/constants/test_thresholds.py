import math
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pacsym.constants.guessing.scan import estimated_sum
from pacsym.constants.proving import ranges
from pacsym.constants.proving.certificates import by_lemma
from pacsym.constants.thresholds import greatest, least
from pacsym.errors import InputError
from pacsym.language.formulas import parse_claim
from pacsym.numeric.exact import enclose
from pacsym.terms.term import num
from tests.constants.reference import question

Z = "sqrt(2)/(delta*sqrt(m))*(3 + sqrt(d*log(2*e*m/d))) <= eps"
G = ["g(x) = 3*x^2 - 2*x^3"]
SCANNED = 400


def ask(search, claim, *assume, **values):
    return search(*question("m", claim, assume, values, define=G))


@st.composite
def claims(draw):
    """A claim as text and as Python, whose truth no longer changes past SCANNED."""
    a, b, c = (draw(st.integers(1, 60)) for _ in range(3))
    d = draw(st.integers(1, 4))
    sign, compare = draw(st.sampled_from([("<=", "le"), ("<", "lt"), (">=", "ge"), (">", "gt")]))
    left, right, value = draw(
        st.sampled_from(
            [
                (f"(m - {a})*(m - {b})*(m - {c})", "0", lambda m: (m - a) * (m - b) * (m - c)),
                (f"(m - {a})^2*(m - {b})^2", f"{d - 1}", lambda m: (m - a) ** 2 * (m - b) ** 2 - d + 1),
                (f"m^{d}*(4/5)^m", f"{a}/8", lambda m: m**d * Fraction(4, 5) ** m - Fraction(a, 8)),
                (f"{a}*m/({b} + m^2)", f"1/{d}", lambda m: Fraction(a * m, b + m * m) - Fraction(1, d)),
                (f"abs(m - {a})", f"{d}", lambda m: abs(m - a) - d),
                ("2^m", f"{a}*m^{d}", lambda m: 2**m - a * m**d),
            ]
        )
    )
    return f"{left} {sign} {right}", lambda m: getattr(Fraction(value(m)), f"__{compare}__")(0)


@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(claims(), st.integers(0, 20), st.one_of(st.none(), st.integers(20, 70)))
def test_both_agree_with_a_plain_scan(claim, low, high):
    text, holds = claim
    points = range(low, (high or SCANNED) + 1)
    true, false = [m for m in points if holds(m)], [m for m in points if not holds(m)]
    assume = [f"m >= {low}", *[f"m <= {high}"] * bool(high)]
    first, last = ask(least, text, *assume), ask(greatest, text, *assume)
    assert first.value == (None if points[-1] in false else max(false, default=low - 1) + 1)
    assert last.value == (None if not high and points[-1] in true else max(true, default=None))
    for found in (first, last):
        assert found.verdict == ("refuted" if found.value is None else "proved")
    if first.value is not None:
        on_islands = [m for start, end in first.islands for m in range(start, end + 1)]
        assert on_islands == [m for m in true if m < first.value]


def test_an_island_is_reported_and_passed_over():
    found = ask(least, Z, "m >= 1", d=1756, eps="1/2", delta="1/2")
    assert (found.value, found.verdict, found.neighbour) == (425501, "proved", 425500)
    assert found.islands == ((323, 323),)


@pytest.mark.parametrize(
    ("search", "claim", "assume", "value"),
    [
        (least, "(1/2)^m <= 1/1024", [], 10),
        (least, "(1/2)^m < 1/1024", [], 11),
        (least, "log2(m) >= 31", [], 2**31),
        (least, "log2(m) > 31", [], 2**31 + 1),
        (least, "log(m) >= log(6) + log(7)", [], 42),
        (least, "sqrt(m) >= 1e9", [], 10**18),
        (least, "1000*(1 - 1/25)^m <= 1/20", [], 243),
        (least, "(1 - 1e-17)^m <= 1/2", [], 69314718055994531),
        (least, "(m - 1000003)^2 > 0", [], 1000004),
        (least, "1/(m - 123456789)^2 >= 0", [], 123456790),
        (least, "m + 5 >= 0", [], -5),
        (least, "m >= 0", ["m >= 3"], 3),
        (least, "m >= 7", ["m = 2*floor(m/2)"], 8),
        (least, "0 <= 1/m <= 1/10", [], 10),
        (least, "factorial(m) >= 10^m", [], 25),
        (least, "iterate(g, m, 0.6) >= 0.999", ["m >= 0"], 7),
        (least, "x^2 + m >= 7*x", ["x >= 0"], 13),
        (least, "m >= x", ["0 <= x <= 1", "m >= 10^18"], 10**18),
        (greatest, "x^2 + 20 >= m*x", ["x >= 0"], 8),
        (greatest, "sqrt(10 - m) >= 1", [], 9),
        (greatest, "m^2 = 2^m", ["m >= 0"], 4),
        (greatest, "m >= 0", ["m <= 17"], 17),
        (greatest, "2^m <= sum(binomial(m, i), i, 0, 5)", ["m >= 0"], 5),
        (greatest, "2^m <= sum(binomial(m, i), i, 0, 11)^100", ["m >= 0"], 12437),
    ],
)
def test_ties_large_answers_and_rough_claims(search, claim, assume, value):
    found = ask(search, claim, *assume)
    assert (found.value, found.verdict) == (value, "proved")


def test_a_long_binomial_sum_agrees_with_integers():
    found = ask(greatest, "2^m <= sum(binomial(m, i), i, 0, 60)^2", "m >= 0")
    holds = [m for m in range(700) if 2**m <= sum(math.comb(m, i) for i in range(61)) ** 2]
    assert (found.value, found.verdict) == (holds[-1], "proved")


@pytest.mark.parametrize("n", [0, 50, 51, 150, 151, 10**6])
def test_the_estimate_of_a_binomial_sum(n):
    exact = sum(math.comb(n, i) for i in range(51))
    assert all(abs(end / exact - 1) < 1e-30 for end in enclose(estimated_sum(n, 50), bits=512))


@pytest.mark.parametrize(
    ("search", "claim", "assume", "verdict", "words"),
    [
        (least, "m <= 10", [], "refuted", "fails for every m >= 11"),
        (least, "m^2 >= 0", [], "refuted", "holds for every m"),
        (least, "m >= 10", ["m <= 5"], "refuted", "the last one allowed"),
        (greatest, "m >= 10", [], "refuted", "holds for every m >= 10"),
        (greatest, "m^2 < 0", [], "refuted", "fails for every m"),
        (least, "m >= 0", ["1 < 2*m < 2"], "vacuous", "no integer m"),
        (least, "m^2 >= 0", ["m >= -10^1001"], "open", "which is to 10^1000"),
        (least, "x <= m", ["x > 0"], "refuted", "fails for every m, at x = abs(m) + 1"),
        (greatest, "x >= m", ["x < 0"], "refuted", "fails for every m, at x = "),
        (least, "(-1)^m > 0", ["m >= 0"], "open", "ever larger m"),
    ],
)
def test_it_says_when_there_is_none(search, claim, assume, verdict, words):
    found = ask(search, claim, *assume)
    assert (found.value, found.verdict) == (None, verdict)
    assert words in found.reason


def test_an_unproved_tail_keeps_its_value_and_is_open(monkeypatch):
    monkeypatch.setattr("pacsym.constants.thresholds.prove_range", lambda *_: None)
    found = ask(least, "2^m >= 1000")
    assert (found.value, found.verdict) == (10, "open")
    assert "every m >= 10" in found.reason


@pytest.mark.parametrize(
    ("claim", "start"),
    [
        ("1000*0.9^m <= 1/20", 93),
        ("2^m > sum(binomial(m, i), i, 0, 3)^2", 21),
        ("iterate(g, m, 0.4) <= 0.01", 5),
        ("m^2 <= 2^m", 2),
        ("log(log(m)) <= 10", 2),
    ],
)
def test_no_tail_that_is_false_is_proved(claim, start):
    assert not ranges._by_tail(question("m", claim, define=G), start, None)


def test_a_lemma_proves_only_what_it_states():
    values = {"n": num(5), "d": num(2)}
    assert by_lemma(parse_claim("1 <= sum(binomial(5, i), i, 0, 2)"), "one_le_binomial_tail", values)
    assert not by_lemma(parse_claim("17 <= sum(binomial(5, i), i, 0, 2)"), "one_le_binomial_tail", values)


def test_a_variable_without_value_or_range_is_refused():
    with pytest.raises(InputError, match="no value for eps"):
        ask(least, "exp(-m*eps) <= 1/2")


@pytest.mark.parametrize(
    ("claim", "assume", "islands"),
    [
        ("log(20)/m <= 0.1", [], ()),
        ("m^2 >= 10*m", ["m <= 1000"], ()),
        ("2^m >= m^3", [], ((0, 1),)),
        ("log(20)/m <= 0.1", ["m >= -5"], ((-5, -1),)),
    ],
)
def test_negative_sizes_are_shown_only_when_asked_for(claim, assume, islands):
    assert least(*question("m", claim, assume)).islands == islands
