"""Applies an increasing function to both sides: log, exp, or the square."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from math import gcd, lcm

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import atoms_of
from pacsym.kernel.ratios import ratio_of
from pacsym.prover.facts import leaves, signs
from pacsym.prover.facts.normal import normal_fact, use
from pacsym.prover.goals import Inequality, by_cases, establish_sign, first, prove, rescaled
from pacsym.prover.state.registry import ANALYTIC, CONSEQUENCE, INEQUALITY, has_binder
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import Stuck, or_stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import atoms, by_degree, combination, constant, gap, product, raised, tidy
from pacsym.terms.logic import le, lt
from pacsym.terms.term import ZERO, Term, app

_MAX_EXPONENT = 8
_WORK = 30


def _two_sides(term: Term) -> Iterator[tuple[Term, Term]]:
    """Ways to write the numerator as `one + other`, where an exponential is a factor of `one`."""
    seen = set()
    for atom in sorted(atoms(term), key=lambda atom: -atom.size):
        parts = by_degree(term, atom) if atom.op == "exp" and atom.free else {}
        if len(parts) == 2:
            other, one = (tidy(part * atom**k) for k, part in parts.items())
            if one not in seen:
                seen |= {one, other}
                yield one, other


@CONSEQUENCE.register("<", "<=", "=")
def logarithm_of_fact(scope: Scope, fact: Proof) -> Proof:
    """A comparison of two positive products that hold exponentials, as a comparison of their logarithms."""
    term = gap(fact.conclusion)
    for one, other in _two_sides(term):
        scale = signs.of_term(scope, tidy(term / (one + other))).strict
        direction = signs.of_term(scope, one).strict
        if scale and direction and signs.of_term(scope, other).strict == -direction:
            large, small = (one, -other) if direction > 0 else (other, -one)
            small, large = (small, large) if scale > 0 else (large, small)
            order = use(scope, "log_order", x=small, y=large)
            logs = app(fact.conclusion.op, app("log", small), app("log", large))
            sides = app(fact.conclusion.op, small, large)
            sided = leaves.conclude(scope, sides, fact, *signs.factor_facts(scope, term))
            return normal_fact(scope, signs.by_algebra(scope, logs, order, sided))
    raise Stuck


def _with_sides(scope: Scope, goal: Inequality, sides: tuple[Term, Term], depth: int) -> Proof:
    """The goal is `small <= large`. If `small` is not positive there is nothing to transform."""
    large, other = sides if not scope.contradicts(le(0, sides[0])) else sides[::-1]
    if scope.is_blind and signs.of_term(scope, large).weak < 0:
        large, other = other, large
    small = tidy(-other)
    if establish_sign(scope, large, depth) < 0:
        raise Stuck
    side = lt(0, small)
    with suppress(Stuck):
        establish_sign(scope, small, min(depth, 1))
    if not signs.holds(scope, side):
        if ("case", side) in scope.used:
            raise Stuck
        return by_cases(scope, goal.formula, side, depth, mark=("case", side))
    easier = prove(scope, app(goal.formula.op, app("log", small), app("log", large)), depth)
    order = use(scope, "log_order", x=small, y=large)
    return rescaled(scope, goal, signs.by_algebra(scope, app(goal.formula.op, small, large), order, easier))


def _products(goal: Inequality) -> Iterator[tuple[Term, Term]]:
    for sides in _two_sides(goal.term):
        in_sums = (a for side in sides for p in ratio_of(side).powers if len(p) > 1 for a in atoms_of(p))
        if not any(atom.op == "exp" and atom.free for atom in in_sums):
            yield sides


def is_between_products(scope: Scope, goal: Inequality) -> bool:
    return any(all(signs.of_term(scope, side).strict for side in sides) for sides in _products(goal))


@INEQUALITY.register(cost=50, when=lambda formula: not has_binder(formula))
def by_logarithms_of_products(scope: Scope, goal: Inequality, depth: int) -> Proof:
    """If each side is a product of positive factors, nothing is lost, so it uses up no depth."""
    return _with_sides(scope, goal, or_stuck(next(_products(goal), None)), depth)


@ANALYTIC.register(cost=10, levels=1)
def by_logarithms(scope: Scope, goal: Inequality, depth: int) -> Proof:
    sides = list(_two_sides(goal.term))[:2]
    return first(partial(_with_sides, scope, goal, pair, depth) for pair in sides)


@ANALYTIC.register(cost=60, levels=1)
def by_squaring(scope: Scope, goal: Inequality, depth: int) -> Proof:
    roots = [atom for atom in atoms(goal.term) if atom.op == "sqrt" and atom.free]
    return first(partial(_squared, scope, goal, root, depth) for root in roots)


def _squared(scope: Scope, goal: Inequality, root: Term, depth: int) -> Proof:
    """Write the goal as a*sqrt(u) + b, and compare a^2*u with b^2."""
    (radicand,) = root.args
    parts = by_degree(goal.term, root)
    odd, even = (
        tidy(sum((c * radicand ** (k // 2) for k, c in parts.items() if k % 2 == r), ZERO)) for r in (1, 0)
    )
    definition = use(scope, "sqrt_def", x=radicand)
    restated = goal.about(odd * root + even)
    enough = leaves.conclude(scope, goal.formula, inferences.assume(restated), definition, work=_WORK)
    back = inferences.discharge(restated, enough)
    if ZERO in (odd, even):
        return inferences.modus_ponens(back, prove(scope, restated, depth))
    excess = odd**2 * radicand - even**2
    for positive, wanted in ((odd, excess), (even, -excess)):
        with suppress(Stuck):
            needed = prove(scope, app("and", goal.about(positive), goal.about(wanted)), depth)
            lemma = scope.search.lemma("sqrt_comparison", a=odd, b=even, u=radicand)
            nonneg = signs.settle(scope, le(0, radicand))
            return inferences.modus_ponens(back, signs.by_algebra(scope, restated, lemma, needed, nonneg))
    raise Stuck


@ANALYTIC.register(cost=20, levels=1)
def by_exponentials(scope: Scope, goal: Inequality, depth: int) -> Proof:
    """A sum of logarithms with rational weights is positive when a product exceeds 1."""
    logs = [atom for atom in atoms(goal.term) if atom.op == "log"]
    if sum(bool(atom.free) for atom in logs) < 2:
        raise Stuck
    multiples, rest = or_stuck(combination(goal.term, logs))
    weights = {atom: constant(weight) or Fraction(0) for atom, weight in multiples.items()}
    if rest.free or not all(weights.values()):
        raise Stuck
    scale = Fraction(
        lcm(*[w.denominator for w in weights.values()]), gcd(*[w.numerator for w in weights.values()])
    )
    if any(abs(weight * scale) > _MAX_EXPONENT for atom, weight in weights.items() if atom.free):
        raise Stuck
    large, small = (
        product(raised(atom.args[0], int(abs(w) * scale)) for atom, w in weights.items() if (w > 0) == above)
        for above in (True, False)
    )
    if rest is not ZERO:
        large = large * app("exp", tidy(rest * scale))
    sided = prove(scope, app(goal.formula.op, small, large), depth)
    logs_compared = app(goal.formula.op, app("log", small), app("log", large))
    proof = signs.by_algebra(scope, logs_compared, use(scope, "log_order", x=small, y=large), sided)
    return leaves.conclude(scope, goal.formula, normal_fact(scope, proof))
