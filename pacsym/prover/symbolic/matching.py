"""Finds values for a pattern's variables that make it a given term, up to arithmetic."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache, reduce
from itertools import product
from zlib import crc32

from pacsym.kernel.polynomials import TooLarge
from pacsym.prover.symbolic.algebra import atoms, is_arithmetic, linear_in, replace_everywhere, tidy, whole
from pacsym.prover.symbolic.reduction import contracted, reduced
from pacsym.terms.substitution import fits, fresh, function, substitute
from pacsym.terms.term import BINDERS, OUTCOME_BINDERS, RELATIONS, Term, subterms, type_term, var
from pacsym.terms.types import IllTyped

Binding = dict[Term, Term]
_COMMUTATIVE = frozenset({"+", "*", "=", "!=", "and", "or", "min", "max", "same"})
_MAX_STEPS = 400
PRIME = 2**61 - 1


@lru_cache(maxsize=20_000)
def fingerprint(term: Term, bound: tuple[Term, ...] = ()) -> int:
    """The same for terms that differ only by algebra, at any depth, or in the names of bound variables.

    It is the term's value modulo a prime, where each atom has a value that is as good as random.
    """
    if term.op == "var":
        return _scrambled("bound", bound.index(term)) if term in bound else _scrambled("free", term.digest)
    if term.op in ("in", "apply", "set", "map") and (simpler := reduced(term)) is not term:
        return fingerprint(simpler, bound)
    parts = [fingerprint(part, (*term.bound, *bound)) for part in term.inside]
    parts += [fingerprint(part, bound) for part in term.outside]
    match term.op, parts:
        case "num", _:
            value = term.value.numerator * pow(term.value.denominator, PRIME - 2, PRIME)
        case "+" | "-" | "neg", [*others, last]:
            value = sum(others) + (last if term.op == "+" else -last)
        case "*" | "/", [x, y]:
            value = x * (y if term.op == "*" else pow(y, PRIME - 2, PRIME))
        case "^", [x, _] if term.args[1].op == "num" and term.args[1].is_integer:
            value = pow(x, term.args[1].value.numerator % (PRIME - 1), PRIME)
        case op, [x, y] if op in RELATIONS:
            value = _scrambled(op, (y - x) ** (2 if op in _COMMUTATIVE else 1))
        case op, _:
            value = _scrambled(op, *(sorted(parts) if op in _COMMUTATIVE else parts))
    return value % PRIME


def _scrambled(label: str, *numbers: int) -> int:
    """Python's own hash is too nearly linear for this, and differs between processes."""
    return reduce(lambda mixed, number: pow(mixed + number, 17, PRIME), numbers, crc32(label.encode()))


def image(pattern: Term, binding: Binding) -> Term:
    """`substitute`, remembered: the same parts are tried with the same values again and again."""
    return _image(pattern, tuple(item for item in binding.items() if item[0] in pattern.free))


@lru_cache(maxsize=10_000)
def _image(pattern: Term, values: tuple[tuple[Term, Term], ...]) -> Term:
    return substitute(pattern, dict(values))


@lru_cache(maxsize=5_000)
def _constants_in(pattern: Term) -> frozenset[Term]:
    """The variables that no random term can stand for."""
    if pattern.op in OUTCOME_BINDERS:
        return frozenset(variable for variable in pattern.free if not variable.is_random)
    return frozenset().union(*map(_constants_in, pattern.args))


def _may_be_equal(one: Term, other: Term) -> bool:
    return one.type.value is other.type.value or (one.type.is_number and other.type.is_number)


