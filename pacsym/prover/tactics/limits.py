"""Limits at infinity: by the laws of limits, and by a rate where those say nothing."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

import numpy as np

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.prover.facts import signs
from pacsym.prover.facts.normal import equation_for, opened, simplified
from pacsym.prover.goals import apply_lemma, establish_sign, first, prove
from pacsym.prover.rewrites.sums import factored
from pacsym.prover.state.registry import PREDICATE, REWRITE
from pacsym.prover.state.scope import Scope, is_unsampled
from pacsym.prover.state.search_state import Stuck, or_stuck, remembered
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import (
    atoms,
    by_degree,
    expanded,
    nested_atoms,
    replace,
    summands,
    tidy,
    total,
    without_squared_roots,
)
from pacsym.prover.tactics.antiderivatives import coefficients
from pacsym.prover.tactics.monotonicity import by_derivative, differentiable, is_smooth, slope_of
from pacsym.sampling.floats import Points
from pacsym.terms.core import core
from pacsym.terms.domains import definedness
from pacsym.terms.logic import eq, le
from pacsym.terms.substitution import function, substitute
from pacsym.terms.term import ONE, ZERO, Term, app, free_variables, num, var

_DEPTH = 2


def _evaluated(scope: Scope, binder: Term) -> Proof:
    """That the body converges, and its limit."""
    x, (body,) = opened(scope, [binder])
    limit = limit_of(scope, body, x)
    return apply_lemma(scope, "limit_def", 0, limit, f=function((x,), body), L=limit.conclusion.args[2])


@PREDICATE.register("converges")
def prove_converges(scope: Scope, formula: Term, _: int) -> Proof:
    return inferences.linear(formula, _evaluated(scope, formula))


@REWRITE.register("limit")
def rewrite_limit(scope: Scope, atom: Term) -> Proof | None:
    if "evaluating" in scope.used:
        return None
    return equation_for(scope, atom, _evaluated(scope.marked("evaluating"), atom))


@PREDICATE.register("tends")
def prove_tends(scope: Scope, formula: Term, depth: int) -> Proof:
    x, (body,) = opened(scope, [formula])
    return _with_value(scope, limit_of(scope, body, x), formula.args[2], depth)


def _with_value(scope: Scope, limit: Proof, value: Term, depth: int = 0) -> Proof:
    x, body, found = limit.conclusion.args
    return inferences.transport(limit, app("tends", x, body, value), [prove(scope, eq(found, value), depth)])


def limit_of(scope: Scope, body: Term, x: Term) -> Proof:
    """A proof of `tends(body, x, L)`, for some L."""
    for fact in scope.facts:
        if fact.conclusion.op == "tends" and opened(scope, [fact.conclusion]) == (x, [body]):
            return fact
    return remembered(scope.memo, ("limit", body), partial(_found, scope, body, x))


def _found(scope: Scope, body: Term, x: Term) -> Proof:
    scope.search.spend(2)
    near, far = (np.abs(scope.points.assign(x, num(10**power)).values(body)[0]) for power in (40, 80))
    if 2 * np.sum((far > 1.005 * near) & (far > 1)) > len(far):  # It seems to diverge.
        raise Stuck
    return first(partial(way, scope, body, x) for way in (_by_decay, _by_laws, _by_normal_form, _by_rate))


def _by_decay(scope: Scope, body: Term, x: Term) -> Proof:
    """A power of x times the exponential of a falling line or parabola."""
    if not any(atom.op == "exp" and x in atom.free for atom in atoms(body)) or len(expanded(body)[0]) > 1:
        raise Stuck
    logarithm = simplified(scope.assuming(le(1, x)), app("log", body))
    power = tidy(logarithm - replace(logarithm, app("log", x), ZERO))
    exponent = coefficients(tidy(logarithm - power), x)
    shape = or_stuck({1: "line", 2: "parabola"}.get(max(exponent, default=0)))
    values = {letter: exponent.get(degree, ZERO) for degree, letter in enumerate("cba")}
    values |= {"f": function((x,), body), "p": tidy(power / app("log", x))}
    return apply_lemma(scope, f"tends_zero_of_log_le_{shape}", 1, **values)


def _by_laws(scope: Scope, body: Term, x: Term) -> Proof:
    if x not in body.free:
        return scope.search.lemma("tends_const", c=body)
    match body.op, body.args:
        case "+" | "*", (left, right):
            limits = [limit_of(scope, part, x) for part in (left, right)]
            values = dict(zip("LM", [limit.conclusion.args[2] for limit in limits], strict=True))
            values |= {"f": function((x,), left), "g": function((x,), right)}
            return inferences.parts(apply_lemma(scope, "tends_add_mul", 0, *limits, **values))[body.op == "*"]
        case "^", (base, exponent) if x in base.free and x in exponent.free:
            return _as_same(scope, body, app("exp", exponent * app("log", base)), x, _start(scope, body, x))
    if len(body.args) != 1 or not is_smooth(body):
        raise Stuck
    (inner,) = body.args
    laws = scope.search.tagged("limit", body.op)
    if laws and x not in simplified(scope, slope_of(inner, x)).free:
        return first(partial(_along_line, scope, body, x, *law) for law in laws)
    return _composed(scope, inner, x, body.op)


def _along_line(scope: Scope, body: Term, x: Term, key: str, pattern: Term) -> Proof:
    """By a lemma on f(x), or on f(c*x + d)."""
    (inner,), (line,) = body.args, pattern.args
    if line.op == "var":
        return or_stuck(scope.search.instance(key, {}) if inner is x else None)
    slope, start = simplified(scope, slope_of(inner, x)), substitute(inner, {x: ZERO})
    limit = scope.search.instance(key, {line.args[0].args[0]: slope, line.args[1]: start})
    limit = inferences.detach(limit, partial(prove, scope, depth=0))
    values = {"f": function((x,), body), "g": function((x,), body.with_args((slope * x + start,)))}
    return apply_lemma(scope, "tends_congr", 0, limit, L=limit.conclusion.args[2], a=ONE, **values)


def _composed(scope: Scope, inner: Term, x: Term, op: str) -> Proof:
    limit = limit_of(scope, inner, x)
    value = simplified(scope, limit.conclusion.args[2])
    limit = _with_value(scope, limit, value)
    y = scope.unused(var("%y"))
    low, high = (value / 2, 2 * value) if op in ("log", "sqrt") else (value - 1, value + 1)
    smooth = differentiable(scope, app(op, y), y, low, high, 0)
    functions = {"f": function((x,), inner), "G": function((y,), smooth.conclusion.args[2])}
    return by_derivative(scope, "tends_compose", 0, smooth, limit, L=value, **functions)


def _start(scope: Scope, body: Term, x: Term) -> Term:
    """A point from which the body has a value."""
    parameters = [v for v in free_variables(body) if v is not x and not v.parameters]
    positive = [v if signs.of_term(scope, v).weak > 0 else app("abs", v) for v in parameters]
    for start in (ONE, num(3), total([num(3), *positive])):
        with suppress(Stuck):
            prove(scope.assuming(le(start, x)), definedness(body), 0)
            return start
    raise Stuck


def _by_normal_form(scope: Scope, body: Term, x: Term) -> Proof:
    start = _start(scope, body, x)
    far = scope.assuming(le(start, x))
    normal = simplified(far, body)
    fixed, moving = factored(normal, x)
    pieces = summands(normal) if len(expanded(normal)[0]) > 1 and not _is_rational(normal, x) else []
    same = total(pieces) if pieces else fixed * moving if fixed is not ONE else normal
    if same is body:
        raise Stuck
    return _as_same(scope, body, same, x, start)


def _as_same(scope: Scope, body: Term, same: Term, x: Term, start: Term) -> Proof:
    limit = limit_of(scope, same, x)
    values = {"f": function((x,), body), "g": function((x,), same), "L": limit.conclusion.args[2], "a": start}
    return apply_lemma(scope, "tends_congr", 1, limit, **values)


def _is_rational(term: Term, x: Term) -> bool:
    below = expanded(term)[1]
    return all(atom is x or x not in atom.free for atom in atoms(term)) and len(expanded(below)[0]) > 1


def _value(scope: Scope, body: Term, x: Term) -> Term:
    """A guess at the limit of what the laws cannot split."""
    for key, _ in scope.search.tagged("limit", body.op):
        return core(scope.search.lemmas[key].goal).args[2]
    if _is_rational(body, x):
        above, below = by_degree(body, x), by_degree(expanded(body)[1], x)
        return tidy(above.get(max(below), ZERO) / below[max(below)])
    far = Points.grid(x, np.array([1e6])).values(body)[0][0] if body.free == {x} else 0.0
    simple = Fraction(float(far)).limit_denominator(12) if np.isfinite(far) else Fraction(0)
    return num(simple) if abs(far - simple) < 1e-4 else ZERO


def _rates(scope: Scope, body: Term, x: Term, start: Term) -> Iterator[tuple[Term, Term]]:
    """Guesses at p and c with |body| <= c/x^p."""
    far = scope.assuming(le(start, x))
    with suppress(Stuck, TooLarge):
        logarithm = simplified(far, app("log", establish_sign(far, body, 0) * body))
        power = tidy(-x * simplified(far, slope_of(logarithm, x)))
        if x not in power.free:
            yield power, simplified(far, app("exp", logarithm + power * app("log", x)))
    fading = [a for a in nested_atoms(body) if a.op == "exp" or scope.search.tagged("limit", a.op)]
    for rate in [factored(atom.args[0], x)[0] for atom in fading if x in atom.free]:
        yield from ((ONE, (k / app("abs", rate)) ** k) for k in (1, 2, 3))
    if body.free == {x}:
        yield from ((ONE, num(100)), (num(Fraction(1, 8)), num(100)))
    else:
        size = total([ONE, *[v**2 for v in free_variables(body) if v is not x]])
        yield ONE, size**2


def _by_rate(scope: Scope, body: Term, x: Term) -> Proof:
    if is_unsampled(body):
        raise Stuck
    start = _start(scope, body, x)
    value = _value(scope, body, x)
    if any(atom.op == "sqrt" and x in atom.free and atom.args[0] is not x for atom in atoms(body)):
        with suppress(Stuck):
            return _by_square(scope, body, x, start)
    values = {"f": function((x,), body), "L": value, "a": start}
    for p, c in _rates(scope, tidy(body - value), x, start):
        with suppress(Stuck, TooLarge):
            return apply_lemma(scope, "tends_of_rate", _DEPTH, p=p, c=c, **values)
    raise Stuck


def _by_square(scope: Scope, body: Term, x: Term, start: Term) -> Proof:
    square = without_squared_roots(body**2)
    limit = _with_value(scope, limit_of(scope, square, x), ZERO)
    functions = {"f": function((x,), body), "g": function((x,), square)}
    return apply_lemma(scope, "tends_zero_of_sq", 1, limit, a=start, **functions)
