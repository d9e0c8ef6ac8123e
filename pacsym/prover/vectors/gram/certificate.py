"""Turns exact multipliers into a proof: each is shown not to be negative, and the sum is the goal."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress

from pacsym.kernel import Proof
from pacsym.prover.objects.core.abstraction import by_abstraction
from pacsym.prover.objects.core.context import FAILURES
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import (
    atoms,
    constant,
    gap,
    guards,
    nested_atoms,
    polynomial_term,
    tidy,
    total,
)
from pacsym.prover.vectors.core.problem import Problem
from pacsym.prover.vectors.core.words import scaled
from pacsym.prover.vectors.gram.blocks import blocks_of
from pacsym.prover.vectors.gram.multipliers import Multipliers, squares_of
from pacsym.prover.vectors.gram.system import Entry, System
from pacsym.terms.logic import le, lt, ne
from pacsym.terms.shapes import has_matrices
from pacsym.terms.term import ZERO, Term, app, var
from pacsym.theories.matrices import plus

_WORK_FOR_A_SIGN = 20
_MAX_DOUBTS = 2


class MayVanish(Stuck):
    """A multiplier divides by this, and nothing says that it is not zero."""

    def __init__(self, divisor: Term) -> None:
        super().__init__("a multiplier may divide by zero")
        self.divisor = divisor


class _Unproved(Stuck):
    def __init__(self, formula: Term) -> None:
        super().__init__("the sign of a multiplier is not proved")
        self.formula = formula


def by_multipliers(problem: Problem, goal: Term, facts: Sequence[Proof], is_wide: bool = False) -> Proof:
    """Of `a <= b` or `a < b`, in normal form."""
    rows = [
        f for f in facts if f.conclusion.op in ("<", "<=", "=") and goal.is_random >= f.conclusion.is_random
    ]
    with suppress(*FAILURES):  # With no square, a proof is simpler, and has fewer parameters.
        return _of_system(problem, System(goal, rows, (), is_wide), facts)
    blocks = blocks_of(problem, [goal, *[fact.conclusion for fact in rows]])
    return _of_system(problem, System(goal, rows, blocks, is_wide), facts)


def _of_system(problem: Problem, system: System, facts: Sequence[Proof]) -> Proof:
    doubted: list[Term] = []
    while True:
        try:
            return _from(problem, system, Multipliers(problem.search, system, doubted).find(), facts)
        except _Unproved as error:
            # The samples may all have been on one side of it by chance.
            if (
                len(doubted) == _MAX_DOUBTS
                or error.formula in doubted
                or not {*atoms(error.formula)} <= {*system.parameters}
                or not atoms(error.formula)
            ):
                raise
            doubted.append(error.formula)


def _from(
    problem: Problem, system: System, multipliers: Mapping[Hashable, Term], facts: Sequence[Proof]
) -> Proof:
    def sign(formula: Term) -> Proof:
        try:
            return _of_parameters(problem, formula, facts, system.parameters)
        except FAILURES:
            raise _Unproved(formula) from None

    squares = list(_squares(system, multipliers))
    weights = [*multipliers.values(), *[c for _, _, row in squares for c in row]]
    for divisor in dict.fromkeys(polynomial_term(p) for weight in weights for p in guards(le(0, weight))):
        try:
            problem.context.record(problem.context.lookup(ne(divisor, 0)) or sign(ne(divisor, 0)))
        except FAILURES:
            raise MayVanish(divisor) from None
    parts = [
        (weight, system.facts[key])
        for key, weight in multipliers.items()
        if isinstance(key, int) and weight is not ZERO
    ]
    for n, weight, row in squares:
        vector = plus(
            *[scaled(c, x) for c, x in zip(row, system.blocks[n].basis, strict=True) if c is not ZERO]
        )
        parts.append((weight, system.blocks[n].square(vector)))
    return _summed(problem, system.goal, parts, sign)


def _squares(system: System, multipliers: Mapping[Hashable, Term]) -> Iterator[tuple[int, Term, list[Term]]]:
    for n, block in enumerate(system.blocks):
        size = range(len(block.basis))
        matrix = [[multipliers.get(Entry(n, min(i, j), max(i, j)), ZERO) for j in size] for i in size]
        yield from ((n, weight, row) for weight, row in squares_of(matrix))


def _of_parameters(
    problem: Problem, formula: Term, facts: Sequence[Proof], parameters: Sequence[Term]
) -> Proof:
    known = {inner for atom in (*parameters, *atoms(formula)) for inner in nested_atoms(atom)}
    near = [fact for fact in facts if known.issuperset(atoms(fact.conclusion))] if atoms(formula) else []
    with suppress(*FAILURES):
        return problem.conclude(formula, near, _WORK_FOR_A_SIGN)
    with suppress(*FAILURES):
        return problem.conclude(formula, facts)
    plain = [fact for fact in facts if not has_matrices(fact.conclusion)]
    return by_abstraction(problem.context, formula, [*near, *plain], 1)


def _summed(
    problem: Problem, goal: Term, parts: Sequence[tuple[Term, Proof]], sign: Callable[[Term], Proof]
) -> Proof:
    """The sum is first taken of unknown numbers, where the solver has no fractions to clear."""
    values: dict[Term, Term] = {}
    premises: dict[Term, Proof] = {}

    def named(value: Term, fact: Proof | None) -> Term:
        name = var(f"%m{len(values)}")
        values[name] = value
        if fact:
            premises[app(fact.conclusion.op, 0, name)] = problem.normaliser.restate(
                problem.context, app(fact.conclusion.op, 0, value), fact
            )
        return name

    def positive(value: Term, is_wanted_strict: bool) -> Proof:
        with suppress(*FAILURES):
            if is_wanted_strict:
                return sign(lt(0, value))
        return sign(le(0, value))

    products = []
    for weight, fact in parts:
        is_strict = goal.op == fact.conclusion.op == "<"
        if constant(weight) is None:
            weight = named(weight, None if fact.conclusion.op == "=" else positive(weight, is_strict))
        products.append(weight * named(gap(fact.conclusion), fact))
    rest = tidy(gap(goal) - total(weight * gap(fact.conclusion) for weight, fact in parts))
    products += [] if rest is ZERO else [named(rest, positive(rest, goal.op == "<"))]
    whole = problem.conclude(app(goal.op, 0, total(products)), list(map(inferences.assume, premises)))
    for premise in premises:
        whole = inferences.discharge(premise, whole)
    whole = inferences.instantiate(whole, values)
    for fact in reversed(premises.values()):
        whole = inferences.modus_ponens(whole, fact)
    return problem.normaliser.restate(problem.context, goal, whole)
