"""Means and sums are spread over their terms, and worked out by the lemmas that are tagged `law`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from pacsym.kernel import Proof
from pacsym.kernel.ratios import ratio_of
from pacsym.prover.objects.core.context import FAILURES, OBJECTS, Context
from pacsym.prover.objects.core.intake import reduction
from pacsym.prover.objects.core.lemmas import apply, met, tagged_matches
from pacsym.prover.objects.core.lookup import facts_on
from pacsym.prover.objects.core.rewriting import (
    Laws,
    aligned,
    backward,
    by_algebra,
    chained,
    forward,
    mentions,
    result,
    rewritten,
    with_body,
)
from pacsym.prover.objects.tactics.existence import values_of
from pacsym.prover.objects.tactics.linearity import LINEAR, Weighted, spread
from pacsym.prover.objects.tactics.logic import from_facts
from pacsym.prover.state.registry import DEEP
from pacsym.prover.state.scope import negation
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import (
    as_atom,
    atoms,
    combination,
    expanded,
    nested_atoms,
    offset,
    split_factors,
    summands,
    tidy,
    total,
)
from pacsym.prover.symbolic.matching import fingerprint
from pacsym.terms.logic import eq, equal, is_existential, le, lt
from pacsym.terms.objects import has_objects
from pacsym.terms.substitution import alpha_normal, function
from pacsym.terms.term import ONE, RELATIONS, TRUE, ZERO, Term, type_term

_MAX_SUMMANDS = 40
_MAX_OFFSET = 2
_DEPTH_TO_START_AGAIN = 3


def _choice(context: Context, term: Term) -> Proof | None:
    test, then, otherwise = term.args
    for case, value in ((test, then), (negation(test), otherwise)):
        if known := context.maybe(case):
            law = context.search.lemma("if_def", T=type_term(term.type.value), A=test, x=then, y=otherwise)
            return inferences.linear(equal(term, value), law, known)
    return None


CHOICES = Laws(frozenset({"if"}), _choice)


def terms_of(body: Term, moves: Callable[[Term], bool]) -> tuple[Weighted, Term]:
    """The body as multiples of the parts that move, and a constant."""
    if not moves(body):
        return [], body
    is_spread = len(expanded(body)[0]) <= _MAX_SUMMANDS and not moves(expanded(body)[1])
    weights: dict[Term, list[Term]] = {}
    for summand in summands(body) if is_spread else [body]:
        fixed, moving = split_factors(summand, moves)
        weights.setdefault(moving, []).append(fixed)
    constant = tidy(total(weights.pop(ONE, [])))
    return [(tidy(total(each)), moving) for moving, each in weights.items()], constant


def _by_linearity(context: Context, binder: Term) -> Proof | None:
    inner, body = context.inside(binder)
    assert inner.opened
    parts, constant = terms_of(body, lambda part: inner.opened in part.free)
    if len(parts) == 1 and parts[0][0] is ONE and constant is ZERO:
        is_tidy = as_atom(body) is None or alpha_normal(body) is alpha_normal(parts[0][1])
        return None if is_tidy else with_body(inner, binder, by_algebra(inner, eq(body, parts[0][1])))
    equation = spread(context, binder, inner, parts, constant)
    merged = inner.body_of(equation.conclusion.args[0])
    return chained([with_body(inner, binder, by_algebra(inner, eq(body, merged))), equation])


def by_tag(context: Context, term: Term) -> Proof | None:
    for reading, binding in tagged_matches(context.search, "law", term):
        with suppress(*FAILURES):
            law = met(context, reading.instance(context.search, binding))
            law = forward(law, reduction(context.search, law.conclusion))
            if fingerprint(result(law)) != fingerprint(term):
                return chained([aligned(context, term, law.conclusion.args[0]), law])
    return None


def _complement(context: Context, mean: Term) -> Proof | None:
    """The chance of `not P` or of `a != b`. An `exists` is written with a `not`, and stays."""
    event = mean.args[1].args[0] if mean.args[1].op == "indicator" else TRUE
    if event.op not in ("not", "!=") or is_existential(event):
        return None
    return apply(
        context,
        "chance_not",
        P=function(mean.bound, event),
        Q=function(mean.bound, negation(event)),
        D=mean.args[2],
    )


def _double_negation(context: Context, formula: Term) -> Proof | None:
    return inferences.linear(equal(formula, formula.args[0].args[0])) if formula.args[0].op == "not" else None


def _last_term(context: Context, binder: Term) -> Proof | None:
    """A sum up to m + 1 gives up its last term, and one over no index is empty."""
    low, high = binder.outside
    if not (high - low).free and ratio_of(high - low).scale < 0:
        return apply(context, f"{binder.op}_empty", **values_of(binder))
    if not (0 < offset(high) <= _MAX_OFFSET and context.maybe(le(low, high))):
        return None
    law = apply(context, f"{binder.op}_last", **values_of(binder))
    shorter, last = result(law).args
    neater = result(law).with_args((shorter.with_args((*shorter.args[:3], tidy(high - 1))), last))
    return chained([law, aligned(context, result(law), neater)])


def _outside_supremum(context: Context, supremum: Term) -> Proof | None:
    """A constant term comes out, and a positive factor."""
    inner, body = context.inside(supremum)
    assert inner.opened
    parts, constant = terms_of(body, lambda part: inner.opened in part.free)
    if not parts:
        return (
            apply(context, "sup_const", c=body, H=supremum.outside[0])
            if inner.opened not in body.free
            else None
        )
    factor, moving = split_factors(
        total(w * part for w, part in parts), lambda atom: inner.opened in atom.free
    )
    if ratio_of(factor).scale < 0:
        factor, moving = tidy(-factor), tidy(-moving)
    if factor is not ONE and not context.maybe(lt(0, factor), 1):
        factor, moving = ONE, tidy(factor * moving)
    if factor is ONE and constant is ZERO:
        return None
    each = inner.closed(by_algebra(inner, eq(body, factor * moving + constant)))
    values = values_of(supremum, "g") | {"f": function((inner.opened,), moving), "a": factor, "b": constant}
    context.record(apply(context, "has_sup_of_affine", each, **values))
    return apply(context, "sup_affine", each, **values)


def _exponential_of_sum(context: Context, mean: Term) -> Proof | None:
    """Over a sample, it is the mean of a product."""
    inner, body = context.inside(mean)
    exponential = as_atom(body)
    if mean.outside[0].op != "iid" or exponential is None or exponential.op != "exp":
        return None
    sums = [atom for atom in atoms(exponential.args[0]) if inner.opened in atom.free]
    found = combination(exponential.args[0], sums)
    if not found or not sums or any(atom.op != "sum" or atom.outside != sums[0].outside for atom in sums):
        return None
    each, _ = inner.inside(sums[0])
    assert each.opened
    summed = total(weight * each.body_of(atom) for atom, weight in found[0].items())
    factors = sums[0].with_args((each.opened, Term("exp", (summed,)), *sums[0].outside))
    product = Term("exp", (found[1],)) * Term("prod", factors.args)
    same = inner.condition(eq(body, product), 2)
    equation = with_body(inner, mean, same)
    has_mean = Term("has_mean_over", mean.args)
    context.record(forward(context.condition(has_mean), with_body(inner, has_mean, same)))
    return equation


def by_laws(context: Context, term: Term) -> Proof | None:
    laws: dict[str, list[Callable[[Context, Term], Proof | None]]] = {
        "if": [_choice],
        "sum": [_last_term, _by_linearity],
        "prod": [_last_term, by_tag],
        "not": [_double_negation],
        "mean_over": [_complement, by_tag, _by_linearity, _exponential_of_sum],
        "sum_over": [by_tag, _by_linearity],
        "sup": [by_tag, _outside_supremum],
    }
    for law in laws.get(term.op, [by_tag]):
        with suppress(*FAILURES):
            if equation := law(context, term):
                reduced = reduction(context.search, result(equation))
                return chained([equation, reduced]) if reduced else equation
    return None


LAWS = Laws(frozenset({"if", "not", "card", "prod", "prod_over", "sup", *LINEAR}), by_laws)


@OBJECTS.register(
    *RELATIONS,
    "has_mean_over",
    "has_sup",
    cost=50,
    depths=DEEP,
    when=lambda goal: has_objects(goal) and mentions(goal, LAWS.heads),
)
def by_normal_form(context: Context, goal: Term, depth: int) -> Proof:
    plain = context.hinting(())
    equation = rewritten(plain, goal, LAWS)
    new = result(equation) if equation else goal
    facts = [fact for fact in facts_on(plain, [goal, new]) if fact.conclusion.op in RELATIONS]
    facts += [
        fact
        for fact in context.facts.all
        if fact.conclusion.op == "forall" and not goal.free.isdisjoint(fact.conclusion.free)
    ]
    inner = context.knowing(_in_normal_form(plain, fact) for fact in facts if _has_binder(fact.conclusion))
    if equation is None and (inner is context or ("normal", goal) in context.used):
        raise Stuck
    inner = inner.knowing([], ("normal", new))
    if goal.op in RELATIONS and _outline(new) == _outline(goal) and depth < _DEPTH_TO_START_AGAIN:
        proof = from_facts(inner, new, depth=depth)  # The tactics that peel have met these forms inside.
    else:
        proof = inner.prove(new, depth)
    return backward(equation, proof) if equation else proof


def _outline(goal: Term) -> Counter[object]:
    return Counter((atom.op, atom.outside) for atom in nested_atoms(goal) if atom.bound)


def _has_binder(formula: Term) -> bool:
    while formula.op in ("forall", "implies"):
        formula = formula.args[1]
    return any(atom.bound and has_objects(atom) for atom in atoms(formula))


def _in_normal_form(context: Context, fact: Proof) -> Proof:
    return forward(fact, rewritten(context.home_of(fact.conclusion).hinting(()), fact.conclusion, LAWS))


@OBJECTS.register(cost=12, depths=DEEP, when=lambda goal: mentions(goal, CHOICES.heads))
def by_choices(context: Context, goal: Term, depth: int) -> Proof:
    equation = rewritten(context.hinting(()), goal, CHOICES)
    if equation is None:
        raise Stuck
    return backward(equation, context.prove(result(equation), depth))
