"""Brings new facts into a context: reduced, with equations used to eliminate their variables."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from pacsym.kernel import Proof
from pacsym.prover.objects.core.clauses import Facts
from pacsym.prover.objects.core.context import FAILURES, INTAKE, Context
from pacsym.prover.objects.core.lemmas import instance_of, met, tagged_matches
from pacsym.prover.objects.core.rewriting import (
    Laws,
    chained,
    congruent,
    forward,
    restated,
    result,
    rewritten,
)
from pacsym.prover.state.scope import split
from pacsym.prover.state.search_state import SearchState
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.reduction import copied, redex, reduced
from pacsym.terms.logic import equal
from pacsym.terms.objects import is_object
from pacsym.terms.substitution import alpha_normal, function, substitute
from pacsym.terms.term import Term, type_term


def _contract(context: Context, term: Term) -> Proof | None:
    if whole := copied(term):
        return instance_of(context.search, f"{term.op}_eta", **{"A" if term.op == "set" else "F": whole})
    if not (found := redex(term)):
        return None
    maker, x = found
    body, T = function(maker.bound, maker.inside[0]), type_term(maker.bound[0].type)
    if maker.op == "set":
        return context.search.lemma("set_def", T=T, P=body, x=x)
    return context.search.lemma("map_def", T=T, U=maker.outside[0], f=body, x=x)


_REDUCTION = Laws(frozenset({"in", "apply", "set", "map"}), _contract, keeps_grants=False)


def reduction(search: SearchState, term: Term) -> Proof | None:
    """That the term is equal to its reduced form. It rests on no fact, so all contexts share it."""
    if reduced(term) is term:
        return None
    blank: Context = search.shared.setdefault("blank context", Context(search, ()))
    return rewritten(blank, term, _REDUCTION)


def simplification(search: SearchState, facts: Facts, term: Term) -> Proof | None:
    """The eliminated variables go, and then the term is reduced."""
    steps: list[Proof] = []
    for variable, equation in facts.rewrites.items():
        current = result(steps[-1]) if steps else term
        if variable in current.free:
            plain = alpha_normal(current)
            step = congruent(plain, substitute(plain, {variable: result(equation)}), [equation])
            steps.append(restated(step, current))
    steps += filter(None, [reduction(search, result(steps[-1]) if steps else term)])
    return chained(steps) if steps else None


def consequences(context: Context, fact: Proof) -> Iterator[Proof]:
    """By the lemmas that are tagged `elim`."""
    for reading, binding in tagged_matches(context.search, "elim", fact.conclusion):
        with suppress(*FAILURES):
            yield met(context, reading.instance(context.search, binding), fact, depth=0)


@INTAKE.register()
def take_in(context: Context, facts: Facts, proofs: list[Proof]) -> None:
    filed: set[Term] = set()
    pending = list(proofs)
    for proof in pending:
        context.search.spend(0.1)
        for written in split(proof):
            facts.stated.setdefault(alpha_normal(written.conclusion), written)
            for fact in split(forward(written, simplification(context.search, facts, written.conclusion))):
                if (key := alpha_normal(fact.conclusion)) not in filed:
                    filed.add(key)
                    facts.stated.setdefault(key, fact)
                    if variable := _eliminated(facts, fact):
                        pending += [old for old in facts.all if variable in old.conclusion.free]
                        facts.all[:] = [old for old in facts.all if variable not in old.conclusion.free]
                    else:
                        facts.file(fact)
                        pending += consequences(context, fact)


def _eliminated(facts: Facts, fact: Proof) -> Term | None:
    """Makes a rewrite of an equation such as `B = insert(x, A)`, and gives its variable."""
    formula = fact.conclusion
    for variable, value in (formula.args, formula.args[::-1]) if formula.op == "same" else ():
        if (
            variable.op == "var"
            and is_object(variable)
            and variable not in value.free
            and not formula.is_random
        ):
            facts.rewrites[variable] = inferences.linear(equal(variable, value), fact)
            return variable
    return None
