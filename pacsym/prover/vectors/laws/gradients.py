"""The gradient of an explicit function. The chain rule proposes it, and its slope on every line proves it."""

from __future__ import annotations

from functools import partial

from pacsym.kernel import Proof
from pacsym.kernel.calculus import derivative, differentiation
from pacsym.kernel.proof import Rejected
from pacsym.kernel.words import Letter, expansion
from pacsym.prover.objects.core.context import Context
from pacsym.prover.objects.core.lemmas import apply
from pacsym.prover.objects.core.rewriting import backward, result
from pacsym.prover.objects.tactics.normal_forms import terms_of
from pacsym.prover.state.search_state import Stuck, or_stuck, remembered
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import by_degree, gap, replace_everywhere, tidy
from pacsym.prover.vectors.core.averages import Average
from pacsym.prover.vectors.core.normaliser import LAWS, Normaliser
from pacsym.prover.vectors.core.words import added, cofactor
from pacsym.terms.logic import eq, le
from pacsym.terms.shapes import is_matrix
from pacsym.terms.substitution import alpha_normal, fresh, function, substitute
from pacsym.terms.term import ONE, TRUE, ZERO, Term, app, num, subterms, var
from pacsym.theories.convexity import is_unknown
from pacsym.theories.matrices import dot, minus, plus, scale


def _slope(term: Term, x: Term) -> Term:
    try:
        return tidy(derivative(term, x))
    except Rejected:
        raise Stuck from None


def _inner_parts(term: Term, z: Term) -> list[Term]:
    """The largest numbers in it that read the vector z."""
    if z not in term.free:
        return []
    if term.bound or any(map(is_matrix, term.args)):
        return [term]
    return list(dict.fromkeys(part for arg in term.args for part in _inner_parts(arg, z)))


def gradient_of(body: Term, z: Term) -> Term:
    parts = _inner_parts(body, z)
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


def _derivative(normaliser: Normaliser, context: Context, t: Term, term: Term) -> Proof:
    """`derivative(term, ..., t, -1, 1)`, for a term in normal form."""
    if not _inner_parts(term, t):
        try:
            statement = differentiation(term, t, -ONE, ONE)
        except Rejected:
            raise Stuck from None
        law = Proof("differentiate", statement, terms=(term, t, -ONE, ONE))
        return inferences.detach(law, partial(context.condition, depth=2))
    if term.op == "call":
        *head, point = term.args
        start, y = substitute(point, {t: ZERO}), fresh(var("x", point.type.value), term)
        values = {
            "f": function((y,), app("call", *head, y)),
            "x": start,
            "v": minus(substitute(point, {t: ONE}), start),
        }
        return _restated(
            normaliser, context, t, apply(context, "derivative_on_line", **values, a=-ONE, b=ONE), term
        )
    if term.op == "sum":
        average = Average(context, term)
        each = _derivative(normaliser, average.inner, t, average.body(term))
        i, (F, f) = average.of(ONE).bound[0], _bodies(each, t)
        return apply(
            context,
            "derivative_of_sum",
            average.closed(each),
            F=function((i, t), F),
            f=function((i, t), f),
            **average.domain,
        )
    left, right = {"neg": (num(-1), term.args[0]), "^": (term.args[0], tidy(term / term.args[0]))}.get(
        term.op, term.args[:2]
    )
    if (
        term.op not in ("+", "-", "*", "/", "neg", "^")
        or (term.op == "/" and t in right.free)
        or (term.op == "^" and term.args[1] is not num(2))
    ):
        raise Stuck
    one, other = (
        _derivative(normaliser, context, t, side)
        for side in (left, {"/": 1 / right, "-": -right}.get(term.op, right))
    )
    values = {
        name: function((t,), body)
        for names, fact in (("Ff", one), ("Gg", other))
        for name, body in zip(names, _bodies(fact, t), strict=True)
    }
    law = apply(
        context,
        "derivative_add" if term.op in "+-" else "derivative_mul",
        one,
        other,
        **values,
        a=-ONE,
        b=ONE,
    )
    return _restated(normaliser, context, t, law, term)


def _bodies(fact: Proof, t: Term) -> list[Term]:
    return [substitute(body, {fact.conclusion.bound[0]: t}) for body in fact.conclusion.inside]


