"""Moves one unknown to a threshold or a tight point, by the sign of a derivative."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import combinations
from typing import NamedTuple

from pacsym.kernel import Proof, Rejected, calculus
from pacsym.kernel.polynomials import TooLarge
from pacsym.prover.facts import atom_facts, signs
from pacsym.prover.facts.normal import simplified
from pacsym.prover.facts.ranges import numeric_range, stated_thresholds, thresholds
from pacsym.prover.goals import Inequality, apply_lemma, by_cases, by_comparison, first, prove, rescaled
from pacsym.prover.state.registry import ANALYTIC, PREDICATE
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import (
    atoms,
    by_degree,
    nested_atoms,
    occurs,
    open_arguments,
    replace,
    tidy,
)
from pacsym.terms.domains import definedness
from pacsym.terms.logic import eq, forall, implies, le, lt
from pacsym.terms.operators import OPERATORS
from pacsym.terms.substitution import function, substitute
from pacsym.terms.tags import ARITHMETIC
from pacsym.terms.term import ONE, ZERO, Term, app, num, var

_MAX_MOVES = 4
_MAX_ANCHORS = 8


class Move(NamedTuple):
    """From `x` to `anchor`, in a goal whose term is `body` with `moving` in place of `x`."""

    x: Term
    anchor: Term
    body: Term
    moving: Term


def differentiable(scope: Scope, body: Term, x: Term, low: Term, high: Term, depth: int) -> Proof:
    """`derivative(body, ..., x, low, high)`, with the kernel's own derivative."""
    try:
        law = calculus.differentiation(body, x, low, high)
    except Rejected as error:
        raise Stuck from error
    rule = Proof("differentiate", law, terms=(body, x, low, high))
    return inferences.detach(rule, partial(prove, scope, depth=depth))


def by_derivative(scope: Scope, name: str, depth: int, smooth: Proof, *given: Proof, **values: Term) -> Proof:
    """A lemma on `derivative(F(x), f(x), x, a, b)`, at the function and interval of `smooth`."""
    x, body, slope, low, high = smooth.conclusion.args
    own = {"F": function((x,), body), "f": function((x,), slope), "a": low, "b": high}
    return apply_lemma(scope, name, depth, smooth, *given, **own | values)


def slope_of(body: Term, x: Term) -> Term:
    try:
        return calculus.derivative(body, x)
    except Rejected as error:
        raise Stuck from error


def slope_in(scope: Scope, term: Term, atom: Term) -> Term:
    """The derivative with respect to an atom, at the atom's own value."""
    moving = scope.unused(var("%x"))
    return substitute(slope_of(replace(term, atom, moving), moving), {moving: atom})


def is_smooth(atom: Term) -> bool:
    """Whether it is pi, a power, or a function that the kernel can differentiate."""
    is_function = len(atom.args) == 1 and atom.op not in ARITHMETIC
    return atom.op in ("pi", "^") or (is_function and OPERATORS[atom.op].derivative is not None)


def between(x: Term, low: Term, high: Term, body: Term) -> Term:
    return forall(x, implies(app("and", lt(low, x), lt(x, high)), body))


@PREDICATE.register("derivative")
def prove_derivative(scope: Scope, formula: Term, depth: int) -> Proof:
    """The author's derivative agrees with the kernel's."""
    bound, body, slope, low, high = formula.args
    x = scope.unused(bound)
    body, slope = substitute(body, {bound: x}), substitute(slope, {bound: x})
    own = differentiable(scope, body, x, low, high, depth)
    return by_derivative(scope, "derivative_congr", depth, own, g=function((x,), slope))


def movable(term: Term) -> list[Term]:
    """The unknowns that occur only in smooth functions, and not just linearly."""
    present = nested_atoms(term)
    rough = [atom for atom in present if not is_smooth(atom) and atom.op != "var"]
    candidates = [atom for atom in present if not is_smooth(atom) and atom.free]
    return [x for x in candidates if not any(x is not other and occurs(x, other) for other in rough)]


def _anchors(scope: Scope, term: Term, x: Term) -> list[Term]:
    """Its bounds, and the values that make an atom trivial, two atoms equal, or the derivative zero."""
    holding = [atom for atom in nested_atoms(term) if is_smooth(atom) and occurs(x, atom)]
    special = [eq(atom.args[0], ONE if atom.op == "log" else ZERO) for atom in holding]
    alike = [(a, b) for a, b in combinations(nested_atoms(term), 2) if a.op == b.op and open_arguments(a)]
    special += [eq(a.args[0], b.args[0]) for a, b in alike if a in holding or b in holding]
    with suppress(Stuck, TooLarge):
        special.append(eq(simplified(scope, slope_in(scope, term, x)), 0))
    if x.op != "var":
        special += [fact.conclusion for fact in atom_facts.about(scope, [x], 0)]
    found = [*stated_thresholds(scope, x), *thresholds(special, x), ZERO, ONE]
    found += [other for other in atoms(term) if other.op == "var" and other is not x]
    return list(dict.fromkeys(found))[:_MAX_ANCHORS]


def _forms(scope: Scope, goal: Inequality, x: Term) -> list[Term]:
    """Positive multiples of the goal. A logarithm that stands alone vanishes from the derivative."""
    forms = [goal.whole, goal.term]
    for atom in atoms(goal.term):
        if is_smooth(atom) and atom.op not in ("sqrt", "^") and occurs(x, atom):
            parts = by_degree(goal.term, atom)
            divisor = parts[max(parts)] * (atom ** max(parts) if atom.op == "exp" else ONE)
            if occurs(x, divisor) and (direction := signs.of_term(scope, divisor).strict):
                forms.insert(len(forms) if atom.op == "exp" else 0, tidy(direction * goal.term / divisor))
    distinct: list[Term] = []
    for form in forms:
        if signs.of_term(scope, tidy(form / goal.term)).strict == 1:
            distinct += [form] if all(occurs(x, tidy(form / other)) for other in distinct) else []
    return distinct


