"""Looks for a simple hypothesis that was left out. It is offered only once the claim is proved with it."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, permutations

from pacsym.checker.cache import cached_proof
from pacsym.checker.proving import Context
from pacsym.checker.verdicts import Witness
from pacsym.numeric.crosscheck import cross_check
from pacsym.numeric.points import World
from pacsym.refuter.candidates import rational_at
from pacsym.refuter.judge import holds_in
from pacsym.refuter.refute import refute
from pacsym.sampling.isolation import linear_form
from pacsym.terms.claim import Claim
from pacsym.terms.core import core
from pacsym.terms.domains import definedness
from pacsym.terms.logic import conjuncts, eq
from pacsym.terms.shapes import size_variables
from pacsym.terms.substitution import substitute
from pacsym.terms.term import ZERO, Term, app, var
from pacsym.terms.types import INT, REAL

MAX_REFUTATIONS = 60  # quick ones, of which a third may go on single hypotheses
MAX_PROOFS = 5
MAX_VARIABLES = 10
MAX_EXTRA_BOUNDS = 3  # in a set, beyond those on signs and domains
PROOF_EFFORT = 0.5

_Bounds = Sequence[tuple[str, int | Fraction]]
_HALF = Fraction(1, 2)
# Each list goes from weak to strong.
_SIGNS = [(">=", 0), (">", 0)]
_USUAL_BOUNDS: _Bounds = [*_SIGNS, ("<=", 1), ("<", 1), (">=", 1), (">", 1), (">=", 2), ("<=", _HALF)]
_RARER_BOUNDS: _Bounds = [
    ("<", _HALF),
    *[("<=", Fraction(1, parts)) for parts in (3, 4)],
    *[(sign, 0) for sign in ("<=", "<", "!=")],
    (">", 2),
    *[(">=", least) for least in (3, 4, 5, 6, 7, 8, 9, 10, 16, 100)],
]
_NEGATIVE_BOUNDS = [(">=", -1), (">", -1)]
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "!=": "!="}

Hypotheses = tuple[Term, ...]


def missing_hypotheses(claim: Claim, witness: Witness, context: Context) -> Hypotheses:
    """A few conditions that make a failed claim provable and leave its variables room, or none."""
    numbers = [v for v in claim.variables if v.type in (INT, REAL)]
    if not 0 < len(numbers) <= MAX_VARIABLES:
        return ()
    if not (whole := _wanted_as_integers(claim)):
        return _HypothesisSearch(claim, context, [witness.world]).run()
    # To assume that a variable is an integer is to change its sort.
    retyped = {variable: var(variable.name, INT) for variable in whole}
    *assumptions, goal = (substitute(formula, retyped) for formula in (*claim.assumptions, claim.goal))
    known = tuple(substitute(fact, retyped) for fact in context.known)
    search = _HypothesisSearch(Claim(tuple(assumptions), goal), replace(context, known=known), [])
    found: Hypotheses = ()
    if not search.mends(()) and not (found := search.run()):
        return ()
    restored = tuple(_renamed(limit, {new: old for old, new in retyped.items()}) for limit in found)
    return (*(eq(variable, app("floor", variable)) for variable in whole), *restored)


def _renamed(term: Term, names: dict[Term, Term]) -> Term:
    return names.get(term) or term.with_args(tuple(_renamed(arg, names) for arg in term.args))


def _wanted_as_integers(claim: Claim) -> list[Term]:
    needs = conjuncts(definedness(core(claim.goal)))
    wholes = [need for need in needs if need.op == "=" and need.args[1] is app("floor", need.args[0])]
    return [v for v in claim.variables if v.type is REAL and any(v in w.free for w in wholes)]


def _sides(relation: Term) -> frozenset[Term]:
    """What a relation compares. All constants count as one, since `x >= 1` says no less than `x > 0`."""
    return frozenset(core(side) if side.free else ZERO for side in relation.args)


class _HypothesisSearch:
    """Each counterexample rules out every candidate that it satisfies, so few reach the refuter."""

    def __init__(self, claim: Claim, context: Context, counterexamples: list[World]) -> None:
        self._claim = claim
        self._context = replace(context, effort=context.effort * PROOF_EFFORT)
        sizes = size_variables(claim.variables)  # which only a domain, such as that of `x[2]`, should bound
        self._numbers = [v for v in claim.variables if v.type in (INT, REAL) and v not in sizes]
        self._counterexamples = counterexamples
        self._excluded: defaultdict[Term, list[bool]] = defaultdict(list)  # whether each counterexample is
        self._survivors: dict[frozenset[Term], Sequence[World] | None] = {}
        self._proofs = 0

    def run(self) -> Hypotheses:
        domain = self._allowed(domain_conditions(self._claim.goal))
        # A bound on one variable reads better than a condition on an expression.
        plain = [condition for condition in domain if condition.args[0].op == "var"]
        usual, orders = self._bounds(_USUAL_BOUNDS), self._orders()
        singles = [*plain, *self._bounds(_NEGATIVE_BOUNDS), *usual, *domain, *orders]
        for single in dict.fromkeys([*singles, *self._bounds(_RARER_BOUNDS)]):
            if len(self._survivors) >= MAX_REFUTATIONS // 3 or self._proofs >= 2:
                break
            if self.mends((single,)):
                return (single,)

        if any(world.is_model for world in self._counterexamples):
            return ()  # each search for a model is dear, and what is missing is seldom several bounds
        positive = self._bounds([(">", 0)])
        extras = [limit for limit in usual if limit.args[1] is not ZERO] + orders
        extras.sort(key=lambda limit: limit.op != "<" or limit.args[1].op != "num")  # x < 1 is the likeliest
        bases = [(*positive, *(c for c in domain if c.op != "!=")), tuple(c for c in domain if c.op != "!=")]
        for size in range(MAX_EXTRA_BOUNDS + 1):
            for base in dict.fromkeys(bases):
                for extra in combinations(extras[: 60 if size < 3 else 30], size):
                    if len(self._survivors) >= MAX_REFUTATIONS - 15 or self._proofs >= MAX_PROOFS:
                        return ()
                    if found := self._pruned(tuple(dict.fromkeys((*base, *extra)))):
                        return found
        return ()

    def _allowed(self, candidates: Iterable[Term]) -> list[Term]:
        """Without the goal's own relations, in any strength or direction."""
        goals = {_sides(link) for link in conjuncts(self._claim.goal)}
        return [candidate for candidate in dict.fromkeys(candidates) if _sides(candidate) not in goals]

    def _bounds(self, bounds: _Bounds) -> list[Term]:
        return self._allowed(
            _bound(variable, sign, value)
            for sign, value in bounds
            for variable in self._numbers
            if variable.type.result is REAL or value.denominator == 1
        )

    def _orders(self) -> list[Term]:
        pairs = list(permutations(self._numbers, 2))
        return self._allowed([app(sign, low, high) for sign in ("<=", "<") for low, high in pairs])

    def _pruned(self, hypotheses: Hypotheses) -> Hypotheses:
        """The set without what it does not need, if the claim is proved with it."""
        if self._points_under(hypotheses) is None:
            return ()
        needed = hypotheses
        for hypothesis in sorted(hypotheses, key=lambda h: h.args[0].op == "var"):
            fewer = tuple(other for other in needed if other is not hypothesis)
            if fewer and self._points_under(fewer) is not None:
                needed = fewer
        mending = next(filter(self.mends, dict.fromkeys([needed, hypotheses])), ())
        return tuple(sorted(mending, key=lambda h: (h.args[0].op != "var", h.args[0].name, h.op[0] != ">")))

    def mends(self, hypotheses: Hypotheses) -> bool:
        points = self._points_under(hypotheses)
        if points is None or self._proofs >= MAX_PROOFS:
            return False
        mended = self._with(hypotheses)
        self._proofs += 1
        if cached_proof(mended, self._context).proof is None:
            if fault := refute(mended, thorough=True).fault:
                self._counterexamples.append(fault.world)
            return False
        cross_check(mended, points)
        return True

    def _with(self, hypotheses: Hypotheses) -> Claim:
        return Claim((*self._claim.assumptions, *hypotheses), self._claim.goal)

    def _points_under(self, hypotheses: Hypotheses) -> Sequence[World] | None:
        """Points that satisfy the hypotheses. None if these leave a counterexample, or no room."""
        excluded = sum(map(any, zip(*map(self._excluded_by, hypotheses), strict=True)))
        if excluded < len(self._counterexamples):
            return None
        key = frozenset(hypotheses)
        if key not in self._survivors and len(self._survivors) < MAX_REFUTATIONS:
            self._survivors[key] = None
            findings = refute(self._with(hypotheses), thorough=False)
            if fault := findings.fault:
                self._counterexamples.append(fault.world)
            elif findings.satisfiable and self._leave_room(hypotheses, findings.points):
                self._survivors[key] = findings.points
        return self._survivors.get(key)

    def _excluded_by(self, hypothesis: Term) -> list[bool]:
        excluded = self._excluded[hypothesis]
        excluded += [not holds_in(world, hypothesis) for world in self._counterexamples[len(excluded) :]]
        return excluded

    def _leave_room(self, hypotheses: Hypotheses, points: Sequence[World]) -> bool:
        """`x >= 1` beside `x <= 1` is an equation in disguise, and no advice."""
        formulas = self._with(hypotheses).assumptions
        inside = [point for point in points if all(holds_in(point, formula) for formula in formulas)]
        pins = [eq(*hypothesis.args) for hypothesis in hypotheses if hypothesis.op in ("<=", ">=")]
        for variable in self._numbers:
            value = inside[0].values.get(variable) if inside else None
            if isinstance(value, Fraction) and any(variable in hypothesis.free for hypothesis in hypotheses):
                pins.append(eq(variable, value))
        return all(
            any(not holds_in(point, pin) for point in inside)
            or refute(Claim(formulas, pin), False).refutation
            for pin in pins
        )


