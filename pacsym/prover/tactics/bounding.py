"""Replaces an atom by a bound, where the samples say that the goal survives; or tries a likely bound."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.kernel.ratios import ratio_of
from pacsym.prover.facts import atom_facts, leaves, signs
from pacsym.prover.facts.normal import normal_fact
from pacsym.prover.facts.ranges import thresholds
from pacsym.prover.goals import Inequality, by_comparison, first, prove
from pacsym.prover.state.registry import ANALYTIC, BOUND, WRITTEN
from pacsym.prover.state.scope import Scope, is_unsampled
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic.algebra import (
    atoms,
    gap,
    nested_atoms,
    occurs,
    polynomial_term,
    replace,
    takes_a_mean,
    tidy,
)
from pacsym.terms.logic import le, lt
from pacsym.terms.term import BINDERS, RELATIONS, ZERO, Term

_MAX_REPLACEMENTS = 4
_MAX_SIZE = 80
_WORK = 450
_WORK_WITH_A_FACT = 150


class Replacement(NamedTuple):
    atom: Term
    bound: Term  # a relation between the atom and what replaces it
    source: Proof | None
    weaker: Term  # the goal's term after the replacement


def _sources(scope: Scope, goal: Inequality, atom: Term) -> Iterator[tuple[Term, Proof | None]]:
    """Candidate bounds, each with the fact that suggested it."""
    related = leaves.related_facts(scope, goal.formula)
    formulas = [goal.formula, *[fact.conclusion for fact in related]]
    facts = [*related, *(atom_facts.about(scope, formulas, 1) if atom.op != "var" else [])]
    for like in _like(scope, goal, atom) if scope.search.tagged("bound", atom.op) else ():
        for bounds in scope.search.tagged_at("bound", like):
            with suppress(Stuck):
                facts.append(normal_fact(scope, bounds))
    for fact in facts:
        if atom in atoms(fact.conclusion):
            yield from ((value, fact) for value in thresholds([fact.conclusion], atom))
    if atom.op not in ("var", "Pr", "E", "call"):
        yield from ((other, None) for other in atoms(goal.term) if other.op == atom.op and other is not atom)


def _like(scope: Scope, goal: Inequality, atom: Term) -> list[Term]:
    """The atom, and the larger exponentials or logarithms that it is a part of."""
    if atom.op not in ("exp", "log"):
        return [atom]
    points = atom_facts.graph_points(scope, nested_atoms(goal.term))
    found = [t if atom.op == "exp" else y for t, y in points if atom in atoms(y if atom.op == "exp" else t)]
    if atom.op == "log":
        others = [other for other in atoms(goal.term) if other.op == "log" and other is not atom]
        found += [atom.args[0] / other.args[0] for other in others if other.free]
    return [atom.with_args((argument,)) for argument in dict.fromkeys([atom.args[0], *found])][:4]


def _cost(term: Term) -> tuple[int, int]:
    return sum(1 if atom.op == "var" else 3 for atom in nested_atoms(term) if atom.free), term.size


def _is_progress(before: Term, after: Term, value: Term, source: Proof | None) -> bool:
    """A stated bound is always worth a try; one from a lemma must leave fewer atoms, and divide by none."""
    if source is not None and source.conclusion.op in RELATIONS:
        return bool(after.free) or len(atoms(before)) <= 2 or value.size < 10
    divisors = [polynomial_term(p) for p, k in ratio_of(value).powers.items() if k < 0 and len(p) > 1]
    if any(inner.op in ("exp", "log") and inner.free for divisor in divisors for inner in atoms(divisor)):
        return False
    return bool(after.free or len(atoms(before)) == 1) and _cost(after)[0] < _cost(before)[0]


def _useful_side(scope: Scope, goal: Inequality, atom: Term, value: Term, source: Proof | None) -> Term:
    """Where samples cannot judge: a bound that its source gives at once, on the side that the goal needs."""
    weaker = tidy(replace(goal.term, atom, value))
    weight = signs.of_term(scope, tidy((goal.term - weaker) / (atom - value))).weak
    side = le(value, atom) if weight > 0 else le(atom, value)
    if not weight or source is None or not value.free or not _is_progress(goal.term, weaker, value, source):
        raise Stuck
    if not scope.plausible(le(0, weaker)) or (not is_unsampled(weaker) and scope.contradicts(le(0, weaker))):
        raise Stuck
    leaves.conclude(scope, side, source, *leaves.related_facts(scope, side))
    return side


def _replacements(scope: Scope, goal: Inequality) -> list[Replacement]:
    found: dict[Term, Replacement] = {}
    present = atoms(goal.term)
    for atom in present:
        is_inner = any(other is not atom and occurs(atom, other) for other in present)
        if not atom.free or is_inner or ("bounded", atom) in scope.used:
            continue
        for value, source in _sources(scope, goal, atom):
            if value.size > _MAX_SIZE:
                continue
            scope.search.spend(0.3 + (goal.term.size + value.size) / 100)
            weaker = replace(goal.term, atom, value)
            if scope.is_blind or is_unsampled(goal.term):
                with suppress(Stuck, TooLarge):
                    side = _useful_side(scope, goal, atom, value, source)
                    found.setdefault(tidy(weaker), Replacement(atom, side, source, weaker))
                continue
            if tidy(weaker) is goal.term or scope.contradicts(le(0, weaker)):
                continue
            if scope.contradicts(le(weaker, goal.term)):
                continue
            sides = [side for side in (le(value, atom), le(atom, value)) if not scope.contradicts(side)]
            with suppress(TooLarge):
                if sides and _is_progress(goal.term, tidy(weaker), value, source):
                    found.setdefault(tidy(weaker), Replacement(atom, sides[0], source, weaker))
    return [found[term] for term in sorted(found, key=_cost)[:_MAX_REPLACEMENTS]]


@ANALYTIC.register(cost=40, levels=1)
def by_bounding(scope: Scope, goal: Inequality, depth: int) -> Proof:
    if goal.term.size > 4 * _MAX_SIZE:
        raise Stuck
    found = scope.cached(("bounds", goal), partial(_replacements, scope, goal))
    return first(partial(_replace, scope, goal, replacement, depth) for replacement in found)


def _replace(scope: Scope, goal: Inequality, replacement: Replacement, depth: int) -> Proof:
    atom, bound, source, weaker = replacement
    strict_link = goal.strict and scope.contradicts(lt(0, tidy(weaker)))
    if strict_link:
        bound = lt(*bound.args)
    inner = scope.marked(("bounded", atom))
    rest = prove(inner, le(0, weaker) if strict_link else goal.about(weaker), depth)
    facts = leaves.related_facts(scope, bound)
    known = source and leaves.solve(scope, bound, [source, *leaves.premises_for(scope, bound, facts, 0)], 8)
    inner = inner.knowing([known or prove(inner, bound, depth)])
    link = prove(inner, (lt if strict_link else le)(weaker, goal.term), depth)
    return by_comparison(scope, rest, link, goal.strict)


@WRITTEN.register(*RELATIONS, cost=40, depths=(0,), work=_WORK)
def by_a_bound(scope: Scope, goal: Term, _: int) -> Proof:
    informed = []
    for fact in (fact for source in BOUND.tactics_for(goal) for fact in source.run(scope, goal)):
        with suppress(Stuck, TooLarge), scope.search.at_most(_WORK_WITH_A_FACT):
            if proof := _as_multiple(scope, goal, fact):
                return proof
            informed.append(scope.knowing([normal_fact(scope, fact)]))
            return prove(informed[-1], goal, 0)
    for inner in informed:
        with suppress(Stuck, TooLarge), scope.search.at_most(_WORK_WITH_A_FACT):
            return prove(inner, goal, 1)
    raise Stuck


def _as_multiple(scope: Scope, goal: Term, fact: Proof) -> Proof | None:
    """Both sides of the fact may only have been multiplied by the same factor."""
    if tidy(gap(fact.conclusion)) is ZERO:
        raise Stuck
    factor = tidy(gap(goal) / gap(fact.conclusion))
    if takes_a_mean(factor) or any(atom.op in BINDERS for atom in atoms(factor)):
        return None
    return leaves.solve(scope, goal, [fact, *signs.factor_facts(scope, factor)])
