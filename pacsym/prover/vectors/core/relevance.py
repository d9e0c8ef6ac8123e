"""Leaves out the facts that cannot matter to a goal."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from pacsym.kernel import Proof
from pacsym.prover.symbolic.algebra import constant, gap, guards, linear_in, nested_atoms
from pacsym.terms.term import Term


@lru_cache(maxsize=10_000)
def _pull(formula: Term, atom: Term) -> str:
    """Which way the atom can go to make the formula true, whatever the other atoms are."""
    parts = linear_in(gap(formula), atom) if formula.op in ("<", "<=", "=") and not guards(formula) else None
    slope = constant(parts[0]) if parts else None
    return "" if not slope else "to its value" if formula.op == "=" else "up" if slope > 0 else "down"


def bearing(goals: Sequence[Term], facts: Sequence[Proof]) -> list[Proof]:
    """Without those on an unknown that the goals lack, if some value of it makes them all true."""
    ours, kept = {atom for goal in goals for atom in nested_atoms(goal)}, list(facts)
    while True:
        pulls: dict[Term, list[str]] = {}
        for formula in (fact.conclusion for fact in kept):
            for atom in (atom for atom in nested_atoms(formula) if atom not in ours):
                pulls.setdefault(atom, []).append(_pull(formula, atom))
        idle = {a for a, ways in pulls.items() if ways == ["to its value"] or set(ways) in ({"up"}, {"down"})}
        if not idle:
            return kept
        kept = [fact for fact in kept if idle.isdisjoint(nested_atoms(fact.conclusion))]
