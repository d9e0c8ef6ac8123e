"""Proves a claim with sets, maps or distributions: part by part, ever deeper, and by the methods it names."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import suppress

from pacsym.kernel import Proof
from pacsym.kernel.statements import given_by, hypotheses, obligation
from pacsym.prover.conditional_facts import waits_for_means
from pacsym.prover.objects.core.context import FAILURES, Context
from pacsym.prover.objects.core.examples import Examples
from pacsym.prover.objects.tactics.hints import general_forms
from pacsym.prover.objects.tactics.logic import by_cases
from pacsym.prover.state.scope import split
from pacsym.prover.state.search_state import SearchState, Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.reduction import reduced
from pacsym.terms.claim import Cases, Claim, Hint, Induction, UseLemma
from pacsym.terms.core import core
from pacsym.terms.domains import definedness
from pacsym.terms.logic import all_of, conjuncts, implies, le, surely
from pacsym.terms.substitution import substitute
from pacsym.terms.term import FALSE, Term, app, free_variables, subterms

MAX_DEPTH = 4
_WORK_FOR_CONTRADICTION = 120


class ObjectProver:
    def __init__(
        self, claim: Claim, search: SearchState, known: Sequence[Term], hints: Sequence[Hint]
    ) -> None:
        self.claim, self.search, self.current = claim, search, claim.goal
        self.lemmas = tuple(
            hint for hint in hints if isinstance(hint, UseLemma) and hint.name in search.lemmas
        )
        self.methods = [hint for hint in hints if not isinstance(hint, UseLemma)]
        written = [core(formula) for formula in (*claim.assumptions, claim.goal, *known)]
        domains = {
            part for formula in written for part in conjuncts(definedness(formula)) if part.op == "forall"
        }
        domains.difference_update(part for formula in written for part in conjuncts(formula))
        search.shared["domains"] = set(map(reduced, domains))
        search.shared["objects"] = [
            reduced(p) for f in written for p in subterms(f) if p.op in ("set", "map") and p.free <= f.free
        ]
        search.shared["examples"] = Examples(claim)
        given = [*hypotheses(claim), *[part for step in known for part in given_by(step, claim)]]
        self.given = [_without(domains, inferences.assume(formula)) for formula in dict.fromkeys(given)]
        self.empty = Context(search, free_variables(*claim.assumptions, claim.goal, *known))

    def run(self) -> Proof:
        goal, context = obligation(self.claim), self.empty.knowing(self.given, "root")
        if goal is FALSE:
            self.search.work = min(self.search.work, _WORK_FOR_CONTRADICTION)
            return context.gradually(goal, 1)
        written = [surely(part) for part in conjuncts(core(self.claim.goal))]
        proofs = []
        for part in (part for part in conjuncts(goal) if part not in written):
            self.current = part
            proofs.append(context.maybe(part, 1) or self._deepening(context, part, ()))
            self.search.shared["domains"] |= {reduced(part)} if part.op == "forall" else set()
        # The parts of a chain may need one another as induction hypotheses.
        parts = (
            [all_of(written)] if any(isinstance(method, Induction) for method in self.methods) else written
        )
        for part in parts:
            self.current = part
            defined = inferences.as_defined(part)
            proofs.append(defined or self._deepening(context.knowing(proofs), part, self.methods))
        return inferences.linear(goal, *proofs)

    def _deepening(self, context: Context, goal: Term, methods: Sequence[Hint]) -> Proof:
        for depth in range(MAX_DEPTH + 1):
            with suppress(*FAILURES):
                return self._by_methods(context, goal, depth, methods)
        raise Stuck

    def _by_methods(self, context: Context, goal: Term, depth: int, methods: Sequence[Hint]) -> Proof:
        match methods:
            case [Induction(variable), *rest]:
                return self._by_induction(context, goal, variable, depth, rest)
            case [Cases(condition), *rest]:
                return by_cases(
                    context, goal, core(condition), lambda case: self._by_methods(case, goal, depth, rest)
                )
        hinted = context.hinting(self.lemmas)
        with suppress(*FAILURES):
            return hinted.prove(goal, depth)
        general = hinted.cached(("general", goal), lambda: list(general_forms(hinted, goal)))
        if not general or not depth:
            raise Stuck
        return context.knowing(general).prove(goal, depth)

    def _by_induction(self, context: Context, goal: Term, k: Term, depth: int, rest: Sequence[Hint]) -> Proof:
        """From a stated lower bound. The facts on k join the statement; a hint's k is the old value."""
        facts = [
            part for fact in self.given for part in (split(fact) if not fact.conclusion.is_random else [fact])
        ]
        on_k = [fact for fact in facts if k in fact.conclusion.free]
        starts = [
            f
            for f in on_k
            if f.conclusion.op == "<=" and f.conclusion.args[1] is k and f.conclusion.args[0].is_integer
        ]
        if not starts or k in (start := starts[0].conclusion.args[0]).free:
            raise Stuck
        carried = [fact for fact in on_k if fact is not starts[0] and not fact.conclusion.is_random]
        statement = implies(all_of(fact.conclusion for fact in carried), goal)
        others = Context(self.search, [v for v in context.variables if v is not k])
        others = self.search.shared.setdefault(("without", k), others).knowing(
            [f for f in self.given if k not in f.conclusion.free], "root"
        )
        base = self._by_methods(others, substitute(statement, {k: start}), depth, rest)
        inner = others.opening(k, app("and", le(start, k), statement))
        step = inner.closed(self._by_methods(inner, substitute(statement, {k: k + 1}), depth, rest))
        each = Proof("induction", app("forall", k, app("implies", le(start, k), statement)), (base, step))
        whole = inferences.modus_ponens(inferences.specialize(each, k), starts[0])
        return inferences.linear(goal, whole, *carried)


def _without(domains: Collection[Term], fact: Proof) -> Proof:
    """That a step has a value is easier to show again than that its means exist."""
    if not waits_for_means(fact.conclusion):
        return fact
    means, said = fact.conclusion.args
    kept = all_of(part for part in conjuncts(said) if part not in domains)
    return inferences.linear(app("implies", means, kept), fact)
