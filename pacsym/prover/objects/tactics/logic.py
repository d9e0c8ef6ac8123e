"""Goals that follow from the facts by logic, from a tagged lemma, or part by part."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from pacsym.kernel import Proof
from pacsym.prover.conditional_facts import says_means_exist, waits_for_means
from pacsym.prover.objects.core.abstraction import by_abstraction, is_opaque, numeric_facts
from pacsym.prover.objects.core.clauses import head_of, parts_of
from pacsym.prover.objects.core.context import FAILURES, OBJECTS, Context
from pacsym.prover.objects.core.lemmas import instance_of, matched, met, tagged_matches
from pacsym.prover.objects.core.lookup import (
    about,
    alignments,
    facts_on,
    granted,
    is_plain,
    leaf,
    with_meanings,
)
from pacsym.prover.objects.core.rewriting import chained, congruent, mentions, with_body
from pacsym.prover.objects.core.saturation import Saturation
from pacsym.prover.state.registry import DEEP
from pacsym.prover.state.scope import negation
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import relations
from pacsym.prover.symbolic.matching import fingerprint
from pacsym.prover.symbolic.reduction import OPENED
from pacsym.terms.logic import equal, is_existential, le
from pacsym.terms.substitution import alpha_normal, fits
from pacsym.terms.term import FALSE, OUTCOME_BINDERS, RELATIONS, Term, app, subterms

# By depth: how many generations of instances, and how many instances in all.
_SATURATION = {1: (3, 80), 2: (5, 300), 3: (6, 800), 4: (8, 1_500)}
_MAX_WITNESSES = 6
_WORK_FOR_PRODUCTS = 6


def _on_existence(context: Context, goal: Term) -> list[Proof]:
    """Only the facts on this very mean. Those on its parts may wait for other means."""
    mark = fingerprint(goal)
    found = [
        *about(context, goal),
        *[fact for fact in context.facts.all if fingerprint(fact.conclusion) == mark],
    ]
    return [*found, *alignments(context, [goal, *[fact.conclusion for fact in found]])]


@OBJECTS.register(cost=10)
def by_facts(context: Context, goal: Term, depth: int) -> Proof:
    if is_plain(goal):
        with suppress(Stuck):
            return leaf(context.search, goal, [f for f in context.facts.all if is_plain(f.conclusion)])
    facts = (
        _on_existence(context, goal)
        if says_means_exist(goal) or goal.op == "finite"
        else facts_on(context, [goal], 1 if is_plain(goal) and not depth else 2)
    )
    if found := next((f for f in facts if alpha_normal(f.conclusion) is alpha_normal(goal)), None):
        return found
    mark = fingerprint(goal.args[0] if goal.op == "not" else goal)
    if (
        not any(relations(goal))
        and goal.op != "or"
        and all(mark != fingerprint(p) for f in facts for p in parts_of(f.conclusion))
    ):
        raise Stuck
    return leaf(
        context.search, goal, with_meanings(context.search, [goal], facts), _WORK_FOR_PRODUCTS * bool(depth)
    )


@OBJECTS.register(*RELATIONS, cost=14, depths=(1,))
def by_equal_arguments(context: Context, goal: Term, _: int) -> Proof:
    facts = facts_on(context, [goal])
    if all(fact.conclusion.op not in ("=", "same") for fact in facts):
        raise Stuck
    return Saturation(context, goal, facts).run(1, 0)


@OBJECTS.register(cost=20)
def by_tagged_lemma(context: Context, goal: Term, depth: int) -> Proof:
    for reading, binding in tagged_matches(context.search, "intro", goal):
        with suppress(*FAILURES):
            fact = met(context, reading.instance(context.search, binding), depth=min(depth, 2))
            return context.knowing([fact]).condition(goal, 0)
    raise Stuck


@OBJECTS.register(cost=22, depths=DEEP)
def by_applying_a_fact(context: Context, goal: Term, depth: int) -> Proof:
    """One that says just this, under conditions that take a search of their own."""
    heads = dict.fromkeys(map(head_of, parts_of(goal)[-2:]))
    for clause in dict.fromkeys(c for head in heads for c in reversed(context.facts.clauses.get(head, ()))):
        binding = matched(clause.variables, clause.proof.conclusion, goal) if clause.conditions else None
        if binding is not None and len(binding) == len(clause.variables) and clause not in context.used:
            with suppress(*FAILURES):
                fact, inner = inferences.instantiate(clause.implication, binding), context.knowing([], clause)
                for _ in clause.conditions:
                    fact = inferences.detach(fact, partial(inner.gradually, depth=depth))
                return context.knowing([fact]).condition(goal, 0)
    raise Stuck


def _are_alike(goal: Term) -> bool:
    one, other = goal.args
    return one.op == other.op and len(one.args) == len(other.args) and one.op not in OUTCOME_BINDERS


@OBJECTS.register("=", "same", cost=25, when=_are_alike)
def by_equal_parts(context: Context, goal: Term, depth: int) -> Proof:
    one, other = goal.args
    if alpha_normal(one) is alpha_normal(other):
        return congruent(one, one, ())
    pairs = [(a, b) for a, b in zip(one.outside, other.outside, strict=True) if a is not b]
    reads_another = one.op == "apply" and one.args[0] is not other.args[0]  # That would lead back here.
    if not depth or not one.args or reads_another or any(a.parameters or a.op == "type" for a, _ in pairs):
        raise Stuck
    middle = one.with_args((*one.bound, *one.inside, *other.outside))
    steps = [congruent(one, middle, [context.gradually(equal(*pair), depth) for pair in pairs])]
    if alpha_normal(middle) is not alpha_normal(other):
        if one.op not in OPENED:
            raise Stuck
        inner, body = context.inside(middle)
        steps.append(with_body(inner, middle, inner.gradually(equal(body, inner.body_of(other)), depth)))
    return chained(steps)


@OBJECTS.register("same", cost=30, depths=DEEP)
def by_equal_members(context: Context, goal: Term, depth: int) -> Proof:
    kind = goal.args[0].type.value.name
    if kind not in ("set", "map"):
        raise Stuck
    letters = dict(zip("AB" if kind == "set" else "FG", goal.args, strict=True))
    law = instance_of(context.search, f"{kind}_ext", **letters)
    return inferences.detach(law, lambda pointwise: context.prove(pointwise, depth))


def _for_logic(context: Context, goal: Term) -> Iterator[Proof]:
    """That a mean exists, or that an earlier step has a value, is seldom of use and has many instances."""
    noise, needs_grants = context.search.shared["domains"], mentions(goal, ["sup", "has_sup"])
    for fact in context.facts.all:
        formula = fact.conclusion
        if waits_for_means(formula):
            is_logical = any(part.op in ("forall", "in", "same") for part in parts_of(formula.args[1]))
            if is_logical and (means := granted(context, formula.args[0])):
                yield inferences.modus_ponens(fact, means)
        elif (
            ("named", formula) not in context.used
            and formula not in noise
            and (needs_grants or not says_means_exist(formula))
        ):
            yield fact


@OBJECTS.register(cost=60, depths=DEEP)
def by_first_order_logic(context: Context, goal: Term, depth: int) -> Proof:
    is_hopeless = goal.op == "finite" and not any(
        mentions(fact.conclusion, ["finite"]) for fact in context.facts.all
    )
    if is_hopeless or (says_means_exist(goal) and depth < 3):
        raise Stuck
    facts = [*_for_logic(context, goal), *facts_on(context, [goal])]
    return Saturation(context, goal, facts).run(*_SATURATION[depth])


def _is_numeric(goal: Term) -> bool:
    return (
        goal is FALSE
        or any(relations(goal))
        or not is_opaque(goal.args[0] if goal.op == "not" else goal)
        and goal.op != "or"
    )


@OBJECTS.register(cost=70, depths=DEEP, when=_is_numeric)
def by_numbers(context: Context, goal: Term, depth: int) -> Proof:
    return by_abstraction(context, goal, numeric_facts(context, [goal]), depth)


@OBJECTS.register("=", cost=80, depths=DEEP)
def by_antisymmetry(context: Context, goal: Term, depth: int) -> Proof:
    if not any(part.bound or part.op == "card" for part in parts_of(goal)):
        raise Stuck
    halves = [context.gradually(le(*sides), depth) for sides in (goal.args, goal.args[::-1])]
    return from_facts(context, goal, *halves)


def from_facts(context: Context, goal: Term, *facts: Proof, depth: int = 1) -> Proof:
    """By arithmetic, once these facts are known too."""
    inner = context.knowing(facts).hinting(())
    with suppress(*FAILURES):
        return by_facts(inner, goal, 1)
    return by_numbers(inner, goal, depth)


def by_cases(context: Context, goal: Term, condition: Term, prove: Callable[[Context], Proof]) -> Proof:
    cases = [context.assuming(case) for case in (condition, negation(condition))]
    return inferences.linear(goal, *[case.closed(prove(case)) for case in cases])


@OBJECTS.register(cost=62, depths=DEEP, when=lambda goal: any(part.op == "if" for part in parts_of(goal)))
def by_each_choice(context: Context, goal: Term, depth: int) -> Proof:
    test = next(part.args[0] for part in parts_of(goal) if part.op == "if")
    if ("chosen", test) in context.used:
        raise Stuck
    return by_cases(
        context.knowing([], ("chosen", test)), goal, test, lambda case: case.gradually(goal, depth)
    )


@OBJECTS.register("or", cost=85, depths=DEEP, when=lambda goal: any(relations(goal)))
def by_one_part(context: Context, goal: Term, depth: int) -> Proof:
    first, *rest = goal.args
    with suppress(*FAILURES):
        return context.prove(first, depth)
    inner = context.assuming(negation(first))
    return inner.closed(inner.prove(app("or", *rest) if len(rest) != 1 else rest[0], depth))


@OBJECTS.register(cost=90, levels=1, depths=range(2, 100), when=is_existential)
def by_witness(context: Context, goal: Term, depth: int) -> Proof:
    universal = goal.args[0]
    x, known = universal.args[0], set(context.variables)
    written = [
        part for f in (goal, *[fact.conclusion for fact in context.facts.all][::-1]) for part in subterms(f)
    ]
    found = [
        t
        for t in (*reversed(context.variables), *written)
        if t.type is x.type and t.free <= known and fits(x, t)
    ]
    for witness in list(dict.fromkeys(found))[:_MAX_WITNESSES]:
        with suppress(*FAILURES):
            case = inferences.specialize(inferences.assume(universal), witness)
            opposite = context.prove(negation(case.conclusion), depth)
            return inferences.linear(goal, inferences.discharge(universal, case), opposite)
    raise Stuck
