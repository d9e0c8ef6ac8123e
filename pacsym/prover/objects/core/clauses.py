"""Facts, filed so that those on a term can be found: `forall h in H: A and B` is two clauses."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from pacsym.kernel import Proof
from pacsym.prover.state.scope import split
from pacsym.prover.symbolic import inferences
from pacsym.terms.logic import conjuncts
from pacsym.terms.objects import is_object
from pacsym.terms.tags import ARITHMETIC, ELEMENTARY
from pacsym.terms.term import CONNECTIVES, RELATIONS, Term, var

_TRANSPARENT = frozenset({*ARITHMETIC, *CONNECTIVES, *RELATIONS, "surely", "type", "^"})


@lru_cache(maxsize=20_000)
def parts_of(term: Term) -> tuple[Term, ...]:
    """The subterms that a fact may speak of, inner ones first. Those in the scope of a variable are not."""
    inner = [part for arg in term.outside if not arg.parameters for part in parts_of(arg)]
    return tuple(dict.fromkeys([*inner, *([] if term.op in _TRANSPARENT else [term])]))


def head_of(term: Term) -> object:
    return term.args[0] if term.op == "call" else term.op


@dataclass(frozen=True, eq=False)
class Clause:
    """A fact with no `and` at its top, under its conditions, for all values of its variables."""

    proof: Proof
    variables: tuple[Term, ...]
    conditions: tuple[Term, ...]

    @cached_property
    def triggers(self) -> tuple[Term, ...]:
        parts = [
            part
            for part in parts_of(self.proof.conclusion)
            if part.op not in ELEMENTARY and (part.op in ("call", "apply") or not is_object(part))
        ]
        return tuple(
            p
            for p in reversed(parts)
            if not self.variables or p.bound or not p.free.isdisjoint(self.variables)
        )

    @cached_property
    def implication(self) -> Proof:
        proof = self.proof
        for condition in reversed(self.conditions):
            proof = inferences.discharge(condition, proof)
        return proof


def clauses_of(
    fact: Proof, variables: tuple[Term, ...] = (), conditions: tuple[Term, ...] = ()
) -> Iterator[Clause]:
    for part in split(fact):
        formula = part.conclusion
        if formula.op == "forall":
            yield from [Clause(part, variables, conditions)] if variables or conditions else []
            x = var(f"?{len(variables)}", formula.args[0].type)
            yield from clauses_of(inferences.specialize(part, x), (*variables, x), conditions)
        elif formula.op == "implies":
            needs = conjuncts(formula.args[0])
            met = inferences.linear(formula.args[0], *map(inferences.assume, needs))
            yield from clauses_of(inferences.modus_ponens(part, met), variables, (*conditions, *needs))
        else:
            yield Clause(part, variables, conditions)


class Facts:
    """Those of one context, with its parent's."""

    def __init__(self, before: Facts | None) -> None:
        self.stated: dict[Term, Proof] = dict(before.stated) if before else {}  # by their alpha-normal form
        self.all: list[Proof] = list(before.all) if before else []  # reduced, and split at each `and`
        self.clauses: dict[object, tuple[Clause, ...]] = dict(before.clauses) if before else {}  # by head
        self.rewrites: dict[Term, Proof] = dict(before.rewrites) if before else {}  # of object variables

    def file(self, fact: Proof) -> None:
        self.all.append(fact)
        for clause in clauses_of(fact) if fact.conclusion.op in ("forall", "implies") else ():
            for head in dict.fromkeys(map(head_of, clause.triggers)):
                self.clauses[head] = (*self.clauses.get(head, ()), clause)
