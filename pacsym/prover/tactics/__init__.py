"""Ways to turn a goal into easier ones, one a file. Each returns a proof or raises Stuck."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from pacsym.kernel import Proof
from pacsym.prover.facts import leaves
from pacsym.prover.goals import Inequality, Prover, first
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic.algebra import atoms
from pacsym.prover.tactics import (
    bisection,
    bounding,
    cases,
    events,
    expectation,
    induction,
    integrals,
    lemmas,
    limits,
    logarithms,
    logic,
    means,
    monotonicity,
    reindexing,
    series,
    substitution,
    sums,
)
from pacsym.terms.term import BINDERS, OUTCOME_BINDERS, Term

PREDICATES: dict[str, Prover] = {
    "=": logic.prove_whole,
    "has_mean": means.prove_has_mean,
    "independent": means.prove_independent,
    "derivative": monotonicity.prove_derivative,
    "integrable": integrals.prove_integrable,
    "tail_integrable": integrals.prove_tail_integrable,
    "tail_summable": series.prove_summable,
    "converges": limits.prove_converges,
    "tends": limits.prove_tends,
}
# These are tried at every depth, and do not use any of it up.
_FREE: tuple[Prover, ...] = (logic.by_witness_of_fact, logic.by_connective, cases.by_piece)
_FOR_FORMULAS: tuple[Prover, ...] = (
    lemmas.by_library,
    logic.by_instances,
    sums.by_closed_form,
    sums.by_aligning,
    events.by_inclusion,
    cases.by_disjunction,
    cases.by_small_range,
    induction.by_induction,
)
_FOR_EQUATIONS: tuple[Prover, ...] = (
    sums.by_value_of_sum,
    sums.by_product_as_exp,
    reindexing.by_reindexing,
    integrals.by_equal_integrands,
    lemmas.by_identity,
)
_Strategy = Callable[[Scope, Inequality, int], Proof]
_FOR_BINDERS: tuple[_Strategy, ...] = (
    expectation.by_pointwise,
    lambda scope, goal, depth: sums.by_aligning(scope, goal.formula, depth + 1),
    sums.by_terms,
    sums.by_factors,
    series.by_series,
    integrals.by_integrands,
)
_FOR_INEQUALITIES: tuple[_Strategy, ...] = (
    logarithms.by_logarithms,
    logarithms.by_exponentials,
    monotonicity.by_monotonicity,
    bounding.by_bounding,
    monotonicity.by_concavity,
    logarithms.by_squaring,
    bisection.by_cutting,
    substitution.by_substitution,
    cases.by_sign_of_factor,
)


def prove_formula(scope: Scope, formula: Term, depth: int) -> Proof:
    attempts = [partial(strategy, scope, formula, depth) for strategy in _FREE]
    if depth and formula.op == "=":  # before it is split into two inequalities
        attempts[:0] = [partial(method, scope, formula, depth) for method in _FOR_EQUATIONS]
    if depth:
        attempts += [partial(strategy, scope, formula, depth - 1) for strategy in _FOR_FORMULAS]
    return first(attempts)


def _by_leaves(scope: Scope, formula: Term, depth: int, linear_only: bool) -> Proof:
    proof = leaves.thoroughly(scope, formula, depth, linear_only)
    if proof is None:
        raise Stuck
    return proof


def prove_inequality(scope: Scope, goal: Inequality, depth: int) -> Proof:
    formula = goal.formula
    attempts = [partial(_by_leaves, scope, formula, 0, True)]
    structured = any(atom.op in BINDERS or atom.op in OUTCOME_BINDERS for atom in atoms(goal.term))
    if any(atom.op == "series" for atom in atoms(goal.term)):
        attempts.append(partial(cases.by_piece, scope, formula, depth))
    if structured and depth:
        attempts += [partial(strategy, scope, goal, depth - 1) for strategy in _FOR_BINDERS]
    if depth and any(atom.op in ("factorial", "iterate", "call") for atom in atoms(goal.term)):
        attempts.append(partial(induction.by_induction, scope, formula, depth - 1))
    if not structured:
        attempts.append(partial(logarithms.by_logarithms_of_products, scope, goal, depth))
    attempts.append(partial(_by_leaves, scope, formula, min(depth, 1), False))
    attempts += [partial(strategy, scope, formula, depth) for strategy in _FREE]
    attempts.append(partial(bisection.by_bisection, scope, goal))

    def deeper() -> Proof:
        # Where an equivalent form has had the full depth, the other strategies get less.
        left = (
            depth
            - (not structured and logarithms.is_between_products(scope, goal))
            - cases.has_pieces(scope, formula)
        )
        if left < 1:
            raise Stuck
        more = [partial(strategy, scope, goal, left - 1) for strategy in _FOR_INEQUALITIES]
        general = [partial(strategy, scope, formula, left - 1) for strategy in _FOR_FORMULAS]
        return first(
            [
                *(general + more if structured else more + general),
                partial(_by_leaves, scope, formula, left, False),
            ]
        )

    return first([*attempts, deeper] if depth else attempts)
