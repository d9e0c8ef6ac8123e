"""Random terms in x, y and n, and random points."""

from fractions import Fraction

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from pacsym.terms.term import app, num, var
from pacsym.terms.types import INT
from pacsym.theories.exponentials import E
from pacsym.theories.reals import PI

X, Y, N, INDEX = var("x"), var("y"), var("n", INT), var("i", INT)
UNARY = ["neg", "abs", "exp", "log", "log2", "sqrt", "floor", "ceil", "factorial"]
UNARY += ["sinh", "cosh", "tanh", "erf", "erfc"]
BINARY = ["+", "-", "*", "/", "+", "-", "*", "/", "^", "^", "min", "max", "logb", "binomial"]


def seeded(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )


def terms_over(leaves, unary=UNARY, binary=BINARY, size=6):
    literals = [num(Fraction(text)) for text in ["0", "1", "2", "3", "1/2", "1/3", "8"]]
    return st.recursive(
        st.sampled_from([*leaves, *leaves, *literals]),
        lambda inner: (
            st.builds(app, st.sampled_from(unary), inner)
            | st.builds(app, st.sampled_from(binary), inner, inner)
        ),
        max_leaves=size,
    )


plain = terms_over([X, Y, N, E, PI])
folds = st.builds(
    app,
    st.sampled_from(["sum", "prod", "maximum", "minimum", "argmin"]),
    st.just(INDEX),
    terms_over([X, INDEX], size=3),
    st.sampled_from([num(0), num(1)]),
    st.just(N),
)
terms = plain | folds | st.builds(app, st.sampled_from(BINARY), plain, folds)
relations = st.builds(app, st.sampled_from(["<", "<=", "=", "!=", ">", ">="]), terms, terms)
# Multiples of 1/8, so that floats hold them exactly.
reals = st.integers(-24, 40).map(lambda k: Fraction(k, 8)) | st.integers(-2, 4).map(Fraction)
points = st.fixed_dictionaries({X: reals, Y: reals, N: st.integers(-1, 6).map(Fraction)})
