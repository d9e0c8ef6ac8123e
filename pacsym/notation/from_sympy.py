"""SymPy expressions as terms. Text is never handed to SymPy, which would run it."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from pacsym.errors import InputError
from pacsym.notation.coercions import as_number, is_vector
from pacsym.notation.from_sympy_matrices import MatrixReader, is_negated, with_symmetry
from pacsym.notation.sympy_assumptions import assumed_of, unstated
from pacsym.notation.sympy_forms import COUNTERPARTS, Event, Opaque, RandomMatrix, RandomVariable
from pacsym.notation.sympy_numbers import read_float, read_rational
from pacsym.notation.text import to_text
from pacsym.terms.logic import forall, implies, in_range, le
from pacsym.terms.shapes import is_matrix, matrix_type
from pacsym.terms.substitution import fresh
from pacsym.terms.term import CONNECTIVES, FALSE, INFINITY, ONE, TRUE, Term, app, num, var
from pacsym.terms.types import (
    EVENT,
    FORMULA,
    INT,
    RANDOM,
    REAL,
    IllTyped,
    Mismatch,
    Type,
    function_type,
    random_of,
)

_OPERATORS = {kind: op for op, kind in COUNTERPARTS.items()}
_CONSTANTS = {sympy.E: app("e"), sympy.pi: app("pi"), sympy.true: TRUE, sympy.false: FALSE}
_RANGED = {sympy.Sum: "sum", sympy.Product: "prod", sympy.Integral: "integral"}
_SIZED = (sympy.MatrixSymbol, sympy.Identity, sympy.ZeroMatrix)
_TYPES = {Event: EVENT, RandomVariable: RANDOM}


def from_sympy(expression: Any) -> Term:
    """The term for an expression. What its symbols assume of themselves is left to `SympyReader`."""
    reader = SympyReader()
    reader.declare_sizes(expression)
    return reader.read(expression)


class SympyReader:
    """Converts expressions that share symbols, and gathers what the symbols assume of themselves.

    `holds` may say that a formula surely holds. It is asked whether the limits of a sum are in order.
    """

    def __init__(self, holds: Callable[[Term], bool] = lambda formula: False) -> None:
        self.holds = holds
        self.variables: dict[str, Term] = {}
        self.assumptions: list[Term] = []
        self.symbols: dict[Term, Any] = {}
        self._bound: dict[Any, Term] = {}
        self._ranges: list[tuple[Term, Term]] = []  # each bound variable, and where it lies
        self._matrices = MatrixReader(self)

    def declare_sizes(self, given: Any) -> None:
        """A plain symbol that is the size of a matrix is an integer, wherever it is read first."""
        matrices = given.atoms(*_SIZED) if hasattr(given, "atoms") else ()
        for size in (size for matrix in matrices for size in matrix.shape):
            if size.is_Symbol and size == sympy.Symbol(size.name):
                self.variables.setdefault(size.name, var(size.name, INT))

    def read(self, given: Any) -> Term:
        try:
            return self._read(given)
        except IllTyped as error:
            raise InputError(f"in {given}, {error}") from None

    def _read(self, given: Any) -> Term:
        if isinstance(given, sympy.MatrixBase):
            given = given.as_immutable()
        if isinstance(given, numbers.Rational) and not isinstance(given, bool | sympy.Basic):
            return read_rational(
                Fraction(int(given.numerator), int(given.denominator))
            )  # NumPy's integers too
        if isinstance(given, float):
            given = sympy.Float(given)
        if not isinstance(given, sympy.Basic):
            raise InputError(f"a {type(given).__name__} is not a SymPy expression")
        if given.is_Rational:
            return read_rational(Fraction(int(given.p), int(given.q)))
        if given.is_Float:
            return read_float(given)
        if given.is_Symbol or isinstance(given, sympy.MatrixSymbol):
            return self._bound.get(given) or self._free(given)
        if term := self._matrices.read(given):
            return term
        if not given.args and given in _CONSTANTS:
            return _CONSTANTS[given]
        if given.is_Add:
            return self._sum(given.args)
        if given.is_Mul:
            return self.product(given.args)
        if given.is_Pow:
            return self.product([given]) if _is_divisor(given) else self._power(*given.args)
        for kind, op in _RANGED.items():
            if isinstance(given, kind):
                return self._ranged(op, given, given.limits)
        if isinstance(given, sympy.Limit) and given.args[2] is sympy.oo and not given.args[1].is_integer:
            with self._binding(given.args[1], REAL, given) as x:
                return app("limit", x, self.number(given.args[0]))
        if isinstance(given, AppliedUndef):
            return self._call(given)
        if isinstance(given, Opaque):
            return self._opaque(given)
        if isinstance(given, sympy.UnevaluatedExpr):
            return self.read(given.args[0])
        if type(given) not in _OPERATORS:
            what = type(given).__name__ if given.args else str(given)
            what = given.function if isinstance(given, sympy.AppliedPredicate) else what
            raise InputError(f"pacsym has no {what}", hint="docs/language.md lists its functions")
        op = _OPERATORS[type(given)]
        args = [
            _expect(as_number(self.read(arg)), FORMULA if op in CONNECTIVES else REAL) for arg in given.args
        ]
        args = with_symmetry(args) if op == "and" else args
        if len(args) == 1 and op in ("min", "max", "and", "or"):
            return args[0]
        return app("logb" if op == "log" and len(args) == 2 else op, *args)

    def number(self, given: Any) -> Term:
        return _expect(as_number(self.read(given)), REAL)

    def size(self, given: Any) -> Term:
        size = self.read(given)
        if given in self._bound or not size.is_integer or not (size.op == "var" or size.value >= 1):
            hint = "use a numeral from 1, or a free symbol with integer=True"
            raise InputError(f"{given} cannot be the size of a matrix", hint=hint)
        return size

    def _type_of(self, symbol: Any) -> Type:
        if not symbol.is_Matrix:
            return _TYPES.get(type(symbol), INT if symbol.is_integer else REAL)
        shape = matrix_type(*map(self.size, symbol.shape))
        return random_of(shape) if isinstance(symbol, RandomMatrix) else shape

    def _free(self, symbol: Any) -> Term:
        variable = var(symbol.name, self._type_of(symbol))
        if symbol == sympy.Symbol(symbol.name) and symbol.name in self.variables:
            # A plain symbol says nothing of its type, so it takes the one declared.
            variable = var(symbol.name, self.variables[symbol.name].type.result)
            variable = variable if variable.is_formula else _expect(variable, REAL)
        facts = [] if symbol.is_Matrix else assumed_of(symbol, variable)
        self._register(symbol, variable)
        self.assumptions += [fact for fact in facts if fact not in self.assumptions]
        return variable

    def _register(self, symbol: Any, variable: Term) -> None:
        if self.variables.setdefault(variable.name, variable) is not variable:
            cause = f"{variable.name} is used with two different types"
            raise InputError(cause, hint="declare it once, and in the same way for text and for SymPy")
        if self.symbols.setdefault(variable, symbol) != symbol:
            hint = "SymPy tells them apart by their assumptions; create the symbol once"
            raise InputError(f"two different symbols are named {variable.name}", hint=hint)

    def _call(self, applied: Any) -> Term:
        function = applied.func
        declared = INT if applied.is_integer else REAL
        args = [self.read(arg) for arg in applied.args]
        takes = tuple(arg.type.value if is_matrix(arg) else REAL for arg in args)
        signature = getattr(function, "signature", function_type(takes, declared))
        unknown = var(function.name, signature)
        if not applied.args or unstated(dict(function.default_assumptions), integer=declared is INT or None):
            hint = "give it arguments, and no assumption but real=True or integer=True"
            raise InputError(f"cannot read the function {function.name}", hint=hint)
        self._register(function, unknown)
        typed = zip(unknown.parameters, args, strict=True)
        if any(wanted is INT and not arg.is_integer for wanted, arg in typed):
            raise InputError(f"{function.name} takes integers, which {applied} does not give it")
        return app("call", unknown, *args)

    def _sum(self, summands: Any) -> Term:
        # SymPy puts -x before 1 in 1 - x.
        first = next((n for n, summand in enumerate(summands) if not is_negated(summand)), 0)
        total = self.number(summands[first])
        for summand in (*summands[:first], *summands[first + 1 :]):
            if is_negated(summand):
                factor, *others = summand.args or [summand]
                total -= self.product([-factor, *others])
            else:
                total += self.number(summand)
        return total

    def product(self, factors: Any) -> Term:
        top, bottom, negated = [], [], False
        for n, factor in enumerate(factors):
            if n == 0 and factor.is_Rational:
                negated = bool(factor < 0)
                top += [num(abs(int(factor.p)))] * (abs(factor.p) != 1)
                bottom += [num(int(factor.q))] * (factor.q != 1)
            elif _is_divisor(factor):
                bottom.append(self._power(factor.base, -factor.exp))
            else:
                top.append(self.number(factor))
        top = top or [ONE]
        product = reduce(Term.__mul__, top[1:], -top[0] if negated else top[0])
        return product / reduce(Term.__mul__, bottom) if bottom else product

    def _power(self, base: Any, exponent: Any) -> Term:
        if exponent is sympy.S.One:
            return self.number(base)
        if exponent is sympy.S.Half:
            square = self.number(base)
            is_norm = square.op == "dot" and square.args[0] is square.args[1] and is_vector(square.args[0])
            return app("length", square.args[0]) if is_norm else app("sqrt", square)
        return self.number(base) ** self.number(exponent)

    @contextmanager
    def _binding(self, symbol: Any, declared: Type, within: Any) -> Iterator[Term]:
        if not symbol.is_Symbol and not isinstance(symbol, sympy.MatrixSymbol):
            raise InputError(f"{symbol} is not a symbol, so nothing can range over it")
        others = [
            var(other.name) for other in within.atoms(sympy.Symbol, sympy.MatrixSymbol) if other != symbol
        ]
        outer = self._bound
        self._bound = {**outer, symbol: fresh(var(symbol.name, declared), *others, *outer.values())}
        self._ranges.append((self._bound[symbol], TRUE))
        try:
            yield self._bound[symbol]
        finally:
            self._ranges.pop()
            self._bound = outer

    def _ranged(self, op: str, given: Any, limits: Any) -> Term:
        if not limits:
            return (self.read if op == "sum" else self.number)(given.function)
        if len(limits[-1]) != 3:
            raise InputError(f"{given} needs both of its limits")
        symbol, start, end = limits[-1]
        low = -INFINITY if start == -sympy.oo and op == "integral" else self.number(start)
        high = INFINITY if end is sympy.oo and op != "prod" else self.number(end)
        last = high if op == "integral" else self._last_in_order(start, end, low, high)
        with self._binding(symbol, REAL if op == "integral" else INT, given) as index:
            # A reversed sum ranges elsewhere, so only one in order tells its body where the index lies.
            if last is not None and op != "integral" and index not in low.free | last.free:
                self._ranges[-1] = index, in_range(index, low, last)
            body = self._ranged(op, given, limits[:-1])
        if is_matrix(body):
            if high is INFINITY:
                raise InputError("a sum of vectors or matrices must be finite")
            op = "matrix_sum"
        if last is not None:
            return app(op, index, body, low, last)
        # With high < low - 1, SymPy means the opposite of the sum from high + 1 to low - 1.
        forward, backward = app(op, index, body, low, high), app(op, index, body, high + 1, low - 1)
        return app({"sum": "-", "prod": "/", "matrix_sum": "difference"}[op], forward, backward)

    def _last_in_order(self, start: Any, end: Any, low: Term, high: Term) -> Term | None:
        """The upper limit to write, if the limits are surely not reversed."""
        if high is INFINITY:
            return high
        just_below = start - 1 if start.is_Integer else sympy.Add(start, -1, evaluate=False)
        if isinstance(end, sympy.Max) and just_below in end.args and len(end.args) <= 2:
            return high.args[1 - end.args.index(just_below)] if len(end.args) == 2 else high
        # What a bound symbol assumes of itself is not stated anywhere, so it must not count.
        plain = {symbol: sympy.Dummy(real=True) for symbol in self._bound}
        if (end - start + 1).xreplace(plain).is_nonnegative:
            return high
        in_order = le(low - 1, high)
        for index, guard in reversed(self._ranges):
            in_order = forall(index, implies(guard, in_order))
        return high if self.holds(in_order) else None

    def _opaque(self, given: Any) -> Term:
        bound, inside, outside = given.parts
        if given.op in ("event", "value"):
            return self.read(outside[0])
        if not bound:
            return app(given.op, *map(self.read, outside))
        infinite = {sympy.oo: INFINITY, -sympy.oo: -INFINITY}
        limits = [infinite.get(arg) or self.read(arg) for arg in outside]
        with self._binding(bound[0], self._type_of(bound[0]), given) as variable:
            return app(given.op, variable, *map(self.read, inside), *limits)


def _expect(term: Term, wanted: Type) -> Term:
    if not wanted.accepts(term.type):
        hint = "compare it with 0" if wanted is FORMULA else ""
        raise InputError(f"in {to_text(term)}, {Mismatch(0, term.type, wanted)}", hint=hint)
    return term


def _is_divisor(factor: Any) -> bool:
    return bool(factor.is_Pow and factor.exp.is_Rational and factor.exp < 0)
