"""The one data type for numbers, expressions, relations and events. An ill-typed term cannot be built."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any
from weakref import ref

from pacsym.terms.operators import BINDERS as BINDERS
from pacsym.terms.operators import OPERATORS, Operator, declare
from pacsym.terms.operators import OUTCOME_BINDERS as OUTCOME_BINDERS
from pacsym.terms.types import (
    ANY,
    FORMULA,
    INT,
    REAL,
    TYPE,
    IllTyped,
    Mismatch,
    Type,
    function_type,
    random_of,
)

RELATIONS = frozenset({"<", "<=", "=", "!=", ">", ">="})
CONNECTIVES = frozenset({"and", "or", "not", "implies"})

_NOTHING: frozenset[Term] = frozenset()
_NO_VALUE = Fraction(0)


class _Entry(ref["Term"]):
    __slots__ = ("key",)
    key: tuple[Any, ...]


# A WeakValueDictionary would do, but its methods are Python, and no code runs more often than this.
_interned: dict[tuple[Any, ...], _Entry] = {}


def _forget(entry: Any, table: dict[tuple[Any, ...], _Entry] = _interned) -> None:
    key = entry.key
    if table.get(key) is entry:
        del table[key]


class Term:
    """An operator and its arguments. Equal terms are the same object, so `is` and `==` agree.

    - `num` holds `value`. `var` holds `name`, and is an unknown function if its type has parameters.
    - `call` applies the unknown function `args[0]` to the other arguments. `lambda` is a value for one.
    - `type` is a value for a type variable. It stands for the type of the one variable that it binds.
    - `defined` is a use of the definition `name`. It means `args[0]`, where its other arguments have values.
    - Any other `op` names a record of `pacsym.theories`.

    Every binder has one form: its arguments are its `bound` variables, the terms `inside` their scope, and
    those `outside`. The operators `+ - * / **` build terms and simplify nothing.
    """

    __slots__ = (
        *("op", "args", "value", "name", "type", "bound", "inside", "outside", "free", "parameters"),
        *("is_random", "is_integer", "is_formula", "is_core", "size", "depth", "digest", "__weakref__"),
    )
    op: str
    args: tuple[Term, ...]
    value: Fraction
    name: str
    type: Type
    bound: tuple[Term, ...]
    inside: tuple[Term, ...]
    outside: tuple[Term, ...]
    free: frozenset[Term]  # with the variables in the types of those
    # These four are read off the type. Of a function, the last three speak of its values.
    parameters: tuple[Type, ...]
    is_random: bool
    is_integer: bool
    is_formula: bool
    is_core: bool  # nothing in it unfolds
    size: int
    depth: int
    digest: int  # the same in every process, unlike hash()

    def __new__(
        cls,
        op: str,
        args: tuple[Term, ...] = (),
        value: Fraction | None = None,
        name: str = "",
        type: Type | None = None,
    ) -> Term:
        key = (op, args, None if value is None else value.as_integer_ratio(), name, type)
        entry = _interned.get(key)
        term = entry() if entry else None
        if term is None:
            if (value is None, type is None) != (op != "num", op != "var") or (name and op not in _NAMED):
                raise IllTyped(f"'{op}' is malformed")
            term = object.__new__(cls)
            term.op, term.args, term.name, term.value = op, args, name, value or _NO_VALUE
            term._summarise(type)
            entry = _Entry(term, _forget)
            entry.key = key
            _interned[key] = entry  # last, so that a malformed term is never handed out half built
        return term

    def _summarise(self, declared: Type | None) -> None:
        op, args, operator = self.op, self.args, OPERATORS.get(self.op)
        self.type = type = _result_of(operator, args) if operator else _type_of_form(self, declared)
        self.parameters, self.is_random, value = type.parameters, type.is_random, type.result.value
        self.is_integer, self.is_formula = value is INT, value is FORMULA

        unfolds = operator and operator.unfold and len(args) > len(operator.argument_types)
        is_core = operator.is_primitive and not unfolds if operator else op != "defined"
        free, size, depth = _NOTHING, 1, 0
        parts = [_label(op, self.name, declared), 0, 1]
        if op == "num":
            # Python hashes -1 and -2 alike.
            parts = [parts[0] + (self.value == -1), *self.value.as_integer_ratio()]
        for arg in args:
            if not arg.free <= free:
                free = arg.free if free <= arg.free else free | arg.free
            if arg.depth > depth:
                depth = arg.depth
            size += arg.size
            is_core = is_core and arg.is_core
            parts.append(arg.digest)
        self.free, self.is_core, self.depth = declared.free | {self} if declared else free, is_core, depth + 1
        self.size, self.digest = 1 + args[0].size if op == "defined" else size, hash(tuple(parts))

        self.bound, self.inside, self.outside = (), (), args
        if op in ("lambda", "type") or (operator and operator.bodies):
            start, end = (1, 1 + operator.bodies) if operator else (max(len(args) - 1, 1), len(args))
            self.bound, self.inside, self.outside = args[:start], args[start:end], args[end:]
            self.free = _free_under(self.bound, self.inside).union(*[arg.free for arg in self.outside])

    def with_args(self, args: tuple[Term, ...]) -> Term:
        return self if args == self.args else Term(self.op, args, name=self.name)

    def __reduce__(self) -> tuple[Any, ...]:
        if self.op not in ("num", *_NAMED):
            return Term, (self.op, self.args)
        value, declared = self.value if self.op == "num" else None, self.type if self.op == "var" else None
        return Term, (self.op, self.args, value, self.name, declared)

    def __repr__(self) -> str:
        if self.op in ("num", "var"):
            return self.name or str(self.value)
        return f"({' '.join([self.op, *map(repr, self.args)])})"

    def __add__(self, other: Operand) -> Term:
        return Term("+", (self, as_term(other)))

    def __radd__(self, other: Operand) -> Term:
        return app("+", other, self)

    def __sub__(self, other: Operand) -> Term:
        return Term("-", (self, as_term(other)))

    def __rsub__(self, other: Operand) -> Term:
        return app("-", other, self)

    def __mul__(self, other: Operand) -> Term:
        return Term("*", (self, as_term(other)))

    def __rmul__(self, other: Operand) -> Term:
        return app("*", other, self)

    def __truediv__(self, other: Operand) -> Term:
        return Term("/", (self, as_term(other)))

    def __rtruediv__(self, other: Operand) -> Term:
        return app("/", other, self)

    def __pow__(self, other: Operand) -> Term:
        return Term("^", (self, as_term(other)))

    def __neg__(self) -> Term:
        return app("neg", self)


Operand = Term | int | Fraction
_NAMED = ("var", "defined")


@lru_cache(maxsize=5_000)
def _label(op: str, name: str, declared: Type | None) -> int:
    return zlib.crc32(f"{op} {name} {declared.result if declared else ''}".encode(errors="replace"))


def _result_of(operator: Operator, args: tuple[Term, ...]) -> Type:
    is_random = _check_arguments(operator, *[arg.type for arg in args])
    result = operator.result if isinstance(operator.result, Type) else operator.result(*args)
    return random_of(result) if is_random else result


@lru_cache(maxsize=5_000)
def _check_arguments(operator: Operator, *types: Type) -> bool:
    """Raises IllTyped unless the operator takes them. Returns whether they make its value random."""
    wanted = operator.argument_types
    if len(types) != len(wanted):
        if operator.further is None or len(types) < len(wanted):
            raise IllTyped(f"'{operator.name}' cannot take {len(types)} arguments")
        wanted += (operator.further,) * (len(types) - len(wanted))
    if operator.bodies and wanted[0] not in (ANY, types[0]):
        raise Mismatch(0, types[0], wanted[0])
    binds_outcome = operator.name in OUTCOME_BINDERS
    for position in range(bool(operator.bodies), len(types)):
        found, want = types[position], wanted[position]
        fits = not found.parameters if want.value is ANY else want.accepts(found)
        if not fits or (binds_outcome and found.is_random > want.is_random):
            raise Mismatch(position, found, want)
    return not binds_outcome and any(found.is_random for found in types)


def _type_of_form(term: Term, declared: Type | None) -> Type:
    match term.op, term.args:
        case "var", () if declared:
            return declared
        case "num", ():
            return INT if term.value.denominator == 1 else REAL
        case "defined", (expansion, *_) if not any(arg.parameters for arg in term.args):
            return expansion.type
        case "type", (member,) if member.type.is_data:
            return TYPE
        case "lambda", (_, *_, body) if not body.parameters:
            return function_type(tuple(variable.type for variable in term.args[:-1]), body.type)
        case "call", (function, *arguments) if function.op == "var" and function.parameters:
            if len(arguments) != len(function.parameters):
                raise IllTyped(f"'{function.name}' cannot take {len(arguments)} arguments")
            for position, (argument, wanted) in enumerate(
                zip(arguments, function.parameters, strict=True), 1
            ):
                # A family has a value at any real, since an index may be whole without looking so.
                if not (REAL if wanted is INT else wanted).accepts(argument.type):
                    raise Mismatch(position, argument.type, wanted)
            result = function.type.result
            return random_of(result) if any(argument.is_random for argument in arguments) else result
    raise IllTyped(f"'{term.op}' is no operator, or cannot take these arguments")


def _free_under(bound: tuple[Term, ...], inside: tuple[Term, ...]) -> frozenset[Term]:
    if len(set(bound)) < len(bound) or any(v.op != "var" or v.parameters or v.is_random for v in bound):
        raise IllTyped("only distinct variables can be bound, and neither functions nor random ones")
    if any(variable.type is TYPE for variable in bound):
        raise IllTyped("a type variable cannot be bound")
    free = _NOTHING.union(*[part.free for part in inside]).difference(bound)
    if any(part.type.free and not part.type.free.isdisjoint(bound) for part in (*free, *bound, *inside)):
        raise IllTyped("a variable cannot be bound while the type of another mentions it")
    return free.union(*[variable.type.free for variable in bound])


def num(value: int | Fraction) -> Term:
    return _fraction(*value.as_integer_ratio())


@lru_cache(maxsize=5_000)
def _fraction(numerator: int, denominator: int) -> Term:
    return Term("num", value=Fraction(numerator, denominator))


def fraction_text(value: Fraction | int) -> str:
    """As `str` writes it, but Decimal writes integers of any length."""
    top, bottom = (str(Decimal(part)) for part in value.as_integer_ratio())
    return top if bottom == "1" else f"{top}/{bottom}"


def var(name: str, type: Type = REAL) -> Term:
    return Term("var", name=name, type=type)


def type_term(type: Type) -> Term:
    """The type as an argument, or as the value of a type variable."""
    return Term("type", (var("_", type),))


def denoted(term: Term) -> Type:
    """The type that a type variable or a `type_term` stands for."""
    if term.type is not TYPE:
        raise IllTyped(f"found type {term.type} where a type is wanted")
    return term.args[0].type if term.op == "type" else Type("member", sizes=(term,))


def as_term(operand: Operand) -> Term:
    return operand if isinstance(operand, Term) else num(operand)


def app(op: str, *args: Operand) -> Term:
    return Term(op, tuple([arg if isinstance(arg, Term) else num(arg) for arg in args]))


def subterms(*roots: Term, under_binders: bool = True) -> Iterator[Term]:
    """Each distinct subterm once, arguments before the term that holds them."""
    seen: set[Term] = set()
    stack = [(root, False) for root in reversed(roots)]
    while stack:
        term, finished = stack.pop()
        if finished:
            yield term
        elif term not in seen:
            seen.add(term)
            stack.append((term, True))
            if under_binders or not (term.op in BINDERS or term.op in OUTCOME_BINDERS):
                meant = term.args[:1] if term.op == "defined" else term.args
                stack.extend((arg, False) for arg in reversed(meant))


def free_variables(*terms: Term) -> list[Term]:
    """The free variables and unknown functions, by name."""
    return sorted(_NOTHING.union(*[term.free for term in terms]), key=lambda v: (v.name, repr(v.type)))


declare(
    Operator("and", (), FORMULA, further=FORMULA),
    Operator("or", (), FORMULA, further=FORMULA),
    Operator("oo", (), REAL, is_primitive=False),  # only ever the end of a range
)
TRUE, FALSE, INFINITY = app("and"), app("or"), app("oo")
ZERO, ONE = num(0), num(1)
