"""Puts a bound in the place of one term of an inequality, or compares two like terms, and goes on."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

from pacsym.kernel import Proof
from pacsym.kernel.ratios import ratio_of
from pacsym.prover.objects.core.context import FAILURES, OBJECTS, Context
from pacsym.prover.objects.core.guesses import facts_in_sight, guesses
from pacsym.prover.objects.core.intake import reduction
from pacsym.prover.objects.core.lemmas import Reading, matched, met, readings, tagged_matches
from pacsym.prover.objects.core.lookup import facts_on
from pacsym.prover.objects.core.rewriting import forward
from pacsym.prover.objects.tactics.existence import stated_ends
from pacsym.prover.objects.tactics.linearity import size_of
from pacsym.prover.objects.tactics.logic import by_facts, from_facts
from pacsym.prover.state.registry import DEEP, has_atom
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic.algebra import atoms, combination, gap, nested_atoms, product, replace, root
from pacsym.prover.symbolic.matching import Binding, fingerprint
from pacsym.terms.core import core
from pacsym.terms.logic import conjuncts, le
from pacsym.terms.objects import has_objects, is_object
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import ONE, RELATIONS, ZERO, Term, subterms

_MAX_GUESSES = 3
_MAX_OWN_LEMMAS = 12
_MAX_PAIRS = 6
_WORK_FOR_A_PAIR = 400


def _large_terms(formula: Term) -> list[Term]:
    return [
        a
        for a in reversed(nested_atoms(formula))
        if has_objects(a) and (a.bound or a.op in ("card", "Pr", "E"))
    ]


def _is_on_the_small_side(goal: Term, atom: Term) -> bool:
    """A factor such as 1/m is taken to be positive. If it is not, the bound is of no use, and no harm."""
    if found := combination(gap(goal), [atom]) if atom in atoms(goal) else None:
        return ratio_of(found[0][atom]).scale < 0
    return atom in nested_atoms(goal.args[0])


def _bound_by(relation: Term, atom: Term, upper: bool) -> Term | None:
    """The value that the relation puts above the atom, or below it."""
    if relation.op not in ("<", "<=", "="):
        return None
    for side, other in (relation.args, relation.args[::-1]):
        if fingerprint(side) == fingerprint(atom) and (
            relation.op == "=" or (side is relation.args[0]) == upper
        ):
            return other
    is_right_way = atom in atoms(relation) and (
        relation.op == "=" or _is_on_the_small_side(relation, atom) == upper
    )
    return root(gap(relation), atom) if is_right_way else None


def _own_matches(context: Context, atom: Term, upper: bool) -> Iterator[tuple[Reading, Binding]]:
    """The author's latest results need no tag."""
    search = context.search
    for key in search.object_lemmas[-_MAX_OWN_LEMMAS:]:
        for relation in (
            part for part in conjuncts(core(search.lemmas[key].goal)) if part.op in ("<", "<=", "=")
        ):
            side = relation.args[not upper and relation.op != "="]
            for reading in readings(search, key, atom, facts_in_sight(context)) if side.op == atom.op else ():
                if binding := matched(reading.rule.variables, reading.renamed(side), atom):
                    yield reading, binding


def _completions(context: Context, reading: Reading, goal: Term, binding: Binding) -> Iterator[Binding]:
    """An object that the match left open is most likely one that the goal mentions."""
    missing = [variable for variable in reading.rule.variables if variable not in binding]
    if all(is_object(variable) and not variable.parameters for variable in missing):
        terms = [term for term in subterms(goal) if term.free <= goal.free]
        for values in itertools.product(*[[t for t in terms if t.type is v.type] for v in missing]):
            yield binding | dict(zip(missing, values, strict=True))
    if missing:
        yield from (guess.binding for guess in guesses(context, reading, goal, binding))


def _from_lemmas(context: Context, goal: Term, atom: Term, upper: bool) -> Iterator[Proof]:
    for reading, binding in (
        *_own_matches(context, atom, upper),
        *tagged_matches(context.search, "estimate", atom),
    ):
        for values in islice(_completions(context, reading, goal, binding), _MAX_GUESSES):
            with suppress(*FAILURES):
                instance = reading.instance(context.search, values)
                said = conjuncts(
                    instance.conclusion.args[1]
                    if instance.conclusion.op == "implies"
                    else instance.conclusion
                )
                if any(_bound_by(part, atom, upper) for part in said):
                    fact = met(context, instance)
                    yield forward(fact, reduction(context.search, fact.conclusion))