def _restated(
    normaliser: Normaliser, context: Context, t: Term, fact: Proof, value: Term, slope: Term | None = None
) -> Proof:
    """With an equal function, and an equal derivative."""
    F, f = _bodies(fact, t)
    bodies = {"F": F, "f": f, "G": value, "g": slope or f}
    values = {name: function((t,), body) for name, body in bodies.items()}

    inner, same = context.opening(t, TRUE), []
    for new, old in ((value, F), (slope or f, f)):
        wanted = substitute(eq(new, old), {t: or_stuck(inner.opened)})
        equation = normaliser.equation(inner, wanted)
        normal = result(equation) if equation else wanted
        proof = normaliser.restate(inner, normal) if tidy(gap(normal)) is ZERO else inner.condition(normal, 2)
        same.append(inner.closed(backward(equation, proof) if equation else proof))
    return apply(context, "derivative_alike", fact, *same, **values, a=-ONE, b=ONE)


def _on_a_line(context: Context, z: Term, body: Term) -> tuple[Context, Context, Context]:
    """With a new point x, then a direction v, and then a time t."""
    at_x = context.opening(var("x", z.type), TRUE, body, z)
    at_v = at_x.opening(var("v", z.type), TRUE, body, z)
    return at_x, at_v, at_v.opening(var("t"), TRUE, body, z)


def convex_by_curvature(normaliser: Normaliser, context: Context, goal: Term, depth: int) -> Proof:
    z, body, mu = goal.args
    if not any(part.op in ("exp", "log", "sqrt", "/") and z in part.free for part in subterms(body)):
        raise Stuck("the definition is the shorter way")
    at_x, at_v, at_t = _on_a_line(context, z, body)
    x, v, t = at_t.variables[-3:]
    value = substitute(body, {z: plus(x, scale(t, v))})
    first = _derivative(normaliser, at_v, t, normaliser.term(at_t, value))
    slope = normaliser.term(at_t, tidy(_bodies(first, t)[1]))
    first, second = (
        _restated(normaliser, at_v, t, first, value, slope),
        _derivative(normaliser, at_v, t, slope),
    )
    bend = _bodies(second, t)[1]
    positive = at_t.closed(at_t.gradually(le(mu * dot(v, v), bend), depth + 1))
    values = {
        "f": function((z,), body),
        "g": function((t,), slope),
        "h": function((t,), bend),
        "x": x,
        "v": v,
    }
    chord = apply(at_v, "chord_of_curvature", first, second, positive, mu=mu, **values)
    return apply(context, "convex_of_chords", at_x.closed(at_v.closed(chord)), f=values["f"], mu=mu)


def _on_lines(normaliser: Normaliser, context: Context, z: Term, body: Term) -> tuple[Proof, dict[str, Term]]:
    """What the definition of the gradient asks for, and the values of its f and G."""
    G = gradient_of(body, z)
    at_x, at_v, at_t = _on_a_line(context, z, body)
    x, v, t = at_t.variables[-3:]
    value, slope = (substitute(term, {z: plus(x, scale(t, v))}) for term in (body, dot(G, v)))
    fact = _derivative(normaliser, at_v, t, normaliser.term(at_t, value))
    whole = at_x.closed(at_v.closed(_restated(normaliser, at_v, t, fact, value, slope)))
    return whole, {"f": function((z,), body), "G": function((z,), G)}


def differentiable(
    normaliser: Normaliser, context: Context, z: Term, body: Term
) -> tuple[Proof, Proof, dict[str, Term]]:
    key = "differentiable", alpha_normal(function((z,), body))

    def find() -> tuple[Proof, Proof, dict[str, Term]]:
        with context.search.only_once(key):
            lines, values = _on_lines(normaliser, context, z, body)

        return context.record(apply(context, "differentiable_of_lines", lines, **values)), lines, values

    return remembered(context.memo, key, find)


@LAWS.register("gradient", cost=20, when=lambda term: not is_unknown(*term.args[:2]))
def by_chain_rule(normaliser: Normaliser, context: Context, gradient: Term) -> Proof:
    exists, lines, values = differentiable(normaliser, context, *gradient.args[:2])
    return apply(context, "gradient_def", exists, lines, **values, y=gradient.args[2])
