"""The kernel's words agree with NumPy, and no size or bound variable escapes from a type."""

import random

import numpy
import pytest

from pacsym.kernel.ratios import ratio_of
from pacsym.kernel.words import differences, expansion, words_of
from pacsym.language.formulas import parse_claim
from pacsym.terms.core import core
from pacsym.terms.shapes import matrix_type, shape_of
from pacsym.terms.term import ONE, app, num, type_term, var
from pacsym.terms.types import INT, IllTyped
from pacsym.theories.matrices import dot, plus, scale, times, transpose

m, n = var("m", INT), var("n", INT)
SIZES = {m: 2, n: 3, ONE: 1}
LETTERS = {(r, c): [var(f"{name}{r}{c}", matrix_type(r, c)) for name in "AB"] for r in SIZES for c in SIZES}


def matrix(rng, rows, columns, depth):
    inner = rng.choice(list(SIZES))
    match rng.randrange(6) if depth else 0:
        case 1:
            return plus(*[matrix(rng, rows, columns, depth - 1) for _ in range(2)])
        case 2:
            factor = dot(*[matrix(rng, inner, rows, depth - 1) for _ in range(2)])
            return scale(factor + num(2), matrix(rng, rows, columns, depth - 1))
        case 3 | 4:
            return times(matrix(rng, rows, inner, depth - 1), matrix(rng, inner, columns, depth - 1))
        case 5:
            return transpose(matrix(rng, columns, rows, depth - 1))
    others = [app("identity", rows)] if rows is columns else [app("zero", rows, columns)]
    return rng.choice([*LETTERS[rows, columns], *LETTERS[rows, columns], *others])


def value(term, point):
    if term.op in ("var", "num"):
        return point[term] if term.op == "var" else int(term.value)
    if term.op in ("identity", "zero"):
        return numpy.eye(*[SIZES[size] for size in shape_of(term)], dtype=object) * (term.op == "identity")
    first, *rest = (value(arg, point) for arg in term.args)
    match term.op:
        case "plus" | "+":
            return first + rest[0]
        case "scale" | "*":
            return first * rest[0]
        case "times":
            return first @ rest[0]
    return first.T if term.op == "transpose" else (first * rest[0]).sum()


@pytest.mark.parametrize("seed", range(4))
def test_words_and_expansions_keep_the_value(seed):
    rng = random.Random(seed)
    for _ in range(60):
        point = {
            letter: numpy.array(
                [[rng.randint(-3, 3) for _ in range(SIZES[c])] for _ in range(SIZES[r])], object
            )
            for (r, c), letters in LETTERS.items()
            for letter in letters
        }
        rows, columns = rng.choices(list(SIZES), k=2)
        one, other = (matrix(rng, rows, columns, 3) for _ in range(2))
        parts = [
            scale(c, times(app("identity", rows), *[letter.term for letter in word]))
            for word, c in words_of(one).items()
        ]
        assert (value(plus(app("zero", rows, columns), *parts), point) == value(one, point)).all()
        assert value(expansion(dot(one, other)), point) == value(dot(one, other), point)


@pytest.mark.parametrize(
    ("equation", "holds"),
    [
        ("trace(A*B) = trace(B*A)", True),
        ("outer(x, y)*x = dot(x, y)*x", True),
        ("dot(x, A*y) = dot(transpose(A)*x, y)", True),
        ("trace(outer(x, y)*outer(x, y)) = dot(x, y)^2", True),
        ("A*B = B*A", False),
        ("dot(x, A*y) = dot(y, A*x)", False),
        ("trace(A*B) = trace(A)*trace(B)", False),
        ("trace(A*B) = trace(A*transpose(B))", False),
        ("trace(identity(d)) = 1", False),
    ],
)
def test_only_identities_of_every_size_expand_alike(equation, holds):
    types = {"d": "int", "x": "vector(d)", "y": "vector(d)", "A": "matrix(d, d)", "B": "matrix(d, d)"}
    sides = core(parse_claim(equation, [], types).goal).args
    assert all(not ratio_of(part).scale for part in differences(*sides)) == holds


def test_the_shape_of_a_body_cannot_mention_its_variable():
    with pytest.raises(IllTyped):
        app("matrix_sum", n, app("identity", n), 1, 3)
    with pytest.raises(IllTyped):
        app("map", n, app("identity", n), type_term(matrix_type(n, n)))
