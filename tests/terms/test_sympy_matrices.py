"""SymPy's matrix expressions, in and out."""

from random import Random

import pytest
import sympy
from sympy import (
    Adjoint,
    DotProduct,
    Eq,
    Ge,
    Identity,
    Matrix,
    MatrixSymbol,
    Ne,
    Q,
    Sum,
    Trace,
    ZeroMatrix,
    sqrt,
)

from pacsym.errors import InputError
from pacsym.language.formulas import parse_formula, parse_quantity
from pacsym.notation.from_sympy import from_sympy
from pacsym.notation.scalars import first_object
from pacsym.notation.text import to_text
from pacsym.notation.to_sympy import to_sympy
from pacsym.terms.core import core
from tests.matrix_terms import VARIABLES, formulas

d, m, i = sympy.symbols("d m i", integer=True)
c = sympy.Symbol("c", real=True)
A, B, M = MatrixSymbol("A", d, d), MatrixSymbol("B", d, d), MatrixSymbol("M", m, d)
x, y, b = MatrixSymbol("x", d, 1), MatrixSymbol("y", d, 1), MatrixSymbol("b", m, 1)
VALUES = {
    **{A: Matrix([[2, 1], [0, 3]]), B: Matrix([[1, -1], [4, 2]]), M: Matrix([[1, 2], [3, 5], [0, 7]])},
    **{x: Matrix([3, 4]), y: Matrix([-1, 2]), b: Matrix([1, 0, 2]), c: 5, d: 2, m: 3},
}


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        (B * A - c * A.T, "B*A - c*transpose(A)"),
        (-A * x / 2, "-1/2*A*x"),
        (Adjoint(M) * b, "transpose(M)*b"),
        ((A + c * Identity(d)).I, "inverse(c*identity(d) + A)"),
        (A**3 * B**-2, "A^3*inverse(B)^2"),
        (Trace(A * B) + A.det(), "det(A) + trace(A*B)"),
        (A[0, i] * x[-1, 0], "A[1, i + 1]*x[d]"),
        (x[i - 1, 0] + x[-2, 0], "x[d - 1] + x[i]"),
        (Sum(i * A, (i, 1, 3)), "sum(i*A, i, 1, 3)"),
        (Sum(i * x, (i, 1, m)), "sum(i*x, i, 1, m) - sum(i*x, i, m + 1, 1 - 1)"),
        (Matrix([[1, c], [0, 2]]), "[[1, c], [0, 2]]"),
        (Matrix([[1, c]]), "[[1, c]]"),
        (Matrix([1, c]), "[1, c]"),
        (DotProduct(x.T, y), "dot(transpose(transpose(x)), y)"),
        (sqrt(DotProduct(x, x)), "norm(x)"),
        (Trace(x.T * y), "transpose(x)*y"),
        (Ge(x.T * A * x, 0, evaluate=False), "transpose(x)*A*x >= 0"),
        ((x.T * A * y)[0, 0], "transpose(x)*A*y"),
        (((x - y).T * (x - y))[0, 0], "transpose(x - y)*(x - y)"),
        ((A * B)[1, 0], "(A*B)[2, 1]"),
        (Eq(A * x, ZeroMatrix(d, 1)), "A*x = 0"),
        (Eq(A * x, 0, evaluate=False), "A*x = 0"),
        (Eq(x.T * y, c, evaluate=False), "transpose(x)*y = c"),
        (Ne(A * B, B * A), "A*B != B*A"),
        (Q.symmetric(A), "symmetric(A)"),
        (Q.positive_definite(A), "pd(A + transpose(A))"),
        (Q.positive_definite(A) & Q.symmetric(A), "pd(A)"),
        (Q.invertible(A), "det(A) != 0"),
        (sympy.Function("f", real=True)(x - y), "f(x - y)"),
    ],
)
def test_what_an_expression_is_read_as(expression, text):
    assert to_text(from_sympy(expression)) == text


def value_of(expression):
    return expression.subs(VALUES).doit()