class Matcher:
    """The variables must not occur in the target. A `lenient` matcher skips arithmetic that differs."""

    def __init__(self, variables: Collection[Term], lenient: bool = False) -> None:
        self.variables = frozenset(variables)
        self.lenient = lenient
        self._steps = 0
        self._constants: frozenset[Term] = frozenset()

    def match(self, pattern: Term, target: Term, binding: Binding) -> Binding | None:
        self._steps, self._constants = 0, _constants_in(pattern)
        with suppress(IllTyped, TooLarge):
            return self._match(pattern, target, binding, frozenset())
        return None

    def _match(self, pattern: Term, target: Term, binding: Binding, bound: frozenset[Term]) -> Binding | None:
        self._steps += 1
        if pattern.is_formula != target.is_formula or self._steps > _MAX_STEPS:
            return None
        if not (pattern.is_formula or pattern.parameters or _may_be_equal(pattern, target)):
            return None
        missing = [v for v in pattern.free & self.variables if v not in binding]
        if not missing:
            same = fingerprint(image(pattern, binding)) == fingerprint(target)
            return binding if same or (self.lenient and not pattern.is_formula) else None
        if pattern.op == "var":
            return self._bind(pattern, target, binding, bound)
        if pattern.op == "call" and pattern.args[0] in missing:
            return self._match_function(pattern, target, binding, bound)
        if pattern.op == "call" and pattern.args[0] in binding:
            return self._match(image(pattern, binding), target, binding, bound)
        if pattern.op in ("in", "apply") and (found := self._match_reading(pattern, target, binding, bound)):
            return found
        arithmetic = not pattern.is_formula and is_arithmetic(pattern)
        alike = pattern.op == target.op or (self.lenient and {pattern.op, target.op} <= RELATIONS)
        if alike and len(pattern.args) == len(target.args):
            found = self._match_parts(pattern, target, binding, bound)
            if found is not None and (found != binding or not arithmetic):
                return found
        if arithmetic and len(missing) == 1 and not missing[0].parameters:
            parts = linear_in(image(pattern, binding) - target, missing[0])
            if parts and (found := self._bind(missing[0], tidy(-parts[1] / parts[0]), binding, bound)):
                return found
        if not self.lenient or pattern.is_formula:
            return None
        # The arithmetic differs, but an atom in it may still fix a variable.
        for ours, theirs in product(atoms(image(pattern, binding)), atoms(target)):
            if arithmetic and ours.args and ours.op == theirs.op:
                found = self._match(ours, theirs, binding, bound)
                if found and found != binding:
                    return self._match(pattern, target, found, bound)
        return binding

    def _bind(self, variable: Term, value: Term, binding: Binding, bound: frozenset[Term]) -> Binding | None:
        if value.is_random and variable in self._constants:
            return None
        if variable.is_integer and not value.is_integer:
            value = whole(value) or value
        return (
            {**binding, variable: value} if fits(variable, value) and bound.isdisjoint(value.free) else None
        )

    def _match_function(
        self, pattern: Term, target: Term, binding: Binding, bound: frozenset[Term]
    ) -> Binding | None:
        head, *arguments = pattern.args
        if bound.issuperset(arguments) and len(set(arguments)) == len(arguments):
            value = function(tuple(arguments), target)
            free_of_others = (bound - set(arguments)).isdisjoint(target.free)
            return {**binding, head: value} if fits(head, value) and free_of_others else None
        if any(argument.op == "apply" for argument in arguments):
            return self._match_members(pattern, target, binding, bound)
        if target.op == "apply" and len(arguments) == 1:
            x = fresh(var("%p", target.args[0].type.value.parts[0]), target)
            if fits(
                head, value := function((x,), target.with_args((target.args[0], x)))
            ) and bound.isdisjoint(value.free):
                return self._match(pattern, target, {**binding, head: value}, bound)
        if target.op == "call" and fits(head, value := as_function(target.args[0])):
            return self._match(pattern, target, {**binding, head: value}, bound)
        return binding if self.lenient else None

    def _match_members(
        self, pattern: Term, target: Term, binding: Binding, bound: frozenset[Term]
    ) -> Binding | None:
        """`f(i, S(i))` matches a term that reads the bound sample at just that index."""
        head, *arguments = pattern.args
        holes: dict[Term, Term] = {}
        for argument, wanted in zip(arguments, head.parameters, strict=True):
            reads = (
                p for p in subterms(target) if p.op == "apply" and p.free <= target.free and p not in holes
            )
            for read in reads if argument.op == "apply" else ():
                if (found := self._match(argument, read, binding, bound)) is not None:
                    argument, binding = read, found
                    break
            if not argument.free.isdisjoint(self.variables):
                return None
            holes[argument] = fresh(var(f"%p{len(holes)}", wanted), target)
        value = function(tuple(holes.values()), replace_everywhere(target, holes))
        return {**binding, head: value} if fits(head, value) and bound.isdisjoint(value.free) else None

    def _match_reading(
        self, pattern: Term, target: Term, binding: Binding, bound: frozenset[Term]
    ) -> Binding | None:
        """With a bound x, `x in A` matches any formula, and `F(x)` any term."""
        x, whole = pattern.args[:: 1 if pattern.op == "in" else -1]
        if whole in binding and contracted(known := image(pattern, binding)):
            return self._match(reduced(known), target, binding, bound)
        if (
            x not in bound
            or x in whole.free
            or x.type is not whole.type.parts[0]
            or not self._is_unknown(whole, binding)
        ):
            return None
        values = () if pattern.op == "in" else (type_term(whole.type.parts[1]),)
        maker = Term("set" if pattern.op == "in" else "map", (x, target, *values))
        return self._match(whole, contracted(maker) or maker, binding, bound)

    def _is_unknown(self, term: Term, binding: Binding) -> bool:
        """A variable with no value yet, or such a map or function at some point."""
        head = term.args[0] if term.op in ("apply", "call") else term
        return head in self.variables and head not in binding

    def _match_parts(
        self, pattern: Term, target: Term, binding: Binding, bound: frozenset[Term]
    ) -> Binding | None:
        pairs = list(zip(pattern.args, target.args, strict=True))
        if pattern.op in BINDERS:
            (ours, theirs), end = pairs[0], 1 + len(pattern.inside)
            if ours.type is not theirs.type:
                return None
            shared = fresh(var("%b", ours.type), pattern, target, *bound, *binding.values())
            inside = [(image(p, {ours: shared}), image(t, {theirs: shared})) for p, t in pairs[1:end]]
            pairs, bound = [*pairs[end:], *inside], bound | {shared}
        elif pattern.op == "call":
            if pattern.args[0] is not target.args[0]:
                return None
            pairs = pairs[1:]
        orders = [pairs]
        if pattern.op in _COMMUTATIVE and len(pairs) == 2:
            orders.append(list(zip(pattern.args, target.args[::-1], strict=True)))
        # One part may have to fix a variable before another can be solved.
        for way in (way for order in orders for way in (order, order[::-1])[: len(order)]):
            found: Binding | None = binding
            for part, other in way:
                found = None if found is None else self._match(part, other, found, bound)
            if found is not None:
                return found
        return None


def as_function(variable: Term) -> Term:
    """A variable as a value for another: an unknown function has to be written as a lambda."""
    if variable.op != "var" or not variable.parameters:
        return variable
    parameters = tuple(var(f"%p{n}", sort) for n, sort in enumerate(variable.parameters))
    return function(parameters, Term("call", (variable, *parameters)))
