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
        # Pickle would recurse as deep as the proof is long.
        from pacsym.kernel.storage import dump_proof, load_proof

        return load_proof, (dump_proof(self),)
