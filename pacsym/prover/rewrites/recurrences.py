"""What a recurrence defines. Factorials, binomial coefficients and iterates lose the constant in their
argument, and a sequence with a linear recurrence of the first order gives way to its closed form.
"""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from pacsym.kernel import Proof
from pacsym.prover.facts import signs
from pacsym.prover.facts.instances import instance_of_fact
from pacsym.prover.facts.normal import by_law, conclusion_of, equation_for, simplified, use
from pacsym.prover.goals import apply_lemma, first, prove
from pacsym.prover.state.registry import REWRITE, WRITTEN
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import Stuck, or_stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import combination, constant, offset, replace_everywhere, whole
from pacsym.terms.logic import eq, le
from pacsym.terms.recurrences import Recurrence, recurrence_in
from pacsym.terms.substitution import alpha_normal, function, substitute
from pacsym.terms.term import ONE, RELATIONS, ZERO, Term, app, subterms

_CLOSED_FORMS = "closed forms"  # the mark of a scope that wants them; induction may do better without
_WORK = 450
_MAX_OFFSET = 6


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


@REWRITE.register("factorial")
def rewrite_factorial(scope: Scope, atom: Term) -> Proof | None:
    (n,) = atom.args
    if not n.free or not 0 < abs(offset(n)) <= _MAX_OFFSET:
        return None
    if offset(n) > 0:
        return by_law(scope, atom, "factorial_def", n=n - 1)
    # Going up must not be undone by going down: n + 1 has no positive offset.
    following = use(scope, "factorial_def", n=n)
    return signs.by_algebra(scope, eq(atom, app("factorial", n + 1) / (n + 1)), following)


@REWRITE.register("binomial")
def rewrite_binomial(scope: Scope, atom: Term) -> Proof | None:
    n, k = atom.args
    if "summand" in scope.used:
        return None  # Lemmas on sums of binomial coefficients must still recognise them.
    size = constant(k)
    if size is not None and 0 < size <= _MAX_OFFSET:
        with suppress(Stuck):
            return by_law(scope, atom, "binomial_succ", n=n, k=k - 1)
    if signs.holds(scope, app("and", le(0, k), le(k, n))):
        return by_law(scope, atom, "binomial_def", n=n, k=k)
    return by_law(scope, atom, "binomial_outside", n=n, k=k)


@REWRITE.register("iterate")
def rewrite_iterate(scope: Scope, atom: Term) -> Proof | None:
    y, body, count, start = atom.args
    step = function((y,), body)
    if constant(count) == 0:
        return inferences.linear(eq(atom, start), use(scope, "iterate_zero", f=step, x=start))
    if 0 < offset(count) <= (_MAX_OFFSET if body.size < 6 else 3):
        return by_law(scope, atom, "iterate_succ", f=step, k=count - 1, x=start)
    return None
