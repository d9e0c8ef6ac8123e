"""The derivative of a function of vectors along a line, for t from -1 to 1."""

from __future__ import annotations

from functools import partial

from pacsym.kernel import Proof
from pacsym.kernel.calculus import differentiation
from pacsym.kernel.proof import Rejected
from pacsym.prover.objects.core.context import Context
from pacsym.prover.objects.core.lemmas import apply
from pacsym.prover.objects.core.rewriting import backward, result
from pacsym.prover.state.search_state import Stuck, or_stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import gap, tidy
from pacsym.prover.vectors.core.averages import Average
from pacsym.prover.vectors.core.normaliser import Normaliser
from pacsym.prover.vectors.laws.chain_rule import inner_parts
from pacsym.terms.logic import eq
from pacsym.terms.substitution import fresh, function, substitute
from pacsym.terms.term import ONE, TRUE, ZERO, Term, app, num, var
from pacsym.theories.matrices import minus


def _of_call(context: Context, t: Term, term: Term) -> Proof:
    *head, point = term.args
    start, y = substitute(point, {t: ZERO}), fresh(var("x", point.type.value), term)
    f, v = function((y,), app("call", *head, y)), minus(substitute(point, {t: ONE}), start)
    return apply(context, "derivative_on_line", f=f, x=start, v=v, a=-ONE, b=ONE)


def _of_sum(normaliser: Normaliser, context: Context, t: Term, term: Term) -> Proof:
    average = Average(context, term)
    each = derivative_of(normaliser, average.inner, t, average.body(term))
    i = average.of(ONE).bound[0]
    F, f = (function((i, t), body) for body in bodies(each, t))
    return apply(context, "derivative_of_sum", average.closed(each), F=F, f=f, **average.domain)


def _as_sum_or_product(term: Term, t: Term) -> tuple[str, Term, Term]:
    match term.op, term.args:
        case "+", (left, right):
            return "derivative_add", left, right
        case "-", (left, right):
            return "derivative_add", left, -right
        case "*", (left, right):
            return "derivative_mul", left, right
        case "/", (left, right) if t not in right.free:
            return "derivative_mul", left, 1 / right
        case "neg", (operand,):
            return "derivative_mul", num(-1), operand
        case "^", (base, exponent) if exponent is num(2):
            return "derivative_mul", base, base
    raise Stuck


def derivative_of(normaliser: Normaliser, context: Context, t: Term, term: Term) -> Proof:
    """`derivative(term, ..., t, -1, 1)`, for a term in normal form."""
    if not inner_parts(term, t):
        try:
            statement = differentiation(term, t, -ONE, ONE)
        except Rejected:
            raise Stuck from None
        law = Proof("differentiate", statement, terms=(term, t, -ONE, ONE))
        return inferences.detach(law, partial(context.condition, depth=2))
    if term.op == "sum":
        return _of_sum(normaliser, context, t, term)
    if term.op == "call":
        return restated(normaliser, context, t, _of_call(context, t, term), term)
    name, *operands = _as_sum_or_product(term, t)
    one, other = (derivative_of(normaliser, context, t, operand) for operand in operands)
    F, f, G, g = (function((t,), body) for fact in (one, other) for body in bodies(fact, t))
    law = apply(context, name, one, other, F=F, f=f, G=G, g=g, a=-ONE, b=ONE)
    return restated(normaliser, context, t, law, term)


def bodies(fact: Proof, t: Term) -> list[Term]:
    return [substitute(body, {fact.conclusion.bound[0]: t}) for body in fact.conclusion.inside]


def restated(
    normaliser: Normaliser, context: Context, t: Term, fact: Proof, value: Term, slope: Term | None = None
) -> Proof:
    """With an equal function, and an equal derivative."""
    F, f = bodies(fact, t)
    values = {
        name: function((t,), body) for name, body in zip("FfGg", (F, f, value, slope or f), strict=True)
    }
    inner, same = context.opening(t, TRUE), []
    for new, old in ((value, F), (slope or f, f)):
        wanted = substitute(eq(new, old), {t: or_stuck(inner.opened)})
        equation = normaliser.equation(inner, wanted)
        normal = result(equation) if equation else wanted
        proof = normaliser.restate(inner, normal) if tidy(gap(normal)) is ZERO else inner.condition(normal, 2)
        same.append(inner.closed(backward(equation, proof) if equation else proof))
    return apply(context, "derivative_alike", fact, *same, **values, a=-ONE, b=ONE)
