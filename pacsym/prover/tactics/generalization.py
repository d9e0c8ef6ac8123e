"""Proves a relation for all values of its sums, means and members of families.

Samples know nothing of those terms. With a variable for each, they guide the search again, and a false guess
is dropped at once. So `p(i)*log(p(i)/q(i)) >= p(i) - q(i)` is proved as `x*log(x/y) >= x - y`, for x, y > 0.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.prover.facts import leaves
from pacsym.prover.facts.family_facts import constraints, simplest_parts
from pacsym.prover.facts.normal import normal, normal_fact, simplified, spelt_out
from pacsym.prover.goals import apply_lemma, first, prove
from pacsym.prover.state.registry import WRITTEN
from pacsym.prover.state.scope import Scope, is_unsampled
from pacsym.prover.state.search_state import Stuck
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import atoms, combination, constant, gap, nested_atoms, product
from pacsym.terms.logic import all_of, le
from pacsym.terms.substitution import alpha_normal, substitute
from pacsym.terms.term import OUTCOME_BINDERS, Term, app, free_variables, var
from pacsym.terms.types import INT, REAL

_WORK = 250
_DEPTHS = range(4)


@lru_cache(maxsize=5_000)
def opaque_parts(term: Term) -> tuple[Term, ...]:
    """The largest parts that are more than functions of plain variables."""
    if term.bound or term.op in ("call", "indicator", *OUTCOME_BINDERS) or term.is_random and not term.args:
        return (alpha_normal(term),)
    return tuple(dict.fromkeys(part for arg in term.args for part in opaque_parts(arg)))


def _named(term: Term, names: dict[Term, Term]) -> Term:
    return names.get(alpha_normal(term)) or term.with_args(tuple(_named(arg, names) for arg in term.args))


@WRITTEN.register("<", "<=", cost=35, depths=(0,), when=is_unsampled)
def by_generalization(scope: Scope, goal: Term, _: int) -> Proof:
    """Arithmetic needs no samples, though it may need to know that a weight is at most their sum."""
    if not constraints(scope, goal) and all(a.op not in ("exp", "log", "sqrt") for a in nested_atoms(goal)):
        raise Stuck
    return generalized(scope, goal)


def generalized(scope: Scope, goal: Term, *given: Proof) -> Proof:
    new, used = normal(scope, goal)
    facts = [normal_fact(scope, fact) for fact in given]
    with scope.search.at_most(_WORK):
        if general := _General.if_plausible(scope, new, facts):
            return inferences.transport(general.prove(), goal, used)
        terms = list(_terms_of_sums(scope, all_of([new, *[fact.conclusion for fact in facts]])))
        if terms and (general := _General.if_plausible(scope, new, [*facts, *terms])):
            fewer = (_General.if_plausible(scope, new, [*facts, term]) for term in terms if len(terms) > 1)
            return inferences.transport(next(filter(None, fewer), general).prove(), goal, used)
    raise Stuck


def would_suffice(scope: Scope, goal: Term, guess: Term) -> bool:
    """Whether, by the samples, the goal follows from a guess and the facts on their parts."""
    fact = normal_fact(scope, inferences.assume(guess))
    return _General.if_plausible(scope, normal(scope, goal)[0], [fact]) is not None


def _terms_of_sums(scope: Scope, formula: Term) -> Iterator[Proof]:
    """A sum of nonnegative terms is at least each of them. Its least and largest terms bound its average."""
    members = [part for part in opaque_parts(formula) if part.op == "call"]
    for total in dict.fromkeys([*opaque_parts(formula), *constraints(scope, formula)]):
        indices = [n for member in members if member.args[0] in total.free for n in member.args[1:]]
        for index in dict.fromkeys(n for n in indices if n.is_integer and total.op == "sum"):
            term = substitute(total.args[1], {total.args[0]: index})
            for name in ("term_le_sum", "sum_ge_const", "sum_le_const")[: 3 if index.op == "argmin" else 1]:
                with suppress(Stuck, TooLarge):
                    yield normal_fact(scope, apply_lemma(scope, name, 0, n=index, c=term, **spelt_out(total)))


class _General:
    """A goal and the facts on its opaque parts, with a new variable for each part."""

    def __init__(self, scope: Scope, goal: Term, given: Sequence[Proof]) -> None:
        whole = all_of([goal, *[fact.conclusion for fact in given]])
        tied = [total for total, value in constraints(scope, whole).items() if value.free & whole.free]
        parts = [part for part in dict.fromkeys([*opaque_parts(whole), *tied]) if not part.is_formula]
        variables = (var(f"%g{n}", INT if part.is_integer else REAL) for n, part in enumerate(parts))
        self.names = dict(zip(parts, map(scope.unused, variables), strict=True))
        on_parts = leaves.premises_for(scope, all_of(le(0, part) for part in parts), (), 0)
        known = [*given, *leaves.related_facts(scope, whole), *on_parts]
        usable = (part for fact in known for part in simplest_parts(scope, fact))
        self.facts = {
            _named(fact.conclusion, self.names): fact
            for fact in usable
            if all(part in self.names for part in opaque_parts(fact.conclusion))
        }
        self.goal, self.written = _named(goal, self.names), goal
        self.scope = Scope(scope.search, free_variables(self.goal, *self.facts)).assuming(*self.facts)

    @classmethod
    def if_plausible(cls, scope: Scope, goal: Term, given: Sequence[Proof]) -> _General | None:
        general = cls(scope, goal, given)
        return None if general.scope.contradicts(general.goal) else general

    def prove(self) -> Proof:
        # The tangent of log(x*y) may be needed, and the normal form shows only log(x) + log(y).
        logs = [atom for atom in atoms(self.goal) if atom.op == "log" and atom.free]
        if len(logs) > 1 and (found := combination(gap(self.goal), logs)):
            ratios = {log: k for log in logs if (k := constant(found[0][log] / found[0][logs[0]]))}
            largest = max(abs(k) for k in ratios.values())
            factors = [log.args[0] ** (k / largest) for log, k in ratios.items()]
            normal(self.scope, app("log", simplified(self.scope, product(factors))))
        proof = first(partial(prove, self.scope, self.goal, depth) for depth in _DEPTHS)
        for formula in reversed(self.facts):
            proof = inferences.discharge(formula, proof)
        for part, variable in self.names.items():
            proof = inferences.specialize(inferences.generalize(variable, proof), part)
        for fact in self.facts.values():
            proof = inferences.modus_ponens(proof, fact)
        return inferences.linear(self.written, proof)
