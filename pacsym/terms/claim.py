"""What is to be proved, and the author's hints about how."""

from __future__ import annotations

from dataclasses import dataclass

from pacsym.terms.term import Term, free_variables

# Axioms and the shipped library's theorems are known as `library.NAME`, so that a user's names never clash.
LIBRARY_PREFIX = "library."


@dataclass(frozen=True)
class Claim:
    """Wherever each assumption is defined and true, so is the goal. A lemma is a claim too.

    Terms are as written. A chain is the `and` of its links. A formula that depends on the outcome is
    meant at every outcome.
    """

    assumptions: tuple[Term, ...]
    goal: Term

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
