"""The cross-check's sets, maps and distributions: each operator as written, on finite lists.

Nothing is unfolded, and nothing is shared with the rigorous evaluator but the form of a model.
"""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING, Any

from pacsym.numeric import mpmath_arithmetic as arithmetic
from pacsym.numeric.mpmath_arithmetic import Meaningless, Number, Span, Unsure, mp
from pacsym.numeric.points import EVERYTHING, Law, Listed, Map, Matrix, in_order
from pacsym.terms.term import INFINITY, Term, app, denoted, subterms
from pacsym.terms.types import Type

if TYPE_CHECKING:
    from pacsym.numeric.crosscheck import Evaluator

Values = Mapping[Term, Any]
_Weighted = list[tuple[Any, Number]]
_ZERO: Number = Fraction(0)
_ONE: Number = Fraction(1)
_HALF = Fraction(1, 2)
_LONGEST_LIST = 1_000
_OF_TWO_SETS = {"union": operator.or_, "inter": operator.and_, "minus": operator.sub}
_OVER_A_SET = {
    "sum_over": (arithmetic.add, _ZERO),
    "prod_over": (arithmetic.multiply, _ONE),
    "sup": (arithmetic.larger, None),
    "inf": (arithmetic.smaller, None),
}


def plain(datum: Any) -> Any:
    return Fraction(datum) if isinstance(datum, int) else datum


def exact(value: Any) -> Any:
    """A value that `==` can compare."""
    has_span = isinstance(value, Law) and any(isinstance(weight, Span) for _, weight in value.atoms)
    has_span |= isinstance(value, Matrix) and any(isinstance(x, Span) for _, x in value.entries)
    if isinstance(value, Span) or callable(value) or has_span:
        raise Unsure
    return value


def _set_of(members: Iterable[Any]) -> Listed:
    return Listed(frozenset(map(exact, members)))


def _table(pairs: Iterable[tuple[Any, Any]], default: Any) -> Map:
    return Map({(exact(x),): y for x, y in pairs if exact(y) != default}, default)


def _law(atoms: Iterable[tuple[Any, Any]]) -> Law:
    weights = dict(atoms)
    return Law(tuple((point, weights[point]) for point in in_order(weights)))


def _mean(weighted: _Weighted) -> Number:
    return reduce(arithmetic.add, itertools.starmap(arithmetic.multiply, weighted), _ZERO)


def _covariance(first: _Weighted, second: _Weighted) -> Number:
    products = [(arithmetic.multiply(x, y), w) for (x, w), (y, _) in zip(first, second, strict=True)]
    return arithmetic.subtract(_mean(products), arithmetic.multiply(_mean(first), _mean(second)))


def _subsets(members: list[Any]) -> Iterator[Listed]:
    if 2 ** len(members) > _LONGEST_LIST:
        raise Unsure
    return (
        _set_of(itertools.compress(members, row)) for row in itertools.product((0, 1), repeat=len(members))
    )


