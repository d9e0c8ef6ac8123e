"""Shows that assumptions on probabilities and moments cannot all hold."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from itertools import combinations

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.prover.facts import instances, leaves, signs
from pacsym.prover.facts.normal import conclusion_of
from pacsym.prover.goals import apply_lemma
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import atoms, nested_atoms, tidy
from pacsym.prover.tactics.lemmas import with_matching_lemmas
from pacsym.prover.tactics.tails import tail_bounds
from pacsym.terms.logic import all_of, le, range_of
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import FALSE, Term

_MAX_PREMISES = 150
_MAX_MEANS = 6
_WORK = 40


def first_members(scope: Scope) -> list[Proof]:
    """What the facts on families say of their first members."""
    found = []
    for fact in instances.quantified_facts(scope):
        if fact.conclusion.op == "forall" and (limits := range_of(fact.conclusion)):
            with suppress(Stuck):
                instance = instances.instance_of_fact(fact, [limits[0]])
                found.append(conclusion_of(instance, signs.settle(scope, instance.conclusion.args[0])))
    return found


def by_moments(scope: Scope) -> Proof:
    """The facts, with the inequalities that hold between the probabilities and means in them."""
    facts = all_of(fact.conclusion for fact in scope.facts)
    present = [atom for atom in nested_atoms(facts) if atom.op in ("E", "Pr")]
    bodies = [atom.args[0] for atom in present if atom.op == "E"][:_MAX_MEANS]
    roots = [
        x for x in dict.fromkeys([*atoms(all_of(le(0, x) for x in bodies)), *bodies]) if tidy(x**2) in bodies
    ]
    wanted = [("sq_mean_le", {"X": x}) for x in roots]
    wanted += [("mean_mul_sq_le", {"X": x, "Y": y}) for x, y in combinations(roots, 2)]
    found = []
    for name, values in wanted:
        with suppress(Stuck, TooLarge):
            found.append(apply_lemma(scope, name, 0, **values))
    found += tail_bounds(scope, all_of(le(0, atom) for atom in present))
    others = [atom for atom in present if atom.op == "Pr" or atom.args[0].op == "exp"]
    scope = with_matching_lemmas(scope.knowing(found), all_of(le(0, atom) for atom in others), 0)
    return leaves.conclude(scope, FALSE, *leaves.premises_for(scope, facts, scope.facts, 1), work=_WORK)


def within(scope: Scope, proof: Proof, hypotheses: Collection[Term]) -> Proof:
    """A proof that lives off a contradiction has drawn, from the hypotheses alone, conclusions that clash."""
    allowed = frozenset(map(alpha_normal, hypotheses))
    rests_on = inferences.hypotheses_of_each(proof)
    drawn = {step.conclusion: step for step, needs in rests_on.items() if needs <= allowed}
    premises = [*drawn.values()][-_MAX_PREMISES:] + [inferences.assume(formula) for formula in hypotheses]
    return leaves.conclude(scope, FALSE, *premises, work=_WORK // 2)
