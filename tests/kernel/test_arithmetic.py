"""The normal form and the SMT translation, against plain arithmetic on fractions."""

import math
import operator
from fractions import Fraction

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from pacsym.kernel import solver
from pacsym.kernel.ratios import ratio_of
from pacsym.terms.logic import eq
from pacsym.terms.term import FALSE, app, num, var
from pacsym.terms.types import INT

x, y, n, m = var("x"), var("y"), var("n", INT), var("m", INT)
# Atoms whose digests collide. Arithmetic knows nothing of them, so they may take any value.
TWINS = [app("exp", 1), app("exp", 2**61)]
OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
OPERATIONS |= {"^": operator.pow, "neg": operator.neg}
RELATIONS = {"<": operator.lt, "<=": operator.le, "=": operator.eq, "!=": operator.ne}
WORK = 2_000_000
SOLVERS = {method: solver.Solver(method) for method in solver.METHODS}

wholes = st.integers(-3, 3).map(Fraction)
rationals = wholes | st.fractions(-3, 3, max_denominator=4)
points = st.fixed_dictionaries({n: wholes, m: wholes, **dict.fromkeys([x, y, *TWINS], rationals)})
terms = st.recursive(
    st.sampled_from([x, y, n, m, *TWINS]) | rationals.map(num),
    lambda parts: st.one_of(
        st.builds(app, st.sampled_from("+-*/+*"), parts, parts),
        st.builds(operator.pow, parts, st.integers(-2, 3)),
        st.builds(operator.neg, parts),
    ),
    max_leaves=8,
)


def value(term, point):
    """Raises ZeroDivisionError if there is none."""
    if term in point:
        return point[term]
    return term.value if term.op == "num" else OPERATIONS[term.op](*[value(arg, point) for arg in term.args])


def value_of_polynomial(polynomial, point):
    return sum(c * math.prod(value(atom, point) ** k for atom, k in monomial) for monomial, c in polynomial)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(terms, points)
def test_a_ratio_has_the_value_of_its_term(term, point):
    try:
        expected = value(term, point)
    except ZeroDivisionError:
        reject()
    ratio = ratio_of(term)
    assert all(value_of_polynomial(guard, point) for guard in ratio.guards)
    factors = [Fraction(value_of_polynomial(p, point)) ** k for p, k in ratio.powers.items()]
    assert ratio.scale * math.prod(factors) == expected


@pytest.mark.parametrize("method", solver.METHODS)
@settings(derandomize=True, deadline=None, max_examples=70)
@given(st.lists(st.tuples(st.sampled_from(list(RELATIONS)), terms, terms), min_size=1, max_size=3), points)
def test_the_translation_agrees_with_evaluation(method, relations, point):
    pinned = [eq(atom, number) for atom, number in point.items()]
    truths = []
    for sign, left, right in relations:
        try:
            holds = RELATIONS[sign](value(left, point), value(right, point))
        except ZeroDivisionError:
            continue
        truths.append(app(sign, left, right) if holds else app("not", app(sign, left, right)))
    # The truths that the translation adds must leave room for a real point.
    assert SOLVERS[method].decide([*pinned, *truths], FALSE, WORK) == "sat"
    if method == "nonlinear":  # the others may know too little of products
        assert SOLVERS[method].decide(pinned, app("and", *truths), WORK) == "unsat"


@pytest.mark.parametrize("method", solver.METHODS)
@pytest.mark.parametrize("relation", [eq(x / x, 1), eq(x / x, 0), eq(1 / x, 0), eq(x**-1 * x, 1)])
def test_nothing_is_known_of_a_quotient_by_zero(method, relation):
    assert SOLVERS[method].decide([eq(x, 0)], relation, WORK) == "sat"
    assert SOLVERS[method].decide([eq(x, 0)], app("not", relation), WORK) == "sat"


def test_an_error_of_the_solver_proves_nothing_then_or_later():
    assert SOLVERS["linear"].run("(assert false)(assert (nonsense))(check-sat)", WORK).strip() != "unsat"
    assert SOLVERS["linear"].decide([], eq(x, y), WORK) == "sat"