def _bound(variable: Term, sign: str, value: int | Fraction) -> Term:
    """For an integer, `n > 1` is written `n >= 2`."""
    if variable.type.result is not INT or sign == "!=":
        return app(sign, variable, value)
    if sign[0] == ">":
        return app(">=", variable, math.floor(value) + 1 if sign == ">" else math.ceil(value))
    return app("<=", variable, math.ceil(value) - 1 if sign == "<" else math.floor(value))


def domain_conditions(goal: Term) -> Iterator[Term]:
    """Plain relations that would give the goal's parts a value."""
    for need in conjuncts(definedness(core(goal))):
        if need.is_random:
            continue
        if need.op == "or":  # of a power, whose first case is a positive base
            part, signs = need.args[0].args[1], (">=", ">")
        elif need.op == "!=":
            part, signs = need.args[0], ("!=", ">")
        elif need.op in ("<", "<=") and need.args[0].op == "num" and not need.args[0].value:
            part, signs = need.args[1], (_MIRRORED[need.op],) * 2
        else:
            continue
        if part.free:
            yield from (_against_zero(part, sign) for sign in signs)


def _against_zero(part: Term, sign: str) -> Term:
    """`1 - eps > 0` is written `eps < 1`."""
    variable, *others = part.free
    line = (not others and linear_form(part, variable)) or (ZERO, part)
    slope, offset = (None if term.free else rational_at(term, {}) for term in line)
    if not slope or offset is None:
        return app(sign, part, 0)
    return _bound(variable, sign if slope > 0 else _MIRRORED[sign], -offset / slope)
