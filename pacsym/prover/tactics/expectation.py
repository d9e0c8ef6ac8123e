"""An inequality on expectations and probabilities holds if its linear form holds at every outcome."""

from __future__ import annotations

from pacsym.kernel import Proof
from pacsym.prover.facts import leaves
from pacsym.prover.goals import Inequality, apply_lemma, prove
from pacsym.prover.state.registry import INEQUALITY, has_binder
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import nested_atoms, replace, tidy, total
from pacsym.prover.tactics.monotonicity import slope_of
from pacsym.terms.logic import eq, le
from pacsym.terms.substitution import substitute
from pacsym.terms.term import ZERO, app, var

_MAX_MEANS = 8


@INEQUALITY.register(cost=30, levels=1, when=has_binder)
def by_pointwise(scope: Scope, goal: Inequality, depth: int) -> Proof:
    means = [atom for atom in nested_atoms(goal.term) if atom.op in ("E", "Pr")]
    if not means or goal.term.is_random or len(means) > _MAX_MEANS:
        raise Stuck
    # Where the goal is not linear in a mean, this takes its tangent there, as Jensen's inequality does.
    moving = scope.unused(var("%x"))
    slopes = {atom: slope_of(replace(goal.term, atom, moving), moving) for atom in means}
    weights = {atom: tidy(substitute(slope, {moving: atom})) for atom, slope in slopes.items()}
    rest = tidy(goal.term - total(weight * atom for atom, weight in weights.items()))
    steady = scope.steady
    merged = ZERO if goal.strict else rest
    bodies = [atom.args[0] if atom.op == "E" else app("indicator", atom.args[0]) for atom in means]
    sums = [merged]
    for atom, body in zip(means, bodies, strict=True):
        sums.append(weights[atom] * body + sums[-1])
    facts = [prove(scope, goal.about(rest), depth)] if goal.strict else []
    everywhere = inferences.every_outcome(prove(steady, le(0, sums[-1]), depth))
    has_mean = steady.search.lemma("mean_of_constant", c=merged)
    facts.append(apply_lemma(steady, "expectation_constant", 0, has_mean, c=merged))
    for atom, body, before in zip(means, bodies, sums, strict=False):
        values = {"c": weights[atom], "X": body, "Y": before}
        has_more = apply_lemma(steady, "mean_of_combination", 0, has_mean, **values)
        linear = apply_lemma(steady, "expectation_linear", 0, has_mean, has_more, **values)
        wanted = eq(linear.conclusion.args[0], weights[atom] * atom + app("E", before))
        meaning = [apply_lemma(steady, "pr_def", 0, A=atom.args[0])] if atom.op == "Pr" else []
        facts.append(inferences.transport(linear, wanted, meaning))
        has_mean = has_more
    facts.append(apply_lemma(steady, "mean_nonneg", 0, has_mean, everywhere, X=sums[-1]))
    return leaves.conclude(scope, goal.formula, *facts)
