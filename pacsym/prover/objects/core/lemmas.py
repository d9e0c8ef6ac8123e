"""Applies lemmas that may have type variables: by name, by tag, or at the instance that a goal suggests."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import product
from typing import NamedTuple

from pacsym.kernel import Proof
from pacsym.kernel.statements import hypotheses, obligation
from pacsym.prover.facts.instances import Rule
from pacsym.prover.facts.normal import detached
from pacsym.prover.objects.core.context import Context
from pacsym.prover.state.search_state import SearchState, Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.matching import Binding, Matcher, as_function
from pacsym.prover.symbolic.reduction import reduced
from pacsym.terms.claim import LIBRARY_PREFIX, Claim
from pacsym.terms.core import core
from pacsym.terms.logic import all_of, conjuncts
from pacsym.terms.shapes import is_matrix
from pacsym.terms.substitution import retyped, substitute
from pacsym.terms.term import Operand, Term, as_term, subterms, var
from pacsym.terms.types import TYPE, IllTyped, Type
from pacsym.terms.unification import type_values, type_variables, types_given

Types = tuple[tuple[Term, Term], ...]  # each type variable, with its value
_Signature = tuple[str, tuple[Type, ...]]
_MAX_READINGS = 3


class Reading(NamedTuple):
    """A lemma at some types."""

    key: str
    types: Types
    rule: Rule

    def instance(self, search: SearchState, binding: Binding) -> Proof:
        return search.instance(self.key, dict(self.types) | self.rule.values_of(binding))

    def renamed(self, term: Term) -> Term:
        """A part of the lemma, in the variables of the rule."""
        return _renamed(term, self.types, self.rule.originals, self.rule.variables)


@lru_cache(maxsize=5_000)
def _renamed(term: Term, types: Types, originals: tuple[Term, ...], variables: tuple[Term, ...]) -> Term:
    return reduced(
        substitute(term, dict(types) | dict(zip(originals, map(as_function, variables), strict=True)))
    )


@lru_cache(maxsize=2_000)
def _rule(lemma: Claim, types: Types) -> Rule:
    originals = tuple(v for v in lemma.variables if v not in dict(types))
    variables = tuple(var(f"?{n}", retyped(v, dict(types)).type) for n, v in enumerate(originals))
    rename = partial(_renamed, types=types, originals=originals, variables=variables)
    conditions = conjuncts(all_of(rename(core(assumption)) for assumption in lemma.assumptions))
    return Rule(variables, tuple(conditions), rename(core(lemma.goal)), originals)


@lru_cache(maxsize=5_000)
def _signatures(term: Term) -> tuple[_Signature, ...]:
    """Each operator with the types of its arguments, but those that any number fits."""
    found = []
    for part in subterms(term):
        if part.args and part.op != "call":
            types = [
                a.type.value for a in part.args if a in part.bound or not (a.type.is_number or a.is_formula)
            ]
            types = [part.type.value] if part.op == "if" else types
            found += [(part.op, tuple(types))] if types else []
    return tuple(dict.fromkeys(found))


@lru_cache(maxsize=5_000)
def _likely_types(
    lemma: Claim, given: Types, wanted: tuple[_Signature, ...], known: tuple[_Signature, ...]
) -> list[Types]:
    """Those at which most of the lemma's operators occur in the goal, or else in the facts."""
    unknown = type_variables(*lemma.assumptions, lemma.goal)
    ours = _signatures(all_of(map(core, (lemma.goal, *lemma.assumptions))))
    votes: dict[Term, Counter[Term]] = {T: Counter() for T in unknown}
    for (op, patterns), (weight, theirs) in product(ours, ((4, wanted), (1, known))):
        for other, found in theirs:
            for T, type in (
                type_values(zip(patterns, found, strict=False), unknown).items() if op == other else ()
            ):
                votes[T][type] += weight
    for T in (T for T in unknown if T.type is not TYPE and not votes[T]):
        votes[T].update(
            size
            for _, found in (*wanted, *known)
            for type in found
            if type.name == "matrix"
            for size in type.sizes
        )
    choices = [
        [dict(given)[T]] if T in dict(given) else [x for x, _ in votes[T].most_common(4)] for T in unknown
    ]

    def score(values: tuple[Term, ...]) -> float:
        types = dict(zip(unknown, values, strict=True))
        at_types = {(op, tuple(retyped(var("x", p), types).type for p in patterns)) for op, patterns in ours}
        namesakes = sum(T in value.free for T, value in types.items())
        return 4 * len(at_types.intersection(wanted)) + len(at_types.intersection(known)) + namesakes / 10

    ranked = sorted(product(*choices), key=score, reverse=True)[:_MAX_READINGS]
    return [tuple(zip(unknown, values, strict=True)) for values in ranked]


