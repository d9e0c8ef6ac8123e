"""Equality between objects. The kernel's arithmetic knows nothing of it, so a leaf must be given its laws.

There are too many instances to give them all. z3 is first asked with its own equality and functions, and says
which premises clash. Only their terms get the laws.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations

from pacsym.kernel import Proof
from pacsym.kernel.arithmetic import Translator
from pacsym.kernel.ratios import ratio_of
from pacsym.kernel.solver import Solver
from pacsym.prover.objects.core.clauses import parts_of
from pacsym.prover.objects.core.rewriting import congruent
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import constant
from pacsym.terms.logic import all_of, equal
from pacsym.terms.substitution import alpha_normal, substitute
from pacsym.terms.term import OUTCOME_BINDERS, Term, var
from pacsym.terms.types import REAL

_UNITS = 2_000_000  # of z3's work
_MAX_LAWS = 1_500
_SHRINKINGS = 2


@lru_cache(maxsize=20_000)
def _shape(term: Term) -> tuple[Hashable, tuple[Term, ...], Term]:
    """The term as a function of its largest parts that no binder of its own reaches.

    Last comes the term with names for its bound variables that all terms of this shape share.
    """
    arguments: list[Term] = []

    def outline(part: Term, level: int, is_top: bool, is_sealed: bool) -> tuple[Hashable, Term]:
        is_value = not (is_top or part.is_formula or part.parameters or part.op == "type")
        if is_value and part.free <= term.free and not (is_sealed and part.is_random):
            arguments.append(part)
            return REAL if part.type.is_number else part.type.value, part
        if not part.args or part.op == "type":
            return part, part
        bound = [var(f"%{level}", x.type) for x in part.bound]
        inside = [substitute(body, dict(zip(part.bound, bound, strict=True))) for body in part.inside]
        sealed = is_sealed or part.op in OUTCOME_BINDERS
        found = [outline(body, level + 1, False, sealed) for body in inside]
        found += [outline(arg, level, False, sealed) for arg in part.outside]
        return (part.op, *bound, *[key for key, _ in found]), part.with_args(
            (*bound, *[new for _, new in found])
        )

    key, renamed = outline(term, 0, True, False)
    return key, tuple(arguments), renamed


class _WithFunctions(Translator):
    """Each object is a real number, and each shape a function."""

    def _unknown(self, meaning: Hashable, sort: str) -> str:
        if not isinstance(meaning, Term) or meaning.op == "forall" or not (shape := _shape(meaning))[1]:
            return super()._unknown(meaning, sort)
        arguments = " ".join(map(self._value, shape[1]))
        if meaning.op == "same":
            return f"(= {arguments})"
        name = self._names.setdefault((shape[0], sort), f"f{len(self._names)}")
        self.needs[f"(declare-fun {name} ({'Real ' * len(shape[1])}) {sort})\n"] = None
        return f"({name} {arguments})"

    def _value(self, term: Term) -> str:
        ratio = ratio_of(term)
        above, below = ratio.scale.as_integer_ratio()
        scale = f"(/ {abs(above)}.0 {below}.0)"
        return f"(* {scale if above >= 0 else f'(- {scale})'} {self._fraction(tuple(ratio.powers.items()))})"


_ORACLE = Solver("linear", _WithFunctions, "QF_UFLRA")


def clashing(premises: Sequence[Term], goal: Term) -> list[Term] | None:
    """Some of the premises that give the goal, by arithmetic and the laws of equality. None if all do not."""
    needed = None
    for _ in range(_SHRINKINGS + 1):
        script = _ORACLE.translate(premises, goal, named=True)
        answer = _ORACLE.run(f"{script}(check-sat)", _UNITS) if needed is None else "unsat"
        answer = (
            _ORACLE.run(f"{script}(check-sat)(get-unsat-core)", _UNITS) if answer.startswith("unsat") else ""
        )
        if not answer.startswith("unsat"):
            break
        needed = [premises[n] for n in sorted(map(int, re.findall(r"p(\d+)", answer)), reverse=True)]
        if len(needed) == len(premises):
            break
        premises = needed
    return needed


def _law(one: Term, other: Term, pairs: Sequence[tuple[Term, Term]]) -> Proof:
    given = inferences.assume(all_of(equal(*pair) for pair in pairs))
    return inferences.discharge(given.conclusion, congruent(one, other, inferences.parts(given)))


class _Classes:
    """The terms that the equations could make equal."""

    def __init__(self) -> None:
        self.of: dict[Term, list[Term]] = {}
        self.edges: dict[tuple[Term, Term], None] = {}

    def join(self, one: Term, other: Term) -> None:
        one, other = alpha_normal(one), alpha_normal(other)
        self.edges[one, other] = None
        ours, theirs = self.of.setdefault(one, [one]), self.of.setdefault(other, [other])
        if ours is not theirs:
            ours += theirs
            self.of |= dict.fromkeys(theirs, ours)

    def may_be_equal(self, one: Term, other: Term) -> bool:
        if one.type.is_number:
            return not constant(one - other)
        return alpha_normal(one) is alpha_normal(other) or alpha_normal(other) in self.of.get(
            alpha_normal(one), ()
        )


def _alike(terms: Sequence[Term]) -> Iterator[tuple[Term, Term, list[tuple[Term, Term]]]]:
    groups: dict[Hashable, list[Term]] = {}
    for term in (term for term in terms if term.op not in ("same", "forall")):
        groups.setdefault(_shape(term)[0], []).append(term)
    for one, other in (pair for group in groups.values() for pair in combinations(map(_shape, group), 2)):
        if pairs := [pair for pair in zip(one[1], other[1], strict=True) if pair[0] is not pair[1]]:
            yield one[2], other[2], pairs


def _terms_in(formulas: Sequence[Term]) -> list[Term]:
    found = list(dict.fromkeys(alpha_normal(part) for formula in formulas for part in parts_of(formula)))
    for term in found:
        inner = [
            alpha_normal(p) for arg in (_shape(term)[1] if term.op != "forall" else ()) for p in parts_of(arg)
        ]
        found += [part for part in dict.fromkeys(inner) if part not in found]
    return found


def equality_laws(formulas: Sequence[Term]) -> list[Proof]:
    terms, classes = _terms_in(formulas), _Classes()
    for equation in (term for term in terms if term.op == "same"):
        classes.join(*equation.args)
    laws: list[Proof] = []
    waiting = list(_alike(terms))
    while ready := [each for each in waiting if all(classes.may_be_equal(*pair) for pair in each[2])]:
        waiting = [each for each in waiting if each not in ready]
        for one, other, pairs in ready:
            laws.append(_law(one, other, pairs))
            laws += [congruent(a, a, ()) for a, b in pairs if alpha_normal(a) is alpha_normal(b)]
            if not (one.is_formula or one.type.is_number):
                classes.join(one, other)
    laws += [congruent(term, term, ()) for term in classes.of]
    for one, other in (edge for edge in classes.edges if edge[0] is not edge[1] and len(laws) < _MAX_LAWS):
        thirds = (third for third in classes.of[one] if third not in (one, other))
        laws += [_law(equal(one, third), equal(other, third), [(one, other)]) for third in thirds]
    return laws
