"""An inequality that is linear in expectations and probabilities holds if it holds at every outcome."""

from __future__ import annotations

from pacsym.kernel import Proof
from pacsym.search import inferences, leaves
from pacsym.search.algebra import atoms, combination
from pacsym.search.goals import Inequality, apply_lemma, prove
from pacsym.search.scope import Scope
from pacsym.search.session import Stuck
from pacsym.terms.logic import eq, le
from pacsym.terms.term import ZERO, app


def by_pointwise(scope: Scope, goal: Inequality, depth: int) -> Proof:
    means = [atom for atom in atoms(goal.term) if atom.op in ("E", "Pr")]
    found = combination(goal.term, means) if means and not goal.term.is_random else None
    if found is None:
        raise Stuck
    weights, rest = found
    steady = scope.steady
    merged = ZERO if goal.strict else rest
    bodies = [atom.args[0] if atom.op == "E" else app("indicator", atom.args[0]) for atom in means]
    sums = [merged]
    for atom, body in zip(means, bodies, strict=True):
        sums.append(weights[atom] * body + sums[-1])
    facts = [prove(scope, goal.about(rest), depth)] if goal.strict else []
    everywhere = inferences.every_outcome(prove(steady, le(0, sums[-1]), depth))
    has_mean = steady.session.lemma("mean_of_constant", c=merged)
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
    return leaves.conclude(scope, goal.formula, *facts, work=0)
