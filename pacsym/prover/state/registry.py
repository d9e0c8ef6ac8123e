"""The one registry of tactics. Each registers itself, where it is defined, for a stage of the search:

    @INEQUALITY.register(cost=30, levels=1, when=has_atom("sum"))
    def by_terms(scope: Scope, goal: Inequality, depth: int) -> Proof: ...

A stage tries its tactics cheapest first. The lower layers reach the upper ones only through these stages.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import inf
from typing import TYPE_CHECKING, Generic, TypeVar

from pacsym.kernel import Proof
from pacsym.prover.symbolic.algebra import atoms
from pacsym.terms.term import BINDERS, OUTCOME_BINDERS, Term

if TYPE_CHECKING:
    from pacsym.prover.goals import Inequality
    from pacsym.prover.state.scope import Scope

Run = TypeVar("Run", bound=Callable[..., object])
Prover = Callable[["Scope", Term, int], Proof]
ON_VECTORS = "pacsym.prover.vectors"  # its tactics are loaded, and tried, only for a claim that needs them
DEEP = range(1, 100)  # each depth but the first, which is for what follows at once


@dataclass(frozen=True)
class Tactic(Generic[Run]):
    name: str
    run: Run
    cost: int
    heads: tuple[str, ...]
    when: Callable[[Term], bool] | None
    levels: int
    depths: Container[int]
    work: float

    @property
    def is_on_vectors(self) -> bool:
        return self.run.__module__.startswith(ON_VECTORS)


class Stage(Generic[Run]):
    def __init__(self) -> None:
        self.tactics: list[Tactic[Run]] = []

    def register(
        self,
        *heads: str,
        cost: int = 0,
        when: Callable[[Term], bool] | None = None,
        levels: int = 0,
        depths: Container[int] | None = None,
        work: float = inf,
    ) -> Callable[[Run], Run]:
        """For the terms that have one of these `heads`, if any is given, and of which `when` holds.

        The tactic uses up `levels` of the search's depth. It is tried wherever that many are left, or else
        at just the given `depths`. With `work`, it gets stuck once it has spent that much.
        """

        def add(run: Run) -> Run:
            allowed = range(levels, 100) if depths is None else depths
            name = run.__name__.removeprefix("by_").removeprefix("prove_").replace("_", " ")
            self.tactics.append(Tactic(name, run, cost, heads, when, levels, allowed, work))
            # The name breaks a tie, so that no verdict depends on the order of imports.
            self.tactics.sort(key=lambda tactic: (tactic.cost, tactic.name))
            return run

        return add

    def tactics_for(self, term: Term, depth: int = 0) -> Iterator[Tactic[Run]]:
        for tactic in self.tactics:
            fits = depth in tactic.depths and (not tactic.heads or term.op in tactic.heads)
            if fits and (tactic.when is None or tactic.when(term)):
                yield tactic


def has_atom(*operators: str) -> Callable[[Term], bool]:
    return lambda formula: any(atom.op in operators for atom in atoms(formula))


has_binder = has_atom(*BINDERS, *OUTCOME_BINDERS)

# These prove a goal, or raise Stuck.
WRITTEN: Stage[Prover] = Stage()  # a step as its author wrote it, once its normal form has failed
PREDICATE: Stage[Prover] = Stage()  # a formula such as has_mean(X), before it is normalised
EQUATION: Stage[Prover] = Stage()  # an equation in normal form, before it is split into two inequalities
SPLIT: Stage[Prover] = Stage()  # any formula in normal form, by cases or by its connective
FORMULA: Stage[Prover] = Stage()  # any formula in normal form that no split has proved
INEQUALITY: Stage[Callable[[Scope, Inequality, int], Proof]] = Stage()  # `0 <= term`, first of all
ANALYTIC: Stage[Callable[[Scope, Inequality, int], Proof]] = Stage()  # `0 <= term`, by calculus or a bound
SIDE_CONDITION: Stage[Callable[[Scope, Term, bool], Proof | None]] = Stage()  # the sign of a factor

# These give an equation that takes an atom a step towards its normal form. The first one found is taken.
REWRITE: Stage[Callable[[Scope, Term], Proof | None]] = Stage()
LOCAL_REWRITE: Stage[Callable[[Scope, Term], Proof | None]] = Stage()  # not handed on to inner scopes

# These give facts.
BOUND: Stage[Callable[[Scope, Term], Iterable[Proof]]] = Stage()  # each may prove a step as written
ATOM_FACTS: Stage[Callable[[Scope, Term], Iterable[Proof]]] = Stage()  # on one atom of a leaf
JOINT_FACTS: Stage[Callable[[Scope, Sequence[Term]], Iterable[Proof]]] = Stage()  # on all its atoms
CONSEQUENCE: Stage[Callable[[Scope, Proof], Proof]] = Stage()  # another form of a scope's fact
NEW_FACTS: Stage[Callable[[Scope, list[Proof]], None]] = Stage()  # brings facts into a new scope