@OBJECTS.register("<", "<=", cost=55, levels=1, depths=range(2, 100))
def by_estimate(context: Context, goal: Term, depth: int) -> Proof:
    for atom in _large_terms(goal):
        upper = _is_on_the_small_side(goal, atom)
        stated = [fact for fact in facts_on(context, [atom], 1) if not _is_routine(fact.conclusion)]
        for fact in chain(stated, _from_lemmas(context, goal, atom, upper)):
            for value in filter(None, (_bound_by(part, atom, upper) for part in conjuncts(fact.conclusion))):
                if ("estimate", fingerprint(value)) not in context.used and atom not in nested_atoms(value):
                    with suppress(*FAILURES):
                        inner = context.knowing([], ("estimate", fingerprint(atom)))
                        enough = inner.gradually(replace(alpha_normal(goal), atom, value), depth)
                        return from_facts(context, goal, fact, enough, depth=2)
    raise Stuck


@OBJECTS.register("<=", cost=43, depths=DEEP, when=has_atom("sum_over"))
def by_known_bound(context: Context, goal: Term, _: int) -> Proof:
    """Where a lemma settles the goal at once, it saves a long search point by point."""
    sums = [atom for atom in atoms(goal) if atom.op == "sum_over"]
    if len(sums) == 1:
        for fact in _from_lemmas(context, goal, sums[0], _is_on_the_small_side(goal, sums[0])):
            with suppress(*FAILURES):
                return by_facts(context.knowing([fact]), goal, 0)
    raise Stuck


def _is_routine(formula: Term) -> bool:
    """Arithmetic has tried a bound by a number already."""
    return not any(atom.bound or atom.op in ("Pr", "E") for atom in nested_atoms(formula)) or (
        len(atoms(formula)) == 1 and len(_large_terms(formula)) == 1
    )


@OBJECTS.register("<", "<=", cost=78, levels=1, depths=range(2, 100))
def by_comparing(context: Context, goal: Term, depth: int) -> Proof:
    """A mean, a sum or a count may be below its like, in the goal or in a fact, wherever they stand."""
    ours = _large_terms(goal)
    theirs = [atom for fact in reversed(context.facts.all) for atom in _large_terms(fact.conclusion)]
    small = [atom for atom in ours if _is_on_the_small_side(goal, atom)]
    large = [atom for atom in ours if atom not in small]
    pairs = [
        *itertools.product(small, large),
        *itertools.product(small, theirs),
        *itertools.product(theirs, large),
    ]
    alike = (
        pair
        for pair in dict.fromkeys(pairs)
        if _are_comparable(*pair) and le(*pair) is not alpha_normal(goal)
    )
    found = []
    for pair in islice(alike, _MAX_PAIRS):
        with suppress(*FAILURES), context.search.at_most(_WORK_FOR_A_PAIR * depth):
            found.append(context.gradually(le(*pair), depth))
            return from_facts(context, goal, *found, depth=depth + 1)
    raise Stuck


def _are_comparable(one: Term, other: Term) -> bool:
    kinds = [[end.type for end in atom.outside] for atom in (one, other)]
    return one is not other and one.op == other.op and kinds[0] == kinds[1]


def _ranges(context: Context, binder: Term) -> Iterator[Proof]:
    """It lies between what it would be with the least and the largest value that its body may have."""
    inner, body = context.inside(binder)
    assert inner.opened
    size = ONE if binder.op == "sup" else size_of(binder)
    for end in dict.fromkeys([*stated_ends(inner, body, frozenset([inner.opened]))[0], ZERO]):
        for order in (1, -1):
            if inner.maybe(le(*(end, body)[::order]), end is ZERO and order > 0):
                yield from filter(None, [context.maybe(le(*(product([end, size]), binder)[::order]), 1)])


@OBJECTS.register(*RELATIONS, cost=71, depths=range(2, 100))
def by_ranges(context: Context, goal: Term, depth: int) -> Proof:
    formulas = [goal, *[fact.conclusion for fact in facts_on(context, [goal], 1)]]
    binders = dict.fromkeys(
        a for f in formulas for a in _large_terms(f) if a.op in ("mean_over", "sum_over", "sup")
    )
    found = [fact for binder in islice(binders, _MAX_PAIRS) for fact in _ranges(context, binder)]
    if not found:
        raise Stuck
    return from_facts(context, goal, *found, depth=depth)
