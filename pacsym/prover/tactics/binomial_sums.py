"""A polynomial times the terms of the binomial theorem sums to a multiple of (x + y)^n, and end terms."""

from __future__ import annotations

from contextlib import suppress

from pacsym.kernel import Proof
from pacsym.kernel.ratios import ratio_of
from pacsym.prover.facts.normal import equation_for, opened, simplified
from pacsym.prover.goals import Inequality, apply_lemma, prove
from pacsym.prover.rewrites.sums import summand
from pacsym.prover.state.registry import DEEP, EQUATION, INEQUALITY, has_atom
from pacsym.prover.state.scope import Scope, is_unsampled
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import (
    atoms,
    by_degree,
    constant,
    expanded,
    nested_atoms,
    polynomial_term,
    replace,
    whole,
)
from pacsym.prover.tactics.antiderivatives import coefficients, reduced
from pacsym.terms.logic import in_range
from pacsym.terms.substitution import alpha_normal, function, substitute
from pacsym.terms.term import ONE, ZERO, Term, app

_MAX_END_TERMS = 3


@EQUATION.register("=", cost=5, depths=DEEP)
def by_binomial_theorem(scope: Scope, formula: Term, depth: int) -> Proof:
    closed, equations = alpha_normal(formula), []
    for atom in nested_atoms(formula):
        if atom.op == "sum" and not is_unsampled(atom):
            with suppress(Stuck):
                equations.append(equation_for(scope, atom, _closed_form(scope, atom)))
                closed = replace(closed, atom, inferences.right_side(equations[-1]))
    if not equations:
        raise Stuck
    return inferences.transport(prove(scope, closed, depth), alpha_normal(formula), equations)


@INEQUALITY.register(cost=25, depths=DEEP, when=has_atom("sum"))
def by_binomial_theorem_in_inequality(scope: Scope, goal: Inequality, depth: int) -> Proof:
    return by_binomial_theorem(scope, goal.formula, depth)


def _bases(scope: Scope, body: Term, i: Term) -> tuple[Term, Term]:
    """The x and y for which the powers in the body are a multiple of x^i*y^(n - i)."""
    x = y = ONE
    for polynomial, k in ratio_of(body).powers.items():
        factor = polynomial_term(polynomial)
        if factor.op in ("exp", "^") and i in factor.free:
            slope = k * coefficients(factor.args[-1], i).get(1, ZERO)
            if factor.op == "exp":
                x *= app("exp", slope)
            elif (steps := constant(slope) or 0) > 0:
                x *= factor.args[0] ** steps
            else:
                y *= factor.args[0] ** -steps
    return simplified(scope, x), simplified(scope, y)


def _closed_form(scope: Scope, atom: Term) -> Proof:
    i, (body,) = opened(scope, [atom])
    choices = [part.args for part in atoms(body) if part.op == "binomial" and i in part.free]
    if len(choices) != 1 or i in choices[0][0].free:
        raise Stuck
    # binomial(n, i)/(i + 1) is a multiple of binomial(n + 1, i + 1).
    lift = max(by_degree(expanded(body)[1], i))
    top, bottom = choices[0]
    n, shift = top + lift, whole(lift + (bottom if i not in atoms(bottom - i) else top - bottom) - i)
    if shift is None or i in shift.free:
        raise Stuck
    low, high = (end + shift for end in atom.args[2:])
    x, y = _bases(scope, body, i)
    term = app("binomial", n, i) * x**i * y ** (n - i)
    weight = simplified(scope.assuming(in_range(i, low, high)), substitute(body, {i: i - shift}) / term)
    q, c = reduced(weight, i, lambda q: substitute(q, {i: i + 1}) * (n - i) * x - q * i * y)
    missing = [constant(count) for count in (low, n - high)]
    if i in c.free or (c is not ZERO and any(k is None or k > _MAX_END_TERMS for k in missing)):
        raise Stuck
    values = {"f": summand(atom), "Q": function((i,), q), "a": low, "b": high, "s": shift}
    return apply_lemma(scope, "binomial_sum_by_parts", 0, n=n, c=c, x=x, y=y, **values)
