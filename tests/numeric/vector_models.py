"""Draws small models with vectors, edges included. It shares nothing with the refuter's search."""

import itertools
from fractions import Fraction
from functools import cache

from pacsym.language.formulas import parse_formula
from pacsym.numeric.objects import tabulated
from pacsym.numeric.points import Law, Listed, Map, Matrix, Outcome, World, in_order
from pacsym.numeric.vectors.operators import mentions_matrices
from pacsym.terms.shapes import size_variables
from pacsym.terms.substitution import function
from pacsym.terms.term import ONE, var
from pacsym.terms.types import REAL, TYPE
from tests.numeric import small_models

ENTRIES = [0, 1, -1, 2, Fraction(1, 3)]
# With Z for z and U for its first unit. Each function comes with its gradient, where it has one.
FUNCTIONS = {
    "0": "0*Z",
    "2*dot(U, Z) - 1": "2*U",
    "frobenius(Z - U)^2": "2*(Z - U)",
    "dot(U, Z)^2 - frobenius(Z)^2/2": "2*dot(U, Z)*U - Z",
    "max(0, dot(U, Z))^2": None,
    "dot(U, Z)^3": "3*dot(U, Z)^2*U",
    "frobenius(Z)": None,
}
OF_A_REAL = ["0", "x", "x^2", "-x^2", "abs(x - 1)"]


def matrix(rows, columns, chooser):
    """Often zero, singular, symmetric, or with one eigenvalue repeated."""
    M = [[chooser.choice(ENTRIES) for _ in range(columns)] for _ in range(rows)]
    kinds = [lambda i, j: M[i][j]] * 3 + [lambda i, j: 0, lambda i, j: M[i][0] * M[0][j]]
    if rows == columns:
        kinds += [lambda i, j: M[i][j] + M[j][i], lambda i, j: 2 * (i == j), lambda i, j: 1 + (i == j)]
        kinds += [lambda i, j: sum(a * b for a, b in zip(M[i], M[j], strict=True)), lambda i, j: 1]
    entry = chooser.choice(kinds)
    places = itertools.product(range(rows), range(columns))
    return Matrix(rows, columns).with_entries({place: entry(*place) for place in places})


@cache
def expression(text, type, parameter=True):
    z = var("z", type)
    names = {"z": z, **{size.name: size for size in type.sizes if size.op == "var"}}
    rows, columns = map(repr, type.sizes)
    unit = f"unit(1, {rows})" if type.sizes[1] is ONE else f"outer(unit(1, {rows}), unit(1, {columns}))"
    text = text.replace("Z", "z").replace("U", unit)
    term = parse_formula(f"{text} = {text}", names).args[0]
    return function((z,), term) if parameter else term


def value(type, fixed, chooser):
    if not mentions_matrices(type):
        return chooser.choice(small_models.some(type, fixed))
    if type.name == "matrix":
        return matrix(*[int(fixed.get(size, size.value)) for size in type.sizes], chooser)
    if type.name == "map":
        key, result, default = (value(type.parts[k], fixed, chooser) for k in (0, 1, 1))
        return tabulated([(key, result)], default)
    points = in_order({value(type.parts[0], fixed, chooser) for _ in range(chooser.choice([1, 2, 3]))})
    if type.name == "set":
        return Listed(frozenset(points if chooser.random() < 0.8 else ()))
    shares = chooser.choice([row for row in small_models.SHARES if len(row) == len(points)])
    return Law(tuple((x, Fraction(w, sum(shares))) for x, w in zip(points, shares, strict=True)))


def setting(variable, fixed, chooser, formula):
    takes, gives = variable.parameters, variable.type.result.value
    if len(takes) == 1 and takes[0].name == "matrix" and not variable.is_random:
        if gives is REAL:
            return expression(formula if chooser.random() < 0.8 else chooser.choice([*FUNCTIONS]), takes[0])
        if gives is takes[0]:
            return expression(FUNCTIONS[formula] or "Z", takes[0])
    if variable.type is small_models.formula("x", REAL).type:
        return small_models.formula(chooser.choice(OF_A_REAL), REAL)
    if gives.name == "set" and gives.parts[0].name == "matrix" and not takes and chooser.random() < 0.5:
        return expression(
            chooser.choice(["ball(U, 2)", "ball(0*U, 1/2)", "ball(U, 0)"]), gives.parts[0], False
        )
    if not takes:
        return value(gives, fixed, chooser)
    keys = itertools.product(*[[] if mentions_matrices(t) else small_models.some(t, fixed) for t in takes])
    return Map({key: value(gives, fixed, chooser) for key in keys}, value(gives, fixed, chooser))


def model(claim, chooser):
    fixed = {v: chooser.choice(small_models.TYPES[:-1]) for v in claim.variables if v.type is TYPE}
    fixed |= {
        v: Fraction(chooser.choice([1, 2, 2, 3])) for v in size_variables([*claim.assumptions, claim.goal])
    }
    formula = chooser.choice([*FUNCTIONS])

    def drawn(are_random):
        variables = [v for v in claim.variables if v not in fixed and v.is_random == are_random]
        return {v: setting(v, fixed, chooser, formula) for v in variables}

    outcomes = [Outcome(weight, values) for weight in small_models.WEIGHTS if (values := drawn(True))]
    return World(drawn(False) | fixed, tuple(outcomes), is_model=True)
