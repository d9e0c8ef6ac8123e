"""Rewrites a term to its normal form, with a proof, by the laws and by the equations that are known."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from pacsym.kernel import Proof
from pacsym.kernel.ratios import ratio_of
from pacsym.kernel.words import Word, differences
from pacsym.prover.objects.core.context import FAILURES, Context
from pacsym.prover.objects.core.lookup import leaf, with_meanings
from pacsym.prover.objects.core.rewriting import Laws, forward, result, rewritten
from pacsym.prover.state.registry import Stage
from pacsym.prover.state.search_state import Stuck, or_stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import atoms, guards, polynomial_term
from pacsym.prover.vectors.core.words import LINEAR
from pacsym.terms.logic import equal, ne
from pacsym.terms.operators import OPERATORS
from pacsym.terms.shapes import has_matrices
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import CONNECTIVES, Term

# The first that gives an equation for the term is taken. Its parts are in normal form already.
LAWS: Stage[Callable[[Normaliser, Context, Term], Proof | None]] = Stage()

_HEADS = frozenset({*OPERATORS, "var", "call"} - LINEAR - CONNECTIVES - {"+", "-", "*", "/", "neg"})
_WORK_FOR_A_DIVISOR = 6


@dataclass(frozen=True, eq=False)
class Normaliser:
    """Each table gives an equation whose left side is its key."""

    values: Mapping[Term, Proof] = field(default_factory=dict)  # of variables, letters and inner products
    rules: Mapping[Word, Proof] = field(default_factory=dict)  # each word is above those that replace it
    symmetric: Mapping[Term, Proof] = field(default_factory=dict)  # by the letter; its transpose goes
    functions: Mapping[Term, Proof] = field(default_factory=dict)  # under `forall`, one for each argument
    unoriented: tuple[Proof, ...] = ()  # the equations that follow from the rules, and make none
    averages: tuple[Term, ...] = ()  # the sums and means of matrices in sight

    @cached_property
    def _laws(self) -> Laws:
        return Laws(_HEADS, self._step)

    def _step(self, context: Context, term: Term) -> Proof | None:
        if known := self.values.get(alpha_normal(term)):
            return known
        for law in LAWS.tactics_for(term) if term.args else ():
            with suppress(*FAILURES):
                if equation := law.run(self, context, term):
                    return equation
        return None

    def equation(self, context: Context, term: Term) -> Proof | None:
        """None if the term is in normal form. A sum of matrices is spread by the term that holds it."""
        return rewritten(context, term, self._laws)

    def term(self, context: Context, term: Term) -> Term:
        equation = self.equation(context, term)
        return result(equation) if equation else term

    def fact(self, context: Context, fact: Proof) -> Proof:
        return forward(fact, self.equation(context, fact.conclusion))

    def expand(self, context: Context, one: Term, other: Term) -> Proof:
        """That two terms with the same words are equal."""
        ratios = list(map(ratio_of, differences(one, other)))
        if any(ratio.scale for ratio in ratios):
            raise Stuck
        divisors = dict.fromkeys(p for ratio in ratios for p in ratio.guards)
        premises = tuple(self.nonzero(context, polynomial_term(p)) for p in divisors)
        return Proof("expand", equal(one, other), premises)

    def restate(self, context: Context, formula: Term, *premises: Proof) -> Proof:
        """What the premises say in other words."""
        return inferences.linear(
            formula, *premises, *self.divisors(context, [formula, *[p.conclusion for p in premises]])
        )

    def divisors(self, context: Context, formulas: Iterable[Term]) -> list[Proof]:
        found = dict.fromkeys(p for formula in formulas for p in guards(formula))
        return [self.nonzero(context, polynomial_term(p)) for p in found]

    def nonzero(self, context: Context, divisor: Term) -> Proof:
        goal = ne(divisor, 0)
        if known := context.lookup(goal):
            return known
        if has_matrices(divisor):
            # The facts speak of it as it was written.
            with suppress(*FAILURES):
                facts = with_meanings(context.search, [goal], list(self._signs(context, divisor)))
                return context.record(leaf(context.search, goal, facts, _WORK_FOR_A_DIVISOR))
        with context.search.only_once(goal):
            return context.condition(goal, 2)

    def _signs(self, context: Context, divisor: Term) -> Iterator[Proof]:
        for fact in context.facts.all:
            if fact.conclusion.op in ("!=", "<") and not fact.conclusion.free.isdisjoint(divisor.free):
                with suppress(*FAILURES):
                    normal = self.fact(context, fact)
                    if not set(atoms(divisor)).isdisjoint(atoms(normal.conclusion)):
                        yield normal


def definition_of(term: Term) -> Proof:
    return or_stuck(inferences.definition(term))
