"""That a mean or a supremum exists, since its body is bounded; and that a set is finite, inside another."""

from __future__ import annotations

from contextlib import suppress

from pacsym.kernel import Proof
from pacsym.prover.facts.normal import spelt_out
from pacsym.prover.objects.core.context import FAILURES, OBJECTS, STRUCTURE, Context
from pacsym.prover.objects.core.lemmas import apply, instance_of, met
from pacsym.prover.objects.core.lookup import facts_on, leaf, with_meanings
from pacsym.prover.objects.core.rewriting import forward, with_body
from pacsym.prover.state.registry import DEEP
from pacsym.prover.state.search_state import Stuck, remembered
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import gap, relations, root, total
from pacsym.prover.symbolic.reduction import reduced
from pacsym.terms.logic import eq, is_existential, le
from pacsym.terms.substitution import alpha_normal, function
from pacsym.terms.term import Term, app

_Moving = frozenset[Term]  # the variables that a bound must not mention


def values_of(binder: Term, letter: str = "f") -> dict[str, Term]:
    """Those that make a lemma on `sup(f(h), h, H)`, `E(f(z), z, D)` or the like speak of this binder."""
    if len(binder.outside) != 1:
        return spelt_out(binder, letter)
    domain = "H" if binder.outside[0].type.value.name == "set" else "D"
    return {letter: function(binder.bound, binder.inside[0]), domain: binder.outside[0]}


@STRUCTURE.register("has_mean_over", "has_sup", "finite", cost=25)
def at_home(context: Context, goal: Term, depth: int) -> Proof | None:
    """Many goals need the same, so it is proved as far out as it can be, once."""
    home = context.home_of(goal).hinting(())
    if home is not context:
        with suppress(*FAILURES):
            return context.home_of(goal).record(home.prove(goal, depth))
    return None


@OBJECTS.register("has_mean_over", "has_sup", cost=11, depths=DEEP)
def by_bound(context: Context, goal: Term, _: int) -> Proof:
    inner, body = context.inside(goal)
    assert inner.opened
    with suppress(*FAILURES):  # One bound for all the draws around it then serves each of their means.
        return _exists(context, goal, inner, _bound(inner, body, inner.drawn))
    return _exists(context, goal, inner, _bound(inner, body, frozenset([inner.opened])))


def _asks_for_a_bound(goal: Term) -> bool:
    """As `exists c : real, forall z : Z, abs(f(z)) <= c` does."""
    if not is_existential(goal) or goal.args[0].args[1].op != "not":
        return False
    c, last = goal.args[0].args[0], goal.args[0].args[1].args[0]
    while last.op in ("forall", "implies"):
        last = last.args[1]
    return last.op == "<=" and last.args[0].op == "abs" and last.args[1] is c and c not in last.args[0].free


@OBJECTS.register(cost=15, depths=DEEP, when=_asks_for_a_bound)
def by_uniform_bound(context: Context, goal: Term, _: int) -> Proof:
    universal = goal.args[0]
    moving: set[Term] = set()
    inner, last = context, universal.args[1].args[0]
    while last.op == "forall":
        inner, last = inner.under(last)
        moving.update(filter(None, [inner.opened]))
    bound = _bound(inner, last.args[0].args[0], frozenset(moving))
    case = inferences.specialize(inferences.assume(universal), _size(bound))
    return inferences.linear(goal, inferences.discharge(universal, case), inner.closed_up_to(context, bound))


def _exists(context: Context, predicate: Term, inner: Context, bound: Proof) -> Proof:
    name = "has_sup_of_bounded" if predicate.op == "has_sup" else "has_mean_of_bounded"
    return context.record(apply(context, name, inner.closed(bound), c=_size(bound), **values_of(predicate)))


def _size(bound: Proof) -> Term:
    return bound.conclusion.args[1]


def _bound(context: Context, term: Term, moving: _Moving) -> Proof:
    """`abs(term) <= c`."""

    def find() -> Proof:
        context.search.spend(0.2)
        size = alpha_normal(app("abs", term))
        parts = inferences.parts(_reason(context, term, moving))
        part = next(
            p for p in parts if p.conclusion.op == "<=" and alpha_normal(p.conclusion.args[0]) is size
        )
        return inferences.linear(le(app("abs", term), _size(part)), part)

    return remembered(context.memo, ("bound", term, moving), find)


def _reason(context: Context, term: Term, moving: _Moving) -> Proof:
    if moving.isdisjoint(term.free):
        return inferences.linear(le(app("abs", term), app("abs", term)))
    if term.op in ("call", "apply", "indicator", "card"):
        return _stated_bound(context, term, moving)
    with suppress(*FAILURES):
        return _from_parts(context, term, moving)
    return _stated_bound(context, term, moving)


