"""Vectors and matrices in the Python API."""

import pytest
import sympy as sp

from pacsym import Derivation, InputError, best, derive, least, prove

n, c = sp.Symbol("n"), sp.Symbol("c", real=True)
A, B, x = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("B", n, n), sp.MatrixSymbol("x", n, 1)


def test_a_size_is_a_positive_integer_wherever_it_is_met():
    answer = prove("norm(A*x) >= 0", [n < 9, sp.Q.symmetric(A), sp.Q.positive_definite(A), sp.Eq(A * x, x)])
    assert list(map(str, answer.assumptions[:2])) == ["1 <= n", "n < 9"]
    assert answer.assumptions[2:] == (
        sp.Q.symmetric(A),
        sp.Q.symmetric(A) & sp.Q.positive_definite(A),
        sp.Eq(A * x, x),
    )
    assert answer.claim.lhs == sp.sqrt(sp.DotProduct(A * x, A * x))


def test_a_derivation_relates_matrices():
    chain = Derivation(A * (x + B * x)).step("=", "A*x + A*B*x").step("=", A * B * x + A * x)
    assert chain.claim.doit() == sp.Eq(A * (x + B * x), A * B * x + A * x)
    with pytest.raises(InputError, match="compare norms"):
        chain.step("<=", x)
    with pytest.raises(InputError, match=r"matrix\(n, n\) where type vector\(n\)"):
        chain.step("=", A)
    assert str(Derivation(x.T * x).step(">=", 0).claim) == "(x.T*x)[0, 0] >= 0"
    assert Derivation(sp.Matrix([0, c])).step("!=", 0).claim.rhs == sp.ZeroMatrix(2, 1)


def test_a_witness_comes_back_as_matrices():
    point = prove(sp.Eq(A * x, x)).point
    size = point[n]
    assert (point[A].shape, point[x].shape) == ((size, size), (size, 1))
    assert point[A] * point[x] != point[x]


@pytest.mark.parametrize("ask", [least, best, derive])
def test_constants_refuse_vectors(ask):
    for claim, let in ((sp.Trace(A) <= c, None), ("norm(x) <= c", {"d": "int", "x": "vector(d)"})):
        with pytest.raises(InputError, match="only 'prove' and 'check' work with"):
            ask("c", claim, let=let)
    with pytest.raises(InputError, match="only 'prove' and 'check' work with"):
        ask("c", "norm(x) <= c", let={"d": "int", "x": "vector(d)"}, values={"d": 2})
