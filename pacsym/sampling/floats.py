"""Core terms evaluated in floating point at many points at once. It guides the search and decides nothing."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from operator import add, mul, neg, sub, truediv

import numpy as np
from numpy.typing import NDArray

from pacsym.sampling.rounding import COMPLEMENTS, EPSILON, OPERATIONS, TINY, Array, Estimate, is_whole, snap
from pacsym.terms.logic import finite_range, range_of
from pacsym.terms.substitution import alpha_normal
from pacsym.terms.term import CONNECTIVES, ONE, RELATIONS, Term

# How true a formula looks. `and` is the minimum, `or` the maximum, and `not` the mirror image.
# A tie within the rounding error leans to true for `<=` and `=`, and to false for `<` and `!=`.
FALSE, LEANS_FALSE, UNKNOWN, LEANS_TRUE, TRUE = range(-2, 3)
Levels = NDArray[np.int8]
Rows = NDArray[np.intp]

LONGEST_LOOP = 48
_MOST_CELLS = 400_000
_SERIES_TERMS = 48
_FOLDS = frozenset({"sum", "prod", "maximum", "minimum", "argmin"})
_LOOPS = _FOLDS | {"series", "integral", "tail_integral", "iterate"}
_FIELD: dict[str, Callable[..., Fraction]] = {"+": add, "-": sub, "*": mul, "/": truediv, "neg": neg}
_NODES = np.arange(-24, 25) / 7  # of the double-exponential rule
_STRETCH, _SPEED = np.exp(math.pi / 2 * np.sinh(_NODES)), math.pi / 2 * np.cosh(_NODES) / 7


@lru_cache(maxsize=10_000)
def unknowns(term: Term) -> frozenset[Term] | None:
    """The variables and other parts that need a column. None for a formula that cannot be run."""
    op, args = term.op, term.args
    itself = None if term.is_formula else frozenset({alpha_normal(term)})
    if op == "forall":
        if (limits := finite_range(term)) is None:
            return None
        args = (args[0], limits[2], *limits[:2])
    if op in _LOOPS or op == "forall":
        inside, *outside = map(unknowns, args[1:])
        if inside is None or any(args[0] in part.free for part in inside - {args[0]}):
            return itself
        parts = [inside - {args[0]}, *outside]
    elif op in OPERATIONS or op in RELATIONS or op in CONNECTIVES or op in ("num", "pi", "indicator"):
        parts = list(map(unknowns, args))
    else:
        return itself
    return itself if None in parts else frozenset().union(*filter(None, parts))


@lru_cache(maxsize=5_000)
def _rational(term: Term) -> Fraction | None:
    """The value of a term such as -3/4, so that it is rounded only once."""
    if term.op == "num":
        return term.value
    parts = [_rational(arg) for arg in term.args] if term.op in _FIELD and term.size < 20 else [None]
    return None if None in parts or (term.op == "/" and not parts[1]) else _FIELD[term.op](*parts)


@lru_cache(maxsize=5_000)
def _literal(term: Term) -> tuple[float, float] | None:
    if (exact := _rational(term)) is None:
        return (math.pi, EPSILON) if term.op == "pi" else None
    try:
        value = float(exact)
    except OverflowError:
        return math.nan, math.nan
    return value, 0.0 if Fraction(value) == exact else EPSILON * abs(value) + TINY


class Points:
    """Some points, as a column of floats for each unknown, with a memo of the terms evaluated there."""

    def __init__(self, columns: Mapping[Term, Estimate], count: int, longest: int = LONGEST_LOOP) -> None:
        self.columns = dict(columns)
        self.count = count
        self.longest = longest
        self._estimates = dict(columns)
        self._levels: dict[Term, Levels] = {}
        self._violations: dict[Term, bool] = {}

    @staticmethod
    def grid(variable: Term, array: Array) -> Points:
        column = np.asarray(array, dtype=np.float64)
        return Points({variable: (column, np.zeros(len(column)))}, len(column))

    def __len__(self) -> int:
        return self.count

    def values(self, term: Term) -> Estimate:
        """The values and bounds on their errors; nan where undefined, overflowed or unknown."""
        with np.errstate(all="ignore"):
            value, error = self.estimate(term)
            known = np.isfinite(value + error)
        return np.where(known, value, np.nan), np.where(known, error, np.nan)

    def levels(self, formula: Term) -> Levels:
        with np.errstate(all="ignore"):
            return self._level(formula)

    def violates(self, formula: Term) -> bool:
        """Whether the formula is false at some point, beyond the rounding error."""
        if formula not in self._violations:
            self._violations[formula] = self.count > 0 and self._is_violated(formula)
        return self._violations[formula]

    @np.errstate(all="ignore")
    def _is_violated(self, formula: Term) -> bool:
        if formula.op not in ("<", "<="):
            return bool(self._level(formula).min() == FALSE)
        # The search asks this more than anything, and it needs only a part of `_compare`.
        (left, left_error), (right, right_error) = map(self.estimate, formula.args)
        excess, error = left - right, 2 * (left_error + right_error)
        if not (excess >= error).any():
            return False
        is_exact_tie = formula.op == "<" and ((excess == 0) & (error == 0)).any()
        return bool(is_exact_tie or ((excess > error) & (excess < np.inf)).any())

    def where(self, formula: Term) -> Points:
        """The points at which the formula is neither clearly false nor unknown."""
        levels = self.levels(formula)
        return self.take(np.flatnonzero((levels != FALSE) & (levels != UNKNOWN)))

    def take(self, rows: Rows) -> Points:
        columns = {key: (value[rows], error[rows]) for key, (value, error) in self.columns.items()}
        return Points(columns, len(rows), self.longest)

    def assign(self, variable: Term, term: Term) -> Points:
        """The variable takes the term's values. Columns such as f(variable) become unknown."""
        kept = {key: column for key, column in self.columns.items() if variable not in key.free}
        return Points({**kept, alpha_normal(variable): self.values(term)}, self.count, self.longest)

    def add_column(self, unknown: Term, column: Estimate) -> None:
        """For an unknown that no term evaluated so far mentions."""
        self.columns[unknown] = self._estimates[unknown] = column

    def estimate(self, term: Term) -> Estimate:
        """Like `values`, but NumPy is not silenced, and what is unknown may be infinite instead of nan."""
        if (result := self._estimates.get(term)) is None:
            result = self._estimates[term] = self._compute(term)
        return result

    def _filled(self, value: float, error: float) -> Estimate:
        both = np.empty((2, self.count))
        both[0], both[1] = value, error
        return both[0], both[1]

    def _compute(self, term: Term) -> Estimate:
        op, args = term.op, term.args
        if not term.free and (literal := _literal(term)):
            return self._filled(*literal)
        if op == "-" and args[0] is ONE and args[1].op in COMPLEMENTS:
            return COMPLEMENTS[args[1].op](self.estimate(args[1].args[0]))
        if op in OPERATIONS:
            result = OPERATIONS[op](*[self.estimate(arg) for arg in args])
            return snap(result) if term.is_integer and op in ("*", "^") else result
        key = alpha_normal(term)
        if key in self.columns:
            return self.columns[key]
        if key in (unknowns(term) or ()):
            return self._filled(math.nan, math.nan)
        if op in _FOLDS:
            return self._fold(op, *args)
        if op == "indicator":
            level = self._level(args[0])
            return np.where(level == UNKNOWN, np.nan, level > 0), (np.abs(level) != TRUE).astype(np.float64)
        if op == "iterate":
            return self._iterate(*args)
        return self._series(*args) if op == "series" else self._integral(*args)

    def _spread(self, index: Term, low: Term, high: Term) -> tuple[_Inner, Rows, NDArray[np.bool_]]:
        """One row for each point and value of the index; where each point's rows start; which have them."""
        first, last = self.estimate(low), self.estimate(high)
        lengths = last[0] - first[0] + 1
        usable = is_whole(first) & is_whole(last) & (lengths <= self.longest)
        counts = np.where(usable, np.maximum(lengths, 0), 0).astype(np.intp)
        if counts.sum() > _MOST_CELLS:
            usable &= counts <= _MOST_CELLS // self.count
            counts *= usable
        rows, starts = np.repeat(np.arange(self.count), counts), np.cumsum(counts) - counts
        position = (first[0] - starts)[rows] + np.arange(len(rows), dtype=np.float64)
        return _Inner(self, rows, index, (position, np.zeros(len(rows)))), starts[counts > 0], usable

    def _fold(self, op: str, index: Term, body: Term, low: Term, high: Term) -> Estimate:
        inner, starts, usable = self._spread(index, low, high)
        empty = {"sum": 0.0, "prod": 1.0}.get(op, np.nan)
        value, error = np.where(usable, empty, np.nan), np.zeros(self.count)
        if not len(starts):
            return value, error
        items, errors = inner.estimate(body)
        filled, sizes, lengths = inner.rows[starts], np.abs(items), np.bincount(inner.rows)
        if op == "sum":
            value[filled] = np.add.reduceat(items, starts)
            rounding = EPSILON * (lengths[filled] - 1) * np.add.reduceat(sizes, starts)
            error[filled] = np.add.reduceat(errors, starts) + rounding
        elif op == "prod":
            value[filled] = np.multiply.reduceat(items, starts)
            most = np.multiply.reduceat(sizes + errors, starts)
            error[filled] = most - np.abs(value[filled]) + 2 * EPSILON * lengths[filled] * most + TINY
        else:
            value[filled] = (np.maximum if op == "maximum" else np.minimum).reduceat(items, starts)
            error[filled] = np.maximum.reduceat(errors, starts)
        if op == "argmin":
            rivals = np.where(items <= (value + 2 * error)[inner.rows], inner.estimate(index)[0], np.nan)
            value[filled] = np.fmin.reduceat(rivals, starts)
            error[filled] = (np.fmax.reduceat(rivals, starts) - value[filled]) * (error[filled] > 0)
        return value, error

    def _iterate(self, variable: Term, body: Term, count: Term, start: Term) -> Estimate:
        steps = self.estimate(count)
        usable = is_whole(steps) & (steps[0] >= 0) & (steps[0] <= min(self.longest, LONGEST_LOOP) // 2)
        value, error = (np.where(usable, part, np.nan) for part in self.estimate(start))
        for step in range(int(steps[0].max(initial=0, where=usable))):
            rows = np.flatnonzero(usable & (steps[0] > step))
            value[rows], error[rows] = _Inner(self, rows, variable, (value[rows], error[rows])).estimate(body)
        return value, error

    def _table(self, variable: Term, body: Term, nodes: Array, errors: Array) -> Estimate:
        """The body at several values of the variable for each point, one row a point."""
        if nodes.size > _MOST_CELLS:
            return nodes * np.nan, nodes * np.nan
        rows = np.repeat(np.arange(self.count), nodes.shape[1])
        value, error = _Inner(self, rows, variable, (nodes.ravel(), errors.ravel())).estimate(body)
        return value.reshape(nodes.shape), error.reshape(nodes.shape)

    def _series(self, index: Term, body: Term, low: Term) -> Estimate:
        first, n = self.estimate(low), _SERIES_TERMS
        nodes = np.where(is_whole(first), first[0], np.nan)[:, None] + np.append(np.arange(n), 2.0 * n)
        items, errors = self._table(index, body, nodes, nodes * 0)
        # One term far out shows whether the last ones are only small near a zero, as those of (i - c)^2*r^i.
        far, items, errors = np.abs(items[:, n]), items[:, :n], errors[:, :n]
        sizes = np.abs(items)
        # The tail is taken to fall off no slower than the power law that the last two octaves show.
        decay = np.log2(sizes[:, n // 4 : n // 2].sum(1) / sizes[:, n // 2 :].sum(1))
        last = np.fmax(sizes[:, -2:].max(1, initial=0), 4 * far)
        tail = np.where(decay > 0.3, 3 * n * last / np.minimum(decay, n), np.nan)
        tail = np.where((last == 0) & (sizes.sum(1) > 0), 0.0, tail)
        return items.sum(1), errors.sum(1) + n * EPSILON * sizes.sum(1) + tail

    def _integral(self, variable: Term, body: Term, low: Term, high: Term | None = None) -> Estimate:
        start, start_error = (part[:, None] for part in self.estimate(low))
        if high is None:
            scale = np.maximum(np.sqrt(np.abs(start)), 1)
            nodes, weights, slack = start + scale * _STRETCH, scale * _STRETCH * _SPEED, start_error
        else:
            end, end_error = (part[:, None] for part in self.estimate(high))
            share = 1 / (1 + _STRETCH**-1.5)
            nodes, slack = start + (end - start) * share, start_error + end_error
            weights = (end - start) * 1.5 * _SPEED * share / (1 + _STRETCH**1.5)
        heights, errors = self._table(variable, body, nodes, EPSILON * np.abs(nodes) + slack)
        items = heights * weights
        sizes = np.abs(items)
        total, mass = items.sum(1), sizes.sum(1)
        coarse = np.abs(total - 2 * items[:, ::2].sum(1)) + np.abs(total - 3 * items[:, ::3].sum(1)) / 8
        error = 4 * coarse + 50 * (sizes[:, 0] + sizes[:, -1]) + (errors * np.abs(weights)).sum(1)
        error += 1e-9 * mass + slack[:, 0] * np.abs(heights).max(1, initial=0)
        return np.where(error <= mass / 4, total, np.nan), error

    def _level(self, formula: Term) -> Levels:
        if (result := self._levels.get(formula)) is None:
            result = self._levels[formula] = self._judge(formula)
        return result

    def _judge(self, formula: Term) -> Levels:
        op, args = formula.op, formula.args
        if op in ("<", "<=", "=", "!="):
            return _compare(op, self.estimate(args[0]), self.estimate(args[1]))
        if op == "not":
            return -self._level(args[0])
        if op == "implies":
            return np.maximum(-self._level(args[0]), self._level(args[1]))
        if op in ("and", "or"):
            combine, empty = (np.minimum, TRUE) if op == "and" else (np.maximum, FALSE)
            return reduce(combine, map(self._level, args), np.full(self.count, empty, np.int8))
        limits = range_of(formula) if op == "forall" and unknowns(formula) is not None else None
        if limits is None:
            return np.zeros(self.count, np.int8)
        inner, starts, usable = self._spread(args[0], *limits[:2])
        levels = np.where(usable, TRUE, UNKNOWN).astype(np.int8)
        if len(starts):
            levels[inner.rows[starts]] = np.minimum.reduceat(inner._level(limits[2]), starts)
        return levels


class _Inner(Points):
    """The scope of a bound variable. Each row extends a row of the outer points."""

    def __init__(self, outer: Points, rows: Rows, bound: Term, column: Estimate) -> None:
        super().__init__({bound: column}, len(rows), outer.longest)
        self.outer, self.rows, self.bound = outer, rows, bound

    def _compute(self, term: Term) -> Estimate:
        if self.bound in term.free:
            return super()._compute(term)
        value, error = self.outer.estimate(term)
        return value[self.rows], error[self.rows]


def _compare(op: str, left: Estimate, right: Estimate) -> Levels:
    gap, error = right[0] - left[0], 2 * (left[1] + right[1])
    size = np.abs(gap)
    clear = (size > error) & (size < np.inf)
    exact = (size + error) == 0
    # A tie says nothing if the sides have underflowed or lost their digits.
    close = (size <= error) & (error > 1e-200) & (error < 1e-11 + 1e-9 * np.abs(left[0]))
    tie = close.view(np.int8) + 2 * exact.view(np.int8)
    if op in ("=", "!="):
        levels: Levels = tie - 2 * clear.view(np.int8)
        return levels if op == "=" else -levels
    levels = clear.view(np.int8) * (4 * (gap > 0).view(np.int8) - 2)
    levels += tie if op == "<=" else -tie
    return levels
