"""Steps that are just an earlier fact or a hinted lemma, as written. No normal form is needed for those."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.prover.facts import leaves
from pacsym.prover.hints import LemmaHints
from pacsym.prover.state.scope import Scope, split
from pacsym.prover.state.search_state import SearchState, Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.matching import Matcher
from pacsym.terms.logic import conjuncts
from pacsym.terms.substitution import alpha_normal, substitute
from pacsym.terms.term import RELATIONS, Term, var


class AsWritten:
    def __init__(self, search: SearchState, variables: Iterable[Term], facts: Iterable[Proof]) -> None:
        self._scope = Scope(search, variables)
        self._scope.is_blind = True  # It has no facts to sample from.
        self.state(*facts)

    def state(self, *facts: Proof) -> None:
        for fact in facts:
            for part in (*inferences.parts(fact), *split(fact)):
                self._scope.stated.setdefault(alpha_normal(part.conclusion), part)

    def lookup(self, formula: Term) -> Proof | None:
        return self._scope.stated.get(alpha_normal(formula))

    def apply(self, hints: LemmaHints, goal: Term, prove_condition: Callable[[Term], Proof]) -> None:
        """A relation may follow from several conclusions. Any other goal has to be one of them."""

        def proved(condition: Term) -> Proof:
            parts = [self.lookup(part) or prove_condition(part) for part in conjuncts(condition)]
            return inferences.linear(condition, *parts)

        for hint in hints.rules:
            if self.lookup(goal):
                return
            for fact in hints.conclusions(hint, self._scope, goal, proved, goal.op not in RELATIONS, 0):
                self.state(fact)
                if self.lookup(goal):
                    return

    def prove(self, goal: Term, prove_condition: Callable[[Term], Proof]) -> Proof | None:
        with suppress(Stuck, TooLarge):
            return self.lookup(goal) or self._as_instance(goal, prove_condition)
        return leaves.as_written(self._scope, goal) if goal.op in RELATIONS else None

    def _as_instance(self, goal: Term, prove_condition: Callable[[Term], Proof]) -> Proof:
        """The goal may be what a fact says of every value, or of every value that meets a condition."""
        for formula, fact in self._scope.stated.items():
            if formula.op != "forall":
                continue
            unknown = var("?0", formula.args[0].type)
            body = substitute(formula.args[1], {formula.args[0]: unknown})
            conditional = body.op == "implies" and goal.op in RELATIONS
            if binding := Matcher([unknown]).match(body.args[1] if conditional else body, goal, {}):
                instance = inferences.specialize(fact, binding[unknown])
                said = instance.conclusion.args[1] if conditional else instance.conclusion
                if alpha_normal(said) is alpha_normal(goal):
                    if conditional:
                        return inferences.modus_ponens(instance, prove_condition(instance.conclusion.args[0]))
                    return instance
        raise Stuck
