"""Conjunctions, 3CNF and 3-term DNF, with their learners.

An assignment is an integer whose bit i - 1 is the value of x_i. The literal x_i is i, and its negation -i.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache, reduce
from itertools import combinations_with_replacement, product, repeat
from operator import and_, or_

from pacsym.models.finite_class import Example, FiniteClass
from pacsym.models.masks import mask_of

Conjunction = frozenset[int]
Clause = frozenset[int]


def assignment(values: Sequence[int]) -> int:
    """(1, 0, 1) is the assignment in which x_1 and x_3 are true."""
    return mask_of(i for i, value in enumerate(values) if value)


@cache
def literals(variables: int) -> Conjunction:
    return frozenset(sign * i for i in range(1, variables + 1) for sign in (1, -1))


@cache
def true_literals(variables: int, point: int) -> Conjunction:
    return frozenset(i if point >> (i - 1) & 1 else -i for i in range(1, variables + 1))


def satisfies_literal(point: int, literal: int) -> bool:
    return bool(point >> (abs(literal) - 1) & 1) == (literal > 0)


def satisfies_term(point: int, term: Conjunction) -> bool:
    return all(satisfies_literal(point, literal) for literal in term)


def satisfies_clause(point: int, clause: Clause) -> bool:
    return any(satisfies_literal(point, literal) for literal in clause)


@cache
def term_table(variables: int, term: Conjunction) -> int:
    """The mask of the assignments that satisfy a conjunction."""
    return mask_of(point for point in range(1 << variables) if satisfies_term(point, term))


@cache
def clause_table(variables: int, clause: Clause) -> int:
    return mask_of(point for point in range(1 << variables) if satisfies_clause(point, clause))


def cnf_table(variables: int, clauses: Iterable[Clause]) -> int:
    return reduce(and_, map(clause_table, repeat(variables), clauses), (1 << (1 << variables)) - 1)


def dnf_table(variables: int, terms: Iterable[Conjunction]) -> int:
    return reduce(or_, (term_table(variables, term) for term in terms), 0)


def in_order(formula: Iterable[int]) -> list[int]:
    return sorted(formula, key=lambda literal: (abs(literal), -literal))


def written(formula: Iterable[int], connective: str = "and") -> str:
    names = [f"x{i}" if i > 0 else f"not x{-i}" for i in in_order(formula)]
    return f" {connective} ".join(names) or ("true" if connective == "and" else "false")


@cache
def satisfiable_terms(variables: int) -> tuple[Conjunction, ...]:
    choices = product(*((0, i, -i) for i in range(1, variables + 1)))
    return tuple(sorted((frozenset(choice) - {0} for choice in choices), key=len))


def all_terms(variables: int) -> list[Conjunction]:
    """With one that nothing satisfies."""
    return [*satisfiable_terms(variables), literals(variables)]


def conjunctions(variables: int) -> FiniteClass:
    """All conjunctions, as a class whose points are the assignments."""
    return FiniteClass(1 << variables, (0, *(term_table(variables, t) for t in satisfiable_terms(variables))))


def learn_conjunction(variables: int, examples: Iterable[Example]) -> Conjunction:
    """Start from every literal, and delete those that a positive example contradicts."""
    return literals(variables).intersection(*(true_literals(variables, x) for x, label in examples if label))


@cache
def three_clauses(variables: int) -> frozenset[Clause]:
    """The clauses of three literals, which may repeat. There are at most (2n)^3."""
    return frozenset(map(frozenset, combinations_with_replacement(literals(variables), 3)))


@cache
def _true_clauses(variables: int, point: int) -> frozenset[Clause]:
    return frozenset(clause for clause in three_clauses(variables) if satisfies_clause(point, clause))


def learn_3cnf(variables: int, examples: Iterable[Example]) -> frozenset[Clause]:
    """The conjunction learner, with one variable a clause and no negations."""
    return _clauses_true_on(variables, frozenset([point for point, label in examples if label]))


@lru_cache(maxsize=256)
def _clauses_true_on(variables: int, points: frozenset[int]) -> frozenset[Clause]:
    return three_clauses(variables).intersection(*(_true_clauses(variables, point) for point in points))


def fits(table: int, examples: Iterable[Example]) -> bool:
    return all(bool(table >> point & 1) == positive for point, positive in examples)


@cache
def _terms_with_tables(variables: int) -> tuple[tuple[Conjunction, int], ...]:
    return tuple((term, term_table(variables, term)) for term in satisfiable_terms(variables))


def learn_3_term_dnf(variables: int, examples: Sequence[Example]) -> tuple[Conjunction, ...] | None:
    """A 3-term DNF that fits the examples, or None. It tries every term: the problem is NP-complete."""
    positives = mask_of(point for point, positive in examples if positive)
    negatives = mask_of(point for point, positive in examples if not positive)
    covering = {0: literals(variables)}
    for term, table in _terms_with_tables(variables):
        if not table & negatives:
            covering.setdefault(table & positives, term)
    largest: list[int] = []
    for covered in sorted(covering, reverse=True):  # a set comes after all that hold it
        if covered not in map(covered.__and__, largest):
            largest.append(covered)
    maximal = [covered for covered in covering if covered in largest]
    for first, second, third in combinations_with_replacement(maximal, 3):
        if first | second | third == positives:
            return covering[first], covering[second], covering[third]
    return None
