"""Bounds a side of the goal from inside, by what a fact or a lemma says of one of its parts, and goes on."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice, permutations, product, tee

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.kernel.ratios import ratio_of
from pacsym.prover.facts import instances, leaves, signs
from pacsym.prover.facts.family_facts import facts_on, indices_in, simplest_parts, sources_of
from pacsym.prover.facts.normal import canonical, detached, normal_fact, simplified, spelt_out, use
from pacsym.prover.facts.ranges import thresholds
from pacsym.prover.goals import apply_lemma, first, prove
from pacsym.prover.rewrites.expectations import random_factor
from pacsym.prover.state.registry import BOUND, WRITTEN
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import MAX_USER_LEMMAS, Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import (
    atoms,
    gap,
    is_arithmetic,
    nested_atoms,
    replace,
    root,
    takes_a_mean,
    tidy,
)
from pacsym.prover.symbolic.matching import Binding, Matcher
from pacsym.prover.tactics.gcongr import Source, binds, bounds, introduced
from pacsym.prover.tactics.generalization import by_generalization, opaque_parts
from pacsym.prover.tactics.tails import hoeffding_bounds, tail_bounds
from pacsym.prover.tactics.tangents import by_tangent
from pacsym.terms.logic import conjuncts, eq, le, lt
from pacsym.terms.substitution import SubstitutionError, alpha_normal, substitute
from pacsym.terms.term import ZERO, Term, app, subterms
from pacsym.terms.types import REAL

_WORK = 700
_WORK_FOR_THE_REST = 200
_MAX_STEPS = 3
_MAX_GUESSES = 4


@WRITTEN.register("<", "<=", "=", cost=38, depths=(0, 1), when=binds, work=_WORK)
def by_bounds_inside(scope: Scope, goal: Term, depth: int) -> Proof:
    if goal.op == "=":
        halves = [by_bounds_inside(scope, le(*sides), depth) for sides in permutations(goal.args)]
        return signs.by_algebra(scope, goal, *halves)
    if ("chains", goal) not in scope.memo:
        scope.memo["chains", goal] = tee(_chains(scope, goal), 2)
    for rest, facts in scope.memo["chains", goal][depth]:
        ways = [prove] if depth else [prove, by_generalization, by_tangent][: 2 + (rest.op == "<=")]
        with suppress(Stuck, TooLarge), scope.search.at_most(_WORK_FOR_THE_REST):
            enough = first(partial(way, scope, rest, depth) for way in ways)
            return signs.by_algebra(scope, goal, enough, *facts)
    raise Stuck


def _chains(scope: Scope, goal: Term) -> Iterator[tuple[Term, list[Proof]]]:
    """Stronger goals, each with the bounds that lead to it; the nearest first."""
    source, seen = partial(_stated_bounds, goal), {simplified(scope, gap(goal))}
    chains: list[tuple[Term, list[Proof], int]] = [(goal, [], 0)]
    for last, earlier, steps in chains:
        for rest, facts in _stronger_goals(scope, last, source) if steps < _MAX_STEPS else ():
            if (form := simplified(scope, gap(rest))) not in seen and scope.plausible(rest):
                seen.add(form)
                chains.append((rest, earlier + facts, steps + 1))
                yield rest, earlier + facts


def _stronger_goals(scope: Scope, goal: Term, source: Source) -> Iterator[tuple[Term, list[Proof]]]:
    """The goal with a bound in place of one side, as written or in normal form."""
    small, large = goal.args
    for is_normal, upper in product((False, True), (True, False)):
        side = small if upper else large
        equation = canonical(scope, side) if is_normal else None
        if equation or not is_normal:
            for fact in bounds(scope, inferences.right_side(equation) if equation else side, upper, source):
                sides = (fact.conclusion.args[1], large) if upper else (small, fact.conclusion.args[0])
                yield goal.with_args(sides), [fact, equation] if equation else [fact]


@BOUND.register("<", "<=", "!=", cost=60)
def signs_of_sums(scope: Scope, goal: Term) -> Iterator[Proof]:
    """A sum of squares shows its sign only before it is multiplied out."""
    for atom in nested_atoms(goal):
        if atom.op == "sum" and any(k % 2 == 0 for k in ratio_of(atom.args[1]).powers.values()):
            names = ("sum_pos", "sum_nonneg")
            with suppress(Stuck, TooLarge):
                yield first(partial(apply_lemma, scope, name, 0, **spelt_out(atom)) for name in names)


def _stated_bounds(goal: Term, scope: Scope, term: Term, upper: bool) -> Iterator[Proof]:
    term = alpha_normal(term)
    facts = chain(() if is_arithmetic(term) else _stated(goal, scope, term), _from_lemmas(scope, term, upper))
    for relation in (part for fact in facts for part in simplest_parts(scope, fact)):
        scope.proved.setdefault(relation.conclusion, relation)  # It may say that the bound has a value.
        with suppress(Stuck, TooLarge):
            yield _solved(scope, relation, term, upper)


def _stated(goal: Term, scope: Scope, term: Term) -> Iterator[Proof]:
    """Facts that may bound the term. Arithmetic has already tried those that need no instance."""
    if term.op in ("E", "Pr"):
        yield from hoeffding_bounds(scope, term)
        yield from tail_bounds(scope, le(term, goal.args[1]))
    yield from instances.instances_at(scope, term)
    for fact in facts_on(scope, term) if term.op in ("E", "Pr") and indices_in(term) else ():
        if indices_in(fact.conclusion) and takes_a_mean(fact.conclusion):
            yield normal_fact(scope, fact)
    for extreme, index in product(subterms(goal), indices_in(term)):
        if extreme.op in ("maximum", "minimum") and not extreme.is_random and index not in goal.free:
            name = "le_maximum" if extreme.op == "maximum" else "minimum_le"
            with suppress(Stuck):
                yield use(scope, name, n=index, **spelt_out(extreme))


def _solved(scope: Scope, fact: Proof, term: Term, upper: bool) -> Proof:
    """The bound that a relation puts on the term. Its side may be the term in other words."""
    relation = fact.conclusion
    if relation.op not in ("<", "<=", "="):
        raise Stuck
    side, value = relation.args[:: 1 if upper or relation.op == "=" else -1]
    if alpha_normal(side) is term or (side.op == term.op and term not in atoms(relation)):
        reasons = [] if alpha_normal(side) is term else [prove(scope, eq(side, term), 0)]
    else:
        value = root(gap(relation), term) or ZERO
        reasons = signs.factor_facts(scope, tidy(gap(relation) / (term - value)))
    if value is ZERO and not (relation.op == "=" and ZERO in relation.args):  # A sign is known anyway.
        raise Stuck
    return leaves.conclude(scope, le(term, value) if upper else le(value, term), fact, *reasons)


def _from_lemmas(scope: Scope, term: Term, upper: bool) -> Iterator[Proof]:
    lemmas, heads = scope.search.lemmas, [atom.op for atom in atoms(term)]
    own = [] if is_arithmetic(term) else scope.search.user_lemmas
    tagged = [key for head in heads for key, _ in scope.search.tagged("termwise", head)]
    if term.op == "E" and term.args[0].op == "exp":  # Lemmas on generating functions have t*X there.
        term = app("E", app("exp", Term("*", random_factor(term.args[0].args[0]))))
    for key in dict.fromkeys([*own[-MAX_USER_LEMMAS:], *tagged]):
        rule = instances.rule_of_lemma(lemmas[key])
        for relation in (part for part in conjuncts(rule.conclusion) if part.op in ("<", "<=", "=")):
            side = relation.args[not upper and relation.op != "="]
            # A bound on any exp(x) or log(x) is of use only to get at a sum or a mean inside.
            if side.op != term.op or (side.size == 2 and key not in own and not binds(term)):
                continue
            modes = (False, term.op == "E" and key in own)
            matches = (Matcher(rule.variables, lenient).match(side, term, {}) for lenient in modes)
            if binding := next(filter(None, matches), None):
                with suppress(Stuck):
                    yield _completed(scope, key, binding)


def _completed(scope: Scope, key: str, binding: Binding) -> Proof:
    """A lemma's conclusion, with guesses for the variables that matching left open."""
    rule = instances.rule_of_lemma(scope.search.lemmas[key])
    choices = [[binding[v]] if v in binding else [*_guesses(scope, rule, binding, v)] for v in rule.variables]
    for values in islice(product(*choices), _MAX_GUESSES):
        with suppress(Stuck, TooLarge):
            instance = scope.search.instance(key, dict(zip(rule.originals, values, strict=True)))
            return detached(instance, (), partial(prove, scope, depth=0))
    raise Stuck


def _guesses(scope: Scope, rule: instances.Rule, binding: Binding, variable: Term) -> Iterator[Term]:
    """The variable may be a bound, as a and b are in `a <= X <= b`, or a positive rate."""
    for condition in rule.conditions if variable.type is REAL else ():
        if condition is lt(0, variable):
            yield from (v for v in scope.variables if v.type is REAL and signs.holds(scope, lt(0, v)))
        elif variable in condition.free:
            with suppress(SubstitutionError):
                inner, body, _ = introduced(scope, substitute(condition, binding))
                for link in conjuncts(body):
                    if link.op in ("<", "<=") and variable in link.args:
                        yield from (x for x in _ends(inner, link, variable) if x.free <= {*scope.variables})


def _ends(scope: Scope, link: Term, variable: Term) -> Iterator[Term]:
    term = link.args[link.args[0] is variable]
    if len(parts := sources_of(term) or opaque_parts(term)) == 1:
        facts = [fact.conclusion for fact in facts_on(scope, parts[0])]
        ends = [replace(term, parts[0], end) for end in thresholds(facts, parts[0])]
        for end in dict.fromkeys([*ends, *thresholds(facts, term)]):
            if not end.is_random and signs.holds(scope, substitute(link, {variable: end})):
                yield end
