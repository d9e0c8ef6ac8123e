"""The learners of conjunctions and of 3CNF, and their analysis."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cache
from typing import NamedTuple, TypeVar

from flint import fmpq

from pacsym.models import formulas
from pacsym.models.checks import Findings, finite_check
from pacsym.models.distributions import Weights, compositions, seen_set_weights, weight
from pacsym.models.finite_class import Example, labelled
from pacsym.models.formulas import Conjunction, clause_table, literals, term_table, three_clauses, written
from pacsym.models.masks import bits, bits_of_each, mask_of, members

Part = TypeVar("Part")
# From the tables of the target and of a literal or clause, the event whose probability is p.
Event = Callable[[int, int], int]
# A number of variables, and the weights of their assignments.
Setting = tuple[int, tuple[int, ...]]

_EPSILONS = (fmpq(1, 10), fmpq(9, 10))
_SIZE = "every target on up to 2 variables, masses with denominators up to {most}"
_SAMPLED_SIZE = _SIZE + ", m up to 5"


def _deleting(target: int, part: int) -> int:
    return target & ~part


def _falsifying(target: int, part: int) -> int:
    return ~part


def _satisfying(target: int, part: int) -> int:
    return part


def _settings(most: int) -> list[Setting]:
    return [(n, law) for n in (1, 2) for total in range(1, most + 1) for law in compositions(total, 1 << n)]


def _points(seen: int, variables: int) -> str:
    return bits_of_each(members(seen), variables)


def _law(variables: int, weights: tuple[int, ...]) -> str:
    return ", ".join(
        f"D({bits(point, variables)}) = {Fraction(w, sum(weights))}" for point, w in enumerate(weights) if w
    )


@finite_check("every target and set of examples, on up to {most} variables", most=(3, 4))
def conj_invariant(most: int) -> Findings:
    """The learnt conjunction holds the target's literals, implies it, and fits the examples."""
    for variables, target in ((n, target) for n in range(1, most + 1) for target in formulas.all_terms(n)):
        table = term_table(variables, target)
        for seen in range(1 << (1 << variables)):
            learnt = formulas.learn_conjunction(variables, labelled(seen, table))
            wrong = term_table(variables, learnt) ^ table
            holds = target <= learnt and not wrong & (seen | ~table)
            yield 1 if holds else f"psi = {written(target)}, examples {_points(seen, variables)}"


def _errors(event: Event, most: int) -> Findings:
    for n, weights in _settings(most):
        # Probabilities are out of the sum of the weights, and so are whole.
        whole = sum(weights)
        limits = [(epsilon, int((epsilon * whole).floor())) for epsilon in _EPSILONS]
        for target in formulas.all_terms(n):
            table = term_table(n, target)
            p = {i: weight(weights, event(table, term_table(n, frozenset([i])))) for i in literals(n)}
            for extra, kept in _extensions(n, target):
                relevance = 2 * n * max(map(p.__getitem__, extra), default=0)
                for epsilon, limit in limits:
                    if relevance > limit:
                        continue
                    error, total = weight(weights, term_table(n, kept) ^ table), sum(map(p.__getitem__, kept))
                    if error <= total <= limit:
                        yield 1
                    else:
                        yield (
                            f"n = {n}, psi = {written(target)}, E = {written(kept)}, {_law(n, weights)}, "
                            f"eps = {epsilon}: the error is {Fraction(error, whole)} "
                            f"and the sum is {Fraction(total, whole)}"
                        )


@cache
def _extensions(variables: int, target: Conjunction) -> list[tuple[list[int], Conjunction]]:
    """Each choice of further literals, with the conjunction that it makes."""
    others = sorted(literals(variables) - target)
    extras = [[others[k] for k in members(chosen)] for chosen in range(1 << len(others))]
    return [(extra, target.union(extra)) for extra in extras]


@finite_check(_SIZE, most=(5, 10))
def conj_error(most: int) -> Findings:
    """With p(l) = Pr(psi and not l) and no relevant literal in E: error <= sum of p over E <= eps."""
    return _errors(_deleting, most)


@finite_check(_SIZE, most=(5, 10))
def conj_error_as_printed(most: int) -> Findings:
    """With p(l) = Pr(not l) and no relevant literal in E: error <= sum of p over E <= eps."""
    return _errors(_falsifying, most)


class _Candidate(NamedTuple):
    """A literal or clause outside a target."""

    target: int
    name: str
    event: int
    stays: int  # the mask of the sets of examples after which the learner still has it


def _candidates(
    n: int,
    target: int,
    outside: Iterable[tuple[Part, int, str]],
    learn: Callable[[int, list[Example]], frozenset[Part]],
    event: Event,
) -> Iterator[_Candidate]:
    """Each part outside the target comes with its table and its name."""
    learnt = [learn(n, labelled(seen, target)) for seen in range(1 << (1 << n))]
    for part, table, name in outside:
        stays = mask_of(seen for seen, kept in enumerate(learnt) if part in kept)
        yield _Candidate(target, name, event(target, table), stays)


