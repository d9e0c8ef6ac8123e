"""Peels off the structure that two sides share, by the lemmas that are tagged `gcongr`.

    goal                                              what is left to prove
    E(exp(sum(X(i), ...))) = E(prod(exp(X(i)), ...))  exp(sum(X(i), ...)) = prod(exp(X(i)), ...)
    log(sum(f(i), ...))/t <= log(sum(g(i), ...))/t    0 < t, 0 < sum(f(i), ...), and f(i) <= g(i) for each i
    Pr(X > 2) <= Pr(X^2 > 4)                          X^2 > 4, where X > 2

The same lemmas carry a bound outward. From `E(exp(X(i))) <= c`, `bounds` finds that
`log(sum(E(exp(X(i))), ...))` is at most `log(sum(c, ...))`.

A lemma concludes `f(x) <= f(y)`, `<` or `=`, where f is any expression, and assumes a relation of x and y:

    theorem div_le_div_right
      tag gcongr
      let x, y, c : real
      assume x <= y, 0 < c
      show x/c <= y/c
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import islice, permutations, product

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.prover.facts import leaves, signs
from pacsym.prover.facts.instances import condition_of, rule_of_lemma
from pacsym.prover.facts.normal import conclusion_of, normal, opened
from pacsym.prover.goals import by_stages, first, prove
from pacsym.prover.state.registry import BOUND, FORMULA, WRITTEN, Prover
from pacsym.prover.state.scope import Scope, is_unsampled
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import nested_atoms
from pacsym.prover.symbolic.matching import Binding, Matcher
from pacsym.prover.tactics.generalization import would_suffice
from pacsym.prover.tactics.lemmas import with_matching_lemmas
from pacsym.terms.logic import all_of, conjuncts, eq, le
from pacsym.terms.substitution import alpha_normal, function, substitute
from pacsym.terms.tags import differing_parts
from pacsym.terms.term import BINDERS, OUTCOME_BINDERS, Term, subterms

# Facts `term <= t` if the flag is set, and else `t <= term`.
Source = Callable[[Scope, Term, bool], Iterator[Proof]]
_Prover = Callable[[Scope, Term], Proof]
_Choice = tuple[Term, Proof | None]
_WORK = 450
_WORK_FOR_A_PREMISE = 150
_MAX_BOUNDS = 3
_MAX_PAIRS = 8


def binds(term: Term) -> bool:
    return any(part.op in BINDERS or part.op in OUTCOME_BINDERS for part in subterms(term))


@WRITTEN.register("<", "<=", "=", cost=20, depths=(0,), when=binds, work=_WORK)
@WRITTEN.register("<", "<=", "=", cost=20, depths=(2,), when=lambda goal: not binds(goal), work=_WORK)
def by_gcongr(scope: Scope, goal: Term, _: int) -> Proof:
    with suppress(Stuck, TooLarge):
        return _peel(scope, goal, _premise, 1)
    new, used = normal(scope, goal)
    if goal.args[0].op == goal.args[1].op:  # else the normal forms may be alike
        raise Stuck
    return inferences.transport(_peel(scope, new, _premise, 1), goal, used)


def _premise(scope: Scope, goal: Term, depth: int) -> Proof:
    """What is left may be peeled again, or be a step like any other."""
    with suppress(Stuck, TooLarge):
        return prove(scope, goal, 0)
    if not scope.plausible(goal):
        raise Stuck
    with suppress(Stuck):
        return by_stages(scope, goal, 0, WRITTEN) if binds(goal) else _peel(scope, goal, _premise, depth)
    with scope.search.at_most(_WORK_FOR_A_PREMISE):
        informed = with_matching_lemmas(scope, goal, 0)
        return first(partial(prove, informed, goal, left) for left in (0, depth))


def _peel(scope: Scope, goal: Term, then: Prover, depth: int) -> Proof:
    """One layer. `then` proves the relations between the parts."""
    if goal.op not in ("<", "<=", "=") or goal.args[0].op != goal.args[1].op or not goal.args[0].args:
        raise Stuck
    small, large = goal.args
    for key, variables, conclusion in _lemmas(scope, goal.op, small.op):
        for sides in product(_orders(small), _orders(large)):
            if binding := Matcher(variables).match(conclusion, goal.with_args(sides), {}):
                with suppress(Stuck, TooLarge):
                    return _apply(scope, key, binding, goal, lambda inner, part: then(inner, part, depth))
    if goal.op != "=" or len(small.args) != len(large.args):
        raise Stuck
    if small.op in BINDERS or small.op in OUTCOME_BINDERS:
        halves = [_peel(scope, le(*sides), then, depth) for sides in permutations(goal.args)]
        return inferences.linear(goal, *halves)
    pairs = [pair for pair in zip(small.args, large.args, strict=True) if pair[0] is not pair[1]]
    if any(one.is_formula or one.parameters for one, _ in pairs):
        raise Stuck
    return inferences.congruence(small, large, [then(scope, eq(*pair), depth) for pair in pairs])


def _orders(term: Term) -> list[Term]:
    return [term, term.with_args(term.args[::-1])] if term.op in ("+", "*") else [term]


def _lemmas(scope: Scope, relation: str, head: str) -> Iterator[tuple[str, tuple[Term, ...], Term]]:
    for key, _ in scope.search.tagged("gcongr", head):
        rule = rule_of_lemma(scope.search.lemmas[key])
        if rule.conclusion.op == relation:
            yield key, rule.variables, rule.conclusion


def _apply(scope: Scope, key: str, binding: Binding, goal: Term, then: _Prover) -> Proof:
    lemma = scope.search.lemmas[key]
    rule = rule_of_lemma(lemma)
    values = {original: binding[v] for v, original in zip(rule.variables, rule.originals, strict=True)}
    instance = scope.search.instance(key, values)
    main = [substitute(condition, binding) for condition in _main_premises(scope, key)]
    sides = set(map(alpha_normal, [*main, *[Term("surely", (premise,)) for premise in main]]))
    conditions = conjuncts(condition_of(lemma, instance))
    # The side conditions are cheap, so they come first.
    proofs = [prove(scope, part, 0) for part in conditions if alpha_normal(part) not in sides]
    for condition in (part for part in conditions if alpha_normal(part) in sides):
        inner, body, closings = introduced(scope, condition)
        proof = inferences.linear(body, *[_reflexive(inner, p) or then(inner, p) for p in conjuncts(body)])
        for close in reversed(closings):
            proof = close(proof)
        proofs.append(proof)
    fact = conclusion_of(instance, *proofs)
    if alpha_normal(goal) in map(alpha_normal, conjuncts(fact.conclusion)):
        return inferences.linear(goal, fact)
    return leaves.conclude(scope, goal, fact)


def _reflexive(scope: Scope, formula: Term) -> Proof | None:
    same = formula.op in ("<=", "=") and alpha_normal(formula.args[0]) is alpha_normal(formula.args[1])
    return signs.by_algebra(scope, formula) if same else None


def _main_premises(scope: Scope, key: str) -> list[Term]:
    """Those that relate a variable of one side to its like on the other."""
    rule = rule_of_lemma(scope.search.lemmas[key])
    pairs = differing_parts(*map(alpha_normal, rule.conclusion.args))
    return [c for c in rule.conditions if any(c.free.issuperset(pair) for pair in pairs)]


def introduced(scope: Scope, formula: Term) -> tuple[Scope, Term, list[Callable[[Proof], Proof]]]:
    """What is under the formula's quantifiers and conditions, and the inferences that put them back."""
    closings: list[Callable[[Proof], Proof]] = []
    while formula.op in ("forall", "implies", "surely"):
        if formula.op == "forall":
            index, (formula,) = opened(scope, [formula])
            closings.append(partial(inferences.generalize, index))
        elif formula.op == "implies":
            condition, formula = formula.args
            scope = scope.assuming(condition, mark=None if condition.is_random else "summand")
            closings.append(partial(inferences.discharge, condition))
        else:
            scope, (formula,) = scope.steady, formula.args
            closings.append(inferences.every_outcome)
    return scope, formula, closings


