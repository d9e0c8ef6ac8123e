"""Adds instances of lemmas to a scope, once their conditions are proved."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from pacsym.kernel import Proof
from pacsym.prover.facts import leaves
from pacsym.prover.facts.instances import is_distinctive, lemma_instances
from pacsym.prover.facts.normal import normal_fact, settled, simplified
from pacsym.prover.goals import prove
from pacsym.prover.state.registry import DEEP, EQUATION, FORMULA
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import MAX_USER_LEMMAS, Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import nested_atoms, tidy
from pacsym.terms.logic import all_of, conjuncts, le
from pacsym.terms.term import Term, subterms


def _likely(scope: Scope, key: str, goal: Term) -> list[Proof]:
    """Jensen's inequality matches any mean. It is worth trying only if its larger mean is in sight."""
    found = scope.cached(("instances", key, goal), partial(lemma_instances, scope, key, goal))
    if not found or key not in dict(scope.search.tagged("jensen", "E")):
        return found
    written = [goal, *scope.search.written, *[fact.conclusion for fact in scope.facts]]
    in_sight = {tidy(part.args[0]) for part in subterms(*written) if part.op in ("E", "has_mean")}
    larger = {fact: conjuncts(fact.conclusion.args[1])[-1].args[1].args[0] for fact in found}
    return [fact for fact, body in larger.items() if in_sight & {tidy(body), simplified(scope, body)}]


def _matching(scope: Scope, goal: Term, depth: int) -> list[Proof]:
    """What the user's lemmas and the automatic ones conclude about the parts of the goal."""
    operators = dict.fromkeys(part.op for part in subterms(goal, under_binders=False))
    keys = [key for op in operators for tag in ("jensen", "auto") for key, _ in scope.search.tagged(tag, op)]
    keys += scope.search.user_lemmas[-MAX_USER_LEMMAS:]
    found = []
    for instance in (instance for key in dict.fromkeys(keys) for instance in _likely(scope, key, goal)):
        with suppress(Stuck):
            found.append(inferences.detach(instance, partial(prove, scope, depth=depth)))
    return found


def with_matching_lemmas(scope: Scope, goal: Term, depth: int) -> Scope:
    return scope.knowing(_matching(scope, goal, min(depth, 2)))


@FORMULA.register(cost=10, levels=1)
def by_library(scope: Scope, formula: Term, depth: int) -> Proof:
    """Lemmas on the atoms of the goal, the user's own included."""
    present = [atom for atom in nested_atoms(formula) if is_distinctive(atom)]
    if "library" in scope.used or not present:
        raise Stuck
    facts = all_of(fact.conclusion for fact in leaves.related_facts(scope, formula))
    present += [atom for atom in nested_atoms(facts) if atom.op in ("Pr", "E")]
    found = _matching(scope, all_of([formula, *[le(0, atom) for atom in present]]), min(depth, 1))
    if not found:
        raise Stuck
    return prove(scope.knowing(found, mark="library"), formula, depth)


@EQUATION.register("=", cost=50, depths=DEEP)
def by_identity(scope: Scope, formula: Term, _: int) -> Proof:
    """Rules such as Pascal's may settle an equation with no split into cases."""
    rules = [rule for atom in nested_atoms(formula) for rule in scope.search.tagged_at("identity", atom)]
    if not rules:
        raise Stuck
    found = []
    for rule in rules:
        with suppress(Stuck):
            found.append(normal_fact(scope, settled(scope, rule)))
    return leaves.conclude(scope, formula, *found)
