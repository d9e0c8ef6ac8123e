"""The gradient and the convexity of an explicit function, from its derivatives on every line."""

from __future__ import annotations

from pacsym.kernel import Proof
from pacsym.prover.objects.core.context import Context
from pacsym.prover.objects.core.lemmas import apply
from pacsym.prover.state.search_state import Stuck, remembered
from pacsym.prover.symbolic.algebra import tidy
from pacsym.prover.vectors.core.normaliser import LAWS, Normaliser
from pacsym.prover.vectors.laws.chain_rule import gradient_of
from pacsym.prover.vectors.laws.lines import bodies, derivative_of, restated
from pacsym.terms.logic import le
from pacsym.terms.substitution import alpha_normal, function, substitute
from pacsym.terms.term import TRUE, Term, subterms, var
from pacsym.theories.convexity import is_unknown
from pacsym.theories.matrices import dot, plus, scale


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
    first = derivative_of(normaliser, at_v, t, normaliser.term(at_t, value))
    slope = normaliser.term(at_t, tidy(bodies(first, t)[1]))
    first = restated(normaliser, at_v, t, first, value, slope)
    second = derivative_of(normaliser, at_v, t, slope)
    bend = bodies(second, t)[1]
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
    fact = derivative_of(normaliser, at_v, t, normaliser.term(at_t, value))
    whole = at_x.closed(at_v.closed(restated(normaliser, at_v, t, fact, value, slope)))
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
