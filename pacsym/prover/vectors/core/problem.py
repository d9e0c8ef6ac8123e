"""The facts that bear on one goal, in normal form. The deeper the search, the more of them are gathered."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from pacsym.kernel import Proof
from pacsym.prover.conditional_facts import says_means_exist
from pacsym.prover.objects.core.context import FAILURES, Context
from pacsym.prover.objects.core.intake import consequences, reduction
from pacsym.prover.objects.core.lemmas import instance_of, met
from pacsym.prover.objects.core.lookup import leaf, with_meanings
from pacsym.prover.objects.core.rewriting import backward, congruent, forward, result
from pacsym.prover.state.registry import Stage
from pacsym.prover.state.scope import split
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import constant, gap, relations
from pacsym.prover.vectors.core.averages import OF_MATRICES
from pacsym.prover.vectors.core.equations import with_function, with_matrix_equation, with_number_equation
from pacsym.prover.vectors.core.matrices import normal_matrix
from pacsym.prover.vectors.core.normaliser import Normaliser
from pacsym.prover.vectors.core.words import NORMS, closed_parts, content, is_table
from pacsym.terms.logic import conjuncts, eq
from pacsym.terms.shapes import has_matrices, is_matrix
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import Operand, Term
from pacsym.theories.matrices import length

# Each gives facts. `depths` says at which levels it is asked: 0 is for what follows at once, 1 for what
# is linear in the inner products, 2 for products of norms, and 3 for what is seldom needed.
FACTS: Stage[Callable[[Problem], Iterable[Proof]]] = Stage()
PLAIN = Normaliser()


class Problem:
    """`goals` are the terms of interest. Inside a sum, the `outer` problem is that around it."""

    def __init__(self, context: Context, goals: Sequence[Term], outer: Problem | None = None) -> None:
        self.context, self.search, self.outer = context, context.search, outer
        self.goals, self.level = list(goals), -1
        self.normaliser: Normaliser = outer.normaliser if outer else PLAIN
        self.stated: dict[Term, Proof] = {}  # not in normal form
        self.done: set[object] = set()  # what need not be looked at again
        self.inner: dict[object, Problem] = {}
        self._normal: dict[Term, list[Proof]] = {}
        self.add(context.news if outer else context.facts.all)
        self.written = [
            *self.goals,
            *[f for f in self.stated if f.op != "forall" and not says_means_exist(f)],
        ]
        self._note_averages()

    @property
    def nest(self) -> list[Problem]:
        """This one, and those around it."""
        return [self, *(self.outer.nest if self.outer else ())]

    def is_new(self, *key: object) -> bool:
        is_new = key not in self.done
        self.done.add(key)
        return is_new

    def add(self, facts: Iterable[Proof]) -> None:
        news = []
        for part in (part for fact in facts for part in split(fact)):
            if (key := alpha_normal(part.conclusion)) not in self.stated:
                self.stated[key] = part
                news.append(part)
        self._orient(news)

    def _orient(self, news: list[Proof]) -> None:
        numbers = [fact for fact in news if fact.conclusion.op == "="]
        matrices = [f for f in news if f.conclusion.op == "same" and is_matrix(f.conclusion.args[0])]
        matrices.sort(key=lambda fact: fact.conclusion.args[0].op != "transpose")
        for fact in (fact for fact in news if fact.conclusion.op == "forall"):
            self._take(fact, with_function)
        if (
            any(fact.conclusion.op == "forall" or says_means_exist(fact.conclusion) for fact in news)
            or matrices
        ):
            self._carry_means()
        for fact in (*numbers, *matrices, *(numbers if matrices else ())):
            self._take(fact, with_number_equation if fact.conclusion.op == "=" else with_matrix_equation)
        # A later equation may have rewritten the left side of an earlier one.
        for fact in matrices[:-1]:
            self._take(fact, with_matrix_equation)

    def _take(self, fact: Proof, orient: Callable[[Normaliser, Context, Proof], Normaliser]) -> None:
        with suppress(*FAILURES):
            key = self.normaliser, fact.conclusion
            self._use(self.context.cached(key, partial(orient, self.normaliser, self.context, fact)))

    def _use(self, normaliser: Normaliser) -> None:
        if normaliser is not self.normaliser:
            self.normaliser, self._normal = normaliser, {}

    def _carry_means(self) -> None:
        """A mean that exists still does in normal form."""
        for formula, fact in self.stated.items():
            if formula.op.startswith("has_") or formula.op == "differentiable":
                with suppress(*FAILURES):
                    self.context.record(self.normaliser.fact(self.context, fact))

    def _note_averages(self) -> None:
        def among(terms: Iterable[Term]) -> list[Term]:
            return [p for term in terms for p in closed_parts(term) if p.op in OF_MATRICES.values()]

        equations = (*self.normaliser.values.values(), *self.normaliser.rules.values())
        found = among(equation.conclusion for equation in equations)
        if written := among([*self.goals, *[f for f in self.stated if f.op != "forall"]]):
            self._carry_means()
            found += [term for term in among(map(self.matrix, dict.fromkeys(written))) if not is_table(term)]
        known = dict.fromkeys([*self.normaliser.averages, *map(alpha_normal, found)])
        if (averages := tuple(sorted(known, key=lambda term: term.size))) != self.normaliser.averages:
            key = self.normaliser, averages
            self._use(self.context.cached(key, partial(replace, self.normaliser, averages=averages)))

    def gather(self, level: int) -> None:
        while self.level < level:
            self.level += 1
            for source in (tactic for tactic in FACTS.tactics if self.level in tactic.depths):
                found: list[Proof] = []
                with suppress(*FAILURES):
                    for instance in source.run(self):
                        fact = forward(instance, reduction(self.search, instance.conclusion))
                        found += [
                            fact,
                            *[more for part in split(fact) for more in consequences(self.context, part)],
                        ]
                self.add(found)
            self._note_averages()

    @property
    def own_facts(self) -> list[Proof]:
        for formula, fact in list(self.stated.items()):
            if formula not in self._normal:
                self._normal[formula] = []
                with suppress(*FAILURES):
                    if formula.op != "forall" and not says_means_exist(formula):
                        self._normal[formula] = [
                            f for f in split(self.fact(fact)) if not _is_trivial(f.conclusion)
                        ]
        return list(
            {f.conclusion: f for formula in self.stated for f in self._normal.get(formula, ())}.values()
        )

    @property
    def facts(self) -> list[Proof]:
        return [*(self.outer.facts if self.outer else ()), *self.own_facts]

    def holding(self, op: str) -> list[tuple[Proof, Term]]:
        """The facts with this predicate, each with its first argument."""
        return [(fact, fact.conclusion.args[0]) for fact in self.facts if fact.conclusion.op == op]

    @property
    def numeric_facts(self) -> list[Proof]:
        return [fact for fact in self.facts if any(relations(fact.conclusion))]

    @property
    def sight(self) -> list[Term]:
        """The terms of the goals and the facts, in normal form."""
        universal = [f for f in self.stated if f.op == "forall" and is_matrix(f.args[0])]
        values = [p for formula in universal for p in closed_parts(formula) if p.op == "call"]
        formulas = [*map(self.term, (*self.goals, *values)), *[fact.conclusion for fact in self.facts]]
        return list(dict.fromkeys(alpha_normal(p) for formula in formulas for p in closed_parts(formula)))

    @property
    def named(self) -> list[Term]:
        """The vectors and matrices whose norms and inner products were written, up to a factor."""
        written = dict.fromkeys(
            arg
            for f in (*self.goals, *self.written)
            for p in closed_parts(f)
            if p.op in ("dot", *NORMS)
            for arg in p.args
        )
        written |= dict.fromkeys(p for f in self.stated for p in closed_parts(f) if p.op == "eigenvector")
        normal = (self.matrix(arg) for arg in written if arg.op != "identity")
        found = [content(matrix)[1] for matrix in normal if matrix.op != "zero"]
        return list(dict.fromkeys([*found, *(self.outer.named if self.outer else ())]))

    def term(self, term: Term) -> Term:
        return self.matrix(term) if is_matrix(term) else self.normaliser.term(self.context, term)

    def matrix(self, matrix: Term) -> Term:
        def find() -> Term:
            with suppress(*FAILURES):
                return alpha_normal(result(normal_matrix(self.normaliser, self.context, matrix)))
            return matrix

        return self.context.cached((self.normaliser, "matrix", matrix), find)

    def fact(self, fact: Proof) -> Proof:
        formula = fact.conclusion
        if (
            formula.op == "="
            and formula.args[1].op == "dot"
            and formula.args[0] is length(formula.args[1].args[0]) ** 2
        ):
            # It alone ties a length to the inner products, so its left side stays.
            equation = self.normaliser.equation(self.context, formula.args[1])
            return (
                inferences.transport(fact, eq(formula.args[0], result(equation)), [equation])
                if equation
                else fact
            )
        return self.normaliser.fact(self.context, fact)

    def conclude(self, goal: Term, facts: Sequence[Proof], work: int = 0) -> Proof:
        """By arithmetic."""
        formulas = [goal, *[fact.conclusion for fact in facts]]
        divisors: list[Proof] = []
        for formula in formulas:
            with suppress(*FAILURES):
                divisors += self.normaliser.divisors(self.context, [formula])
        return leaf(self.search, goal, with_meanings(self.search, [goal], [*facts, *divisors]), work)

    def condition(self, formula: Term, depth: int = 0) -> Proof:
        """From the facts that have been gathered, or else by a search of its own."""
        if not has_matrices(formula) or says_means_exist(formula):
            return self.context.condition(formula, max(depth, says_means_exist(formula)))
        if known := self.context.lookup(formula):
            return known
        equation = self.normaliser.equation(self.context, formula)
        normal = result(equation) if equation else formula
        proof = next((f for f in self.facts if alpha_normal(f.conclusion) is alpha_normal(normal)), None)
        if normal.op == "same" and _is_trivial(normal):
            proof = congruent(normal.args[0], normal.args[0], ())
        with suppress(*FAILURES):
            proof = proof or (self.conclude(normal, self.numeric_facts) if any(relations(normal)) else None)
        if proof is None:
            return self.context.condition(formula, depth)
        return backward(equation, proof) if equation else proof

    def met(self, instance: Proof, *given: Proof, depth: int = 0) -> Proof:
        """What a lemma's instance says."""
        known = {alpha_normal(fact.conclusion) for fact in given}
        is_conditional = instance.conclusion.op == "implies" and self.search.lemmas[instance.name].assumptions
        needs = conjuncts(instance.conclusion.args[0]) if is_conditional else []
        proofs = [self.condition(need, depth) for need in needs if alpha_normal(need) not in known]
        return met(self.context, instance, *given, *proofs)

    def law(self, name: str, /, *given: Proof, **values: Operand) -> Proof:
        return self.met(instance_of(self.search, name, **values), *given)


def _is_trivial(formula: Term) -> bool:
    if formula.op == "same":
        return alpha_normal(formula.args[0]) is alpha_normal(formula.args[1])
    if formula.op not in ("=", "<=") or (value := constant(gap(formula))) is None:
        return False
    return value == 0 or (value > 0 and formula.op == "<=")
