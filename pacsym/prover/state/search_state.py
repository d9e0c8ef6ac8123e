"""What one search shares among all its goals: the lemmas, the budget and the solver's answers."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from pacsym.kernel import Proof
from pacsym.kernel.statements import statement
from pacsym.terms.claim import LIBRARY_PREFIX, Claim
from pacsym.terms.substitution import SubstitutionError, substitute
from pacsym.terms.term import Operand, Term, as_term


class Stuck(Exception):
    """This way of proving the goal does not work. Another may."""


class OutOfWork(Exception):
    """The search has spent its budget."""


class SearchState:
    def __init__(self, lemmas: Mapping[str, Claim], work: float, written: tuple[Term, ...]) -> None:
        self.lemmas = lemmas
        self.written = written  # the claim's own formulas, in core terms
        self.work = work  # a unit is about a millisecond, but is counted and never timed
        self.answers: dict[tuple[tuple[Term, ...], Term, str], tuple[str, int]] = {}
        self.untrimmed: set[Proof] = set()  # leaves that were offered more premises than they need
        self.focus: frozenset[Term] | None = None  # if set, the only sums and expectations to look into
        self.nested_instances = self.nested_divisors = 0
        self.guesses: dict[tuple[str, Term], Term | None] = {}
        self._instances: dict[tuple[str, tuple[tuple[Term, Term], ...]], Proof] = {}

    def spend(self, work: float) -> None:
        self.work -= work
        if self.work < 0:
            raise OutOfWork

    @contextmanager
    def at_most(self, work: float) -> Iterator[None]:
        """For a side task, which gets Stuck once it has spent this much and leaves the rest to the goal."""
        reserve = max(self.work - work, 0)
        self.work -= reserve
        try:
            yield
        except OutOfWork:
            if self.work + reserve < 0:
                raise
            raise Stuck from None
        finally:
            self.work += reserve

    def has(self, name: str) -> bool:
        return LIBRARY_PREFIX + name in self.lemmas

    def instance(self, key: str, values: Mapping[Term, Term]) -> Proof:
        """A lemma's statement, with its hypotheses as a condition."""
        pairs = tuple(values.items())
        if (key, pairs) not in self._instances:
            try:
                conclusion = substitute(statement(self.lemmas[key]), values)
            except SubstitutionError as error:
                raise Stuck from error
            terms = tuple(term for pair in pairs for term in pair)
            self._instances[key, pairs] = Proof("lemma", conclusion, terms=terms, name=key)
        return self._instances[key, pairs]

    def lemma(self, name: str, /, **values: Operand) -> Proof:
        """An instance of an axiom or library theorem. While the library is checked, some are missing."""
        if not self.has(name):
            raise Stuck
        variables = self.lemmas[LIBRARY_PREFIX + name].variables
        return self.instance(LIBRARY_PREFIX + name, {v: as_term(values[v.name]) for v in variables})
