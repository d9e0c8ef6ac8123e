"""Steps that are just an earlier fact or a hinted lemma, as written. No normal form is needed for those."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from pacsym.kernel import Proof
from pacsym.search import inferences, leaves
from pacsym.search.instances import condition_of, lemma_instances
from pacsym.search.matching import Matcher
from pacsym.search.normal import conclusion_of
from pacsym.search.scope import Scope, split
from pacsym.search.session import Session, Stuck
from pacsym.terms.claim import UseLemma
from pacsym.terms.logic import conjuncts
from pacsym.terms.substitution import alpha_normal, substitute
from pacsym.terms.term import RELATIONS, TRUE, Term, var

_MAX_INSTANCES = 2


class AsWritten:
    def __init__(self, session: Session, variables: Iterable[Term], facts: Iterable[Proof]) -> None:
        self._scope = Scope(session, variables)
        self._scope.is_blind = True  # It has no facts to sample from.
        self.state(*facts)

    def state(self, *facts: Proof) -> None:
        for fact in facts:
            for part in (*inferences.parts(fact), *split(fact)):
                self._scope.stated.setdefault(alpha_normal(part.conclusion), part)

    def lookup(self, formula: Term) -> Proof | None:
        return self._scope.stated.get(alpha_normal(formula))

    def apply(self, hints: Sequence[UseLemma], goal: Term, prove_condition: Callable[[Term], Proof]) -> None:
        """A relation may follow from several conclusions. Any other goal has to be one of them."""
        for hint in hints:
            if self.lookup(goal):
                return
            lemma = self._scope.session.lemmas[hint.name]
            for instance in lemma_instances(self._scope, hint.name, goal, hint.values)[:_MAX_INSTANCES]:
                condition = condition_of(lemma, instance)
                concluded = conjuncts(
                    instance.conclusion if condition is TRUE else instance.conclusion.args[1]
                )
                useful = goal.op in RELATIONS or alpha_normal(goal) in map(alpha_normal, concluded)
                if useful and not self.lookup(goal):
                    with suppress(Stuck):
                        proofs = [self.lookup(part) or prove_condition(part) for part in conjuncts(condition)]
                        self.state(instance if condition is TRUE else conclusion_of(instance, *proofs))

    def prove(self, goal: Term) -> Proof | None:
        if found := self.lookup(goal) or self._as_instance(goal):
            return found
        return leaves.as_written(self._scope, goal) if goal.op in RELATIONS else None

    def _as_instance(self, goal: Term) -> Proof | None:
        """The goal may be what a fact says of every value."""
        for formula, fact in self._scope.stated.items():
            if formula.op == "forall" and formula.args[1].op == goal.op:
                bound, unknown = formula.args[0], var("?0", formula.args[0].sort)
                binding = Matcher([unknown]).match(substitute(formula.args[1], {bound: unknown}), goal, {})
                if binding:
                    instance = inferences.specialize(fact, binding[unknown])
                    if alpha_normal(instance.conclusion) is alpha_normal(goal):
                        return instance
        return None
