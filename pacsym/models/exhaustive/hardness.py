"""The reduction from 3-colouring, consistency, and the clocked learner."""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import combinations, combinations_with_replacement, product

from pacsym.models.erm import clocked
from pacsym.models.exhaustive.plan import Findings, Plan, compositions
from pacsym.models.finite_class import mask_of
from pacsym.models.formulas import (
    Edge,
    Example,
    Term,
    accepts_as_consistent,
    all_true_but,
    cnf_table,
    colouring_from_dnf,
    colouring_sample,
    dnf_from_colouring,
    dnf_table,
    dnf_to_3cnf,
    graphs,
    is_colouring,
    learn_3_term_dnf,
    learn_3cnf,
    literals,
    satisfiable_terms,
    term_table,
    written,
)
from pacsym.models.weights import masses

Graph = tuple[int, tuple[Edge, ...]]


def _graphs(most: int) -> list[Graph]:
    return [(vertices, edges) for vertices in range(1, most + 1) for edges in graphs(vertices)]


def _named(vertices: int, edges: Sequence[Edge]) -> str:
    return f"the graph on {vertices} vertices with edges " + (
        ", ".join(f"{i}-{j}" for i, j in edges) or "none"
    )


@cache
def _colourings(vertices: int) -> list[tuple[frozenset[Edge], int]]:
    """For each way to colour the vertices: the pairs of one colour, and the table of its formula."""
    pairs = list(combinations(range(1, vertices + 1), 2))
    return [
        (
            frozenset(pair for pair in pairs if not is_colouring(colours, [pair])),
            dnf_table(vertices, dnf_from_colouring(colours)),
        )
        for colours in product(range(3), repeat=vertices)
    ]


@cache
def _covered_pairs(vertices: int) -> list[tuple[int, frozenset[Edge]]]:
    """For each term: its table, and the pairs of vertices whose positive examples both satisfy it."""
    tables = [term_table(vertices, term) for term in satisfiable_terms(vertices)]
    covered = [[i for i in range(1, vertices + 1) if t >> all_true_but(vertices, i) & 1] for t in tables]
    return [(table, frozenset(combinations(c, 2))) for table, c in zip(tables, covered, strict=True)]


def dnf_reduction(larger: bool) -> Plan[Graph]:
    def examine(graph: Graph) -> Findings:
        vertices, edges = graph
        sample = colouring_sample(vertices, edges)
        positives = mask_of(point for point, positive in sample if positive)
        negatives = mask_of(point for point, positive in sample if not positive)
        from_colourings = [table for clashes, table in _colourings(vertices) if clashes.isdisjoint(edges)]
        forward = all(table & (positives | negatives) == positives for table in from_colourings)
        # A term that rejects every negative example covers no edge, so any formula that fits is a colouring.
        backward = all(
            table & negatives or pairs.isdisjoint(edges) for table, pairs in _covered_pairs(vertices)
        )
        found = learn_3_term_dnf(vertices, sample)
        colours = found is None or is_colouring(colouring_from_dnf(vertices, found), edges)
        agrees = colours and bool(found) == bool(from_colourings)
        yield 1 if forward and backward and agrees else _named(*graph)

    most = 6 if larger else 5
    statement = (
        "Each 3-colouring gives a 3-term DNF that fits the graph's sample, and each such DNF a colouring"
    )
    return Plan(statement, f"every graph on up to {most} vertices", _graphs(most), examine)


def dnf_to_cnf(larger: bool) -> Plan[int]:
    def examine(variables: int) -> Findings:
        terms: list[Term] = [*satisfiable_terms(variables), literals(variables)]
        for three in combinations_with_replacement(terms, 3):
            clauses = dnf_to_3cnf(three)
            holds = cnf_table(variables, clauses) == dnf_table(variables, three)
            short = len(clauses) <= (2 * variables) ** 3 and all(len(clause) <= 3 for clause in clauses)
            yield 1 if holds and short else " or ".join(f"({written(term)})" for term in three)

    most = 4 if larger else 3
    statement = "Distributing a 3-term DNF gives an equivalent 3CNF of at most (2n)^3 clauses"
    return Plan(statement, f"every 3-term DNF on up to {most} variables", range(1, most + 1), examine)


def _proper(variables: int, examples: Sequence[Example]) -> int:
    return dnf_table(variables, learn_3_term_dnf(variables, examples) or ())


def _improper(variables: int, examples: Sequence[Example]) -> int:
    return cnf_table(variables, learn_3cnf(variables, examples))


def _consistency_plan(
    statement: str, learn: Callable[[int, Sequence[Example]], int], most: int
) -> Plan[Graph]:
    def examine(graph: Graph) -> Findings:
        vertices, edges = graph
        accepted = accepts_as_consistent(partial(learn, vertices), colouring_sample(vertices, edges))
        colourable = any(clashes.isdisjoint(edges) for clashes, _ in _colourings(vertices))
        fault = "accepted, but no 3-term DNF fits its sample" if accepted else "rejected, but is 3-colourable"
        yield 1 if accepted == colourable else f"{_named(*graph)} is {fault}"

    return Plan(statement, f"the sample of every graph on up to {most} vertices", _graphs(most), examine)


def consistency_rp(larger: bool) -> Plan[Graph]:
    statement = "A proper learner of 3-term DNF fits a sample just when the sample is consistent"
    return _consistency_plan(statement, _proper, 6 if larger else 5)


def consistency_rp_as_printed(larger: bool) -> Plan[Graph]:
    statement = (
        "Any learner of 3-term DNF, such as the 3CNF learner, fits a sample just when it is consistent"
    )
    return _consistency_plan(statement, _improper, 5)


def _taking(steps: int) -> Generator[None, None, bool]:
    for _ in range(steps):
        yield
    return True


def clocked_learner(larger: bool) -> Plan[tuple[int, ...]]:
    times, denominator = (1, 2, 3, 8, 30), 12 if larger else 6

    def examine(weights: tuple[int, ...]) -> Findings:
        law = [(steps, w) for steps, w in zip(times, weights, strict=True) if w]
        mean = Fraction(sum(steps * w for steps, w in law), denominator)
        for delta in (Fraction(3, 4), Fraction(1, 2), Fraction(1, 3), Fraction(1, 5)):
            finishes = [clocked(_taking(steps), mean, delta, False) for steps, _ in law]
            stopped = sum(w for (_, w), finished in zip(law, finishes, strict=True) if not finished)
            punctual = finishes == [steps <= mean / delta for steps, _ in law]
            holds = punctual and stopped <= delta * denominator
            yield 1 if holds else f"running times {times} with masses {masses(weights)}, delta = {delta}"

    statement = (
        "A learner of mean time t that is stopped after t/delta steps is cut short with probability <= delta"
    )
    scope = f"every law on {len(times)} running times with masses in 1/{denominator}"
    return Plan(statement, scope, list(compositions(denominator, len(times))), examine)
