"""Adds instances of lemmas to a scope, once their conditions are proved."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress

from pacsym.kernel import Proof
from pacsym.prover.facts import leaves
from pacsym.prover.facts.instances import DISTINCTIVE, condition_of, lemma_instances
from pacsym.prover.facts.normal import normal_fact, simplified, use
from pacsym.prover.goals import prove
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import nested_atoms, tidy
from pacsym.terms.claim import LIBRARY_PREFIX, UseLemma
from pacsym.terms.logic import all_of, conjuncts, le
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import TRUE, Term, subterms

_JENSEN = ("sq_mean_le", "abs_mean_le", "exp_mean_le")
# The library theorems that a matching atom calls up unasked. Other ones serve a strategy, or need a hint.
AUTOMATIC = {
    "factorial": (
        "pow_div_factorial_le_exp",
        "factorial_le_pow",
        "stirling_lower",
        "stirling_upper",
    ),
    "binomial": (
        "pascal",
        "binomial_symm",
        "binomial_le_two_pow",
        "binomial_le_pow_div_factorial",
        "binomial_le_middle",
        "pow_le_binomial",
        "binomial_term_le",
        "binomial_le_entropy",
        "binomial_le_exp_pow",
    ),
    "sum": (
        "binomial_theorem",
        "binomial_sum",
        "binomial_sum_one",
        "binomial_sum_le_exp_pow",
        "binomial_sum_le_succ_pow",
        "binomial_first_moment",
        "exp_sum_le",
        "cauchy_schwarz",
    ),
    "exp": ("cosh_le",),
    "erf": ("erfc_le",),
    "Pr": (
        "markov",
        "reverse_markov",
        "union_bound",
        "bonferroni",
        "independent_events",
        "independent_union",
        "chebyshev",
        "pr_def",
    ),
    "E": (*_JENSEN, "independent_product"),
}
_MAX_USER_LEMMAS = 60


def _conclusions(scope: Scope, key: str, instances: Iterable[Proof], depth: int) -> list[Proof]:
    found = []
    for instance in instances:
        condition = condition_of(scope.search.lemmas[key], instance)
        with suppress(Stuck):
            found.append(
                instance
                if condition is TRUE
                else inferences.modus_ponens(instance, prove(scope, condition, depth))
            )
    return found


def _instances(scope: Scope, key: str, goal: Term, hint: UseLemma | None = None) -> list[Proof]:
    if ("instances", key, goal, hint) not in scope.memo:
        scope.memo["instances", key, goal, hint] = lemma_instances(
            scope, key, goal, hint.values if hint else None
        )
    found: list[Proof] = scope.memo["instances", key, goal, hint]
    return found


def with_hinted_lemmas(scope: Scope, goal: Term, hints: Sequence[UseLemma], depth: int) -> Scope | Proof:
    """Each hint may use the conclusions of those before it. If one states the goal, that is the answer."""
    for hint in hints:
        found = []
        for instance in _instances(scope, hint.name, goal, hint):
            for fact in _conclusions(scope, hint.name, [instance], depth):
                for part in (fact, *inferences.parts(fact)):
                    if alpha_normal(part.conclusion) is alpha_normal(goal):
                        return part
                found.append(fact)
        scope = scope.knowing(found)
    return scope


def _likely(scope: Scope, key: str, goal: Term) -> list[Proof]:
    """Jensen's inequality matches any mean. It is worth trying only if its larger mean is in sight."""
    found = _instances(scope, key, goal)
    if key.removeprefix(LIBRARY_PREFIX) not in _JENSEN or not found:
        return found
    written = [goal, *scope.search.written, *[fact.conclusion for fact in scope.facts]]
    in_sight = {tidy(part.args[0]) for part in subterms(*written) if part.op in ("E", "has_mean")}
    larger = {instance: conjuncts(instance.conclusion.args[1])[-1].args[1].args[0] for instance in found}
    return [
        instance
        for instance in found
        if in_sight & {tidy(larger[instance]), simplified(scope, larger[instance])}
    ]


def _matching(scope: Scope, goal: Term, depth: int) -> list[Proof]:
    """What the user's lemmas and the automatic ones conclude about the parts of the goal."""
    lemmas = scope.search.lemmas
    operators = dict.fromkeys(part.op for part in subterms(goal, under_binders=False))
    keys = [LIBRARY_PREFIX + name for op in operators for name in AUTOMATIC.get(op, ())]
    keys += [key for key in lemmas if not key.startswith(LIBRARY_PREFIX)][-_MAX_USER_LEMMAS:]
    return [
        fact
        for key in keys
        if key in lemmas
        for fact in _conclusions(scope, key, _likely(scope, key, goal), depth)
    ]


def with_matching_lemmas(scope: Scope, goal: Term, depth: int) -> Scope:
    return scope.knowing(_matching(scope, goal, min(depth, 2)))


def by_library(scope: Scope, formula: Term, depth: int) -> Proof:
    """Lemmas on the atoms of the goal, the user's own included."""
    present = [atom for atom in nested_atoms(formula) if atom.op in DISTINCTIVE]
    if "library" in scope.used or not present:
        raise Stuck
    present += [
        a
        for fact in leaves.related_facts(scope, formula)
        for a in nested_atoms(fact.conclusion)
        if a.op in ("Pr", "E")
    ]
    found = _matching(scope, all_of([formula, *[le(0, atom) for atom in present]]), min(depth, 1))
    if not found:
        raise Stuck
    return prove(scope.knowing(found, mark="library"), formula, depth)


def by_identity(scope: Scope, formula: Term, _: int) -> Proof:
    """Pascal's rule and symmetry settle an equation on binomial coefficients with no split into cases."""
    if not any(atom.op == "binomial" for atom in nested_atoms(formula)):
        raise Stuck
    found = []
    for atom in (atom for atom in nested_atoms(formula) if atom.op == "binomial"):
        for name in ("pascal", "binomial_symm"):
            with suppress(Stuck):
                found.append(normal_fact(scope, use(scope, name, n=atom.args[0], k=atom.args[1])))
    return leaves.conclude(scope, formula, *found, work=0)
