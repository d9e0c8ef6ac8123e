"""The reduction from 3-colouring, consistency, and the clocked learner."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement, product

from pacsym.courses.lectures.learners.erm import clocked
from pacsym.models import formulas
from pacsym.models.checks import Findings, finite_check
from pacsym.models.distributions import compositions, masses
from pacsym.models.finite_class import Example
from pacsym.models.formulas import Conjunction, cnf_table, dnf_table, learn_3_term_dnf, satisfiable_terms
from pacsym.models.masks import mask_of

Edge = tuple[int, int]


def is_colouring(colours: Sequence[int], edges: Iterable[Edge]) -> bool:
    return all(colours[i - 1] != colours[j - 1] for i, j in edges)


@cache
def all_true_but(variables: int, *false: int) -> int:
    return (1 << variables) - 1 ^ mask_of(i - 1 for i in false)


def colouring_sample(vertices: int, edges: Iterable[Edge]) -> list[Example]:
    """A sample that some 3-term DNF fits just when the graph is 3-colourable."""
    positives = [(all_true_but(vertices, i), True) for i in range(1, vertices + 1)]
    return positives + [(all_true_but(vertices, *edge), False) for edge in edges]


def dnf_from_colouring(colours: Sequence[int]) -> tuple[Conjunction, ...]:
    return tuple(frozenset(i for i, own in enumerate(colours, 1) if own != colour) for colour in range(3))


def colouring_from_dnf(vertices: int, terms: Sequence[Conjunction]) -> tuple[int, ...]:
    """A vertex takes the colour of the first term that its positive example satisfies, or else the third."""
    points = (all_true_but(vertices, i) for i in range(1, vertices + 1))
    return tuple(next((c for c in (0, 1) if formulas.satisfies_term(point, terms[c])), 2) for point in points)


def _graphs(most: int) -> Iterator[tuple[int, tuple[Edge, ...]]]:
    """Every graph on the vertices 1, ..., n, by increasing n and number of edges."""
    for vertices in range(1, most + 1):
        pairs = list(combinations(range(1, vertices + 1), 2))
        for count in range(len(pairs) + 1):
            yield from ((vertices, edges) for edges in combinations(pairs, count))


def _named(vertices: int, edges: Sequence[Edge]) -> str:
    listed = ", ".join(f"{i}-{j}" for i, j in edges)
    return f"the graph on {vertices} vertices with edges {listed or 'none'}"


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
    """For each term that the positive examples of two vertices satisfy: its table, and all such pairs."""
    tables = [formulas.term_table(vertices, term) for term in satisfiable_terms(vertices)]
    covered = [[i for i in range(1, vertices + 1) if t >> all_true_but(vertices, i) & 1] for t in tables]
    return [(table, frozenset(combinations(c, 2))) for table, c in zip(tables, covered, strict=True) if c[1:]]


@finite_check("every graph on up to {most} vertices", most=(5, 6))
def dnf_reduction(most: int) -> Findings:
    """Each 3-colouring gives a 3-term DNF that fits the graph's sample, and each such DNF a colouring."""
    for vertices, edges in _graphs(most):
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
        yield 1 if forward and backward and agrees else _named(vertices, edges)


@finite_check("every 3-term DNF on up to {most} variables", most=(3, 4))
def dnf_to_cnf(most: int) -> Findings:
    """Distributing a 3-term DNF gives an equivalent 3CNF of at most (2n)^3 clauses."""
    for variables in range(1, most + 1):
        for three in combinations_with_replacement(formulas.all_terms(variables), 3):
            clauses = set(map(frozenset, product(*three)))  # one for each choice of a literal in each term
            holds = cnf_table(variables, clauses) == dnf_table(variables, three)
            short = len(clauses) <= (2 * variables) ** 3 and all(len(clause) <= 3 for clause in clauses)
            yield 1 if holds and short else " or ".join(f"({formulas.written(term)})" for term in three)


def _consistency(learn: Callable[[int, Sequence[Example]], int], most: int) -> Findings:
    """Decide consistency with a learner that returns a truth table."""
    for vertices, edges in _graphs(most):
        sample = colouring_sample(vertices, edges)
        accepted = formulas.fits(learn(vertices, sample), sample)
        colourable = any(clashes.isdisjoint(edges) for clashes, _ in _colourings(vertices))
        fault = "accepted, but no 3-term DNF fits its sample" if accepted else "rejected, but is 3-colourable"
        yield 1 if accepted == colourable else f"{_named(vertices, edges)} is {fault}"


@finite_check("the sample of every graph on up to {most} vertices", most=(5, 6))
def consistency_rp(most: int) -> Findings:
    """A proper learner of 3-term DNF fits a sample just when the sample is consistent."""
    return _consistency(lambda n, sample: dnf_table(n, learn_3_term_dnf(n, sample) or ()), most)


@finite_check("the sample of every graph on up to 5 vertices")
def consistency_rp_as_printed() -> Findings:
    """Any learner of 3-term DNF, such as the 3CNF learner, fits a sample just when it is consistent."""
    return _consistency(lambda n, sample: cnf_table(n, formulas.learn_3cnf(n, sample)), 5)


def _taking(steps: int) -> Generator[None, None, bool]:
    for _ in range(steps):
        yield
    return True


@finite_check("every law on 5 running times with masses in 1/{denominator}", denominator=(6, 12))
def clocked_learner(denominator: int) -> Findings:
    """A learner of mean time t that is stopped after t/delta steps is cut short with probability <= delta."""
    times = (1, 2, 3, 8, 30)
    for weights in compositions(denominator, len(times)):
        law = [(steps, w) for steps, w in zip(times, weights, strict=True) if w]
        mean = Fraction(sum(steps * w for steps, w in law), denominator)
        for delta in (Fraction(3, 4), Fraction(1, 2), Fraction(1, 3), Fraction(1, 5)):
            finishes = [clocked(_taking(steps), mean, delta, False) for steps, _ in law]
            stopped = sum(w for (_, w), finished in zip(law, finishes, strict=True) if not finished)
            punctual = finishes == [steps <= mean / delta for steps, _ in law]
            holds = punctual and stopped <= delta * denominator
            yield 1 if holds else f"running times {times} with masses {masses(weights)}, delta = {delta}"
