"""Rigorous evaluation in a model: the types, sets, maps and distributions that `exact` leaves out."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any, Self

from flint import fmpq

from pacsym.numeric import objects, values
from pacsym.numeric.covers import cover
from pacsym.numeric.dependence import Stretch, cuts_of, heights_on, is_lipschitz, stretches
from pacsym.numeric.exact import Scope, Undefined, conjunction
from pacsym.numeric.normal_means import normal_mean
from pacsym.numeric.objects import Atoms, Condition, Normal, Rule, decided, to_datum, to_value
from pacsym.numeric.points import EVERYTHING, Datum, Listed, Map, Point, Table, World, in_order
from pacsym.numeric.values import NoValue, OutOfReach, Undecided, Value
from pacsym.numeric.vectors import quantifiers, regions
from pacsym.numeric.vectors.expansion import Expansion
from pacsym.numeric.vectors.operators import MATRIX_OPERATORS, are_equal, has_matrices, matrix_value
from pacsym.terms.core import core
from pacsym.terms.domains import definedness
from pacsym.terms.logic import conjuncts, finite_range, forall
from pacsym.terms.objects import has_objects
from pacsym.terms.operators import evaluation_of
from pacsym.terms.shapes import is_matrix
from pacsym.terms.term import TRUE, Term, num, subterms
from pacsym.terms.types import INT, REAL, Type

_PROBES = [Fraction(text) for text in ("0", "1", "-1", "2", "1/2", "-10", "10")]
_TWO = num(2)


@lru_cache(maxsize=20_000)
def needs_a_model(term: Term) -> bool:
    """Whether it has objects, or else `lipschitz`, or a variable that is a plain statement."""
    return has_objects(term) or any(
        part.op == "lipschitz" or (part.op == "var" and part.is_formula and not part.is_random)
        for part in subterms(term)
    )


def evaluator_of(world: World) -> type[Scope]:
    return ModelScope if world.is_model else Scope


class ModelScope(Scope):
    """A supremum over an empty set is undecided, since a claim that writes one says nothing there."""

    __slots__ = ()

    @property
    def model(self) -> Point:
        return self.root.settings

    @property
    def model_scope(self) -> ModelScope:
        """Where no binder hides a variable of the model."""
        return self.outer.model_scope if isinstance(self.outer, ModelScope) else self

    def along(self, index: Term, low: Term, high: Term) -> Iterator[Scope]:
        return self._each(index, self._whole(low), self._whole(high))

    def bind_unknown(self, variable: Term) -> Self:
        """What is found in this scope holds for every value of the variable."""
        return type(self)(self.job, {}, self, variable)

    def members(self, type: Type) -> list[Datum] | None:
        return objects.members_of(type, self.model)

    def tables_of(self, function: Term) -> list[Map]:
        """One for each outcome, if it is random."""
        points = [outcome.values for outcome in self.job.outcomes] if function.is_random else []
        tables = [point.get(function) for point in points or [self.model]]
        if not all(isinstance(table, Map) for table in tables):
            raise OutOfReach
        return [table for table in tables if isinstance(table, Map)]

    def _look_up(self, term: Term) -> Any:
        variable, *arguments = term.args or (term,)
        scope: Scope = self
        while variable not in scope.settings:
            if scope.outer is None or variable is scope.bound:
                raise OutOfReach
            scope = scope.outer
        setting = scope.settings[variable]
        if isinstance(setting, Map) and arguments:
            return objects.look_up(setting, [self.value(argument) for argument in arguments])
        if not isinstance(setting, Term | Table):
            return to_value(setting)
        if isinstance(setting, Table) or (arguments and not setting.free and not has_matrices(setting)):
            return super()._look_up(term)
        inner = self.root
        for parameter, argument in zip(setting.bound if arguments else (), arguments, strict=True):
            inner = inner.bind(parameter, self.value(argument))
        try:
            return inner.number(core(setting.args[-1] if arguments else setting))
        except Undefined:  # the fault is the model's, not the formula's
            raise OutOfReach from None

    def _number(self, term: Term) -> Any:
        if term.op == "^" and term.args[0].op == "length" and term.args[1] is _TWO:  # it stays rational
            return self.value(Term("dot", term.args[0].args * 2))
        if evaluation_of(term.op):
            return super()._number(term)
        if term.op in MATRIX_OPERATORS:
            return matrix_value(self, term)
        match term.op, term.args:
            case "var" | "call", _:
                return self._look_up(term)
            case "apply", (function, argument):
                table, given = self.value(function), self.value(argument)
                return table.at(given) if isinstance(table, Rule) else objects.look_up(table, [given])
            case "if", (test, then, otherwise):
                return self.value(then if decided(self.truth(test)) else otherwise)
            case "set", (x, condition):
                return self._set(x, condition)
            case "map", (x, body, _):
                return self._map(x, body)
            case "card", (collection,):
                return fmpq(len(self.finite(collection)))
            case "sum_over", (x, body, collection):
                return reduce(values.add, self.at(x, body, self.finite(collection)), values.ZERO)
            case "prod_over", (x, body, collection):
                return reduce(values.multiply, self.at(x, body, self.finite(collection)), values.ONE)
            case "sup", (x, body, collection):
                if heights := self._heights(x, body, collection):
                    return reduce(values.larger, heights)
                raise OutOfReach
            case "mean_over", (z, body, distribution):
                if isinstance(law := self.value(distribution), Normal):
                    return normal_mean(self, z, body, law)
                return reduce(values.add, map(values.multiply, law.weights, self.at(z, body, law.points)))
            case "support", (distribution,):
                if isinstance(law := self.value(distribution), Atoms):
                    return Listed(frozenset(law.points))
                if law.size is None:
                    return EVERYTHING
            case "iid" | "rademacher" | "bernoulli" | "uniform" | "normal", _:
                return self._named_law(term)
            case "regression", (X, Y):
                return self._regression(X, Y)
        return super()._number(term)

    def _formula(self, formula: Term) -> bool | None:
        if formula.op in MATRIX_OPERATORS:
            holds: bool | None = matrix_value(self, formula)
            return holds
        match formula.op, formula.args:
            case "same", (one, other) if is_matrix(one):
                return are_equal(self, one, other)
            case "in", (member, collection):
                others, value = self.value(collection), self.value(member)
                found = objects.contains(others, value)
                is_listed = found is False and isinstance(others, Listed)
                return None if is_listed and self._is_padded(member, value, others.members) else found
            case "same", (one, other):
                first, second = self.value(one), self.value(other)
                if first is second and has_matrices(one):  # as for a set that the model gives as that ball
                    return True
                return None if self._is_padded(one, first, [second]) else objects.are_same(first, second)
            case "finite", (collection,):
                return self._is_finite(self.value(collection))
            case "has_sup", (x, body, collection):
                return bool(self._heights(x, body, collection))
            case "has_mean_over", _:
                self.number(Term("mean_over", formula.args))
                return True
        return super()._formula(formula)

    def _is_padded(self, term: Term, value: Any, others: Iterable[Any]) -> bool:
        """No witness turns on how two samples differ past their draws, since no notes mean that."""
        is_sample = term.type.value.name == "map" and term.type.value.parts[0] is INT
        return is_sample and any(objects.differ_only_past(self.job.sample_sizes, value, x) for x in others)

    def at(self, x: Term, body: Term, places: Sequence[Datum]) -> list[Any]:
        if not self.job.affords(len(places)):
            raise OutOfReach
        return [self.bind(x, to_value(place)).value(body) for place in places]

    def _stretches(self, x: Term, body: Term) -> list[Stretch]:
        if not objects.is_line(x.type, self.model):
            raise OutOfReach
        return stretches(x, cuts_of(self, x, body))

    def instances(self, x: Term, body: Term) -> list[Datum]:
        """Values of the variable that settle a formula for all, both its truth and whether it has one."""
        if members := self.members(x.type):
            return members
        if body.op == "implies" and (found := cover(self, x, body.args[0])) is not None:
            self.require_values(x, body.args[0])
            return found
        if is_matrix(x) and (found := cover(self, x, body, False)) is not None:
            self.require_values(x, body)
            return found
        return [stretch.inside for stretch in self._stretches(x, body)]

    def _for_all(self, x: Term, formula: Term) -> bool | None:
        body = formula.args[1]
        if finite_range(formula):
            return super()._for_all(x, formula)
        if x not in body.free:
            return self.truth(body)
        try:
            places = self.instances(x, body)
        except OutOfReach:
            if body.op == "and":
                return conjunction([self.truth(forall(x, part)) for part in body.args])
            if is_matrix(x):
                return quantifiers.for_all(self, formula)
            with suppress(OutOfReach):
                if x.type is REAL and (has_matrices(body) or self._equates_a_formula(body)):
                    return quantifiers.holds_everywhere(Expansion(self).with_unknown(x), body)
            return is_lipschitz(self, formula) or self._probe(x, body)
        return conjunction(self.at(x, body, places))

    def _equates_a_formula(self, body: Term) -> bool:
        return body.op == "=" and any(v.parameters and isinstance(self.model.get(v), Term) for v in body.free)

    def _probe(self, x: Term, body: Term) -> bool:
        """A few values can show only that a formula is false, or has no value."""
        self.require_values(x, body)
        for probe in _PROBES if objects.is_line(x.type, self.model) else ():
            with suppress(Undecided):
                if (x.type is REAL or probe.denominator == 1) and self.at(x, body, [probe]) == [False]:
                    return False
        raise OutOfReach

    def require_values(self, x: Term, body: Term) -> None:
        """Raises unless the body has a value for each value of the variable."""
        for need in conjuncts(definedness(body)):
            if need is not TRUE and not decided(self.truth(forall(x, need))):
                raise NoValue

    def _set(self, x: Term, condition: Term) -> Listed | Condition:
        def holds(value: Any) -> bool | None:
            return self.bind(x, value).truth(condition)

        if (places := self.members(x.type)) is None:
            self.require_values(x, condition)
            places = cover(self, x, condition)
        if places is not None:
            return Listed(frozenset(place for place in places if decided(holds(to_value(place)))))
        try:
            parts = self._stretches(x, condition)
        except OutOfReach:
            return Condition(holds, source=(self, x, condition))
        truths = [decided(holds(to_value(part.inside))) for part in parts]
        for is_complement in (False, True):
            listed = [part for part, truth in zip(parts, truths, strict=True) if truth != is_complement]
            if all(part.is_finite for part in listed):
                return Listed(frozenset(y for part in listed for y in part.members), is_complement)
        return Condition(holds, frozenset(part.inside for part in parts if part.low == part.high))

    def _map(self, x: Term, body: Term) -> Map | Rule:
        with suppress(OutOfReach):
            if keys := self.members(x.type):
                results = list(map(to_datum, self.at(x, body, keys)))
                return objects.tabulated(zip(keys, results, strict=True), results[0])
            parts = self._stretches(x, body)
            results = list(map(to_datum, self.at(x, body, [part.inside for part in parts])))
            others = [(part, y) for part, y in zip(parts, results, strict=True) if y != results[-1]]
            if all(part.is_finite for part, _ in others):
                return objects.tabulated(
                    ((key, y) for part, y in others for key in part.members), results[-1]
                )
        self.require_values(x, body)
        return Rule(lambda value: self.bind(x, value).value(body))

    def _is_finite(self, collection: Listed | Condition) -> bool:
        if isinstance(collection, Condition) and collection.cuts is None:
            raise OutOfReach
        return isinstance(collection, Listed) and not collection.is_complement

    def finite(self, collection: Term) -> list[Datum]:
        if not self._is_finite(listed := self.value(collection)):
            raise NoValue
        return in_order(listed.members)

    def _heights(self, x: Term, body: Term, collection: Term) -> list[Value] | None:
        """Numbers whose greatest is the supremum. There are none if there is no supremum."""
        if ball := regions.ball_of(members := self.value(collection)):
            return regions.heights_on_ball(self, x, body, *ball)
        if self._is_finite(members):
            return self.at(x, body, in_order(members.members))
        return heights_on(self, x, body, members)

    def _named_law(self, term: Term) -> Atoms | Normal:
        match term.op, term.args:
            case "rademacher", _:
                return Atoms([-1, 1], [values.HALF] * 2)
            case "bernoulli", (chance,):
                weights = [values.subtract(values.ONE, self.number(chance)), self.number(chance)]
                if min(map(values.sign, weights)) >= 0:
                    return Atoms([0, 1], weights)
            case "uniform", (collection,) if points := self.finite(collection):
                return Atoms(points, [fmpq(1, len(points))] * len(points))
            case "normal", (mean, variance) if values.sign(self.number(variance)) > 0:
                return Normal(self.number(mean), self.number(variance))
            case "iid", (distribution, count) if (size := self._whole(count)) >= 0:
                if isinstance(law := self.value(distribution), Atoms):
                    self.job.spend(size * len(law.points) ** min(size, 64))
                    self.job.sample_sizes.add(size)
                    rest = objects.first_of(distribution.type.value.parts[0], self.model)
                    return objects.samples_of(law, size, rest)
                if law.size is not None:
                    raise OutOfReach
                return Normal(law.mean, law.variance, size)
        raise NoValue

    def _regression(self, X: Term, Y: Term) -> Map:
        """It is 0 at each value that Y takes with probability 0."""
        weights, totals = defaultdict[Datum, Fraction](Fraction), defaultdict[Datum, Fraction](Fraction)
        for weight, scope in self.outcomes():
            y = to_datum(scope.number(Y))
            weights[y] += weight
            totals[y] += weight * objects.to_fraction(scope.number(X))
        return objects.tabulated(((y, totals[y] / weight) for y, weight in weights.items() if weight), 0)
