"""What one search shares among all its goals: the lemmas, the budget and the solver's answers."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from pacsym.errors import InternalError
from pacsym.kernel import Proof
from pacsym.kernel.solver import Solver
from pacsym.kernel.statements import instance
from pacsym.terms.claim import LIBRARY_PREFIX, Claim
from pacsym.terms.lemmas import Lemmas
from pacsym.terms.objects import is_about_objects
from pacsym.terms.substitution import SubstitutionError
from pacsym.terms.tags import SHAPES
from pacsym.terms.term import Operand, Term, as_term

if TYPE_CHECKING:
    from pacsym.prover.state.trace import Tracer

Found = TypeVar("Found")
MAX_USER_LEMMAS = 60  # the latest ones are tried unasked


class Stuck(Exception):
    """This way of proving the goal does not work. Another may."""


class OutOfWork(Exception):
    """The search has spent its budget."""


class Pause(NamedTuple):
    """Once it has spent this much, the search asks whether to give up."""

    after: float
    is_hopeless: Callable[[], bool]


def or_stuck(found: Found | None) -> Found:
    if found is None:
        raise Stuck
    return found


def remembered(memo: dict[Any, Any], key: object, find: Callable[[], Found]) -> Found:
    """Worked out once. If that got stuck, or is still going on, so does asking again."""
    if key not in memo:
        memo[key] = None
        memo[key] = find()
    found: Found | None = memo[key]
    return or_stuck(found)


class SearchState:
    def __init__(self, lemmas: Mapping[str, Claim], work: float, written: tuple[Term, ...]) -> None:
        self.lemmas = Lemmas(lemmas)
        own = [key for key in lemmas if not key.startswith(LIBRARY_PREFIX)]
        self.user_lemmas = [key for key in own if not is_about_objects(lemmas[key])]
        self.object_lemmas = [key for key in own if is_about_objects(lemmas[key])]
        self.written = written  # the claim's own formulas, in core terms
        self.work = work  # a unit is about a millisecond, but is counted and never timed
        self.is_on_vectors = False
        self.pauses: list[Pause] = []  # the earliest first
        self.spent = 0.0
        self.answers: dict[tuple[tuple[Term, ...], Term, str], tuple[str, int]] = {}
        # The work that z3 counts depends on what it was asked before, and a verdict must not.
        self.solvers = {method: Solver(method) for method in ("nonlinear", "mixed")}
        self.untrimmed: set[Proof] = set()  # leaves that were offered more premises than they need
        self.focus: frozenset[Term] | None = None  # if set, the only sums and expectations to look into
        self.nested_instances = self.nested_divisors = self.nested_conditions = self.nested_grants = 0
        self.shared: dict[Any, Any] = {}  # what the tactics on objects work out from no fact
        self.guesses: dict[tuple[str, Term], Term | None] = {}
        self.tracer: Tracer | None = None
        self.missing: set[str] = set()  # lemmas that a tactic asked for in vain
        self._under_way: set[object] = set()
        self._index: dict[tuple[str, str], list[tuple[str, Term]]] = {}
        self._instances: dict[tuple[str, tuple[tuple[Term, Term], ...]], Proof] = {}

    def spend(self, work: float) -> None:
        self.work -= work
        self.spent += work
        if self.pauses and self.spent > self.pauses[0].after and self.pauses.pop(0).is_hopeless():
            self.work = -inf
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

    @contextmanager
    def only_once(self, task: object) -> Iterator[None]:
        """For a task that may lead back to itself in another context, and then gets Stuck."""
        if task in self._under_way:
            raise Stuck
        self._under_way.add(task)
        try:
            yield
        finally:
            self._under_way.remove(task)

    def has(self, name: str) -> bool:
        """While the library is checked, its later theorems are missing."""
        if (key := LIBRARY_PREFIX + name) not in self.lemmas:
            self.missing.add(key)
        return key in self.lemmas

    def tagged(self, kind: str, head: str) -> Sequence[tuple[str, Term]]:
        """The key of each lemma with this tag on this operator, and the term that the tag is on."""
        if kind not in SHAPES:
            raise InternalError(f"a tactic asks for the tag '{kind}', and there is none")
        if (kind, head) not in self._index:
            self._index[kind, head] = list(self.lemmas.tagged(kind, head))
        return self._index[kind, head]

    def tagged_at(self, kind: str, atom: Term) -> Iterator[Proof]:
        """The lemmas that are tagged on f(x), at this application of f."""
        for key, pattern in self.tagged(kind, atom.op):
            with suppress(Stuck):
                yield self.instance(key, dict(zip(pattern.args, atom.args, strict=True)))

    def instance(self, key: str, values: Mapping[Term, Term]) -> Proof:
        """A lemma's statement, with its hypotheses as a condition."""
        pairs = tuple(values.items())
        if (key, pairs) not in self._instances:
            try:
                conclusion = instance(self.lemmas[key], pairs)
            except SubstitutionError as error:
                raise Stuck from error
            terms = tuple(term for pair in pairs for term in pair)
            self._instances[key, pairs] = Proof("lemma", conclusion, terms=terms, name=key)
        return self._instances[key, pairs]

    def lemma(self, name: str, /, **values: Operand) -> Proof:
        """An instance of an axiom or library theorem."""
        if not self.has(name):
            raise Stuck
        variables = self.lemmas[LIBRARY_PREFIX + name].variables
        if unset := [v.name for v in variables if v.name not in values]:
            raise InternalError(f"a tactic gives the lemma {name} no value for {', '.join(unset)}")
        return self.instance(LIBRARY_PREFIX + name, {v: as_term(values[v.name]) for v in variables})
