"""A sequence that a linear recurrence of the first order defines gives way to its closed form."""

from __future__ import annotations

from functools import partial

from pacsym.kernel import Proof
from pacsym.prover.facts import signs
from pacsym.prover.facts.instances import instance_of_fact
from pacsym.prover.facts.normal import conclusion_of, equation_for, simplified
from pacsym.prover.goals import apply_lemma, first, prove
from pacsym.prover.state.registry import REWRITE, WRITTEN
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import Stuck, or_stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import combination, constant, replace_everywhere, whole
from pacsym.terms.logic import eq, le
from pacsym.terms.recurrences import Recurrence, recurrence_in
from pacsym.terms.substitution import alpha_normal, function, substitute
from pacsym.terms.term import ONE, RELATIONS, ZERO, Term, app, subterms

_CLOSED_FORMS = "closed forms"  # the mark of a scope that wants them; induction may do better without
_WORK = 450


def _recurrences_for(scope: Scope, term: Term) -> list[tuple[Proof, Recurrence]]:
    found = [(fact, recurrence_in(fact.conclusion)) for fact in scope.facts]
    return [(fact, rule) for fact, rule in found if rule and rule.order <= 1 and rule.sequence in term.free]


@REWRITE.register("call")
def rewrite_sequence(scope: Scope, atom: Term) -> Proof | None:
    if _CLOSED_FORMS not in scope.used:
        return None
    for fact, rule in _recurrences_for(scope, atom.args[0]):
        start, n = whole(rule.low + (rule.shift - 1)), atom.args[1]
        if not rule.order:
            instance = instance_of_fact(fact, [n - rule.shift if rule.shift else n])
            stated = conclusion_of(instance, signs.settle(scope, instance.conclusion.args[0]))
            term, value = sorted(stated.conclusion.args, key=lambda side: rule.sequence not in side.free)
            return equation_for(scope, atom, inferences.linear(eq(term, value), stated))
        if start is not None and constant(n - start) != 0 and signs.holds(scope, le(start, n)):
            return equation_for(scope, atom, _closed_form(scope, fact, rule, start, n))
    return None


def _closed_form(scope: Scope, fact: Proof, rule: Recurrence, start: Term, n: Term) -> Proof:
    k = scope.unused(rule.index)
    current, following = (app("call", rule.sequence, at) for at in (k, k + 1))
    inner = scope.with_variable(k).assuming(le(start, k))
    at = k if rule.shift == 1 else k + (1 - rule.shift)
    instance = instance_of_fact(fact, [at])
    step = conclusion_of(instance, signs.settle(inner, instance.conclusion.args[0]))
    # The calls are brought to the two forms that the lemmas have.
    calls = [p for p in subterms(step.conclusion) if p.op == "call" and p.args[0] is rule.sequence]
    places = {call: current if constant(call.args[1] - k) == 0 else following for call in calls}
    same = [
        inferences.congruence(call, place, [inferences.linear(eq(call.args[1], place.args[1]))])
        for call, place in places.items()
    ]
    previous = next(call for call in calls if places[call] is current)
    rates, gain = or_stuck(combination(substitute(rule.value, {rule.index: at}), [alpha_normal(previous)]))
    (rate,) = rates.values()
    if rule.sequence in rate.free | gain.free:
        raise Stuck
    values: dict[str, Term]
    if rate is ONE:
        name, form, values = "sum", current + gain, {"g": function((k,), gain)}
    elif k not in rate.free | gain.free and (gain is not ZERO or simplified(scope, rate).op == "num"):
        name, form, values = "affine", rate * current + gain, {"r": rate, "c": gain}
    elif gain is ZERO:
        name, form, values = "product", rate * current, {"g": function((k,), rate)}
    else:
        raise Stuck
    step = inferences.transport(step, replace_everywhere(step.conclusion, places), same)
    each = inferences.for_each(k, le(start, k), signs.by_algebra(inner, eq(following, form), step))
    values |= {"f": function((k,), current), "a": start, "n": n}
    return apply_lemma(scope, f"recurrence_{name}", 0, each, **values)


@WRITTEN.register(*RELATIONS, cost=10, depths=(0, 2), work=_WORK)
def by_closed_forms(scope: Scope, goal: Term, depth: int) -> Proof:
    if not _recurrences_for(scope, goal):
        raise Stuck
    solving = scope.marked(_CLOSED_FORMS)
    solving.newcomers = None  # Its sums have normal forms that its parent's lack.
    return first(partial(prove, solving, goal, left) for left in (depth, depth + 1))
