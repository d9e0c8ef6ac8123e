"""Markov's inequality, on the variable that the goal writes or else on a square or an exponential."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.search import signs
from pacsym.search.algebra import atoms, combination, gap, tidy
from pacsym.search.goals import apply_lemma, prove
from pacsym.search.scope import Scope
from pacsym.search.session import Stuck
from pacsym.terms.term import ZERO, Term, app, free_variables

_WORK_FOR_A_BOUND = 120


def tail_bounds(scope: Scope, goal: Term) -> Iterator[Proof]:
    """Facts `c*Pr(A) <= E(Y)`, for the probabilities in the goal."""
    for chance in (atom for atom in atoms(goal) if atom.op == "Pr"):
        for variable, level in dict.fromkeys([*_written(goal, chance), *_usual(scope, goal, chance.args[0])]):
            with suppress(Stuck, TooLarge):
                with scope.session.at_most(_WORK_FOR_A_BOUND):
                    mean = prove(scope.steady, app("has_mean", variable), 0)
                    values = {"A": chance.args[0], "X": variable, "c": level}
                    bound = apply_lemma(scope.steady, "markov_on_event", 1, mean, **values)
                yield bound


def inclusions(scope: Scope, goal: Term) -> list[Proof]:
    """For a goal that compares two probabilities, that one event lies inside the other."""
    if [side.op for side in goal.args] != ["Pr", "Pr"]:
        return []
    (one,), (other,) = (side.args for side in goal.args)
    pairs = [(one, other), (other, one)][: 1 + (goal.op == "=")]
    with suppress(Stuck, TooLarge), scope.session.at_most(_WORK_FOR_A_BOUND * len(pairs)):
        return [apply_lemma(scope.steady, "pr_le", 1, A=small, B=large) for small, large in pairs]
    return []


def _written(goal: Term, chance: Term) -> Iterator[tuple[Term, Term]]:
    for mean in (atom for atom in atoms(goal) if atom.op == "E") if goal.op in ("<", "<=") else ():
        found = combination(gap(goal), [chance, mean])
        if found and found[1] is ZERO:
            yield mean.args[0], tidy(-found[0][chance] / found[0][mean])


def _usual(scope: Scope, goal: Term, event: Term) -> Iterator[tuple[Term, Term]]:
    if event.op not in ("<", "<=") or event.args[0].is_random:
        return
    level, variable = event.args
    exponentials = [atom for atom in atoms(goal) if atom.op == "exp"]
    for rate in free_variables(*exponentials):
        is_free = rate.sort == "real" and not rate.parameters and rate not in event.free
        if is_free and signs.of_term(scope, rate).weak > 0:
            yield app("exp", rate * variable), app("exp", rate * level)
    if not exponentials:
        yield (variable.args[0] if variable.op == "abs" else variable) ** 2, level**2
        yield variable, level