@pytest.mark.parametrize(
    "expression",
    [
        (b.T * M * A * B.T * y)[0, 0],
        ((M * x - b).T * (c * M * y + b))[0, 0],
        (M * A.T * B)[2, 1],
        (A.T * x * y.T * B)[1, 0],
        Sum(A[i, i] * x[i, 0], (i, 0, d - 1)),
        Sum(x[i, 0] * y[i, 0], (i, 1, d - 1)),
        Sum(x[i, 0] * b[i, 0], (i, 0, d - 1)),
        Sum((A[i, 0] + B[i, 1]) * x[i, 0], (i, 0, d - 1)),
        Sum((x[i, 0] + 1) ** 2, (i, 0, d - 1)),
    ],
)
def test_a_sum_of_entries_keeps_its_value(expression):
    assert value_of(to_sympy(from_sympy(expression))) == value_of(expression)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("dot(x, y)/dot(x, x)*x - y*c", Matrix([28, -46]) / 5),
        ("norm(x) + transpose(x)*A*y + A[1, 2] + x[d]", 34),
        ("sum(i*A, i, 1, 1 + 1)*x + sum(y, i, 3, 1)", Matrix([30, 36])),
        ("-outer(x, y)/c + A^2*inverse(A)", Matrix([[13, -1], [4, 7]]) / 5),
        ("det([[1, c], [2, 3]]) + trace(identity(d))", -5),
    ],
)
def test_a_term_keeps_its_value(text, value):
    assert value_of(to_sympy(parse_quantity(text, VARIABLES))) == value


@pytest.mark.parametrize("text", ["A*inverse(A)", "x - x", "x[0]", "([1, 2])[3]", "[1, 2]*(c/c)", "psd(A)"])
def test_nothing_is_evaluated_on_the_way_out(text):
    term = (parse_formula if "psd" in text else parse_quantity)(text, VARIABLES)
    assert core(from_sympy(to_sympy(term))) is core(term)


def test_each_operator_goes_out_and_comes_back():
    written = [parse_formula(text, VARIABLES) for text in formulas(Random(0), 0)]
    convertible = [formula for formula in written if not first_object([formula], but_matrices=True)]
    assert len(convertible) > 80
    for formula in convertible:
        expression = to_sympy(formula)
        back = from_sympy(expression)
        assert back.free == formula.free and str(expression) and sympy.latex(expression)
        if not expression.has(Sum, sympy.MatMul) and formula.op != "or":  # SymPy rearranges these
            assert core(back) is core(formula), to_text(formula)


def test_a_bound_vector_is_left_alone():
    gradient = to_sympy(parse_quantity("grad(dot(x, y), x, x)", VARIABLES))
    moved = from_sympy(gradient.subs(x, A * y))
    assert to_text(moved.args[2]) == "A*y" and moved.args[1].args[0] is moved.args[0]


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        (MatrixSymbol("Z", d + 1, 1), r"d \+ 1 cannot be the size"),
        (MatrixSymbol("Z", c, 1), "c cannot be the size"),
        (ZeroMatrix(0, 1), "0 cannot be the size"),
        (Sum(Trace(Identity(i)), (i, 1, 3)), "i cannot be the size"),
        (sympy.MatAdd(x, b), r"vector\(m\) where type vector\(d\)"),
        (Eq(x, c, evaluate=False), r"real where type vector\(d\)"),
        (Ge(x, 0, evaluate=False), r"vector\(d\) where type real"),
        (sqrt(x.T * x), "DotProduct"),
        (A**i, "whole numeral"),
        (Sum(A / i, (i, 1, sympy.oo)), "must be finite"),
        (sympy.HadamardProduct(A, B), "no HadamardProduct"),
        (Q.unitary(A), "no Q.unitary"),
        (x[0, 0] + sympy.Symbol("x", real=True), "two different types"),
    ],
)
def test_what_cannot_be_read_is_refused(expression, message):
    with pytest.raises(InputError, match=message):
        from_sympy(expression)
