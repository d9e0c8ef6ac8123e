"""The sign of a sum, a product, an integral or an expectation, from the sign of what is inside."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from pacsym.kernel import Proof
from pacsym.prover.facts import instances, signs
from pacsym.prover.facts.family_facts import constraints
from pacsym.prover.facts.normal import normal, normal_fact, opened, spelt_out, summand
from pacsym.prover.facts.ranges import stated_thresholds
from pacsym.prover.goals import apply_lemma
from pacsym.prover.state.registry import ATOM_FACTS
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import as_atom, atoms, nested_atoms
from pacsym.terms.logic import in_range, le, lt
from pacsym.terms.term import INFINITY, ZERO, Term, app

_WORK_FOR_A_MEAN = 15


def _has_mean_of_a_log(scope: Scope) -> bool:
    means = (fact.conclusion for fact in scope.facts if fact.conclusion.op == "has_mean")
    return any(atom.op == "log" for mean in means for atom in atoms(mean.args[0]))


@ATOM_FACTS.register()
def facts_about(scope: Scope, atom: Term) -> Iterator[Proof]:
    if atom.op == "E" and _sign_inside(scope.steady, atom.args[0]).weak > 0:
        yield apply_lemma(scope, "mean_nonneg", 0, X=atom.args[0])
        if any(part.op == "exp" for part in atoms(atom.args[0])) or _has_mean_of_a_log(scope):
            with suppress(Stuck):
                with scope.search.at_most(_WORK_FOR_A_MEAN):
                    positive = apply_lemma(scope, "mean_pos_of_log", 0, X=atom.args[0])
                yield positive
    if atom.op == "E" and as_atom(atom.args[0]):
        yield from _between_constants(scope.steady, atom.args[0])
    if atom.op not in ("argmin", "sum", "prod", "integral", "series"):
        return
    values = spelt_out(atom)
    if atom.op == "argmin":
        yield from _best_index(scope, apply_lemma(scope, "argmin_def", 0, **values))
        return
    x, (body,) = opened(scope, [atom])
    low, high = (*atom.args[2:], INFINITY)[:2]
    inside = app("and", lt(low, x), lt(x, high)) if atom.op == "integral" else in_range(x, low, high)
    sign = _sign_inside(scope.assuming(inside, mark="summand"), body)
    nonempty = signs.holds(scope, le(low, high)) if atom.op == "sum" and sign.weak > 0 else False
    wanted = {
        f"{atom.op}_nonneg": sign.weak > 0,
        "first_le_sum": nonempty,
        f"{atom.op}_pos": sign.strict > 0 and (nonempty or atom.op == "prod"),
    }
    if atom.op == "sum" and sign.values == {0, 1}:
        yield from _by_weights(scope, atom, values)
    summing = scope.marked("summand")
    for name in (name for name, useful in wanted.items() if useful):
        with suppress(Stuck):
            yield normal_fact(scope, inferences.parts(apply_lemma(summing, name, 0, **values))[-1])


def _by_weights(scope: Scope, total: Term, values: dict[str, Term]) -> Iterator[Proof]:
    """Weights that may be 0 but add up to 1 leave a sum of positive values positive."""
    for weights in constraints(scope, total):
        if weights.op == "sum" and weights.outside == total.outside and weights.free < total.free:
            with suppress(Stuck):
                fact = apply_lemma(scope, "sum_pos_of_weights", 0, w=summand(weights), **values)
                yield inferences.detach(fact, partial(signs.settle, scope))


def _between_constants(scope: Scope, variable: Term) -> Iterator[Proof]:
    for value in stated_thresholds(scope, variable):
        if value is ZERO or value.is_random:
            continue
        for small, large in ((value, variable), (variable, value)):
            with suppress(Stuck):
                bound = inferences.every_outcome(signs.settle(scope, le(small, large)))
                yield normal_fact(scope, apply_lemma(scope, "expectation_le", 0, bound, X=small, Y=large))


def _sign_inside(scope: Scope, body: Term) -> signs.Sign:
    """Only the atoms of the body are looked into meanwhile, or each sum would open all the others."""
    body = normal(scope, body)[0]
    outer, scope.search.focus = scope.search.focus, frozenset(nested_atoms(body))
    try:
        return signs.of_term(scope, body)
    finally:
        scope.search.focus = outer


def _best_index(scope: Scope, definition: Proof) -> Iterator[Proof]:
    """It is in range, and no worse than the other indices in sight."""
    *in_range, best = inferences.parts(definition)
    yield from in_range
    for index in instances.indices_in_sight(scope, best.conclusion):
        with suppress(Stuck):
            yield normal_fact(scope, instances.instance_of_fact(best, [index]))
