"""The equations which say that a goal is a sum of multiples of facts and of squares.

The inner products, values of functions and sums are the unknowns of the facts, and each gives one equation.
The other atoms, such as a step size, are parameters: the multipliers may depend on them.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from itertools import combinations_with_replacement
from typing import NamedTuple

from pacsym.kernel import Proof
from pacsym.prover.objects.core.context import FAILURES
from pacsym.prover.symbolic.algebra import atoms, expanded, gap, monomial_term, tidy, total
from pacsym.prover.vectors.core.dependence import Form
from pacsym.prover.vectors.gram.blocks import Block
from pacsym.terms.shapes import has_matrices
from pacsym.terms.term import ZERO, Term

_RATES = ("eigenvalue", "operator_norm")


class Entry(NamedTuple):
    """Of the matrix that weighs the squares of one block."""

    block: int
    row: int
    column: int


def parameters_of(numbers: Iterable[Term], is_wide: bool) -> list[Term]:
    """With `is_wide`, so many that the numbers are linear in the other atoms."""
    found: dict[Term, None] = {}
    products = []
    for monomials, below in map(expanded, numbers):
        found |= dict.fromkeys(atoms(below))
        for monomial, _ in monomials:
            if sum(k for _, k in monomial) > 1:
                products.append(monomial)
                found |= dict.fromkeys(a for a, _ in monomial if not has_matrices(a) or a.op in _RATES)
    for monomial in products if is_wide else ():
        rest = [atom for atom, k in monomial if atom not in found for _ in range(k)]
        found |= dict.fromkeys(sorted(rest, key=lambda atom: atom.op == "dot")[:-1])
    return list(found)


def form_of(number: Term, parameters: Sequence[Term]) -> Form:
    monomials, below = expanded(number)
    parts: dict[Hashable, list[Term]] = {}
    for monomial, value in monomials:
        unknown = tuple(power for power in monomial if power[0] not in parameters)
        weight = tuple(power for power in monomial if power[0] in parameters)
        parts.setdefault(unknown or None, []).append(monomial_term(weight, value))
    return {key: tidy(total(each) / below) for key, each in parts.items()}


class System:
    """Its unknowns are the multipliers: a fact's number, or an `Entry`."""

    def __init__(self, goal: Term, facts: Sequence[Proof], blocks: Sequence[Block], is_wide: bool) -> None:
        self.goal, self.facts, self.blocks = goal, facts, blocks
        numbers: dict[Hashable, Term] = {n: gap(fact.conclusion) for n, fact in enumerate(facts)}
        for n, block in enumerate(blocks):
            for (i, x), (j, y) in combinations_with_replacement(enumerate(block.basis), 2):
                with suppress(*FAILURES):
                    numbers[Entry(n, i, j)] = block.form(x, y) + (ZERO if i == j else block.form(y, x))
        self.parameters = parameters_of([gap(goal), *numbers.values()], is_wide)
        self.target = form_of(gap(goal), self.parameters)
        self.forms = {key: form_of(number, self.parameters) for key, number in numbers.items()}

    def is_free(self, key: Hashable) -> bool:
        """Whether it may be negative."""
        if isinstance(key, Entry):
            return key.row != key.column
        return isinstance(key, int) and self.facts[key].conclusion.op == "="

    def usable(self, keys: Iterable[Hashable]) -> list[Hashable]:
        """Without those that must be zero, since nothing else could cancel one of their terms."""
        kept = [key for key in keys if isinstance(key, Entry) or self.forms[key].keys() - {None}]
        while True:
            counts = Counter(unknown for key in kept for unknown in self.forms[key])
            alone = {
                u for u, count in counts.items() if count == 1 and u is not None and u not in self.target
            }
            fewer = [key for key in kept if alone.isdisjoint(self.forms[key])]
            diagonal = {key for key in fewer if isinstance(key, Entry) and key.row == key.column}
            fewer = [
                key
                for key in fewer
                if not isinstance(key, Entry) or {Entry(key.block, n, n) for n in key[1:]} <= diagonal
            ]
            if len(fewer) == len(kept):
                return kept
            kept = fewer

    def equations(self, keys: Sequence[Hashable]) -> tuple[list[Form], Form]:
        """The forms that must be zero, and the rest of the goal, which must not be negative."""
        rows: dict[Hashable, Form] = {None: {}} | {unknown: {None: c} for unknown, c in self.target.items()}
        for key in keys:
            for unknown, c in self.forms[key].items():
                rows.setdefault(unknown, {})[key] = tidy(-c)
        rest = rows.pop(None)
        return list(rows.values()), rest
