"""Bounds on a probability: Markov's inequality on a variable that the goal suggests, and second moments."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations, product

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.prover.facts import signs
from pacsym.prover.goals import apply_lemma, prove
from pacsym.prover.state.registry import BOUND
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic.algebra import atoms, combination, gap, nested_atoms, tidy
from pacsym.terms.term import ZERO, Term, app, free_variables, num
from pacsym.terms.types import REAL

_WORK_FOR_A_BOUND = 120


@BOUND.register("<", "<=", cost=20)
def tail_bounds(scope: Scope, goal: Term) -> Iterator[Proof]:
    """Facts `c*Pr(A) <= E(Y)`, for the probabilities in the goal."""
    for chance in (atom for atom in atoms(goal) if atom.op == "Pr"):
        for variable, level in dict.fromkeys([*_written(goal, chance), *_usual(scope, goal, chance.args[0])]):
            with suppress(Stuck, TooLarge):
                with scope.search.at_most(_WORK_FOR_A_BOUND):
                    mean = prove(scope.steady, app("has_mean", variable), 0)
                    values = {"A": chance.args[0], "X": variable, "c": level}
                    bound = apply_lemma(scope.steady, "markov_on_event", 1, mean, **values)
                yield bound


@BOUND.register("<", "<=", cost=10)
def second_moment_bounds(scope: Scope, goal: Term) -> Iterator[Proof]:
    """Cauchy-Schwarz, where the goal has the means of two squares, or of one beside a probability."""
    present = nested_atoms(goal)
    bodies = [atom.args[0] for atom in present if atom.op == "E"]
    roots = [body.args[0] for body in bodies if body.op == "^" and body.args[1] is num(2)]
    for x, y in permutations(roots, 2):
        if x * y in bodies:
            with suppress(Stuck, TooLarge):
                yield apply_lemma(scope.steady, "mean_mul_sq_le", 0, X=x, Y=y)
    for x, event in product(roots, [atom.args[0] for atom in present if atom.op == "Pr"]):
        if x in event.args:
            with suppress(Stuck, TooLarge):
                yield apply_lemma(scope.steady, "second_moment_method", 1, X=x, A=event)


def inclusions(scope: Scope, goal: Term) -> list[Proof]:
    """For a goal that compares two probabilities, that one event lies inside the other."""
    if [side.op for side in goal.args] != ["Pr", "Pr"]:
        return []
    (one,), (other,) = (side.args for side in goal.args)
    pairs = [(one, other), (other, one)][: 1 + (goal.op == "=")]
    with suppress(Stuck, TooLarge), scope.search.at_most(_WORK_FOR_A_BOUND * len(pairs)):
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
        is_free = rate.type is REAL and rate not in event.free
        if is_free and signs.of_term(scope, rate).weak > 0:
            yield app("exp", rate * variable), app("exp", rate * level)
    if not exponentials:
        yield (variable.args[0] if variable.op == "abs" else variable) ** 2, level**2
        yield variable, level
