"""Steps that are just an earlier fact or a hinted lemma, as written. No normal form is needed for those."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from pacsym.kernel import Proof
from pacsym.search import inferences, leaves
from pacsym.search.instances import condition_of, lemma_instances
from pacsym.search.normal import conclusion_of
from pacsym.search.scope import Scope, split
from pacsym.search.session import Session, Stuck
from pacsym.terms.claim import UseLemma
from pacsym.terms.logic import conjuncts
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import RELATIONS, TRUE, Term

_MAX_INSTANCES = 2


class AsWritten:
    def __init__(self, session: Session, variables: Iterable[Term], hypotheses: Iterable[Term]) -> None:
        self._scope = Scope(session, variables)
        self._scope.is_blind = True  # It has no facts to sample from.
        for hypothesis in hypotheses:
            self._state(inferences.assume(hypothesis))

    def _state(self, fact: Proof) -> None:
        for part in (*inferences.parts(fact), *split(fact)):
            self._scope.stated.setdefault(alpha_normal(part.conclusion), part)

    def lookup(self, formula: Term) -> Proof | None:
        return self._scope.stated.get(alpha_normal(formula))

    def apply(self, hints: Sequence[UseLemma], goal: Term, prove_condition: Callable[[Term], Proof]) -> None:
        for hint in hints:
            lemma = self._scope.session.lemmas[hint.name]
            for instance in lemma_instances(self._scope, hint.name, goal, hint.values)[:_MAX_INSTANCES]:
                condition = condition_of(lemma, instance)
                with suppress(Stuck):
                    proofs = [self.lookup(part) or prove_condition(part) for part in conjuncts(condition)]
                    self._state(instance if condition is TRUE else conclusion_of(instance, *proofs))
                if self.lookup(goal):
                    return

    def prove(self, goal: Term) -> Proof | None:
        return self.lookup(goal) or (leaves.as_written(self._scope, goal) if goal.op in RELATIONS else None)