def bounds(scope: Scope, term: Term, upper: bool, source: Source) -> list[Proof]:
    """Bounds on the term: from the source, then from what the source says of its parts."""
    key = ("gcongr", term, upper, source)
    if key not in scope.memo:
        scope.memo[key] = []
        if binds(term) or is_unsampled(term):
            found = [*islice(source(scope, term, upper), _MAX_BOUNDS)]
            scope.memo[key] = [*found, *islice(_from_inside(scope, term, upper, source), _MAX_BOUNDS)]
    known: list[Proof] = scope.memo[key]
    return known


def _from_inside(scope: Scope, term: Term, upper: bool, source: Source) -> Iterator[Proof]:
    seen = set()
    for (key, variables, conclusion), reading in product(_lemmas(scope, "<=", term.op), _orders(term)):
        ours, theirs = conclusion.args[:: 1 if upper else -1]
        if not (binding := Matcher(variables).match(ours, reading, {})):
            continue
        pairs = differing_parts(alpha_normal(ours), alpha_normal(theirs))
        choices = [[*_values(scope, key, binding, y, source), (binding[x], None)] for x, y in pairs]
        for chosen in list(product(*choices))[:-1]:
            full = binding | {y: value for (_, y), (value, _) in zip(pairs, chosen, strict=True)}
            facts = {alpha_normal(fact.conclusion): fact for _, fact in chosen if fact}
            if frozenset(facts) not in seen:
                with suppress(Stuck, TooLarge):
                    goal = le(*(term, substitute(theirs, full))[:: 1 if upper else -1])
                    yield _apply(scope, key, full, goal, partial(_given, facts))
                    seen.add(frozenset(facts))


