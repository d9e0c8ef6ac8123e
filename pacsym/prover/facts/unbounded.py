"""Spots leaves that cannot hold because an unknown is free to run off, which spares asking the solver.

If the facts say only 1 <= n and x <= n, then nothing keeps x from falling, so they cannot give 0 <= x + n.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from pacsym.kernel.polynomials import atoms_of
from pacsym.kernel.ratios import ratio_of
from pacsym.prover.symbolic.algebra import gap
from pacsym.terms.term import CONNECTIVES, RELATIONS, Term

Move = tuple[Term, int]  # an atom goes to plus or minus infinity, and the others stay


def can_escape(goal: Term, premises: Iterable[Term]) -> bool:
    """Whether a move makes the goal false and keeps the premises true, if they can be true at all."""
    if goal.op not in ("<", "<="):
        return False
    moves = {(atom, -direction) for atom, direction in _raising(gap(goal))}
    for premise in premises:
        if not moves:
            break
        moves -= _stopped_by(premise, True) & moves
    return bool(moves)


@lru_cache(maxsize=10_000)
def _raising(term: Term) -> frozenset[Move]:
    """Moves that surely take the term to plus infinity."""
    ratio = ratio_of(term)
    if ratio.guards or list(ratio.powers.values()) != [1]:
        return frozenset()
    (polynomial,) = ratio.powers
    occurrences = Counter(atom for monomial, _ in polynomial for atom, _ in monomial)
    alone = [(*monomial[0], value) for monomial, value in polynomial if len(monomial) == 1]
    return frozenset(
        (atom, 1 if (value > 0) == (ratio.scale > 0) else -1)
        for atom, exponent, value in alone
        if exponent == occurrences[atom] == 1
    )


@lru_cache(maxsize=10_000)
def _stopped_by(formula: Term, value: bool) -> frozenset[Move]:
    """The moves that may take this truth value from the formula."""
    if formula.op in CONNECTIVES:
        is_negated = [
            formula.op == "not" or (formula.op, at) == ("implies", 0) for at in range(len(formula.args))
        ]
        return frozenset().union(
            *map(_stopped_by, formula.args, [value != negated for negated in is_negated])
        )
    if formula.op not in RELATIONS:
        return frozenset()
    ratio = ratio_of(gap(formula))
    if formula.op == ("!=" if value else "=") and not ratio.guards:
        return frozenset()  # A polynomial that is not zero has no roots far out.
    present = [atom for polynomial in (*ratio.powers, *ratio.guards) for atom in atoms_of(polynomial)]
    every = frozenset((atom, direction) for atom in present for direction in (1, -1))
    if formula.op in ("=", "!="):
        return every
    return every - {(atom, direction if value else -direction) for atom, direction in _raising(gap(formula))}
