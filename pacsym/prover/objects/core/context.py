"""The facts in force at one place of a proof about objects. Unlike a `Scope`, it keeps them as written."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.prover.objects.core.clauses import Facts
from pacsym.prover.state.registry import Stage, Tactic
from pacsym.prover.state.search_state import Found, SearchState, Stuck
from pacsym.prover.symbolic import inferences
from pacsym.terms.claim import UseLemma
from pacsym.terms.operators import OPERATORS
from pacsym.terms.substitution import alpha_normal, fresh, substitute
from pacsym.terms.term import FALSE, TRUE, Term, var
from pacsym.terms.types import IllTyped

FAILURES = (Stuck, TooLarge, IllTyped)

# The first of these that does not give None settles the goal, for better or worse: it loses nothing.
STRUCTURE: Stage[Callable[[Context, Term, int], Proof | None]] = Stage()
# These prove a goal, or raise Stuck. At depth 0 they only look things up; more depth allows more effort.
OBJECTS: Stage[Callable[[Context, Term, int], Proof]] = Stage()
INTAKE: Stage[Callable[[Context, Facts, list[Proof]], None]] = Stage()  # files a context's new facts


class Context:
    def __init__(self, search: SearchState, variables: Iterable[Term], parent: Context | None = None) -> None:
        self.search, self.parent = search, parent
        self.variables: tuple[Term, ...] = tuple(variables)
        self.hints: tuple[UseLemma, ...] = parent.hints if parent else ()
        self.used: frozenset[object] = parent.used if parent else frozenset()  # moves not to be made twice
        self.news: list[Proof] = []
        self.opened: Term | None = None  # the variable that is new here
        self.is_witness = False  # it names something that exists
        self.guard = TRUE  # what is assumed here
        self.proved: dict[Term, Proof] = {}
        self.memo: dict[Any, Any] = {}
        self._failed: dict[Term, int] = {}
        self._children: dict[object, Context] = {}

    @cached_property
    def facts(self) -> Facts:
        if self.parent and not self.news:
            return self.parent.facts
        facts = self.facts = Facts(self.parent.facts if self.parent else None)
        for tactic in INTAKE.tactics:
            tactic.run(self, facts, self.news)
        return facts

    @cached_property
    def steady(self) -> Context:
        """The part that holds at every outcome."""
        if self.parent is None or not (self.guard.is_random or self.parent.steady is not self.parent):
            return self
        return Context(self.search, self.variables, self.parent.steady)

    @cached_property
    def drawn(self) -> frozenset[Term]:
        """The variables that run over a set or a support here."""
        own = [self.opened] if self.opened and self.guard.op == "in" and not self.is_witness else []
        return (self.parent.drawn if self.parent else frozenset()).union(own)

    def _child(self, key: object, news: Iterable[Proof] = (), variable: Term | None = None) -> Context:
        if key not in self._children:
            self.search.spend(0.1)
            child = self._children[key] = Context(self.search, self.variables, self)
            child.news, child.opened = list(news), variable
            child.variables += (variable,) if variable else ()
            if not child.news and not variable:
                child.memo, child.proved = self.memo, self.proved
        return self._children[key]

    def knowing(self, proofs: Iterable[Proof], mark: object = None) -> Context:
        """With facts that have been proved from this context's."""
        news = {p.conclusion: p for p in proofs if alpha_normal(p.conclusion) not in self.facts.stated}
        if not news and mark is None:
            return self
        child = self._child(("knowing", *news, mark), news.values())
        child.used = self.used | {mark}
        return child

    def assuming(self, formula: Term) -> Context:
        child = self._child(("assuming", formula), [inferences.assume(formula)])
        child.guard = formula
        return child

    def hinting(self, hints: tuple[UseLemma, ...]) -> Context:
        if hints == self.hints:
            return self
        child = self._child(("hinting", hints))
        child.hints = hints
        return child

    def opening(self, like: Term, guard: Term, *avoid: Term) -> Context:
        """With a new variable in the place of `like`, of which the guard is assumed."""
        x = fresh(like if like.name[0].isalpha() else var("x", like.type), *self.variables, *avoid)
        shape = alpha_normal(Term("forall", (like, guard)))
        known = self._children.get(shape)
        key = (shape, x) if known and any(known.opened in term.free for term in avoid) else shape
        if key not in self._children:
            guard = substitute(guard, {like: x})
            self._child(key, [] if guard is TRUE else [inferences.assume(guard)], x).guard = guard
        return self._children[key]

    def inside(self, binder: Term) -> tuple[Context, Term]:
        """Where the binder reads its body, and the body in terms of that context's variable."""
        visits = OPERATORS[binder.op].visits
        assert visits, "each binder says where it reads its body"
        x = fresh(binder.bound[0], binder)
        reading = visits(binder, x, FALSE).args[1]
        inner = self.opening(x, reading.args[0] if reading.op == "implies" else TRUE, binder)
        return inner, inner.body_of(binder)

    def under(self, universal: Term) -> tuple[Context, Term]:
        """The same for a `forall`, past its condition."""
        x, body = universal.args
        guard, rest = body.args if body.op == "implies" and body.args[0] is not TRUE else (TRUE, body)
        inner = self.opening(x, guard, universal)
        assert inner.opened
        return inner, substitute(rest, {x: inner.opened})

    def body_of(self, binder: Term) -> Term:
        assert self.opened, "only a context with a variable of its own is inside a binder"
        return substitute(binder.inside[0], {binder.bound[0]: self.opened})

    def closed(self, proof: Proof) -> Proof:
        """What a fact of this context says in its parent."""
        proof = proof if self.guard is TRUE else inferences.discharge(self.guard, proof)
        return inferences.generalize(self.opened, proof) if self.opened else proof

    def closed_up_to(self, outer: Context, proof: Proof) -> Proof:
        return (
            proof if self is outer or not self.parent else self.parent.closed_up_to(outer, self.closed(proof))
        )

    def home_of(self, term: Term) -> Context:
        """The outermost context that has the term's variables, and all that is assumed of them."""
        context = self
        while context.parent and context.parent.parent and context.opened not in term.free:
            if context.guard is not TRUE and (context.opened is None or context.is_witness):
                break
            context = context.parent
        return context

    def cached(self, key: object, find: Callable[[], Found]) -> Found:
        if key not in self.memo:
            self.memo[key] = find()
        found: Found = self.memo[key]
        return found

    def lookup(self, formula: Term) -> Proof | None:
        key, context = alpha_normal(formula), self
        found = self.facts.stated.get(key)
        while found is None and (found := context.proved.get(key)) is None and context.parent:
            context = context.parent
        return found and inferences.linear(formula, found)

    def record(self, proof: Proof) -> Proof:
        self.proved[alpha_normal(proof.conclusion)] = proof
        return proof

    def prove(self, goal: Term, depth: int) -> Proof:
        if known := self.lookup(goal):
            return known
        if self._failed.get(key := alpha_normal(goal), -1) >= depth:
            raise Stuck
        self._failed[key] = depth  # Set first, so that a cycle ends.
        self.search.spend(0.3 + goal.size / 100)
        return self.record(inferences.linear(goal, self._attempt(goal, Context._by_tactics, goal, depth)))

    def condition(self, goal: Term, depth: int = 1) -> Proof:
        """A side condition: with no hint, and with the least effort that will do."""
        return self.hinting(()).gradually(goal, depth)

    def gradually(self, goal: Term, depth: int) -> Proof:
        for less in range(depth):
            with suppress(*FAILURES):
                return self.prove(goal, less)
        return self.prove(goal, depth)

    def maybe(self, goal: Term, depth: int = 0) -> Proof | None:
        with suppress(*FAILURES):
            return self.condition(goal, depth)
        return None

    def _suits(self, tactic: Tactic[Any]) -> bool:
        """No verdict may depend on what an earlier claim has loaded."""
        return self.search.is_on_vectors or not tactic.is_on_vectors

    def _by_tactics(self, goal: Term, depth: int) -> Proof:
        for rule in filter(self._suits, STRUCTURE.tactics_for(goal, depth)):
            if proof := rule.run(self, goal, depth):
                return proof
        for tactic in filter(self._suits, OBJECTS.tactics_for(goal, depth)):
            with suppress(*FAILURES), self.search.at_most(tactic.work):
                return self._attempt(tactic.name, tactic.run, goal, depth - tactic.levels)
        raise Stuck

    def _attempt(self, subject: str | Term, run: Callable[..., Proof], *arguments: object) -> Proof:
        if self.search.tracer is None:
            return run(self, *arguments)
        return self.search.tracer.record(subject, partial(run, self, *arguments), self._assumed)

    @cached_property
    def _assumed(self) -> tuple[Proof, ...]:
        return (*(self.parent._assumed if self.parent else ()), *(() if self.guard is TRUE else self.news))
