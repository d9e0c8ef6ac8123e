"""Relations between numbers that speak of vectors: linear arithmetic first, then squares, then the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from pacsym.kernel import Proof
from pacsym.prover.conditional_facts import says_means_exist
from pacsym.prover.objects.core.context import FAILURES, OBJECTS, Context
from pacsym.prover.objects.core.lookup import meanings
from pacsym.prover.objects.core.rewriting import backward, result
from pacsym.prover.objects.tactics.logic import by_cases
from pacsym.prover.objects.tactics.suprema import pieces
from pacsym.prover.state.registry import DEEP
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import atoms, gap, nested_atoms, relations
from pacsym.prover.vectors.core.problem import Problem
from pacsym.prover.vectors.core.relevance import bearing
from pacsym.prover.vectors.facts.norms import between_squares, has_roots
from pacsym.prover.vectors.gram.certificate import MayVanish, by_multipliers
from pacsym.prover.vectors.gram.system import parameters_of
from pacsym.prover.vectors.tactics.spectrum import by_spectrum
from pacsym.terms.logic import eq, le
from pacsym.terms.shapes import has_matrices
from pacsym.terms.term import FALSE, RELATIONS, Term

_NONLINEAR_WORK = {1: 25, 2: 80, 3: 250, 4: 500}  # by depth
_MAX_CASES = 3
_WORK_FOR_A_WAY = 600


def problem_of(context: Context, goal: Term) -> Problem:
    def start() -> Problem:
        problem = Problem(context, [goal])
        problem.gather(0)
        return problem

    return context.cached(("problem", goal), start)


def _is_tied_to_vectors(context: Context, goal: Term) -> bool:
    """As a goal on R is, where `norm(x) <= R` is known."""
    facts = (fact.conclusion for fact in context.facts.all if not says_means_exist(fact.conclusion))
    return any(
        has_matrices(fact) and (not goal.free or not goal.free.isdisjoint(fact.free)) for fact in facts
    )


def in_normal_form(problem: Problem, goal: Term, prove: Callable[[Term], Proof]) -> Proof:
    equation = problem.normaliser.equation(problem.context, goal)
    return backward(equation, prove(result(equation))) if equation else prove(goal)


def _pieces(problem: Problem, formulas: Sequence[Term]) -> Iterator[Proof]:
    """The linear bounds on each abs, min and max."""
    for atom in dict.fromkeys(atom for formula in formulas for atom in nested_atoms(formula)):
        if atom.op not in ("abs", "min", "max"):
            continue
        for end in (atom.args[0], -atom.args[0]) if atom.op == "abs" else atom.args:
            with suppress(*FAILURES):
                bound = le(atom, end) if atom.op == "min" else le(end, atom)
                yield problem.normaliser.restate(problem.context, bound, *meanings(problem.search, atom))


def _by_squares(
    problem: Problem, goal: Term, facts: Sequence[Proof], is_wide: bool, cases: int = _MAX_CASES
) -> Proof:
    if goal.op == "=":
        halves = [
            _by_squares(problem, le(*sides), facts, is_wide, cases) for sides in (goal.args, goal.args[::-1])
        ]
        return problem.conclude(goal, halves)
    if goal.op not in ("<", "<="):
        raise Stuck
    formulas = [goal, *[fact.conclusion for fact in facts]]
    try:
        return by_multipliers(problem, goal, [*facts, *_pieces(problem, formulas)], is_wide)
    except MayVanish as error:
        condition = eq(error.divisor, 0)
        splits = [mark for mark in problem.context.used if isinstance(mark, tuple) and mark[0] == "vanishes"]
        if (is_wide and problem.level < 3) or len(splits) > 1 or ("vanishes", condition) in splits:
            raise
        outer = problem.context.knowing([], ("vanishes", condition))
        return by_cases(outer, goal, condition, lambda case: case.knowing(facts).gradually(goal, 2))
    except FAILURES:
        decided = {side for formula in formulas if formula.op == "=" for side in formula.args}
        split = [
            a
            for a in nested_atoms(goal)
            if a.op in ("abs", "min", "max") and has_matrices(a) and a not in decided
        ]
        if not split or len(split) > cases:
            raise
    atom, proofs = split[-1], []
    for case, value in pieces(atom):
        assumed = inferences.assume(case)
        same = problem.conclude(eq(atom, value), [assumed])
        proofs.append(
            inferences.discharge(
                case, _by_squares(problem, goal, [*facts, assumed, same], is_wide, cases - 1)
            )
        )
    return problem.conclude(goal, proofs)


def _count_of_roots(side: Term) -> int:
    return sum(map(has_roots, atoms(side)))


def _squared(problem: Problem, goal: Term, depth: int) -> Proof:
    """From the same relation between the squares of the sides."""
    if (
        goal.op not in ("<", "<=", "=")
        or not any(map(has_roots, goal.args))
        or not problem.is_new("squared", goal, depth, problem.level)
    ):
        raise Stuck
    if any(atom.op in ("min", "max") for atom in nested_atoms(goal)):
        raise Stuck
    a, b = goal.args
    signs = [problem.conclude(le(0, side), problem.numeric_facts, 6) for side in goal.args[goal.op != "=" :]]
    squares = between_squares(problem, goal)
    if sum(map(_count_of_roots, result(squares).args)) >= sum(map(_count_of_roots, goal.args)):
        raise Stuck
    problem.goals.append(result(squares))
    proof = backward(
        squares, in_normal_form(problem, result(squares), lambda new: _closed(problem, new, depth, False))
    )
    name = {"<": "lt_of_square", "<=": "le_of_square", "=": "eq_of_square"}[goal.op]
    return problem.law(name, *signs, proof, a=a, b=b)


def _by_products(problem: Problem, goal: Term, facts: Sequence[Proof], depth: int) -> Proof:
    """The solver for nonlinear arithmetic is quick only with few unknowns, so first with no new one."""
    written = {
        a for f in (goal, *map(problem.term, filter(has_matrices, problem.written))) for a in nested_atoms(f)
    }
    near = [f for f in facts if all(a in written or not has_matrices(a) for a in nested_atoms(f.conclusion))]
    for chosen in dict.fromkeys(tuple(bearing([goal], each)) for each in (near, facts)):
        with suppress(*FAILURES):
            return problem.conclude(goal, chosen, _NONLINEAR_WORK[depth])
    raise Stuck


def _has_products(goal: Term) -> bool:
    return goal.op in RELATIONS and parameters_of([gap(goal)], True) != parameters_of([gap(goal)], False)


def _ways(problem: Problem, goal: Term, depth: int, may_square: bool) -> Iterator[Callable[[], Proof]]:
    """The cheapest first."""
    facts, is_late = problem.numeric_facts, problem.level > 1
    yield partial(problem.conclude, goal, facts)
    if not depth:
        return
    is_new = problem.is_new("closed", goal, *[fact.conclusion for fact in facts])
    if problem.level == 1:
        yield partial(by_spectrum, problem, goal)
    if is_late:
        yield partial(_by_products, problem, goal, facts, depth)
    if is_new:
        yield partial(_by_squares, problem, goal, facts, False)
    if may_square:
        yield partial(_squared, problem, goal, depth)
    if is_new and (is_late or _has_products(goal)):
        yield partial(_by_squares, problem, goal, facts, True)


def _closed(problem: Problem, goal: Term, depth: int, may_square: bool = True) -> Proof:
    """From the facts that have been gathered."""
    for way in _ways(problem, goal, depth, may_square):
        with suppress(*FAILURES), problem.search.at_most(_WORK_FOR_A_WAY * max(depth, 1)):
            return way()
    raise Stuck


@OBJECTS.register(cost=9, when=lambda goal: has_matrices(goal) and any(relations(goal)))
def by_inner_products(context: Context, goal: Term, depth: int) -> Proof:
    problem = problem_of(context, goal)
    for level in ((0,), (0, 1, 2), (3,))[min(depth, 2)]:
        problem.gather(level)
        with suppress(*FAILURES):
            return in_normal_form(
                problem, goal, lambda normal: _closed(problem, normal, depth if problem.level else 0)
            )
    raise Stuck


@OBJECTS.register(cost=71, depths=DEEP, when=lambda goal: not has_matrices(goal))
def by_facts_on_vectors(context: Context, goal: Term, depth: int) -> Proof:
    if not (goal is FALSE or any(relations(goal))) or not _is_tied_to_vectors(context, goal):
        raise Stuck
    return by_inner_products(context, goal, depth)


@OBJECTS.register(cost=41, depths=DEEP, when=has_matrices)
def by_each_alternative(context: Context, goal: Term, depth: int) -> Proof:
    """A label that is 1 or -1 is best known."""
    for fact in context.facts.all:
        formula = fact.conclusion
        is_listed = formula.op == "or" and all(part.op == "=" for part in formula.args)
        if is_listed and ("either", formula) not in context.used and (depth > 1 or goal.free & formula.free):
            cases = map(context.knowing([], ("either", formula)).assuming, formula.args)
            return inferences.linear(
                goal, fact, *[case.closed(case.gradually(goal, depth)) for case in cases]
            )
    raise Stuck
