"""Disjunctions, equations, existence, and facts that say that something exists."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.prover.facts import instances, leaves, signs
from pacsym.prover.facts.normal import use
from pacsym.prover.goals import first, prove
from pacsym.prover.state.registry import FORMULA, PREDICATE, SPLIT
from pacsym.prover.state.scope import Scope, negation
from pacsym.prover.state.search_state import Stuck, or_stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import nested_atoms, replace
from pacsym.terms.logic import conjuncts, eq, is_existential, le, lt
from pacsym.terms.operators import has_definition
from pacsym.terms.substitution import SubstitutionError, alpha_normal, substitute
from pacsym.terms.term import FALSE, ONE, ZERO, Term, app, subterms
from pacsym.terms.types import INT, REAL

_MAX_WITNESSES = 8


@PREDICATE.register("=", when=lambda formula: has_definition(formula.args[0]))
def by_definition_as_written(scope: Scope, formula: Term, _: int) -> Proof:
    return or_stuck(inferences.as_defined(formula))


@SPLIT.register(cost=20)
def by_connective(scope: Scope, formula: Term, depth: int) -> Proof:
    match formula.op, formula.args:
        case "=", (left, right) if depth:
            halves = [prove(scope, half, depth) for half in (le(left, right), le(right, left))]
            return inferences.linear(formula, *halves, *signs.nonzero_guards(scope, formula))
        case "!=", (left, right):
            proof = first(partial(prove, scope, side, depth) for side in (lt(left, right), lt(right, left)))
            return leaves.conclude(scope, formula, proof)
        case "or", parts if parts:
            with suppress(Stuck):
                return inferences.linear(formula, first(partial(prove, scope, p, depth) for p in parts))
            if rest := parts[1:]:
                otherwise = negation(parts[0])
                others = prove(scope.assuming(otherwise), app("or", *rest) if rest[1:] else rest[0], depth)
                return inferences.linear(formula, inferences.discharge(otherwise, others))
        case "not", (universal,) if is_existential(formula):
            with suppress(Stuck):
                return _by_contradiction(scope, formula, depth)
            return first(partial(_by_witness, scope, formula, w, depth) for w in _witnesses(scope, universal))
        case "independent" | "has_mean" | "call" | "integrable" | "tail_summable", _:
            for fact in list(instances.instances_at(scope, formula)):
                with suppress(Stuck, TooLarge):
                    fact = instances.unconditional(fact, partial(prove, scope, depth=depth))
                    return leaves.conclude(scope, formula, fact)
    raise Stuck


def _by_contradiction(scope: Scope, formula: Term, depth: int) -> Proof:
    """If nothing had the property, the facts on families would clash, whichever index is the witness."""
    universal = formula.args[0]
    if not any(part.op == "call" for part in subterms(universal)):
        raise Stuck
    clash = prove(scope.assuming(universal), FALSE, min(depth, 1))
    return inferences.linear(formula, inferences.discharge(universal, clash))


def _witnesses(scope: Scope, universal: Term) -> list[Term]:
    """Values to try for `exists`: new variables, best indices, the ends of its range, large numbers."""
    bound, body = universal.args
    numbers = [v for v in reversed(scope.variables) if v.type in (INT, REAL)]
    indices = instances.indices_in_sight(scope, body) if bound.is_integer else []
    ends = instances.ends_in(conjuncts(body.args[0]), bound) if body.op == "implies" else []
    found = [*numbers[:1], *indices, *ends, *numbers[1:], ONE, ZERO]
    if bound.type.result is REAL:
        found.insert(2, sum((app("abs", v) for v in numbers if v in universal.free), ONE + ONE))
    fitting = [value for value in dict.fromkeys(found) if value.is_integer or not bound.is_integer]
    return fitting[:_MAX_WITNESSES]


def _by_witness(scope: Scope, formula: Term, witness: Term, depth: int) -> Proof:
    universal = formula.args[0]
    try:
        instance = inferences.specialize(inferences.assume(universal), witness)
    except SubstitutionError as error:
        raise Stuck from error
    opposite = prove(scope, negation(instance.conclusion), depth)
    return inferences.linear(formula, inferences.discharge(universal, instance), opposite)


@SPLIT.register(cost=10)
def by_witness_of_fact(scope: Scope, formula: Term, depth: int) -> Proof:
    """Give a name to what a fact says exists."""
    for fact in scope.facts:
        if is_existential(fact.conclusion) and ("named", fact.conclusion) not in scope.used:
            bound, body = fact.conclusion.args[0].args
            witness = scope.unused(bound)
            body = substitute(body, {bound: witness})
            inner = scope.with_variable(witness).assuming(negation(body), mark=("named", fact.conclusion))
            enough = inferences.discharge(negation(body), prove(inner, formula, depth))
            return inferences.choose(fact, witness, body, enough)
    raise Stuck


@FORMULA.register(cost=20, levels=1)
def by_instances(scope: Scope, formula: Term, depth: int) -> Proof:
    if "instances" in scope.used or not instances.quantified_facts(scope):
        raise Stuck
    found = [*instances.blind_instances(scope, formula)]
    found += [fact for atom in nested_atoms(formula) for fact in instances.instances_at(scope, atom)]
    inner = scope.knowing([_detached(scope, fact, depth) for fact in found], mark="instances")
    return prove(inner, formula, depth)


def _detached(scope: Scope, fact: Proof, depth: int) -> Proof:
    """The fact without those of its conditions that can be proved."""
    with suppress(Stuck):
        while fact.conclusion.op == "implies":
            fact = inferences.modus_ponens(fact, prove(scope, fact.conclusion.args[0], min(depth, 1)))
    return fact


@PREDICATE.register("=")
def prove_whole(scope: Scope, formula: Term, depth: int) -> Proof:
    """`t = floor(t)`, where t is an integer once its powers are known to be."""
    term = formula.args[0]
    if formula.args[1] is not app("floor", term):
        raise Stuck
    equations, integer = [], term
    for power in (p for p in subterms(term, under_binders=False) if p.op == "^" and not p.is_integer):
        base, exponent = power.args
        lemma = use(scope, "pow_whole", prove(scope, le(0, exponent), depth), m=base, n=exponent)
        equations.append(inferences.parts(lemma)[-1])
        integer = replace(integer, alpha_normal(power), app("floor", power))
    if not equations or not integer.is_integer:
        raise Stuck
    plain = inferences.linear(eq(integer, app("floor", integer)), scope.search.lemma("floor_def", x=integer))
    return inferences.transport(plain, formula, equations)