def _from_parts(context: Context, term: Term, moving: _Moving) -> Proof:
    match term.op, term.args:
        case "neg" | "abs" | "exp", (x,):
            one = _bound(context, x, moving)
            return apply(context, "abs_le_of_one", one, x=x, a=_size(one))
        case "+" | "-" | "*" | "min" | "max" | "if", (*test, x, y):
            one, other = _bound(context, x, moving), _bound(context, y, moving)
            values = {
                "x": x,
                "y": y,
                "a": _size(one),
                "b": _size(other),
                **dict(zip("A", test, strict=False)),
            }
            return apply(context, "abs_if_le" if test else "abs_le_of_two", one, other, **values)
        case "/", (x, y) if moving.isdisjoint(y.free):
            one = _bound(context, x, moving)
            return apply(context, "abs_div_le", one, x=x, y=y, a=_size(one))
        case "^", (x, n) if n.is_integer and moving.isdisjoint(n.free):
            one = _bound(context, x, moving)
            return apply(context, "abs_pow_le", one, x=x, n=n, a=_size(one))
        case "sum" | "prod" | "sum_over", _ if all(moving.isdisjoint(end.free) for end in term.outside):
            inner, body = context.inside(term)
            assert inner.opened
            each = _bound(inner, body, moving)
            sizes = function((inner.opened,), _size(each))
            return apply(context, f"abs_{term.op}_le", inner.closed(each), g=sizes, **values_of(term))
        case "sup" | "mean_over", _:
            inner, body = context.inside(term)
            assert inner.opened
            each = _bound(inner, body, moving | {inner.opened})
            predicate = Term(f"has_{term.op}", term.args)
            exists = context.lookup(predicate) or _exists(context, predicate, inner, each)
            return apply(
                context, f"abs_{term.op}_le", inner.closed(each), exists, c=_size(each), **values_of(term)
            )
    raise Stuck


def stated_ends(context: Context, term: Term, moving: _Moving) -> tuple[list[Term], list[Proof]]:
    """The values with which the facts compare the term or its size, and those facts."""
    size = app("abs", term)
    facts = with_meanings(context.search, [term], facts_on(context, [term], 1))
    ends = dict.fromkeys(
        end
        for fact in facts
        for relation in relations(fact.conclusion)
        for atom in map(alpha_normal, (term, size))
        if (end := root(gap(relation), atom)) is not None and moving.isdisjoint(end.free)
    )
    return list(ends), facts


def _stated_bound(context: Context, term: Term, moving: _Moving) -> Proof:
    size = app("abs", term)
    ends, facts = stated_ends(context, term, moving)
    if not ends:
        raise Stuck
    bound = le(size, total(app("abs", end) for end in ends))
    return leaf(context.search, bound, with_meanings(context.search, [bound], facts))


@OBJECTS.register("has_sup", cost=30, depths=DEEP)
def by_larger_supremum(context: Context, goal: Term, depth: int) -> Proof:
    for fact in context.facts.all:
        if fact.conclusion.op == "has_sup" and fact.conclusion.outside[0].type is goal.outside[0].type:
            larger = {"g": values_of(fact.conclusion)["f"], "A": fact.conclusion.outside[0]}
            with suppress(*FAILURES):
                return apply(context, "has_sup_of_le", fact, **larger, **values_of(goal))
    raise Stuck


@OBJECTS.register("has_mean_over", cost=30, depths=DEEP)
def by_equal_body(context: Context, goal: Term, depth: int) -> Proof:
    inner, body = context.inside(goal)
    for fact in reversed(context.facts.all):
        is_alike = fact.conclusion.op == goal.op and fact.conclusion.outside == goal.outside
        if is_alike and (same := inner.maybe(eq(inner.body_of(fact.conclusion), body), min(depth, 1))):
            return forward(fact, with_body(inner, fact.conclusion, same))
    raise Stuck


@OBJECTS.register("finite", cost=30, depths=DEEP)
def by_finite_superset(context: Context, goal: Term, depth: int) -> Proof:
    for fact in reversed(context.facts.all):
        if fact.conclusion.op == "finite" and fact.conclusion.args[0].type is goal.args[0].type:
            with suppress(*FAILURES):
                law = instance_of(context.search, "finite_subset", A=goal.args[0], B=fact.conclusion.args[0])
                return met(context, law, fact)
    raise Stuck


@OBJECTS.register("finite", cost=32, depths=DEEP, when=lambda goal: goal.args[0].op == "set")
def by_finite_parts(context: Context, goal: Term, depth: int) -> Proof:
    """A union of many sets is finite if each is."""
    x, condition = goal.args[0].args
    if condition.op != "or" or len(condition.args) < 3:
        raise Stuck
    first, rest = (
        reduced(app("set", x, part)) for part in (condition.args[0], app("or", *condition.args[1:]))
    )
    halves = [context.condition(app("finite", half), depth) for half in (first, rest)]
    union = apply(context, "finite_union_of_two", *halves, A=first, B=rest)
    return apply(context, "finite_subset", union, A=goal.args[0], B=union.conclusion.args[0])