def _survival(candidates_for: Callable[[int], Iterable[_Candidate]], power: int, most: int) -> Findings:
    """There are at most (2n)^power literals or clauses."""
    candidates = {n: list(candidates_for(n)) for n in (1, 2)}
    for n, weights in _settings(most):
        laws = {size: seen_set_weights(weights, size) for size in (1, 2, 5)}
        # Many candidates have the same event, and stay after the same examples.
        kinds = {(event, stays) for _, _, event, stays in candidates[n]}
        outcomes = {kind: _staying(weights, laws, (2 * n) ** power, *kind) for kind in kinds}
        for target, name, event, stays in candidates[n]:
            holding, failing = outcomes[event, stays]
            yield holding
            if failing:
                epsilon, size, chance, bound = failing
                yield (
                    f"n = {n}, psi true on {_points(target, n)}, {_law(n, weights)}, eps = {epsilon}, "
                    f"m = {size}: '{name}' is relevant and stays with probability {chance} > {bound}"
                )


def _staying(
    weights: Weights, laws: dict[int, list[int]], parts: int, event: int, stays: int
) -> tuple[int, tuple[object, ...]]:
    """How many pairs (eps, m) hold before the first that fails; and its eps, m, probability and bound."""
    holding, whole = 0, sum(weights)
    relevance = fmpq(weight(weights, event) * parts, whole)
    for epsilon in _EPSILONS:
        for size, law in laws.items() if relevance > epsilon else ():
            chance, bound = fmpq(weight(law, stays), whole**size), (1 - epsilon / parts) ** size
            if chance > bound:
                return holding, (epsilon, size, chance, bound)
            holding += 1
    return holding, ()


def _literal_survival(event: Event, most: int) -> Findings:
    def candidates(n: int) -> Iterator[_Candidate]:
        for target in formulas.all_terms(n):
            others = [(i, term_table(n, frozenset([i])), written([i])) for i in sorted(literals(n) - target)]
            yield from _candidates(n, term_table(n, target), others, formulas.learn_conjunction, event)

    return _survival(candidates, 1, most)


@finite_check(_SAMPLED_SIZE, most=(5, 10))
def conj_survival(most: int) -> Findings:
    """A literal with Pr(psi and not l) > eps/2n stays with probability at most (1 - eps/2n)^m."""
    return _literal_survival(_deleting, most)


@finite_check(_SAMPLED_SIZE, most=(5, 10))
def conj_survival_as_printed(most: int) -> Findings:
    """A literal outside psi with Pr(not l) > eps/2n stays with probability at most (1 - eps/2n)^m."""
    return _literal_survival(_falsifying, most)


def _implied_clauses(variables: int, target: int) -> set[frozenset[int]]:
    return {clause for clause in three_clauses(variables) if not target & ~clause_table(variables, clause)}


def _clause_survival(event: Event, most: int) -> Findings:
    def candidates(n: int) -> Iterator[_Candidate]:
        for target in range(1 << (1 << n)):
            outside = sorted(three_clauses(n) - _implied_clauses(n, target), key=sorted)
            others = [(clause, clause_table(n, clause), written(clause, "or")) for clause in outside]
            yield from _candidates(n, target, others, formulas.learn_3cnf, event)

    return _survival(candidates, 3, most)


@finite_check(_SAMPLED_SIZE, most=(5, 10))
def three_cnf_survival(most: int) -> Findings:
    """A clause with Pr(psi and not c) > eps/(2n)^3 stays with probability at most (1 - eps/(2n)^3)^m."""
    return _clause_survival(_deleting, most)


@finite_check(_SAMPLED_SIZE, most=(5, 10))
def three_cnf_survival_as_printed(most: int) -> Findings:
    """A clause outside psi with Pr(c) > eps/(2n)^3 stays with probability at most (1 - eps/(2n)^3)^m."""
    return _clause_survival(_satisfying, most)


@finite_check(
    "every target and set of {examples}, on up to 3 variables", examples=("positive examples", "examples")
)
def three_cnf(examples: str) -> Findings:
    """The learnt 3CNF has at most (2n)^3 clauses, holds the target's, and fits the examples."""
    cnf_table = cache(formulas.cnf_table)  # the learner returns few different formulas
    # On 3 variables or fewer, every function is a 3CNF.
    for n, target in ((k, table) for k in (1, 2, 3) for table in range(1 << (1 << k))):
        implied = _implied_clauses(n, target)
        everything = (1 << (1 << n)) - 1
        for seen in range(everything + 1):
            if examples == "positive examples" and seen | target != everything:
                continue
            learnt = formulas.learn_3cnf(n, labelled(seen, target))
            wrong = cnf_table(n, learnt) ^ target
            holds = implied <= learnt and len(learnt) <= (2 * n) ** 3 and not wrong & (seen | ~target)
            yield 1 if holds else f"psi true on {_points(target, n)}, examples {_points(seen, n)}"