def _given(facts: Mapping[Term, Proof], scope: Scope, formula: Term) -> Proof:
    return facts.get(alpha_normal(formula)) or prove(scope, formula, 0)


def _values(scope: Scope, key: str, binding: Binding, unknown: Term, source: Source) -> Iterator[_Choice]:
    """Values for a lemma's variable, each with the bound that meets the lemma's premise on it."""
    for premise in _main_premises(scope, key):
        if unknown in premise.free and not unknown.is_formula:
            outer = scope.steady if unknown.is_random else scope
            inner, body, _ = introduced(outer, substitute(premise, binding))
            for link in (link for link in conjuncts(body) if link.op == "<=" and unknown in link.free):
                upper = unknown in link.args[1].free
                part, place = link.args[:: 1 if upper else -1]
                for fact in bounds(inner, part, upper, source) if unknown not in part.free else ():
                    value = fact.conclusion.args[upper]
                    yield function(place.args[1:], value) if unknown.parameters else value, fact


@BOUND.register("<", "<=", cost=40, when=binds)
def comparisons(scope: Scope, goal: Term) -> Iterator[Proof]:
    """A sum or product on the left may be below its like on the right, whatever stands around them."""
    for small, large in product(*[nested_atoms(side) for side in goal.args]):
        if small.op in ("sum", "prod") and small is not large and (small, large) != goal.args:
            with suppress(Stuck, TooLarge):
                if small.outside == large.outside and would_suffice(scope, goal, le(small, large)):
                    yield _peel(scope, le(small, large), _premise, 1)


@FORMULA.register(cost=50, levels=1)
def by_comparing_atoms(scope: Scope, formula: Term, depth: int) -> Proof:
    """Look for a product, a mean or a probability below another, in the goal and the facts."""
    ours = [atom for atom in nested_atoms(formula) if atom.op in ("Pr", "E", "prod")]
    if not ours or "compared" in scope.used:
        raise Stuck
    facts = all_of(fact.conclusion for fact in reversed(leaves.related_facts(scope, formula)))
    candidates = dict.fromkeys([*ours, *[atom for atom in nested_atoms(facts) if atom.op in ("Pr", "E")]])
    pairs = [(a, b) for a, b in permutations(candidates, 2) if a.op == b.op and (a in ours or b in ours)]
    found = []
    for small, large in pairs[:_MAX_PAIRS]:
        with suppress(Stuck):
            found.append(_peel(scope.steady, le(small, large), prove, depth + (small.op == "Pr")))
    if not found:
        raise Stuck
    return prove(scope.knowing(found, mark="compared"), formula, depth)
