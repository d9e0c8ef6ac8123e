"""What is to be proved, and the author's hints about how."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from pacsym.terms.term import Term, free_variables

# Axioms and the shipped library's theorems are known as `library.NAME`, so that a user's names never clash.
LIBRARY_PREFIX = "library."


class Tag(NamedTuple):
    """Offers a lemma to the tactics that ask for this `kind`, on terms with the head of the `pattern`."""

    kind: str
    pattern: Term  # a part of the lemma's conclusion, in core terms


@dataclass(frozen=True)
class Claim:
    """Wherever each assumption is defined and true, so is the goal. A lemma is a claim too.

    Terms are as written. A chain is the `and` of its links. A formula that depends on the outcome is
    meant at every outcome.
    """

    assumptions: tuple[Term, ...]
    goal: Term
    tags: tuple[Tag, ...] = field(default=(), compare=False)  # only the search reads them

    @property
    def variables(self) -> list[Term]:
        return free_variables(*self.assumptions, self.goal)


@dataclass(frozen=True)
class UseLemma:
    """`by name`, or `by name(x = value)`. A function's value is a `substitution.function`."""

    name: str
    values: tuple[tuple[str, Term], ...] = ()


@dataclass(frozen=True)
class Induction:
    """`by induction k`."""

    variable: Term


@dataclass(frozen=True)
class Cases:
    """`by cases x < 1`."""

    condition: Term


Hint = UseLemma | Induction | Cases
