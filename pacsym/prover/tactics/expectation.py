"""An inequality on expectations and probabilities holds if its linear form holds at every outcome."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial

from pacsym.kernel import Proof
from pacsym.prover.facts import leaves
from pacsym.prover.facts.normal import normal_fact
from pacsym.prover.goals import Inequality, apply_lemma, prove
from pacsym.prover.state.registry import CONSEQUENCE, INEQUALITY, has_atom, has_binder
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import atoms, nested_atoms, takes_a_mean, tidy, total
from pacsym.prover.tactics.monotonicity import slope_in
from pacsym.terms.logic import eq, le
from pacsym.terms.term import ZERO, Term, app

_MAX_MEANS = 8
_WORK = 30


@INEQUALITY.register(cost=30, levels=1, when=has_binder)
def by_pointwise(scope: Scope, goal: Inequality, depth: int) -> Proof:
    means = [atom for atom in nested_atoms(goal.term) if atom.op in ("E", "Pr")]
    if not means or goal.term.is_random or len(means) > _MAX_MEANS:
        raise Stuck
    weights, rest = tangent(scope, goal.term, means)
    facts = [prove(scope, goal.about(rest), depth)] if goal.strict else []
    facts += mean_of_terms(scope, weights, ZERO if goal.strict else rest, partial(prove, depth=depth))
    return leaves.conclude(scope, goal.formula, *facts, work=_WORK)


def tangent(scope: Scope, term: Term, chosen: Iterable[Term]) -> tuple[dict[Term, Term], Term]:
    """The term's slope in each chosen atom, at the atom's own value, and what that linear form leaves."""
    weights = {atom: tidy(slope_in(scope, term, atom)) for atom in chosen}
    return weights, tidy(term - total(weight * atom for atom, weight in weights.items()))


def variable_of(mean: Term) -> Term:
    """The random variable whose expectation this is. That of a sum of means is the sum."""
    if mean.op == "sum":
        inner = [atom for atom in atoms(mean.args[1]) if takes_a_mean(atom)]
        if len(inner) != 1 or inner[0].op != "E" or takes_a_mean(factor := tidy(mean.args[1] / inner[0])):
            raise Stuck
        return mean.with_args((mean.args[0], tidy(factor * inner[0].args[0]), *mean.args[2:]))
    return mean.args[0] if mean.op == "E" else app("indicator", mean.args[0])


def mean_of_terms(
    scope: Scope, weights: dict[Term, Term], constant: Term, pointwise: Callable[[Scope, Term], Proof]
) -> list[Proof]:
    """Facts by which the weighted means and the constant add up to at least 0, if they do at each outcome."""
    steady, bodies, sums = scope.steady, [variable_of(mean) for mean in weights], [constant]
    for weight, body in zip(weights.values(), bodies, strict=True):
        sums.append(weight * body + sums[-1])
    everywhere = inferences.every_outcome(pointwise(steady, le(0, sums[-1])))
    has_mean = steady.search.lemma("mean_of_constant", c=constant)
    facts = [apply_lemma(steady, "expectation_constant", 0, has_mean, c=constant)]
    for atom, body, before in zip(weights, bodies, sums, strict=False):
        values = {"c": weights[atom], "X": body, "Y": before}
        has_more = apply_lemma(steady, "mean_of_combination", 0, has_mean, **values)
        linear = apply_lemma(steady, "expectation_linear", 0, has_mean, has_more, **values)
        wanted = eq(linear.conclusion.args[0], weights[atom] * atom + app("E", before))
        meaning = [apply_lemma(steady, "pr_def", 0, A=atom.args[0])] if atom.op == "Pr" else []
        meaning += [prove(steady, eq(atom, app("E", body)), 0)] if atom.op == "sum" else []
        facts.append(inferences.transport(linear, wanted, meaning))
        has_mean = has_more
    return [*facts, apply_lemma(steady, "mean_nonneg", 0, has_mean, everywhere, X=sums[-1])]


@CONSEQUENCE.register("=", "<=", cost=10, when=has_atom("sum"))
def mean_of_fact(scope: Scope, fact: Proof) -> Proof:
    """Random counts that add up to a constant have means that do so too, if the claim is about means."""
    left, right = fact.conclusion.args
    is_assumption = not (scope.parent and scope.parent.parent)
    is_about_means = any(map(takes_a_mean, scope.search.written))
    if left.is_random == right.is_random or not is_assumption or not is_about_means:
        raise Stuck
    name = "expectation_congr" if fact.conclusion.op == "=" else "expectation_le"
    return normal_fact(scope, apply_lemma(scope, name, 0, inferences.every_outcome(fact), X=left, Y=right))
