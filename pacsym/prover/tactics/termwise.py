"""Reasons about the terms of a sum or the factors of a product as they are written."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, product

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.kernel.ratios import ratio_of
from pacsym.prover.facts import instances, signs
from pacsym.prover.facts.family_facts import facts_on, sources_of
from pacsym.prover.facts.normal import normal, opened
from pacsym.prover.facts.ranges import thresholds
from pacsym.prover.goals import apply_lemma, first, prove
from pacsym.prover.rewrites.sums import summand
from pacsym.prover.state.registry import BOUND
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import nested_atoms, replace, takes_a_mean
from pacsym.prover.symbolic.matching import Binding, Matcher
from pacsym.prover.tactics.lemmas import with_matching_lemmas
from pacsym.terms.claim import LIBRARY_PREFIX
from pacsym.terms.logic import conjuncts, eq, in_range, le
from pacsym.terms.substitution import SubstitutionError, alpha_normal, function, substitute
from pacsym.terms.term import Term

_MAX_BOUNDS = 3
_MAX_GUESSES = 4
_WORK_FOR_A_TERM = 120
_MAX_USER_LEMMAS = 60


@BOUND.register("<", "<=", cost=30)
def bounds_from_inside(scope: Scope, goal: Term) -> Iterator[Proof]:
    """Bounds on the goal's sums, products and means, from a user's lemma or a fact on their parts."""
    for atom in sorted(nested_atoms(goal), key=lambda atom: (not takes_a_mean(atom), -atom.size)):
        if atom.op in ("sum", "prod", "E"):
            yield from islice(_bounds(scope, atom), _MAX_BOUNDS)


@BOUND.register("<", "<=", cost=40)
def comparisons(scope: Scope, goal: Term) -> Iterator[Proof]:
    """A sum or product on the left is below its like on the right, if each of its terms is."""
    for small, large in product(*[nested_atoms(side) for side in goal.args]):
        if (
            small.op in ("sum", "prod")
            and small is not large
            and (small.op, *small.args[2:]) == (large.op, *large.args[2:])
        ):
            i, bodies = opened(scope, [small, large])
            inner = scope.assuming(in_range(i, *small.args[2:]), mark="summand")
            with suppress(Stuck, TooLarge):
                with scope.search.at_most(_WORK_FOR_A_TERM):
                    inner = with_matching_lemmas(inner, le(*bodies), 0)
                    found = _lifted(
                        scope, small, i, first(partial(prove, inner, le(*bodies), d) for d in (0, 1))
                    )
                yield found


@BOUND.register("<", "<=", cost=50)
def bounds_in_normal_form(scope: Scope, goal: Term) -> Iterable[Proof]:
    """Independence may have turned a mean into a product."""
    new = normal(scope, goal)[0]
    return bounds_from_inside(scope, new) if takes_a_mean(new) and new is not goal else ()


@BOUND.register("<", "<=", "!=", cost=60)
def signs_of_sums(scope: Scope, goal: Term) -> Iterator[Proof]:
    """A sum of squares shows its sign only before it is multiplied out."""
    for atom in nested_atoms(goal):
        if atom.op == "sum" and any(k % 2 == 0 for k in ratio_of(atom.args[1]).powers.values()):
            values = {"f": summand(atom), "a": atom.args[2], "b": atom.args[3]}
            with suppress(Stuck, TooLarge):
                yield first(
                    partial(apply_lemma, scope, name, 0, **values) for name in ("sum_pos", "sum_nonneg")
                )


def _bounds(scope: Scope, atom: Term) -> Iterator[Proof]:
    """Facts `atom <= t` or `t <= atom`."""
    if atom.op not in ("sum", "prod"):
        for fact in (*_from_facts(scope, atom), *_from_lemmas(scope, atom)):
            yield from _about(scope, atom, fact)
        return
    i, (body,) = opened(scope, [atom])
    inside = in_range(i, *atom.args[2:])
    inner = scope.assuming(inside, mark="summand")
    for part in (
        part for part in reversed(nested_atoms(body)) if part.op not in ("var", "call") and i in part.free
    ):
        for bound in _bounds(inner, part):
            other = bound.conclusion.args[bound.conclusion.args[0] is part]
            changed = replace(body, part, other)
            for small, large in ((body, changed), (changed, body))[
                :: 1 if bound.conclusion.args[0] is part else -1
            ]:
                with suppress(Stuck, TooLarge):
                    yield _lifted(scope, atom, i, _compared(inner, small, large, bound))
                    break


def _compared(scope: Scope, small: Term, large: Term, bound: Proof) -> Proof:
    if alpha_normal(bound.conclusion) is alpha_normal(le(small, large)):
        return inferences.linear(le(small, large), bound)
    return prove(scope.knowing([bound]), le(small, large), 0)


def _lifted(scope: Scope, binder: Term, i: Term, comparison: Proof) -> Proof:
    (small, large), (low, high) = comparison.conclusion.args, binder.args[2:]
    inside = in_range(i, low, high)
    if binder.op == "prod":
        positive = prove(scope.assuming(inside, mark="summand"), le(0, small), 0)
        comparison = inferences.linear(Term("and", (le(0, small), le(small, large))), positive, comparison)
    each = inferences.generalize(i, inferences.discharge(inside, comparison))
    bodies = {"f": function((i,), small), "g": function((i,), large)}
    fact = apply_lemma(scope, f"{binder.op}_le", 0, each, a=low, b=high, **bodies)
    sides = [binder if alpha_normal(side) is binder else side for side in fact.conclusion.args]
    return inferences.linear(le(*sides), fact)


def _about(scope: Scope, atom: Term, fact: Proof) -> Iterator[Proof]:
    """A side of the fact may be the atom in other words."""
    for relation in conjuncts(fact.conclusion):
        for place, side in enumerate(relation.args) if relation.op in ("<", "<=") else ():
            if side.op == atom.op:
                with suppress(Stuck, TooLarge):
                    same = [] if alpha_normal(side) is atom else [prove(scope, eq(side, atom), 0)]
                    other = relation.args[1 - place]
                    yield signs.by_algebra(scope, le(other, atom) if place else le(atom, other), fact, *same)


def _from_facts(scope: Scope, atom: Term) -> Iterator[Proof]:
    for fact in instances.instances_at(scope, atom):
        if any(
            part.op in ("<", "<=") for part in conjuncts(instances.rule_of_fact(fact.conclusion).conclusion)
        ):
            with suppress(Stuck, TooLarge):
                while fact.conclusion.op == "implies":
                    fact = inferences.modus_ponens(fact, prove(scope, fact.conclusion.args[0], 0))
                yield fact


def _from_lemmas(scope: Scope, atom: Term) -> Iterator[Proof]:
    lemmas = scope.search.lemmas
    keys = [key for key in lemmas if not key.startswith(LIBRARY_PREFIX)][-_MAX_USER_LEMMAS:]
    for key in dict.fromkeys([*keys, *dict(scope.search.tagged("termwise", atom.op))]):
        rule = instances.rule_of_lemma(lemmas[key])
        relations = [part for part in conjuncts(rule.conclusion) if part.op in ("<", "<=")]
        for side in (side for relation in relations for side in relation.args if side.op == atom.op):
            matchers = (
                Matcher(rule.variables, lenient) for lenient in (False, atom.op == "E" and key in keys)
            )
            binding = next(filter(None, (matcher.match(side, atom, {}) for matcher in matchers)), None)
            for values in _completed(scope, rule, binding) if binding else ():
                with suppress(Stuck, TooLarge):
                    instance = scope.search.instance(key, dict(zip(rule.originals, values, strict=True)))
                    yield instances.discharged(lemmas[key], instance, lambda part: prove(scope, part, 0))
                    break


def _completed(scope: Scope, rule: instances.Rule, binding: Binding) -> Iterator[list[Term]]:
    """A variable that matching left open may be a bound on a random variable, as a and b in `a <= X <= b`."""
    choices = [[binding[v]] if v in binding else _limits(scope, rule, binding, v) for v in rule.variables]
    return map(list, islice(product(*choices), _MAX_GUESSES))


def _limits(scope: Scope, rule: instances.Rule, binding: Binding, variable: Term) -> list[Term]:
    found = []
    for condition in rule.conditions:
        if condition.op in ("<", "<=") and variable in condition.args:
            upper = condition.args[1] is variable
            with suppress(SubstitutionError):
                term = substitute(condition.args[not upper], binding)
                if len(sources := sources_of(term)) == 1 and term.free.isdisjoint(rule.variables):
                    facts = [fact.conclusion for fact in facts_on(scope, sources[0])]
                    ends = [end for end in thresholds(facts, sources[0]) if not end.is_random]
                    values = [replace(term, sources[0], end) for end in ends] + thresholds(facts, term)
                    values = [value for value in dict.fromkeys(values) if not value.is_random]
                    found += [
                        value for value in values if _holds(scope, le(*(value, term)[:: -1 if upper else 1]))
                    ]
    return found


def _holds(scope: Scope, formula: Term) -> bool:
    try:
        prove(scope, formula, 0)
    except Stuck:
        return False
    return True