class Objects:
    """Evaluates one operator, at some values of the variables."""

    def __init__(self, evaluator: Evaluator, at: Values) -> None:
        self.evaluator, self.at = evaluator, at

    def _of(self, term: Term) -> Any:
        return self.evaluator.number(term, self.at)

    def _where(self, x: Term, value: Any, body: Term) -> Any:
        """A formula comes to 0 or 1."""
        quantity = Term("indicator", (body,)) if body.is_formula else body
        return self.evaluator.number(quantity, {**self.at, x: plain(value)})

    def _padding(self, type: Type) -> Any:
        """What a sample of this type is past its draws."""
        if type.name == "set":
            return Listed()
        if type.name == "matrix":
            return self._of(app("zero", *type.sizes))
        if type.name == "map":
            return Map({}, self._padding(type.parts[1]))
        if type.is_number or (type.name == "member" and self.at.get(type.sizes[0]) == EVERYTHING):
            return 0
        return self.all_of_type(type)[0]

    def all_of_type(self, type: Type) -> list[Any]:
        if type.name == "member" and isinstance(listed := self.at.get(type.sizes[0]), Listed):
            return self._listed(listed)
        if type.name == "set":
            return list(_subsets(self.all_of_type(type.parts[0])))
        if type.name == "map":
            keys, results = map(self.all_of_type, type.parts)
            if len(results) ** len(keys) <= _LONGEST_LIST:
                rows = itertools.product(results, repeat=len(keys))
                return [_table(zip(keys, row, strict=True), row[0]) for row in rows]
        raise Unsure

    def _listed(self, collection: Listed, if_infinite: type[Exception] = Unsure) -> list[Any]:
        if collection.is_complement:
            raise if_infinite
        return list(map(plain, in_order(collection.members)))

    def members(self, collection: Term, if_infinite: type[Exception] = Unsure) -> list[Any]:
        return self._listed(self._of(collection), if_infinite)

    def _everything(self, type: Type) -> Listed:
        is_endless = type.is_number or (type.name == "member" and self.at.get(type.sizes[0]) == EVERYTHING)
        return EVERYTHING if is_endless else _set_of(self.all_of_type(type))

    def value(self, term: Term) -> Any:
        kind = term.type.value.name
        if term.op == "if":
            test, then, otherwise = term.args
            return self._of(then if exact(self._of(Term("indicator", (test,)))) else otherwise)
        if term.op == "apply":
            function, argument = map(self._of, term.args)
            return function(argument) if callable(function) else plain(function.at((exact(argument),)))
        ways: dict[str, Callable[[Term], Any]] = {
            "set": self._set,
            "map": self._map,
            "distribution": self._distribution,
        }
        return ways.get(kind, self._number)(term)

    def _set(self, term: Term) -> Listed:
        match term.op, term.args:
            case "all", (type,):
                return self._everything(denoted(type))
            case "empty", _:
                return Listed()
            case "singleton", (member, _):
                return _set_of([self._of(member)])
            case "insert", (member, collection):
                return _set_of([self._of(member), *self.members(collection)])
            case op, (one, other) if op in _OF_TWO_SETS:
                return _set_of(_OF_TWO_SETS[op](set(self.members(one)), set(self.members(other))))
            case "range", (low, high) if high is not INFINITY:
                first, last = math.ceil(exact(self._of(low))), math.floor(exact(self._of(high)))
                if last - first <= _LONGEST_LIST:
                    return _set_of(range(first, last + 1))
            case "subsets", (collection,):
                return _set_of(_subsets(self.members(collection)))
            case "set" | "filter", (x, condition, *within):
                members = self.members(within[0]) if within else self.all_of_type(x.type)
                return _set_of(y for y in members if exact(self._where(x, y, condition)))
            case "image", (x, body, collection, _):
                return _set_of(self._where(x, y, body) for y in self.members(collection))
            case "union_over" | "inter_over", (j, body, collection):
                sets = [set(self._listed(self._where(j, y, body))) for y in self.members(collection)]
                if term.op == "union_over":
                    return _set_of(set().union(*sets))
                return (
                    _set_of(set.intersection(*sets)) if sets else self._everything(body.type.value.parts[0])
                )
            case "support", (distribution,):
                return _set_of(point for point, _ in self._of(distribution).atoms)
        raise Unsure

    def _map(self, term: Term) -> Map | Callable[[Any], Any]:
        takes = term.type.value.parts[0]
        keys = None if takes.is_number or self._everything(takes).is_complement else self.all_of_type(takes)
        match term.op, term.args:
            case "map", (x, body, _) if keys:
                results = [self._where(x, key, body) for key in keys]
                return _table(zip(keys, results, strict=True), results[0])
            case "map", (x, body, _):
                return lambda value: self._where(x, value, body)
            case "update", (function, argument, value):
                old = exact(self._of(function))
                new = {key: old.at((key,)) for key in keys or [key for (key,) in old.entries]}
                new[exact(self._of(argument))] = exact(self._of(value))
                return _table(new.items(), new[keys[0]] if keys else old.default)
            case "regression", (X, Y):
                return self._regression(X, Y)
        raise Unsure

    def _distribution(self, term: Term) -> Law:
        match term.op, term.args:
            case "rademacher", _:
                return _law([(-1, _HALF), (1, _HALF)])
            case "bernoulli", (chance,):
                p = self._of(chance)
                if arithmetic.sign(p) < 0 or arithmetic.compare(p, _ONE) > 0:
                    raise Meaningless
                return _law([(0, arithmetic.subtract(_ONE, p)), (1, p)])
            case "uniform", (collection,):
                if not (points := self.members(collection, Meaningless)):
                    raise Meaningless
                return _law((point, Fraction(1, len(points))) for point in points)
            case "iid", (distribution, count):
                if (size := arithmetic.integer(self._of(count))) < 0:
                    raise Meaningless
                atoms = self._of(distribution).atoms
                if size <= 64 and len(atoms) ** size <= min(_LONGEST_LIST, self.evaluator.work):
                    rows = itertools.product(atoms, repeat=size)
                    rest = self._padding(distribution.type.value.parts[0])
                    return _law(
                        (
                            _table(enumerate([point for point, _ in row], 1), rest),
                            reduce(arithmetic.multiply, [weight for _, weight in row], _ONE),
                        )
                        for row in rows
                    )
        raise Unsure

    def _drawn(self, z: Term, body: Term, distribution: Term) -> _Weighted:
        return [(self._where(z, point, body), weight) for point, weight in self._of(distribution).atoms]

    def _at_outcomes(self, quantity: Term) -> _Weighted:
        quantity = Term("indicator", (quantity,)) if quantity.is_formula else quantity
        return [(self.evaluator.number(quantity, there), w) for w, there in self.evaluator.outcomes(self.at)]

    def _regression(self, X: Term, Y: Term) -> Map:
        pairs = [(x, exact(y), w) for (x, w), (y, _) in zip(*map(self._at_outcomes, (X, Y)), strict=True)]
        groups = {y: [(x, w) for x, other, w in pairs if other == y] for _, y, weight in pairs if weight}
        masses = {y: reduce(arithmetic.add, [w for _, w in group]) for y, group in groups.items()}
        return _table(((y, arithmetic.divide(_mean(group), masses[y])) for y, group in groups.items()), 0)

    def _number(self, term: Term) -> Any:
        match term.op, term.args:
            case "card", (collection,):
                return Fraction(len(self.members(collection, Meaningless)))
            case op, (x, body, collection) if op in _OVER_A_SET:
                join, start = _OVER_A_SET[op]
                members = self.members(collection, Unsure if start is None else Meaningless)
                if members or start is not None:  # the claim is granted that there is a supremum
                    return reduce(join, [self._where(x, y, body) for y in members] or [start])
            case "mean_over", (z, body, law) if law.op == "normal":
                return self._normal_mean(z, body, *law.args)
            case "mean_over" | "chance", (z, body, law):
                return _mean(self._drawn(z, body, law))
            case "chance_given", (z, event, condition, law):
                both = self._drawn(z, Term("and", (event, condition)), law)
                return arithmetic.divide(_mean(both), _mean(self._drawn(z, condition, law)))
            case "variance_over", (z, body, law) if law.op == "normal":
                square, mean = (self._normal_mean(z, part, *law.args) for part in (body**2, body))
                return arithmetic.subtract(square, arithmetic.multiply(mean, mean))
            case "variance_over", (z, body, law):
                return _covariance(*[self._drawn(z, body, law)] * 2)
            case "Var" | "Cov", quantities:
                return _covariance(self._at_outcomes(quantities[0]), self._at_outcomes(quantities[-1]))
            case "mean_given", (X, Y):
                return plain(self._regression(X, Y).at((exact(self._of(Y)),)))
            case "mean_given_event", (X, event):
                within = [
                    (x, arithmetic.multiply(w, a))
                    for (x, w), (a, _) in zip(*map(self._at_outcomes, term.args), strict=True)
                ]
                return arithmetic.divide(_mean(within), _mean(self._at_outcomes(event)))
            case "mass", (law, point):
                return dict(self._of(law).atoms).get(exact(self._of(point)), _ZERO)
            case "entropy" | "KL" | "TV", laws:
                return _of_masses(term.op, *[dict(self._of(law).atoms) for law in laws])
        raise Unsure

    def _normal_mean(self, z: Term, body: Term, mean: Term, variance: Term) -> Any:
        """By the trapezium rule, and only if halving the step changes next to nothing."""
        if arithmetic.sign(self._of(variance)) <= 0:
            raise Meaningless
        if any(part.is_formula or part.op in ("call", "apply", "floor", "ceil") for part in subterms(body)):
            raise Unsure  # the rule could miss a jump
        centre, spread = self._of(mean), self._of(app("sqrt", variance))
        items = []
        for u in (Fraction(k, 2) for k in range(-20, 21)):
            height = self._where(z, arithmetic.add(centre, arithmetic.multiply(spread, u)), body)
            items.append([end * mp.npdf(float(u)) / 2 for end in arithmetic.span(height)])
        lows = [low for low, _ in items]
        total, mass = mp.fsum(lows), mp.fsum(lows, absolute=True)
        doubt = abs(total - 2 * mp.fsum(lows[::2])) + abs(lows[0]) + abs(lows[-1])
        doubt += mp.fsum(high - low for low, high in items)
        if not doubt < mass * 1e-4:
            raise Unsure
        return arithmetic.padded(total - mass * 1e-2, total + mass * 1e-2)

    def truth(self, formula: Term) -> bool:
        match formula.op, formula.args:
            case "in", (member, collection):
                listed = self._of(collection)
                return bool((exact(self._of(member)) in listed.members) != listed.is_complement)
            case "same", (one, other):
                return bool(exact(self._of(one)) == exact(self._of(other)))
            case "subset", (one, other):
                return set(self.members(one)) <= set(self.members(other))
            case "nonempty", (collection,):
                return bool(self._of(collection) != Listed())
            case "finite", (collection,):
                return not self._of(collection).is_complement
            case "has_sup" | "has_inf", (x, body, collection):
                return bool([self._where(x, y, body) for y in self.members(collection)])
            case "has_mean_over", (z, body, law):
                return bool(self._drawn(z, body, law))
            case "independent_pair" | "independent_values", (X, Y):
                outcomes = self.evaluator.outcomes(self.at)
                return are_independent(
                    [(w, [self.evaluator.number(Z, at) for Z in (X, Y)]) for w, at in outcomes]
                )
        raise Unsure


def are_independent(rows: list[tuple[Fraction, list[Any]]]) -> bool:
    """Each outcome gives its weight, and the value of each quantity."""
    columns = [set(map(exact, column)) for column in zip(*[row for _, row in rows], strict=True)]
    if math.prod(map(len, columns)) > 512:
        raise Unsure
    return all(
        sum(w for w, row in rows if tuple(row) == values)
        == math.prod(sum(w for w, row in rows if row[k] == x) for k, x in enumerate(values))
        for values in itertools.product(*columns)
    )


def _of_masses(op: str, P: dict[Any, Number], Q: dict[Any, Number] | None = None) -> Number:
    other = Q or {}
    if op == "TV":
        gaps = [arithmetic.subtract(P.get(x, _ZERO), other.get(x, _ZERO)) for x in {**P, **other}]
        return _mean([(arithmetic.absolute(gap), _HALF) for gap in gaps])
    atoms = [(x, p) for x, p in P.items() if arithmetic.sign(p) > 0]
    if op == "entropy":
        return _mean([(arithmetic.log(arithmetic.divide(_ONE, p)), p) for _, p in atoms])
    return _mean([(arithmetic.log(arithmetic.divide(p, other.get(x, _ZERO))), p) for x, p in atoms])
