"""A second opinion on proved claims, from an mpmath evaluator of terms as written."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from functools import cmp_to_key, reduce
from typing import Any, cast

from pacsym.errors import InternalError
from pacsym.notation.text import to_text
from pacsym.numeric import mpmath_arithmetic as arithmetic
from pacsym.numeric import mpmath_tails
from pacsym.numeric.crosscheck_convexity import OF_FUNCTIONS, Convexity
from pacsym.numeric.crosscheck_matrices import ON_MATRICES, Matrices, are_equal
from pacsym.numeric.crosscheck_objects import Objects, Values, are_independent, exact, plain
from pacsym.numeric.mpmath_arithmetic import Meaningless, Number, Span, Unsure, mp
from pacsym.numeric.points import Map, Table, World
from pacsym.terms.claim import Claim
from pacsym.terms.logic import collection_of, conjuncts, finite_range
from pacsym.terms.shapes import is_matrix
from pacsym.terms.term import INFINITY, Term

_WORK = 3_000  # operations for one claim
_SIGNS = {"<": (-1,), "<=": (-1, 0), "=": (0,), "!=": (-1, 1), ">=": (0, 1), ">": (1,)}
_FOLDS = {
    "sum": arithmetic.add,
    "prod": arithmetic.multiply,
    "maximum": arithmetic.larger,
    "minimum": arithmetic.smaller,
}
_PROBES = [Fraction(text) for text in ("0", "1", "2", "-1", "7", "1/2", "-7/3")]
_SERIES_TERMS = 80
_NODES_A_UNIT = (6, 7)  # of the double-exponential rule, at the first look and the second


def cross_check(claim: Claim, points: Iterable[World]) -> None:
    """Raises InternalError if a proved claim is clearly false or undefined at a point that it covers."""
    if found := disagreement(claim, points):
        raise InternalError(f"the kernel accepted a proof of {to_text(claim.goal)}, but {found}")


def disagreement(claim: Claim, points: Iterable[World]) -> str | None:
    """What is clearly wrong with the claim, at the first of the points where something is."""
    evaluator = Evaluator(World({}), _WORK)
    for world in points:
        evaluator.world = world
        # An integrand that oscillates may happen to look smooth on one grid.
        second_look = Evaluator(world, 2 * _WORK, _NODES_A_UNIT[1])
        if _fault(claim, evaluator) and (fault := _fault(claim, second_look)):
            return fault + _where(world)
    return None


def _fault(claim: Claim, evaluator: Evaluator) -> str | None:
    try:
        if not all(evaluator.holds(assumption) for assumption in claim.assumptions):
            return None
    except (Unsure, Meaningless):
        return None
    for part in conjuncts(claim.goal):
        try:
            if evaluator.holds(part, probing=True) is False:
                return f"mpmath finds {to_text(part)} false"
        except Meaningless:
            return f"mpmath finds that {to_text(part)} has no value"
        except Unsure:
            continue
    return None


def _where(world: World) -> str:
    shown = [f"{variable.name} = {setting}" for variable, setting in world.values.items()]
    shown += [f"an outcome of weight {o.weight} with {dict(o.values)}" for o in world.outcomes]
    return f" at {', '.join(shown)}" if shown else ""


class Evaluator:
    """Raises Meaningless where a term clearly has no value, and Unsure where it cannot tell."""

    def __init__(self, world: World, work: int = 100_000, nodes: int = _NODES_A_UNIT[0]) -> None:
        self.world, self.work, self.nodes = world, work, nodes
        self.probing = False

    def value(self, term: Term) -> Number:
        return cast(Number, self.number(term, self.world.values))

    def holds(self, formula: Term, probing: bool = False) -> bool | None:
        """None for a tie within rounding. When probing, an endless `forall` is tried at a few values."""
        self.probing = probing
        return self._truth(Term("surely", (formula,)) if formula.is_random else formula, self.world.values)

    def number(self, term: Term, at: Values) -> Any:
        """In a model, it may be a set, a map or a distribution."""
        self.work -= 1
        if self.work < 0:
            raise Unsure
        if operation := arithmetic.OPERATIONS.get(term.op) or mpmath_tails.OPERATIONS.get(term.op):
            return operation(*[self.number(arg, at) for arg in term.args])
        if term.op in ON_MATRICES or term.op in OF_FUNCTIONS:
            return (Matrices if term.op in ON_MATRICES else Convexity)(self, at).value(term)
        match term.op, term.args:
            case "num", _:
                return term.value
            case "var", _:
                return self._apply(term, [], at)
            case "call", (function, *arguments):
                return self._apply(function, [self.number(argument, at) for argument in arguments], at)
            case "defined", (meaning, *arguments):
                self._need_values(arguments, at)
                return self.number(meaning, at)
            case "sum", (index, body, low, high) if high is INFINITY:
                return self._series(index, body, arithmetic.integer(self.number(low, at)), at)
            case "sum" | "prod" | "maximum" | "minimum" | "argmin", (index, body, low, high):
                indices = self.indices(low, high, at)
                return _fold(term.op, {i: self.number(body, {**at, index: Fraction(i)}) for i in indices})
            case "integral", (variable, body, low, high):
                return self._integral(variable, body, low, high, at)
            case "iterate", (variable, body, count, start):
                value, steps = self.number(start, at), arithmetic.integer(self.number(count, at))
                if steps < 0:
                    raise Meaningless
                for _ in range(steps):
                    value = self.number(body, {**at, variable: value})
                return value
            case "indicator", (event,):
                holds = self._truth(event, at)
                return Span(mp.zero, mp.one) if holds is None else Fraction(holds)
            case "E", (quantity,):
                parts = [(w, self.number(quantity, there)) for w, there in self.outcomes(at)]
                return reduce(arithmetic.add, itertools.starmap(arithmetic.multiply, parts))
            case "Pr", (event,):
                return self.number(Term("E", (Term("indicator", (event,)),)), at)
            case "given", (_, condition):
                both, alone = Term("Pr", (Term("and", term.args),)), Term("Pr", (condition,))
                return arithmetic.divide(self.number(both, at), self.number(alone, at))
        return Objects(self, at).value(term)

    def _need_values(self, arguments: list[Term], at: Values) -> None:
        for argument in arguments:
            if argument.args and argument.op != "type":
                for _, there in self.outcomes(at) if argument.is_random else [(1, at)]:
                    self.number(_as_number(argument), there)

    def _apply(self, variable: Term, arguments: list[Number], at: Values) -> Any:
        setting = at.get(variable)
        if isinstance(setting, Map) and arguments:
            return plain(setting.at(tuple(map(exact, arguments))))
        if setting is not None and not isinstance(setting, Table | Term):
            return plain(setting)
        if isinstance(setting, Table) and setting.rule is None:
            if not any(isinstance(argument, Span) for argument in arguments):
                return setting.entries.get(cast(tuple[Fraction, ...], tuple(arguments)), setting.default)
            for key, entry in setting.entries.items():
                if not any(arithmetic.compare(x, y) for x, y in zip(arguments, key, strict=True)):
                    return entry
            return setting.default
        if isinstance(setting, Term):
            *parameters, body = setting.args if setting.op == "lambda" else (setting,)
            with suppress(Meaningless):
                return self.number(
                    _as_number(body), {**self.world.values, **dict(zip(parameters, arguments, strict=True))}
                )
        raise Unsure

    def indices(self, low: Term, high: Term, at: Values) -> range:
        first, last = (arithmetic.integer(self.number(end, at)) for end in (low, high))
        if last - first > self.work // 4:
            raise Unsure
        return range(first, last + 1)

    def outcomes(self, at: Values) -> list[tuple[Fraction, Values]]:
        return [(o.weight, {**at, **o.values}) for o in self.world.outcomes] or [(Fraction(1), at)]

    def _series(self, index: Term, body: Term, first: int, at: Values) -> Number:
        """Only for terms that are seen to fall off geometrically."""
        total: Number = Fraction(0)
        sizes = []
        for i in range(first, first + _SERIES_TERMS):
            item = self.number(body, {**at, index: Fraction(i)})
            total = arithmetic.add(total, item)
            sizes.append(arithmetic.span(arithmetic.absolute(item)).high)
            falling = len(sizes) > 12 and all(0 < b < a * 0.8 for a, b in itertools.pairwise(sizes[-8:]))
            if falling and sizes[-1] < max(sizes) * 1e-12:
                return arithmetic.add(total, arithmetic.padded(-max(sizes) * 1e-8, max(sizes) * 1e-8))
        raise Unsure

    def _integral(self, variable: Term, body: Term, low: Term, high: Term, at: Values) -> Number:
        """By the double-exponential rule, and only if halving the step changes next to nothing."""
        if low is -INFINITY:
            middle = Fraction(0) if high is INFINITY else self.number(high, at)
            ways = (-1, 1) if high is INFINITY else (-1,)
            halves = [self._quadrature(variable, body, middle, None, way, at) for way in ways]
            return reduce(arithmetic.add, halves)
        start = self.number(low, at)
        length = None if high is INFINITY else arithmetic.subtract(self.number(high, at), start)
        if length is not None and arithmetic.sign(length) == 0:
            return Fraction(0)
        return self._quadrature(variable, body, start, length, 1, at)

    def _quadrature(
        self, variable: Term, body: Term, start: Number, length: Number | None, way: int, at: Values
    ) -> Number:
        items = []
        for node in range(-4 * self.nodes, 4 * self.nodes + 1):
            t = node / self.nodes
            stretch = Fraction(math.exp(math.pi / 2 * math.sinh(t)))
            step: Number = way * stretch
            weight: Number = stretch * Fraction(math.pi / 2 * math.cosh(t) / self.nodes)
            if length is not None:
                step = arithmetic.multiply(length, stretch / (1 + stretch))
                weight = arithmetic.multiply(length, arithmetic.divide(weight, (1 + stretch) ** 2))
            try:
                height = self.number(body, {**at, variable: arithmetic.add(start, step)})
            except Unsure:  # as for exp(-x) at a huge x, which is fine once the terms have died out
                if node < 0 or self.work < 0:
                    raise
                break
            items.append(arithmetic.span(arithmetic.multiply(height, weight)))
        total, mass = mp.fsum(item.low for item in items), mp.fsum(abs(item.low) for item in items)
        doubt = abs(total - 2 * mp.fsum(item.low for item in items[::2]))
        doubt += abs(items[0].low) + abs(items[-1].low) + mp.fsum(item.high - item.low for item in items)
        if not doubt < mass * 1e-3:
            raise Unsure
        return arithmetic.padded(total - 20 * doubt - mass * 1e-5, total + 20 * doubt + mass * 1e-5)

    def _truth(self, formula: Term, at: Values) -> bool | None:
        if formula.op in ON_MATRICES or formula.op in OF_FUNCTIONS:
            return cast(bool | None, self.number(formula, at))
        match formula.op, formula.args:
            case "same", sides if is_matrix(sides[0]):
                return are_equal(*map(Matrices(self, at).of, sides))
            case "in", (member, collection) if ball := Convexity(self, at).ball(collection):
                return Convexity(self, at).is_in_ball(member, *ball)
            case op, (left, right) if op in _SIGNS:
                gap = arithmetic.subtract(self.number(left, at), self.number(right, at))
                with suppress(Unsure):
                    return arithmetic.sign(gap) in _SIGNS[op]
                return None
            case "and", parts:
                return _unless(False, [self._truth(part, at) for part in parts])
            case "or", parts:
                return _unless(True, [self._truth(part, at) for part in parts])
            case "not", (part,):
                holds = self._truth(part, at)
                return None if holds is None else not holds
            case "implies", (premise, consequence) if (holds := self._truth(premise, at)) is not None:
                return self._truth(consequence, at) if holds else True
            case "defined", (meaning, *arguments):
                self._need_values(arguments, at)
                return self._truth(meaning, at)
            case "var" | "call", _:
                return arithmetic.sign(self.number(formula, at)) != 0
            case "surely", (event,):
                return _unless(False, [self._truth(event, there) for _, there in self.outcomes(at)])
            case "has_mean", (quantity,):
                self.number(Term("E", (quantity,)), at)
                return True
            case "forall", _:
                return self._for_all(formula, at)
            case "independent" | "independent_matrices", (index, body, low, high):
                return self._independent(index, _as_number(body), self.indices(low, high, at), at)
        return Objects(self, at).truth(formula)

    def _for_all(self, formula: Term, at: Values) -> bool | None:
        variable, body = formula.args
        if limits := finite_range(formula):
            indices = self.indices(Term("ceil", limits[:1]), Term("floor", limits[1:2]), at)
            return _unless(False, [self._truth(limits[2], {**at, variable: Fraction(i)}) for i in indices])
        within = collection_of(formula)
        if is_matrix(variable) and (not within or Convexity(self, at).ball(within[0])):
            return Convexity(self, at).for_all(formula)
        if within or not variable.type.is_number:
            objects = Objects(self, at)
            members = objects.members(within[0]) if within else objects.all_of_type(variable.type)
            self.work -= len(members)
            return _unless(
                False, [self._truth(within[1] if within else body, {**at, variable: x}) for x in members]
            )
        for probe in _PROBES if self.probing else ():
            with suppress(Unsure):
                fits = probe.denominator == 1 or not variable.is_integer
                if fits and self._truth(body, {**at, variable: probe}) is False:
                    return False
        raise Unsure

    def _independent(self, index: Term, body: Term, indices: range, at: Values) -> bool:
        outcomes = self.outcomes(at)
        rows = [
            (w, [self.number(body, {**there, index: Fraction(i)}) for i in indices]) for w, there in outcomes
        ]
        return are_independent(rows)


def _as_number(term: Term) -> Term:
    return Term("indicator", (term,)) if term.is_formula else term


def _fold(op: str, items: dict[int, Number]) -> Number:
    if not items and op not in ("sum", "prod"):
        raise Meaningless
    if op == "argmin":
        by_size = cmp_to_key(arithmetic.compare)
        return Fraction(min(items, key=lambda i: by_size(items[i])))
    return reduce(_FOLDS[op], items.values()) if items else Fraction(op == "prod")


def _unless(decisive: bool, truths: list[bool | None]) -> bool | None:
    """An `and` is decided by a false part, and an `or` by a true one."""
    return decisive if decisive in truths else None if None in truths else not decisive
