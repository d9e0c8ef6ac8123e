"""Rigorous evaluation at a point: exact rationals where possible, else Arb with rising precision."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from types import MappingProxyType
from typing import Any, Self, TypeVar

from flint import ctx, fmpq

from pacsym.errors import PacsymError
from pacsym.numeric import values
from pacsym.numeric.integrals import Function
from pacsym.numeric.points import Outcome, Point, Table
from pacsym.numeric.values import Ball, NoValue, OutOfReach, Undecided, Value
from pacsym.terms.core import core
from pacsym.terms.domains import definedness
from pacsym.terms.logic import conjuncts, range_of
from pacsym.terms.operators import evaluation_of
from pacsym.terms.recurrences import recurrence_in
from pacsym.terms.substitution import alpha_normal, fits, substitute
from pacsym.terms.term import INFINITY, ONE, Term, subterms
from pacsym.terms.types import INT

_PRECISION_FACTORS = (1, 4, 32)
_COSTS = (1, 1, 5)  # of an operation at each precision
_LONG_SUM = 600
_NOWHERE: Point = MappingProxyType({})
_SIGNS = {"<": {-1}, "<=": {-1, 0}, "=": {0}, "!=": {-1, 1}}
_Result = TypeVar("_Result")
_Evaluator = TypeVar("_Evaluator", bound="Scope")


class Undefined(PacsymError):
    """A part of a formula surely has no value."""

    def __init__(self, part: Term) -> None:
        super().__init__(part)
        self.part = part


@dataclass
class Budget:
    """How many operations are left. Several calls may share one."""

    left: int = 400_000


def enclose(
    term: Term,
    point: Point = _NOWHERE,
    bits: int = 128,
    outcomes: Sequence[Outcome] = (),
    budget: Budget | None = None,
    evaluator: type[Scope] | None = None,
) -> tuple[Fraction, Fraction] | None:
    """Bounds on the value, equal if it is known exactly. None if it has none, or that is not decided."""
    found = None

    def attempt(scope: Scope) -> bool | None:
        nonlocal found
        value = values.settled(scope.number(core(term)))
        found = values.ends(value) or found
        return not isinstance(value, Ball) or value.ball.rel_accuracy_bits() >= min(bits // 2, 24) or None

    try:
        with_rising_precision(attempt, point, outcomes, bits, budget, evaluator or Scope)
    except Undefined:
        return None
    return found


def truth(
    formula: Term,
    point: Point = _NOWHERE,
    outcomes: Sequence[Outcome] = (),
    budget: Budget | None = None,
    evaluator: type[Scope] | None = None,
) -> bool | None:
    """Whether the formula holds, if it surely has a value; None if that is not decided.

    Raises Undefined if it surely has none. A random formula is meant at every outcome.
    """
    meant = Term("surely", (core(formula),)) if formula.is_random else core(formula)
    try:
        return with_rising_precision(
            lambda scope: scope.truth(meant), point, outcomes, 128, budget, evaluator or Scope
        )
    except Undefined as error:
        raise Undefined(_as_written(error.part, formula)) from None


def is_true(
    formula: Term,
    point: Point = _NOWHERE,
    outcomes: Sequence[Outcome] = (),
    budget: Budget | None = None,
    evaluator: type[Scope] | None = None,
) -> bool | None:
    """Like `truth`, but a formula with no value is not true."""
    try:
        return truth(formula, point, outcomes, budget, evaluator)
    except Undefined:
        return False


def _as_written(part: Term, formula: Term) -> Term:
    """The innermost subterm of the formula that the core term comes from."""
    holders = (term for term in subterms(formula) if part in subterms(core(term)))
    return next(holders, part)


def with_rising_precision(
    attempt: Callable[[_Evaluator], _Result | None],
    point: Point,
    outcomes: Sequence[Outcome],
    bits: int,
    budget: Budget | None,
    evaluator: type[_Evaluator],
) -> _Result | None:
    if outcomes and (sum(o.weight for o in outcomes) != 1 or any(o.weight < 0 for o in outcomes)):
        raise ValueError("the weights of the outcomes are not a probability")
    job = _Job(outcomes, budget or Budget())
    for number, factor in enumerate(_PRECISION_FACTORS):
        job.round = number
        with ctx.workprec(bits * factor):
            try:
                result = attempt(evaluator(job, point))
            except (OutOfReach, RecursionError):
                return None
            except Undecided:
                continue
        if result is not None:
            return result
    return None


@dataclass
class _Job:
    outcomes: Sequence[Outcome]
    budget: Budget
    round: int = 0
    sample_sizes: set[int] = field(default_factory=set)  # of the samples drawn so far

    def spend(self, operations: int) -> None:
        self.budget.left -= operations * _COSTS[self.round]
        if self.budget.left < 0:
            raise OutOfReach

    def affords(self, operations: int) -> bool:
        return operations * _COSTS[self.round] <= self.budget.left


class Scope:
    """Evaluates core terms on numbers. An inner scope sets one bound variable, or else the outcome."""

    __slots__ = ("job", "settings", "outer", "bound", "known")

    def __init__(self, job: _Job, settings: Point, outer: Scope | None = None, bound: Term | None = None):
        self.job, self.settings, self.outer, self.bound = job, settings, outer, bound
        self.known: dict[Term, Any] = {}

    @property
    def root(self) -> Scope:
        return self.outer.root if self.outer else self

    def bind(self, variable: Term, value: Any) -> Self:
        self.job.spend(1)
        inner = type(self)(self.job, _NOWHERE, self, variable)
        inner.known[variable] = value
        return inner

    def number(self, term: Term) -> Value:
        if term.is_formula:
            raise OutOfReach
        return self.value(term)

    def truth(self, formula: Term) -> bool | None:
        """None means that the formula has a value, which is not known."""
        if not formula.is_formula:
            raise OutOfReach
        result: bool | None = self.value(formula)
        return result

    def value(self, term: Term) -> Any:
        if term in self.known:
            return self.known[term]
        if self.outer and not (self.bound in term.free if self.bound else term.is_random):
            return self.outer.value(term)
        self.job.spend(1)
        try:
            result = self._formula(term) if term.is_formula else self._number(term)
        except NoValue:
            raise Undefined(term) from None
        self.known[term] = result
        return result

    def _number(self, term: Term) -> Value:
        if term.op == "-" and term.args[0] is ONE:
            evaluation = evaluation_of(term.args[1].op)
            if evaluation and evaluation.complement:
                return evaluation.complement(*map(self.number, term.args[1].args))
        if evaluation := evaluation_of(term.op):
            return evaluation.value(*[self.number(arg) for arg in term.args])
        match term.op, term.args:
            case "num", _:
                return values.from_fraction(term.value)
            case "var" | "call", _:
                return self._look_up(term)
            case "sum" | "prod" | "maximum" | "minimum" | "argmin", (index, body, low, high):
                return self._fold(term.op, index, body, self._whole(low), self._whole(high))
            case "series", (index, body, low):
                return self._function(index, body).series(self._whole(low))
            case "integral" | "tail_integral", _:
                return self._integral(*term.args)
            case "iterate", (variable, body, count, start):
                return self._iterate(variable, body, self._whole(count), self.number(start))
            case "indicator", (event,):
                holds = self.truth(event)
                return Ball(values.ball_of(values.ZERO).union(1)) if holds is None else fmpq(int(holds))
            case "Pr", (event,):
                return self._mean(Term("indicator", (event,)))
            case "E", (quantity,):
                return self._mean(quantity)
        raise OutOfReach

    def _whole(self, term: Term) -> int:
        return values.whole(self.number(term))

    def _look_up(self, term: Term) -> Value:
        variable, *arguments = term.args or (term,)
        scope = self
        while variable not in scope.settings:
            if scope.outer is None:
                raise OutOfReach
            scope = scope.outer
        setting, given = scope.settings[variable], [self.number(argument) for argument in arguments]
        if isinstance(setting, Table) and setting.rule is not None:
            result = scope._term_of(variable, setting, given[0])
        elif isinstance(setting, Table):
            result = values.from_fraction(_entry(setting, given))
        elif isinstance(setting, Term):
            *parameters, body = setting.args if setting.op == "lambda" else (setting,)
            inner = type(self)(self.job, _NOWHERE)
            for parameter, argument in zip(parameters, given, strict=True):
                inner = inner.bind(parameter, argument)
            try:
                result = inner.number(core(Term("indicator", (body,)) if body.is_formula else body))
            except Undefined:  # the fault is the point's, not the formula's
                raise OutOfReach from None
        elif isinstance(setting, Fraction | int):
            result = values.from_fraction(setting)
        else:
            raise OutOfReach
        if variable.type.result is INT and (isinstance(result, Ball) or result.q != 1):
            raise OutOfReach
        return result

    def _term_of(self, sequence: Term, table: Table, place: Value) -> Value:
        """A term of a sequence that follows a recurrence. This scope is the one that sets the sequence."""
        rule = None if table.rule is None or self.outer else recurrence_in(table.rule)
        if rule is None or rule.sequence is not sequence or isinstance(place, Ball):
            raise OutOfReach
        first, n = self._whole(rule.low) + rule.shift, int(place.p)
        if place.q != 1 or n < first:
            return values.from_fraction(_entry(table, [place]))
        terms: list[Value] = self.known.setdefault(sequence, [])
        if not self.job.affords(2 * (n - first - len(terms))):
            raise OutOfReach
        while first + len(terms) <= n:
            try:
                terms.append(self.bind(rule.index, fmpq(first + len(terms) - rule.shift)).number(rule.value))
            except Undefined:  # the fault is the point's, not the formula's
                raise OutOfReach from None
        return terms[n - first]

    def _follows(self, formula: Term) -> bool:
        """Whether the formula is a recurrence that its sequence is set to follow, and can for ever."""
        rule = recurrence_in(formula)
        table = self.settings.get(rule.sequence) if rule else None
        if rule is None or self.outer or not isinstance(table, Table) or table.rule is not formula:
            return False
        self._whole(rule.low)  # it needs a value too
        others = [self.settings.get(f) for f in rule.value.free if f.parameters and f is not rule.sequence]
        if not all(isinstance(other, Table) and other.rule is None for other in others):
            return False
        # Only the powers of a positive constant, and the like, are let depend on the index for their values.
        for need in conjuncts(definedness(rule.value)):
            ways = [way for way in (need.args if need.op == "or" else (need,)) if rule.index not in way.free]
            if not any(map(self.truth, ways)):
                return False
        return rule.value.is_integer or not rule.sequence.is_integer

    def _each(self, index: Term, low: int, high: int) -> Iterator[Scope]:
        if not self.job.affords(2 * (high - low + 1)):
            raise OutOfReach
        return (self.bind(index, fmpq(i)) for i in range(low, high + 1))

    def _fold(self, op: str, index: Term, body: Term, low: int, high: int) -> Value:
        if op == "sum" and high - low > _LONG_SUM and index not in body.free:
            return values.multiply(fmpq(high - low + 1), self.number(body))
        cheap_enough = self.job.round > 0 and self.job.affords((high - low) * body.size)
        if op == "sum" and high - low > _LONG_SUM and not cheap_enough:
            with suppress(Undecided):
                return self._function(index, body).long_sum(low, high)
        if op == "prod" and high - low > _LONG_SUM and not cheap_enough:
            with suppress(Undecided, Undefined):  # the factors need not be positive
                return values.exp(self._function(index, Term("log", (body,))).long_sum(low, high))
        items = (scope.number(body) for scope in self._each(index, low, high))
        if op == "sum":
            return reduce(values.add, items, values.ZERO)
        if op == "prod":
            return reduce(values.multiply, items, values.ONE)
        if high < low:
            raise NoValue
        if op != "argmin":
            return reduce(values.larger if op == "maximum" else values.smaller, items)
        best, least = low, next(items)
        for position, item in enumerate(items, low + 1):
            if values.sign(values.subtract(item, least)) < 0:
                best, least = position, item
        return fmpq(best)

    def _iterate(self, variable: Term, body: Term, count: int, value: Value) -> Value:
        if count < 0:
            raise NoValue
        if not self.job.affords(2 * count):
            raise OutOfReach
        for _ in range(count):
            value = self.bind(variable, value).number(body)
        return value

    def _function(self, variable: Term, body: Term) -> Function:
        if self.job.round == len(_PRECISION_FACTORS) - 1:
            raise OutOfReach  # a tie between integrals would cost much and stay a tie
        forms = {
            f: x
            for f, x in self.root.settings.items()
            if f.parameters and isinstance(x, Term) and not x.free and fits(f, x)
        }
        plain = core(substitute(body, forms)) if forms else body
        return Function(
            variable, plain, self.number, lambda x: self.bind(variable, x).number(body), self.job.spend
        )

    def _integral(self, variable: Term, body: Term, low: Term, high: Term | None = None) -> Value:
        start, end = self.number(low), None if high is None else self.number(high)
        direction = 1 if end is None else values.sign(values.subtract(end, start))
        if direction == 0:
            return values.ZERO
        if end is not None and direction < 0:
            return values.negate(self._function(variable, body).integral(end, start))
        return self._function(variable, body).integral(start, end)

    def _converges(self, term: Term) -> bool:
        try:
            self._number(term)
        except NoValue:  # it diverges, but the predicate is only false if the body has a value throughout
            raise OutOfReach from None
        return True

    def outcomes(self) -> list[tuple[Fraction, Self]]:
        if not self.job.outcomes:
            return [(Fraction(1), self)]
        return [(outcome.weight, type(self)(self.job, outcome.values, self)) for outcome in self.job.outcomes]

    def _mean(self, quantity: Term) -> Value:
        parts = [values.multiply(values.from_fraction(w), at.number(quantity)) for w, at in self.outcomes()]
        return reduce(values.add, parts)

    def _formula(self, formula: Term) -> bool | None:
        match formula.op, formula.args:
            case "<" | "<=" | "=" | "!=", (left, right):
                return self._compare(formula.op, left, right)
            case "and", parts:
                return conjunction([self.truth(part) for part in parts])
            case "or", parts:
                return _not(conjunction([_not(self.truth(part)) for part in parts]))
            case "not", (part,):
                return _not(self.truth(part))
            case "implies", (premise, consequence):
                holds = self.truth(premise)
                if holds is None:
                    raise Undecided
                return self.truth(consequence) if holds else True
            case "var" | "call", _:
                return values.sign(self._look_up(formula)) != 0
            case "forall", (index, _):
                return self._for_all(index, formula)
            case "surely", (event,):
                return conjunction([scope.truth(event) for _, scope in self.outcomes()])
            case "integrable" | "tail_integrable", _:
                return self._converges(Term(formula.op.replace("integrable", "integral"), formula.args))
            case "tail_summable", (_, _, low) if low.is_integer:
                return self._converges(Term("series", formula.args))
            case "has_mean", (quantity,):
                self._mean(quantity)
                return True
            case "independent", (index, body, low, high):
                return self._independent(index, body, self._whole(low), self._whole(high))
        raise OutOfReach

    def _compare(self, op: str, left: Term, right: Term) -> bool | None:
        difference = values.subtract(self.number(left), self.number(right))
        try:
            return values.sign(difference) in _SIGNS[op]
        except Undecided:
            return 0 in _SIGNS[op] if alpha_normal(left) is alpha_normal(right) else None

    def _for_all(self, index: Term, formula: Term) -> bool | None:
        if self._follows(formula):
            return True
        limits = range_of(formula)
        if limits is None or limits[1] is INFINITY:
            raise OutOfReach
        low = -values.whole(values.floor(values.negate(self.number(limits[0]))))
        high = values.whole(values.floor(self.number(limits[1])))
        return conjunction([scope.truth(limits[2]) for scope in self._each(index, low, high)])

    def _independent(self, index: Term, body: Term, low: int, high: int) -> bool:
        quantity = Term("indicator", (body,)) if body.is_formula else body
        rows = []
        for weight, scope in self.outcomes():
            row = tuple(values.settled(at.number(quantity)) for at in scope._each(index, low, high))
            if any(isinstance(value, Ball) for value in row):
                raise OutOfReach
            rows.append((weight, row))
        return are_independent(rows)


def are_independent(rows: Iterable[tuple[Fraction, tuple[Any, ...]]]) -> bool:
    """Each outcome gives its weight, and the exact value of each quantity."""
    joint: dict[tuple[Any, ...], Fraction] = defaultdict(Fraction)
    marginal: dict[tuple[int, Any], Fraction] = defaultdict(Fraction)
    for weight, row in rows:
        joint[row] += weight
        for item in enumerate(row):
            marginal[item] += weight
    # These products add up to 1, so the rows that never occur have the product 0, as they should.
    return all(weight == math.prod(marginal[i] for i in enumerate(row)) for row, weight in joint.items())


def _entry(table: Table, arguments: list[Value]) -> Fraction:
    if not any(isinstance(argument, Ball) for argument in arguments):
        return table.entries.get(tuple(map(values.to_fraction, arguments)), table.default)
    for key, entry in table.entries.items():
        gaps = [values.subtract(x, values.from_fraction(y)) for x, y in zip(arguments, key, strict=True)]
        if not any(map(values.sign, gaps)):
            return entry
    return table.default


def _not(holds: bool | None) -> bool | None:
    return None if holds is None else not holds


def conjunction(truths: list[bool | None]) -> bool | None:
    return False if False in truths else None if None in truths else True
