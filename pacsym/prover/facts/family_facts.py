"""What the facts on families say of the members that a term mentions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.prover.facts import signs
from pacsym.prover.facts.normal import normal_fact
from pacsym.prover.state.scope import Scope, is_unsampled, split
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import atoms, gap, root, takes_a_mean, tidy
from pacsym.terms.logic import eq
from pacsym.terms.substitution import SubstitutionError, alpha_normal
from pacsym.terms.term import BINDERS, OUTCOME_BINDERS, ZERO, Term, subterms

_MAX_INDICES = 3
_MAX_QUANTIFIERS = 2


@lru_cache(maxsize=5_000)
def indices_in(term: Term) -> tuple[Term, ...]:
    """The integers at which the term calls a family, except those that it binds."""
    calls = [part for part in subterms(alpha_normal(term)) if part.op == "call"]
    found = [arg for call in calls for arg in call.args[1:] if arg.is_integer and arg.free <= term.free]
    return tuple(dict.fromkeys(index for index in found if not index.is_random))[:_MAX_INDICES]


@lru_cache(maxsize=5_000)
def sources_of(term: Term) -> tuple[Term, ...]:
    """The random variables and members of families that the term depends on at this outcome."""
    if not term.is_random:
        return ()
    if term.op == "var" or term.op in BINDERS or (term.op == "call" and term.args[0].is_random):
        return (term,)
    return tuple(dict.fromkeys(source for arg in term.args for source in sources_of(arg)))


def facts_on(scope: Scope, term: Term) -> list[Proof]:
    """The scope's facts on the term's variables, with each quantified one taken at the term's indices."""
    indices, unknowns = indices_in(term), frozenset(v for v in term.free if v.parameters or v.is_random)
    related = (fact for fact in scope.facts if not unknowns.isdisjoint(fact.conclusion.free))
    found = (instance for fact in related for instance in _at(scope, fact, indices, _MAX_QUANTIFIERS))
    return scope.cached(("members", indices, unknowns), lambda: list(found))


def _at(scope: Scope, fact: Proof, indices: Sequence[Term], quantifiers: int) -> Iterator[Proof]:
    for part in split(fact):
        formula = part.conclusion
        if formula.op == "forall":
            for index in indices if quantifiers and formula.args[0].is_integer else ():
                scope.search.spend(0.1)
                with suppress(SubstitutionError):
                    yield from _at(scope, inferences.specialize(part, index), indices, quantifiers - 1)
        elif formula.op != "implies":
            yield part
        elif not formula.args[0].is_random:
            with suppress(Stuck, TooLarge):
                met = inferences.modus_ponens(part, signs.settle(scope, formula.args[0]))
                yield from _at(scope, met, indices, quantifiers)


def simplest_parts(scope: Scope, fact: Proof) -> Iterator[Proof]:
    """The fact's conjuncts, past the conditions that signs settle."""
    return _at(scope, fact, (), 0)


def constraints(scope: Scope, term: Term) -> dict[Term, Term]:
    """The sums and means of the term's unknowns that a fact equates or compares with a plain value."""
    unknowns = {v for v in term.free if v.parameters or v.is_random}
    found = {}
    for formula in (fact.conclusion for fact in scope.facts if fact.conclusion.op in ("=", "<=", "<")):
        totals = [atom for atom in atoms(formula) if is_unsampled(atom)]
        if len(totals) == 1 and totals[0].op in ("sum", "E") and not unknowns.isdisjoint(totals[0].free):
            value = root(gap(formula), totals[0])
            if value is not None and (value is not ZERO or formula.op == "="):  # A sign is no constraint.
                found[totals[0]] = value
    return found


def two_values(scope: Scope, variable: Term) -> tuple[Proof, Term, Term] | None:
    """That the variable is one of two constants. The first is the one whose probability is spoken of."""
    facts = facts_on(scope, variable)
    for fact in facts:
        options = fact.conclusion.args if fact.conclusion.op == "or" else ()
        if len(options) == 2 and all(option.op == "=" and variable in option.args for option in options):
            values = [option.args[option.args[0] is variable] for option in reversed(options)]
            if not any(value.is_random for value in values):
                spoken_of = set(subterms(*[other.conclusion for other in facts]))
                a, b = sorted(values, key=lambda value: Term("Pr", (eq(variable, value),)) not in spoken_of)
                return inferences.linear(Term("or", (eq(variable, a), eq(variable, b))), fact), a, b
    return None


def learn_moments(scope: Scope, body: Term, index: Term) -> None:
    """Inside a sum, each stated moment of the current member becomes a rewrite, the lowest first."""
    if not takes_a_mean(body):
        return
    stated = [fact for fact in facts_on(scope, body) if fact.conclusion.op == "="]
    for fact in sorted(stated, key=lambda fact: fact.conclusion.size):
        formula = fact.conclusion
        if index not in formula.free or not takes_a_mean(formula) or ("moment", formula) in scope.used:
            continue
        scope.used |= {("moment", formula)}
        with suppress(Stuck, TooLarge):
            fact = normal_fact(scope, fact)
            moments = [a for a in atoms(fact.conclusion) if a.op in OUTCOME_BINDERS and index in a.free]
            moment = max(moments, key=lambda atom: atom.size, default=None)
            if moment is not None and (value := root(gap(fact.conclusion), moment)) is not None:
                sign = signs.of_term(scope, tidy(gap(fact.conclusion) / (moment - value)))
                if 0 not in sign.values:
                    scope.rewrites[moment] = signs.by_algebra(scope, eq(moment, value), fact, *sign.proofs)
                    scope.forget_normal_forms()
