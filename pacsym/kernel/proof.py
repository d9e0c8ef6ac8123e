"""A certificate: inferences that mean nothing until `verify` has accepted them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pacsym.errors import PacsymError
from pacsym.terms.term import Term


class Rejected(PacsymError):
    """The certificate does not prove the claim."""


def require(condition: bool, complaint: str) -> None:
    if not condition:
        raise Rejected(complaint)


@dataclass(frozen=True, eq=False, repr=False)
class Proof:
    rule: str
    conclusion: Term
    premises: tuple[Proof, ...] = ()
    terms: tuple[Term, ...] = ()
    name: str = ""  # of a lemma, or of an arithmetic method

    def inferences(self) -> Iterator[Proof]:
        """Each inference once, after its premises."""
        seen: set[Proof] = set()
        stack = [(self, False)]
        while stack:
            proof, finished = stack.pop()
            if finished:
                yield proof
            elif proof not in seen:
                seen.add(proof)
                stack.append((proof, True))
                stack.extend((premise, False) for premise in reversed(proof.premises))

    def __reduce__(self) -> tuple[Any, ...]:
        """As a flat list, since pickle would recurse as deep as the proof is long."""
        numbers = {step: number for number, step in enumerate(self.inferences())}
        rows = [(s.rule, s.conclusion, [numbers[p] for p in s.premises], s.terms, s.name) for s in numbers]
        return _from_rows, (rows,)


def _from_rows(rows: list[Any]) -> Proof:
    proofs: list[Proof] = []
    for rule, conclusion, premises, terms, name in rows:
        proofs.append(Proof(rule, conclusion, tuple(proofs[number] for number in premises), terms, name))
    return proofs[-1]