def _violated_between(scope: Scope, formula: Term, moving: Term, start: Term, end: Term) -> bool:
    shares = (Fraction(15, 16), Fraction(1, 2), Fraction(1, 32))
    return any(scope.points.assign(moving, start + t * (end - start)).violates(formula) for t in shares)


def _moves(scope: Scope, goal: Inequality) -> Iterator[Move]:
    moving = scope.unused(var("%x"))
    for x in movable(goal.term):
        is_inside = any(occurs(x, atom) and atom is not x for atom in atoms(goal.term))
        if x in atoms(goal.term) and max(by_degree(goal.term, x)) <= 1 and not is_inside:
            continue
        for anchor in _anchors(scope, goal.term, x):
            with suppress(Stuck, TooLarge):
                for form in _forms(scope, goal, x):
                    scope.search.spend(0.5)
                    body = replace(form, x, moving)
                    base = substitute(body, {moving: anchor})
                    rising = le(0, (x - anchor) * slope_of(body, moving))
                    starts_well = not any(map(scope.contradicts, (definedness(base), le(0, base))))
                    if starts_well and not _violated_between(scope, rising, moving, anchor, x):
                        yield Move(x, anchor, body, moving)


@ANALYTIC.register(cost=30, levels=1)
def by_monotonicity(scope: Scope, goal: Inequality, depth: int) -> Proof:
    def left_to_prove(move: Move) -> int:
        return len(nested_atoms(simplified(scope, substitute(move.body, {move.moving: move.anchor}))))

    moves = scope.cached(("moves", goal), lambda: sorted(_moves(scope, goal), key=left_to_prove))
    return first(partial(_move, scope, goal, move, depth) for move in moves[:_MAX_MOVES])


def _move(scope: Scope, goal: Inequality, move: Move, depth: int) -> Proof:
    x, anchor, body, moving = move
    base = substitute(body, {moving: anchor})
    strict_slope = goal.strict and not scope.plausible(lt(0, simplified(scope, base)))
    order = lt if strict_slope else le

    def from_one_side(inner: Scope, rightwards: bool, known: Proof) -> Proof:
        low, high = (anchor, x) if rightwards else (x, anchor)
        slope = slope_of(body, moving)
        start = prove(inner, le(0, base) if strict_slope else goal.about(base), depth)
        smooth = differentiable(inner, body, moving, low, high, min(depth, 1))
        rising = order(0, slope) if rightwards else order(slope, 0)
        sign = prove(inner, between(moving, low, high, rising), depth)
        name = ("strictly_" if strict_slope else "") + ("increasing" if rightwards else "decreasing")
        comparison = by_derivative(inner, name, 0, smooth, sign, known)
        return rescaled(inner, goal, by_comparison(inner, start, comparison, goal.strict))

    def from_known_side(inner: Scope, _: Term, __: int) -> Proof:
        for rightwards, side in ((True, order(anchor, x)), (False, order(x, anchor))):
            try:
                known = prove(inner, side, 0 if inner is not scope else min(depth, 1))
            except Stuck:
                continue
            return from_one_side(inner, rightwards, known)
        if inner is not scope:
            raise Stuck
        return by_cases(scope, goal.formula, le(anchor, x), depth, from_known_side)

    return from_known_side(scope, goal.formula, depth)


@ANALYTIC.register(cost=50, levels=1)
def by_concavity(scope: Scope, goal: Inequality, depth: int) -> Proof:
    """A concave function is no smaller inside an interval than at both ends."""
    return first(partial(_between_ends, scope, goal, x, depth) for x in movable(goal.term))


def _between_ends(scope: Scope, goal: Inequality, x: Term, depth: int) -> Proof:
    moving = scope.unused(var("%x"))
    body = replace(goal.term, x, moving)
    slope = slope_of(body, moving)
    bend = slope_of(slope, moving)
    if not occurs(moving, simplified(scope, body)) or goal.term.op == "var":
        raise Stuck
    ends = stated_thresholds(scope, x)
    ends += [num(bound.value) for bound in numeric_range(scope, x) if bound]
    at_end = {end: goal.about(substitute(body, {moving: end})) for end in ends}
    ends = [end for end in at_end if not scope.contradicts(at_end[end])]
    lows = [end for end in ends if not scope.contradicts(le(end, x))]
    highs = [end for end in ends if not scope.contradicts(le(x, end))]
    for low, high in [(low, high) for low in lows for high in highs if low is not high][:2]:
        if _violated_between(scope, le(bend, 0), moving, low, high):
            continue
        with suppress(Stuck):
            values = [prove(scope, at_end[end], depth) for end in (low, high)]
            smooth = [differentiable(scope, f, moving, low, high, min(depth, 1)) for f in (body, slope)]
            concave = prove(scope, between(moving, low, high, le(bend, 0)), depth)
            lemma = by_derivative(
                scope, "concave_above_an_end", 0, *smooth, concave, g=function((moving,), bend), u=x
            )
            cases = []
            for value, option in zip(values, lemma.conclusion.args, strict=True):
                enough = by_comparison(scope, value, inferences.assume(option), goal.strict)
                cases.append(inferences.discharge(option, enough))
            return inferences.linear(goal.formula, lemma, *cases)
    raise Stuck
