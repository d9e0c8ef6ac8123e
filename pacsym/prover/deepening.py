"""Looks ever deeper for a proof of a goal about numbers and events, with the hints that it has."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.prover.facts import leaves
from pacsym.prover.goals import by_cases, by_introduction, by_stages, first, prove
from pacsym.prover.hints import LemmaHints
from pacsym.prover.state.registry import WRITTEN
from pacsym.prover.state.scope import Scope
from pacsym.prover.state.search_state import SearchState, Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.tactics.induction import by_induction_on, starts
from pacsym.prover.tactics.lemmas import with_matching_lemmas
from pacsym.terms.claim import Cases, Claim, Hint, Induction
from pacsym.terms.core import core
from pacsym.terms.substitution import alpha_normal, substitute
from pacsym.terms.term import RELATIONS, Term, free_variables

MAX_DEPTH = 5


class Deepening(ABC):
    lemma_hints: LemmaHints

    @abstractmethod
    def scopes(self) -> Iterator[Scope]:
        """Each is tried at each depth."""

    def deepening(self, goal: Term, methods: Sequence[Hint], deepest: int = MAX_DEPTH) -> Proof:
        for depth in range(deepest + 1):
            for scope in self.scopes():
                with suppress(Stuck, TooLarge):
                    return self.by_methods(scope, goal, depth, methods)
        raise Stuck

    def by_methods(self, scope: Scope, goal: Term, depth: int, methods: Sequence[Hint]) -> Proof:
        if not methods:
            return self.with_lemmas(scope, goal, depth)

        def then(inner: Scope, formula: Term, left: int) -> Proof:
            return self.by_methods(inner, formula, left, methods[1:])

        match methods[0]:
            case Induction(variable) if variable in goal.free:
                # An earlier hint may have left a case with no lower bound, which needs no induction.
                if any(starts(scope, variable)):
                    return by_induction_on(scope, goal, variable, depth, then, hinted=True)
                return then(scope, goal, depth)
            case Cases(condition) if not (goal.op == "surely" and condition.is_random):
                condition = substitute(core(condition), scope.aliases[0])
                if condition.free <= set(scope.variables):
                    return by_cases(scope, goal, condition, depth, then)
        again = by_introduction(scope, goal, depth, partial(self.by_methods, methods=methods))
        return again or then(scope, goal, depth)

    def with_lemmas(self, scope: Scope, goal: Term, depth: int) -> Proof:
        """Lemmas are matched against the goal as it was written, before it is normalised."""
        if known := scope.stated.get(alpha_normal(goal)) or scope.proved.get(goal):
            return known
        hinted = self.lemma_hints.apply(scope, goal, depth)
        if isinstance(hinted, Proof):
            return hinted
        if known := hinted.stated.get(alpha_normal(goal)):
            return known
        as_written = None if depth > 1 or goal.op not in RELATIONS else leaves.as_written(hinted, goal)
        searches = [
            lambda: prove(hinted, goal, depth),
            lambda: by_stages(hinted, goal, depth, WRITTEN),
            lambda: prove(with_matching_lemmas(hinted, goal, depth), goal, depth - (depth > 1)),
        ]
        proof = as_written or by_introduction(hinted, goal, depth, self.with_lemmas) or first(searches)
        scope.proved[goal] = proof
        return proof


class FromFacts(Deepening):
    """For a goal that another tactic has left, from just the facts that it gives."""

    def __init__(
        self, search: SearchState, goal: Term, facts: tuple[Term, ...], hints: Sequence[Hint]
    ) -> None:
        self._search, self._goal = search, goal
        self.lemma_hints = LemmaHints(search, hints, Claim(facts, goal), ())
        self._facts = facts

    def scopes(self) -> Iterator[Scope]:
        yield self._root

    def run(self, deepest: int) -> Proof:
        outer, self._search.written = self._search.written, (self._goal,)
        try:
            steady = [inferences.assume(fact) for fact in self._facts if not fact.is_random]
            self._root = Scope(self._search, free_variables(self._goal, *self._facts)).knowing(
                steady, mark="root"
            )
            self._root.assumed = tuple(steady)
            if at_this_outcome := [fact for fact in self._facts if fact.is_random]:
                self._root = self._root.assuming(*at_this_outcome)
            return self.deepening(self._goal, (), deepest)
        finally:
            self._search.written = outer