def readings(
    search: SearchState,
    key: str,
    goal: Term,
    facts: Sequence[Term] = (),
    given: Mapping[Term, Term] | None = None,
) -> Iterator[Reading]:
    lemma = search.lemmas[key]
    known = tuple(dict.fromkeys(signature for fact in facts for signature in _signatures(fact)))
    for types in _likely_types(lemma, tuple((given or {}).items()), _signatures(goal), known):
        with suppress(IllTyped):
            yield Reading(key, types, _rule(lemma, types))


@lru_cache(maxsize=20_000)
def matched(variables: tuple[Term, ...], pattern: Term, target: Term) -> Binding | None:
    return Matcher(variables).match(pattern, target, {})


def tagged_matches(search: SearchState, kind: str, target: Term) -> Iterator[tuple[Reading, Binding]]:
    """The lemmas with this tag whose tagged part matches the target."""
    for key, pattern in search.tagged(kind, target.op):
        if _could_match(pattern, target):
            search.spend(0.03)
            for reading in readings(search, key, target, (), _types_in_place(pattern, target)):
                if (binding := matched(reading.rule.variables, reading.renamed(pattern), target)) is not None:
                    yield reading, binding
                    break


def _types_in_place(pattern: Term, target: Term) -> dict[Term, Term]:
    """What the parts that stand in the same place say of the type variables."""

    def pairs(ours: Term, theirs: Term) -> Iterator[tuple[Type, Type]]:
        if is_matrix(ours):
            yield ours.type, theirs.type
        if ours.bound and ours.op == theirs.op:
            yield ours.bound[0].type, theirs.bound[0].type
        if (
            ours.op == theirs.op
            and len(ours.args) == len(theirs.args)
            and ours.op not in ("call", "and", "or")
        ):
            for pair in zip(ours.args, theirs.args, strict=True):
                yield from pairs(*pair)

    return type_values(pairs(pattern, target), type_variables(pattern))


def _could_match(pattern: Term, target: Term) -> bool:
    """A quick look at the operators, which spares working out the types."""
    if pattern.op in ("var", "call", "in", "apply") or (
        pattern.type.is_number and not pattern.bound and pattern.op in "+-*/"
    ):
        return True
    if pattern.op != target.op and {pattern.op, target.op} != {"same", "="}:
        return False
    return pattern.op in ("and", "or", "same") or all(map(_could_match, pattern.args, target.args))


def instance_of(search: SearchState, name: str, /, **values: Operand) -> Proof:
    """A library lemma, at the types that these values have."""
    if not search.has(name):
        raise Stuck
    variables = {v.name: v for v in search.lemmas[LIBRARY_PREFIX + name].variables}
    types = types_given(variables, [(letter, as_term(value)) for letter, value in values.items()])
    return search.lemma(name, **values | {T.name: type for T, type in types.items()})


def apply(context: Context, name: str, *given: Proof, **values: Operand) -> Proof:
    """A library lemma's conclusion. The conditions that are not given are proved."""
    return met(context, instance_of(context.search, name, **values), *given)


def met(context: Context, instance: Proof, *given: Proof, depth: int = 1) -> Proof:
    """What the instance says. That this has a value is only noted."""
    fact, lemma = instance, context.search.lemmas[instance.name]
    if has_conditions(context.search, instance):
        fact = detached(instance, given, partial(context.condition, depth=depth))
    count = len(conjuncts(all_of([core(lemma.goal)])))
    if len(conjuncts(obligation(lemma))) == count:
        return fact
    for part in fact.conclusion.args[:-count]:
        context.record(inferences.linear(part, fact))
    said = fact.conclusion.args[-count:]
    return inferences.linear(Term("and", said) if said[1:] else said[0], fact)


def has_conditions(search: SearchState, instance: Proof) -> bool:
    return bool(hypotheses(search.lemmas[instance.name]))


def last_condition(instance: Proof) -> Term:
    return conjuncts(instance.conclusion.args[0])[-1]
