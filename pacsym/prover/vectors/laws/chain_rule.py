"""Proposes the gradient of an explicit function. Nothing here is proved."""

from __future__ import annotations

from pacsym.kernel.calculus import derivative
from pacsym.kernel.proof import Rejected
from pacsym.kernel.words import Letter, expansion
from pacsym.prover.objects.tactics.normal_forms import terms_of
from pacsym.prover.state.search_state import Stuck, or_stuck
from pacsym.prover.symbolic.algebra import by_degree, replace_everywhere, tidy
from pacsym.prover.vectors.core.words import added, cofactor
from pacsym.terms.shapes import is_matrix
from pacsym.terms.substitution import fresh, substitute
from pacsym.terms.term import ZERO, Term, app, var
from pacsym.theories.matrices import dot, plus, scale


def _slope(term: Term, x: Term) -> Term:
    try:
        return tidy(derivative(term, x))
    except Rejected:
        raise Stuck from None


def inner_parts(term: Term, z: Term) -> list[Term]:
    """The largest numbers in it that read the vector z."""
    if z not in term.free:
        return []
    if term.bound or any(map(is_matrix, term.args)):
        return [term]
    return list(dict.fromkeys(part for arg in term.args for part in inner_parts(arg, z)))


def gradient_of(body: Term, z: Term) -> Term:
    parts = inner_parts(body, z)
    names = [fresh(var(f"%g{n}"), body) for n in range(len(parts))]
    outer = replace_everywhere(body, dict(zip(parts, names, strict=True)))
    slopes = [substitute(_slope(outer, name), dict(zip(names, parts, strict=True))) for name in names]
    return added([scale(slope, _of_part(part, z)) for slope, part in zip(slopes, parts, strict=True)], z)


def _of_part(part: Term, z: Term) -> Term:
    if part.op == "sum" and all(z not in end.free for end in part.outside):
        return app("matrix_sum", part.args[0], gradient_of(part.args[1], z), *part.outside)
    v = fresh(var("%v", z.type), part)
    if part.op == "call" and all(z not in arg.free for arg in part.args[:-1]):
        *head, point = part.args
        y, g = fresh(var("x", point.type.value), part), fresh(var("%g", point.type.value), part)
        inner = _along(dot(g, point), z, v)
        return substitute(inner, {g: app("gradient", y, app("call", *head, y), point)})
    if part.op != "dot":
        raise Stuck
    return _along(part, z, v)


def _along(product: Term, z: Term, v: Term) -> Term:
    """The gradient of an inner product, from its term that is linear in a direction v."""
    t = var("%t")
    linear = by_degree(tidy(expansion(substitute(product, {z: plus(z, scale(t, v))}))), t).get(1, ZERO)
    parts = []
    for weight, monomial in terms_of(linear, lambda term: v in term.free)[0]:
        factor = (
            cofactor([monomial], (Letter(v, False),), lambda term: v in term.free)
            if monomial.op == "dot"
            else None
        )
        parts.append(scale(weight, or_stuck(factor)))
    return added(parts, z)
