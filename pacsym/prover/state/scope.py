"""The facts in force at one place of a proof, and what has been worked out from them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, Any

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import Polynomial
from pacsym.prover.state.registry import NEW_FACTS
from pacsym.prover.state.search_state import Found, SearchState
from pacsym.prover.symbolic import inferences
from pacsym.sampling.draws import sample
from pacsym.sampling.floats import Points, unknowns
from pacsym.terms.logic import conjuncts
from pacsym.terms.substitution import alpha_normal, fresh
from pacsym.terms.term import RELATIONS, TRUE, Term, app, free_variables

if TYPE_CHECKING:
    from pacsym.prover.facts.signs import Sign


_ENOUGH_POINTS = 50
_OPPOSITE = {"<": "<=", "<=": "<", "=": "!=", "!=": "="}
_UNSAMPLED = frozenset({"call", "Pr", "E", "limit"})


def negation(formula: Term) -> Term:
    """The opposite of a formula, with the `not` moved inward where it can be."""
    match formula.op, formula.args:
        case op, sides if op in RELATIONS:
            return Term(_OPPOSITE[op], sides if "<" not in op else sides[::-1])
        case "not", (part,):
            return part
        case "and" | "or", parts:
            return Term("or" if formula.op == "and" else "and", tuple(map(negation, parts)))
        case "implies", (premise, consequence):
            return app("and", premise, negation(consequence))
    return app("not", formula)


def split(proof: Proof) -> Iterator[Proof]:
    """A fact as the simplest facts that say the same."""
    formula = proof.conclusion
    if formula.op == "and":
        for part in conjuncts(formula):
            yield from split(inferences.linear(part, proof))
    elif formula.op == "surely":
        yield from split(inferences.this_outcome(proof))
    elif formula.op == "not" and negation(formula.args[0]) is not formula:
        yield from split(inferences.linear(negation(formula.args[0]), proof))
    else:
        yield proof


@lru_cache(maxsize=10_000)
def is_unsampled(term: Term) -> bool:
    """Whether samples treat a part of the term as a free quantity, which it may not be."""
    return term.op in _UNSAMPLED or any(map(is_unsampled, term.args))


class Scope:
    """Facts are kept in normal form. A child scope has more facts, and starts from its parent's results."""

    def __init__(self, search: SearchState, variables: Iterable[Term], parent: Scope | None = None) -> None:
        self.search = search
        self.parent = parent
        self.variables: tuple[Term, ...] = tuple(dict.fromkeys(variables))
        self.facts: list[Proof] = list(parent.facts) if parent else []
        self.stated: dict[Term, Proof] = dict(parent.stated) if parent else {}  # also before normalising
        self.assumed: tuple[Proof, ...] = parent.assumed if parent else ()  # what induction may carry along
        self.rewrites: dict[Term, Proof] = dict(parent.rewrites) if parent else {}
        # Points (t, exp t) that normal forms have taken apart, with the proof of `y = exp(t)`.
        self.graph: dict[tuple[Term, Term], Proof] = dict(parent.graph) if parent else {}
        self.signs: dict[Polynomial, Sign] = dict(parent.signs) if parent else {}
        self.positivity: dict[Term, list[Proof]] = dict(parent.positivity) if parent else {}
        self.proved: dict[Term, Proof] = dict(parent.proved) if parent else {}
        self.used: frozenset[object] = parent.used if parent else frozenset()  # moves not to be made twice
        # What the author's variables stand for here, inside an induction; the step has two readings.
        self.aliases: tuple[dict[Term, Term], ...] = parent.aliases if parent else ({},)
        self.steady: Scope = self  # the part that holds at every outcome
        self.failed: dict[Term, int] = {}
        self.memo: dict[Any, Any] = {}  # results that more facts could improve
        self.normalising: set[Term] = set()
        # The new variables, if each new fact speaks of one. Other terms are worked out in the parent.
        self.newcomers: frozenset[Term] | None = None
        self._news: list[Term] = []
        self._children: dict[object, Scope] = {}

    def assuming(self, *formulas: Term, mark: object = None) -> Scope:
        key = ("assuming", formulas, mark)
        if key not in self._children:
            proofs = [inferences.assume(formula) for formula in formulas]
            if any(formula.is_random for formula in formulas):
                steady: Scope | None = self.steady
            else:
                steady = None if self.steady is self else self.steady.assuming(*formulas, mark=mark)
            child = self._children[key] = self._child(proofs, mark, steady)
            child.assumed += tuple(part for proof in proofs for part in split(proof))
        return self._children[key]

    def knowing(self, proofs: Iterable[Proof], mark: object = None) -> Scope:
        """With facts that have been proved from this scope's."""
        news = [proof for proof in proofs if alpha_normal(proof.conclusion) not in self.stated]
        if not news and mark is None:
            return self
        key = ("knowing", tuple(proof.conclusion for proof in news), mark)
        if key not in self._children:
            self._children[key] = self._child(news, mark, None if self.steady is self else self.steady)
        return self._children[key]

    def attempt(self, subject: str | Term, run: Callable[..., Proof], *arguments: object) -> Proof:
        """Runs a tactic or tries a goal, as a node of the trace if there is one."""
        if self.search.tracer is None:
            return run(self, *arguments)
        return self.search.tracer.record(subject, partial(run, self, *arguments), self.assumed)

    def cached(self, key: object, find: Callable[[], Found]) -> Found:
        if key not in self.memo:
            self.memo[key] = find()
        found: Found = self.memo[key]
        return found

    def marked(self, mark: object) -> Scope:
        """With the same facts, and a note of a move that is not to be made again."""
        return self.knowing([], mark)

    def unused(self, like: Term) -> Term:
        """A variable that no fact mentions."""
        return fresh(like, *self.variables)

    def with_variable(self, variable: Term) -> Scope:
        if variable not in self._children:
            child = self._children[variable] = Scope(self.search, [*self.variables, variable], self)
            child.newcomers = frozenset([variable])
            if self.steady is not self:
                child.steady = self.steady.with_variable(variable)
        return self._children[variable]

    def _child(self, proofs: list[Proof], mark: object, steady: Scope | None) -> Scope:
        self.search.spend(0.5 + len(self.facts) / 20)
        child = Scope(self.search, [*self.variables, *free_variables(*[p.conclusion for p in proofs])], self)
        child.used |= {mark}
        child.steady = steady or child
        child._news = [proof.conclusion for proof in proofs]
        mentioned = frozenset().union(*[formula.free for formula in self.stated])
        if all(not formula.free <= mentioned for formula in child._news):
            child.newcomers = frozenset().union(*[formula.free for formula in child._news]) - mentioned
        for tactic in NEW_FACTS.tactics:
            tactic.run(child, proofs)
        return child

    def forget_normal_forms(self) -> None:
        """After a new rewrite. A form that is still being worked out keeps its guard against loops."""
        for key in [key for key in self.memo if isinstance(key, tuple) and key[0] == "normal"]:
            if key[1] not in self.normalising:
                del self.memo[key]

    def has_news_of(self, term: Term) -> bool:
        return any(not formula.free.isdisjoint(term.free) or not formula.free for formula in self._news)

    def home_of(self, term: Term) -> Scope:
        """The outermost scope that knows as much of the term as this one."""
        scope = self
        while (
            scope.parent
            and scope.parent.parent
            and scope.newcomers is not None
            and scope.newcomers.isdisjoint(term.free)
        ):
            scope = scope.parent
        return scope

    def _conditions(self) -> list[Term]:
        return [fact.conclusion for fact in self.facts if fact.conclusion is not TRUE]

    @cached_property
    def points(self) -> Points:
        """Sample points at which the facts hold. They guide the search, and prove nothing."""
        parent = self.parent
        if parent and "points" in vars(parent) and parent.variables == self.variables and not self.is_blind:
            kept = parent.points.where(app("and", *self._news))
            if len(kept) >= _ENOUGH_POINTS or len(kept) == len(parent.points) > 0:
                return kept
        self.search.spend(3)
        points = sample(self._conditions(), [v for v in self.variables if not v.parameters])
        for atom, equation in reversed(self.rewrites.items()):
            if atom.op == "var":
                points = points.assign(atom, equation.conclusion.args[1])
        return points

    @cached_property
    def is_blind(self) -> bool:
        """Whether the facts say more than the samples know."""
        assumed = (proof.conclusion for proof in self.assumed)
        return any(map(is_unsampled, self._conditions())) or any(
            formula.op == "forall" and unknowns(formula) is None for formula in assumed
        )

    def contradicts(self, formula: Term) -> bool:
        """Whether a sample makes the formula false."""
        return self.points.violates(formula)

    def plausible(self, formula: Term) -> bool:
        return self.is_blind or is_unsampled(formula) or not self.contradicts(formula)
